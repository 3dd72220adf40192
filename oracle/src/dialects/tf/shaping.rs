//! Ops that make tensors, measure them, or give them another shape.

use std::rc::Rc;

use passfuzz_engine::dialects::tf;
use passfuzz_engine::tensor::{
    Binary, MAX_ELEMENTS, Movement, Padding, Tensor, TensorError, shape,
};

use super::node::{is_float, scalar, signed, zeros};
use super::{Computed, Fault, Node};
use crate::freedom::Freedom;
use crate::prelude::*;

pub(super) fn register(semantics: &mut Semantics) {
    node_ops! { semantics;
        tf::CONST => constant;
        tf::IDENTITY, tf::IDENTITY_N, tf::STOP_GRADIENT => |node| node.forward(node.machine.get_all(node.inputs));
        tf::NO_OP => |_| Ok(());
        // What it records for calibration is no part of the program's meaning.
        tf::CUSTOM_AGGREGATOR => |node| {
            node.forward([node.val(0)?.clone(), Val::Undecided, Val::Undecided, Val::Undecided])
        };
        tf::UNPACK => unpack;
    }
    value_ops! { semantics;
        tf::SHAPE => |node| {
            let sizes = signed(node.tensor(0)?.shape());
            Ok(Tensor::from_ints(node.output_element(0)?, &[sizes.len()], &sizes)?.into())
        };
        tf::SIZE => |node| scalar(node.output_element(0)?, node.tensor(0)?.nominal().len() as f64);
        tf::RANK => |node| scalar(node.output_element(0)?, node.tensor(0)?.shape().len() as f64);
        tf::FILL => |node| {
            let value = node.tensor(1)?.reshaped(&[])?;
            Ok(value.broadcast_to(&shape::from_lengths(&node.ints(0)?)?)?.into_owned())
        };
        tf::RANGE => range;
        tf::RESHAPE => reshape;
        tf::EXPAND_DIMS => |node| expand_dims(&*node.tensor(0)?, node.int(1)?);
        tf::SQUEEZE => squeeze;
        tf::TRANSPOSE => transpose;
        tf::BROADCAST_TO => |node| {
            Ok(node.tensor(0)?.broadcast_to(&shape::from_lengths(&node.ints(1)?)?)?.into_owned())
        };
        tf::TILE => tile;
        tf::PAD => |node| pad(node, &zeros(node.tensor(0)?.element(), &[])?);
        tf::PAD_V2 => |node| pad(node, &node.tensor(2)?.reshaped(&[])?);
        tf::CONCAT_V2 => |node| {
            let last = node.inputs.len().saturating_sub(1);
            concatenate(&node.machine.tensors(node.op, &node.inputs[..last])?, node.int(last)?)
        };
        tf::PACK => |node| stack(&node.machine.tensors(node.op, node.inputs)?, node.int_attr("axis"));
    }
}

fn constant(node: &mut Node) -> Computed<()> {
    let (ir, op) = (node.ir, node.op);
    let literal = ir.attr(op, "value").and_then(|value| Some((value, ir.attr_type(value)?)));
    let is_plain = |&(_, ty): &(Attr, Type)| !tf::is_handle(ir, ty);
    match literal.filter(is_plain).and_then(|(value, ty)| node.machine.literal(value, ty)) {
        Some(val) => node.forward([with_either_zero(val, node.tracking)]),
        None => Ok(node.machine.unsupported_types(op)?),
    }
}

/// TensorFlow's constant folder loses the sign of a zero, even through ops that only move it.
fn with_either_zero(constant: Val, tracking: Tracking) -> Val {
    let is_negative_zero = |number: f64| number == 0.0 && number.is_sign_negative();
    let Some(tensor) = constant.as_object().map(TensorValue::nominal).filter(|tensor| {
        tracking != Tracking::Off
            && is_float(tensor.element())
            && (0..tensor.len()).any(|at| is_negative_zero(tensor.number(at)))
    }) else {
        return constant;
    };
    let unsigned = |at| Freedom::Exact.values(tensor.number(at)).with(tensor.number(at) + 0.0);
    TensorValue::within(tensor.clone(), unsigned).into()
}

fn range(node: &mut Node) -> Computed {
    let (start, delta) = (node.tensor(0)?.reshaped(&[])?, node.tensor(2)?.reshaped(&[])?);
    let element = start.element();
    let count = if is_float(element) { float_steps(node)? } else { integer_steps(node)? };
    if count > MAX_ELEMENTS as f64 {
        return Err(TensorError::TooLarge.into());
    }
    let counting = TensorValue::from(Tensor::iota(element, &[count as usize], 0)?);
    let offsets = counting.binary(Binary::Multiply, &delta, node.tracking)?;
    let mut numbers = offsets.binary(Binary::Add, &start, node.tracking)?;
    // An implementation may also add the step again and again.
    if is_float(element) && node.tracking != Tracking::Off && count > 0.0 {
        let mut sums = vec![start];
        for last in 1..count as usize {
            sums.push(sums[last - 1].binary(Binary::Add, &delta, node.tracking)?);
        }
        numbers = numbers.or(&TensorValue::from_scalars(element, counting.shape(), &sums)?);
    }
    Ok(numbers)
}

const NO_END: &str = "the step does not lead to the limit";

fn integer_steps(node: &Node) -> Computed<f64> {
    let (distance, delta) = (i128::from(node.int(1)?) - i128::from(node.int(0)?), node.int(2)?);
    demand!(delta != 0 && (distance == 0 || (distance < 0) == (delta < 0)), "{NO_END}");
    Ok(distance.unsigned_abs().div_ceil(delta.unsigned_abs().into()) as f64)
}

fn float_steps(node: &Node) -> Computed<f64> {
    let (start, limit, delta) = (node.tensor(0)?, node.tensor(1)?, node.tensor(2)?);
    let distance = limit.binary(Binary::Subtract, &start, node.tracking)?;
    let steps = distance.binary(Binary::Divide, &delta, node.tracking)?.reshaped(&[])?.values(0);
    if steps.has_numbers() && (steps.nan || steps.low.ceil() != steps.high.ceil()) {
        return node.stop(StopKind::Undecided, "the number of elements");
    }
    demand!(!steps.nan && steps.high >= 0.0 && steps.high.is_finite(), "{NO_END}");
    Ok(steps.high.ceil())
}

/// One size may be -1, and then takes what is left.
fn reshape(node: &mut Node) -> Computed {
    let (x, mut sizes) = (node.tensor(0)?, node.ints(1)?);
    if let Some(open) = sizes.iter().position(|&size| size == -1) {
        sizes[open] = 1;
        // Zeros count only if the new shape has none to match them.
        let skips_zeros = sizes.contains(&0);
        let product = |sizes: &[i64]| {
            let counted = sizes.iter().filter(|&&size| size != 0 || !skips_zeros);
            counted.fold(1i64, |product, &size| product.saturating_mul(size))
        };
        sizes[open] = product(&signed(x.shape())) / product(&sizes).max(1);
    }
    Ok(x.reshaped(&shape::from_lengths(&sizes)?)?)
}

fn expand_dims(x: &TensorValue, axis: i64) -> Computed {
    let mut sizes = shape::Shape::from_slice(x.shape());
    sizes.insert(shape::wrapped_axis(axis, sizes.len() + 1)?, 1);
    Ok(x.reshaped(&sizes)?)
}

fn squeeze(node: &mut Node) -> Computed {
    let (x, listed) = (node.tensor(0)?, node.int_list("squeeze_dims"));
    let mut goes: List<bool> =
        x.shape().iter().map(|&size| listed.is_empty() && size == 1).collect();
    for axis in listed {
        let axis = shape::wrapped_axis(axis, goes.len())?;
        demand!(x.shape()[axis] == 1, "dimension {axis} is not of size 1");
        goes[axis] = true;
    }
    let kept = x.shape().iter().zip(goes).filter(|(_, goes)| !goes).map(|(&size, _)| size);
    Ok(x.reshaped(&kept.collect::<shape::Shape>())?)
}

fn transpose(node: &mut Node) -> Computed {
    let (x, mut permutation) = (node.tensor(0)?, node.ints(1)?);
    for axis in &mut permutation {
        *axis = shape::wrapped_axis(*axis, x.shape().len())? as i64;
    }
    Ok(x.moved(&Movement::transpose(x.shape(), &permutation)?))
}

/// Puts an axis of copies before each axis, and merges the two.
fn tile(node: &mut Node) -> Computed {
    let (x, copies) = (node.tensor(0)?, shape::from_lengths(&node.ints(1)?)?);
    demand!(copies.len() == x.shape().len(), "each dimension needs a multiple");
    let pairs = || copies.iter().copied().zip(x.shape().iter().copied());
    let spaced: Vec<_> = pairs().flat_map(|(_, length)| [1, length]).collect();
    let repeated: Vec<_> = pairs().flat_map(|(count, length)| [count, length]).collect();
    let merged: Vec<_> = pairs().map(|(count, length)| count.saturating_mul(length)).collect();
    Ok(x.reshaped(&spaced)?.broadcast_to(&repeated)?.reshaped(&merged)?)
}

fn pad(node: &Node, fill: &TensorValue) -> Computed {
    let (x, amounts) = (node.tensor(0)?, node.ints(1)?);
    demand!(node.tensor(1)?.shape() == [x.shape().len(), 2], "each dimension needs two paddings");
    demand!(amounts.iter().all(|&amount| amount >= 0), "a padding is negative");
    let edges = |pair: &[i64]| Padding { low: pair[0], high: pair[1], interior: 0 };
    let padding: Vec<_> = amounts.chunks(2).map(edges).collect();
    Ok(TensorValue::assemble(&Movement::pad(x.shape(), &padding)?, &[&x, fill])?)
}

pub(super) fn concatenate(parts: &[Rc<TensorValue>], axis: i64) -> Computed {
    let first = parts.first().ok_or_else(|| Fault::error("there is nothing to join"))?;
    let axis = shape::wrapped_axis(axis, first.shape().len())? as i64;
    let (shapes, parts): (Vec<_>, Vec<_>) =
        parts.iter().map(|part| (part.shape(), &**part)).unzip();
    Ok(TensorValue::assemble(&Movement::concatenate(&shapes, axis)?, &parts)?)
}

pub(super) fn stack(parts: &[Rc<TensorValue>], axis: i64) -> Computed {
    let expanded = parts.iter().map(|part| expand_dims(part, axis).map(Rc::new));
    concatenate(&expanded.collect::<Computed<Vec<_>>>()?, axis)
}

/// The slice at `index` of `axis`, without that axis.
pub(super) fn row(x: &TensorValue, axis: usize, index: usize) -> Computed {
    Ok(x.moved(&Movement::take(x.shape(), axis, 0, &[], &[index as i64])?))
}

fn unpack(node: &mut Node) -> Computed<()> {
    let x = node.tensor(0)?;
    let axis = shape::wrapped_axis(node.int_attr("axis"), x.shape().len())?;
    demand!(x.shape()[axis] == node.outputs().len(), "it needs one result for each slice");
    node.machine.spend_elements(node.op, x.nominal().len())?;
    let rows = (0..x.shape()[axis]).map(|index| row(&x, axis, index).map(Val::from));
    node.forward(rows.collect::<Computed<Vec<_>>>()?)
}
