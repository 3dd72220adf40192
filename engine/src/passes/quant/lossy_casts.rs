//! Drops the rounding and clamping of a `dcast` of a `qcast`, as MLIR's `canonicalize` does.

use crate::dialects::quant::{DCAST, copies, is_qcast};
use crate::prelude::*;
use crate::rewrite::Greedy;

pub(super) static PASS: Pass = Pass {
    groups: &["lossy-casts", "dce"],
    contract: super::BOUNDED,
    ..Pass::new(
        "quant-fold-lossy-casts",
        "replaces a dcast of a qcast with the value before it was rounded",
        |rewriter, scope, _| Greedy::new(&[PATTERNS]).run(rewriter, scope),
    )
};

patterns! {
    "lossy-casts.cancel", "cancels a dcast of a qcast", [DCAST, copies::DCAST] => cancel;
}

/// The quantized type fixes the float type on both sides, so there is nothing to compare.
fn cancel(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let qcast =
        rewriter.defining_op(rewriter.operand(op, 0)).filter(|&op| is_qcast(rewriter, op))?;
    rewriter.replace_op(op, &[rewriter.operand(qcast, 0)]);
    Some(())
}
