//! Gives embedding ops the key of the compiled program in place of their placeholder operand.
//!
//! An op takes the key of the nearest compile op above it. Those above the first compile op of
//! their function are brought below it: one in a launch sinks, and for any other the compile op
//! rises. Everything is planned before the first edit.

use rustc_hash::{FxHashMap, FxHashSet};

use super::outline::{reconnect, wrap};
use crate::Diagnostic;
use crate::analysis::{Dependences, Footprint, SideEffects};
use crate::dialects::tf_device::{CLUSTER, LAUNCH, REPLICATE, Replication};
use crate::dialects::{func, tpu};
use crate::prelude::*;

/// All is as before if tagged ops ignore their first operand, and that operand is the key.
pub const PROGRAM_KEY_CONTRACT: &str = "program-key";

pub(super) static PASS: Pass = Pass {
    anchor: Some(&func::FUNC),
    groups: &["program-key"],
    contract: PROGRAM_KEY_CONTRACT,
    ..Pass::new("tf-embedding-program-key", "passes the program key to embedding ops", run)
};

/// An op that takes the key, and the op that gives it.
#[derive(Clone, Copy)]
struct Pairing {
    taker: Op,
    compile: Op,
    /// The op that is or holds `compile`, and whose results `taker` can or will see.
    source: Op,
}

/// The moves that bring one `source` above the takers in its block.
struct Plan {
    source: Op,
    /// The op that `source` will be just above.
    rise_above: Option<Op>,
    /// Each launch with the ops that leave it, the lowest launch first.
    sinking: Vec<(Op, Vec<Op>)>,
}

fn run(rewriter: &mut Rewriter, function: Op, _: &PassOptions) -> PassResult {
    let (pairings, early) = pair(rewriter, function)?;
    let mut sources: Vec<_> = pairings[..early].iter().map(|pairing| pairing.source).collect();
    sources.dedup();
    let mut effects = SideEffects::new(tpu::role);
    let plans = sources.into_iter().map(|source| {
        let takers = pairings[..early].iter().filter(|pairing| pairing.source == source);
        plan(
            rewriter,
            &mut effects,
            source,
            &takers.map(|pairing| pairing.taker).collect::<Vec<_>>(),
        )
    });
    for Plan { source, rise_above, sinking } in plans.collect::<Result<Vec<_>, _>>()? {
        if let Some(anchor) = rise_above {
            rewriter.move_op(source, Position::Before(anchor));
            rewriter
                .commit(step!("program-key.raise", "moves the compile op above an embedding op"))?;
        }
        for (launch, ops) in sinking {
            let lower = wrap(rewriter, Position::After(source), rewriter.state_of(launch), &ops);
            reconnect(rewriter, launch, |ir, value| ir.defining_op(value) == Some(lower));
            rewriter
                .commit(step!("program-key.sink", "moves embedding ops below the compile op"))?;
        }
    }
    for pairing in pairings {
        let key = export_key(rewriter, pairing);
        if rewriter.operand(pairing.taker, 0) != key {
            rewriter.set_operand(pairing.taker, 0, key);
            rewriter.commit(step!("program-key.rewire", "replaces a placeholder with the key"))?;
        }
    }
    Ok(())
}

/// Pairs each taker, in text order. Also gives how many of them are above every compile op.
fn pair(ir: &Ir, function: Op) -> Result<(Vec<Pairing>, usize), Diagnostic> {
    let has_key = |op| ir.is(op, &tpu::COMPILE_MLIR) && ir.results(op).len() > 1;
    let first = ir.descendants(function).find(|&op| has_key(op));
    let (mut pairings, mut early, mut latest) = (Vec::new(), 0, None);
    for op in ir.descendants(function) {
        if has_key(op) {
            latest = Some(op);
        } else if tpu::takes_program_key(ir, op) {
            let Some(compile) = latest.or(first) else {
                if ir.constant(ir.operand(op, 0)).is_some() {
                    return Err(ir.error(
                        op,
                        "has a placeholder, but there is no compile op to give it a key",
                    ));
                }
                continue;
            };
            let source = source_for(ir, compile, op)
                .ok_or_else(|| ir.error(op, "cannot be given the key of its compile op"))?;
            pairings.push(Pairing { taker: op, compile, source });
            early += usize::from(latest.is_none());
        }
    }
    Ok((pairings, early))
}

/// Goes out from `compile` through ops that can return the key, until `taker` is in reach.
fn source_for(ir: &Ir, compile: Op, taker: Op) -> Option<Op> {
    for source in ir.ancestors(compile) {
        let (block, parent) = (ir.parent_block(source)?, ir.parent_op(source)?);
        if let Some(holder) = ir.ancestor_in(block, taker) {
            return (holder != source && ir.is_sequential(block)).then_some(source);
        } else if ![&LAUNCH, &CLUSTER, &REPLICATE].contains(&ir.def(parent)) {
            // An entry block dominates the other blocks of its region.
            let region = ir.parent_region(block)?;
            let is_dominated =
                ir.blocks(region).any(|other| ir.ancestor_in(other, taker).is_some());
            return (ir.entry_block(region) == Some(block) && is_dominated).then_some(source);
        }
    }
    None
}

/// `takers` are all above `source`, in its block at some depth.
fn plan(
    rewriter: &Rewriter,
    effects: &mut SideEffects,
    source: Op,
    takers: &[Op],
) -> Result<Plan, Diagnostic> {
    let block = rewriter.parent_block(source).expect("the source is in a function");
    let holder =
        |op| rewriter.ancestor_in(block, op).expect("the op is in the block of the source");
    let (mut by_launch, mut rise_above) = (FxHashMap::<Op, FxHashSet<Op>>::default(), None);
    for &taker in takers.iter().filter(|&&op| rewriter.attr(op, tpu::MINI_BATCH_SPLITS).is_some()) {
        let holder = holder(taker);
        if !rewriter.is(holder, &LAUNCH) {
            rise_above = Some(holder);
            break;
        }
        by_launch
            .entry(holder)
            .or_default()
            .extend(rewriter.ancestor_in(rewriter.body(holder, 0), taker));
    }
    if let Some(anchor) = rise_above {
        check_rise(rewriter, effects, source, anchor)?;
    }

    let stop = rise_above.unwrap_or(source);
    let (mut sinking, mut sunk) = (Vec::new(), FxHashSet::default());
    let ends_below = |sunk: &FxHashSet<Op>, op| {
        let holder = rewriter.ancestor_in(block, op);
        holder.is_none_or(|holder| holder != source && !rewriter.is_before(holder, stop))
            || rewriter.ancestors(op).any(|around| sunk.contains(&around))
    };
    let mut crossed = effects.of(rewriter, source);
    for op in std::iter::successors(rewriter.previous_op(stop), |&op| rewriter.previous_op(op)) {
        let Some(seeds) = by_launch.remove(&op) else {
            crossed.include(&effects.of(rewriter, op));
            continue;
        };
        let leaving = leaving_ops(rewriter, effects, op, seeds, &mut crossed)?;
        sunk.extend(leaving.iter().copied());
        let exit = rewriter.terminator(rewriter.body(op, 0));
        let results = rewriter.results(op).zip(rewriter.operands(exit));
        let moved = results.filter(|(_, value)| {
            rewriter.defining_op(**value).is_some_and(|inner| sunk.contains(&inner))
        });
        let mut users = moved.flat_map(|(result, _)| rewriter.users(result));
        guard!(
            rewriter,
            "program-key.user-above",
            "no moved result is used above the compile op",
            users.all(|user| ends_below(&sunk, user))
        )
        .ok_or_else(|| {
            rewriter.error(
                op,
                "has a result that is needed above the compile op, so its embedding op cannot move",
            )
        })?;
        sinking.push((op, leaving));
    }
    for &taker in takers {
        guard!(
            rewriter,
            "program-key.taker-above",
            "each op that takes the key ends up below it",
            ends_below(&sunk, taker)
        )
        .ok_or_else(|| {
            rewriter.error(taker, "is above the compile op, and is not one that may move")
        })?;
    }
    Ok(Plan { source, rise_above, sinking })
}

fn check_rise(
    rewriter: &Rewriter,
    effects: &mut SideEffects,
    source: Op,
    anchor: Op,
) -> Result<(), Diagnostic> {
    let block = rewriter.parent_block(source).expect("the source is in a function");
    let obstacles =
        Dependences::of(rewriter, effects, block).to_move_before(rewriter, source, anchor);
    let refusal = |why| rewriter.error(source, format!("cannot move above an embedding op: {why}"));
    guard!(
        rewriter,
        "program-key.operand-below",
        "all that the compile op uses is above its new place",
        !obstacles.data
    )
    .ok_or_else(|| refusal("it uses a value from below that"))?;
    guard!(
        rewriter,
        "program-key.rise-conflict",
        "the compile op passes no op that it conflicts with",
        !obstacles.conflict
    )
    .ok_or_else(|| refusal("it would pass an op that it conflicts with"))
}

/// `leaving` and their users in `launch`, in order. They must pass the effects in `crossed`, to which
/// those of the ops that stay are added.
fn leaving_ops(
    rewriter: &Rewriter,
    effects: &mut SideEffects,
    launch: Op,
    mut leaving: FxHashSet<Op>,
    crossed: &mut Footprint,
) -> Result<Vec<Op>, Diagnostic> {
    let body = rewriter.body(launch, 0);
    let dependences = Dependences::of(rewriter, effects, body);
    let inner = rewriter.ops(body).filter(|&op| op != rewriter.terminator(body));
    let (ops, staying): (Vec<_>, Vec<_>) = inner.partition(|&op| {
        let is_free = !dependences.to_rise(rewriter, op, |other| leaving.contains(&other)).data;
        if guard!(
            rewriter,
            "program-key.user-left-behind",
            "an op that stays uses none that moves",
            is_free
        )
        .is_none()
        {
            leaving.insert(op);
        }
        leaving.contains(&op)
    });
    let refusal = || {
        rewriter.error(
            ops[0],
            "would pass an op that it conflicts with on its way below the compile op",
        )
    };
    let is_blocked = ops
        .iter()
        .any(|&op| dependences.to_sink(rewriter, op, |other| !leaving.contains(&other)).conflict);
    guard!(
        rewriter,
        "program-key.launch-conflict",
        "no later op that stays in the launch conflicts with a moved one",
        !is_blocked
    )
    .ok_or_else(refusal)?;
    let is_blocked = effects.of_all(rewriter, ops.iter().copied()).conflicts_with(crossed);
    guard!(
        rewriter,
        "program-key.sink-conflict",
        "no op down to the compile op conflicts with a moved one",
        !is_blocked
    )
    .ok_or_else(refusal)?;
    crossed.include(&effects.of_all(rewriter, staying));
    Ok(ops)
}

/// The key as a result of the source, which the ops in between are made to return.
fn export_key(rewriter: &mut Rewriter, Pairing { compile, source, .. }: Pairing) -> Value {
    let (mut key, mut holder) = (rewriter.result(compile, 1), compile);
    while let Some(parent) = rewriter.parent_op(holder).filter(|_| holder != source) {
        let exit = rewriter.terminator(rewriter.body(parent, 0));
        let is_replicated = rewriter.is(parent, &REPLICATE);
        let copies = if is_replicated { Replication::of(rewriter, parent).replicas } else { 1 };
        let returned = rewriter.operands(exit);
        let index = returned.iter().position(|&value| value == key).unwrap_or(returned.len());
        if index == returned.len() {
            rewriter.set_operands(exit, &[returned, &[key]].concat());
            rewriter.change_results(parent, |_| true, &vec![rewriter.type_of(key); copies]);
        }
        (key, holder) = (rewriter.result(parent, index * copies), parent);
    }
    key
}
