//! Common subexpression elimination: an op gives way to an equal one that dominates it.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHashSet, FxHasher};
use smallvec::SmallVec;

use crate::analysis::{Dominance, has_no_effects, is_removable};
use crate::prelude::*;
use crate::rewrite::erase_if_dead;

pub(super) static PASS: Pass = Pass {
    groups: &["cse", "dce"],
    is_local: true,
    ..Pass::new("cse", "merges ops that compute the same, and erases dead ones", run)
};

/// How many earlier ops with the same hash are tried, which keeps the pass linear.
const MAX_CANDIDATES: usize = 16;

fn run(rewriter: &mut Rewriter, scope: Op, _: &PassOptions) -> PassResult {
    Eliminator::default().visit_regions(rewriter, scope)
}

#[derive(Clone, Copy)]
struct Seen {
    op: Op,
    /// How many ops with effects had been passed before it.
    writes: u32,
    /// The entry before it with the same hash.
    previous: Option<u32>,
}

/// The ops seen so far inside one isolated op.
#[derive(Default)]
struct Table {
    latest: FxHashMap<u64, u32>,
    seen: Vec<Seen>,
}

#[derive(Default)]
struct Eliminator {
    table: Table,
    /// Emptied tables, kept for their memory.
    spare_tables: Vec<Table>,
    /// The blocks that dominate or enclose the current one.
    open_blocks: FxHashSet<Block>,
    writes: u32,
}

impl Eliminator {
    fn visit_regions(&mut self, rewriter: &mut Rewriter, op: Op) -> PassResult {
        for index in 0..rewriter.regions(op).len() {
            let region = rewriter.region(op, index);
            let dominance = Dominance::of_region(rewriter, region);
            let mut pending: List<Block> = rewriter.entry_block(region).into_iter().collect();
            // A block comes up twice: before and after those that it dominates.
            while let Some(block) = pending.pop() {
                if self.open_blocks.insert(block) {
                    self.visit_block(rewriter, block)?;
                    pending.push(block);
                    pending.extend(dominance.children(block).iter().rev().copied());
                } else {
                    self.open_blocks.remove(&block);
                }
            }
        }
        Ok(())
    }

    fn visit_isolated(&mut self, rewriter: &mut Rewriter, op: Op) -> PassResult {
        let outer = std::mem::replace(&mut self.table, self.spare_tables.pop().unwrap_or_default());
        self.visit_regions(rewriter, op)?;
        let mut inner = std::mem::replace(&mut self.table, outer);
        // Clearing takes as long as the table once was, so one huge function must not set its size.
        inner.latest.clear();
        inner.latest.shrink_to(4 * inner.seen.len());
        inner.seen.clear();
        self.spare_tables.push(inner);
        Ok(())
    }

    fn visit_block(&mut self, rewriter: &mut Rewriter, block: Block) -> PassResult {
        for op in rewriter.ops(block).collect::<SmallVec<[Op; 16]>>() {
            if !rewriter.is_attached(op) || erase_if_dead(rewriter, op)? {
                continue;
            }
            if rewriter.has_trait(op, Traits::ISOLATED) {
                self.visit_isolated(rewriter, op)?;
            } else if !rewriter.regions(op).is_empty() {
                self.visit_regions(rewriter, op)?;
            }
            let writes = !is_removable(rewriter, op);
            if !rewriter.results(op).is_empty() && rewriter.next_op(op).is_some() {
                self.merge_or_record(rewriter, op)?;
            }
            self.writes += u32::from(writes);
        }
        Ok(())
    }

    fn merge_or_record(&mut self, rewriter: &mut Rewriter, op: Op) -> PassResult {
        let (hash, seen) = (hash_of(rewriter, op), &self.table.seen);
        let previous = self.table.latest.get(&hash).copied();
        let twin = std::iter::successors(previous, |&index| seen[index as usize].previous)
            .take(MAX_CANDIDATES)
            .map(|index| seen[index as usize])
            .find(|twin| rewriter.is_attached(twin.op) && are_equal(rewriter, twin.op, op));
        if let Some(twin) = twin.filter(|&twin| self.may_reuse(rewriter, twin, op).is_some()) {
            rewriter.replace_op(op, &rewriter.results(twin.op).to_list());
            return rewriter
                .commit(step!("cse.merge", "replaces an op with an equal one above it"));
        }
        self.table.latest.insert(hash, seen.len() as u32);
        self.table.seen.push(Seen { op, writes: self.writes, previous });
        Ok(())
    }

    fn may_reuse(&self, rewriter: &Rewriter, twin: Seen, op: Op) -> Option<()> {
        let block = rewriter.parent_block(twin.op)?;
        let dominates = self.open_blocks.contains(&block);
        guard!(rewriter, "cse.dominates", "the op that stays dominates the other", dominates)?;
        if has_no_effects(rewriter, op) {
            return Some(());
        }
        let only_reads = rewriter.only_reads(op);
        guard!(rewriter, "cse.no-effects", "the ops write and allocate nothing", only_reads)?;
        let is_undisturbed = rewriter.parent_block(op) == Some(block)
            && rewriter.is_sequential(block)
            && twin.writes == self.writes;
        (!only_reads).then_some(()).or_else(|| {
            guard!(
                rewriter,
                "cse.no-write-between",
                "nothing can write between two reads",
                is_undisturbed
            )
        })
    }
}

fn is_commutative(ir: &Ir, op: Op) -> bool {
    ir.has_trait(op, Traits::COMMUTATIVE) && ir.operands(op).len() == 2
}

/// Equal for ops that are equal but for optional attributes such as flags.
fn hash_of(ir: &Ir, op: Op) -> u64 {
    fn add_shape(ir: &Ir, op: Op, hasher: &mut FxHasher) {
        (ir.def(op), ir.other_attrs(op)).hash(hasher);
        ir.results(op).for_each(|result| ir.type_of(result).hash(hasher));
        let properties = ir.def(op).attrs.iter().zip(ir.properties(op));
        properties.filter(|(spec, _)| spec.is_required).for_each(|(_, value)| value.hash(hasher));
    }
    let mut hasher = FxHasher::default();
    add_shape(ir, op, &mut hasher);
    match *ir.operands(op) {
        [a, b] if is_commutative(ir, op) => (a.min(b), a.max(b)).hash(&mut hasher),
        _ => ir.operands(op).hash(&mut hasher),
    }
    for block in ir.child_blocks(op) {
        for inner in ir.ops(block) {
            add_shape(ir, inner, &mut hasher);
            let operands = ir.operands(inner).iter();
            operands
                .filter(|&&v| ir.defining_block(v) != Some(block))
                .for_each(|v| v.hash(&mut hasher));
        }
    }
    hasher.finish()
}

fn are_equal(rewriter: &Rewriter, first: Op, second: Op) -> bool {
    Matcher { rewriter, renamed: FxHashMap::default() }.ops(first, second)
}

/// Compares ops up to the names of the values defined inside them.
struct Matcher<'a, 'r> {
    rewriter: &'a Rewriter<'r>,
    renamed: FxHashMap<Value, Value>,
}

impl Matcher<'_, '_> {
    fn ops(&mut self, first: Op, second: Op) -> bool {
        let ir = self.rewriter;
        let rename = |value| self.renamed.get(value).unwrap_or(value);
        let (operands, others) = (ir.operands(first).iter().map(rename), ir.operands(second));
        let has_same_shape = ir.def(first) == ir.def(second)
            && (operands.clone().eq(others)
                || is_commutative(ir, first) && operands.rev().eq(others))
            && ir.name(first) == ir.name(second)
            && ir.other_attrs(first) == ir.other_attrs(second)
            && ir
                .results(first)
                .map(|v| ir.type_of(v))
                .eq(ir.results(second).map(|v| ir.type_of(v)))
            && ir.regions(first).len() == ir.regions(second).len();
        has_same_shape
            && guard!(
                ir,
                "cse.same-attributes",
                "the ops have the same attributes, flags included",
                ir.properties(first) == ir.properties(second)
            )
            .is_some()
            && ir.regions(first).iter().zip(ir.regions(second)).all(|(&a, &b)| self.regions(a, b))
    }

    fn regions(&mut self, first: Region, second: Region) -> bool {
        let ir = self.rewriter;
        let (Some(first), Some(second)) = (ir.single_block(first), ir.single_block(second)) else {
            return ir.entry_block(first).is_none() && ir.entry_block(second).is_none();
        };
        let (arguments, others) = (ir.arguments(first), ir.arguments(second));
        self.renamed.extend(arguments.iter().copied().zip(others.iter().copied()));
        ir.types_of(arguments) == ir.types_of(others)
            && ir.ops(first).count() == ir.ops(second).count()
            && ir.ops(first).zip(ir.ops(second)).all(|(a, b)| {
                self.renamed.extend(ir.results(a).zip(ir.results(b)));
                self.ops(a, b)
            })
    }
}
