//! Checks that definitions dominate their uses, and that sorted graphs are sorted.
//!
//! It walks each dominator tree and keeps the set of values in scope, where the engine answers
//! queries from a tree that it builds by another algorithm. So neither can hide a bug of the other.

use passfuzz_engine::define::{RegionKind, Traits};
use passfuzz_engine::ir::{Block, EntityRef, Ir, List, Op, Region, Value};
use passfuzz_engine::{Diagnostic, Violation};
use rustc_hash::FxHashMap;

/// The module must have passed [`verify_structure`](passfuzz_engine::verify_structure).
pub fn check_dominance(ir: &Ir) -> Result<(), Diagnostic> {
    Walk { ir, available: vec![0; ir.value_slots()], level: 1 }.regions_of(ir.root())
}

struct Walk<'a> {
    ir: &'a Ir,
    /// For each value that may be used here, the isolation level of its definition; otherwise 0.
    available: Vec<u32>,
    level: u32,
}

type Checked = Result<(), Diagnostic>;

impl Walk<'_> {
    #[inline]
    fn mark(&mut self, values: impl IntoIterator<Item = Value>, is_available: bool) {
        for value in values {
            self.available[value.index()] = if is_available { self.level } else { 0 };
        }
    }

    fn mark_results(&mut self, block: Block, is_available: bool) {
        let ir = self.ir;
        ir.ops(block).for_each(|op| self.mark(ir.results(op), is_available));
    }

    fn mark_block(&mut self, block: Block, is_available: bool) {
        self.mark(self.ir.arguments(block).iter().copied(), is_available);
        self.mark_results(block, is_available);
    }

    fn regions_of(&mut self, op: Op) -> Checked {
        let is_isolated = u32::from(self.ir.has_trait(op, Traits::ISOLATED));
        self.level += is_isolated;
        for &region in self.ir.regions(op) {
            match self.ir.single_block(region) {
                Some(block) => {
                    if self.ir.region_kind(region) == RegionKind::Graph {
                        self.mark_block(block, true);
                    }
                    self.block(block, true)?;
                    self.mark_block(block, false);
                }
                None => self.cfg(region)?,
            }
        }
        self.level -= is_isolated;
        Ok(())
    }

    /// Checks the ops of a block, and leaves its values available.
    fn block(&mut self, block: Block, is_reachable: bool) -> Checked {
        let ir = self.ir;
        self.mark(ir.arguments(block).iter().copied(), true);
        for op in ir.ops(block) {
            for (index, &value) in ir.operands(op).iter().enumerate() {
                // As in MLIR, code that cannot be reached may use any value in scope.
                if self.available[value.index()] != self.level
                    && (is_reachable || self.scope(value, op).is_none())
                {
                    return Err(self.violation(op, index));
                }
            }
            if !ir.regions(op).is_empty() {
                self.regions_of(op)?;
            }
            self.mark(ir.results(op), true);
        }
        Ok(())
    }

    fn cfg(&mut self, region: Region) -> Checked {
        let Some(entry) = self.ir.entry_block(region) else { return Ok(()) };
        let tree = DominatorTree::of(self.ir, entry);
        let mut pending = vec![(0, true)];
        while let Some((node, is_entering)) = pending.pop() {
            if is_entering {
                self.block(tree.blocks[node], true)?;
                pending.push((node, false));
                pending.extend(tree.children[node].iter().map(|&child| (child, true)));
            } else {
                self.mark_block(tree.blocks[node], false);
            }
        }
        let unreachable: Vec<_> =
            self.ir.blocks(region).filter(|block| !tree.numbers.contains_key(block)).collect();
        if !unreachable.is_empty() {
            self.ir.blocks(region).for_each(|block| self.mark_block(block, true));
            for block in unreachable {
                self.mark_results(block, false);
                self.block(block, false)?;
            }
            self.ir.blocks(region).for_each(|block| self.mark_block(block, false));
        }
        Ok(())
    }

    /// The region of `value`, if `user` is inside it with no isolated op in between.
    fn scope(&self, value: Value, user: Op) -> Option<Region> {
        let ir = self.ir;
        let home = ir.parent_region(ir.defining_block(value)?)?;
        let mut around =
            ir.ancestors(user).take_while(|&op| op == user || !ir.has_trait(op, Traits::ISOLATED));
        around
            .any(|op| ir.parent_block(op).and_then(|block| ir.parent_region(block)) == Some(home))
            .then_some(home)
    }

    fn violation(&self, op: Op, index: usize) -> Diagnostic {
        let kind =
            self.scope(self.ir.operand(op, index), op).map(|region| self.ir.region_kind(region));
        let (violation, problem) = match kind {
            Some(RegionKind::SortedGraph) => {
                (Violation::Order, "breaks the topological order of its graph")
            }
            _ => (Violation::Dominance, "does not dominate this use"),
        };
        Diagnostic { violation, ..self.ir.error(op, format!("operand #{index} {problem}")) }
    }
}

/// The reachable blocks of a region, numbered in depth-first pre-order.
struct DominatorTree {
    blocks: Vec<Block>,
    numbers: FxHashMap<Block, usize>,
    children: Vec<List<usize>>,
}

impl DominatorTree {
    /// By semidominators and nearest common ancestors (Georgiadis's Semi-NCA).
    fn of(ir: &Ir, entry: Block) -> Self {
        let (mut blocks, mut numbers, mut parents) = (Vec::new(), FxHashMap::default(), Vec::new());
        let mut predecessors: Vec<List<usize>> = Vec::new();
        let mut pending = vec![(entry, 0)];
        while let Some((block, from)) = pending.pop() {
            let number = *numbers.entry(block).or_insert(blocks.len());
            if number == blocks.len() {
                blocks.push(block);
                parents.push(from);
                predecessors.push(List::new());
                pending.extend(ir.block_successors(block).map(|next| (next, number)));
            }
            predecessors[number].push(from);
        }

        // `ancestors` is a forest over the nodes after `node`, with paths compressed; `least` is the
        // least semidominator on the compressed part of each path.
        let count = blocks.len();
        let (mut ancestors, mut least): (Vec<_>, Vec<_>) = (parents.clone(), (0..count).collect());
        let (mut semidominators, mut path) = (least.clone(), Vec::new());
        for node in (1..count).rev() {
            for &predecessor in &predecessors[node] {
                let mut top = predecessor;
                while top > node && ancestors[top] > node {
                    path.push(top);
                    top = ancestors[top];
                }
                while let Some(below) = path.pop() {
                    (least[below], ancestors[below]) =
                        (least[below].min(least[top]), ancestors[top]);
                    top = below;
                }
                semidominators[node] = semidominators[node].min(least[predecessor]);
            }
            least[node] = semidominators[node];
        }

        let (mut dominators, mut children) = (parents, vec![List::new(); count]);
        for node in 1..count {
            while dominators[node] > semidominators[node] {
                dominators[node] = dominators[dominators[node]];
            }
            children[dominators[node]].push(node);
        }
        Self { blocks, numbers, children }
    }
}
