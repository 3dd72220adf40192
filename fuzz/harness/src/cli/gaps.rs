//! Which functions a clean verdict on a whole module says nothing about.

use passfuzz_engine::ir::{Ir, Op};
use passfuzz_generate::Program;
use passfuzz_oracle::{Input, Oracle, Reason, StopKind, Verdict, entry_points};
use rustc_hash::FxHashMap;

use super::patience::{PATIENT_FUEL, PATIENT_INPUTS, quick_fuel};
use crate::Toolkit;
use crate::slice::Slicer;

#[derive(Default)]
pub(super) struct Gaps {
    /// `NAME: REASON` for each function that was not compared.
    pub reasons: Vec<String>,
    /// Whether there are gaps, and all that was compared is the same in both modules.
    pub hide_all_changes: bool,
    /// An input on which a function fails, given more fuel than the others needed.
    pub failing_input: Option<Input>,
}

/// The top-level ops with code that can be used from outside, whether or not we can run it.
fn public_code(ir: &Ir) -> impl Iterator<Item = Op> {
    ir.top_level_ops().filter(|&op| ir.is_public(op) && ir.child_blocks(op).next().is_some())
}

/// The verdict on the first of `inputs` that gives one.
fn first_verdict(oracle: &mut Oracle, old: &Ir, new: &Ir, inputs: &[Input]) -> Verdict {
    let mut verdict = Verdict::Inconclusive(Reason::NoInput);
    for input in inputs.chunks(1) {
        let baseline = oracle.baseline(old, input);
        verdict = verdict.and(oracle.judge_valid(&baseline, new));
        if !matches!(verdict, Verdict::Inconclusive(_)) {
            break;
        }
    }
    verdict
}

impl Gaps {
    pub fn are_possible(ir: &Ir) -> bool {
        public_code(ir).nth(1).is_some()
    }

    /// `old` was found clean against `new`. Unless the fuel is given, a function that runs out of it
    /// gets more.
    pub fn of(toolkit: &Toolkit, given_fuel: Option<u64>, old: &Program, new: &Ir) -> Self {
        let (ir, fuel) = (&old.ir, given_fuel.unwrap_or(quick_fuel(old)));
        let mut inputs: FxHashMap<_, &[Input]> =
            entry_points(ir).map(|(name, _)| (name, &[][..])).collect();
        inputs
            .extend(old.inputs.chunk_by(|a, b| a.entry == b.entry).map(|all| (all[0].entry, all)));
        let (mut gaps, mut compared) = (Self::default(), Vec::new());
        let [mut quick, mut patient] = [fuel, fuel.saturating_add(PATIENT_FUEL)]
            .map(|fuel| Oracle::new(&toolkit.semantics, fuel));
        for op in public_code(ir) {
            let name = ir.symbol_name(op);
            let shown =
                name.map_or(ir.name(op).to_owned(), |name| ir.show_attr(ir.symbol_attr(name)));
            let Some(inputs) = name.and_then(|name| inputs.get(&name)) else {
                gaps.reasons
                    .push(format!("{shown}: only top-level functions of known dialects are run"));
                continue;
            };
            let mut verdict = first_verdict(&mut quick, ir, new, inputs);
            if given_fuel.is_none()
                && matches!(verdict, Verdict::Inconclusive(Reason::OldStopped(why)) if why == StopKind::OutOfFuel.name())
            {
                let baseline = patient.baseline(ir, &inputs[..inputs.len().min(PATIENT_INPUTS)]);
                verdict = patient.judge_valid(&baseline, new);
            }
            match verdict {
                Verdict::Refines(_) => compared.extend(name),
                Verdict::Fails(failure) => {
                    return Self { failing_input: failure.input, ..Self::default() };
                }
                Verdict::Inconclusive(Reason::NoInput) => {
                    gaps.reasons.push(format!("{shown}: we cannot make its arguments"));
                }
                Verdict::Inconclusive(reason) => gaps.reasons.push(format!("{shown}: {reason}")),
            }
        }
        let text = |ir| Slicer::new(ir).slice(&compared).to_string();
        gaps.hide_all_changes = !gaps.reasons.is_empty() && text(ir) == text(new);
        gaps
    }
}
