//! TensorFlow's copies of the `quant` ops, which have only the generic syntax. Their `qcast` and
//! `dcast` may also go from a float type to itself.

use super::ops::{cast, ends, reversed, statistics, verify_conversion, verify_storage_cast};
use crate::prelude::*;

ops! {
    QCAST = cast("quantization.qcast", "rounds floats to a quantized type")
        .verify(|ir, op| verify_conversion_or_identity(ir, ends(ir, op)));
    DCAST = cast("quantization.dcast", "the floats that quantized values stand for")
        .verify(|ir, op| verify_conversion_or_identity(ir, reversed(ends(ir, op))));
    SCAST = cast("quantization.scast", "reads a quantized value as its storage integer, or the reverse")
        .verify(verify_storage_cast);
    STATS = statistics("quantization.stats");
}

fn verify_conversion_or_identity(ir: &Ir, types: [Type; 2]) -> Verified {
    let is_identity = types[0] == types[1] && ir.element_type(types[0]).float_kind().is_some();
    if is_identity { Ok(()) } else { verify_conversion(ir, types) }
}

/// Describes a `stats` op that records a minimum and a maximum for `value`.
pub fn stats(ir: &Ir, value: Value, range: [f64; 2]) -> OpState {
    let words = range.map(|end| Float::from_f64(FloatKind::F32, end).bits());
    let range = ir.dense_attr(ir.tensor_type(&[2], Type::F32), &words);
    OpState::new(&STATS).operands(&[value]).attr("layerStats", range).result(ir.type_of(value))
}
