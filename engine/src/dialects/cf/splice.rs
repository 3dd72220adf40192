//! Opening up a block, so that the blocks of a region can take the place of an op.
//!
//! Splitting moves the ops below, so go through a block from the bottom up to stay linear.

use super::BR;
use crate::prelude::*;

pub fn jump(target: Block, arguments: &[Value]) -> OpState {
    OpState::new(&BR).successor(target, arguments)
}

/// Gives `Some(())` if the region around `op` may have more blocks. Its group is `splice`.
#[must_use]
pub fn may_split(rewriter: &Rewriter, op: Op) -> Option<()> {
    let block = rewriter.parent_block(op).filter(|&block| rewriter.is_sequential(block))?;
    let specs = rewriter.def(rewriter.block_owner(block)?).regions;
    let takes_blocks = specs.iter().all(|spec| !spec.is_single_block);
    guard!(
        rewriter,
        "splice.region-takes-blocks",
        "a block is split only in a region that may have several",
        takes_blocks
    )
}

/// Moves the ops below `op` to a new block, whose arguments replace the results of `op`.
pub fn split_at(rewriter: &mut Rewriter, op: Op) -> Block {
    let rest = rewriter.split_block(rewriter.next_op(op).expect("a terminator follows the op"));
    for result in rewriter.results(op) {
        let argument = rewriter.add_argument(rest, rewriter.type_of(result));
        rewriter.replace_uses(result, argument);
    }
    rest
}

/// Moves the blocks of `region` to follow `above`, turns each `exit` op that ends one into a jump to
/// `target`, and gives the first block. An empty region gives `target`.
pub fn splice_region(
    rewriter: &mut Rewriter,
    region: Region,
    above: Block,
    exit: &'static OpDef,
    target: Block,
) -> Block {
    let blocks: List<Block> = rewriter.blocks(region).collect();
    for &block in &blocks {
        let last = rewriter.terminator(block);
        if rewriter.is(last, exit) {
            rewriter.replace_with_new(last, jump(target, rewriter.operands(last)));
        }
    }
    rewriter.move_blocks_after(region, above);
    blocks.first().copied().unwrap_or(target)
}
