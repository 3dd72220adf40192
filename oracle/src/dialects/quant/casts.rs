//! `qcast`, `dcast`, `scast` and `stats`, on tensors and on scalars.

use std::rc::Rc;

use passfuzz_engine::dialects::quant::{self, Parameters, Uniform, copies};
use passfuzz_engine::tensor::{Binary, Result, Tensor, TensorError, integer_value};

use crate::freedom::{FloatSet, Freedom};
use crate::prelude::*;
use crate::tensor::literal_type;

pub(super) fn register(semantics: &mut Semantics) {
    for def in [&quant::QCAST, &copies::QCAST] {
        semantics.op(def, run_qcast);
    }
    for def in [&quant::DCAST, &copies::DCAST] {
        semantics.op(def, |machine, op| run_dcast(machine, op, |_, _, floats| floats));
    }
    for def in [&quant::SCAST, &copies::SCAST] {
        semantics.op(def, run_scast);
    }
    for def in [&quant::STATS, &copies::STATS] {
        semantics.op(def, pass_on);
    }
    semantics.value_kind(ValueKind {
        literal_type: |context, ty| {
            let uniform = Uniform::of(context, ty)?;
            let storage = Type::scalar(uniform.storage());
            if !context.is_tensor(ty) {
                return (context.element_type(ty) == ty).then_some(storage);
            }
            let closed = literal_type(context, context.with_element_type(ty, storage))?;
            let mut shape = Shape::from_slice(context.shape(closed)?);
            if let Some(axis) = uniform.axis.filter(|&axis| axis < shape.len()) {
                shape[axis] = uniform.parameters.len() as i64;
            }
            Some(context.tensor_type(&shape, storage))
        },
        value: |machine, literal, ty| {
            let storage = Type::scalar(Uniform::of(machine.ir, ty)?.storage());
            machine.literal(literal, machine.ir.with_element_type(ty, storage))
        },
    });
}

/// One number for each set of parameters, shaped to broadcast against a tensor of this shape.
fn by_axis(
    uniform: &Uniform,
    shape: &[usize],
    element: ScalarType,
    number: fn(&Parameters) -> f64,
) -> Result<TensorValue> {
    let mut aligned = vec![1; shape.len()];
    if let Some(axis) = uniform.axis {
        let count = uniform.parameters.len();
        if shape.get(axis) != Some(&count) {
            return Err(TensorError::Invalid(format!("dimension {axis} must have size {count}")));
        }
        aligned[axis] = count;
    }
    let numbers: Vec<f64> = uniform.parameters.iter().map(number).collect();
    Ok(Tensor::from_floats(element, &aligned, &numbers)?.into())
}

/// The scale of each element of a tensor of this shape, in `f64`.
pub(super) fn scales(uniform: &Uniform, shape: &[usize]) -> Result<TensorValue> {
    let scales = by_axis(uniform, shape, ScalarType::Float(FloatKind::F64), |each| each.scale)?;
    Ok(scales.broadcast_to(shape)?.into_owned())
}

/// `(q - Z) * S` in the expressed type. An integer outside the type's limits stands for anything.
pub fn dequantize(
    stored: &TensorValue,
    uniform: &Uniform,
    tracking: Tracking,
) -> Result<TensorValue> {
    let floats = expressed(stored.nominal(), 0, uniform, tracking)?;
    let is_meaningful = |at| {
        let whole = integer_value(stored.element(), stored.nominal().bits()[at]) as i64;
        stored.freedom(at) == Freedom::Exact && uniform.limits.contains(&whole)
    };
    Ok(TensorValue::with_freedom(floats.nominal().clone(), |at| {
        if tracking == Tracking::Off || is_meaningful(at) {
            floats.freedom(at)
        } else {
            Freedom::Undecided
        }
    }))
}

/// The floats that are `offset` steps from those that `stored` stands for.
fn expressed(
    stored: &Tensor,
    offset: i64,
    uniform: &Uniform,
    tracking: Tracking,
) -> Result<TensorValue> {
    let (wide, float) = (ScalarType::Index, ScalarType::Float(uniform.expressed));
    let zero_points = by_axis(uniform, stored.shape(), wide, |each| each.zero_point as f64)?;
    let origin = zero_points
        .nominal()
        .binary(Binary::Subtract, &Tensor::from_ints(wide, &[], &[offset])?)?;
    let steps = stored.convert(wide)?.binary(Binary::Subtract, &origin)?.convert(float)?;
    let scales = by_axis(uniform, stored.shape(), float, |each| each.scale)?;
    TensorValue::exact(steps).binary(Binary::Multiply, &scales, tracking)
}

/// `x / S + Z` in the expressed type, clamped, and rounded half to even.
///
/// A `qcast` of a `dcast` may cancel. So an element is undecided if the expressed type is too coarse
/// to tell it from what a neighbouring integer stands for.
pub fn quantize(
    floats: &TensorValue,
    uniform: &Uniform,
    tracking: Tracking,
) -> Result<TensorValue> {
    let (shape, float) = (floats.shape(), floats.element());
    let steps = floats
        .binary(Binary::Divide, &by_axis(uniform, shape, float, |each| each.scale)?, tracking)?
        .binary(
            Binary::Add,
            &by_axis(uniform, shape, float, |each| each.zero_point as f64)?,
            tracking,
        )?;
    let (least, most) = (*uniform.limits.start(), *uniform.limits.end());
    let whole = |steps: f64| (steps.round_ties_even() as i64).clamp(least, most);
    let wholes: Vec<_> =
        (0..steps.nominal().len()).map(|at| whole(steps.nominal().number(at))).collect();
    let stored = Tensor::from_ints(uniform.storage(), shape, &wholes)?;
    if tracking == Tracking::Off {
        return Ok(stored.into());
    }
    let (below, above) =
        (expressed(&stored, -1, uniform, tracking)?, expressed(&stored, 1, uniform, tracking)?);
    Ok(TensorValue::with_freedom(stored, |at| {
        let (FloatSet { low, high, nan }, x) = (steps.values(at), floats.values(at));
        let is_decided = !nan
            && whole(low) == whole(high)
            && (wholes[at] == least || below.values(at).high < x.low)
            && (wholes[at] == most || x.high < above.values(at).low);
        if is_decided { Freedom::Exact } else { Freedom::Undecided }
    }))
}

fn pass_on(machine: &mut Machine, op: Op) -> Step {
    machine.give(op, machine.operand(op, 0).clone())
}

/// The scalar type that holds the elements of `value`.
fn held_as(ir: &Ir, value: Value) -> Option<ScalarType> {
    let element = ir.element_type(ir.type_of(value));
    element.as_scalar().or_else(|| Some(Uniform::of(ir, element)?.storage()))
}

/// The operand of a cast as a tensor. A scalar has rank 0.
pub(super) fn operand(machine: &Machine, op: Op) -> Step<Rc<TensorValue>> {
    let (ir, value) = (machine.ir, machine.ir.operand(op, 0));
    let Some(element) = held_as(ir, value) else { return machine.unsupported_types(op) };
    let ty = ir.with_element_type(ir.type_of(value), Type::scalar(element));
    if ty.as_scalar().is_none() {
        return machine.expect_tensor(op, machine.get(value), ty);
    }
    let bits = match machine.get(value) {
        Val::Int(int) => Some(int.unsigned() as u64),
        Val::Float(float) => Some(float.bits()),
        Val::EitherZero(_) => Some(0),
        _ => None,
    };
    let scalar = Tensor::splat(element, &[], bits.unwrap_or(0)).or_stop(op)?;
    Ok(Rc::new(TensorValue::exact(scalar).undecided_if(bits.is_none())))
}

fn give(machine: &mut Machine, op: Op, outcome: Result<TensorValue>) -> Step {
    if machine.ir.is_tensor(machine.ir.type_of(machine.ir.result(op, 0))) {
        return machine.give_tensor(op, outcome);
    }
    let scalar = outcome.or_stop(op)?;
    let val = match (machine.operand(op, 0), scalar.decided(), scalar.element()) {
        (Val::Poison, ..) => Val::Poison,
        (_, None, _) => Val::Undecided,
        (_, Some(tensor), ScalarType::Float(kind)) => {
            Val::Float(Float::from_bits(kind, tensor.bits()[0]))
        }
        (_, Some(tensor), int) => Val::Int(Int::new(int.width(), tensor.bits()[0].into())),
    };
    machine.give(op, val)
}

/// The quantized type of `value`; `None` if the cast is one from floats to floats.
pub(super) fn uniform_of(machine: &Machine, op: Op, value: Value) -> Step<Option<Uniform>> {
    let ir = machine.ir;
    held_as(ir, value)
        .map_or_else(|| machine.unsupported_types(op), |_| Ok(Uniform::of(ir, ir.type_of(value))))
}

pub(super) fn run_qcast(machine: &mut Machine, op: Op) -> Step {
    let Some(uniform) = uniform_of(machine, op, machine.ir.result(op, 0))? else {
        return pass_on(machine, op);
    };
    give(
        machine,
        op,
        quantize(&*operand(machine, op)?, &uniform, machine.tracking(Tracking::Relaxed)),
    )
}

/// Runs a `dcast`, whose result `adjust` may change. It gets the stored integers too.
pub(super) fn run_dcast(
    machine: &mut Machine,
    op: Op,
    adjust: impl FnOnce(
        &mut Machine,
        (&TensorValue, &Uniform),
        Result<TensorValue>,
    ) -> Result<TensorValue>,
) -> Step {
    let Some(uniform) = uniform_of(machine, op, machine.ir.operand(op, 0))? else {
        return pass_on(machine, op);
    };
    let stated =
        if machine.ir.is(op, &quant::DCAST) { Tracking::Strict } else { Tracking::Relaxed };
    let stored = operand(machine, op)?;
    let floats = dequantize(&stored, &uniform, machine.tracking(stated));
    let floats = adjust(machine, (&stored, &uniform), floats);
    give(machine, op, floats)
}

fn run_scast(machine: &mut Machine, op: Op) -> Step {
    let Some(element) = held_as(machine.ir, machine.ir.result(op, 0)) else {
        return machine.unsupported_types(op);
    };
    give(machine, op, operand(machine, op)?.bitcast(element, machine.tracking(Tracking::Strict)))
}
