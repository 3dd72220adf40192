//! Ops that make tensors, or move elements without changing them.

use super::attributes::{BOOL, I64, INTS};
use super::flavor::is_stablehlo;
use super::typing::*;
use super::{index_axes, int, ints, padding, slice_bounds, syntax};
use crate::prelude::*;
use crate::tensor::{self, Shape, shape};

const fn rearranging(name: &'static str, about: &'static str) -> OpDef {
    tensor_op(name, about).operands(OPERAND).custom_if(is_stablehlo)
}

ops! {
    CONSTANT = tensor_op("stablehlo.constant", "a constant tensor")
        .attrs(&[required("value", AttrKind::Is("a tensor", |context, attr| {
            context.attr_type(attr).is_some_and(|ty| context.is_tensor(ty))
        }))])
        .traits(Traits::CONSTANT)
        .verify(verify_constant)
        .syntax(syntax::parse_constant, syntax::print_constant);
    IOTA = tensor_op("stablehlo.iota", "counts along one dimension")
        .attrs(&[required("iota_dimension", I64)])
        .verify(verify_iota)
        .custom_if(is_stablehlo)
        .format("`dim` `=` $iota_dimension attr-dict `:` type($result)");
    GET_DIMENSION_SIZE = rearranging("stablehlo.get_dimension_size", "the size of one dimension")
        .attrs(&[required("dimension", I64)])
        .verify(verify_get_dimension_size)
        .format("$operand `,` `dim` `=` $dimension attr-dict `:` functional-type");
    RESHAPE = tensor_op("stablehlo.reshape", "gives the same elements another shape")
        .operands(OPERAND)
        .verify(verify_reshape)
        .format("$operand attr-dict `:` functional-type");
    TRANSPOSE = rearranging("stablehlo.transpose", "permutes dimensions")
        .attrs(&[required("permutation", INTS)])
        .verify(|ir, op| moves(ir, op, 1, |shapes| shape::transpose(&shapes[0], &ints(ir, op, "permutation")?)))
        .format("$operand `,` `dims` `=` $permutation attr-dict `:` functional-type");
    BROADCAST_IN_DIM = rearranging("stablehlo.broadcast_in_dim", "repeats elements along new or unit dimensions")
        .attrs(&[required("broadcast_dimensions", INTS)])
        .verify(verify_broadcast_in_dim)
        .format("$operand `,` `dims` `=` $broadcast_dimensions attr-dict `:` functional-type");
    BROADCAST = rearranging("stablehlo.broadcast", "repeats a tensor along new leading dimensions")
        .attrs(&[required("broadcast_sizes", INTS)])
        .verify(verify_broadcast)
        .format("$operand `,` `sizes` `=` $broadcast_sizes attr-dict `:` functional-type");
    REVERSE = rearranging("stablehlo.reverse", "reverses dimensions")
        .attrs(&[required("dimensions", INTS)])
        .verify(verify_reverse)
        .syntax(syntax::parse_reverse, syntax::print_reverse);
    SLICE = rearranging("stablehlo.slice", "takes a strided block")
        .attrs(&[required("start_indices", INTS), required("limit_indices", INTS), required("strides", INTS)])
        .verify(verify_slice)
        .syntax(syntax::parse_slice, syntax::print_slice);
    /// The operand, then a start index for each dimension.
    DYNAMIC_SLICE = rearranging("stablehlo.dynamic_slice", "takes a block from a computed start")
        .operands(&[many("operands", TENSOR)])
        .attrs(&[required("slice_sizes", INTS)])
        .verify(verify_dynamic_slice)
        .syntax(syntax::parse_dynamic_slice, syntax::print_dynamic_slice);
    /// The operand, the update, then a start index for each dimension.
    DYNAMIC_UPDATE_SLICE = tensor_op("stablehlo.dynamic_update_slice", "replaces a block at a computed start")
        .operands(&[many("operands", TENSOR)])
        .verify(verify_dynamic_update_slice)
        .format("$operands attr-dict `:` functional-type");
    PAD = rearranging("stablehlo.pad", "adds or removes elements at the edges and in between")
        .operands(&[one("operand", TENSOR), one("padding_value", TENSOR)])
        .attrs(&[required("edge_padding_low", INTS), required("edge_padding_high", INTS), required("interior_padding", INTS)])
        .verify(verify_pad)
        .format(
            "$operand `,` $padding_value `,` `low` `=` $edge_padding_low `,` `high` `=` $edge_padding_high \
             `,` `interior` `=` $interior_padding attr-dict `:` functional-type",
        );
    CONCATENATE = rearranging("stablehlo.concatenate", "joins tensors along a dimension")
        .operands(&[many("inputs", TENSOR)])
        .attrs(&[required("dimension", I64)])
        .verify(verify_concatenate)
        .format("$inputs `,` `dim` `=` $dimension attr-dict `:` functional-type");
    GATHER = tensor_op("stablehlo.gather", "takes a block at each of many computed starts")
        .operands(&[one("operand", TENSOR), one("start_indices", INDICES)])
        .attrs(&[
            required("dimension_numbers", AttrKind::Any),
            required("slice_sizes", INTS),
            optional("indices_are_sorted", BOOL),
        ])
        .verify(verify_gather);
}

/// Checks an op that takes its result's elements from its first `sources` operands.
fn moves(
    ir: &Ir,
    op: Op,
    sources: usize,
    infer: impl FnOnce(&[Shape]) -> tensor::Result<Shape>,
) -> Verified {
    expect_same_element(ir, with_results(ir, op, sources))?;
    expect_shape(ir, op, infer)
}

fn verify_constant(ir: &Ir, op: Op) -> Verified {
    let (value, result) =
        (ir.attr(op, "value").and_then(|value| ir.attr_type(value)), ir.type_of(ir.result(op, 0)));
    // A quantized constant is written as its storage.
    let is_storage = ir.element_type(result).as_scalar().is_none()
        && value.is_some_and(|ty| shapes_agree(ir, ty, result));
    ensure!(value == Some(result) || is_storage, "needs a value of its result's type");
    Ok(())
}

fn verify_iota(ir: &Ir, op: Op) -> Verified {
    ensure!(element_of(ir, ir.result(op, 0)) != Type::I1, "cannot count in 'i1'");
    expect_shape(ir, op, |_| {
        let result = stated_shape(ir, op)?;
        shape::axis(int(ir, op, "iota_dimension")?, result.len()).map(|_| result)
    })
}

fn verify_get_dimension_size(ir: &Ir, op: Op) -> Verified {
    ensure!(element_of(ir, ir.result(op, 0)) == Type::I32, "gives an 'i32'");
    expect_shape(ir, op, |shapes| {
        shape::axis(int(ir, op, "dimension")?, shapes[0].len()).map(|_| Shape::new())
    })
}

fn verify_reshape(ir: &Ir, op: Op) -> Verified {
    moves(ir, op, 1, |shapes| {
        let result = stated_shape(ir, op)?;
        shape::check_reshape(&shapes[0], &result).map(|()| result)
    })
}

fn verify_broadcast_in_dim(ir: &Ir, op: Op) -> Verified {
    moves(ir, op, 1, |shapes| {
        let (result, axes) = (stated_shape(ir, op)?, ints(ir, op, "broadcast_dimensions")?);
        shape::check_broadcast_in_dim(&shapes[0], &result, &axes).map(|()| result)
    })
}

fn verify_broadcast(ir: &Ir, op: Op) -> Verified {
    moves(ir, op, 1, |shapes| {
        let leading = shape::from_lengths(&ints(ir, op, "broadcast_sizes")?)?;
        Ok(leading.into_iter().chain(shapes[0].clone()).collect())
    })
}

fn verify_reverse(ir: &Ir, op: Op) -> Verified {
    moves(ir, op, 1, |shapes| {
        shape::distinct_axes(&ints(ir, op, "dimensions")?, shapes[0].len())
            .map(|_| shapes[0].clone())
    })
}

fn verify_slice(ir: &Ir, op: Op) -> Verified {
    let [starts, limits, strides] = slice_bounds(ir, op)?;
    ensure!(
        starts.len() == limits.len() && starts.len() == strides.len(),
        "needs as many starts as limits and strides"
    );
    moves(ir, op, 1, |shapes| shape::slice(&shapes[0], &starts, &limits, &strides))
}

/// Checks the start indices, which follow `tensors` other operands.
fn verify_starts(ir: &Ir, op: Op, tensors: usize) -> Verified {
    let starts = ir.operands(op).get(tensors..).ok_or("has too few operands")?;
    let rank = ir.shape(ir.type_of(ir.operand(op, 0))).map_or(starts.len(), <[i64]>::len);
    ensure!(starts.len() == rank, "needs {rank} start indices, one for each dimension");
    let is_index = |&start: &Value| is_scalar(ir, start) && is_index_tensor(ir, ir.type_of(start));
    ensure!(starts.iter().all(is_index), "needs start indices that are integers of rank 0");
    expect_same_element(ir, starts.iter().copied())
}

fn verify_dynamic_slice(ir: &Ir, op: Op) -> Verified {
    verify_starts(ir, op, 1)?;
    moves(ir, op, 1, |shapes| {
        let sizes = shape::from_lengths(&ints(ir, op, "slice_sizes")?)?;
        shape::check_block(&shapes[0], &sizes).map(|()| sizes)
    })
}

fn verify_dynamic_update_slice(ir: &Ir, op: Op) -> Verified {
    verify_starts(ir, op, 2)?;
    moves(ir, op, 2, |shapes| {
        shape::check_block(&shapes[0], &shapes[1]).map(|()| shapes[0].clone())
    })
}

fn verify_pad(ir: &Ir, op: Op) -> Verified {
    ensure!(is_scalar(ir, ir.operand(op, 1)), "needs a padding value of rank 0");
    moves(ir, op, 2, |shapes| shape::pad(&shapes[0], &padding(ir, op)?))
}

fn verify_concatenate(ir: &Ir, op: Op) -> Verified {
    moves(ir, op, usize::MAX, |shapes| {
        let shapes: List<&[usize]> = shapes.iter().map(|shape| &shape[..]).collect();
        shape::concatenate(&shapes, int(ir, op, "dimension")?)
    })
}

fn verify_gather(ir: &Ir, op: Op) -> Verified {
    moves(ir, op, 1, |shapes| {
        let sizes = shape::from_lengths(&ints(ir, op, "slice_sizes")?)?;
        index_axes(ir, op)?.result_shape(&shapes[0], &shapes[1], &sizes)
    })
}
