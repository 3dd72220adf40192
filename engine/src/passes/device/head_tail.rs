//! Moves the host ops at the start and the end of a cluster to launches above and below it.

use rustc_hash::FxHashSet;

use super::host_device::host_device;
use super::outline::{reconnect, wrap};
use crate::analysis::{Dependences, SideEffects};
use crate::dialects::{builtin, tf_device, tpu};
use crate::prelude::*;

pub(super) static PASS: Pass = Pass {
    anchor: Some(&builtin::MODULE),
    groups: &["head-tail"],
    ..Pass::new(
        "tf-extract-head-tail-outside-compilation",
        "moves the host ops at both ends of a cluster out of it",
        run,
    )
};

fn run(rewriter: &mut Rewriter, module: Op, _: &PassOptions) -> PassResult {
    let ops = rewriter.post_order(module);
    let metadata = ops.iter().filter(|&&op| rewriter.is(op, &tpu::REPLICATE_METADATA));
    let unformed: FxHashSet<_> = metadata.map(|&op| rewriter.enclosing_function(op)).collect();
    // Before formation a value that passes through a cluster or a launch is that of replica 0.
    let is_formed = |&&cluster: &&Op| {
        let is_formed = !unformed.contains(&rewriter.enclosing_function(cluster));
        guard!(
            rewriter,
            "head-tail.unformed",
            "no op of its function still waits for a cluster",
            is_formed
        )
        .is_some()
    };
    let clusters = ops.iter().filter(|&&op| rewriter.is(op, &tf_device::CLUSTER));
    let clusters: Vec<_> = clusters.filter(is_formed).copied().collect();
    // A cluster needs a host only if something is extracted, which shows along the way.
    rewriter.all_or_nothing(|rewriter| {
        let mut effects = SideEffects::new(tpu::role);
        clusters.iter().try_for_each(|&cluster| extract(rewriter, &mut effects, module, cluster))
    })
}

fn extract(
    rewriter: &mut Rewriter,
    effects: &mut SideEffects,
    module: Op,
    cluster: Op,
) -> PassResult {
    let is_marked = |&op: &Op| {
        rewriter.attr(op, tpu::OUTSIDE_COMPILATION).is_some()
            && !rewriter.has_trait(op, Traits::TERMINATOR)
    };
    let marked: Vec<_> = rewriter.ops(rewriter.body(cluster, 0)).filter(is_marked).collect();
    if !marked.is_empty() {
        let dependences = Dependences::of(rewriter, effects, rewriter.body(cluster, 0));
        let mut moved = FxHashSet::default();
        let head: Vec<_> = (marked.iter().copied())
            .filter(|&op| {
                joins_head(rewriter, &dependences, &moved, op).is_some() && moved.insert(op)
            })
            .collect();
        moved.insert(rewriter.terminator(rewriter.body(cluster, 0)));
        let mut tail: Vec<_> = (marked.iter().copied().rev())
            .filter(|&op| {
                !moved.contains(&op)
                    && joins_tail(rewriter, &dependences, &moved, op).is_some()
                    && moved.insert(op)
            })
            .collect();
        tail.reverse();
        for (ops, position, step) in [
            (
                head,
                Position::Before(cluster),
                step!("head-tail.head", "moves the head above its cluster"),
            ),
            (
                tail,
                Position::After(cluster),
                step!("head-tail.tail", "moves the tail below its cluster"),
            ),
        ] {
            if !ops.is_empty() {
                let host = host_device(rewriter, module, cluster)
                    .map_err(|error| rewriter.error(cluster, error))?;
                ops.iter().for_each(|&op| rewriter.set_attr(op, tpu::OUTSIDE_COMPILATION, None));
                let launch =
                    OpState::new(&tf_device::LAUNCH).attr("device", rewriter.string_attr(host));
                wrap(rewriter, position, launch, &ops);
                reconnect(rewriter, cluster, is_bypassed);
                rewriter.commit(step)?;
            }
        }
    }
    reconnect(rewriter, cluster, is_bypassed);
    rewriter.commit_if_edited(step!(
        "head-tail.bypass",
        "bypasses results that forward an outside value"
    ))
}

/// A value from another node of a graph makes the island around the cluster wait, even if unused.
fn is_bypassed(ir: &Ir, value: Value) -> bool {
    !ir.is_graph_edge(value)
}

fn joins_head(
    rewriter: &Rewriter,
    dependences: &Dependences,
    head: &FxHashSet<Op>,
    op: Op,
) -> Option<()> {
    let obstacles = dependences.to_rise(rewriter, op, |other| !head.contains(&other));
    guard!(
        rewriter,
        "head-tail.operand-stays",
        "all that it uses is outside or in the head",
        !obstacles.data
    )?;
    guard!(
        rewriter,
        "head-tail.conflict-above",
        "every earlier op that it conflicts with is in the head",
        !obstacles.conflict
    )
}

fn joins_tail(
    rewriter: &Rewriter,
    dependences: &Dependences,
    tail: &FxHashSet<Op>,
    op: Op,
) -> Option<()> {
    let obstacles = dependences.to_sink(rewriter, op, |other| !tail.contains(&other));
    guard!(
        rewriter,
        "head-tail.user-stays",
        "each user is the terminator or in the tail",
        !obstacles.data
    )?;
    guard!(
        rewriter,
        "head-tail.conflict-below",
        "every later op that it conflicts with is in the tail",
        !obstacles.conflict
    )
}
