//! Recorded ranges, around ops that keep the scale, that fix it, and that do neither.

use passfuzz_engine::dialects::quant::{self, Parameters, Uniform, copies};
use passfuzz_engine::dialects::tf::*;
use passfuzz_engine::dialects::tfl;
use passfuzz_oracle::tensor::TensorValue;

use crate::Feature;
use crate::dialects::tf::{SHAPING, is_data, predicate};
use crate::prelude::*;

pub(super) const RANGES: &[Production] = productions! {
    8, [IDENTITY] => |g, _| {
        let mut x = floats(g)?;
        for _ in 0..g.choices.between(1, 3) {
            x = mostly_measured(g, x)?;
            x = next_op(g, x).unwrap_or(x);
        }
        mostly_measured(g, x).map(drop)
    };
    1, [copies::QCAST] => quantize_measured;
};

fn floats(g: &mut Generator) -> Option<Value> {
    let existing = g.value_where(|ir, ty| is_data(ir, ty) && ir.element_type(ty) == Type::F32);
    existing.or_else(|| g.leaf(g.ir.tensor_type(&[2, 2], Type::F32)))
}

/// Mostly the range that calibration on the program's inputs would find, widened or cut.
fn range_for(g: &mut Generator, x: Value) -> [f64; 2] {
    let tensors = g.lanes().filter_map(|lane| g.known(x, lane)?.as_object::<TensorValue>());
    let numbers = tensors.flat_map(|x| (0..x.nominal().len()).map(|at| x.nominal().number(at)));
    let seen = numbers.filter(|number| number.abs() < 1e4);
    let (least, greatest) = seen.fold((0.0, 0.0), |(a, b), x| (x.min(a), x.max(b)));
    match g.choices.below(20) {
        0 => [g.choices.between(-4, 4) as f64, 4.0],
        1 => [-greatest, greatest],
        _ => [least - 0.5, greatest + 0.5]
            .map(|end| end * g.choices.pick(&[1.0, 1.0, 1.0, 1.25, 2.0, 0.5])),
    }
}

/// Records a range for `x`, with a `stats` op or else with the aggregator that precedes it.
pub(super) fn measure(g: &mut Generator, x: Value) -> Option<Value> {
    let range = range_for(g, x);
    let def = if g.choices.chance(5) { &quant::STATS } else { &copies::STATS };
    if g.choices.chance(88) && g.settings.vocabulary.allows(Feature::Op(def)) {
        let stats = g.emit_value(OpState { def, ..copies::stats(&g.ir, x, range) });
        if stats.is_some() {
            return stats;
        }
    }
    // An aggregator of an ordinary program has not been calibrated yet.
    let production = SHAPING.iter().find(|production| production.op == &CUSTOM_AGGREGATOR)?;
    let aggregator = apply(g, production, x)?;
    let op = g.ir.defining_op(aggregator)?;
    for (name, end) in ["min", "max"].into_iter().zip(range) {
        g.ir.set_attr(op, name, Some(g.ir.float_attr(Float::from_f64(FloatKind::F32, end))));
    }
    if g.choices.chance(4) {
        g.scope.insert(g.scope.len() - 1, g.ir.result(op, 1));
    }
    Some(aggregator)
}

pub(super) fn mostly_measured(g: &mut Generator, x: Value) -> Option<Value> {
    if g.choices.chance(88) { measure(g, x) } else { Some(x) }
}

/// Runs an ordinary production with nothing but `x` to choose from, and gives its result.
fn apply(g: &mut Generator, production: &Production, x: Value) -> Option<Value> {
    let outer = std::mem::replace(&mut g.scope, vec![x]);
    let outcome = (production.emit)(g, production.op);
    let added = std::mem::replace(&mut g.scope, outer);
    g.scope.extend(&added[1..]);
    let op = outcome.and(g.ir.last_op(g.block))?;
    g.ir.results(op).get(0).filter(|_| g.ir.operands(op).contains(&x))
}

/// An op on `x`, which mostly keeps the scale.
pub(super) fn next_op(g: &mut Generator, x: Value) -> Option<Value> {
    let ty = g.ir.type_of(x);
    let mut state = match g.choices.below(16) {
        0 => OpState::new(&IDENTITY),
        1 | 2 => OpState::new(g.choices.pick(&[&NEG, &RELU, &ABS, &SQUARE])),
        3 => OpState::new(g.choices.pick(&[&tfl::LOGISTIC, &tfl::TANH])),
        4 => OpState::new(&SELECT_V2).operands(&[predicate(g)?, partner(g, ty)?]),
        5 | 6 => return concatenate(g, x),
        _ => {
            let def = g.choices.pick(&[
                &RESHAPE,
                &RESHAPE,
                &TRANSPOSE,
                &EXPAND_DIMS,
                &SQUEEZE,
                &PAD_V2,
                &MAX_POOL,
                &AVG_POOL,
            ]);
            let mut productions = SHAPING.iter().chain(crate::dialects::tf::NETWORK);
            return apply(g, productions.find(|production| production.op == def)?, x);
        }
    };
    state.operands.push(x);
    g.emit_value(state.result(ty))
}

fn partner(g: &mut Generator, ty: Type) -> Option<Value> {
    let other = g.value(ty)?;
    mostly_measured(g, other)
}

fn concatenate(g: &mut Generator, x: Value) -> Option<Value> {
    let ty = g.ir.type_of(x);
    let rank = g.ir.static_shape(ty).map(<[i64]>::len).filter(|&rank| rank > 0)?;
    let axis = g.choices.below(rank) as i64;
    let operands = [x, partner(g, ty)?, crate::dialects::tf::ints(g, &[], Type::I32, &[axis])?];
    crate::dialects::layout::emit_shaped(g, OpState::new(&CONCAT_V2).operands(&operands), Type::F32)
}

/// A cast with a range of its own, right after a recorded one.
fn quantize_measured(g: &mut Generator, qcast: &'static OpDef) -> Option<()> {
    let x = floats(g)?;
    let (x, ty) = (measure(g, x)?, g.ir.type_of(x));
    let parameters = Parameters { scale: 0.125, zero_point: g.choices.between(-8, 8) };
    let element = Uniform::new(8, true, FloatKind::F32, parameters).to_type(&g.ir);
    g.emit(OpState::new(qcast).operands(&[x]).result(g.ir.with_element_type(ty, element)))?;
    let stored = g.scope.pop()?;
    g.emit(OpState::new(&copies::DCAST).operands(&[stored]).result(ty)).map(drop)
}
