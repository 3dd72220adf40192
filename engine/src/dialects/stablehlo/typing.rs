//! Type checks that the op families share. What is dynamic, or of an element type that is only
//! carried along, is given the benefit of the doubt; the interpreter checks values again.

use crate::prelude::*;
use crate::tensor::{self, Shape};

pub(super) const TENSOR: Rule = Rule::is("a tensor", |context, ty| context.is_tensor(ty));
pub(super) const PREDICATE: Rule = Rule::is("a tensor of i1", |context, ty| {
    context.is_tensor(ty) && context.element_type(ty) == Type::I1
});
pub(super) const INDICES: Rule = Rule::is("a tensor of integers", is_index_tensor);

pub(super) const RESULT: &[Port] = &[one("result", TENSOR)];
pub(super) const OPERAND: &[Port] = &[one("operand", TENSOR)];
pub(super) const LHS_AND_RHS: &[Port] = &[one("lhs", TENSOR), one("rhs", TENSOR)];

pub(super) fn is_index_tensor(context: &Context, ty: Type) -> bool {
    context.is_tensor(ty) && context.element_type(ty).int_width().is_some_and(|width| width > 1)
}

/// An op without effects that gives one tensor.
pub(super) const fn tensor_op(name: &'static str, about: &'static str) -> OpDef {
    OpDef::new(name, about).results(RESULT).pure()
}

pub(super) fn element_of(ir: &Ir, value: Value) -> Type {
    ir.element_type(ir.type_of(value))
}

/// Whether one shape can be both.
pub(super) fn shapes_agree(context: &Context, a: Type, b: Type) -> bool {
    let (Some(a), Some(b)) = (context.shape(a), context.shape(b)) else { return true };
    a.len() == b.len() && a.iter().zip(b).all(|(&a, &b)| a == b || a == DYNAMIC || b == DYNAMIC)
}

pub(super) fn is_scalar(ir: &Ir, value: Value) -> bool {
    ir.shape(ir.type_of(value)).is_none_or(<[i64]>::is_empty)
}

fn expect_all(
    ir: &Ir,
    what: &str,
    values: impl IntoIterator<Item = Value>,
    agree: impl Fn(Type, Type) -> bool,
) -> Verified {
    let mut types = values.into_iter().map(|value| ir.type_of(value));
    let Some(first) = types.next() else { return Ok(()) };
    match types.find(|&ty| ty != first && !agree(first, ty)) {
        Some(other) => Err(format!(
            "needs the same {what} in '{}' and '{}'",
            ir.show_type(first),
            ir.show_type(other)
        )),
        None => Ok(()),
    }
}

pub(super) fn expect_same_shape(ir: &Ir, values: impl IntoIterator<Item = Value>) -> Verified {
    expect_all(ir, "shape", values, |a, b| shapes_agree(ir, a, b))
}

pub(super) fn expect_same_element(ir: &Ir, values: impl IntoIterator<Item = Value>) -> Verified {
    expect_all(ir, "element type", values, |a, b| {
        let (a, b) = (ir.element_type(a), ir.element_type(b));
        // Quantized types may differ in their parameters.
        a == b || (a.as_scalar().is_none() && b.as_scalar().is_none())
    })
}

/// The first `count` operands, then the results.
pub(super) fn with_results(ir: &Ir, op: Op, count: usize) -> impl Iterator<Item = Value> {
    ir.operands(op).iter().copied().take(count).chain(ir.results(op))
}

/// Checks that every result has the shape that `infer` derives from those of the operands.
pub(super) fn expect_shape(
    ir: &Ir,
    op: Op,
    infer: impl FnOnce(&[Shape]) -> tensor::Result<Shape>,
) -> Verified {
    let shapes = ir.operands(op).iter().map(|&operand| ir.sizes(ir.type_of(operand)));
    let Some(shapes) = shapes.collect::<Option<List<Shape>>>() else { return Ok(()) };
    let shape = infer(&shapes).map_err(|error| format!("is invalid: {error}"))?;
    for ty in ir.result_types(op) {
        let fits = |found: &[i64]| {
            found.len() == shape.len()
                && found.iter().zip(&shape).all(|(&a, &b)| a == DYNAMIC || a as usize == b)
        };
        ensure!(
            ir.shape(ty).is_none_or(fits),
            "gives the shape {shape:?}, not '{}'",
            ir.show_type(ty)
        );
    }
    Ok(())
}

/// The shape of an op that takes it from its result's type.
pub(super) fn stated_shape(ir: &Ir, op: Op) -> tensor::Result<Shape> {
    let shape = ir.sizes(ir.type_of(ir.result(op, 0)));
    shape.ok_or_else(|| tensor::TensorError::Invalid("the result needs a static shape".into()))
}
