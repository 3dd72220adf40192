//! Folds the product of a constant and a broadcast constant, however large.

use crate::dialects::func;
use crate::dialects::stablehlo::{BROADCAST_IN_DIM, MULTIPLY, fold_in_flavor};
use crate::prelude::*;
use crate::rewrite::Greedy;

pub(super) static PASS: Pass = Pass {
    anchor: Some(&func::FUNC),
    groups: &["fold-broadcast", "dce"],
    is_local: true,
    ..Pass::new(
        "constant-fold-broadcast-pass",
        "folds the product of a constant and a broadcast constant",
        |rewriter, function, _| Greedy::new(&[PATTERNS]).run(rewriter, function),
    )
};

patterns! {
    "fold-broadcast.expand", "turns a broadcast constant that multiplies a constant into one", [MULTIPLY] => expand;
    "fold-broadcast.product", "multiplies two constants", [MULTIPLY] => |rewriter, op| fold_in_flavor(rewriter, op, u64::MAX);
}

fn expand(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let broadcast = [0, 1].into_iter().find_map(|side| {
        rewriter.constant(rewriter.operand(op, 1 - side))?;
        rewriter.defined_by(rewriter.operand(op, side), &BROADCAST_IN_DIM)
    })?;
    fold_in_flavor(rewriter, broadcast, u64::MAX)
}
