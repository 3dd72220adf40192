//! Edits to where ops and blocks sit.

use super::{Block, Ir, Op, Region};

/// The gap between the order numbers of appended ops.
const STRIDE: u64 = 1 << 10;

/// The order number before the first op of a new block, which leaves room to prepend.
const ORIGIN: u64 = 1 << 30;

/// A place for an op.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    Before(Op),
    After(Op),
    Start(Block),
    End(Block),
}

impl Ir {
    /// Puts `op` at `position`, taking it out of its block first if it is in one.
    pub fn move_op(&mut self, op: Op, position: Position) {
        if position == Position::Before(op) || position == Position::After(op) {
            return;
        }
        self.detach(op);
        let block_of = |anchor| self.parent_block(anchor).expect("the anchor is in a block");
        let (block, previous, next) = match position {
            Position::Before(anchor) => (block_of(anchor), self.previous_op(anchor), Some(anchor)),
            Position::After(anchor) => (block_of(anchor), Some(anchor), self.next_op(anchor)),
            Position::Start(block) => (block, None, self.first_op(block)),
            Position::End(block) => (block, self.last_op(block), None),
        };
        let data = &mut self.ops[op];
        (data.block, data.previous, data.next) = (Some(block), previous, next);
        self.link_ops(block, previous, Some(op));
        self.link_ops(block, Some(op), next);
        self.assign_order(block, op);
        self.touch(op);
    }

    /// Takes `op` out of its block. It keeps its operands and uses.
    pub fn detach(&mut self, op: Op) {
        let data = &mut self.ops[op];
        if let Some(block) = data.block.take() {
            let (previous, next) = (data.previous.take(), data.next.take());
            self.link_ops(block, previous, next);
            self.revision += 1;
        }
    }

    #[inline]
    fn link_ops(&mut self, block: Block, previous: Option<Op>, next: Option<Op>) {
        match previous {
            Some(previous) => self.ops[previous].next = next,
            None => self.blocks[block].first = next,
        }
        match next {
            Some(next) => self.ops[next].previous = previous,
            None => self.blocks[block].last = previous,
        }
    }

    /// Numbers a newly placed op. Where there is no gap it spreads out the ops below, as far as the
    /// first that leaves a gap of their count squared, which keeps repeated insertion cheap.
    fn assign_order(&mut self, block: Block, op: Op) {
        let order = |op: Op| u64::from(self.ops[op].order);
        let base = match (self.previous_op(op), self.next_op(op)) {
            (Some(previous), _) => order(previous),
            (None, Some(next)) => order(next).saturating_sub(2 * STRIDE),
            (None, None) => ORIGIN,
        };
        let (mut count, mut below) = (1, self.next_op(op));
        let step = loop {
            let Some(limit) = below else { break STRIDE };
            let gap = order(limit) - base;
            if gap > count * count {
                break gap / (count + 1);
            }
            (count, below) = (count + 1, self.next_op(limit));
        };
        if base + count * step <= u64::from(u32::MAX) {
            self.renumber(Some(op), count, base, step);
        } else {
            let count = self.ops(block).count() as u64;
            self.renumber(self.first_op(block), count, 0, ((1 << 31) / count).clamp(1, STRIDE));
        }
    }

    fn renumber(&mut self, mut next: Option<Op>, count: u64, base: u64, step: u64) {
        for position in 1..=count {
            let Some(op) = next else { return };
            self.ops[op].order = (base + position * step) as u32;
            next = self.next_op(op);
        }
    }

    /// Moves all ops of `block` to `position`, in order.
    pub fn move_ops(&mut self, block: Block, mut position: Position) {
        while let Some(op) = self.first_op(block) {
            self.move_op(op, position);
            position = Position::After(op);
        }
    }

    /// Moves `op` and the ops below it to a new block, which follows theirs.
    pub fn split_block(&mut self, op: Op) -> Block {
        let old = self.parent_block(op).expect("the op is in a block");
        let new = self.create_block(&[]);
        self.move_block_after(new, old);
        let mut next = Some(op);
        while let Some(op) = next {
            next = self.next_op(op);
            self.move_op(op, Position::End(new));
        }
        new
    }

    /// Makes `block` the last of `region`.
    pub fn append_block(&mut self, region: Region, block: Block) {
        self.detach_block(block);
        self.place_block(block, region, self.regions[region].last, None);
    }

    pub fn move_block_after(&mut self, block: Block, anchor: Block) {
        self.detach_block(block);
        let region = self.parent_region(anchor).expect("the anchor is in a region");
        self.place_block(block, region, Some(anchor), self.next_block(anchor));
    }

    /// Moves the blocks of `source` to follow `anchor`, leaving `source` empty.
    pub fn move_blocks_after(&mut self, source: Region, anchor: Block) {
        while let Some(block) = self.regions[source].last {
            self.move_block_after(block, anchor);
        }
    }

    /// Moves the blocks of `source` to a new region, for a new op to own.
    pub fn take_region(&mut self, source: Region) -> Region {
        let region = self.create_region();
        while let Some(block) = self.entry_block(source) {
            self.append_block(region, block);
        }
        region
    }

    pub(super) fn detach_block(&mut self, block: Block) {
        let data = &mut self.blocks[block];
        if let Some(region) = data.region.take() {
            let (previous, next) = (data.previous.take(), data.next.take());
            self.link_blocks(region, previous, next);
        }
    }

    fn place_block(
        &mut self,
        block: Block,
        region: Region,
        previous: Option<Block>,
        next: Option<Block>,
    ) {
        let data = &mut self.blocks[block];
        (data.region, data.previous, data.next) = (Some(region), previous, next);
        self.link_blocks(region, previous, Some(block));
        self.link_blocks(region, Some(block), next);
    }

    fn link_blocks(&mut self, region: Region, previous: Option<Block>, next: Option<Block>) {
        self.revision += 1;
        match previous {
            Some(previous) => self.blocks[previous].next = next,
            None => self.regions[region].first = next,
        }
        match next {
            Some(next) => self.blocks[next].previous = previous,
            None => self.regions[region].last = previous,
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use crate::dialects::builtin;
    use crate::prelude::*;

    proptest! {
        #[test]
        fn order_numbers_follow_the_list(anchors in prop::collection::vec(0..6usize, 1..400)) {
            let mut ir = Ir::new();
            let block = ir.body(ir.root(), 0);
            let mut created = Vec::new();
            for anchor in anchors {
                let position = created.get(anchor).map_or(Position::Start(block), |&op| Position::After(op));
                created.push(ir.create(position, OpState::new(&builtin::UNREALIZED_CAST)));
            }
            let ops: Vec<_> = ir.ops(block).collect();
            prop_assert_eq!(ops.len(), created.len());
            prop_assert!(ops.windows(2).all(|pair| ir.is_before(pair[0], pair[1])));
        }
    }
}
