//! Simplifying regions of several blocks, whatever dialect their branches are of.

use rustc_hash::{FxHashMap, FxHashSet};

use super::dead::is_dispensable;
use crate::analysis::reverse_post_order;
use crate::prelude::*;

/// The place that each block had in a reverse post-order of its region.
///
/// A loop can become unreachable at any step. Values are only forwarded from lower to higher
/// ranks, so that even there no op comes to use its own result.
pub(super) type BlockRanks = SecondaryMap<Block, u32>;

/// Erases unreachable blocks, then the block arguments and ops that only feed each other.
pub(super) fn simplify_region(
    rewriter: &mut Rewriter,
    region: Region,
    ranks: &mut BlockRanks,
) -> PassResult {
    let order = reverse_post_order(rewriter, region);
    rewriter.blocks(region).for_each(|block| ranks[block] = 0);
    order.iter().zip(1..).for_each(|(&block, rank)| ranks[block] = rank);
    let unreachable: List<_> = rewriter.blocks(region).filter(|&block| ranks[block] == 0).collect();
    erase_unreachable(rewriter, &unreachable)?;
    if order.iter().skip(1).any(|&block| !rewriter.arguments(block).is_empty()) {
        erase_dead_arguments(rewriter, &order)?;
    }
    Ok(())
}

fn erase_unreachable(rewriter: &mut Rewriter, blocks: &[Block]) -> PassResult {
    blocks.iter().for_each(|&block| rewriter.erase_block(block));
    rewriter.commit_if_edited(step!("greedy.unreachable", "erases blocks that cannot be reached"))
}

/// Erases those of `targets` that have lost their last predecessor, and what only they lead to.
/// If that leaves a loop which uses their values, all of it waits for [`simplify_region`].
pub(super) fn erase_orphans(rewriter: &mut Rewriter, targets: &[Block]) -> PassResult {
    let mut lost_edges = FxHashMap::<Block, usize>::default();
    let mut orphans = Vec::new();
    for &block in targets {
        let is_orphan =
            rewriter.parent_region(block).is_some() && rewriter.incoming_edges(block) == 0;
        if is_orphan && lost_edges.insert(block, 0).is_none() {
            orphans.push(block);
        }
    }
    let mut visited = 0;
    while let Some(&block) = orphans.get(visited) {
        visited += 1;
        for next in rewriter.block_successors(block) {
            let lost = lost_edges.entry(next).or_default();
            *lost += 1;
            if *lost == rewriter.incoming_edges(next) {
                orphans.push(next);
            }
        }
    }
    let is_orphan = |block| lost_edges.get(&block) == Some(&rewriter.incoming_edges(block));
    let is_in_orphan =
        |user| rewriter.ancestors(user).filter_map(|op| rewriter.parent_block(op)).any(is_orphan);
    let is_self_contained = orphans.iter().all(|&block| {
        let results = rewriter.ops(block).flat_map(|op| rewriter.results(op));
        let values = rewriter.arguments(block).iter().copied().chain(results);
        values.flat_map(|value| rewriter.users(value)).all(is_in_orphan)
    });
    if is_self_contained { erase_unreachable(rewriter, &orphans) } else { Ok(()) }
}

/// Hands values straight to the blocks that only `branch` leads to, and absorbs the target of a
/// plain jump.
pub(super) fn follow_branch(
    rewriter: &mut Rewriter,
    branch: Op,
    ranks: &BlockRanks,
) -> Result<bool, PassError> {
    let Some(block) = rewriter.parent_block(branch) else { return Ok(false) };
    if rewriter.def(branch).effects != Effects::None || ranks[block] == 0 {
        return Ok(false);
    }
    let is_jump =
        rewriter.successors(branch).len() == 1 && rewriter.own_operands(branch).is_empty();
    let is_private = |&(target, ref passed): &(Block, std::ops::Range<usize>)| {
        ranks[block] < ranks[target]
            && (is_jump || !passed.is_empty())
            && guard!(
                rewriter,
                "greedy.only-predecessor",
                "a block takes over the values of a branch only if no other leads to it",
                rewriter.incoming_edges(target) == 1
            )
            .is_some()
    };
    let edges: List<_> = rewriter.successor_ranges(branch).filter(is_private).collect();
    let Some(&(first_target, _)) = edges.first() else { return Ok(false) };
    let mut is_forwarded = vec![false; rewriter.operands(branch).len()];
    for (target, passed) in edges {
        for (argument, index) in List::from(rewriter.arguments(target)).into_iter().zip(passed) {
            rewriter.replace_uses(argument, rewriter.operand(branch, index));
            is_forwarded[index] = true;
        }
        rewriter.retain_arguments(target, |_| false);
    }
    if is_jump {
        rewriter.erase(branch);
        rewriter.move_ops(first_target, Position::End(block));
        rewriter.erase_block(first_target);
        rewriter.commit(step!("greedy.merge-blocks", "appends a block to its only predecessor"))?;
    } else {
        rewriter.retain_operands(branch, |index| !is_forwarded[index]);
        rewriter.commit(step!(
            "greedy.forward-arguments",
            "replaces the arguments of a block with what its only predecessor passes"
        ))?;
    }
    Ok(true)
}

/// The values and ops of one region that something observable depends on.
#[derive(Default)]
struct Liveness {
    values: FxHashSet<Value>,
    ops: FxHashSet<Op>,
}

impl Liveness {
    fn of(rewriter: &Rewriter, blocks: &[Block]) -> Self {
        let (mut live, mut pending) = (Self::default(), Vec::new());
        let mut incoming = FxHashMap::<Value, List<Value>>::default();
        for op in blocks.iter().flat_map(|&block| rewriter.ops(block)) {
            if is_dispensable(rewriter, op) {
                continue;
            }
            live.ops.insert(op);
            let is_unknown = rewriter.has_trait(op, Traits::UNKNOWN);
            if is_unknown || rewriter.successors(op).len() == 0 {
                pending.extend(rewriter.inputs(op));
                pending.extend(rewriter.successors(op).flat_map(|to| rewriter.arguments(to)));
                continue;
            }
            pending.extend(rewriter.own_operands(op));
            for (target, passed) in rewriter.successor_ranges(op) {
                for (&argument, index) in rewriter.arguments(target).iter().zip(passed) {
                    incoming.entry(argument).or_default().push(rewriter.operand(op, index));
                }
            }
        }
        let region = rewriter.parent_region(blocks[0]);
        let is_local =
            |op| rewriter.parent_block(op).and_then(|b| rewriter.parent_region(b)) == region;
        while let Some(value) = pending.pop() {
            match rewriter.defining_op(value) {
                Some(op) if is_local(op) && live.ops.insert(op) => {
                    pending.extend(rewriter.inputs(op))
                }
                None if live.values.insert(value) => {
                    pending.extend(incoming.remove(&value).unwrap_or_default());
                }
                _ => {}
            }
        }
        live
    }
}

/// `blocks` are all those of a region, its entry first.
fn erase_dead_arguments(rewriter: &mut Rewriter, blocks: &[Block]) -> PassResult {
    let live = Liveness::of(rewriter, blocks);
    let liveness = |ir: &Ir, block| -> List<bool> {
        ir.arguments(block).iter().map(|argument| live.values.contains(argument)).collect()
    };
    if !blocks[1..].iter().any(|&block| liveness(rewriter, block).contains(&false)) {
        return Ok(());
    }
    for op in blocks.iter().flat_map(|&block| rewriter.ops(block)).collect::<Vec<_>>() {
        if !live.ops.contains(&op) {
            rewriter.erase(op);
        } else if rewriter.successors(op).len() > 0 && !rewriter.has_trait(op, Traits::UNKNOWN) {
            let own = rewriter.own_operands(op).iter().map(|_| true);
            let passed = rewriter.successors(op).flat_map(|target| liveness(rewriter, target));
            let is_kept: Vec<_> = own.chain(passed).collect();
            rewriter.retain_operands(op, |index| is_kept[index]);
        }
    }
    for &block in &blocks[1..] {
        let is_kept = liveness(rewriter, block);
        rewriter.retain_arguments(block, |index| is_kept[index]);
    }
    rewriter.commit(step!(
        "greedy.dead-arguments",
        "erases block arguments that nothing observable depends on"
    ))
}
