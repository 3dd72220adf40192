//! Algebraic identities of integer ops.
//!
//! Poison spreads through all of these ops, so a rewrite may drop an operand or a flag. It may keep
//! a flag only if the new op wraps no more often than the old ones did.

use super::Operator::*;
use super::integer::BINARY_OPS;
use super::ops::*;
use super::{Binary, Builder};
use crate::dialects::index;
use crate::prelude::*;

patterns! {
    "arith.constant-operand", "simplifies x + 0, x * 0, 0 / x and the like, and moves a constant to the right",
        BINARY_OPS => constant_operand;
    "arith.same-operands", "simplifies x - x, x & x and the like", BINARY_OPS => same_operands;
    "arith.merge-constants", "turns (x + a) + b into x + (a + b), for any associative op",
        [ADDI, MULI, ANDI, ORI, XORI, MAXSI, MAXUI, MINSI, MINUI, index::ADD, index::MUL, index::AND,
         index::OR, index::XOR, index::MAXS, index::MAXU, index::MINS, index::MINU] => merge_constants;
    "arith.merge-offsets", "merges the constants of a sum and a difference, or of two differences",
        [ADDI, SUBI, index::ADD, index::SUB] => merge_offsets;
    "arith.cancel", "simplifies (x + y) - y, (x ^ y) ^ y and the like",
        [ADDI, SUBI, XORI, index::ADD, index::SUB, index::XOR] => cancel;
    "arith.add-negation", "turns x + -y into x - y, and x - -y into x + y",
        [ADDI, SUBI, index::ADD, index::SUB] => add_negation;
    "arith.absorb", "simplifies (x & y) & x, max(min(x, y), x), x & ~x and the like",
        [ANDI, ORI, MAXSI, MAXUI, MINSI, MINUI, index::AND, index::OR, index::MAXS, index::MAXU,
         index::MINS, index::MINU] => absorb;
    "arith.undo-scaling", "simplifies (x * y) / y and (x << y) >> y",
        [DIVSI, DIVUI, CEILDIVSI, CEILDIVUI, FLOORDIVSI, SHRSI, SHRUI] => undo_scaling;
    "arith.redo-scaling", "simplifies (x / y) * y and (x >> y) << y", [MULI, SHLI] => redo_scaling;
    "arith.merge-shifts", "merges two shifts by constants",
        [SHLI, SHRSI, SHRUI, index::SHL, index::SHRS, index::SHRU] => merge_shifts;
    "arith.extended-by-constant", "simplifies a double-width op with 0 or 1",
        [ADDUI_EXTENDED, MULSI_EXTENDED, MULUI_EXTENDED] => extended_by_constant;
    "arith.extended-low-half", "computes only the low half of a double-width op",
        [ADDUI_EXTENDED, MULSI_EXTENDED, MULUI_EXTENDED] => extended_low_half;
}

fn replace_with_int(rewriter: &mut Rewriter, binary: Binary, value: Int) -> Option<()> {
    Builder::replace(rewriter, binary.op, |builder| builder.int(binary.lhs, value))
}

/// Swaps the operands of a commutative op if only the left one is a constant.
pub(super) fn move_constant_right(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let &[lhs, rhs] = rewriter.operands(op) else { return None };
    let is_misplaced = rewriter.has_trait(op, Traits::COMMUTATIVE)
        && rewriter.constant(lhs).is_some()
        && rewriter.constant(rhs).is_none();
    is_misplaced.then(|| rewriter.set_operands(op, &[rhs, lhs]))
}

fn constant_operand(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let binary @ Binary { operator, lhs, rhs, width, .. } = Binary::of(rewriter, op)?;
    let Some(constant) = rewriter.constant_int(rhs) else {
        let constant = rewriter.constant_int(lhs)?;
        let shrinks =
            operator.is_shift() || operator.is_quotient() || matches!(operator, RemS | RemU);
        let is_fixed = shrinks && constant.is_zero() || operator == ShrS && constant.is_all_ones();
        return if is_fixed {
            rewriter.forward(op, lhs)
        } else {
            move_constant_right(rewriter, op)
        };
    };
    match operator {
        _ if operator.identity(width) == Some(constant) => rewriter.forward(op, lhs),
        Mul if constant.is_zero() => rewriter.forward(op, rhs),
        RemS | RemU if constant.is_one() => replace_with_int(rewriter, binary, Int::zero(width)),
        _ if operator.dual()?.identity(width) == Some(constant) => rewriter.forward(op, rhs),
        _ => None,
    }
}

fn same_operands(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    if rewriter.operand(op, 0) != rewriter.operand(op, 1) {
        return None;
    }
    let binary @ Binary { operator, width, .. } = Binary::of(rewriter, op)?;
    match operator {
        Sub | Xor | RemS | RemU => replace_with_int(rewriter, binary, Int::zero(width)),
        _ if operator.is_quotient() => replace_with_int(rewriter, binary, Int::one(width)),
        _ => operator.dual().and_then(|_| rewriter.forward(op, binary.lhs)),
    }
}

/// An op with a constant on the right, whose left operand is the same kind of op with another.
fn constant_chain(ir: &Ir, op: Op) -> Option<(Binary, Binary, [Int; 2])> {
    let second = ir.constant_int(ir.operand(op, 1))?;
    let outer = Binary::of(ir, op)?;
    let inner = Binary::applying(ir, outer.operator, outer.lhs)?;
    Some((inner, outer, [ir.constant_int(inner.rhs)?, second]))
}

fn merge_constants(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let (inner, outer, [first, second]) = constant_chain(rewriter, op)?;
    let (operator, merged) = (outer.operator, outer.operator.evaluate(first, second)?);
    let mut flags = outer.overflow_flags(rewriter);
    let is_shared = inner.overflow_flags(rewriter) & flags == flags;
    if guard!(
        rewriter,
        "arith.merged-flags-shared",
        "a flag stays only if both ops had it",
        is_shared
    )
    .is_none()
    {
        flags &= inner.overflow_flags(rewriter);
    }
    let exact = if operator == Add { i128::checked_add } else { i128::checked_mul };
    let fits = flags & NSW == 0 || first.checked_signed(second, exact).is_some();
    if guard!(
        rewriter,
        "arith.merged-constant-fits",
        "nsw stays only if the constants merge without wrapping",
        fits
    )
    .is_none()
    {
        flags &= !NSW;
    }
    Builder::replace(rewriter, op, |builder| {
        let merged = builder.int(inner.lhs, merged);
        builder.with_flags(operator, inner.lhs, merged, flags)
    })
}

/// `constant + value`, or `constant - value` if it is negated.
struct Offset {
    value: Value,
    is_negated: bool,
    constant: Int,
}

impl Offset {
    fn of(ir: &Ir, op: Op) -> Option<Self> {
        let Binary { operator, lhs, rhs, .. } = Binary::of(ir, op)?;
        let (value, is_negated, constant) = match (operator, ir.constant_int(rhs)) {
            (Add, Some(constant)) => (lhs, false, constant),
            (Sub, Some(constant)) => (lhs, false, constant.wrapping_neg()),
            (Sub, None) => (rhs, true, ir.constant_int(lhs)?),
            _ => return None,
        };
        Some(Self { value, is_negated, constant })
    }
}

fn merge_offsets(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let outer = Offset::of(rewriter, op)?;
    let inner = Offset::of(rewriter, rewriter.defining_op(outer.value)?)?;
    let merged =
        if outer.is_negated { Sub } else { Add }.evaluate(outer.constant, inner.constant)?;
    Builder::replace(rewriter, op, |builder| {
        let merged = builder.int(inner.value, merged);
        if inner.is_negated == outer.is_negated {
            builder.binary(Add, inner.value, merged)
        } else {
            builder.binary(Sub, merged, inner.value)
        }
    })
}

fn cancel(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let outer @ Binary { lhs, rhs, width, .. } = Binary::of(rewriter, op)?;
    let inner = |operator, value| Binary::applying(rewriter, operator, value);
    // Given `from - x` and `from`, or `from + x` and `from`, this finds `x`.
    let taken = |difference, from| inner(Sub, difference).filter(|d| d.lhs == from).map(|d| d.rhs);
    let added = |sum, from| inner(Add, sum)?.beside(from);
    let mut pairs = outer.either_way().into_iter();
    let left = match outer.operator {
        Add => pairs.find_map(|(a, b)| inner(Sub, a).filter(|d| d.rhs == b).map(|d| d.lhs)),
        Xor => pairs.find_map(|(a, b)| inner(Xor, a)?.beside(b)),
        _ => added(lhs, rhs).or_else(|| taken(rhs, lhs)),
    };
    if let Some(left) = left {
        return rewriter.forward(op, left);
    } else if outer.operator != Sub {
        return None;
    }
    let negated = taken(lhs, rhs).or_else(|| added(rhs, lhs))?;
    Builder::replace(rewriter, op, |builder| {
        let zero = builder.int(negated, Int::zero(width));
        builder.binary(Sub, zero, negated)
    })
}

/// The `x` of `0 - x` or `x * -1`.
fn negated(ir: &Ir, value: Value) -> Option<Value> {
    let Binary { operator, lhs, rhs, .. } = Binary::defining(ir, value)?;
    match operator {
        Sub => ir.constant_int(lhs)?.is_zero().then_some(rhs),
        Mul => ir.constant_int(rhs)?.is_all_ones().then_some(lhs),
        _ => None,
    }
}

fn add_negation(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let Binary { operator, lhs, rhs, .. } = Binary::of(rewriter, op)?;
    let (operator, lhs, rhs) = match (operator, negated(rewriter, rhs)) {
        (Add, Some(rhs)) => (Sub, lhs, rhs),
        (Add, None) => (Sub, rhs, negated(rewriter, lhs)?),
        (_, rhs) => (Add, lhs, rhs?),
    };
    Builder::replace(rewriter, op, |builder| builder.binary(operator, lhs, rhs))
}

fn absorb(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let outer @ Binary { operator, width, .. } = Binary::of(rewriter, op)?;
    outer.either_way().into_iter().find_map(|(nested, shared)| {
        let inner = Binary::defining(rewriter, nested)?;
        let other = inner.beside(shared)?;
        if operator.is_extremum() && inner.operator.is_extremum() {
            let agree = operator.is_signed() == inner.operator.is_signed();
            guard!(
                rewriter,
                "arith.absorb-same-order",
                "nested minima and maxima agree on the sign",
                agree
            )?;
            let is_maximum = |operator| matches!(operator, MaxS | MaxU);
            let is_repeated = is_maximum(operator) == is_maximum(inner.operator);
            return rewriter.forward(op, if is_repeated { nested } else { shared });
        }
        match (operator, inner.operator) {
            (And, And) | (Or, Or) => rewriter.forward(op, nested),
            (And, Or) | (Or, And) => rewriter.forward(op, shared),
            (And | Or, Xor) if rewriter.constant_int(other)?.is_all_ones() => {
                replace_with_int(rewriter, outer, operator.dual()?.identity(width)?)
            }
            _ => None,
        }
    })
}

fn undo_scaling(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let outer = Binary::of(rewriter, op)?;
    let inner = Binary::defining(rewriter, outer.lhs)?;
    let original = match (inner.operator, outer.operator.is_shift()) {
        (Shl, true) if inner.rhs == outer.rhs => inner.lhs,
        (Mul, false) => inner.beside(outer.rhs)?,
        _ => return None,
    };
    let is_kept = inner.never_wraps(rewriter, outer.operator.is_signed());
    guard!(
        rewriter,
        "arith.scaling-never-wraps",
        "the product or left shift has the flag for the sign that undoes it",
        is_kept
    )?;
    rewriter.forward(op, original)
}

fn redo_scaling(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let outer = Binary::of(rewriter, op)?;
    let (ways, undoing) = if outer.operator == Mul { (2, [DivS, DivU]) } else { (1, [ShrS, ShrU]) };
    let inner = outer.either_way().into_iter().take(ways).find_map(|(scaled, factor)| {
        Binary::defining(rewriter, scaled)
            .filter(|inner| inner.rhs == factor && undoing.contains(&inner.operator))
    })?;
    guard!(
        rewriter,
        "arith.scaling-is-exact",
        "the division or right shift drops nothing",
        inner.is_exact(rewriter)
    )?;
    rewriter.forward(op, inner.lhs)
}

fn merge_shifts(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let (inner, outer, [first, second]) = constant_chain(rewriter, op)?;
    let fits = first.unsigned().saturating_add(second.unsigned()) < outer.width.into();
    guard!(
        rewriter,
        "arith.merged-shift-fits",
        "the two amounts add up to less than the width",
        fits
    )?;
    Builder::replace(rewriter, op, |builder| {
        builder.with_constant(outer.operator, inner.lhs, first.wrapping_add(second))
    })
}

fn extended_by_constant(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let (lhs, rhs) = (rewriter.operand(op, 0), rewriter.operand(op, 1));
    let Some(constant) = rewriter.constant_int(rhs) else {
        return move_constant_right(rewriter, op);
    };
    let (is_sum, width) = (rewriter.is(op, &ADDUI_EXTENDED), constant.width());
    let results = match constant.unsigned() {
        0 if is_sum => [lhs, Builder::before(rewriter, op).bool(false)],
        0 => [rhs, rhs],
        1 if rewriter.is(op, &MULUI_EXTENDED) => {
            [lhs, Builder::before(rewriter, op).int(lhs, Int::zero(width))]
        }
        1 if !is_sum => {
            guard!(
                rewriter,
                "arith.one-is-positive",
                "the factor is 1 and not the -1 of an i1",
                !constant.is_negative()
            )?;
            let top_bit = Int::new(width, u128::from(width) - 1);
            [lhs, Builder::before(rewriter, op).with_constant(ShrS, lhs, top_bit)]
        }
        _ => return None,
    };
    rewriter.replace_op(op, &results);
    Some(())
}

fn extended_low_half(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let is_unused = !rewriter.is_used(rewriter.result(op, 1));
    guard!(
        rewriter,
        "arith.high-half-unused",
        "nothing uses the high half or the carry",
        is_unused
    )?;
    let operator = if rewriter.is(op, &ADDUI_EXTENDED) { Add } else { Mul };
    let (lhs, rhs) = (rewriter.operand(op, 0), rewriter.operand(op, 1));
    let low = Builder::before(rewriter, op).binary(operator, lhs, rhs);
    rewriter.replace_op(op, &[low, low]);
    Some(())
}
