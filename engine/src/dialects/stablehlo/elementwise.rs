//! Ops that compute each element from the matching ones of their operands.

use super::attributes::{COMPARISON_DIRECTION, COMPARISON_TYPE, case_of};
use super::syntax;
use super::typing::*;
use crate::prelude::*;
use crate::tensor::shape;

// The kinds of element, as the bits of a set.
const BOOLS: u8 = 1;
const SIGNED: u8 = 2;
const UNSIGNED: u8 = 4;
const FLOATS: u8 = 8;
const INTEGERS: u8 = SIGNED | UNSIGNED;
const LOGICAL: u8 = BOOLS | INTEGERS;
const NUMBERS: u8 = INTEGERS | FLOATS;
const WITH_SIGN: u8 = SIGNED | FLOATS;
const ALL: u8 = BOOLS | NUMBERS;

const fn unary<const KINDS: u8>(name: &'static str, about: &'static str) -> OpDef {
    tensor_op(name, about)
        .operands(OPERAND)
        .verify(verify_uniform::<KINDS>)
        .syntax(syntax::parse_plain, syntax::print_compact)
}

const fn binary<const KINDS: u8>(name: &'static str, about: &'static str) -> OpDef {
    unary::<KINDS>(name, about).operands(LHS_AND_RHS)
}

const fn commutative<const KINDS: u8>(name: &'static str, about: &'static str) -> OpDef {
    binary::<KINDS>(name, about).traits(Traits::COMMUTATIVE)
}

ops! {
    ABS = unary::<WITH_SIGN>("stablehlo.abs", "the absolute value");
    NEGATE = unary::<NUMBERS>("stablehlo.negate", "the negation");
    SIGN = unary::<WITH_SIGN>("stablehlo.sign", "-1, 0 or 1");
    NOT = unary::<LOGICAL>("stablehlo.not", "inverts each bit");
    POPCNT = unary::<INTEGERS>("stablehlo.popcnt", "counts the set bits");
    COUNT_LEADING_ZEROS = unary::<INTEGERS>("stablehlo.count_leading_zeros", "counts the leading zero bits");
    CEIL = unary::<FLOATS>("stablehlo.ceil", "rounds up");
    FLOOR = unary::<FLOATS>("stablehlo.floor", "rounds down");
    ROUND_NEAREST_EVEN = unary::<FLOATS>("stablehlo.round_nearest_even", "rounds, with ties to even");
    ROUND_NEAREST_AFZ = unary::<FLOATS>("stablehlo.round_nearest_afz", "rounds, with ties away from zero");
    SQRT = unary::<FLOATS>("stablehlo.sqrt", "the square root");
    RSQRT = unary::<FLOATS>("stablehlo.rsqrt", "the reciprocal of the square root");
    CBRT = unary::<FLOATS>("stablehlo.cbrt", "the cube root");
    EXPONENTIAL = unary::<FLOATS>("stablehlo.exponential", "e to a power");
    EXPONENTIAL_MINUS_ONE = unary::<FLOATS>("stablehlo.exponential_minus_one", "e to a power, less one");
    LOG = unary::<FLOATS>("stablehlo.log", "the natural logarithm");
    LOG_PLUS_ONE = unary::<FLOATS>("stablehlo.log_plus_one", "the natural logarithm of one more");
    LOGISTIC = unary::<FLOATS>("stablehlo.logistic", "the sigmoid");
    SINE = unary::<FLOATS>("stablehlo.sine", "the sine");
    COSINE = unary::<FLOATS>("stablehlo.cosine", "the cosine");
    TAN = unary::<FLOATS>("stablehlo.tan", "the tangent");
    TANH = unary::<FLOATS>("stablehlo.tanh", "the hyperbolic tangent");

    ADD = commutative::<ALL>("stablehlo.add", "the sum; `or` on booleans");
    SUBTRACT = binary::<NUMBERS>("stablehlo.subtract", "the difference");
    MULTIPLY = commutative::<ALL>("stablehlo.multiply", "the product");
    DIVIDE = binary::<NUMBERS>("stablehlo.divide", "the quotient; integers round towards zero");
    REMAINDER = binary::<NUMBERS>("stablehlo.remainder", "the remainder, with the sign of the dividend");
    POWER = binary::<NUMBERS>("stablehlo.power", "raises to a power");
    ATAN2 = binary::<FLOATS>("stablehlo.atan2", "the angle of a point");
    MAXIMUM = commutative::<ALL>("stablehlo.maximum", "the greater, or NaN");
    MINIMUM = commutative::<ALL>("stablehlo.minimum", "the lesser, or NaN");
    AND = commutative::<LOGICAL>("stablehlo.and", "bitwise and");
    OR = commutative::<LOGICAL>("stablehlo.or", "bitwise or");
    XOR = commutative::<LOGICAL>("stablehlo.xor", "bitwise exclusive or");
    SHIFT_LEFT = binary::<INTEGERS>("stablehlo.shift_left", "shifts left");
    SHIFT_RIGHT_ARITHMETIC = binary::<INTEGERS>("stablehlo.shift_right_arithmetic", "shifts right, filling with the sign");
    SHIFT_RIGHT_LOGICAL = binary::<INTEGERS>("stablehlo.shift_right_logical", "shifts right, filling with zeros");

    IS_FINITE = unary::<FLOATS>("stablehlo.is_finite", "whether a float is neither infinite nor NaN")
        .results(&[one("result", PREDICATE)])
        .verify(|ir, op| expect_kind(ir, op, FLOATS).and_then(|()| expect_same_shape(ir, with_results(ir, op, 1))));
    CONVERT = unary::<ALL>("stablehlo.convert", "converts by value")
        .verify(|ir, op| expect_same_shape(ir, with_results(ir, op, 1)));
    BITCAST_CONVERT = unary::<ALL>("stablehlo.bitcast_convert", "reads the same bits as another type")
        .verify(verify_bitcast)
        .syntax(syntax::parse_plain, syntax::print_functional);
    REDUCE_PRECISION = unary::<FLOATS>("stablehlo.reduce_precision", "rounds to a narrower float format")
        .attrs(&[required("exponent_bits", AttrKind::Int(Type::I32)), required("mantissa_bits", AttrKind::Int(Type::I32))])
        .verify(verify_reduce_precision)
        .syntax(syntax::parse_reduce_precision, syntax::print_reduce_precision);
    COMPARE = tensor_op("stablehlo.compare", "compares elements")
        .operands(LHS_AND_RHS)
        .results(&[one("result", PREDICATE)])
        .attrs(&[
            required("comparison_direction", AttrKind::Is("a comparison direction", |context, attr| {
                case_of(context, attr, &COMPARISON_DIRECTION).is_some()
            })),
            optional("compare_type", AttrKind::Is("a comparison type", |context, attr| {
                case_of(context, attr, &COMPARISON_TYPE).is_some()
            })),
        ])
        .verify(verify_compare)
        .syntax(syntax::parse_compare, syntax::print_compare);
    SELECT = tensor_op("stablehlo.select", "chooses each element from one of two tensors")
        .operands(&[one("pred", PREDICATE), one("on_true", TENSOR), one("on_false", TENSOR)])
        .verify(verify_select)
        .syntax(syntax::parse_select, syntax::print_select);
    CLAMP = tensor_op("stablehlo.clamp", "limits elements to a range")
        .operands(&[one("min", TENSOR), one("operand", TENSOR), one("max", TENSOR)])
        .verify(verify_clamp)
        .syntax(syntax::parse_plain, syntax::print_compact);
}

fn expect_kind(ir: &Ir, op: Op, kinds: u8) -> Verified {
    let Some(element) = element_of(ir, ir.operand(op, 0)).as_scalar() else { return Ok(()) };
    let kind = match element {
        ScalarType::BOOL => BOOLS,
        ScalarType::Float(_) => FLOATS,
        _ if element.is_unsigned() => UNSIGNED,
        _ => SIGNED,
    };
    ensure!(kinds & kind != 0, "is not defined on '{element}'");
    Ok(())
}

fn verify_uniform<const KINDS: u8>(ir: &Ir, op: Op) -> Verified {
    expect_kind(ir, op, KINDS)?;
    // The absolute value of a complex number is real.
    if !ir.is(op, &ABS) || element_of(ir, ir.operand(op, 0)).as_scalar().is_some() {
        expect_same_element(ir, with_results(ir, op, 2))?;
    }
    expect_same_shape(ir, with_results(ir, op, 2))
}

fn verify_bitcast(ir: &Ir, op: Op) -> Verified {
    let width = |value| element_of(ir, value).as_scalar().map(ScalarType::width);
    let (Some(from), Some(to)) = (width(ir.operand(op, 0)), width(ir.result(op, 0))) else {
        return Ok(());
    };
    expect_shape(ir, op, |shapes| shape::bitcast(&shapes[0], from, to))
}

fn verify_reduce_precision(ir: &Ir, op: Op) -> Verified {
    let (exponent, mantissa) =
        (super::int(ir, op, "exponent_bits")?, super::int(ir, op, "mantissa_bits")?);
    ensure!(exponent >= 1 && mantissa >= 0, "cannot round to the format e{exponent}m{mantissa}");
    verify_uniform::<FLOATS>(ir, op)
}

fn verify_compare(ir: &Ir, op: Op) -> Verified {
    expect_same_element(ir, ir.operands(op).iter().copied())?;
    expect_same_shape(ir, with_results(ir, op, 2))
}

fn verify_select(ir: &Ir, op: Op) -> Verified {
    expect_same_element(ir, with_results(ir, op, 3).skip(1))?;
    expect_same_shape(
        ir,
        with_results(ir, op, 3).skip(usize::from(is_scalar(ir, ir.operand(op, 0)))),
    )
}

fn verify_clamp(ir: &Ir, op: Op) -> Verified {
    expect_same_element(ir, with_results(ir, op, 3))?;
    let bounds = [0, 2]
        .map(|index| ir.operand(op, index))
        .into_iter()
        .filter(|&bound| !is_scalar(ir, bound));
    expect_same_shape(ir, [ir.operand(op, 1), ir.result(op, 0)].into_iter().chain(bounds))
}
