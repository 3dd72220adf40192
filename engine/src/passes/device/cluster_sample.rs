//! Clustering by policy, with a sample policy.

use super::policy::{Constraint, create_cluster, find_clusters};
use crate::dialects::{func, tf, tf_device};
use crate::prelude::*;

pub(super) static PASS: Pass = Pass {
    anchor: Some(&func::FUNC),
    options: &[PassOption { name: "min-cluster-size", default: "2", choices: &[] }],
    groups: &["policy"],
    ..Pass::new("cluster-ops-by-policy", "clusters the pure ops that a sample policy accepts", run)
};

fn run(rewriter: &mut Rewriter, function: Op, options: &PassOptions) -> PassResult {
    let least = options.number("min-cluster-size");
    let mut pending: Vec<_> = rewriter.child_blocks(function).collect();
    while let Some(block) = pending.pop() {
        if rewriter.is_sequential(block) {
            let clusters = find_clusters(rewriter, block, &[&sample], |_| true);
            for cluster in clusters.iter().filter(|cluster| cluster.ops.len() as i64 >= least) {
                create_cluster(rewriter, cluster, "sample");
                rewriter.commit(step!("policy.cluster", "moves ops into a new cluster"))?;
            }
        }
        // The regions of an unknown op may be graphs, and a cluster of a policy is finished.
        let is_open = |&op: &Op| {
            let is_finished =
                rewriter.is(op, &tf_device::CLUSTER) && rewriter.attr(op, "policy").is_some();
            !is_finished && !rewriter.has_trait(op, Traits::UNKNOWN)
        };
        pending
            .extend(rewriter.ops(block).filter(is_open).flat_map(|op| rewriter.child_blocks(op)));
    }
    Ok(())
}

/// Suits a compiler that specializes on shapes, and computes nothing else ahead of time.
fn sample(ir: &Ir, op: Op, results: &[Option<Constraint>]) -> Option<List<Option<Constraint>>> {
    let is_any = |defs: &[&'static OpDef]| defs.contains(&ir.def(op));
    let needed = results.iter().copied().max().flatten();
    if is_any(&[&tf::SHAPE]) {
        // Its value is the shape of its operand, and its length the rank.
        let constraint =
            if needed == Some(Constraint::Value) { Constraint::Shape } else { Constraint::Rank };
        Some([needed.map(|_| constraint)].into_iter().collect())
    } else if needed == Some(Constraint::Value) {
        None
    } else if is_any(&[&tf::NEG, &tf::ADD_V2, &tf::SUB, &tf::MUL]) {
        Some(ir.operands(op).iter().map(|_| needed).collect())
    } else if is_any(&[&tf::RESHAPE, &tf::TRANSPOSE, &tf::SUM]) {
        Some([needed, Some(Constraint::Value)].into_iter().collect())
    } else {
        (is_any(&[&tf::IF_REGION]) && needed.is_none()).then(List::new)
    }
}
