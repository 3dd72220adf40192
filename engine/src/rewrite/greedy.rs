//! Applies patterns until none is left to apply.
//!
//! Each isolated op is handled on its own, in rounds. A round tidies blocks, dead ops and constants,
//! visits every op from the top, and revisits those that the rewriter's journal names. The round that
//! rewrites nothing is the last.

use std::collections::VecDeque;

use super::blocks::{self, BlockRanks};
use super::constants::{ConstantPool, fold};
use super::dead::{erase_all_dead, may_drop_inputs};
use super::{Site, erase_if_dead};
use crate::analysis::reverse_post_order;
use crate::prelude::*;

const MAX_ROUNDS: usize = 32;
const STEPS_PER_OP: u64 = 64;

/// What the greedy driver does besides erasing dead ops.
///
/// A pass that runs it lists the group `dce`, and `greedy` too if it sets any of the flags.
#[derive(Clone, Copy)]
pub struct Greedy<'a> {
    /// Tried in order, before any registered pattern.
    pub patterns: &'a [&'a [Pattern]],
    /// Whether to apply the registry's patterns.
    pub canonicalizes: bool,
    /// Whether to apply the registry's folders, and to merge and hoist constants.
    pub folds: bool,
    /// Whether to erase unreachable blocks and dead block arguments, and to merge blocks.
    pub simplifies_regions: bool,
}

impl<'a> Greedy<'a> {
    /// Everything that the registry knows.
    pub const CANONICALIZE: Self =
        Self { patterns: &[], canonicalizes: true, folds: true, simplifies_regions: true };

    /// Only the given patterns.
    pub const fn new(patterns: &'a [&'a [Pattern]]) -> Self {
        Self { patterns, canonicalizes: false, folds: false, simplifies_regions: false }
    }

    /// Rewrites the ops inside `scope`, and warns if they do not settle.
    pub fn run(&self, rewriter: &mut Rewriter, scope: Op) -> PassResult {
        let Tables { worklist, ranks } = std::mem::take(&mut rewriter.greedy_tables);
        let constants = ConstantPool::default();
        let mut driver = Driver { config: self, worklist, ranks, constants, has_graph: false };
        let result = driver.settle(rewriter, scope);
        if result.is_ok() {
            rewriter.greedy_tables = Tables { worklist: driver.worklist, ranks: driver.ranks };
        }
        rewriter.keep_journal(false);
        result
    }
}

/// The tables that are as large as the module. The rewriter keeps them from run to run, or a run on
/// each of many functions would take quadratic time.
#[derive(Default)]
pub(super) struct Tables {
    worklist: Worklist,
    ranks: BlockRanks,
}

#[derive(Default)]
struct Worklist {
    urgent: Vec<Op>,
    /// Ops with regions. Looking at one may take as long as its body is, so they wait until the
    /// edits inside have died down.
    deferred: VecDeque<Op>,
    is_listed: SecondaryMap<Op, bool>,
}

impl Worklist {
    #[inline]
    fn push(&mut self, ir: &Ir, op: Op) {
        if ir.is_attached(op) && !std::mem::replace(&mut self.is_listed[op], true) {
            if ir.regions(op).is_empty() {
                self.urgent.push(op);
            } else {
                self.deferred.push_back(op);
            }
        }
    }

    #[inline]
    fn pop(&mut self) -> Option<Op> {
        let op = self.urgent.pop().or_else(|| self.deferred.pop_front())?;
        self.is_listed[op] = false;
        Some(op)
    }
}

/// What lies inside an op, short of the insides of isolated ops.
#[derive(Default)]
struct Contents {
    /// Definitions before their uses, where the region has such an order.
    ops: Vec<Op>,
    isolated: Vec<Op>,
    branching: Vec<Region>,
    has_graph: bool,
}

impl Contents {
    fn of(ir: &Ir, scope: Op) -> Self {
        let mut contents = Self::default();
        contents.add_regions(ir, scope);
        contents
    }

    fn add_regions(&mut self, ir: &Ir, owner: Op) {
        for &region in ir.regions(owner) {
            if let Some(block) = ir.single_block(region) {
                self.add_block(ir, block);
            } else if ir.entry_block(region).is_some() {
                self.branching.push(region);
                reverse_post_order(ir, region).into_iter().for_each(|b| self.add_block(ir, b));
            }
        }
    }

    fn add_block(&mut self, ir: &Ir, block: Block) {
        for op in ir.ops(block) {
            self.ops.push(op);
            if ir.has_trait(op, Traits::ISOLATED) {
                self.isolated.push(op);
            } else if !ir.regions(op).is_empty() {
                self.has_graph |= ir.child_blocks(op).any(|block| !ir.is_sequential(block));
                self.add_regions(ir, op);
            }
        }
    }
}

struct Driver<'a> {
    config: &'a Greedy<'a>,
    worklist: Worklist,
    ranks: BlockRanks,
    constants: ConstantPool,
    has_graph: bool,
}

impl Driver<'_> {
    fn settle(&mut self, rewriter: &mut Rewriter, scope: Op) -> PassResult {
        for _ in 0..MAX_ROUNDS {
            rewriter.keep_journal(false);
            let contents = Contents::of(rewriter, scope);
            for &op in &contents.isolated {
                self.settle(rewriter, op)?;
            }
            self.has_graph = contents.has_graph;
            self.tidy(rewriter, &contents)?;
            let start = rewriter.steps();
            if !self.sweep(rewriter, scope, contents.ops)? {
                break;
            } else if rewriter.steps() == start {
                return Ok(());
            }
        }
        rewriter.warn(scope, "did not converge: its patterns keep finding rewrites");
        Ok(())
    }

    fn tidy(&mut self, rewriter: &mut Rewriter, contents: &Contents) -> PassResult {
        rewriter.keep_journal(false);
        if self.config.simplifies_regions {
            for &region in &contents.branching {
                blocks::simplify_region(rewriter, region, &mut self.ranks)?;
            }
        }
        erase_all_dead(rewriter, &contents.ops)?;
        if self.config.folds { self.constants.gather(rewriter, &contents.ops) } else { Ok(()) }
    }

    /// Visits `ops` and all that their rewrites affect. Gives false if it ran out of steps.
    fn sweep(
        &mut self,
        rewriter: &mut Rewriter,
        scope: Op,
        mut ops: Vec<Op>,
    ) -> Result<bool, PassError> {
        let limit = rewriter.steps() + STEPS_PER_OP * (ops.len() as u64 + STEPS_PER_OP);
        ops.reverse();
        ops.iter().for_each(|&op| self.worklist.is_listed[op] = true);
        self.worklist.urgent = ops;
        rewriter.keep_journal(true);
        while let Some(op) = self.worklist.pop() {
            if op == scope || !rewriter.is_attached(op) {
                continue;
            }
            let (steps, parent) = (rewriter.steps(), rewriter.parent_op(op));
            self.visit(rewriter, op)?;
            if rewriter.steps() > limit {
                self.worklist = Worklist::default();
                return Ok(false);
            } else if rewriter.steps() > steps {
                self.follow_journal(rewriter, parent);
            }
        }
        Ok(true)
    }

    fn follow_journal(&mut self, rewriter: &mut Rewriter, parent: Option<Op>) {
        let worklist = &mut self.worklist;
        let start = worklist.urgent.len();
        rewriter.drain_journal(|ir, op| {
            worklist.push(ir, op);
            // The patterns of an op with regions look at what those yield.
            if ir.has_trait(op, Traits::TERMINATOR)
                && let Some(owner) = ir.parent_op(op)
            {
                worklist.push(ir, owner);
            }
        });
        worklist.urgent[start..].reverse();
        if let Some(parent) = parent {
            worklist.push(rewriter, parent);
        }
    }

    /// Applies the first rewrite that fits `op`.
    fn visit(&mut self, rewriter: &mut Rewriter, op: Op) -> PassResult {
        // The next round erases all unused constants in one step.
        let is_pooled = self.config.folds && rewriter.has_trait(op, Traits::CONSTANT);
        if is_pooled && !rewriter.has_used_results(op) || erase_if_dead(rewriter, op)? {
            return Ok(());
        }
        let mut targets = List::<Block>::new();
        if rewriter.successors(op).len() > 0 && self.config.simplifies_regions {
            if blocks::follow_branch(rewriter, op, &self.ranks)? {
                return Ok(());
            }
            targets.extend(rewriter.successors(op));
        }
        if self.has_graph && !may_drop_inputs(rewriter, op) {
            return Ok(());
        }
        let first_new = rewriter.op_slots();
        let Some(step) = self.rewrite(rewriter, op) else { return Ok(()) };
        if self.config.folds {
            for index in first_new..rewriter.op_slots() {
                self.constants.adopt(rewriter, Op::new(index));
            }
        }
        rewriter.commit(step)?;
        if targets.is_empty() { Ok(()) } else { blocks::erase_orphans(rewriter, &targets) }
    }

    /// Folds `op` or applies a pattern to it, and gives the step that is to be committed.
    fn rewrite(&self, rewriter: &mut Rewriter, op: Op) -> Option<&'static Site> {
        if self.config.folds
            && let Some(step) = fold(rewriter, op)
        {
            return Some(step);
        }
        let def = rewriter.def(op);
        let own = self.config.patterns.iter().copied().flatten();
        let registered =
            rewriter.registry().patterns().get(def).filter(|_| self.config.canonicalizes);
        let mut apply = |pattern: &Pattern| {
            let step = (pattern.apply)(rewriter, op).map(|()| pattern.step);
            let is_sound = step.is_some() || !rewriter.has_uncommitted_edits();
            assert!(is_sound, "{:?} declined after an edit", pattern.step);
            step
        };
        let applied = own.filter(|pattern| pattern.roots.contains(&def)).find_map(&mut apply);
        applied.or_else(|| registered?.iter().copied().find_map(apply))
    }
}
