//! Checking a program that a user brings, whose runs may be long or endless.

use passfuzz_generate::Program;

use crate::campaign::describe;
use crate::reduce::Case;
use crate::{
    Cause, CheckOptions, Checked, Checker, Finding, Granularity, Outcome, Result, Toolkit,
};

/// The fuel for each of many searched inputs, besides some for each op of the module, and for each
/// of a few.
const QUICK_FUEL: u64 = 20_000;
pub(super) const PATIENT_FUEL: u64 = 5_000_000;
pub(super) const PATIENT_INPUTS: usize = 4;

/// A module with more ops than this is checked after each pass, not each rewrite.
const MOST_OPS_FOR_EVERY_STEP: usize = 2000;

pub(super) fn quick_fuel(program: &Program) -> u64 {
    QUICK_FUEL + 20 * program.ir.op_slots() as u64
}

/// Checks all of a program's inputs with little fuel, and a few with much, as most long runs never
/// end. Gives the options that led to the result.
pub(super) fn check_patiently(
    options: CheckOptions,
    given_fuel: Option<u64>,
    program: &Program,
    mut check: impl FnMut(CheckOptions, &Program) -> Result<Checked>,
) -> Result<(Checked, CheckOptions)> {
    let ops = program.ir.op_slots();
    let granularity =
        if ops > MOST_OPS_FOR_EVERY_STEP { Granularity::Pass } else { Granularity::Rewrite };
    let quick =
        CheckOptions { granularity, fuel: given_fuel.unwrap_or(quick_fuel(program)), ..options };
    let first = check(quick, program)?;
    if given_fuel.is_some() || !matches!(first.outcome, Outcome::Inconclusive(_)) {
        return Ok((first, quick));
    }
    let few = program
        .inputs
        .chunk_by(|a, b| a.entry == b.entry)
        .flat_map(|inputs| inputs.iter().take(PATIENT_INPUTS));
    let patient = CheckOptions { fuel: PATIENT_FUEL + quick.fuel, ..quick };
    Ok((
        check(patient, &Program { ir: program.ir.clone(), inputs: few.cloned().collect() })?,
        patient,
    ))
}

/// What to show of a failure that is not to be reduced.
pub(super) fn explain(
    toolkit: &Toolkit,
    options: CheckOptions,
    mut case: Case,
) -> Result<(Finding, Cause)> {
    let checker = &mut Checker::new(toolkit, options);
    if case.subject.as_outside().is_some() {
        case.drop_passes(checker)?;
    }
    case.name_cause(checker)?;
    describe(checker, &case)
}
