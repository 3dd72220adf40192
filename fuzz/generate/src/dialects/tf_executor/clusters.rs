//! Tags some islands of finished graphs as TPU clusters.

use passfuzz_engine::dialects::tf_executor::*;
use passfuzz_engine::dialects::{tf, tpu};
use rustc_hash::FxHashSet;

use crate::prelude::*;

pub fn tag(g: &mut Generator) {
    let main = g.ir.top_level_ops().last();
    for graph in graphs_in(&g.ir, g.ir.root()) {
        let clusters: &[usize] =
            if g.ir.parent_op(graph) == main { &[1, 1, 1, 2] } else { &[0, 0, 0, 1] };
        for number in 0..g.choices.pick(clusters) {
            tag_cluster(g, graph, number);
        }
    }
}

/// Picks members from the top down. One that a path from another reaches through the host would make
/// a cycle, so that is rare.
fn tag_cluster(g: &mut Generator, graph: Op, number: usize) {
    let name = g.ir.string_attr(format!("cluster{number}"));
    let (density, allows_cycles) = (g.choices.pick(&[30, 60, 90]), g.choices.chance(6));
    let is_replicated = number > 0 || g.choices.chance(85);
    let (mut members, mut downstream) = (FxHashSet::default(), FxHashSet::default());
    for node in g.ir.ops(g.ir.body(graph, 0)).collect::<Vec<_>>() {
        let follows = |set: &FxHashSet<Op>| {
            edges_into(&g.ir, node).any(|(_, producer)| set.contains(&producer))
        };
        let (follows_member, follows_host) = (follows(&members), follows(&downstream));
        let is_boundary = |op| {
            [&tpu::REPLICATED_INPUT, &tpu::REPLICATED_OUTPUT, &tf::IDENTITY].contains(&g.ir.def(op))
        };
        let free = wrapped_op(&g.ir, node)
            .filter(|&op| g.ir.other_attrs(op).is_none() && !is_boundary(op));
        match free.filter(|_| (allows_cycles || !follows_host) && g.choices.chance(density)) {
            Some(op) if is_replicated && g.choices.chance(5) => {
                g.ir.set_attr(op, "_tpu_compilation_status", Some(name));
            }
            Some(op) => {
                g.ir.set_attr(op, tpu::COMPILE_DEVICE_TYPE, Some(g.ir.string_attr("TPU")));
                g.ir.set_attr(op, tpu::REPLICATION_INFO, is_replicated.then_some(name));
            }
            None => {
                downstream.extend((follows_member || follows_host).then_some(node));
                continue;
            }
        }
        members.insert(node);
    }
}
