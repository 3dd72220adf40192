//! Conditionals that share a few conditions.

use passfuzz_engine::dialects::tf::IF_REGION;
use passfuzz_engine::dialects::tf_device::CLUSTER;

use super::mixing::busy_access;
use super::regions::{main_with_devices, wrapped};
use crate::dialects::tf::{branch_on, predicate, value_op};
use crate::prelude::*;

pub(super) fn build(g: &mut Generator) {
    main_with_devices(g, |g| {
        let outside = g.choices.below(3);
        g.statements(outside);
        wrapped(g, OpState::new(&CLUSTER), |g| {
            while g.has_room() {
                g.begin_statement();
                match g.choices.below(10) {
                    0..4 => _ = conditional(g, &IF_REGION),
                    4 => _ = busy_access(g),
                    5 | 6 => _ = value_op(g),
                    _ => g.statement(),
                }
            }
        });
    });
}

/// The condition of one of the last few conditionals of this block.
fn earlier_condition(g: &mut Generator) -> Option<Value> {
    let above = std::iter::successors(g.ir.last_op(g.block), |&op| g.ir.previous_op(op));
    let conditionals = above.take(32).filter(|&op| g.ir.is(op, &IF_REGION)).take(3);
    g.choices.pick_from(conditionals).map(|op| g.ir.operand(op, 0))
}

pub(super) fn conditional(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    g.may_nest().then_some(())?;
    let earlier = g.choices.chance(65).then(|| earlier_condition(g)).flatten();
    let tested = earlier.or_else(|| predicate(g))?;
    // Short branches leave room for many conditionals in one block.
    let withheld = (g.remaining - g.choices.pick(&[0, 0, 1, 2, 3, 4, 10])).max(0);
    g.remaining -= withheld;
    let added = branch_on(g, def, tested);
    g.remaining += withheld;
    added.map(drop)
}
