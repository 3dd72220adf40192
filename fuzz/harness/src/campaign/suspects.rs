//! Telling the known causes of an outside tool's failures from new ones without reducing each.
//!
//! A failing program that holds the ops of a known cause is sent again with those ops taken out. If
//! it passes then, it is counted for that cause. If not, what is left of it shows a new one.

use passfuzz_generate::Program;

use crate::outside::Signature;
use crate::reduce::Case;
use crate::{Checker, Result};

/// What a reduced failure looked like, and the position of its cause in the summary.
pub(super) struct Known {
    pub signature: Signature,

    pub cause: usize,
}

/// Gives the cause of each failure that `known` explains, and leaves the others in `failures`.
pub(super) fn explain(
    checker: &mut Checker,
    known: &[Known],
    failures: &mut Vec<(u64, Case)>,
) -> Result<Vec<usize>> {
    let mut suspects = Vec::new();
    for (position, (_, case)) in
        failures.iter().enumerate().filter(|(_, (_, case))| case.fault.blame.is_empty())
    {
        let failing = Program {
            ir: case.program.ir.clone(),
            inputs: case.fault.failure.input.iter().cloned().collect(),
        };
        let (signature, mut suspect) = (Signature::of(&case.program.ir), None);
        for known in known.iter().filter(|known| known.signature.is_part_of(&signature)) {
            let (program, cause) = suspect
                .as_ref()
                .map_or((&failing, known.cause), |(program, cause)| (program, *cause));
            suspect = known
                .signature
                .remove_from(checker, program)
                .map(|program| (program, cause))
                .or(suspect);
        }
        suspects.extend(suspect.map(|(program, cause)| (position, program, cause)));
    }
    let Some(subject) = suspects.first().map(|suspect| failures[suspect.0].1.subject.clone())
    else {
        return Ok(Vec::new());
    };
    let results = checker
        .check_all(&subject, &suspects.iter().map(|suspect| &suspect.1).collect::<Vec<_>>())?;
    let mut causes = Vec::new();
    for ((position, program, cause), checked) in suspects.into_iter().zip(results).rev() {
        match checked.outcome.fault() {
            Some(fault) => {
                failures[position].1 =
                    Case { program, subject: subject.clone(), fault: fault.clone() }
            }
            None => {
                failures.remove(position);
                causes.push(cause);
            }
        }
    }
    Ok(causes)
}
