//! Conversions that do nothing, or that another undoes.

use super::super::*;
use super::{inner_twin, number_type, replace};
use crate::prelude::*;

patterns! {
    "stablehlo.convert-to-same-type", "drops a conversion to the operand's own type", [CONVERT, BITCAST_CONVERT] =>
        |rewriter, op| replace(rewriter, op, rewriter.operand(op, 0));
    "stablehlo.convert-of-convert", "merges two conversions", [CONVERT] => convert_of_convert;
    "stablehlo.bitcast-round-trip", "drops a bitcast and its inverse", [BITCAST_CONVERT] =>
        |rewriter, op| replace(rewriter, op, rewriter.operand(inner_twin(rewriter, op)?, 0));
    "stablehlo.full-precision", "drops a reduce_precision that keeps the whole mantissa", [REDUCE_PRECISION] => full_precision;
}

fn exponent_bits(kind: FloatKind) -> u32 {
    kind.width() - kind.precision()
}

/// Whether each value of `from` is also one of `to`.
fn is_lossless(from: ScalarType, to: ScalarType) -> bool {
    let magnitude_bits = |int: ScalarType| int.width() - u32::from(!int.is_unsigned());
    match (from, to) {
        (ScalarType::Float(from), ScalarType::Float(to)) => {
            from.precision() <= to.precision() && exponent_bits(from) <= exponent_bits(to)
        }
        (ScalarType::Float(_), _) => false,
        (_, ScalarType::Float(to)) => magnitude_bits(from) <= to.precision(),
        _ => {
            magnitude_bits(from) <= magnitude_bits(to) && (from.is_unsigned() || !to.is_unsigned())
        }
    }
}

fn convert_of_convert(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let source = rewriter.operand(inner_twin(rewriter, op)?, 0);
    let (from, middle) =
        (number_type(rewriter, source)?, number_type(rewriter, rewriter.operand(op, 0))?);
    guard!(
        rewriter,
        "stablehlo.lossy-conversion",
        "the first conversion keeps every value",
        is_lossless(from, middle)
    )?;
    rewriter.set_operand(op, 0, source);
    Some(())
}

fn full_precision(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let operand = rewriter.operand(op, 0);
    let kind = rewriter.element_type(rewriter.type_of(operand)).float_kind()?;
    (int(rewriter, op, "mantissa_bits").ok()? >= i64::from(kind.precision() - 1)).then_some(())?;
    let keeps_range = int(rewriter, op, "exponent_bits").ok()? >= exponent_bits(kind).into();
    guard!(
        rewriter,
        "stablehlo.narrower-exponent",
        "the format has the operand's range",
        keeps_range
    )?;
    replace(rewriter, op, operand)
}
