//! Scalar arithmetic. On tensors and vectors these ops have no semantics, constants aside.

mod float;
mod integer;

use passfuzz_engine::dialects::arith::*;

use crate::prelude::*;

pub(super) fn register(semantics: &mut Semantics) {
    semantics.op(&CONSTANT, constant);
    semantics.op(&SELECT, |machine, op| {
        let chosen = match machine.operand(op, 0) {
            Val::Int(condition) => {
                machine.operand(op, 1 + usize::from(condition.is_zero())).clone()
            }
            other => not_computed(machine, op, [other])?,
        };
        machine.give(op, chosen)
    });
    integer::register(semantics);
    float::register(semantics);
}

pub(super) fn constant(machine: &mut Machine, op: Op) -> Step {
    let ir = machine.ir;
    let literal = ir.properties(op)[0];
    // Integer constants are the commonest op, so they skip the search for a kind of value.
    if let Some(value) = literal.and_then(|literal| ir.as_int(literal)) {
        return machine.give(op, Val::Int(value));
    }
    match literal.and_then(|literal| machine.literal(literal, ir.type_of(ir.result(op, 0)))) {
        Some(value) => machine.give(op, value),
        None => machine.unsupported_types(op),
    }
}

/// The result of an op that needs all of `operands`, when they are not all plain numbers.
#[cold]
pub(super) fn not_computed<const N: usize>(
    machine: &Machine,
    op: Op,
    operands: [&Val; N],
) -> Step<Val> {
    if operands.iter().any(|operand| matches!(operand, Val::Object(_))) {
        machine.unsupported_types(op)
    } else if operands.iter().any(|operand| matches!(operand, Val::Poison)) {
        Ok(Val::Poison)
    } else {
        Ok(Val::Undecided)
    }
}

/// The scalar type that a conversion gives.
#[inline]
fn target_type(machine: &Machine, op: Op) -> Step<ScalarType> {
    let ty = machine.ir.type_of(machine.ir.result(op, 0));
    ty.as_scalar().map_or_else(|| machine.unsupported_types(op), Ok)
}
