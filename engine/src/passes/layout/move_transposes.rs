//! Moves transposes across ops that allow it, and cancels those that meet their inverse.
//!
//! One sweep in the direction of the movement visits each op once. A transpose that crosses an op
//! lands next to the ops that the sweep visits later, so it travels as far as it can.

use super::hoist::hoist;
use super::sink::sink;
use super::transpose::{Transpose, bypass, undone_by};
use crate::dialects::func;
use crate::prelude::*;

/// No more transposes than this cross one op, which keeps a long run of them from costing
/// quadratic time.
const MOST_CROSSINGS: usize = 8;

pub(super) const FOLDS_INTO_OPS: PassOption =
    PassOption { name: "fold-transpose-in-ops", default: "true", choices: &["true", "false"] };

pub(super) static PASS: Pass = Pass {
    anchor: Some(&func::FUNC),
    options: &[
        PassOption { name: "direction", default: "begin", choices: &["begin", "end"] },
        FOLDS_INTO_OPS,
    ],
    groups: &["transposes"],
    is_local: true,
    ..Pass::new(
        "tf-move-transposes",
        "moves transposes towards the beginning or the end, and cancels inverse pairs",
        |rewriter, function, options| match options.get("direction") {
            "begin" => towards_begin(rewriter, function),
            _ => towards_end(rewriter, function, options),
        },
    )
};

pub(super) fn towards_begin(rewriter: &mut Rewriter, function: Op) -> PassResult {
    for op in super::ops_to_visit(rewriter, function).into_iter().rev() {
        for _ in 0..MOST_CROSSINGS {
            let Some(()) = hoist(rewriter, op) else { break };
            rewriter.commit(step!("transposes.hoist", "moves a transpose above an op"))?;
        }
    }
    super::ops_to_visit(rewriter, function).into_iter().try_for_each(|op| cancel(rewriter, op))
}

pub(super) fn towards_end(
    rewriter: &mut Rewriter,
    function: Op,
    options: &PassOptions,
) -> PassResult {
    let folds_into_ops = options.get(FOLDS_INTO_OPS.name) == "true";
    for op in super::ops_to_visit(rewriter, function) {
        cancel(rewriter, op)?;
        for _ in 0..MOST_CROSSINGS {
            let Some(step) = sink(rewriter, op, folds_into_ops) else { break };
            rewriter.commit(step)?;
        }
    }
    Ok(())
}

/// Bypasses a transpose that does nothing, or that undoes the one before it. Both stay behind.
fn cancel(rewriter: &mut Rewriter, op: Op) -> PassResult {
    let Some(original) = undone(rewriter, op) else { return Ok(()) };
    bypass(rewriter, op, original);
    rewriter.commit(step!("transposes.cancel", "bypasses transposes that have no effect"))
}

fn undone(rewriter: &Rewriter, op: Op) -> Option<Value> {
    let outer = Transpose::of(rewriter, op).filter(|_| rewriter.has_used_results(op))?;
    if outer.permutation.is_identity() {
        return Some(outer.input);
    }
    undone_by(rewriter, outer.input, &outer.permutation).map(|inner| inner.input)
}
