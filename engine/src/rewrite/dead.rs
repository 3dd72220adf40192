//! Erasing ops that nothing needs.

use crate::analysis::is_removable;
use crate::prelude::*;

/// Whether `op` is needed for nothing but its results.
pub(super) fn is_dispensable(rewriter: &Rewriter, op: Op) -> bool {
    let is_structural = rewriter.has_trait(op, Traits::TERMINATOR)
        || rewriter.successors(op).len() > 0
        || rewriter.symbol_name(op).is_some();
    !is_structural
        && guard!(
            rewriter,
            "dce.no-effects",
            "an op with unused results does nothing else that can be observed",
            is_removable(rewriter, op)
        )
        .is_some()
}

#[inline]
fn is_dead(rewriter: &Rewriter, op: Op) -> bool {
    !rewriter.has_used_results(op) && is_dispensable(rewriter, op)
}

/// If `op` is dead, erases it and the ops that only it kept alive, in a step of the group `dce`.
#[inline]
pub fn erase_if_dead(rewriter: &mut Rewriter, op: Op) -> Result<bool, PassError> {
    if !is_dead(rewriter, op) {
        return Ok(false);
    }
    erase_with_producers(rewriter, op);
    rewriter.commit(step!("dce.erase", "erases ops whose results are not used")).map(|()| true)
}

fn erase_with_producers(rewriter: &mut Rewriter, op: Op) {
    let mut orphaned = List::<Value>::new();
    let mut next = Some(op);
    while let Some(op) = next {
        orphaned.extend_from_slice(rewriter.operands(op));
        rewriter.erase(op);
        next = std::iter::from_fn(|| orphaned.pop())
            .filter(|&value| !rewriter.is_used(value))
            .filter_map(|value| rewriter.defining_op(value))
            .find(|&producer| rewriter.is_attached(producer) && is_dead(rewriter, producer));
    }
}
