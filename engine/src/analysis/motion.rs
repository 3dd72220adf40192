//! May this op move there? The one answer for passes that reorder a sequential block.
//!
//! An op must stay below the ops whose results it uses, at any depth of its regions, and on its own
//! side of each op that it conflicts with. Any order that keeps both means the same.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Resource, SideEffects};
use crate::guard;
use crate::ir::Position::{After, Before};
use crate::ir::{Block, Ir, List, Op};
use crate::rewrite::Rewriter;

/// What stands in the way of a move. A pass turns each field into a guard.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Obstacles {
    /// A use would come above its definition.
    pub data: bool,
    /// Two conflicting ops would change places.
    pub conflict: bool,
}

/// The order that the ops of one block must keep. It stays right across legal moves.
///
/// Data edges are read from the IR. Conflict edges join only the nearest ops, so there are few; any
/// two conflicting ops have a path of them.
pub struct Dependences {
    block: Block,
    above: FxHashMap<Op, List<Op>>,
    below: FxHashMap<Op, List<Op>>,
    /// The op that took the place of each fused one.
    fused: FxHashMap<Op, Op>,
}

impl Dependences {
    pub fn of(ir: &Ir, effects: &mut SideEffects, block: Block) -> Self {
        let (above, below, fused) = Default::default();
        let mut dependences = Self { block, above, below, fused };
        // The last write and the reads since. Unknown effects write `None`, and all others read it.
        let mut histories = FxHashMap::<Option<Resource>, (Option<Op>, List<Op>)>::default();
        for op in ir.ops(block) {
            let footprint = effects.of(ir, op);
            if footprint.is_empty() {
                continue;
            }
            let known = footprint.accesses.iter().map(|(&found, &writes)| (Some(found), writes));
            let mut earlier = List::new();
            for (resource, writes) in known.chain([(None, footprint.is_unknown)]) {
                let (last_write, reads) = histories.entry(resource).or_default();
                earlier.extend(*last_write);
                if writes {
                    earlier.append(reads);
                    *last_write = Some(op);
                } else {
                    reads.push(op);
                }
            }
            earlier.sort_unstable();
            earlier.dedup();
            earlier.iter().for_each(|&above| dependences.below.entry(above).or_default().push(op));
            dependences.above.insert(op, earlier);
        }
        dependences
    }

    /// The ops of the block whose results `op` uses, with repeats.
    pub fn producers(&self, ir: &Ir, op: Op) -> impl Iterator<Item = Op> {
        let producers = ir.inputs(op).filter_map(|value| ir.defining_op(value));
        producers.filter(|&producer| ir.parent_block(producer) == Some(self.block))
    }

    /// The ops of the block that use a result of `op` or hold an op that does, with repeats.
    pub fn users(&self, ir: &Ir, op: Op) -> impl Iterator<Item = Op> {
        let users = ir.results(op).flat_map(|result| ir.users(result));
        users.filter_map(|user| ir.ancestor_in(self.block, user))
    }

    /// The nearest ops above `op` that it conflicts with.
    pub fn conflicts_above(&self, op: Op) -> impl Iterator<Item = Op> {
        self.neighbours(&self.above, op)
    }

    /// The nearest ops below `op` that it conflicts with.
    pub fn conflicts_below(&self, op: Op) -> impl Iterator<Item = Op> {
        self.neighbours(&self.below, op)
    }

    fn neighbours(&self, edges: &FxHashMap<Op, List<Op>>, op: Op) -> impl Iterator<Item = Op> {
        let latest = |&old: &Op| std::iter::successors(Some(old), |op| self.fused.get(op).copied());
        let ops = edges.get(&op).into_iter().flatten().filter_map(move |old| latest(old).last());
        ops.filter(move |&other| other != op)
    }

    /// What keeps `op` from moving up past the ops that `is_crossed` picks.
    pub fn to_rise(&self, ir: &Ir, op: Op, is_crossed: impl Fn(Op) -> bool) -> Obstacles {
        Obstacles {
            data: self.producers(ir, op).any(&is_crossed),
            conflict: self.conflicts_above(op).any(&is_crossed),
        }
    }

    /// What keeps `op` from moving down past the ops that `is_crossed` picks.
    pub fn to_sink(&self, ir: &Ir, op: Op, is_crossed: impl Fn(Op) -> bool) -> Obstacles {
        Obstacles {
            data: self.users(ir, op).any(&is_crossed),
            conflict: self.conflicts_below(op).any(&is_crossed),
        }
    }

    /// What keeps `op` from moving to just above `anchor`, another op of the block.
    pub fn to_move_before(&self, ir: &Ir, op: Op, anchor: Op) -> Obstacles {
        if ir.is_before(op, anchor) {
            self.to_sink(ir, op, |other| ir.is_before(other, anchor))
        } else {
            self.to_rise(ir, op, |other| !ir.is_before(other, anchor))
        }
    }

    /// Records that the new op `whole` does all that `parts` did.
    pub fn fuse(&mut self, parts: &[Op], whole: Op) {
        for edges in [&mut self.above, &mut self.below] {
            let joined = parts.iter().filter_map(|part| edges.remove(part)).flatten().collect();
            edges.insert(whole, joined);
        }
        self.fused.extend(parts.iter().map(|&part| (part, whole)));
    }
}

/// Orders ops of one block so that a heap gives the topmost first.
struct Topmost<'a>(&'a Ir, Op);

impl Ord for Topmost<'_> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.is_before(self.1, other.1).cmp(&self.0.is_before(other.1, self.1))
    }
}

impl PartialOrd for Topmost<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Topmost<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.1 == other.1
    }
}

impl Eq for Topmost<'_> {}

impl Ir {
    /// Sorts ops of one block into the order that they have there.
    pub fn sort_by_position(&self, ops: &mut [Op]) {
        ops.sort_unstable_by_key(|&op| Reverse(Topmost(self, op)));
    }
}

/// The ops that one kind of edge leads to from a [`Gathering`].
#[derive(Default)]
struct Frontier<'a> {
    pending: BinaryHeap<Topmost<'a>>,
    /// Those that wait for a displaced op, and so cannot become members.
    blocked: FxHashSet<Op>,
}

impl<'a> Frontier<'a> {
    fn extend(&mut self, ir: &'a Ir, ops: impl Iterator<Item = Op>, is_blocked: bool) {
        for op in ops {
            self.pending.push(Topmost(ir, op));
            self.blocked.extend(is_blocked.then_some(op));
        }
    }

    fn is_clear_above(&self, op: Op) -> bool {
        self.pending.peek().is_none_or(|top| !top.0.is_before(top.1, op))
    }
}

/// Plans to bring ops of a block together at the last of them. The ops in between that depend on one
/// are displaced to below that place; the others stay. It visits only ops that depend on a member.
///
/// Its guards are in the group `motion`.
pub struct Gathering<'a, 'ir> {
    rewriter: &'a Rewriter<'ir>,
    dependences: &'a Dependences,
    members: Vec<Op>,
    displaced: Vec<Op>,
    seen: FxHashSet<Op>,
    users: Frontier<'a>,
    conflicts: Frontier<'a>,
}

/// The outcome of a [`Gathering`]. Both lists are in block order.
pub struct Gathered {
    pub members: Vec<Op>,
    pub displaced: Vec<Op>,
}

impl<'a, 'ir> Gathering<'a, 'ir> {
    pub fn new(rewriter: &'a Rewriter<'ir>, dependences: &'a Dependences) -> Self {
        let (members, displaced, seen, users, conflicts) = Default::default();
        Self { rewriter, dependences, members, displaced, seen, users, conflicts }
    }

    /// What keeps `next`, which is below all members, from joining them: a path from one to it
    /// through another op. The last edge of the path gives its kind.
    pub fn obstacles(&mut self, next: Op) -> Obstacles {
        self.advance(next, &mut { usize::MAX });
        Obstacles {
            data: self.users.blocked.contains(&next),
            conflict: self.conflicts.blocked.contains(&next),
        }
    }

    /// Does the search for [`Self::obstacles`] at one unit of `budget` an edge, and tells whether that
    /// was enough.
    pub fn advance(&mut self, next: Op, budget: &mut usize) -> bool {
        while *budget > 0 {
            let Some(op) = self.next_dependent_above(next) else { return true };
            *budget -= 1;
            if self.seen.insert(op) {
                self.displaced.push(op);
                self.follow(op, true);
            }
        }
        false
    }

    /// Adds the op that [`Self::obstacles`] was last asked about.
    pub fn add(&mut self, member: Op) {
        self.seen.insert(member);
        self.members.push(member);
        self.follow(member, false);
    }

    pub fn finish(self) -> Gathered {
        let Self { rewriter: ir, members, mut displaced, .. } = self;
        displaced.retain(|&op| members.last().is_some_and(|&last| ir.is_before(op, last)));
        ir.sort_by_position(&mut displaced);
        Gathered { members, displaced }
    }

    fn next_dependent_above(&mut self, next: Op) -> Option<Op> {
        let users = guard!(
            self.rewriter,
            "motion.user-left-above",
            "no op stays above an op whose result it uses",
            self.users.is_clear_above(next),
        );
        let conflicts = guard!(
            self.rewriter,
            "motion.conflict-left-above",
            "no op stays above an earlier op that it conflicts with",
            self.conflicts.is_clear_above(next),
        );
        let frontier = match (users, conflicts) {
            (None, _) => &mut self.users,
            (_, None) => &mut self.conflicts,
            _ => return None,
        };
        frontier.pending.pop().map(|top| top.1)
    }

    fn follow(&mut self, op: Op, is_displaced: bool) {
        let ir: &'a Ir = self.rewriter;
        self.users.extend(ir, self.dependences.users(ir, op), is_displaced);
        self.conflicts.extend(ir, self.dependences.conflicts_below(op), is_displaced);
    }
}

impl Gathered {
    /// Makes the members adjacent, at the place of the last.
    pub fn apply(&self, rewriter: &mut Rewriter) {
        let Some((&last, others)) = self.members.split_last() else { return };
        others.iter().for_each(|&member| rewriter.move_op(member, Before(last)));
        self.displaced.iter().rev().for_each(|&op| rewriter.move_op(op, After(last)));
    }
}
