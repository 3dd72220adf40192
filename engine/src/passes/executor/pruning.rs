//! Erases the nodes that the fetch does not need, which never run.

use crate::dialects::func;
use crate::dialects::tf_executor::*;
use crate::prelude::*;

pub(super) static PASS: Pass = Pass {
    anchor: Some(&func::FUNC),
    groups: &["prune"],
    is_local: true,
    ..Pass::new("tf-executor-graph-pruning", "erases the nodes that the fetch does not need", run)
};

fn run(rewriter: &mut Rewriter, function: Op, _: &PassOptions) -> PassResult {
    let is_main = rewriter.string_value(function, "sym_name") == Some("main");
    for graph in graphs_in(rewriter, function) {
        let fetch = fetch_of(rewriter, graph);
        // An imported graph has no fetch yet: its user may still ask for any node.
        if is_main
            && rewriter.operands(fetch).is_empty()
            && rewriter.attr(function, "tf.entry_function").is_none()
        {
            continue;
        }
        let needed = needed_by(rewriter, [fetch]);
        let mut next = rewriter.previous_op(fetch);
        while let Some(node) = next {
            next = rewriter.previous_op(node);
            let is_idle = !rewriter.has_used_results(node)
                && guard!(
                    rewriter,
                    "prune.not-needed",
                    "a node with no used result feeds no later iteration of a loop that runs",
                    !needed.contains(&node)
                )
                .is_some();
            if is_idle {
                rewriter.erase(node);
            }
        }
        rewriter.commit_if_edited(step!("prune.graph", "erases the idle nodes of one graph"))?;
    }
    Ok(())
}
