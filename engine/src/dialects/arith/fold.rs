//! Computing ops whose operands are all constants.
//!
//! Where flags make the result poison, the value without the flags refines it. An op that would
//! trap stays.

use super::casts::Resize;
use super::float::{float_operation, float_outcomes, outcome_of};
use super::integer::{BINARY_OPS, Operator};
use super::ops::*;
use crate::dialects::{index, ub};
use crate::prelude::*;

folders! {
    "arith.fold-integer", "computes a binary integer op", BINARY_OPS => integer;
    "arith.fold-extended", "computes an op that gives a double-width result",
        [ADDUI_EXTENDED, MULSI_EXTENDED, MULUI_EXTENDED] => extended;
    "arith.fold-compare", "computes an integer comparison", [CMPI, index::CMP] => compare;
    "arith.fold-resize", "computes a cast between integer types",
        [EXTSI, EXTUI, TRUNCI, INDEX_CAST, INDEX_CASTUI, index::CASTS, index::CASTU] => resize;
    "arith.fold-float", "computes a float op",
        [ADDF, SUBF, MULF, DIVF, REMF, MAXIMUMF, MINIMUMF, MAXNUMF, MINNUMF, NEGF] => float;
    "arith.fold-compare-floats", "computes a float comparison", [CMPF] => compare_floats;
    "arith.fold-convert", "computes a cast to or from a float type",
        [EXTF, TRUNCF, SITOFP, UITOFP, FPTOSI, FPTOUI, BITCAST] => convert;
}

fn single(value: Attr) -> Option<Folded> {
    Some(Folded::from_slice(&[value]))
}

/// `None` stands for poison.
fn int_result(ir: &Ir, op: Op, value: Option<Int>) -> Option<Folded> {
    single(match value {
        Some(value) => ir.int_attr(ir.type_of(ir.result(op, 0)), value),
        None => ir.custom_attr(&ub::POISON_ATTR, &[]),
    })
}

fn ints(ir: &Ir, operands: &[Attr]) -> Option<(Int, Int)> {
    ir.as_int(operands[0]).zip(ir.as_int(operands[1]))
}

fn integer(ir: &Rewriter, op: Op, operands: &[Attr]) -> Option<Folded> {
    let (operator, (a, b)) = (Operator::of(ir.def(op))?, ints(ir, operands)?);
    match operator.evaluate(a, b) {
        None if !operator.is_shift() => None,
        value => int_result(ir, op, value),
    }
}

fn extended(ir: &Rewriter, op: Op, operands: &[Attr]) -> Option<Folded> {
    let (a, b) = ints(ir, operands)?;
    let halves = if ir.is(op, &ADDUI_EXTENDED) {
        [a.wrapping_add(b), Int::from_bool(a.wrapping_add(b).unsigned() < a.unsigned())]
    } else if ir.is(op, &MULSI_EXTENDED) {
        [a.wrapping_mul(b), a.mul_high_signed(b)]
    } else {
        [a.wrapping_mul(b), a.mul_high_unsigned(b)]
    };
    Some(ir.results(op).zip(halves).map(|(to, half)| ir.int_attr(ir.type_of(to), half)).collect())
}

fn compare(ir: &Rewriter, op: Op, operands: &[Attr]) -> Option<Folded> {
    let (a, b) = ints(ir, operands)?;
    single(ir.bool_attr(IntPredicate::of(ir, op).holds(a, b)))
}

fn resize(ir: &Rewriter, op: Op, operands: &[Attr]) -> Option<Folded> {
    int_result(ir, op, Some(Resize::of(ir, op)?.apply(ir.as_int(operands[0])?)))
}

fn float(ir: &Rewriter, op: Op, operands: &[Attr]) -> Option<Folded> {
    let first = ir.as_float(operands[0])?;
    single(ir.float_attr(match float_operation(ir.def(op)) {
        Some(operation) => first.combine(ir.as_float(operands[1])?, operation),
        None => first.negated(),
    }))
}

fn compare_floats(ir: &Rewriter, op: Op, operands: &[Attr]) -> Option<Folded> {
    let outcome = outcome_of(ir.as_float(operands[0])?, ir.as_float(operands[1])?);
    single(ir.bool_attr(float_outcomes(ir, op) & outcome != 0))
}

fn convert(ir: &Rewriter, op: Op, operands: &[Attr]) -> Option<Folded> {
    let target = ir.type_of(ir.result(op, 0));
    let (width, is_bitcast) = (target.as_scalar()?.width(), ir.is(op, &BITCAST));
    let is_signed = ir.is(op, &SITOFP) || ir.is(op, &FPTOSI);
    let value = match (ir.attr_data(operands[0]), target.float_kind()) {
        (&AttrData::Int(_, int), None) => return int_result(ir, op, Some(int)),
        (&AttrData::Float(float), None) if is_bitcast => {
            return int_result(ir, op, Some(Int::new(width, float.bits().into())));
        }
        (&AttrData::Float(float), None) => {
            return int_result(ir, op, float.to_int(width, is_signed));
        }
        (&AttrData::Int(_, int), Some(kind)) if is_bitcast => {
            Float::from_bits(kind, int.unsigned() as u64)
        }
        (&AttrData::Int(_, int), Some(kind)) => Float::from_int(kind, int, is_signed),
        (&AttrData::Float(float), Some(kind)) if is_bitcast => Float::from_bits(kind, float.bits()),
        (&AttrData::Float(float), Some(kind)) => {
            let rounding = ROUNDINGS[ir.enum_value(op, "roundingmode") as usize];
            Float::from_f64_rounded(kind, float.to_f64(), rounding)
        }
        _ => return None,
    };
    single(ir.float_attr(value))
}
