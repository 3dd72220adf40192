//! Simplifying loops whose number of iterations is known.

use super::branches::inline;
use super::*;
use crate::dialects::arith::{Binary, Builder, IntPredicate, Operator};
use crate::prelude::*;

patterns! {
    "scf.short-for", "erases a loop that never runs, and inlines one that runs once", [FOR] => short_for;
    "scf.for-yields-invariant", "takes the value from outside that a loop's last iteration yields",
        [FOR] => yields_invariant;
    "scf.while-never-repeats", "inlines the condition region of a loop whose body never runs",
        [WHILE] => never_repeats;
    "scf.while-known-condition", "replaces a forwarded condition with its value", [WHILE] => known_condition;
}

/// How far the upper bound of an `scf.for` is above the lower one; 0 if it is not.
fn span(rewriter: &Rewriter, op: Op) -> Option<u128> {
    let (lower, upper) = (rewriter.operand(op, 0), rewriter.operand(op, 1));
    let is_signed = counts_signed(rewriter, op);
    if lower == upper {
        return Some(0);
    }
    let (start, end) = match (rewriter.constant_int(lower), rewriter.constant_int(upper)) {
        (Some(start), Some(end)) => (start, end),
        _ => {
            let sum = Binary::applying(rewriter, Operator::Add, upper)?;
            let distance = rewriter.constant_int(sum.beside(lower)?)?;
            guard!(
                rewriter,
                "scf.bound-never-wraps",
                "an upper bound that is the lower one plus a constant cannot wrap",
                sum.never_wraps(rewriter, is_signed)
            )?;
            (Int::zero(sum.width), distance)
        }
    };
    let is_below = if is_signed { IntPredicate::Slt } else { IntPredicate::Ult };
    Some(if is_below.holds(start, end) { end.wrapping_sub(start).unsigned() } else { 0 })
}

fn short_for(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let span = span(rewriter, op)?;
    let mut carried = List::from(&rewriter.operands(op)[FOR_BOUNDS..]);
    if span == 0 {
        rewriter.replace_op(op, &carried);
        return Some(());
    }
    // A step that is not positive is undefined behaviour, so an unknown one is at least 1.
    let step = rewriter.constant_int(rewriter.operand(op, 2)).map_or(1, Int::unsigned);
    guard!(rewriter, "scf.for-runs-once", "the first step reaches the upper bound", span <= step)?;
    carried.insert(0, rewriter.operand(op, 0));
    inline(rewriter, op, rewriter.body(op, 0), &carried)
}

fn yields_invariant(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let yielded = rewriter.operands(rewriter.terminator(rewriter.body(op, 0)));
    let slots = rewriter.results(op).zip(yielded.iter().copied());
    let invariant: List<_> = slots
        .filter(|&(result, value)| {
            rewriter.is_used(result) && !rewriter.is_defined_inside(value, op)
        })
        .collect();
    invariant.first()?;
    let runs = span(rewriter, op).is_some_and(|span| span > 0);
    guard!(rewriter, "scf.for-runs", "the loop is known to run at least once", runs)?;
    invariant.into_iter().for_each(|(result, value)| rewriter.replace_uses(result, value));
    Some(())
}

fn never_repeats(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let before = rewriter.body(op, 0);
    let condition = rewriter.constant_int(rewriter.operand(rewriter.terminator(before), 0))?;
    (condition.is_zero() && rewriter.is_sequential(rewriter.parent_block(op)?)).then_some(())?;
    let initial = List::from(rewriter.operands(op));
    let forwarded = rewriter.inline_block(before, Position::Before(op), &initial);
    rewriter.replace_op(op, &forwarded[1..]);
    Some(())
}

fn known_condition(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let (&condition, forwarded) =
        rewriter.operands(rewriter.terminator(rewriter.body(op, 0))).split_first()?;
    let slots =
        forwarded.iter().zip(rewriter.arguments(rewriter.body(op, 1))).zip(rewriter.results(op));
    let known: List<(Value, bool)> = slots
        .filter(|((value, _), _)| **value == condition)
        .flat_map(|((_, &argument), result)| [(argument, true), (result, false)])
        .filter(|&(sink, _)| rewriter.is_used(sink))
        .collect();
    known.first()?;
    for (sink, value) in known {
        let constant = Builder::before(rewriter, op).bool(value);
        rewriter.replace_uses(sink, constant);
    }
    Some(())
}
