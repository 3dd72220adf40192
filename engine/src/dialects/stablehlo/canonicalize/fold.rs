//! Constant folding.

use super::super::*;
use super::{number_type, replace_with, result_type, shape_of};
use crate::prelude::*;
use crate::tensor::{Binary, Movement, Tensor, Unary};

/// Folding stops at this many elements, so that it never makes a module huge.
const MOST_ELEMENTS: u64 = 1 << 16;

macro_rules! foldable {
    (
        unary { $($unary:ident => $function:ident,)* }
        binary { $($binary:ident => $operator:ident,)* }
        others { $($other:ident),* }
    ) => {
        folders! {
            "stablehlo.fold", "computes an op on constants", [$($unary,)* $($binary,)* $($other),*] => fold;
        }

        patterns! {
            "stablehlo.fold-mhlo", "computes an MHLO op on constants", [$($unary,)* $($binary,)* $($other),*] =>
                |rewriter, op| fold_in_flavor(rewriter, op, MOST_ELEMENTS);
        }

        fn function(def: &'static OpDef) -> Option<Unary> {
            [$((&$unary, Unary::$function)),*].into_iter().find(|entry| entry.0 == def).map(|entry| entry.1)
        }

        pub(super) fn operator(def: &'static OpDef) -> Option<Binary> {
            [$((&$binary, Binary::$operator)),*].into_iter().find(|entry| entry.0 == def).map(|entry| entry.1)
        }
    };
}

// Transcendentals are left alone: a folded one could differ from the same op on the target.
foldable! {
    unary {
        ABS => Abs,
        NEGATE => Negate,
        SIGN => Sign,
        NOT => Not,
        POPCNT => Popcount,
        COUNT_LEADING_ZEROS => CountLeadingZeros,
        CEIL => Ceil,
        FLOOR => Floor,
        ROUND_NEAREST_EVEN => RoundEven,
        ROUND_NEAREST_AFZ => RoundAway,
        SQRT => Sqrt,
    }
    binary {
        ADD => Add,
        MULTIPLY => Multiply,
        SUBTRACT => Subtract,
        DIVIDE => Divide,
        REMAINDER => Remainder,
        MAXIMUM => Maximum,
        MINIMUM => Minimum,
        AND => And,
        OR => Or,
        XOR => Xor,
        SHIFT_LEFT => ShiftLeft,
        SHIFT_RIGHT_ARITHMETIC => ShiftRightArithmetic,
        SHIFT_RIGHT_LOGICAL => ShiftRightLogical,
    }
    others {
        COMPARE, SELECT, CLAMP, CONVERT, BITCAST_CONVERT, RESHAPE, TRANSPOSE, BROADCAST_IN_DIM, REVERSE, SLICE, PAD,
        CONCATENATE
    }
}

/// The drivers make StableHLO constants of what a folder gives, so MHLO is left to the pattern.
fn fold(rewriter: &Rewriter, op: Op, operands: &[Attr]) -> Option<Folded> {
    (Flavor::of(rewriter, op) == Flavor::Stablehlo).then_some(())?;
    Some(List::from_slice(&[evaluate(rewriter, op, operands, MOST_ELEMENTS)?]))
}

/// Replaces an op on constants with a constant of its own flavor.
pub fn fold_in_flavor(rewriter: &mut Rewriter, op: Op, most_elements: u64) -> Option<()> {
    let operands: List<Attr> = rewriter
        .operands(op)
        .iter()
        .map(|&value| rewriter.constant(value))
        .collect::<Option<_>>()?;
    rewriter.parent_block(op).filter(|&block| rewriter.is_sequential(block))?;
    let value = evaluate(rewriter, op, &operands, most_elements)?;
    replace_with(
        rewriter,
        op,
        Flavor::of(rewriter, op).op(rewriter, &CONSTANT).attr("value", value),
    )
}

/// The result of `op` on constant operands. A splat that is only rearranged may have any size.
fn evaluate(ir: &Ir, op: Op, operands: &[Attr], most_elements: u64) -> Option<Attr> {
    let (def, result) = (ir.def(op), ir.result(op, 0));
    let (shape, element) = (shape_of(ir, result)?, number_type(ir, result)?);
    ir.operands(op).iter().try_for_each(|&operand| shape_of(ir, operand).map(drop))?;
    let only_rearranges =
        [&RESHAPE, &TRANSPOSE, &BROADCAST_IN_DIM, &REVERSE, &SLICE].contains(&def);
    if let (true, (_, splat @ [_])) = (only_rearranges, ir.as_dense(operands[0])?) {
        return Some(ir.dense_attr(result_type(ir, op), splat));
    }
    let is_small = |value| ir.element_count(ir.type_of(value)) <= Some(most_elements);
    (is_small(result) && ir.operands(op).iter().copied().all(is_small)).then_some(())?;
    let tensors: Vec<Tensor> =
        operands.iter().map(|&operand| ir.to_tensor(operand).ok()).collect::<Option<_>>()?;
    let tensor = match (&tensors[..], function(def), operator(def)) {
        ([x], Some(function), _) => x.unary(function),
        ([x, y], _, Some(operator)) => x.binary(operator, y),
        ([x, y], ..) if def == &COMPARE => x.compare(comparison(ir, op).0, y, comparison(ir, op).1),
        ([choice, x, y], ..) if def == &SELECT => choice.select(x, y),
        ([low, x, high], ..) if def == &CLAMP => {
            x.binary(Binary::Maximum, low).ok()?.binary(Binary::Minimum, high)
        }
        ([x], ..) if def == &CONVERT => x.convert(element),
        ([x], ..) if def == &BITCAST_CONVERT => x.bitcast(element),
        ([x], ..) if def == &RESHAPE => x.reshaped(&shape),
        _ => Tensor::assemble(
            &movement(ir, op, &tensors, &shape).ok()?,
            &tensors.iter().collect::<Vec<_>>(),
        ),
    };
    tensor.ok().map(|tensor| ir.tensor_attr(&tensor))
}

fn movement(
    ir: &Ir,
    op: Op,
    inputs: &[Tensor],
    result: &[usize],
) -> crate::tensor::Result<Movement> {
    let from = inputs[0].shape();
    match ir.def(op) {
        def if def == &TRANSPOSE => Movement::transpose(from, &ints(ir, op, "permutation")?),
        def if def == &BROADCAST_IN_DIM => {
            Movement::broadcast_in_dim(from, result, &ints(ir, op, "broadcast_dimensions")?)
        }
        def if def == &REVERSE => Movement::reverse(from, &ints(ir, op, "dimensions")?),
        def if def == &PAD => Movement::pad(from, &padding(ir, op)?),
        def if def == &SLICE => {
            let [starts, limits, strides] = slice_bounds(ir, op)?;
            Movement::slice(from, &starts, &limits, &strides)
        }
        _ => Movement::concatenate(
            &inputs.iter().map(Tensor::shape).collect::<Vec<_>>(),
            int(ir, op, "dimension")?,
        ),
    }
}
