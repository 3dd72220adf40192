//! StableHLO and MHLO. Tokens and transfers get their meaning from the model of the host.

mod check;
mod combine;
mod control;
mod elementwise;
mod loops;
mod movement;
mod reduction;
mod sort;
mod straight_line;

use std::rc::Rc;

pub use control::Tuple;
use passfuzz_engine::dialects::stablehlo::{flag, index_axes};
use passfuzz_engine::tensor;

use crate::prelude::*;

pub(super) fn register(semantics: &mut Semantics) {
    elementwise::register(semantics);
    movement::register(semantics);
    reduction::register(semantics);
    sort::register(semantics);
    control::register(semantics);
    check::register(semantics);
}

/// The operands of an op whose operands and results are all tensors of plain numbers.
fn operands(machine: &Machine, op: Op) -> Step<List<Rc<TensorValue>>> {
    let ir = machine.ir;
    let is_plain = |value| {
        ir.element_type(ir.type_of(value)).as_scalar().is_some_and(|element| element.width() <= 64)
    };
    if !ir.operands(op).iter().copied().chain(ir.results(op)).all(is_plain) {
        return machine.unsupported_types(op);
    }
    machine.tensors(op, ir.operands(op))
}

/// What an op computes from its operands, given the type of its result's elements.
struct Inputs<'a> {
    ir: &'a Ir,
    op: Op,
    tensors: &'a [Rc<TensorValue>],
    element: ScalarType,
    tracking: Tracking,
}

/// Runs an op with one result and no regions.
#[inline]
fn compute(
    machine: &mut Machine,
    op: Op,
    kernel: impl FnOnce(&Inputs) -> tensor::Result<TensorValue>,
) -> Step {
    let (tensors, element) = (operands(machine, op)?, machine.result_element(op, 0)?);
    let tracking = machine.tracking(Tracking::Strict);
    let result = kernel(&Inputs { ir: machine.ir, op, tensors: &tensors, element, tracking });
    machine.give_tensor(op, result)
}

/// Whether the `indices` of a gather or a scatter leave its result open: they are undecided, or not
/// sorted as the op promises.
fn are_indices_open(
    ir: &Ir,
    op: Op,
    indices: &TensorValue,
    tracking: Tracking,
) -> tensor::Result<bool> {
    let is_sorted =
        || index_axes(ir, op)?.are_starts_sorted(indices.shape(), &indices.nominal().to_ints()?);
    let is_promised = tracking != Tracking::Off && flag(ir, op, "indices_are_sorted");
    Ok(!indices.is_exact() || is_promised && !is_sorted()?)
}

/// Checks at run time what dynamic types keep the verifier from checking.
fn expect_same_shape(op: Op, tensors: &[Rc<TensorValue>]) -> Step {
    match tensors.iter().all(|tensor| tensor.shape() == tensors[0].shape()) {
        true => Ok(()),
        false => StopKind::Error.at(op, "the operands differ in shape"),
    }
}
