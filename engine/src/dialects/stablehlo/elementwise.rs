//! Ops that compute each element from the matching ones of their operands.

use super::attributes::{COMPARISON_DIRECTION, COMPARISON_TYPE, case_of};
use super::syntax;
use super::typing::*;
use crate::prelude::*;
use crate::tensor::shape;

const fn unary(name: &'static str, about: &'static str) -> OpDef {
    tensor_op(name, about)
        .operands(OPERAND)
        .verify(verify_uniform)
        .syntax(syntax::parse_plain, syntax::print_compact)
}

const fn binary(name: &'static str, about: &'static str) -> OpDef {
    unary(name, about).operands(LHS_AND_RHS)
}

const fn commutative(name: &'static str, about: &'static str) -> OpDef {
    binary(name, about).traits(Traits::COMMUTATIVE)
}

ops! {
    ABS = unary("stablehlo.abs", "the absolute value");
    NEGATE = unary("stablehlo.negate", "the negation");
    SIGN = unary("stablehlo.sign", "-1, 0 or 1");
    NOT = unary("stablehlo.not", "inverts each bit");
    POPCNT = unary("stablehlo.popcnt", "counts the set bits");
    COUNT_LEADING_ZEROS = unary("stablehlo.count_leading_zeros", "counts the leading zero bits");
    CEIL = unary("stablehlo.ceil", "rounds up");
    FLOOR = unary("stablehlo.floor", "rounds down");
    ROUND_NEAREST_EVEN = unary("stablehlo.round_nearest_even", "rounds, with ties to even");
    ROUND_NEAREST_AFZ = unary("stablehlo.round_nearest_afz", "rounds, with ties away from zero");
    SQRT = unary("stablehlo.sqrt", "the square root");
    RSQRT = unary("stablehlo.rsqrt", "the reciprocal of the square root");
    CBRT = unary("stablehlo.cbrt", "the cube root");
    EXPONENTIAL = unary("stablehlo.exponential", "e to a power");
    EXPONENTIAL_MINUS_ONE = unary("stablehlo.exponential_minus_one", "e to a power, less one");
    EXP2 = unary("stablehlo.exp2", "2 to a power");
    LOG2 = unary("stablehlo.log2", "the logarithm to base 2");
    LOG = unary("stablehlo.log", "the natural logarithm");
    LOG_PLUS_ONE = unary("stablehlo.log_plus_one", "the natural logarithm of one more");
    LOGISTIC = unary("stablehlo.logistic", "the sigmoid");
    SINE = unary("stablehlo.sine", "the sine");
    COSINE = unary("stablehlo.cosine", "the cosine");
    TAN = unary("stablehlo.tan", "the tangent");
    TANH = unary("stablehlo.tanh", "the hyperbolic tangent");
    REAL = unary("stablehlo.real", "the real part, which is all of a float");
    IMAG = unary("stablehlo.imag", "the imaginary part, which is zero for a float");

    ADD = commutative("stablehlo.add", "the sum; `or` on booleans");
    SUBTRACT = binary("stablehlo.subtract", "the difference");
    MULTIPLY = commutative("stablehlo.multiply", "the product");
    DIVIDE = binary("stablehlo.divide", "the quotient; integers round towards zero");
    REMAINDER = binary("stablehlo.remainder", "the remainder, with the sign of the dividend");
    POWER = binary("stablehlo.power", "raises to a power");
    ATAN2 = binary("stablehlo.atan2", "the angle of a point");
    MAXIMUM = commutative("stablehlo.maximum", "the greater, or NaN");
    MINIMUM = commutative("stablehlo.minimum", "the lesser, or NaN");
    AND = commutative("stablehlo.and", "bitwise and");
    OR = commutative("stablehlo.or", "bitwise or");
    XOR = commutative("stablehlo.xor", "bitwise exclusive or");
    SHIFT_LEFT = binary("stablehlo.shift_left", "shifts left");
    SHIFT_RIGHT_ARITHMETIC = binary("stablehlo.shift_right_arithmetic", "shifts right, filling with the sign");
    SHIFT_RIGHT_LOGICAL = binary("stablehlo.shift_right_logical", "shifts right, filling with zeros");

    IS_FINITE = unary("stablehlo.is_finite", "whether a float is neither infinite nor NaN")
        .results(&[one("result", PREDICATE)])
        .verify(|ir, op| expect_accepted(ir, op).and_then(|()| expect_same_shape(ir, with_results(ir, op, 1))));
    CONVERT = unary("stablehlo.convert", "converts by value")
        .verify(|ir, op| expect_same_shape(ir, with_results(ir, op, 1)));
    BITCAST_CONVERT = unary("stablehlo.bitcast_convert", "reads the same bits as another type")
        .verify(verify_bitcast)
        .syntax(syntax::parse_plain, syntax::print_functional);
    REDUCE_PRECISION = unary("stablehlo.reduce_precision", "rounds to a narrower float format")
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
    FMA = unary("stablehlo.fma", "a product and a sum, rounded once")
        .operands(&[one("a", TENSOR), one("b", TENSOR), one("c", TENSOR)]);
    CLAMP = tensor_op("stablehlo.clamp", "limits elements to a range")
        .operands(&[one("min", TENSOR), one("operand", TENSOR), one("max", TENSOR)])
        .verify(verify_clamp)
        .syntax(syntax::parse_plain, syntax::print_compact);
}

/// Whether an elementwise op is defined on this element type.
pub fn accepts(def: &'static OpDef, element: ScalarType) -> bool {
    let (is_float, is_bool) =
        (matches!(element, ScalarType::Float(_)), element == ScalarType::BOOL);
    let is_among = |defs: &[&'static OpDef]| defs.contains(&def);
    if is_among(&[&ADD, &MULTIPLY, &MAXIMUM, &MINIMUM, &CONVERT, &BITCAST_CONVERT]) {
        true
    } else if is_among(&[&NEGATE, &SUBTRACT, &DIVIDE, &REMAINDER, &POWER]) {
        !is_bool
    } else if is_among(&[&ABS, &SIGN]) {
        !element.is_unsigned()
    } else if is_among(&[&NOT, &AND, &OR, &XOR]) {
        !is_float
    } else if is_among(&[
        &POPCNT,
        &COUNT_LEADING_ZEROS,
        &SHIFT_LEFT,
        &SHIFT_RIGHT_ARITHMETIC,
        &SHIFT_RIGHT_LOGICAL,
    ]) {
        !is_float && !is_bool
    } else {
        is_float
    }
}

fn expect_accepted(ir: &Ir, op: Op) -> Verified {
    let Some(element) = element_of(ir, ir.operand(op, 0)).as_scalar() else { return Ok(()) };
    ensure!(accepts(ir.def(op), element), "is not defined on '{element}'");
    Ok(())
}

fn verify_uniform(ir: &Ir, op: Op) -> Verified {
    expect_accepted(ir, op)?;
    // A complex number may have a real result.
    if element_of(ir, ir.operand(op, 0)).as_scalar().is_some() {
        expect_same_element(ir, with_results(ir, op, 3))?;
    }
    expect_same_shape(ir, with_results(ir, op, 3))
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
    verify_uniform(ir, op)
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
