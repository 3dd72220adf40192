//! Removes the `stats` ops whose range follows from something else.

use rustc_hash::FxHashSet;

use crate::dialects::quant::{is_qcast, is_stats};
use crate::dialects::{func, tf, tfl};
use crate::prelude::*;

pub(super) static PASS: Pass = Pass {
    anchor: Some(&func::FUNC),
    groups: &["stats"],
    contract: super::SURVIVING_STATS,
    ..Pass::new(
        "quant-remove-redundant-stats",
        "removes stats ops whose range is fixed, or shared with another",
        |rewriter, function, _| remove(rewriter, function),
    )
};

static SAME_SCALE: [&OpDef; 12] = [
    &tf::AVG_POOL,
    &tf::CONCAT_V2,
    &tf::EXPAND_DIMS,
    &tf::IDENTITY,
    &tf::IDENTITY_N,
    &tf::MAX_POOL,
    &tf::PAD_V2,
    &tf::RESHAPE,
    &tf::SELECT,
    &tf::SELECT_V2,
    &tf::SQUEEZE,
    &tf::TRANSPOSE,
];

/// Whether the op's float operands and results must be quantized alike.
pub(super) fn is_same_scale(ir: &Ir, op: Op) -> bool {
    SAME_SCALE.contains(&ir.def(op))
}

pub(super) fn is_float(ir: &Ir, value: Value) -> bool {
    ir.element_type(ir.type_of(value)).float_kind().is_some()
}

pub(super) fn all_stats(ir: &Ir, function: Op) -> Vec<Op> {
    ir.descendants(function).filter(|&op| is_stats(ir, op)).collect()
}

fn stats_giving(ir: &Ir, value: Value) -> Option<Op> {
    ir.defining_op(value).filter(|&op| is_stats(ir, op))
}

pub(super) fn bypass(rewriter: &mut Rewriter, stats: Op) {
    rewriter.replace_op(stats, &[rewriter.operand(stats, 0)]);
}

pub(super) fn remove(rewriter: &mut Rewriter, function: Op) -> PassResult {
    for op in rewriter.post_order(function) {
        if is_qcast(rewriter, op) && skip_stats(rewriter, op).is_some() {
            rewriter.commit(step!("stats.before-qcast", "lets a qcast skip a stats op"))?;
        }
    }
    let stats = all_stats(rewriter, function);
    let (forward, mut pending): (Vec<_>, Vec<_>) =
        stats.iter().partition(|&&stats| follows_from_above(rewriter, stats).is_some());
    let mut backward = FxHashSet::default();
    while let Some(stats) = pending.pop() {
        pending.extend(overruled_by(rewriter, stats).filter(|&above| backward.insert(above)));
    }
    backward.extend(forward);
    for stats in stats.into_iter().filter(|stats| backward.contains(stats)) {
        bypass(rewriter, stats);
        rewriter.commit(step!("stats.remove", "removes a redundant stats op"))?;
    }
    Ok(())
}

/// A `qcast` has a range of its own.
fn skip_stats(rewriter: &mut Rewriter, qcast: Op) -> Option<()> {
    let stats = stats_giving(rewriter, rewriter.operand(qcast, 0))?;
    rewriter.set_operand(qcast, 0, rewriter.operand(stats, 0));
    let is_unused = !rewriter.has_used_results(stats);
    if guard!(rewriter, "stats.only-qcast", "no other op needs the range", is_unused).is_some() {
        bypass(rewriter, stats);
    }
    Some(())
}

/// The op that gives the operand of `stats`, if it passes a scale on.
fn same_scale_producer(rewriter: &Rewriter, stats: Op) -> Option<Op> {
    let producer = rewriter.defining_op(rewriter.operand(stats, 0))?;
    guard!(
        rewriter,
        "stats.same-scale",
        "a range carries across an op only if that keeps the scale",
        is_same_scale(rewriter, producer)
    )?;
    Some(producer)
}

fn follows_from_above(rewriter: &Rewriter, stats: Op) -> Option<()> {
    let value = rewriter.operand(stats, 0);
    let def = rewriter.def(rewriter.defining_op(value)?);
    if [&tfl::LOGISTIC, &tfl::TANH, &tfl::SOFTMAX].contains(&def) {
        return Some(());
    }
    let operands = rewriter.operands(same_scale_producer(rewriter, stats)?);
    guard!(
        rewriter,
        "stats.fed-by-stats",
        "the producer's operand has a range to pass on",
        operands.iter().any(|&operand| stats_giving(rewriter, operand).is_some())
    )?;
    guard!(
        rewriter,
        "stats.one-float-operand",
        "no other operand can widen the range of the producer's result",
        operands.iter().filter(|&&operand| is_float(rewriter, operand)).count() <= 1
    )?;
    guard!(
        rewriter,
        "stats.only-user",
        "the stats op is the only user of the producer's result",
        rewriter.has_one_use(value)
    )
}

/// The `stats` ops on the operands of the producer of `stats`, whose range wins over theirs.
fn overruled_by<'a>(rewriter: &'a Rewriter, stats: Op) -> impl Iterator<Item = Op> + 'a {
    let operands = same_scale_producer(rewriter, stats).map(|op| rewriter.operands(op));
    operands.into_iter().flatten().filter_map(|&operand| stats_giving(rewriter, operand))
}
