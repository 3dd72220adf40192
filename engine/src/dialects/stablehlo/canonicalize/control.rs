//! Branches and loops that constants decide, and tuples that are taken apart again.

use super::super::*;
use super::{replace, splat};
use crate::prelude::*;

patterns! {
    "stablehlo.decided-branch", "inlines the branch that a constant selects", [IF, CASE] => decided_branch;
    "stablehlo.loop-never-runs", "drops a loop whose condition is false", [WHILE] => loop_never_runs;
    "stablehlo.invariant-slot", "takes a value that the loop only passes on out of it", [WHILE] => invariant_slots;
    "stablehlo.element-of-tuple", "takes an element from the operands of its tuple", [GET_TUPLE_ELEMENT] => |rewriter, op| {
        let tuple = rewriter.defined_by(rewriter.operand(op, 0), &TUPLE)?;
        replace(rewriter, op, rewriter.operand(tuple, int(rewriter, op, "index").ok()? as usize))
    };
}

fn decided_branch(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let (count, selector) = (rewriter.regions(op).len() as u64, rewriter.operand(op, 0));
    let index = match rewriter.is(op, &IF) {
        true => u64::from(splat(rewriter, selector)? == 0),
        // A negative index reads as a large one, and so selects the last branch as it should.
        false => {
            if count == 1 {
                0
            } else {
                splat(rewriter, selector)?.min(count - 1)
            }
        }
    };
    let branch = rewriter.body(op, index as usize);
    (rewriter.operand_types(rewriter.terminator(branch)) == rewriter.result_types(op))
        .then_some(())?;
    rewriter.parent_block(op).filter(|&block| rewriter.is_sequential(block))?;
    let results = rewriter.inline_block(branch, Position::Before(op), &[]);
    rewriter.replace_op(op, &results);
    Some(())
}

fn loop_never_runs(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let test =
        rewriter.first_op(rewriter.body(op, 0)).filter(|&first| rewriter.is(first, &RETURN))?;
    let is_false = splat(rewriter, rewriter.operand(test, 0))? == 0;
    (is_false && rewriter.operand_types(op) == rewriter.result_types(op))
        .then(|| rewriter.replace_op(op, &List::from(rewriter.operands(op))))
}

fn invariant_slots(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let body = rewriter.body(op, 1);
    let is_invariant = |link: &Link| {
        let slot = link.sources[0].index;
        let (initial, next) =
            (rewriter.operand(op, slot), rewriter.operand(rewriter.terminator(body), slot));
        let is_passed_on = next == initial
            || (rewriter.defining_op(next).is_none()
                && rewriter.defining_block(next) == Some(body));
        let keeps_slot = || next == initial || next == rewriter.arguments(body)[slot];
        is_passed_on
            && link.sinks.iter().all(|&sink| rewriter.type_of(sink) == rewriter.type_of(initial))
            && guard!(
                rewriter,
                "stablehlo.rotating-slots",
                "the value returns to its own slot",
                keeps_slot()
            )
            .is_some()
    };
    let invariant: Vec<Link> = rewriter.links(op).into_iter().filter(is_invariant).collect();
    (!invariant.is_empty()).then_some(())?;
    for link in &invariant {
        let initial = rewriter.operand(op, link.sources[0].index);
        link.sinks.iter().for_each(|&sink| rewriter.replace_uses(sink, initial));
    }
    rewriter.remove_links(op, &invariant);
    Some(())
}
