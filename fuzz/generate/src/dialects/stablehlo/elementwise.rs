//! Elementwise ops, comparisons and conversions.

use passfuzz_engine::dialects::stablehlo::*;
use passfuzz_engine::tensor::{Tensor, shape};

use super::values::*;
use crate::prelude::*;

pub(super) const PRODUCTIONS: &[Production] = productions! {
    3, [CONSTANT] => |g, _| g.any_value().and_then(|like| constant(g, g.ir.type_of(like))).map(drop);
    4, [NEGATE, ABS, NOT] => unary;
    2, [SIGN, POPCNT, COUNT_LEADING_ZEROS, CEIL, FLOOR, ROUND_NEAREST_EVEN, ROUND_NEAREST_AFZ, SQRT, IS_FINITE] => unary;
    1, [RSQRT, CBRT, EXPONENTIAL, EXPONENTIAL_MINUS_ONE, LOG, LOG_PLUS_ONE, LOGISTIC, SINE, COSINE, TAN, TANH, REAL, IMAG] => unary;
    12, [ADD, SUBTRACT, MULTIPLY] => binary;
    5, [DIVIDE, MAXIMUM, MINIMUM, AND, OR, XOR] => binary;
    2, [REMAINDER, POWER, ATAN2, SHIFT_LEFT, SHIFT_RIGHT_ARITHMETIC, SHIFT_RIGHT_LOGICAL] => binary;
    8, [COMPARE] => |g, _| any_operand(g).and_then(|x| predicate(g, &x)).map(drop);
    8, [SELECT] => select;
    3, [CLAMP] => clamp;
    10, [CONVERT] => convert;
    3, [BITCAST_CONVERT] => bitcast;
    3, [REDUCE_PRECISION] => reduce_precision;
};

fn unary(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let x = operand(g, |_, element| accepts(def, element))?;
    let element = if def == &IS_FINITE { ScalarType::BOOL } else { x.element };
    add(g, op(g, def).operands(&[x.value]).result(tensor_type(g, &x.shape, element))).map(drop)
}

/// A second operand for `x`: itself, a constant, or another value.
fn partner(g: &mut Generator, x: &Operand) -> Option<Value> {
    let ty = g.ir.type_of(x.value);
    match g.choices.below(10) {
        0 => Some(x.value),
        1..=3 => g.leaf(ty),
        4 => {
            let number = g.choices.pick(&[0.0, 0.0, -0.0, 1.0]);
            let scalar = Tensor::from_floats(x.element, &[], &[number]).ok()?;
            constant_of(g, &*scalar.broadcast_to(&x.shape).ok()?)
        }
        _ => g
            .existing(|g, value| value != x.value && g.ir.type_of(value) == ty)
            .or_else(|| g.leaf(ty)),
    }
}

/// Applies a binary op to values of one type.
pub(super) fn combine(
    g: &mut Generator,
    def: &'static OpDef,
    lhs: Value,
    rhs: Value,
) -> Option<Value> {
    add(g, op(g, def).operands(&[lhs, rhs]).result(g.ir.type_of(lhs)))
}

fn binary(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let x = operand(g, |_, element| accepts(def, element))?;
    let (mut lhs, mut rhs) = (x.value, partner(g, &x)?);
    if g.choices.chance(25) {
        (lhs, rhs) = (rhs, lhs);
    }
    // Some implementations trap on a division by zero, so it is kept rare.
    let divides = [&DIVIDE, &REMAINDER].contains(&def) && !is_float(x.element);
    let is_safe = g.active != 0
        && known_tensors(g, rhs).all(|divisor| divisor.contains_zero() == Some(false));
    if divides && !is_safe && g.choices.chance(97) {
        let one = constant_of(g, &Tensor::splat(x.element, &x.shape, 1).ok()?)?;
        rhs = combine(g, &OR, rhs, one)?;
    }
    let result = combine(g, def, lhs, rhs)?;
    // Two constants in a row invite reassociation.
    if !divides && g.ir.constant(rhs).is_some() && g.choices.chance(25) {
        let again = g.leaf(g.ir.type_of(result))?;
        combine(g, def, result, again)?;
    }
    Some(())
}

/// Compares `x` with something, and sometimes negates the answer.
pub(super) fn predicate(g: &mut Generator, x: &Operand) -> Option<Value> {
    let (direction, other) = (g.choices.pick(&DIRECTIONS), partner(g, x)?);
    let (lhs, rhs) = if g.choices.chance(20) { (other, x.value) } else { (x.value, other) };
    let order = (is_float(x.element) && g.choices.chance(12)).then(|| FLAVOR.total_order(&g.ir));
    let answer = add(g, FLAVOR.compare(&g.ir, direction, lhs, rhs).attr("compare_type", order))?;
    if g.choices.chance(20) {
        add(g, op(g, &NOT).operands(&[answer]).result(g.ir.type_of(answer)))
    } else {
        Some(answer)
    }
}

fn select(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let x = any_operand(g)?;
    let choice = match g.choices.below(10) {
        0 | 1 => value_of(g, &[], ScalarType::BOOL),
        2..=4 => value_of(g, &x.shape, ScalarType::BOOL),
        _ => predicate(g, &x),
    }?;
    let mut arms = [x.value, partner(g, &x)?];
    g.choices.shuffle(&mut arms);
    add_shaped(g, op(g, def).operands(&[choice]).operands(&arms), &x.shape, &x).map(drop)
}

fn clamp(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let x = any_operand(g)?;
    let mut bound =
        || if g.choices.chance(50) { value_of(g, &[], x.element) } else { partner(g, &x) };
    let operands = [bound()?, x.value, bound()?];
    add_shaped(g, op(g, def).operands(&operands), &x.shape, &x).map(drop)
}

/// An element type to change to: a new one, or one that the program has, such as the one before.
fn target_element(g: &mut Generator, x: &Operand) -> ScalarType {
    let earlier =
        g.ir.defining_op(x.value).and_then(|op| number_type(&g.ir, *g.ir.operands(op).first()?));
    let ty = g.any_type();
    let usual = g.ir.element_type(ty).as_scalar();
    let random = Some(random_element(&mut g.choices));
    g.choices.pick(&[earlier, usual, random, random]).or(random).unwrap_or(I32)
}

fn convert(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let x = any_operand(g)?;
    let element = target_element(g, &x);
    add(g, op(g, def).operands(&[x.value]).result(tensor_type(g, &x.shape, element))).map(drop)
}

fn bitcast(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let x = any_operand(g)?;
    let (element, shape) = (0..4).find_map(|_| {
        let element = target_element(g, &x);
        Some((element, shape::bitcast(&x.shape, x.element.width(), element.width()).ok()?))
    })?;
    add(g, op(g, def).operands(&[x.value]).result(tensor_type(g, &shape, element))).map(drop)
}

fn reduce_precision(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let x = operand(g, |_, element| is_float(element))?;
    let widths = [g.choices.pick(&[2, 4, 5, 8, 11]), g.choices.pick(&[1, 2, 7, 10, 23, 52])];
    let [exponent, mantissa] = widths.map(|bits| g.ir.signed_attr(Type::I32, bits));
    let state = op(g, def).attr("exponent_bits", exponent).attr("mantissa_bits", mantissa);
    add_shaped(g, state.operands(&[x.value]), &x.shape, &x).map(drop)
}
