//! Descriptions of common `tf` ops, and readers for their attributes.

use super::{CAST, CONST, are_compatible_shapes, as_int_list};
use crate::prelude::*;

/// Describes a `tf.Const` of a typed tensor attribute.
pub fn constant(ir: &Ir, value: Attr) -> OpState {
    let ty = ir.attr_type(value).expect("a constant has a type");
    OpState::new(&CONST).attr("value", value).result(ty)
}

/// Describes a `tf.Const` of the integer type `element`, with all its values or one for all.
pub fn int_constant(ir: &Ir, shape: &[i64], element: Type, values: &[i64]) -> OpState {
    let width = element.int_width().expect("the elements are integers");
    let word = |&value: &i64| Int::from_signed(width, value.into()).unsigned() as u64;
    let words: List<u64> = values.iter().map(word).collect();
    constant(ir, ir.dense_attr(ir.tensor_type(shape, element), &words))
}

/// Describes a `tf.Const` vector of `i32`.
pub fn i32_vector(ir: &Ir, values: &[i64]) -> OpState {
    int_constant(ir, &[values.len() as i64], Type::I32, values)
}

/// Describes a `tf.Cast`.
pub fn cast(ir: &Ir, value: Value, ty: Type) -> OpState {
    OpState::new(&CAST).operands(&[value]).attr("Truncate", ir.bool_attr(false)).result(ty)
}

/// `value` as a `ty`: itself, or a cast of it made at `position`, which is before an op or at an end.
pub fn cast_to(rewriter: &mut Rewriter, position: Position, mut value: Value, ty: Type) -> Value {
    if rewriter.type_of(value) == ty {
        return value;
    }
    // Shapes that cannot agree only fail if the cast is reached, so they must not make it invalid.
    let own = rewriter.type_of(value);
    if !are_compatible_shapes(rewriter.shape(own), rewriter.shape(ty)) {
        let unranked = rewriter.unranked_tensor_type(rewriter.element_type(own));
        value = rewriter.create_value(position, cast(rewriter, value, unranked));
    }
    rewriter.create_value(position, cast(rewriter, value, ty))
}

/// [`cast_to`] for each of `values`.
pub fn cast_all(
    rewriter: &mut Rewriter,
    position: Position,
    values: &[Value],
    types: &[Type],
) -> List<Value> {
    values.iter().zip(types).map(|(&value, &ty)| cast_to(rewriter, position, value, ty)).collect()
}

/// The elements of a constant tensor of integers, unless it has very many.
pub fn constant_ints(ir: &Ir, value: Value) -> Option<Shape> {
    const MOST: u64 = 1 << 20;
    let (ty, words) = ir.as_dense(ir.constant(value)?)?;
    let width = ir.element_type(ty).int_width()?;
    let count = ir.element_count(ty).filter(|&count| count <= MOST)? as usize;
    let signed = |&word: &u64| Int::from_signed(width, word.into()).signed() as i64;
    Some(match words {
        [splat] => Shape::from_elem(signed(splat), count),
        _ => short_list(words.iter().map(signed)),
    })
}

/// Whether the attribute `name` is there and `true`.
pub fn flag(ir: &Ir, op: Op, name: &str) -> bool {
    ir.attr(op, name).and_then(|attr| ir.as_bool(attr)).unwrap_or(false)
}

/// The attribute `name`, if it is a list of integers.
pub fn int_list(ir: &Ir, op: Op, name: &str) -> Option<Shape> {
    as_int_list(ir, ir.attr(op, name)?)
}
