//! Mistakes in a semantics file that would otherwise end in a clean campaign without its ops.

use passfuzz_engine::ir::{Ir, Op, Type};
use passfuzz_engine::{did_you_mean, ensure};
use passfuzz_generate::{Choices, Feature, Vocabulary, search_inputs};
use passfuzz_oracle::{Mode, Oracle, Semantics};

use super::overload::{ATTR_ATTR, DEFAULT_ATTR, OP_ATTR, Overload, argument_attrs};
use super::{Library, PROFILE, overloads};
use crate::error::bail;
use crate::{Campaign, Result};

/// How many inputs a definition gets to give a result on, and the budget for each.
const INPUTS: usize = 1000;
const FUEL: u64 = 20_000;

impl Library {
    /// Refuses attributes that are misspelt or in the wrong place, and types that no program can make.
    pub(super) fn check_spelling(&self) -> Result<()> {
        self.ir
            .all_ops()
            .try_for_each(|op| check_op(&self.ir, op).map_err(|message| self.error(op, message)))
    }
}

fn check_op(ir: &Ir, op: Op) -> std::result::Result<(), String> {
    ir.attrs(op).try_for_each(|(name, _)| check_name(name, "", &[OP_ATTR]))?;
    for &attrs in argument_attrs(ir, op) {
        let names = ir.as_dict(attrs).unwrap_or_default().iter().filter_map(|e| ir.as_str(e.0));
        for name in names {
            check_name(name, " on an argument", &[ATTR_ATTR, DEFAULT_ATTR])?;
        }
        ensure!(
            ir.dict_get(attrs, DEFAULT_ATTR).is_none() || ir.dict_get(attrs, ATTR_ATTR).is_some(),
            "has a '{DEFAULT_ATTR}' on an argument without '{ATTR_ATTR}'"
        );
    }
    if ir.attr(op, OP_ATTR).is_some() {
        ensure!(
            ir.top_level_ops().any(|top| top == op),
            "defines an op, so it cannot be in a nested module"
        );
        let (inputs, results) = ir.signature(op).unwrap_or_default();
        let has_sign =
            |ty: &Type| ty.int_width().is_some() && !ty.is_signless_int() && *ty != Type::INDEX;
        ensure!(
            !inputs.iter().chain(results).any(has_sign),
            "defines an op, so its integers must be signless, as in 'i8'"
        );
    }
    Ok(())
}

fn check_name(name: &str, place: &str, known: &[&'static str]) -> std::result::Result<(), String> {
    let hint = did_you_mean(name, known.iter().copied());
    ensure!(
        known.contains(&name) || hint.is_empty() && !name.starts_with("passfuzz."),
        "has the unknown attribute '{name}'{place}{hint}"
    );
    Ok(())
}

/// Refuses a campaign on the defined ops whose programs could not hold them: the generator takes
/// back an op that gives no result, and leaves out one that the tool does not accept.
pub(crate) fn check_usable(campaign: &Campaign, vocabulary: &Vocabulary) -> Result<()> {
    let profile = campaign.profile.filter(|profile| profile.name == PROFILE);
    let Some(profile) = profile.filter(|_| campaign.seeds.is_none()) else { return Ok(()) };
    let ops = profile.focus.iter().map(|production| production.op);
    for overload in ops.clone().flat_map(overloads) {
        check_runs(&campaign.toolkit.semantics, overload)?;
    }
    if !ops.clone().any(|def| vocabulary.allows(Feature::Op(def))) {
        bail!(
            "the tool accepts none of the ops of --semantics ({}); check that it has their dialect, and their names, types and attributes",
            ops.map(|def| def.name).collect::<Vec<_>>().join(", ")
        );
    }
    Ok(())
}

fn check_runs(semantics: &Semantics, overload: &Overload) -> Result<()> {
    let (ir, function) = (&overload.library.ir, overload.function);
    let entries = ir.symbol_name(function).zip(ir.signature(function).map(|types| types.0));
    let inputs =
        search_inputs(semantics, &[ir], Vec::from_iter(entries), INPUTS, &mut Choices::new(0));
    let (mut oracle, mut first_stop) = (Oracle::new(semantics, FUEL), None);
    for input in &inputs {
        match oracle.run(ir, input, Mode::Nominal) {
            Some(Err(stop)) => _ = first_stop.get_or_insert(stop),
            _ => return Ok(()),
        }
    }
    first_stop.map_or(Ok(()), |stop| {
        let why = stop.describe(ir);
        Err(overload.library.error(function, format!("gives no result on any input tried: {why}")))
    })
}
