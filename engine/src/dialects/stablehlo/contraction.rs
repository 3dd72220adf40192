//! Ops that sum products.

use super::attributes::{I64, INTS, PRECISION, case_of};
use super::flavor::is_stablehlo;
use super::typing::*;
use super::{convolution, dot_axes, syntax};
use crate::prelude::*;

const PRECISION_CONFIG: AttrSpec = optional(
    "precision_config",
    AttrKind::Is("an array of precisions", |context, attr| {
        context.as_array(attr).is_some_and(|items| {
            items.iter().all(|&item| case_of(context, item, &PRECISION).is_some())
        })
    }),
);

const fn dot(name: &'static str, about: &'static str) -> OpDef {
    tensor_op(name, about)
        .operands(LHS_AND_RHS)
        .verify(verify_dot)
        .custom_if(is_stablehlo)
        .syntax(syntax::dot::parse, syntax::dot::print)
}

ops! {
    DOT = dot("stablehlo.dot", "the product of vectors or matrices").attrs(&[PRECISION_CONFIG]);
    DOT_GENERAL = dot("stablehlo.dot_general", "a batched product along any dimensions")
        .attrs(&[required("dot_dimension_numbers", AttrKind::Any), PRECISION_CONFIG, optional("algorithm", AttrKind::Any)]);
    CONVOLUTION = tensor_op("stablehlo.convolution", "slides a kernel over an input")
        .operands(LHS_AND_RHS)
        .attrs(&[
            optional("window_strides", INTS),
            optional("padding", INTS),
            optional("lhs_dilation", INTS),
            optional("rhs_dilation", INTS),
            optional("window_reversal", INTS),
            required("dimension_numbers", AttrKind::Any),
            required("feature_group_count", I64),
            required("batch_group_count", I64),
            PRECISION_CONFIG,
        ])
        .verify(|ir, op| {
            expect_shape(ir, op, |shapes| convolution(ir, op, &shapes[1])?.result_shape(&shapes[0], &shapes[1]))
        })
        .custom_if(syntax::convolution::has_custom_form)
        .syntax(syntax::convolution::parse, syntax::convolution::print);
}

fn verify_dot(ir: &Ir, op: Op) -> Verified {
    dot_axes(ir, op, 1)?;
    if ir.is(op, &DOT) {
        let rank_fits = |ty| ir.shape(ty).is_none_or(|shape| matches!(shape.len(), 1 | 2));
        ensure!(ir.operand_types(op).into_iter().all(rank_fits), "takes vectors and matrices");
    }
    expect_shape(ir, op, |shapes| {
        dot_axes(ir, op, shapes[0].len())?.result_shape(&shapes[0], &shapes[1])
    })
}
