//! Integer comparisons.

use std::cmp::Ordering;

use super::IntPredicate::{self, *};
use super::casts::Resize;
use super::{Binary, Builder, CMPI, Operator, XORI};
use crate::dialects::index;
use crate::prelude::*;

patterns! {
    "arith.compare-same", "decides a comparison of a value with itself", [CMPI, index::CMP] => same;
    "arith.compare-swap", "moves a constant to the right of a comparison", [CMPI, index::CMP] => swap;
    "arith.compare-range", "decides a comparison with a constant by the range of the other side",
        [CMPI, index::CMP] => by_range;
    "arith.compare-boolean", "replaces a test of a boolean, extended or not, with the boolean",
        [CMPI, index::CMP] => of_boolean;
    "arith.compare-narrow", "compares two values before extending them", [CMPI, index::CMP] => narrow;
    "arith.compare-difference", "compares x with y instead of x - y with 0",
        [CMPI, index::CMP] => of_difference;
    "arith.compare-negated", "merges a negation into a comparison", [XORI] => negated;
}

impl IntPredicate {
    pub fn is_signed(self) -> bool {
        matches!(self, Slt | Sle | Sgt | Sge)
    }

    pub fn is_equality(self) -> bool {
        matches!(self, Eq | Ne)
    }

    /// The predicate that holds exactly when this one does not.
    pub fn negated(self) -> Self {
        [Ne, Eq, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult][self as usize]
    }

    /// The predicate that says the same with the operands the other way round.
    pub fn swapped(self) -> Self {
        [Eq, Ne, Sgt, Sge, Slt, Sle, Ugt, Uge, Ult, Ule][self as usize]
    }

    fn accepts(self, order: Ordering) -> bool {
        match self {
            Eq => order.is_eq(),
            Ne => order.is_ne(),
            Slt | Ult => order.is_lt(),
            Sle | Ule => order.is_le(),
            Sgt | Ugt => order.is_gt(),
            Sge | Uge => order.is_ge(),
        }
    }

    fn order(self, a: Int, b: Int) -> Ordering {
        if self.is_signed() { a.signed().cmp(&b.signed()) } else { a.unsigned().cmp(&b.unsigned()) }
    }

    pub fn holds(self, a: Int, b: Int) -> bool {
        self.accepts(self.order(a, b))
    }
}

/// A comparison of scalar integers.
#[derive(Clone, Copy)]
pub(crate) struct Comparison {
    pub predicate: IntPredicate,
    pub lhs: Value,
    pub rhs: Value,
}

impl Comparison {
    #[inline]
    pub(crate) fn of(ir: &Ir, op: Op) -> Option<Self> {
        (ir.is(op, &CMPI) || ir.is(op, &index::CMP)).then_some(())?;
        let (lhs, rhs) = (ir.operand(op, 0), ir.operand(op, 1));
        ir.type_of(lhs).int_width().map(|_| Self { predicate: IntPredicate::of(ir, op), lhs, rhs })
    }

    pub(crate) fn defining(ir: &Ir, value: Value) -> Option<Self> {
        Self::of(ir, ir.defining_op(value)?)
    }
}

/// The `x` of a condition that is `x ^ true`.
pub(crate) fn negated_condition(ir: &Ir, condition: Value) -> Option<Value> {
    let not = Binary::applying(ir, Operator::Xor, condition)?;
    (ir.constant_int(not.rhs)? == Int::from_bool(true)).then_some(not.lhs)
}

fn same(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let Comparison { predicate, .. } = Comparison::of(rewriter, op).filter(|c| c.lhs == c.rhs)?;
    Builder::replace(rewriter, op, |builder| builder.bool(predicate.accepts(Ordering::Equal)))
}

fn swap(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    rewriter.constant(rewriter.operand(op, 0))?;
    let Comparison { predicate, lhs, rhs } = Comparison::of(rewriter, op)?;
    rewriter.constant(rhs).is_none().then_some(())?;
    Builder::replace(rewriter, op, |builder| builder.compare(predicate.swapped(), rhs, lhs))
}

fn limits(width: u32, is_signed: bool) -> [Int; 2] {
    if is_signed {
        [Int::signed_min(width), Int::signed_max(width)]
    } else {
        [Int::zero(width), Int::all_ones(width)]
    }
}

/// The least and the greatest that the op which defines `value` can give, in one reading.
fn known_range(rewriter: &Rewriter, value: Value, is_signed: bool) -> Option<[Int; 2]> {
    let (range, is_signed_range) = if let Some(cast) = Resize::extension(rewriter, value) {
        let range = limits(cast.from, cast.is_signed).map(|limit| cast.apply(limit));
        (range, cast.is_signed)
    } else {
        let Binary { operator, rhs, width, .. } = Binary::defining(rewriter, value)?;
        let (bound, [least, greatest]) =
            (rewriter.constant_int(rhs)?, limits(width, operator.is_signed()));
        let range = match operator {
            Operator::MaxS | Operator::MaxU | Operator::Or => [bound, greatest],
            Operator::MinS | Operator::MinU | Operator::And => [least, bound],
            _ => return None,
        };
        (range, operator.is_signed())
    };
    let is_readable =
        is_signed_range == is_signed || range[0].is_negative() == range[1].is_negative();
    guard!(
        rewriter,
        "arith.range-same-order",
        "a range is read with the sign that it was found with, or is the same in both",
        is_readable
    )?;
    Some(range)
}

fn by_range(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let constant = rewriter.constant_int(rewriter.operand(op, 1))?;
    let Comparison { predicate, lhs, .. } = Comparison::of(rewriter, op)?;
    let range = known_range(rewriter, lhs, predicate.is_signed());
    let range = range.unwrap_or(limits(constant.width(), predicate.is_signed()));
    let [least, greatest] = range.map(|end| predicate.order(end, constant));
    let verdict = predicate.accepts(least);
    (predicate.accepts(greatest) == verdict).then_some(())?;
    let is_constant = least == greatest || predicate.accepts(Ordering::Equal) == verdict;
    guard!(
        rewriter,
        "arith.range-inside-agrees",
        "a comparison gives inside a range what it gives at both ends",
        is_constant
    )?;
    Builder::replace(rewriter, op, |builder| builder.bool(verdict))
}

fn of_boolean(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let constant = rewriter.constant_int(rewriter.operand(op, 1))?;
    let Comparison { predicate, lhs, .. } = Comparison::of(rewriter, op)?;
    let cast = Resize::extension(rewriter, lhs);
    let boolean = cast.map_or(lhs, |cast| cast.source);
    (rewriter.type_of(boolean) == Type::I1).then_some(())?;
    let verdicts = [false, true]
        .map(Int::from_bool)
        .map(|value| predicate.holds(cast.map_or(value, |cast| cast.apply(value)), constant));
    Builder::replace(rewriter, op, |builder| match verdicts {
        [false, true] => boolean,
        [true, false] => builder.not(boolean),
        [verdict, _] => builder.bool(verdict),
    })
}

fn narrow(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let Comparison { predicate, lhs, rhs } = Comparison::of(rewriter, op)?;
    let [lhs, rhs] = Resize::extensions(rewriter, lhs, rhs)?;
    let keeps_order = lhs.is_signed || !predicate.is_signed();
    guard!(
        rewriter,
        "arith.extension-keeps-order",
        "values that are compared with a sign were extended with it",
        keeps_order
    )?;
    Builder::replace(rewriter, op, |builder| builder.compare(predicate, lhs.source, rhs.source))
}

fn of_difference(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    rewriter.constant_int(rewriter.operand(op, 1)).filter(|constant| constant.is_zero())?;
    let Comparison { predicate, lhs, .. } = Comparison::of(rewriter, op)?;
    let difference = Binary::applying(rewriter, Operator::Sub, lhs)?;
    let keeps_order =
        predicate.is_equality() || difference.never_wraps(rewriter, predicate.is_signed());
    guard!(
        rewriter,
        "arith.difference-never-wraps",
        "a difference that is ordered against 0 cannot wrap",
        keeps_order
    )?;
    Builder::replace(rewriter, op, |b| b.compare(predicate, difference.lhs, difference.rhs))
}

fn negated(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let condition = negated_condition(rewriter, rewriter.result(op, 0))?;
    let Comparison { predicate, lhs, rhs } = Comparison::defining(rewriter, condition)?;
    Builder::replace(rewriter, op, |builder| builder.compare(predicate.negated(), lhs, rhs))
}
