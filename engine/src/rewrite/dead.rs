//! Erasing ops that nothing needs.

use super::Site;
use crate::analysis::is_removable;
use crate::prelude::*;

/// Whether `op` is needed for nothing but its results.
pub(super) fn is_dispensable(rewriter: &Rewriter, op: Op) -> bool {
    let is_structural = rewriter.has_trait(op, Traits::TERMINATOR)
        || rewriter.successors(op).len() > 0
        || rewriter.results(op).is_empty() && rewriter.symbol_name(op).is_some();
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
    !rewriter.has_used_results(op) && is_dispensable(rewriter, op) && may_drop_inputs(rewriter, op)
}

/// Whether the graph node around `op`, if any, would wait for the same nodes without it.
pub(super) fn may_drop_inputs(rewriter: &Rewriter, op: Op) -> bool {
    let is_edge = |value| is_last_link(rewriter, op, value);
    let keeps_edges = match rewriter.regions(op) {
        [] => !rewriter.operands(op).iter().copied().any(is_edge),
        _ => !rewriter.inputs(op).any(is_edge),
    };
    guard!(
        rewriter,
        "dce.keeps-graph-edge",
        "an op inside a graph node is not that node's last use of another",
        keeps_edges
    )
    .is_some()
}

/// Whether only `op` makes the graph node around it depend on `value`.
fn is_last_link(ir: &Ir, op: Op, value: Value) -> bool {
    let graph = ir.defining_block(value).filter(|&block| ir.parent_block(op) != Some(block));
    let node =
        graph.filter(|_| ir.is_graph_edge(value)).and_then(|graph| ir.ancestor_in(graph, op));
    let Some(node) = node else { return false };
    let is_other_link = |user| ir.encloses(node, user) && !ir.encloses(op, user);
    // Either list would do, and either may be long. In step they end with the shorter.
    let members = std::iter::once(node).chain(ir.descendants(node));
    !ir.users(value).zip(members).any(|(user, member)| {
        is_other_link(user) || ir.operands(member).contains(&value) && is_other_link(member)
    })
}

static ERASE: &Site = step!("dce.erase", "erases ops whose results are not used");

/// If `op` is dead, erases it and the ops that only it kept alive, in a step of the group `dce`.
#[inline]
pub fn erase_if_dead(rewriter: &mut Rewriter, op: Op) -> Result<bool, PassError> {
    if !is_dead(rewriter, op) {
        return Ok(false);
    }
    erase_with_producers(rewriter, op);
    rewriter.commit(ERASE).map(|()| true)
}

/// Erases those of `ops` that are dead, in one step.
pub(super) fn erase_all_dead(rewriter: &mut Rewriter, ops: &[Op]) -> PassResult {
    for &op in ops.iter().rev() {
        if rewriter.is_attached(op) && is_dead(rewriter, op) {
            erase_with_producers(rewriter, op);
        }
    }
    rewriter.commit_if_edited(ERASE)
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
