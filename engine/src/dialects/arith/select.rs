//! Selections. Unlike other ops, one is not poisoned by the operand that it does not choose, so it
//! never becomes `and` or `or`.

use super::{Builder, Comparison, IntPredicate, SELECT, negated_condition};
use crate::dialects::ub;
use crate::prelude::*;

patterns! {
    "arith.select-known", "resolves a selection with a constant condition, equal arms or a poison arm",
        [SELECT] => known;
    "arith.select-negated", "swaps the arms instead of negating the condition", [SELECT] => negated;
    "arith.select-nested", "resolves an inner selection on the same condition", [SELECT] => nested;
    "arith.select-compared", "simplifies x == y ? x : y", [SELECT] => compared;
    "arith.select-to-extension", "turns a choice between 1 and 0 into an extension",
        [SELECT] => to_extension;
}

fn operands(ir: &Ir, op: Op) -> [Value; 3] {
    [0, 1, 2].map(|index| ir.operand(op, index))
}

fn known(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let [condition, if_true, if_false] = operands(rewriter, op);
    let is_true = match rewriter.constant_int(condition) {
        Some(condition) => condition.is_one(),
        None if if_true == if_false || ub::is_poison(rewriter, if_false) => true,
        None if ub::is_poison(rewriter, if_true) || ub::is_poison(rewriter, condition) => false,
        None => return None,
    };
    rewriter.forward(op, if is_true { if_true } else { if_false })
}

fn negated(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let [condition, if_true, if_false] = operands(rewriter, op);
    let condition = negated_condition(rewriter, condition)?;
    rewriter.set_operands(op, &[condition, if_false, if_true]);
    Some(())
}

fn nested(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let (arm, inner) = [1, 2].into_iter().find_map(|arm| {
        let inner = rewriter.defined_by(rewriter.operand(op, arm), &SELECT)?;
        (rewriter.operand(inner, 0) == rewriter.operand(op, 0)).then_some((arm, inner))
    })?;
    rewriter.set_operand(op, arm, rewriter.operand(inner, arm));
    Some(())
}

fn compared(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let [condition, if_true, if_false] = operands(rewriter, op);
    let Comparison { predicate, lhs, rhs } = Comparison::defining(rewriter, condition)?;
    ([lhs, rhs] == [if_true, if_false] || [rhs, lhs] == [if_true, if_false]).then_some(())?;
    guard!(
        rewriter,
        "arith.select-on-equality",
        "the arms are equal on one side of the condition",
        predicate.is_equality()
    )?;
    rewriter.forward(op, if predicate == IntPredicate::Eq { if_false } else { if_true })
}

fn to_extension(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let [condition, if_true, if_false] = operands(rewriter, op);
    let ty = Some(rewriter.type_of(if_true)).filter(|&ty| super::is_int_or_index(ty))?;
    let (if_true, if_false) = (rewriter.constant_int(if_true)?, rewriter.constant_int(if_false)?);
    let is_negated = if_true.is_zero();
    let (set, clear) = if is_negated { (if_false, if_true) } else { (if_true, if_false) };
    (clear.is_zero() && (set.is_one() || set.is_all_ones())).then_some(())?;
    Builder::replace(rewriter, op, |builder| {
        let condition = if is_negated { builder.not(condition) } else { condition };
        builder.resize(condition, ty, !set.is_one())
    })
}
