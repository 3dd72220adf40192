//! Takes values out of `tf.WhileRegion` and `tfl.while`: those that never change are captured
//! instead, and those that nothing needs are dropped.
//!
//! `canonicalize` needs a slot as soon as anything uses it. `tfl-reduce-while` follows the uses,
//! and so also drops slots that only feed each other.

use rustc_hash::FxHashSet;

use super::before_copies;
use crate::analysis::has_no_effects;
use crate::dialects::{func, tf, tfl};
use crate::prelude::*;

patterns! {
    "tf.loop-cast", "casts an initial value to the type that both regions give it", [tf::WHILE_REGION] => cast_initial;
    "tf.loop-capture", "uses the initial value of a slot that never changes", [tf::WHILE_REGION, tfl::WHILE] => capture;
    "tf.loop-drop", "removes the slots of a loop that nothing uses", [tf::WHILE_REGION, tfl::WHILE] => drop_unused;
}

pub(super) static REDUCE_WHILE: Pass = Pass {
    anchor: Some(&func::FUNC),
    groups: &["tfl-reduce-while"],
    ..Pass::new(
        "tfl-reduce-while",
        "removes values of a tfl.while that no result depends on",
        reduce_all,
    )
};

/// One value of a loop, in each of the places where it occurs.
struct Slot {
    link: Link,
    initial: Value,
    /// The argument of the condition.
    tested: Value,
    /// The argument of the body.
    carried: Value,
    yielded: Value,
    result: Value,
}

impl Slot {
    fn all(ir: &Ir, op: Op) -> Vec<Self> {
        let slot = |link: Link| {
            let [initial, yielded] =
                [0, 1].map(|i| ir.operand(link.sources[i].op, link.sources[i].index));
            let [tested, carried, result] = [0, 1, 2].map(|i| link.sinks[i]);
            Self { link, initial, tested, carried, yielded, result }
        };
        tf::loop_links(ir, op).into_iter().map(slot).collect()
    }

    /// Whether `value` is used for more than being handed on in this slot.
    fn is_read(&self, ir: &Ir, value: Value) -> bool {
        ir.uses(value).any(|usage| !self.link.sources.contains(&usage))
    }
}

/// Removes the slots that are not `needed`, if there are any.
fn drop_slots(rewriter: &mut Rewriter, op: Op, slots: Vec<Slot>, needed: &[bool]) -> Option<()> {
    let dropped = slots.into_iter().zip(needed).filter(|(_, needed)| !**needed);
    let links: Vec<_> = dropped.map(|(slot, _)| slot.link).collect();
    (!links.is_empty()).then(|| rewriter.remove_links(op, &links))
}

fn cast_initial(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let mut changed = None;
    for (index, slot) in Slot::all(rewriter, op).into_iter().enumerate() {
        let [initial, tested, carried, result] =
            [slot.initial, slot.tested, slot.carried, slot.result]
                .map(|value| rewriter.type_of(value));
        if tested == carried
            && tested != initial
            && tf::are_cast_compatible(rewriter, tested, result)
        {
            let cast = tf::cast_to(rewriter, Position::Before(op), slot.initial, tested);
            rewriter.set_operand(op, index, cast);
            changed = Some(());
        }
    }
    changed
}

/// Whether each iteration leaves the slot with its initial value. TensorFlow Lite sees only a
/// direct yield of the argument, and captures only resources that the body just reads.
fn never_changes(rewriter: &Rewriter, op: Op, slot: &Slot) -> Option<()> {
    let is_lite = rewriter.is(op, &tfl::WHILE);
    let source = if is_lite {
        slot.yielded
    } else {
        before_copies(rewriter, slot.yielded, &[&tf::IDENTITY])
    };
    let is_argument = matches!(rewriter.definition(source), Definition::Argument(block, _) if block == rewriter.body(op, 1));
    let only_reads = |user| rewriter.is(user, &tf::READ_VARIABLE) || rewriter.is(user, &tfl::YIELD);
    let is_candidate = match is_lite {
        true if tf::is_handle(rewriter, rewriter.type_of(slot.carried)) => {
            is_argument && rewriter.users(slot.carried).all(only_reads)
        }
        true => is_argument,
        false => is_argument || !rewriter.is_defined_inside(source, op),
    };
    is_candidate.then_some(())?;
    guard!(
        rewriter,
        "tf.loop-same-slot",
        "what a slot yields is its own argument or initial value, and not another",
        source == slot.carried || source == slot.initial
    )
}

fn capture(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let mut changed = None;
    let mut slots = Slot::all(rewriter, op);
    slots.retain(|slot| never_changes(rewriter, op, slot).is_some());
    for slot in slots {
        for sink in [slot.tested, slot.carried, slot.result] {
            let is_same_type = rewriter.type_of(sink) == rewriter.type_of(slot.initial);
            if slot.is_read(rewriter, sink)
                && guard!(
                    rewriter,
                    "tf.loop-same-type",
                    "the initial value has the type of what it replaces",
                    is_same_type
                )
                .is_some()
            {
                rewriter.replace_uses_if(sink, slot.initial, |_, usage| {
                    !slot.link.sources.contains(&usage)
                });
                changed = Some(());
            }
        }
    }
    changed
}

fn drop_unused(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let slots = Slot::all(rewriter, op);
    let is_needed = |slot: &Slot| {
        let is_unused = !slot.link.sinks.iter().any(|&sink| slot.is_read(rewriter, sink));
        guard!(
            rewriter,
            "tf.loop-slot-unused",
            "neither region nor the code below uses a dropped slot",
            is_unused
        )
        .is_none()
    };
    let needed: List<_> = slots.iter().map(is_needed).collect();
    drop_slots(rewriter, op, slots, &needed)
}

fn reduce_all(rewriter: &mut Rewriter, function: Op, _: &PassOptions) -> PassResult {
    // Outer loops first: what they drop frees results of the inner ones.
    let loops: Vec<_> =
        rewriter.descendants(function).filter(|&op| rewriter.is(op, &tfl::WHILE)).collect();
    for op in loops {
        if rewriter.is_attached(op) && reduce(rewriter, op).is_some() {
            rewriter.commit(step!(
                "tfl-reduce-while.reduce",
                "drops needless slots, and the ops that fed them"
            ))?;
        }
    }
    Ok(())
}

fn reduce(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let is_constant = |value| rewriter.constant(value).is_some();
    rewriter.inputs(op).skip(rewriter.operands(op).len()).all(is_constant).then_some(())?;
    guard!(
        rewriter,
        "tfl-reduce-while.no-effects",
        "the loop only computes its results",
        has_no_effects(rewriter, op)
    )?;
    let (slots, body) = (Slot::all(rewriter, op), rewriter.body(op, 1));
    let (needed, kept) = needs(rewriter, body, &slots);
    if !needed.contains(&true) {
        rewriter.erase(op);
        return Some(());
    }
    drop_slots(rewriter, op, slots, &needed)?;
    let is_needless = |inner: &Op| {
        !kept.contains(inner)
            && !rewriter.has_trait(*inner, Traits::CONSTANT)
            && !rewriter.is(*inner, &tfl::YIELD)
    };
    let needless: Vec<_> = rewriter.ops(body).filter(is_needless).collect();
    needless.into_iter().rev().for_each(|inner| rewriter.erase(inner));
    Some(())
}

/// Which slots are needed, and the ops of the body that those depend on.
fn needs(rewriter: &Rewriter, body: Block, slots: &[Slot]) -> (Vec<bool>, FxHashSet<Op>) {
    let is_needed = |slot: &Slot| {
        let (is_unused, is_ignored) =
            (!rewriter.is_used(slot.result), !rewriter.is_used(slot.tested));
        guard!(
            rewriter,
            "tfl-reduce-while.result-unused",
            "nothing uses the result of a dropped slot",
            is_unused
        )
        .and(guard!(
            rewriter,
            "tfl-reduce-while.not-tested",
            "the condition ignores a dropped slot",
            is_ignored
        ))
        .is_none()
    };
    let (mut needed, mut kept): (Vec<_>, _) =
        (slots.iter().map(is_needed).collect(), FxHashSet::default());
    let mut pending: Vec<_> = slots
        .iter()
        .zip(&needed)
        .filter(|(_, needed)| **needed)
        .map(|(slot, _)| slot.yielded)
        .collect();
    let mut feeds_needed = vec![false; slots.len()];
    while let Some(value) = pending.pop() {
        match rewriter.definition(value) {
            _ if rewriter.defining_block(value) != Some(body) => {}
            Definition::Result(op, _) if kept.insert(op) => pending.extend(rewriter.inputs(op)),
            Definition::Argument(_, index)
                if !std::mem::replace(&mut feeds_needed[index], true) =>
            {
                pending.push(slots[index].yielded);
            }
            _ => {}
        }
    }
    for (needed, feeds) in needed.iter_mut().zip(feeds_needed).filter(|(needed, _)| !**needed) {
        *needed = guard!(
            rewriter,
            "tfl-reduce-while.feeds-nothing",
            "no needed slot depends on a dropped one",
            !feeds
        )
        .is_none();
    }
    (needed, kept)
}
