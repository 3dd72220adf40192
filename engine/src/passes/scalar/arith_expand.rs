//! Spells out rounding divisions, minima and maxima of scalars with simpler ops.

use crate::dialects::arith::IntPredicate::*;
use crate::dialects::arith::Operator::*;
use crate::dialects::arith::*;
use crate::prelude::*;

pub(super) static PASS: Pass = Pass {
    groups: &["arith-expand"],
    is_local: true,
    ..Pass::new("arith-expand", "expands rounding divisions, minima and maxima", run)
};

patterns! {
    "arith-expand.ceildivui", "rounds an unsigned quotient up", [CEILDIVUI] => unsigned_ceiling;
    "arith-expand.signed-division", "corrects a quotient that was rounded towards zero",
        [CEILDIVSI, FLOORDIVSI] => signed_division;
    "arith-expand.integer-extreme", "compares and selects", [MAXSI, MAXUI, MINSI, MINUI] => integer_extreme;
    "arith-expand.float-extreme", "compares and selects, minding NaN and the sign of zero",
        [MAXIMUMF, MINIMUMF, MAXNUMF, MINNUMF] => float_extreme;
}

fn run(rewriter: &mut Rewriter, scope: Op, _: &PassOptions) -> PassResult {
    for op in rewriter.post_order(scope) {
        let pattern = PATTERNS.iter().find(|pattern| pattern.roots.contains(&rewriter.def(op)));
        if let Some(pattern) = pattern.filter(|pattern| (pattern.apply)(rewriter, op).is_some()) {
            rewriter.commit(pattern.step)?;
        }
    }
    Ok(())
}

fn unsigned_ceiling(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let Binary { lhs, rhs, width, .. } = Binary::of(rewriter, op)?;
    Builder::replace(rewriter, op, |builder| {
        let [zero, one] = [Int::zero(width), Int::one(width)].map(|value| builder.int(lhs, value));
        let is_zero = builder.compare(Eq, lhs, zero);
        let below = builder.binary(Sub, lhs, one);
        let quotient = builder.binary(DivU, below, rhs);
        let above = builder.binary(Add, quotient, one);
        builder.select(is_zero, zero, above)
    })
}

/// It negates no operand, which would be wrong for the least value.
fn signed_division(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let Binary { operator, lhs, rhs, width, .. } = Binary::of(rewriter, op)?;
    let (signs, correction) = if operator == CeilDivS { (Eq, Add) } else { (Ne, Sub) };
    Builder::replace(rewriter, op, |builder| {
        let quotient = builder.binary(DivS, lhs, rhs);
        let product = builder.binary(Mul, quotient, rhs);
        let is_inexact = builder.compare(Ne, product, lhs);
        let zero = builder.int(lhs, Int::zero(width));
        let [lhs_sign, rhs_sign] = [lhs, rhs].map(|side| builder.compare(Slt, side, zero));
        let went_wrong_way = builder.compare(signs, lhs_sign, rhs_sign);
        let is_off = builder.binary(And, is_inexact, went_wrong_way);
        let corrected = builder.with_constant(correction, quotient, Int::one(width));
        builder.select(is_off, corrected, quotient)
    })
}

fn integer_extreme(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let Binary { operator, lhs, rhs, .. } = Binary::of(rewriter, op)?;
    let predicate = match operator {
        MaxS => Sgt,
        MaxU => Ugt,
        MinS => Slt,
        _ => Ult,
    };
    Builder::replace(rewriter, op, |builder| {
        let lhs_wins = builder.compare(predicate, lhs, rhs);
        builder.select(lhs_wins, lhs, rhs)
    })
}

fn float_extreme(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let (lhs, rhs) = (rewriter.operand(op, 0), rewriter.operand(op, 1));
    let ty = rewriter.type_of(lhs);
    let bits = Type::int(ty.float_kind()?.width());
    let is_maximum = rewriter.is(op, &MAXIMUMF) || rewriter.is(op, &MAXNUMF);
    let nan_wins = rewriter.is(op, &MAXIMUMF) || rewriter.is(op, &MINIMUMF);
    let flags = rewriter.enum_value(op, "fastmath");
    let skips_nan = guard!(
        rewriter,
        "arith-expand.no-nan",
        "the test for NaN is left out only under nnan",
        flags & NNAN != 0
    );
    let is_free = !nan_wins || flags & NSZ != 0;
    let skips_zeros = guard!(
        rewriter,
        "arith-expand.either-zero",
        "the order of the zeros is left out only where it is free",
        is_free
    );
    Builder::replace(rewriter, op, |builder| {
        // If either side is NaN this gives `lhs`.
        let lhs_wins = builder.compare_floats(if is_maximum { "ugt" } else { "ult" }, lhs, rhs);
        let mut result = builder.select(lhs_wins, lhs, rhs);
        if skips_nan.is_none() {
            let tested = if nan_wins { rhs } else { lhs };
            let is_nan = builder.compare_floats("uno", tested, tested);
            result = builder.select(is_nan, rhs, result);
        }
        if skips_zeros.is_none() {
            // Equal numbers differ at most in their sign bit.
            let [lhs_bits, rhs_bits] = [lhs, rhs].map(|side| builder.cast(&BITCAST, side, bits));
            let merged = builder.binary(if is_maximum { And } else { Or }, lhs_bits, rhs_bits);
            let merged = builder.cast(&BITCAST, merged, ty);
            let is_tie = builder.compare_floats("oeq", lhs, rhs);
            result = builder.select(is_tie, merged, result);
        }
        result
    })
}
