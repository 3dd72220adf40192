//! Embedding ops around the compile op whose key they need.

use passfuzz_engine::dialects::tf;
use passfuzz_engine::dialects::tpu::*;

use super::mixing::{busy_access, hidden, some_data};
use super::regions::{host_launch, main_with_devices, replicated, wrapped};
use crate::dialects::tf::{unknown_effect, value_op};
use crate::prelude::*;

/// How often each thing that may stand in the way of a move is added.
const OBSTACLE_PERCENT: usize = 8;

pub(super) fn build(g: &mut Generator) {
    main_with_devices(g, |g| {
        g.some_statements();
        compilation(g, &COMPILE_MLIR);
        while g.has_room() {
            g.statement();
            if g.choices.chance(10) {
                taker(g, 50);
            }
        }
    });
}

fn strings(g: &Generator, shape: &[i64]) -> Type {
    g.ir.tensor_type(shape, tf::string_type(&g.ir))
}

pub(super) fn compilation_result(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let status = hidden(g, |g| g.emit_value(OpState::new(def).result(strings(g, &[])))).0?;
    g.emit(OpState::new(&tf::UNKNOWN_EFFECT).operands(&[status])).map(drop)
}

fn effect(g: &mut Generator) -> Option<()> {
    if g.choices.chance(50) { busy_access(g) } else { unknown_effect(g).map(drop) }
}

/// Pure statements, and rarely one with effects.
fn filler(g: &mut Generator) {
    for _ in 0..g.choices.below(3) {
        value_op(g);
    }
    if g.choices.chance(OBSTACLE_PERCENT) {
        effect(g);
    }
}

fn embedding_op(g: &mut Generator, fixed_percent: usize) -> Option<()> {
    let blank = g.ir.intern_attr(AttrData::Opaque("dense<\"\">".into(), Some(strings(g, &[3]))));
    let placeholder = hidden(g, |g| g.emit_value(tf::constant(&g.ir, blank))).0?;
    let (name, tag) = match g.choices.chance(fixed_percent) {
        true => ("tf.SplitBatchInCsr", MINI_BATCH_IN_CSR),
        false => ("tf.SplitBatch", MINI_BATCH_SPLITS),
    };
    let result = Some(g.any_type()).filter(|&ty| g.ir.static_shape(ty).is_some());
    let state = OpState { name: Some(g.ir.string_attr(name)), ..OpState::new(&tf::UNREGISTERED) };
    let state =
        state.attr(tag, g.ir.string_attr("")).operands(&[placeholder]).operands(&some_data(g, 2));
    g.emit(state.results(result.as_slice())).map(drop)
}

/// An embedding op, usually in a launch. `fixed_percent` of them are of the kind that never moves.
fn taker(g: &mut Generator, fixed_percent: usize) {
    if g.choices.chance(30) {
        embedding_op(g, fixed_percent);
        return;
    }
    wrapped(g, host_launch(g), |g| {
        for _ in 0..g.choices.pick(&[1, 1, 1, 2]) {
            filler(g);
            embedding_op(g, fixed_percent);
        }
        filler(g);
    });
}

fn compile_launch(g: &mut Generator, operands: &[Value]) {
    wrapped(g, host_launch(g), |g| {
        if g.choices.chance(2 * OBSTACLE_PERCENT) {
            effect(g);
        }
        let state =
            OpState::new(&COMPILE_MLIR).attr("metadata", g.ir.string_attr("")).operands(operands);
        let state = state
            .attr("mlir_module", g.ir.string_attr(""))
            .results(&[strings(g, &[]), strings(g, &[3])]);
        let is_returned = g.choices.chance(50);
        let (_, results) = hidden(g, |g| g.emit(state));
        g.scope.extend(results.into_iter().filter(|_| is_returned));
    });
}

/// Embedding ops, other ops and then the compile op.
pub(super) fn compilation(g: &mut Generator, _: &'static OpDef) -> Option<()> {
    let mut held = Vec::new();
    for _ in 0..g.may_nest().then(|| g.choices.pick(&[0, 1, 1, 1, 1, 2]))? {
        held.extend(hidden(g, |g| taker(g, OBSTACLE_PERCENT)).1);
        if g.choices.chance(2 * OBSTACLE_PERCENT) {
            g.scope.append(&mut held);
        }
        held.extend(hidden(g, filler).1);
    }
    let shape = tf::int_constant(&g.ir, &[1], Type::I64, &[2]);
    let operands = g.choices.chance(3 * OBSTACLE_PERCENT).then(|| g.emit_value(shape)).flatten();
    hidden(g, |g| match g.choices.chance(20) {
        true => _ = replicated(g, |g, _| compile_launch(g, operands.as_slice())),
        false => compile_launch(g, operands.as_slice()),
    });
    g.scope.extend(held);
    Some(())
}
