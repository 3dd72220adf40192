//! Moving ops into and out of clusters and launches.

use rustc_hash::FxHashMap;

use crate::dialects::tf_device;
use crate::prelude::*;

/// Creates the cluster or launch that `wrapper` describes at `position`, and moves `ops` into it in
/// this order. It returns each value that is used outside it, once.
pub fn wrap(rewriter: &mut Rewriter, position: Position, wrapper: OpState, ops: &[Op]) -> Op {
    let (region, body) = rewriter.create_region_with_block(&[]);
    let wrapper =
        rewriter.create(position, OpState { results: List::new(), ..wrapper }.region(region));
    ops.iter().for_each(|&op| rewriter.move_op(op, Position::End(body)));
    rewriter.create(Position::End(body), OpState::new(&tf_device::RETURN));
    reconnect(rewriter, wrapper, |_, _| false);
    wrapper
}

/// Mends the results of a cluster or launch after ops were moved in or out. Those that forward an
/// outside value that `is_bypassed` picks are dropped, and inner values that are used outside are added.
pub fn reconnect(rewriter: &mut Rewriter, wrapper: Op, is_bypassed: impl Fn(&Ir, Value) -> bool) {
    let body = rewriter.body(wrapper, 0);
    let exit = rewriter.terminator(body);
    let old = rewriter.operands(exit).to_vec();
    let is_kept: Vec<_> = old
        .iter()
        .map(|&value| rewriter.defining_block(value) == Some(body) || !is_bypassed(rewriter, value))
        .collect();
    let (mut returned, mut positions) = (Vec::new(), FxHashMap::default());
    for ((result, &value), &is_kept) in rewriter.results(wrapper).zip(&old).zip(&is_kept) {
        if is_kept {
            positions.entry(value).or_insert(returned.len());
            returned.push(value);
        } else {
            rewriter.replace_uses(result, value);
        }
    }
    let (kept, mut outside_uses) = (returned.len(), Vec::new());
    for value in rewriter.ops(body).flat_map(|op| rewriter.results(op)) {
        for usage in rewriter.uses(value).filter(|usage| !rewriter.encloses(wrapper, usage.op)) {
            let position = *positions.entry(value).or_insert_with(|| {
                returned.push(value);
                returned.len() - 1
            });
            outside_uses.push((usage, position));
        }
    }
    if returned != old {
        rewriter.set_operands(exit, &returned);
        rewriter.change_results(
            wrapper,
            |index| is_kept[index],
            &rewriter.types_of(&returned[kept..]),
        );
    }
    for (usage, position) in outside_uses {
        rewriter.set_operand(usage.op, usage.index, rewriter.result(wrapper, position));
    }
}
