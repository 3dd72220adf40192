//! Identities of float ops. They hold for NaN, infinities and both zeros, unless a flag waives that.

use std::cmp::Ordering;

use super::Builder;
use super::algebra::move_constant_right;
use super::ops::*;
use crate::prelude::*;

patterns! {
    "arith.float-constant-right", "moves a constant to the right of a commutative float op",
        [ADDF, MULF, MAXIMUMF, MINIMUMF, MAXNUMF, MINNUMF] => move_constant_right;
    "arith.add-zero", "simplifies x + 0.0 and x - 0.0", [ADDF, SUBF] => add_zero;
    "arith.scale-by-one", "simplifies x * 1.0 and x / 1.0", [MULF, DIVF] => scale_by_one;
    "arith.multiply-by-zero", "simplifies x * 0.0", [MULF] => multiply_by_zero;
    "arith.float-same-operands", "simplifies x - x, x / x and the extremes of x and x",
        [SUBF, DIVF, MAXIMUMF, MINIMUMF, MAXNUMF, MINNUMF] => same_operands;
    "arith.extreme-of-special", "simplifies a minimum or maximum with NaN or an infinity",
        [MAXIMUMF, MINIMUMF, MAXNUMF, MINNUMF] => extreme_of_special;
    "arith.negations-cancel", "simplifies --x, -x * -y and -x / -y",
        [NEGF, MULF, DIVF] => negations_cancel;
    "arith.compare-floats", "decides a float comparison whose outcome is known", [CMPF] => compare;
}

/// What a binary float op computes.
pub(super) fn float_operation(def: &'static OpDef) -> Option<fn(f64, f64) -> f64> {
    type Operation = fn(f64, f64) -> f64;
    let operations: [(&OpDef, Operation); 9] = [
        (&ADDF, |a, b| a + b),
        (&SUBF, |a, b| a - b),
        (&MULF, |a, b| a * b),
        (&DIVF, |a, b| a / b),
        (&REMF, libm::fmod),
        (&MAXIMUMF, Float::maximum),
        (&MINIMUMF, Float::minimum),
        (&MAXNUMF, Float::maximum_number),
        (&MINNUMF, Float::minimum_number),
    ];
    operations.into_iter().find(|entry| entry.0 == def).map(|entry| entry.1)
}

const EQUAL: u32 = 1;
const GREATER: u32 = 2;
const LESS: u32 = 4;
const UNORDERED: u32 = 8;
const ANY_OUTCOME: u32 = 15;

/// The outcomes for which an `arith.cmpf` is true.
pub(super) fn float_outcomes(ir: &Ir, op: Op) -> u32 {
    // The cases count through the ordered outcomes twice, except that `uno` comes late.
    match ir.enum_value(op, "predicate") {
        case @ 8..=13 => case + 1,
        14 => UNORDERED,
        case => case,
    }
}

pub(super) fn outcome_of(a: Float, b: Float) -> u32 {
    match a.to_f64().partial_cmp(&b.to_f64()) {
        Some(Ordering::Equal) => EQUAL,
        Some(Ordering::Greater) => GREATER,
        Some(Ordering::Less) => LESS,
        None => UNORDERED,
    }
}

fn has_flag(ir: &Ir, op: Op, flag: u32) -> bool {
    ir.enum_value(op, "fastmath") & flag != 0
}

fn right_constant(ir: &Ir, op: Op) -> Option<Float> {
    ir.constant_float(ir.operand(op, 1))
}

fn keep_operand(rewriter: &mut Rewriter, op: Op, index: usize) -> Option<()> {
    rewriter.forward(op, rewriter.operand(op, index))
}

fn add_zero(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let zero = right_constant(rewriter, op).filter(|constant| constant.is_zero())?;
    let keeps_sign =
        zero.is_sign_negative() == rewriter.is(op, &ADDF) || has_flag(rewriter, op, NSZ);
    guard!(
        rewriter,
        "arith.sum-keeps-zero-sign",
        "the zero leaves -0.0 as it is, or the op has nsz",
        keeps_sign
    )?;
    keep_operand(rewriter, op, 0)
}

fn scale_by_one(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    right_constant(rewriter, op).filter(|constant| constant.to_f64() == 1.0)?;
    keep_operand(rewriter, op, 0)
}

fn multiply_by_zero(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    right_constant(rewriter, op).filter(|constant| constant.is_zero())?;
    let is_free = has_flag(rewriter, op, NNAN) && has_flag(rewriter, op, NSZ);
    guard!(rewriter, "arith.product-is-zero", "a product with zero has nnan and nsz", is_free)?;
    keep_operand(rewriter, op, 1)
}

fn same_operands(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let operand = Some(rewriter.operand(op, 0)).filter(|&lhs| lhs == rewriter.operand(op, 1))?;
    let is_quotient = rewriter.is(op, &DIVF);
    if !is_quotient && !rewriter.is(op, &SUBF) {
        return rewriter.forward(op, operand);
    }
    let result = Float::from_f64(rewriter.type_of(operand).float_kind()?, is_quotient.into());
    guard!(
        rewriter,
        "arith.cancels-without-nan",
        "x - x or x / x has nnan",
        has_flag(rewriter, op, NNAN)
    )?;
    Builder::replace(rewriter, op, |builder| builder.float(result))
}

fn extreme_of_special(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let special = right_constant(rewriter, op).filter(|constant| !constant.to_f64().is_finite())?;
    let operation = float_operation(rewriter.def(op))?;
    // Which operand wins against every number, and which against NaN.
    let constant_wins = operation(0.0, special.to_f64()) != 0.0;
    let nan_wins = operation(f64::NAN, special.to_f64()).is_nan();
    let agrees = special.is_nan() || nan_wins != constant_wins || has_flag(rewriter, op, NNAN);
    guard!(
        rewriter,
        "arith.extreme-with-nan",
        "against an infinity, NaN fares like any number or the op has nnan",
        agrees
    )?;
    keep_operand(rewriter, op, constant_wins.into())
}

fn negations_cancel(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let original = |&value| Some(rewriter.operand(rewriter.defined_by(value, &NEGF)?, 0));
    let originals: List<Value> =
        rewriter.operands(op).iter().map(original).collect::<Option<_>>()?;
    if let [original] = originals[..] {
        return rewriter.forward(op, original);
    }
    rewriter.set_operands(op, &originals);
    Some(())
}

fn compare(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let (lhs, rhs) = (rewriter.operand(op, 0), rewriter.operand(op, 1));
    rewriter.type_of(lhs).float_kind()?;
    let is_nan = |value| rewriter.constant_float(value).is_some_and(Float::is_nan);
    let accepted = float_outcomes(rewriter, op);
    let is_decided = |possible| accepted & possible == 0 || accepted & possible == possible;
    let possible = if is_nan(lhs) || is_nan(rhs) {
        UNORDERED
    } else if lhs == rhs {
        let agrees = is_decided(EQUAL | UNORDERED) || has_flag(rewriter, op, NNAN);
        guard!(
            rewriter,
            "arith.self-compare-with-nan",
            "comparing x with x gives the same for NaN, or the op has nnan",
            agrees
        )?;
        EQUAL
    } else {
        Some(ANY_OUTCOME).filter(|&possible| is_decided(possible))?
    };
    Builder::replace(rewriter, op, |builder| builder.bool(accepted & possible != 0))
}
