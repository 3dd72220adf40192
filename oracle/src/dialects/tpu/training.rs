//! The optimizer step, which writes two variables at once.

use passfuzz_engine::dialects::{tf, tpu};
use passfuzz_engine::tensor::Binary;

use crate::dialects::tf::{read_variable, write_variable};
use crate::prelude::*;

pub(super) fn register(semantics: &mut Semantics) {
    semantics.op(&tpu::APPLY_MOMENTUM, apply_momentum);
}

fn apply_momentum(machine: &mut Machine, op: Op) -> Step {
    let (variable, velocity) = (read_variable(machine, op, 0)?, read_variable(machine, op, 1)?);
    let (rate, gradient, momentum) =
        (machine.tensor(op, 2)?, machine.tensor(op, 3)?, machine.tensor(op, 4)?);
    if !(rate.shape().is_empty() && momentum.shape().is_empty()) {
        return StopKind::Error.at(op, "the rate and the momentum must be scalars");
    } else if variable.shape() != velocity.shape() || variable.shape() != gradient.shape() {
        return StopKind::Error.at(op, "the variables and the gradient differ in shape");
    }
    machine.spend_elements(op, 4 * variable.nominal().len())?;
    let tracking = machine.tracking(Tracking::Relaxed);
    let apply = |lhs: &TensorValue, operator, rhs: &TensorValue| {
        lhs.binary(operator, rhs, tracking).or_stop(op)
    };
    let velocity = apply(&apply(&velocity, Binary::Multiply, &momentum)?, Binary::Add, &gradient)?;
    let change = if tf::flag(machine.ir, op, "use_nesterov") {
        let ahead =
            apply(&apply(&velocity, Binary::Multiply, &momentum)?, Binary::Multiply, &rate)?;
        apply(&apply(&gradient, Binary::Multiply, &rate)?, Binary::Add, &ahead)?
    } else {
        apply(&velocity, Binary::Multiply, &rate)?
    };
    write_variable(machine, op, 1, velocity)?;
    write_variable(machine, op, 0, apply(&variable, Binary::Subtract, &change)?)
}
