//! Float ops, with the freedom that NaNs, signed zeros and `fastmath` flags leave.

use std::cmp::Ordering;

use passfuzz_engine::dialects::arith::*;

use super::{not_computed, target_type};
use crate::prelude::*;

/// The flags that let a compiler round differently.
const INEXACT: u32 = REASSOC | ARCP | CONTRACT | AFN;

/// Sums and products of whole numbers up to this size are exact in `f32` however they are regrouped.
const SMALL: f64 = 1024.0;

/// How the [`INEXACT`] flags affect an op.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Rounds {
    Never,
    /// Not if the result equals the operand.
    WhenNarrowing,
    /// Not if operands and result are small whole numbers.
    LikeASum,
    Always,
}

pub(super) fn register(semantics: &mut Semantics) {
    semantics.op(&ADDF, |m, op| binary(m, op, Rounds::LikeASum, |a, b| a + b));
    semantics.op(&SUBF, |m, op| binary(m, op, Rounds::LikeASum, |a, b| a - b));
    semantics.op(&MULF, |m, op| binary(m, op, Rounds::LikeASum, |a, b| a * b));
    semantics.op(&DIVF, |m, op| binary(m, op, Rounds::Always, |a, b| a / b));
    semantics.op(&REMF, |m, op| binary(m, op, Rounds::Always, libm::fmod));
    semantics.op(&MAXIMUMF, |m, op| binary(m, op, Rounds::Never, Float::maximum));
    semantics.op(&MINIMUMF, |m, op| binary(m, op, Rounds::Never, Float::minimum));
    semantics.op(&MAXNUMF, |m, op| extreme_number(m, op, Float::maximum_number));
    semantics.op(&MINNUMF, |m, op| extreme_number(m, op, Float::minimum_number));
    semantics.op(&NEGF, |m, op| apply(m, op, Rounds::Never, |a, _| Val::Float(a.negated())));
    semantics.op(&CMPF, compare);
    semantics.op(&EXTF, resize);
    semantics.op(&TRUNCF, resize);
    semantics.op(&FPTOSI, |m, op| to_int(m, op, true));
    semantics.op(&FPTOUI, |m, op| to_int(m, op, false));
    semantics.op(&SITOFP, |m, op| from_int(m, op, true));
    semantics.op(&UITOFP, |m, op| from_int(m, op, false));
    semantics.op(&BITCAST, bitcast);
}

/// Runs an op on one or two floats; with one, `compute` gets it twice. A zero of either sign is
/// tried both ways, and the result is what all tries have in common.
#[inline]
fn apply(
    machine: &mut Machine,
    op: Op,
    rounds: Rounds,
    compute: impl Fn(Float, Float) -> Val,
) -> Step {
    let operands = machine.ir.operands(op);
    let (lhs, rhs) = (machine.get(operands[0]), machine.get(operands[operands.len() - 1]));
    // Where an op has `fastmath` flags they are its last attribute.
    let flags = machine
        .ir
        .properties(op)
        .last()
        .copied()
        .flatten()
        .and_then(|flags| machine.ir.as_enum(flags));
    if let (Val::Float(a), Val::Float(b), None) = (lhs, rhs, flags) {
        return machine.give(op, compute(*a, *b));
    }
    let flags =
        flags.unwrap_or(0) & if machine.state.mode == Mode::Possible { !0 } else { NNAN | NINF };
    let (Some(lefts), Some(rights)) = (candidates(lhs, flags), candidates(rhs, flags)) else {
        return machine.give(op, not_computed(machine, op, [lhs, rhs])?);
    };
    let tries = lefts.iter().flat_map(|&a| rights.iter().map(move |&b| (a, b)));
    let results = tries.map(|(a, b)| with_flags(flags, rounds, a, b, compute(a, b)));
    machine.give(op, results.reduce(join).unwrap_or_default())
}

fn candidates(value: &Val, flags: u32) -> Option<List<Float>> {
    let zero = match *value {
        Val::Float(value) if !value.is_zero() || flags & NSZ == 0 => {
            return Some(List::from_slice(&[value]));
        }
        Val::Float(zero) => zero,
        Val::EitherZero(kind) => Float::from_bits(kind, 0),
        _ => return None,
    };
    Some(List::from_slice(&[zero, zero.negated()]))
}

fn with_flags(flags: u32, rounds: Rounds, a: Float, b: Float, result: Val) -> Val {
    let float = if let Val::Float(result) = result { Some(result) } else { None };
    let all = [a, b, float.unwrap_or(a)].map(Float::to_f64);
    if flags & NNAN != 0 && all.iter().any(|x| x.is_nan())
        || flags & NINF != 0 && all.iter().any(|x| x.is_infinite())
    {
        return Val::Poison;
    }
    let may_differ = flags & INEXACT != 0 && rounds != Rounds::Never;
    let is_exact = match rounds {
        Rounds::WhenNarrowing => all[0] == all[2],
        Rounds::LikeASum => {
            a.kind().width() >= 32 && all.iter().all(|x| x.fract() == 0.0 && x.abs() <= SMALL)
        }
        _ => false,
    };
    match float {
        _ if may_differ && !is_exact => Val::Undecided,
        Some(zero) if zero.is_zero() && (may_differ || flags & NSZ != 0) => {
            Val::EitherZero(zero.kind())
        }
        _ => result,
    }
}

/// A value that stands for both.
fn join(a: Val, b: Val) -> Val {
    let zero_kind = |value: &Val| match *value {
        Val::Float(value) => value.is_zero().then(|| value.kind()),
        Val::EitherZero(kind) => Some(kind),
        _ => None,
    };
    match (&a, &b) {
        (Val::Poison, Val::Poison) => a,
        (Val::Int(_), Val::Int(_)) | (Val::Float(_), Val::Float(_))
            if a.compare(&b) == Comparison::Agrees =>
        {
            a
        }
        _ => zero_kind(&a).and(zero_kind(&b)).map_or(Val::Undecided, Val::EitherZero),
    }
}

#[inline]
fn binary(machine: &mut Machine, op: Op, rounds: Rounds, compute: fn(f64, f64) -> f64) -> Step {
    apply(machine, op, rounds, |a, b| Val::Float(a.combine(b, compute)))
}

/// `maxnumf` and `minnumf`, which may give either of two different zeros. For a signalling NaN
/// MLIR's documentation gives the other operand, but its folder and LLVM may give NaN.
fn extreme_number(machine: &mut Machine, op: Op, compute: fn(f64, f64) -> f64) -> Step {
    let is_tracking = machine.state.mode == Mode::Possible;
    let is_signalling = |x: Float| x.is_nan() && x.bits() >> (x.kind().precision() - 2) & 1 == 0;
    apply(machine, op, Rounds::Never, |a, b| match is_tracking {
        true if a.is_zero() && b == a.negated() => Val::EitherZero(a.kind()),
        true if is_signalling(a) || is_signalling(b) => Val::Undecided,
        _ => Val::Float(a.combine(b, compute)),
    })
}

fn compare(machine: &mut Machine, op: Op) -> Step {
    // For each predicate, the outcomes for which it holds: equal, greater, less and unordered.
    const HOLDS_FOR: [&str; 16] = [
        "", "=", ">", ">=", "<", "<=", "<>", "<=>", "?=", "?>", "?>=", "?<", "?<=", "?<>", "?",
        "?<=>",
    ];
    let outcomes = HOLDS_FOR[machine.ir.enum_value(op, "predicate") as usize].as_bytes();
    apply(machine, op, Rounds::Never, |a, b| {
        Val::bool(outcomes.contains(match a.to_f64().partial_cmp(&b.to_f64()) {
            Some(Ordering::Less) => &b'<',
            Some(Ordering::Equal) => &b'=',
            Some(Ordering::Greater) => &b'>',
            None => &b'?',
        }))
    })
}

fn resize(machine: &mut Machine, op: Op) -> Step {
    let ScalarType::Float(kind) = target_type(machine, op)? else {
        return machine.unsupported_types(op);
    };
    let is_narrowing = machine.ir.is(op, &TRUNCF);
    let rounding = ROUNDINGS
        [if is_narrowing { machine.ir.enum_value(op, "roundingmode") as usize } else { 0 }];
    let rounds = if is_narrowing { Rounds::WhenNarrowing } else { Rounds::Never };
    apply(machine, op, rounds, |value, _| {
        Val::Float(Float::from_f64_rounded(kind, value.to_f64(), rounding))
    })
}

fn to_int(machine: &mut Machine, op: Op, is_signed: bool) -> Step {
    let width = target_type(machine, op)?.width();
    apply(machine, op, Rounds::Never, |value, _| {
        value.to_int(width, is_signed).map_or(Val::Poison, Val::Int)
    })
}

fn from_int(machine: &mut Machine, op: Op, is_signed: bool) -> Step {
    let result = match (machine.operand(op, 0), target_type(machine, op)?) {
        (Val::Int(value), ScalarType::Float(kind)) => {
            Val::Float(Float::from_int(kind, *value, is_signed))
        }
        (other, _) => not_computed(machine, op, [other])?,
    };
    machine.give(op, result)
}

fn bitcast(machine: &mut Machine, op: Op) -> Step {
    let (target, operand) = (target_type(machine, op)?, machine.operand(op, 0));
    let bits = match (operand, target) {
        (Val::Int(value), _) => value.unsigned(),
        (Val::Float(value), _) if !value.is_nan() || machine.state.mode == Mode::Nominal => {
            value.bits().into()
        }
        (Val::EitherZero(_), ScalarType::Float(kind)) => {
            return machine.give(op, Val::EitherZero(kind));
        }
        _ => return machine.give(op, not_computed(machine, op, [operand])?),
    };
    machine.give(
        op,
        match target {
            ScalarType::Float(kind) => Val::Float(Float::from_bits(kind, bits as u64)),
            _ => Val::Int(Int::new(target.width(), bits)),
        },
    )
}
