//! What both coarsenings share: ordering groups of islands, and making one island of each.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::liveness::Liveness;
use crate::dialects::tf_executor::*;
use crate::prelude::*;
use crate::rewrite::TopologicalOrder;

/// The edges among the nodes of a graph, by position and without the fetch.
///
/// The vertices after the nodes are frames. Each follows its Enters and precedes its Exits, because
/// a loop whose result fed one of its own Enters would wait for ever.
pub struct Topology {
    pub nodes: Vec<Op>,
    pub vertices: usize,
    pub edges: Vec<(usize, usize)>,
}

impl Topology {
    pub fn of(ir: &Ir, graph: Op, liveness: &Liveness) -> Self {
        let nodes: Vec<_> = ir.ops(ir.body(graph, 0)).filter(|&op| !ir.is(op, &FETCH)).collect();
        let positions: FxHashMap<Op, usize> = nodes.iter().copied().zip(0..).collect();
        let (mut edges, mut frames) = (Vec::with_capacity(2 * nodes.len()), FxHashMap::default());
        for (index, &node) in nodes.iter().enumerate() {
            edges.extend(edges_into(ir, node).map(|(_, producer)| (positions[&producer], index)));
            let mut frame_of = |condition| {
                let fresh = nodes.len() + frames.len();
                *frames.entry(liveness.frame(condition)).or_insert(fresh)
            };
            if ir.is(node, &ENTER) {
                edges.push((index, frame_of(liveness.of_value(ir, ir.result(node, 0)))));
            } else if ir.is(node, &EXIT) {
                edges.push((frame_of(liveness.activity(node).condition), index));
            }
        }
        Self { vertices: nodes.len() + frames.len(), nodes, edges }
    }

    /// Sorts the groups that `leaders` puts each vertex in, as near to the order written as edges
    /// allow. Groups that are on a cycle or below one are left out.
    pub fn sort(&self, leaders: &[usize]) -> Vec<usize> {
        let is_sorted = |&(from, to): &(usize, usize)| leaders[from] <= leaders[to];
        if self.vertices == self.nodes.len() && self.edges.iter().all(is_sorted) {
            return (0..self.vertices).filter(|&vertex| leaders[vertex] == vertex).collect();
        }
        let mut consumers = vec![List::<usize>::new(); self.vertices];
        let mut waits = vec![0usize; self.vertices];
        let between_groups = self.edges.iter().map(|&(from, to)| (leaders[from], leaders[to]));
        for (from, to) in between_groups.filter(|(from, to)| from != to) {
            consumers[from].push(to);
            waits[to] += 1;
        }
        let rank = |vertex: usize| Reverse((vertex < self.nodes.len(), vertex));
        let is_ready = |&vertex: &usize| leaders[vertex] == vertex && waits[vertex] == 0;
        let mut ready: BinaryHeap<_> = (0..self.vertices).filter(is_ready).map(rank).collect();
        let mut order = Vec::with_capacity(self.vertices);
        while let Some(Reverse((_, vertex))) = ready.pop() {
            order.push(vertex);
            for &consumer in &consumers[vertex] {
                waits[consumer] -= 1;
                if waits[consumer] == 0 {
                    ready.push(rank(consumer));
                }
            }
        }
        order
    }

    /// Arranges the groups in the `order` of their leaders, and fuses each.
    pub fn fuse(&self, rewriter: &mut Rewriter, leaders: &[usize], order: &[usize]) -> PassResult {
        let mut groups = vec![List::<Op>::new(); self.vertices];
        self.nodes.iter().zip(leaders).for_each(|(&node, &leader)| groups[leader].push(node));
        if groups.iter().all(|group| group.len() < 2) {
            return Ok(());
        }
        let ops = order.iter().flat_map(|&leader| &groups[leader]).copied().collect();
        TopologicalOrder { ops, is_acyclic: true }.apply(rewriter, self.nodes[0]);
        rewriter
            .commit_if_edited(step!("islands.arrange", "brings islands together that will fuse"))?;
        for group in groups.iter().filter(|group| group.len() > 1) {
            fuse_islands(rewriter, group);
            rewriter.commit(step!("islands.fuse", "makes one island of several"))?;
        }
        Ok(())
    }
}

/// Replaces consecutive islands with one that runs their bodies in order.
fn fuse_islands(rewriter: &mut Rewriter, members: &[Op]) {
    let (first, inside) = (members[0], members.iter().copied().collect::<FxHashSet<Op>>());
    let graph = rewriter.parent_block(first).expect("an island is in a graph");
    let is_inside =
        |ir: &Ir, op| ir.ancestor_in(graph, op).is_some_and(|node| inside.contains(&node));
    let (mut controls, mut seen) = (Vec::new(), FxHashSet::default());
    let (mut escaping, mut unused) = (Vec::new(), Vec::new());
    for &member in members {
        let is_external = |&&control: &&Value| {
            rewriter.defining_op(control).is_none_or(|op| !inside.contains(&op))
        };
        controls.extend(
            rewriter.operands(member).iter().filter(is_external).filter(|&&c| seen.insert(c)),
        );
        for (output, value) in
            outputs_of(rewriter, member).zip(List::from_slice(yielded(rewriter, member)))
        {
            rewriter.replace_uses_if(output, value, |ir, usage| is_inside(ir, usage.op));
            if rewriter.is_used(output) {
                escaping.push((output, value));
            } else if rewriter.defining_block(value) == Some(graph) {
                unused.push((output, value));
            }
        }
    }
    keep_captures(rewriter, members, unused, &mut escaping);

    let fused = rewriter.create_island(Position::Before(first), &controls, |rewriter, end| {
        for &member in members {
            rewriter.inline_block(rewriter.body(member, 0), end, &[]);
        }
        escaping.iter().map(|&(_, value)| value).collect()
    });
    for ((old, _), new) in escaping.into_iter().zip(rewriter.results(fused)) {
        rewriter.replace_uses(old, new);
    }
    for &member in members.iter().rev() {
        rewriter.replace_uses(control_of(rewriter, member), control_of(rewriter, fused));
        rewriter.erase(member);
    }
}

/// Goes on yielding each of the `unused` outputs whose yield is all that makes the fused island wait
/// for a value of the graph.
fn keep_captures(
    rewriter: &Rewriter,
    members: &[Op],
    unused: Vec<(Value, Value)>,
    kept: &mut Vec<(Value, Value)>,
) {
    if unused.is_empty() {
        return;
    }
    let bodies = members.iter().flat_map(|&member| rewriter.descendants(member));
    let used = bodies.filter(|&op| !rewriter.is(op, &YIELD)).flat_map(|op| rewriter.operands(op));
    let mut captured: FxHashSet<Value> =
        used.copied().chain(kept.iter().map(|pair| pair.1)).collect();
    for (output, value) in unused {
        let may_drop = guard!(
            rewriter,
            "islands.keeps-captures",
            "an island that stops yielding a value still waits for it",
            !captured.insert(value)
        );
        kept.extend(may_drop.is_none().then_some((output, value)));
    }
}
