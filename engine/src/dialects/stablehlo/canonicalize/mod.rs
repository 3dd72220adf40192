//! What `canonicalize` does to the dialect. The patterns match static shapes and plain numbers only.

mod algebra;
mod control;
mod conversions;
mod fold;
mod shapes;

pub use fold::fold_in_flavor;

use super::Flavor;
use crate::prelude::*;
use crate::tensor::Shape;

pub(super) fn register(registry: &mut Registry) {
    registry.add_folders(fold::FOLDERS);
    for patterns in [
        fold::PATTERNS,
        algebra::PATTERNS,
        conversions::PATTERNS,
        shapes::PATTERNS,
        control::PATTERNS,
    ] {
        registry.add_patterns(patterns);
    }
}

/// The shape of a tensor of numbers, if it is static.
pub fn shape_of(ir: &Ir, value: Value) -> Option<Shape> {
    number_type(ir, value).and_then(|_| ir.sizes(ir.type_of(value)))
}

/// The element type of a tensor of numbers that the kernels support.
pub fn number_type(ir: &Ir, value: Value) -> Option<ScalarType> {
    ir.element_type(ir.type_of(value)).as_scalar().filter(|element| element.width() <= 64)
}

fn is_float(element: ScalarType) -> bool {
    matches!(element, ScalarType::Float(_))
}

/// The bits of every element, for a constant whose elements are all the same.
fn splat(ir: &Ir, value: Value) -> Option<u64> {
    match ir.as_dense(ir.constant(value)?)? {
        (ty, &[bits]) if ty == ir.type_of(value) => Some(bits),
        _ => None,
    }
}

fn result_type(ir: &Ir, op: Op) -> Type {
    ir.type_of(ir.result(op, 0))
}

/// Replaces `op` with a value, if that has its type.
fn replace(rewriter: &mut Rewriter, op: Op, value: Value) -> Option<()> {
    (rewriter.type_of(value) == result_type(rewriter, op))
        .then(|| rewriter.replace_op(op, &[value]))
}

/// Replaces `op` with another op of one result, which gets the same type.
fn replace_with(rewriter: &mut Rewriter, op: Op, state: OpState) -> Option<()> {
    rewriter.replace_with_new(op, OpState { results: rewriter.result_types(op), ..state });
    Some(())
}

/// Replaces `op` with a constant whose elements all have these bits.
fn replace_with_splat(rewriter: &mut Rewriter, op: Op, bits: u64) -> Option<()> {
    shape_of(rewriter, rewriter.result(op, 0))?;
    let value = rewriter.dense_attr(result_type(rewriter, op), &[bits]);
    replace_with(
        rewriter,
        op,
        Flavor::of(rewriter, op).op(rewriter, &super::CONSTANT).attr("value", value),
    )
}

/// The op of the same kind that gives the first operand of `op`.
fn inner_twin(ir: &Ir, op: Op) -> Option<Op> {
    ir.defined_by(ir.operand(op, 0), ir.def(op))
}
