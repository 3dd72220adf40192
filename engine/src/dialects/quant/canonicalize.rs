//! Casts that undo each other without loss. A `dcast` of a `qcast` rounds and clamps, so it stays.

use super::{DCAST, QCAST, SCAST, copies};
use crate::prelude::*;

patterns! {
    "quant.scast-of-scast", "cancels two storage casts", [SCAST, copies::SCAST] =>
        |rewriter, op| cancel(rewriter, op, rewriter.def(op));
    "quant.qcast-of-dcast", "cancels the quantization of a dequantized value", [QCAST] =>
        |rewriter, op| cancel(rewriter, op, &DCAST);
}

/// Replaces `op` with the operand of the `inverse` op that feeds it.
fn cancel(rewriter: &mut Rewriter, op: Op, inverse: &'static OpDef) -> Option<()> {
    let original = rewriter.operand(rewriter.defined_by(rewriter.operand(op, 0), inverse)?, 0);
    guard!(
        rewriter,
        "quant.same-type",
        "two casts cancel only if they end in the type, and so the scale, that they start from",
        rewriter.type_of(original) == rewriter.type_of(rewriter.result(op, 0))
    )?;
    rewriter.replace_op(op, &[original]);
    Some(())
}
