//! Integer ops. Where a function here gives `None`, the result is poison.

use passfuzz_engine::dialects::arith::*;

use super::{not_computed, target_type};
use crate::prelude::*;

pub(super) fn register(semantics: &mut Semantics) {
    semantics.op(&ADDI, |m, op| {
        wrapping(m, op, Int::wrapping_add, i128::checked_add, u128::checked_add)
    });
    semantics.op(&SUBI, |m, op| {
        wrapping(m, op, Int::wrapping_sub, i128::checked_sub, u128::checked_sub)
    });
    semantics.op(&MULI, |m, op| {
        wrapping(m, op, Int::wrapping_mul, i128::checked_mul, u128::checked_mul)
    });
    semantics.op(&SHLI, shift_left);
    semantics.op(&SHRUI, |m, op| shift_right(m, op, Int::shift_right_unsigned));
    semantics.op(&SHRSI, |m, op| shift_right(m, op, Int::shift_right_signed));
    semantics.op(&DIVUI, |m, op| divide(m, op, Int::div_unsigned, None));
    semantics.op(&CEILDIVUI, |m, op| divide(m, op, Int::div_ceil_unsigned, None));
    semantics.op(&REMUI, |m, op| divide(m, op, Int::rem_unsigned, None));
    const UNDEFINED: Option<StopKind> = Some(StopKind::UndefinedBehaviour);
    semantics.op(&DIVSI, |m, op| divide(m, op, Int::div_signed, UNDEFINED));
    semantics.op(&CEILDIVSI, |m, op| divide(m, op, Int::div_ceil_signed, UNDEFINED));
    semantics.op(&FLOORDIVSI, |m, op| divide(m, op, Int::div_floor_signed, UNDEFINED));
    semantics.op(&REMSI, |m, op| divide(m, op, Int::rem_signed, Some(StopKind::Contested)));
    semantics.op(&ANDI, |m, op| binary(m, op, |a, b| Some(a & b)));
    semantics.op(&ORI, |m, op| binary(m, op, |a, b| Some(a | b)));
    semantics.op(&XORI, |m, op| binary(m, op, |a, b| Some(a ^ b)));
    semantics.op(&MAXSI, |m, op| binary(m, op, |a, b| Some(a.max_signed(b))));
    semantics.op(&MAXUI, |m, op| binary(m, op, |a, b| Some(a.max_unsigned(b))));
    semantics.op(&MINSI, |m, op| binary(m, op, |a, b| Some(a.min_signed(b))));
    semantics.op(&MINUI, |m, op| binary(m, op, |a, b| Some(a.min_unsigned(b))));
    semantics.op(&MULSI_EXTENDED, |m, op| {
        two_results(m, op, |a, b| [a.wrapping_mul(b), a.mul_high_signed(b)])
    });
    semantics.op(&MULUI_EXTENDED, |m, op| {
        two_results(m, op, |a, b| [a.wrapping_mul(b), a.mul_high_unsigned(b)])
    });
    semantics.op(&ADDUI_EXTENDED, |m, op| {
        two_results(m, op, |a, b| {
            [a.wrapping_add(b), Int::from_bool(a.checked_unsigned(b, u128::checked_add).is_none())]
        })
    });
    semantics.op(&CMPI, compare);
    semantics.op(&EXTUI, |m, op| convert(m, op, |value, width| Some(value.resize_unsigned(width))));
    semantics.op(&EXTSI, |m, op| convert(m, op, |value, width| Some(value.resize_signed(width))));
    semantics.same_as(&INDEX_CASTUI, &EXTUI);
    semantics.same_as(&INDEX_CAST, &EXTSI);
    semantics.op(&TRUNCI, |machine, op| {
        let flags = overflow_flags(machine, op);
        convert(machine, op, |value, width| {
            let low = value.resize_unsigned(width);
            unless_wrapped(
                flags,
                || low.signed() == value.signed(),
                || low.unsigned() == value.unsigned(),
            )
            .then_some(low)
        })
    });
}

/// The op's one flag attribute, if it declares one; the `index` ops that share this code do not.
#[inline]
fn flag_attr(machine: &Machine, op: Op) -> Option<Attr> {
    machine.ir.properties(op).first().copied().flatten()
}

#[inline]
fn overflow_flags(machine: &Machine, op: Op) -> u32 {
    flag_attr(machine, op).and_then(|flags| machine.ir.as_enum(flags)).unwrap_or(0)
}

/// Whether each promise in `flags` is kept.
#[inline]
fn unless_wrapped(
    flags: u32,
    fits_signed: impl FnOnce() -> bool,
    fits_unsigned: impl FnOnce() -> bool,
) -> bool {
    (flags & NSW == 0 || fits_signed()) && (flags & NUW == 0 || fits_unsigned())
}

#[inline]
fn binary(machine: &mut Machine, op: Op, compute: impl FnOnce(Int, Int) -> Option<Int>) -> Step {
    let &[lhs, rhs] = machine.ir.operands(op) else { return machine.unsupported_types(op) };
    let result = match (machine.get(lhs), machine.get(rhs)) {
        (Val::Int(a), Val::Int(b)) => compute(*a, *b).map_or(Val::Poison, Val::Int),
        (a, b) => not_computed(machine, op, [a, b])?,
    };
    machine.give(op, result)
}

#[inline]
fn wrapping(
    machine: &mut Machine,
    op: Op,
    wrapped: fn(Int, Int) -> Int,
    signed: fn(i128, i128) -> Option<i128>,
    unsigned: fn(u128, u128) -> Option<u128>,
) -> Step {
    let flags = overflow_flags(machine, op);
    binary(machine, op, |a, b| {
        unless_wrapped(
            flags,
            || a.checked_signed(b, signed).is_some(),
            || a.checked_unsigned(b, unsigned).is_some(),
        )
        .then(|| wrapped(a, b))
    })
}

fn shift_left(machine: &mut Machine, op: Op) -> Step {
    let flags = overflow_flags(machine, op);
    binary(machine, op, |value, amount| {
        let shifted = value.shift_left(amount)?;
        let is_undone_by =
            |shift: fn(Int, Int) -> Option<Int>| shift(shifted, amount) == Some(value);
        unless_wrapped(
            flags,
            || is_undone_by(Int::shift_right_signed),
            || is_undone_by(Int::shift_right_unsigned),
        )
        .then_some(shifted)
    })
}

#[inline]
fn shift_right(machine: &mut Machine, op: Op, shift: fn(Int, Int) -> Option<Int>) -> Step {
    let is_exact = flag_attr(machine, op).is_some();
    binary(machine, op, |value, amount| {
        shift(value, amount)
            .filter(|shifted| !is_exact || shifted.shift_left(amount) == Some(value))
    })
}

/// `on_overflow` is what MIN and -1 lead to, if the division is signed.
#[inline]
fn divide(
    machine: &mut Machine,
    op: Op,
    compute: fn(Int, Int) -> Option<Int>,
    on_overflow: Option<StopKind>,
) -> Step {
    let divisor = machine.decisive_int(op, 1, "the divisor")?;
    if divisor.is_zero() {
        return StopKind::UndefinedBehaviour.at(op, "division by zero");
    }
    if let Some(kind) = on_overflow.filter(|_| divisor.is_all_ones()) {
        match machine.operand(op, 0) {
            Val::Int(dividend) if dividend.is_signed_min() => {
                return kind.at(op, "the least value divided by -1");
            }
            Val::Poison => return kind.at(op, "poison divided by -1"),
            Val::Undecided => return StopKind::Undecided.at(op, "the dividend"),
            _ => {}
        }
    }
    let is_exact = flag_attr(machine, op).is_some();
    binary(machine, op, |a, b| {
        compute(a, b).filter(|quotient| !is_exact || quotient.wrapping_mul(b) == a)
    })
}

fn two_results(machine: &mut Machine, op: Op, compute: fn(Int, Int) -> [Int; 2]) -> Step {
    let results = match (machine.operand(op, 0), machine.operand(op, 1)) {
        (Val::Int(a), Val::Int(b)) => compute(*a, *b).map(Val::Int),
        (a, b) => not_computed(machine, op, [a, b]).map(|both| [both.clone(), both])?,
    };
    machine.give_all(op, results)
}

fn compare(machine: &mut Machine, op: Op) -> Step {
    let predicate = IntPredicate::of(machine.ir, op);
    binary(machine, op, |a, b| {
        Some(Int::from_bool(match predicate {
            IntPredicate::Eq => a == b,
            IntPredicate::Ne => a != b,
            IntPredicate::Slt => a.signed() < b.signed(),
            IntPredicate::Sle => a.signed() <= b.signed(),
            IntPredicate::Sgt => a.signed() > b.signed(),
            IntPredicate::Sge => a.signed() >= b.signed(),
            IntPredicate::Ult => a.unsigned() < b.unsigned(),
            IntPredicate::Ule => a.unsigned() <= b.unsigned(),
            IntPredicate::Ugt => a.unsigned() > b.unsigned(),
            IntPredicate::Uge => a.unsigned() >= b.unsigned(),
        }))
    })
}

#[inline]
fn convert(machine: &mut Machine, op: Op, resize: impl FnOnce(Int, u32) -> Option<Int>) -> Step {
    let width = target_type(machine, op)?.width();
    let result = match machine.operand(op, 0) {
        Val::Int(value) => resize(*value, width).map_or(Val::Poison, Val::Int),
        other => not_computed(machine, op, [other])?,
    };
    machine.give(op, result)
}
