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

/// The parameters for each row-major position in a tensor of this shape.
pub(super) fn by_position(
    uniform: &Uniform,
    shape: &[usize],
) -> Result<impl Fn(usize) -> Parameters> {
    let count = uniform.parameters.len();
    let stride = match uniform.axis {
        Some(axis) if shape.get(axis) == Some(&count) => Some(shape[axis + 1..].iter().product()),
        Some(axis) => {
            return Err(TensorError::Invalid(format!("dimension {axis} must have size {count}")));
        }
        None => None,
    };
    Ok(move |at| uniform.parameters[stride.map_or(0, |stride: usize| at / stride % count)])
}

/// The two factors of `(q - Z) * S`, in the expressed type.
fn factors(whole: i64, each: Parameters, kind: FloatKind) -> [Float; 2] {
    [(whole - each.zero_point) as f64, each.scale].map(|factor| Float::from_f64(kind, factor))
}

/// The floats that the stored integer `whole` may stand for.
fn expressed(whole: i64, each: Parameters, kind: FloatKind, tracking: Tracking) -> FloatSet {
    let [steps, scale] = factors(whole, each, kind).map(|factor| FloatSet::only(factor.to_f64()));
    steps.binary(Binary::Multiply, scale, kind, tracking)
}

/// `(q - Z) * S` in the expressed type. An integer outside the type's limits stands for anything.
pub fn dequantize(
    stored: &TensorValue,
    uniform: &Uniform,
    tracking: Tracking,
) -> Result<TensorValue> {
    let (parameters, kind) = (by_position(uniform, stored.shape())?, uniform.expressed);
    let whole = |at| integer_value(stored.element(), stored.nominal().bits()[at]) as i64;
    let product = |at| {
        let [steps, scale] = factors(whole(at), parameters(at), kind);
        Binary::Multiply.on_floats(steps, scale).bits()
    };
    let bits = (0..stored.nominal().len()).map(product).collect();
    let floats = Tensor::new(ScalarType::Float(kind), stored.shape(), bits)?;
    if tracking == Tracking::Off {
        return Ok(floats.into());
    }
    Ok(TensorValue::within(floats, |at| {
        match stored.freedom(at) == Freedom::Exact && uniform.limits.contains(&whole(at)) {
            true => expressed(whole(at), parameters(at), kind, tracking),
            false => FloatSet::ANY,
        }
    }))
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
    let (parameters, kind) =
        (by_position(uniform, floats.shape())?, floats.nominal().float_kind()?);
    let (least, most) = (*uniform.limits.start(), *uniform.limits.end());
    let rounded = |steps: f64| (steps.round_ties_even() as i64).clamp(least, most);
    let terms = |at| {
        let Parameters { scale, zero_point } = parameters(at);
        [scale, zero_point as f64].map(|term| Float::from_f64(kind, term))
    };
    let nearest = |at| {
        let ([scale, zero_point], x) =
            (terms(at), Float::from_bits(kind, floats.nominal().bits()[at]));
        rounded(Binary::Add.on_floats(Binary::Divide.on_floats(x, scale), zero_point).to_f64())
            as u64
    };
    let bits = (0..floats.nominal().len()).map(nearest).collect();
    let stored = Tensor::new(uniform.storage(), floats.shape(), bits)?;
    if tracking == Tracking::Off {
        return Ok(stored.into());
    }
    Ok(TensorValue::with_freedom(stored, |at| {
        let (x, [scale, zero_point]) =
            (floats.values(at), terms(at).map(|term| FloatSet::only(term.to_f64())));
        let quotient = x.binary(Binary::Divide, scale, kind, tracking);
        let FloatSet { low, high, nan } = quotient.binary(Binary::Add, zero_point, kind, tracking);
        let (whole, beside) =
            (rounded(low), |whole| expressed(whole, parameters(at), kind, tracking));
        let is_decided = !nan
            && whole == rounded(high)
            && (whole == least || beside(whole - 1).high < x.low)
            && (whole == most || x.high < beside(whole + 1).low);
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
