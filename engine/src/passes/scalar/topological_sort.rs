//! Puts the nodes of each graph region below the nodes that they use, as far as cycles allow.

use crate::prelude::*;
use crate::rewrite::TopologicalOrder;

pub(super) static PASS: Pass = Pass {
    groups: &["topological-sort"],
    is_local: true,
    ..Pass::new("topological-sort", "sorts the nodes of graph regions", run)
};

fn run(rewriter: &mut Rewriter, scope: Op, _: &PassOptions) -> PassResult {
    // The region of an unknown op may be a graph, but may as well be a sequence with effects.
    let owners = std::iter::once(scope).chain(rewriter.descendants(scope));
    let known = owners.filter(|&op| !rewriter.has_trait(op, Traits::UNKNOWN));
    let blocks = known.flat_map(|op| rewriter.child_blocks(op));
    for block in blocks.filter(|&block| !rewriter.is_sequential(block)).collect::<Vec<_>>() {
        let nodes = rewriter.ops(block).filter(|&op| !rewriter.has_trait(op, Traits::TERMINATOR));
        let nodes: Vec<_> = nodes.collect();
        if let Some(&first) = nodes.first() {
            TopologicalOrder::of(rewriter, &nodes, |_, _| false).apply(rewriter, first);
            rewriter.commit_if_edited(step!("topological-sort.graph", "sorts one graph"))?;
        }
    }
    Ok(())
}
