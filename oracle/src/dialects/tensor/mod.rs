//! Casts of static shapes, tensors without contents, and reading single elements.

use passfuzz_engine::dialects::tensor::*;

use crate::freedom::Freedom;
use crate::prelude::*;

pub(super) fn register(semantics: &mut Semantics) {
    semantics.op(&CAST, |machine, op| {
        let (val, ty) =
            (machine.operand(op, 0).clone(), machine.ir.type_of(machine.ir.result(op, 0)));
        if val.as_object::<TensorValue>().is_some_and(|tensor| !tensor.fits(machine.ir, ty)) {
            return StopKind::Error.at(op, "the tensor has another shape");
        }
        machine.give(op, val)
    });
    semantics.op(&EMPTY, |machine, op| machine.give(op, Val::Undecided));
    semantics.op(&EXTRACT, extract);
}

fn extract(machine: &mut Machine, op: Op) -> Step {
    let (tensor, mut position) = (machine.tensor(op, 0)?, 0);
    if tensor.shape().len() + 1 != machine.ir.operands(op).len() {
        return StopKind::Error.at(op, "the tensor has another rank");
    }
    for (axis, &length) in tensor.shape().iter().enumerate() {
        let index = machine.decisive_int(op, 1 + axis, "an index")?.unsigned();
        if index >= length as u128 {
            return StopKind::UndefinedBehaviour.at(op, "an index is out of bounds");
        }
        position = position * length + index as usize;
    }
    let bits = tensor.nominal().bits()[position];
    let element = match (tensor.freedom(position), tensor.element()) {
        (Freedom::Exact, ScalarType::Float(kind)) => Val::Float(Float::from_bits(kind, bits)),
        (Freedom::Exact, integer) => Val::Int(Int::new(integer.width(), bits.into())),
        (Freedom::Within(set), ScalarType::Float(kind)) if set.is_one_number() => {
            Val::EitherZero(kind)
        }
        _ => Val::Undecided,
    };
    machine.give(op, element)
}
