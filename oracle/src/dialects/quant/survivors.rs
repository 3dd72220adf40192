//! The `surviving-stats` contract. Values cannot show that too many `stats` ops went, as those are
//! identities, so this also works out which of them must stay.

use passfuzz_engine::dialects::quant::{is_qcast, is_stats};
use rustc_hash::{FxHashMap, FxHashSet};

use super::scales::{is_float, keeps_scale};
use crate::prelude::*;
use crate::{Failure, Input, Kind, Oracle, Verdict};

const FIXED_RANGE: [&str; 3] = ["tfl.logistic", "tfl.softmax", "tfl.tanh"];

pub(super) fn judge(oracle: &mut Oracle, old: &Ir, new: &Ir, inputs: &[Input]) -> Verdict {
    let redundant = redundant(old, |op| is_stats(old, op));
    let (expected, actual) = (list(old, |op| !redundant.contains(&op)), list(new, |_| true));
    if expected == actual {
        let baseline = oracle.baseline(old, inputs);
        return oracle.judge_valid(&baseline, new);
    }
    let same = expected.iter().zip(&actual).take_while(|(a, b)| a == b).count();
    let show = |list: &[(usize, Option<Attr>)]| match list.get(same) {
        Some(&(place, range)) => {
            let range = range.map(|range| old.show_attr(range)).unwrap_or_default();
            format!(
                "{} stats ops, and number {} is {range} after {place} other ops",
                list.len(),
                same + 1
            )
        }
        None => format!("{} stats ops", list.len()),
    };
    Failure {
        kind: Kind::WrongResult,
        input: None,
        expected: show(&expected),
        actual: show(&actual),
    }
    .into()
}

/// The chosen `stats` ops, each as how many ops with operands precede it, and its range.
fn list(ir: &Ir, is_chosen: impl Fn(Op) -> bool) -> Vec<(usize, Option<Attr>)> {
    let (mut found, mut place) = (Vec::new(), 0);
    for op in ir.all_ops() {
        if !is_stats(ir, op) {
            place += usize::from(!ir.operands(op).is_empty());
        } else if is_chosen(op) {
            found.push((place, ir.attr(op, "layerStats")));
        }
    }
    found
}

/// The ops that pass `records_range` and whose range is not needed.
pub(super) fn redundant(ir: &Ir, records_range: impl Fn(Op) -> bool) -> FxHashSet<Op> {
    let source = |value| ir.defining_op(value).filter(|&op| records_range(op));
    let recorders: Vec<Op> = ir.all_ops().filter(|&op| records_range(op)).collect();

    // A `qcast` looks through the op that feeds it, which goes if that leaves it no user.
    let mut gone = FxHashSet::default();
    let mut extra_users = FxHashMap::<Value, usize>::default();
    for &op in &recorders {
        let users: List<_> = ir.users(ir.result(op, 0)).collect();
        let qcasts = users.iter().filter(|&&user| is_qcast(ir, user)).count();
        *extra_users.entry(ir.operand(op, 0)).or_default() += qcasts;
        gone.extend((qcasts > 0 && qcasts == users.len()).then_some(op));
    }

    let producer = |op| ir.defining_op(ir.operand(op, 0));
    let feeding = |op| {
        let operands = producer(op).filter(|&op| keeps_scale(ir, op)).map(|op| ir.operands(op));
        operands.unwrap_or_default()
    };
    let follows_from_above = |&op: &Op| {
        let (measured, operands) = (ir.operand(op, 0), feeding(op));
        producer(op).is_some_and(|producer| FIXED_RANGE.contains(&ir.name(producer)))
            || ir.has_one_use(measured)
                && extra_users[&measured] == 0
                && operands.iter().any(|&operand| source(operand).is_some())
                && operands.iter().filter(|&&operand| is_float(ir, operand)).count() <= 1
    };
    let (forward, mut frontier): (Vec<Op>, Vec<Op>) =
        recorders.iter().filter(|op| !gone.contains(op)).partition(|op| follows_from_above(op));
    while !frontier.is_empty() {
        let above = frontier.iter().flat_map(|&op| feeding(op)).filter_map(|&value| source(value));
        frontier = above.filter(|&op| gone.insert(op)).collect();
    }
    gone.extend(forward);
    gone
}
