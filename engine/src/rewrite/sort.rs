//! Restoring define-before-use among the nodes of a graph.
//!
//! The order is that of scanning the unplaced ops again and again, placing each whose producers
//! are placed. So sorted ops stay as they are. It takes no repeated scans to compute.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use crate::prelude::*;

/// A permutation of some ops of one block.
pub struct TopologicalOrder {
    pub ops: Vec<Op>,
    /// If false, each time that no op was ready the first unplaced one went next.
    pub is_acyclic: bool,
}

impl TopologicalOrder {
    /// Orders `ops` by their operands and those of the ops inside them. An op never waits for
    /// itself, nor for a value for which `is_ready(op, value)` holds, such as a loop's back edge.
    pub fn of(ir: &Ir, ops: &[Op], is_ready: impl Fn(Op, Value) -> bool) -> Self {
        let positions: FxHashMap<Op, usize> = ops.iter().copied().zip(0..).collect();
        let mut consumers = vec![List::<usize>::new(); ops.len()];
        let mut waits = vec![0usize; ops.len()];
        for (index, &op) in ops.iter().enumerate() {
            let nested = ir.descendants(op).flat_map(|inner| ir.operands(inner));
            for &value in ir.operands(op).iter().chain(nested) {
                let producer = ir.defining_op(value).and_then(|op| positions.get(&op));
                if let Some(&producer) = producer.filter(|&&p| p != index && !is_ready(op, value)) {
                    consumers[producer].push(index);
                    waits[index] += 1;
                }
            }
        }

        // Each ready op, with the scan that would place it.
        let mut ready: BinaryHeap<_> =
            (0..ops.len()).filter(|&index| waits[index] == 0).map(|i| Reverse((0, i))).collect();
        let mut order = Self { ops: Vec::with_capacity(ops.len()), is_acyclic: true };
        let mut candidates = 0..ops.len();
        loop {
            let Some(Reverse((scan, index))) = ready.pop() else {
                let Some(stuck) = candidates.find(|&index| waits[index] > 0) else { return order };
                (order.is_acyclic, waits[stuck]) = (false, 0);
                ready.push(Reverse((0usize, stuck)));
                continue;
            };
            order.ops.push(ops[index]);
            for &consumer in &consumers[index] {
                if waits[consumer] == 1 {
                    ready.push(Reverse((scan + usize::from(consumer < index), consumer)));
                }
                waits[consumer] = waits[consumer].saturating_sub(1);
            }
        }
    }

    /// Rearranges the ops, which must be consecutive and start with `first`. It commits no step,
    /// and makes no edit if they are in order.
    pub fn apply(&self, rewriter: &mut Rewriter, first: Op) {
        let mut unplaced = Some(first);
        for &op in &self.ops {
            match unplaced {
                Some(anchor) if anchor != op => rewriter.move_op(op, Position::Before(anchor)),
                _ => unplaced = rewriter.next_op(op),
            }
        }
    }
}

/// Sorts the ops from `first` to `last`, both included, without committing a step. On a cycle it
/// changes nothing and gives `None`.
///
/// Only operands order the ops, so this is wrong for a sequential block with effects.
#[must_use]
pub fn sort_range(rewriter: &mut Rewriter, first: Op, last: Op) -> Option<()> {
    let below = |&op: &Op| rewriter.next_op(op).filter(|_| op != last);
    let ops: Vec<_> = std::iter::successors(Some(first), below).collect();
    let order = TopologicalOrder::of(rewriter, &ops, |_, _| false);
    order.is_acyclic.then(|| order.apply(rewriter, first))
}
