//! Elementwise ops and reductions.

use passfuzz_engine::dialects::tf;
use passfuzz_engine::tensor::{Binary, Comparison, Grouping, Tensor, Unary, shape};

use super::control::to_bool;
use super::node::{is_float, scalar, zeros};
use super::{Computed, Node};
use crate::prelude::*;

pub(super) const F32: ScalarType = ScalarType::Float(FloatKind::F32);

pub(super) fn register(semantics: &mut Semantics) {
    value_ops! { semantics;
        tf::ABS => |node| unary(node, Unary::Abs);
        tf::NEG => |node| unary(node, Unary::Negate);
        tf::SIGN => |node| unary(node, Unary::Sign);
        tf::FLOOR => |node| unary(node, Unary::Floor);
        tf::CEIL => |node| unary(node, Unary::Ceil);
        tf::TANH => |node| unary(node, Unary::Tanh);
        tf::SIGMOID => |node| unary(node, Unary::Logistic);
        tf::EXP => |node| unary(node, Unary::Exp);
        tf::LOG => |node| unary(node, Unary::Log);
        tf::SQRT => |node| unary(node, Unary::Sqrt);
        tf::RSQRT => |node| unary(node, Unary::Rsqrt);
        tf::LOGICAL_NOT => |node| unary(node, Unary::Not);
        tf::ROUND => round;
        tf::SQUARE => |node| square(node, &*node.tensor(0)?);
        tf::RELU => |node| clamp(node, &*node.tensor(0)?, 0.0, None);
        tf::RELU6 => |node| clamp(node, &*node.tensor(0)?, 0.0, Some(6.0));
        tf::ZEROS_LIKE => |node| filled_like(node, 0.0);
        tf::ONES_LIKE => |node| filled_like(node, 1.0);

        tf::ADD, tf::ADD_V2 => |node| arithmetic(node, Binary::Add);
        tf::SUB => |node| arithmetic(node, Binary::Subtract);
        tf::MUL => |node| arithmetic(node, Binary::Multiply);
        tf::DIV, tf::REAL_DIV => divide;
        tf::FLOOR_DIV => |node| arithmetic(node, Binary::FloorDivide);
        tf::FLOOR_MOD => |node| arithmetic(node, Binary::FloorModulo);
        tf::MAXIMUM => |node| arithmetic(node, Binary::Maximum);
        tf::MINIMUM => |node| arithmetic(node, Binary::Minimum);
        tf::LOGICAL_AND => |node| arithmetic(node, Binary::And);
        tf::LOGICAL_OR => |node| arithmetic(node, Binary::Or);
        tf::SQUARED_DIFFERENCE => |node| square(node, &arithmetic(node, Binary::Subtract)?);
        tf::ADD_N => add_n;

        tf::LESS => |node| comparison(node, Comparison::Less);
        tf::LESS_EQUAL => |node| comparison(node, Comparison::LessOrEqual);
        tf::GREATER => |node| comparison(node, Comparison::Greater);
        tf::GREATER_EQUAL => |node| comparison(node, Comparison::GreaterOrEqual);
        tf::EQUAL => |node| comparison(node, Comparison::Equal);
        tf::NOT_EQUAL => |node| comparison(node, Comparison::NotEqual);
        tf::SELECT => select;
        tf::SELECT_V2 => |node| Ok(node.tensor(0)?.select(&*node.tensor(1)?, &*node.tensor(2)?)?);
        tf::TO_BOOL => |node| to_bool(node, node.input(0)?);

        tf::SUM => |node| reduction(node, |node, x, axes| reduce(node, x, Binary::Add, axes));
        tf::PROD => |node| reduction(node, |node, x, axes| reduce(node, x, Binary::Multiply, axes));
        tf::MAX => |node| reduction(node, |node, x, axes| reduce(node, x, Binary::Maximum, axes));
        tf::MIN => |node| reduction(node, |node, x, axes| reduce(node, x, Binary::Minimum, axes));
        tf::ALL => |node| reduction(node, |node, x, axes| reduce(node, x, Binary::And, axes));
        tf::ANY_OF => |node| reduction(node, |node, x, axes| reduce(node, x, Binary::Or, axes));
        tf::MEAN => |node| reduction(node, mean);
    }
    node_ops! { semantics; tf::CAST => cast; }
}

fn unary(node: &Node, op: Unary) -> Computed {
    Ok(node.tensor(0)?.unary(op, node.tracking)?)
}

fn round(node: &mut Node) -> Computed {
    let x = node.tensor(0)?;
    if is_float(x.element()) { unary(node, Unary::RoundEven) } else { Ok((*x).clone()) }
}

fn square(node: &Node, x: &TensorValue) -> Computed {
    Ok(x.binary(Binary::Multiply, x, node.tracking)?)
}

pub(crate) fn clamp(node: &Node, x: &TensorValue, low: f64, high: Option<f64>) -> Computed {
    let raised = x.binary(Binary::Maximum, &scalar(x.element(), low)?, node.tracking)?;
    match high {
        Some(high) => {
            Ok(raised.binary(Binary::Minimum, &scalar(x.element(), high)?, node.tracking)?)
        }
        None => Ok(raised),
    }
}

fn filled_like(node: &Node, number: f64) -> Computed {
    let x = node.tensor(0)?;
    Ok(scalar(x.element(), number)?.broadcast_to(x.shape())?.into_owned())
}

/// Applies `op` to the two operands. An integer division by zero is an error.
pub fn arithmetic(node: &Node, op: Binary) -> Computed {
    let (x, y) = (node.tensor(0)?, node.tensor(1)?);
    let result = x.binary(op, &y, node.tracking)?;
    if op.is_division() && !is_float(y.element()) && !result.nominal().is_empty() {
        let Some(has_zero) = y.contains_zero() else {
            return node.stop(StopKind::Undecided, "the divisor");
        };
        demand!(!has_zero, "integer division by zero");
    }
    Ok(result)
}

/// TensorFlow folds the reciprocal of a constant divisor, and its kernel only approximates that for a
/// vector register of `f32`. The measured error is 3 ulps, and 4,700 where its last step underflows.
fn divide(node: &mut Node) -> Computed {
    const LEAST_LANES: usize = 4;
    let (quotient, y) = (arithmetic(node, Binary::Divide)?, node.tensor(1)?);
    if node.tracking == Tracking::Off || y.element() != F32 || y.nominal().len() < LEAST_LANES {
        return Ok(quotient);
    }
    let exact = scalar(F32, 1.0)?.binary(Binary::Divide, &y, node.tracking)?;
    let approximate = TensorValue::within(exact.nominal().clone(), |at| {
        let ulps = if y.values(at).magnitude() < 1e31 { 4 } else { 1 << 13 };
        let is_special = [0.0, f64::INFINITY].contains(&exact.values(at).magnitude());
        if is_special { exact.values(at) } else { exact.values(at).widened(FloatKind::F32, ulps) }
    });
    Ok(quotient.or(&node.tensor(0)?.binary(Binary::Multiply, &approximate, node.tracking)?))
}

/// The order of the terms is free, as in a reduction.
fn add_n(node: &mut Node) -> Computed {
    let stacked = super::shaping::stack(&node.machine.tensors(node.op, node.inputs)?, 0)?;
    reduce(node, &stacked, Binary::Add, &[0])
}

/// Compares the two operands.
pub fn comparison(node: &Node, comparison: Comparison) -> Computed {
    let (x, y) = (node.tensor(0)?, node.tensor(1)?);
    if !node.flag_or_true("incompatible_shape_error")
        && shape::broadcast(x.shape(), y.shape()).is_err()
    {
        return scalar(ScalarType::BOOL, f64::from(comparison == Comparison::NotEqual));
    }
    Ok(x.compare(comparison, &y, node.tracking)?)
}

/// The condition is a scalar, has one element for each row, or has the shape of the arms.
fn select(node: &mut Node) -> Computed {
    let (condition, on_true, on_false) = (node.tensor(0)?, node.tensor(1)?, node.tensor(2)?);
    let (chooser, arms) = (condition.shape(), on_true.shape());
    demand!(arms == on_false.shape(), "the arms differ in shape");
    demand!(
        chooser == arms || chooser.len() <= 1 && arms.starts_with(chooser),
        "a condition of shape {chooser:?} does not suit {arms:?}"
    );
    let mut aligned = shape::Shape::from_slice(chooser);
    aligned.resize(arms.len(), 1);
    Ok(condition.reshaped(&aligned)?.select(&on_true, &on_false)?)
}

fn cast(node: &mut Node) -> Computed<()> {
    let element = |value| node.ir.element_type(node.ir.type_of(value)).as_scalar();
    if node.outputs().next().map(element) == Some(element(node.input(0)?)) {
        return node.forward([node.val(0)?.clone()]);
    }
    let (x, to) = (node.tensor(0)?, node.output_element(0)?);
    if node.flag("Truncate") && is_float(x.element()) && is_float(to) {
        return node.stop(StopKind::Unsupported, "with Truncate between floats");
    }
    let mut converted = x.convert(to, node.tracking)?;
    // The kernels reach the 16-bit floats through f32, and so round twice.
    if is_narrow(to) && node.tracking != Tracking::Off {
        converted = converted.or(&x.convert(F32, node.tracking)?.convert(to, node.tracking)?);
    }
    node.give([converted])
}

pub(super) fn is_narrow(element: ScalarType) -> bool {
    is_float(element) && element.width() == 16
}

/// `compute` on `x`. The kernels compute with 16-bit floats in f32 or as they are; either is legal.
pub(super) fn in_either_precision(
    node: &Node,
    x: &TensorValue,
    compute: impl Fn(&TensorValue) -> Computed,
) -> Computed {
    if !is_narrow(x.element()) {
        return compute(x);
    }
    let wide = compute(&x.convert(F32, node.tracking)?)?.convert(x.element(), node.tracking)?;
    Ok(if node.tracking == Tracking::Off { wide } else { wide.or(&compute(x)?) })
}

fn reduction(node: &mut Node, combine: fn(&Node, &TensorValue, &[i64]) -> Computed) -> Computed {
    let x = node.tensor(0)?;
    node.machine.spend_elements(node.op, x.nominal().len())?;
    let (mut axes, mut kept) = (node.ints(1)?, shape::Shape::from_slice(x.shape()));
    for axis in &mut axes {
        *axis = shape::wrapped_axis(*axis, kept.len())? as i64;
        kept[*axis as usize] = 1;
    }
    let reduced = combine(node, &x, &axes)?;
    Ok(if node.flag("keep_dims") { reduced.reshaped(&kept)? } else { reduced })
}

pub(super) fn reduce(node: &Node, x: &TensorValue, op: Binary, axes: &[i64]) -> Computed {
    Ok(x.reduce(op, &Grouping::along(x.shape(), axes)?, node.tracking)?)
}

/// Integers are summed in 64 bits, and their mean is truncated.
pub(super) fn mean(node: &Node, x: &TensorValue, axes: &[i64]) -> Computed {
    let grouping = Grouping::along(x.shape(), axes)?;
    let average = |x: &TensorValue| {
        let count = Tensor::from_ints(x.element(), &[], &[grouping.group_size() as i64])?;
        let sum = x.reduce(Binary::Add, &grouping, node.tracking)?;
        Ok(sum.binary(Binary::Divide, &count.into(), node.tracking)?)
    };
    match x.element() {
        ScalarType::Float(_) => in_either_precision(node, x, average),
        element if grouping.group_size() == 0 => zeros(element, grouping.shape()),
        ScalarType::Int(_, sign) => {
            let wide = x.convert(ScalarType::Int(64, sign), node.tracking)?;
            Ok(average(&wide)?.convert(x.element(), node.tracking)?)
        }
        ScalarType::Index => average(x),
    }
}
