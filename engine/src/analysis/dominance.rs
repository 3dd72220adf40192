//! Dominator trees, by the iterative algorithm of Cooper, Harvey and Kennedy.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::define::{RegionKind, Traits};
use crate::ir::{Block, Definition, Ir, List, Op, Region, Value};

impl Ir {
    /// The rule for a region's order. As in MLIR, the single block of an unknown op may be a graph.
    pub fn region_kind(&self, region: Region) -> RegionKind {
        let Some(owner) = self.region_owner(region) else { return RegionKind::Cfg };
        let regions = self.regions(owner);
        let index = regions.iter().take(self.def(owner).regions.len()).position(|&r| r == region);
        match self.def(owner).region_spec(index.unwrap_or(regions.len())) {
            Some(spec) => spec.kind,
            None if self.single_block(region).is_some() => RegionKind::Graph,
            None => RegionKind::Cfg,
        }
    }

    /// Whether the ops of `block` run in order, as opposed to being nodes of a graph.
    #[inline]
    pub fn is_sequential(&self, block: Block) -> bool {
        self.parent_region(block).is_some_and(|region| self.region_kind(region) == RegionKind::Cfg)
    }

    /// Whether `value` comes from a node of a graph. Using it then also makes the node around the
    /// user wait for that node, and share its fate.
    pub fn is_graph_edge(&self, value: Value) -> bool {
        let block = self.defining_op(value).and_then(|op| self.parent_block(op));
        block.is_some_and(|block| !self.is_sequential(block))
    }
}

/// The blocks that the entry of `region` reaches, each before its successors except along back edges.
pub fn reverse_post_order(ir: &Ir, region: Region) -> Vec<Block> {
    let Some(entry) = ir.entry_block(region) else { return Vec::new() };
    let (mut order, mut seen) = (Vec::new(), FxHashSet::from_iter([entry]));
    let mut path = vec![(entry, ir.block_successors(entry))];
    while let Some((block, successors)) = path.last_mut() {
        match successors.find(|&next| seen.insert(next)) {
            Some(next) => path.push((next, ir.block_successors(next))),
            None => {
                order.push(*block);
                path.pop();
            }
        }
    }
    order.reverse();
    order
}

#[derive(Default)]
struct Node {
    children: List<Block>,
    /// A pre-order number, and the end of the numbers in this subtree.
    subtree: std::ops::Range<u32>,
}

/// The dominator trees of all regions inside an op.
#[derive(Default)]
pub struct Dominance {
    /// Only blocks of regions that have several; `None` for those that cannot be reached.
    nodes: FxHashMap<Block, Option<Node>>,
}

impl Dominance {
    pub fn of(ir: &Ir, scope: Op) -> Self {
        let mut dominance = Self::default();
        for op in std::iter::once(scope).chain(ir.descendants(scope)) {
            for &region in ir.regions(op) {
                dominance.add_region(ir, region);
            }
        }
        dominance
    }

    /// The tree of one region, without the regions inside it.
    pub fn of_region(ir: &Ir, region: Region) -> Self {
        let mut dominance = Self::default();
        dominance.add_region(ir, region);
        dominance
    }

    /// Adds the tree of one more region.
    pub fn add_region(&mut self, ir: &Ir, region: Region) {
        if ir.blocks(region).nth(1).is_none() {
            return;
        }
        let order = reverse_post_order(ir, region);
        let parents = immediate_dominators(ir, &order);
        let mut sizes = vec![1; order.len()];
        for index in (1..order.len()).rev() {
            sizes[parents[index]] += sizes[index];
        }
        let mut nodes: Vec<Node> = order.iter().map(|_| Node::default()).collect();
        let mut next_free = vec![1; order.len()];
        nodes[0].subtree = 0..sizes[0];
        for index in 1..order.len() {
            let start = next_free[parents[index]];
            next_free[parents[index]] += sizes[index];
            next_free[index] = start + 1;
            nodes[index].subtree = start..start + sizes[index];
            nodes[parents[index]].children.push(order[index]);
        }
        self.nodes.extend(ir.blocks(region).map(|block| (block, None)));
        self.nodes.extend(order.into_iter().zip(nodes.into_iter().map(Some)));
    }

    pub fn is_reachable(&self, block: Block) -> bool {
        self.nodes.get(&block).is_none_or(Option::is_some)
    }

    /// The blocks that `block` immediately dominates.
    pub fn children(&self, block: Block) -> &[Block] {
        self.nodes.get(&block).and_then(Option::as_ref).map_or(&[], |node| &node.children)
    }

    /// Whether every path to `lower` passes `upper`. They must share a region.
    pub fn block_dominates(&self, upper: Block, lower: Block) -> bool {
        match (self.nodes.get(&upper), self.nodes.get(&lower)) {
            (Some(Some(upper)), Some(Some(lower))) => upper.subtree.contains(&lower.subtree.start),
            (_, Some(None)) => true,
            _ => upper == lower,
        }
    }

    /// `user` or the op around it in the region of `value`, unless an isolated op is in between.
    #[inline]
    pub fn visible_ancestor(&self, ir: &Ir, value: Value, mut user: Op) -> Option<Op> {
        let region = ir.parent_region(ir.defining_block(value)?)?;
        while ir.parent_region(ir.parent_block(user)?) != Some(region) {
            user = ir.parent_op(user).filter(|&op| !ir.has_trait(op, Traits::ISOLATED))?;
        }
        Some(user)
    }

    /// Whether `user` may have `value` as an operand.
    #[inline]
    pub fn dominates(&self, ir: &Ir, value: Value, user: Op) -> bool {
        let Some(user) = self.visible_ancestor(ir, value, user) else { return false };
        let (Some(home), Some(block)) = (ir.defining_block(value), ir.parent_block(user)) else {
            return false;
        };
        match ir.definition(value) {
            Definition::Result(op, _) if home == block => {
                ir.is_before(op, user)
                    || ir.parent_region(block).map(|r| ir.region_kind(r)) == Some(RegionKind::Graph)
            }
            _ => home == block || self.block_dominates(home, block),
        }
    }
}

/// For each block of a reverse post-order, the position of its immediate dominator.
fn immediate_dominators(ir: &Ir, order: &[Block]) -> Vec<usize> {
    const UNKNOWN: usize = usize::MAX;
    let positions: FxHashMap<Block, usize> = order.iter().copied().zip(0..).collect();
    let mut predecessors = vec![List::new(); order.len()];
    for (index, &block) in order.iter().enumerate() {
        for successor in ir.block_successors(block) {
            predecessors[positions[&successor]].push(index);
        }
    }
    let mut parents = vec![UNKNOWN; order.len()];
    parents[0] = 0;
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for index in 1..order.len() {
            // Deepest first, so that the walks up a long chain of predecessors add up to one.
            let known =
                predecessors[index].iter().rev().copied().filter(|&p| parents[p] != UNKNOWN);
            let common = known.reduce(|mut a, mut b| {
                while a != b {
                    if a > b { a = parents[a] } else { b = parents[b] }
                }
                a
            });
            let common = common.unwrap_or(UNKNOWN);
            changed |= std::mem::replace(&mut parents[index], common) != common;
        }
    }
    parents
}
