//! The `bounded` contract: values may move by the error of quantization, and no further.
//!
//! The old program runs with each value that may be quantized widened to all that it may become.
//! The intervals carry that through whatever follows, and the new program must stay inside them.
//!
//! | In the old program | May become |
//! |---|---|
//! | a `dcast` of what a `qcast` gave | within half a step; anything if it was out of range |
//! | a value with a recorded range, or tied to one by same-scale ops | itself, or rounded to that range |
//! | a constant, if the new program quantizes constants | itself, or rounded to its own range |
//! | a marked composite call | what both [`Bound`]s allow |

use passfuzz_engine::analysis::SymbolTable;
use passfuzz_engine::dialects::quant::{self, Uniform, copies};
use passfuzz_engine::tensor::Result;
use rustc_hash::FxHashSet;

use super::casts;
use super::composites::{composite_name, is_as_named, replaced_calls};
use super::grid::{Grid, HALF_STEP, ROUND, Rounding, run_round};
use super::scales::{Scales, is_float, keeps_scale, records_range};
use crate::freedom::FloatSet;
use crate::prelude::*;
use crate::{Input, Oracle, Verdict};

/// A quantizer may coarsen the weights until the bias is no more steps than this.
const MOST_BIAS_STEPS: f64 = (i32::MAX / 2) as f64;

/// The two bounds on a composite call. Neither implies the other.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Bound {
    /// Within one step of the float function on rounded operands, clamped to the result's range.
    RoundedOperands,
    /// Within half a step of the float function on operands that are each within half a step.
    PlainProgram,
}

pub(super) fn judge(oracle: &mut Oracle, old: &Ir, new: &Ir, inputs: &[Input]) -> Verdict {
    let mut semantics = oracle.semantics.clone();
    semantics.op(&ROUND, run_round);
    for (qcast, dcast) in [(&quant::QCAST, &quant::DCAST), (&copies::QCAST, &copies::DCAST)] {
        semantics.op(qcast, remember_source);
        semantics.op(dcast, |machine, op| casts::run_dcast(machine, op, allow_sources));
    }
    let mut widening = Oracle::new(&semantics, oracle.fuel);
    let (scales, replaced) = (Scales::of(old, new), replaced_calls(old, new));
    let is_of_constant =
        |op| quant::is_qcast(new, op) && new.constant(new.operand(op, 0)).is_some();
    let rounds_constants =
        new.all_ops().any(|op| is_of_constant(op) && new.attr(op, "volatile").is_some());
    let symbols = SymbolTable::of(old, old.root());
    let mut judge_by = |bound| {
        let widened = Widening {
            old,
            ir: old.clone(),
            scales: &scales,
            replaced: &replaced,
            symbols: &symbols,
            rounds_constants,
            bound,
        };
        oracle.judge_valid(&widening.baseline(&widened.build(), inputs), new)
    };
    let verdict = judge_by(Bound::RoundedOperands);
    if !old.all_ops().any(|op| composite_name(old, op).is_some()) {
        return verdict;
    }
    match (verdict, judge_by(Bound::PlainProgram)) {
        (Verdict::Refines(first), Verdict::Refines(second)) => Verdict::Refines(first.max(second)),
        (first, second) => first.and(second),
    }
}

/// What each `qcast` of a run took and gave. Going by values finds a pair of casts whatever lies
/// between them.
#[derive(Default)]
struct Sources(Vec<(Uniform, TensorValue, TensorValue)>);

fn remember_source(machine: &mut Machine, op: Op) -> Step {
    if let Some(uniform) = casts::uniform_of(machine, op, machine.ir.result(op, 0))? {
        let floats = casts::operand(machine, op)?;
        let stored = casts::quantize(&floats, &uniform, Tracking::Off).or_stop(op)?;
        machine.extension::<Sources>().0.push((uniform, stored, (*floats).clone()));
    }
    casts::run_qcast(machine, op)
}

fn allow_sources(
    machine: &mut Machine,
    (stored, uniform): (&TensorValue, &Uniform),
    floats: Result<TensorValue>,
) -> Result<TensorValue> {
    let (mut floats, parameters) = (floats?, casts::by_position(uniform, stored.shape())?);
    let rounded = floats.clone();
    let sources = machine.extension::<Sources>().0.iter();
    for (_, _, source) in
        sources.filter(|(ty, gave, _)| ty == uniform && gave.nominal() == stored.nominal())
    {
        floats = TensorValue::within(rounded.nominal().clone(), |at| {
            let (half, middle) = (parameters(at).scale / 2.0, rounded.values(at));
            let near = middle.with(middle.low - half).with(middle.high + half);
            let whole = stored.nominal().number(at) as i64;
            let is_at_limit = [uniform.limits.start(), uniform.limits.end()].contains(&&whole);
            let all = near.union(source.values(at));
            if is_at_limit && all != near { FloatSet::ANY } else { all.union(floats.values(at)) }
        });
    }
    Ok(floats)
}

/// Makes the copy of the old program that has the roundings. It has the same handles as `old`.
struct Widening<'a> {
    old: &'a Ir,
    ir: Ir,
    scales: &'a Scales,
    replaced: &'a FxHashSet<Op>,
    symbols: &'a SymbolTable,
    rounds_constants: bool,
    bound: Bound,
}

impl Widening<'_> {
    fn build(mut self) -> Ir {
        let old = self.old;
        for op in old.all_ops() {
            if composite_name(old, op).is_some() {
                self.widen_call(op);
            } else if !records_range(old, op) {
                (0..old.operands(op).len()).for_each(|index| self.widen_use(op, index));
            }
        }
        self.ir
    }

    fn round_operand(&mut self, op: Op, index: usize, rounding: Rounding) {
        let state = rounding.op(&self.ir, self.ir.operand(op, index));
        let rounded = self.ir.create_value(Position::Before(op), state);
        self.ir.set_operand(op, index, rounded);
    }

    fn widen_use(&mut self, op: Op, index: usize) {
        let (old, value) = (self.old, self.old.operand(op, index));
        let is_sequential = old.parent_block(op).is_some_and(|block| old.is_sequential(block));
        if !is_sequential || !is_float(old, value) || !old.is_tensor(old.type_of(value)) {
            return;
        }
        let is_tied_to_range = keeps_scale(old, op) || !self.scales.grids(value).is_empty();
        if self.scales.fixed.contains(&value)
            && (self.rounds_constants || is_tied_to_range && !self.replaced.is_empty())
        {
            self.round_operand(
                op,
                index,
                Rounding { grid: Grid::Own, reach: None, is_optional: true },
            );
        }
        // A constant takes the scale of what it goes into.
        let is_tied = old.constant(value).is_some() && keeps_scale(old, op);
        let results = old.results(op).filter(|_| is_tied);
        let grids = results
            .chain([value])
            .map(|value| self.scales.roundings(value))
            .find(|grids| !grids.is_empty());
        let Some(grids) = grids.filter(|_| !self.is_rounded_already(value)) else {
            return;
        };
        for grid in grids {
            self.round_operand(op, index, Rounding { grid, reach: None, is_optional: true });
        }
    }

    /// Whether `value` is the result of an integer call, which is rounded to its only grid.
    fn is_rounded_already(&self, value: Value) -> bool {
        let old = self.old;
        let producer = old.defining_op(value).and_then(|op| match records_range(old, op) {
            true => old.defining_op(old.operand(op, 0)),
            false => Some(op),
        });
        self.scales.grids(value).len() == 1
            && producer.is_some_and(|op| self.replaced.contains(&op))
    }

    fn widen_call(&mut self, call: Op) {
        let (old, is_replaced) = (self.old, self.replaced.contains(&call));
        let [operand_reach, result_reach] = match self.bound {
            Bound::RoundedOperands => [None, Some(1.0)],
            Bound::PlainProgram => [Some(HALF_STEP); 2],
        };
        for (index, grids) in self.operand_grids(call).into_iter().enumerate() {
            let is_optional = !is_replaced || grids.len() > 1;
            if is_optional {
                self.widen_use(call, index);
            }
            for grid in grids {
                let is_endless = grid.step().is_some_and(|step| grid == Grid::endless(step));
                let reach = if is_endless { Some(HALF_STEP) } else { operand_reach };
                self.round_operand(call, index, Rounding { grid, reach, is_optional });
            }
        }
        let callee = self.symbols.resolve(old, call, "f").zip(composite_name(old, call));
        let is_misnamed = !callee.is_some_and(|(function, name)| is_as_named(old, function, name));
        for result in old.results(call).filter(|&result| is_float(old, result)) {
            let grids = if is_replaced && is_misnamed {
                &[Grid::Unknown]
            } else {
                self.scales.grids(result)
            };
            for &grid in grids {
                let is_optional = !is_replaced || grids.len() > 1;
                let state = Rounding { grid, reach: result_reach, is_optional }.op(old, result);
                let round = self.ir.create(Position::After(call), state);
                self.ir
                    .replace_uses_if(result, self.ir.result(round, 0), |_, used| used.op != round);
            }
        }
    }

    /// The largest magnitude in a constant, seen through the ops that record its range.
    fn magnitude_of(&self, mut value: Value) -> Option<f64> {
        let old = self.old;
        while let Some(op) = old.defining_op(value).filter(|&op| records_range(old, op)) {
            value = old.operand(op, 0);
        }
        extremes(old, value).map(FloatSet::magnitude)
    }

    /// The operands are an activation, weights and perhaps a bias. A constant has its own range.
    fn operand_grids(&self, call: Op) -> Vec<List<Grid>> {
        let (old, operands) = (self.old, self.old.operands(call));
        let grids = |(index, &value): (usize, &Value)| match (index, extremes(old, value)) {
            (_, None) => {
                let own = self.scales.fixed.contains(&value).then_some(Grid::Own);
                own.into_iter().chain(self.scales.grids(value).iter().copied()).collect()
            }
            (1, Some(weights)) => List::from_slice(&[Grid::symmetric(weights.magnitude())]),
            (_, Some(_)) => List::from_slice(&[Grid::Own]),
        };
        let mut grids: Vec<List<Grid>> = operands.iter().enumerate().map(grids).collect();
        if let Some(&bias) = operands.get(2).filter(|&&bias| is_float(old, bias)) {
            let bias = extremes(old, bias).unwrap_or(FloatSet::ZEROS);
            let step = |index: usize, grid: &Grid| match grid {
                Grid::Own => Grid::symmetric(self.magnitude_of(operands[index])?).step(),
                _ => grid.step(),
            };
            let steps = |index: usize| {
                grids[index].iter().map(|grid| step(index, grid)).collect::<Option<List<_>>>()
            };
            let (bias_grid, coarser) = match steps(0).zip(steps(1)) {
                Some((input, weights)) => bias_grid(bias.magnitude(), &input, &weights),
                None => (Grid::Unknown, None),
            };
            let recorded = self.scales.grids(operands[2]).iter().copied();
            grids[2] = recorded.chain([bias_grid]).collect();
            grids[1].extend(coarser);
        }
        grids
    }
}

/// Zero and all the elements of a constant of floats.
fn extremes(ir: &Ir, value: Value) -> Option<FloatSet> {
    let tensor = ir.to_tensor(ir.constant(value).filter(|_| is_float(ir, value))?).ok()?;
    let all = (0..tensor.len()).fold(FloatSet::ZEROS, |all, at| all.with(tensor.number(at)));
    Some(if all.nan { FloatSet::ANY } else { all })
}

/// The grid of a bias for operands with these steps, and a coarser one for the weights if the bias
/// would not fit `i32` otherwise.
fn bias_grid(magnitude: f64, input: &[f64], weights: &[f64]) -> (Grid, Option<Grid>) {
    let least = |steps: &[f64]| steps.iter().copied().fold(f64::INFINITY, f64::min);
    let most = |steps: &[f64]| steps.iter().copied().fold(0.0, f64::max);
    let fitting = magnitude / MOST_BIAS_STEPS / least(input);
    let step = most(input) * most(weights).max(fitting);
    let grid = if step.is_normal() { Grid::endless(step) } else { Grid::Unknown };
    (grid, (fitting > least(weights) && fitting.is_finite()).then(|| Grid::endless(fitting)))
}
