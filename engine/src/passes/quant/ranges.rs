//! The parameters that each float value gets as `i8`, from the `stats` ops around it.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::redundant_stats::{all_stats, is_float, is_same_scale};
use crate::dialects::quant::{Parameters, recorded_range};
use crate::prelude::*;

/// A range that is narrower than this gives no usable scale.
pub(super) const NARROWEST_RANGE: f64 = 1e-5;

/// The parameters that spread `i8` over a range, once that includes 0.
pub(super) fn spanning([least, greatest]: [f64; 2]) -> Option<Parameters> {
    let (low, high) = (least.min(0.0), greatest.max(0.0));
    let scale = (high - low) / 255.0;
    let is_usable =
        least <= greatest && (NARROWEST_RANGE..=f32::MAX.into()).contains(&(high - low));
    is_usable.then(|| Parameters { scale, zero_point: (-128.0 - low / scale).round() as i64 })
}

#[derive(Default)]
pub(super) struct Ranges {
    parameters: FxHashMap<Value, Parameters>,
    /// The values that have parameters by way of same-scale ops, nearest to a `stats` op first.
    pub inherited: Vec<Value>,
}

impl Ranges {
    /// A `stats` op decides for its result, and for its operand unless another has. From there
    /// parameters spread across same-scale ops, in both directions, but never to a constant.
    pub fn of(ir: &Ir, function: Op) -> Self {
        let measured = |stats| Some((stats, spanning(recorded_range(ir, stats)?)?));
        let seeds: Vec<_> = all_stats(ir, function).into_iter().filter_map(measured).collect();
        let results = seeds.iter().map(|&(stats, found)| (ir.result(stats, 0), found));
        let operands = seeds.iter().map(|&(stats, found)| (ir.operand(stats, 0), found));
        let (mut ranges, mut pending) = (Self::default(), VecDeque::new());
        for (value, parameters) in results.chain(operands) {
            if ranges.assign(ir, value, parameters) {
                pending.push_back((value, parameters));
            }
        }
        let mut crossed = FxHashSet::default();
        while let Some((value, parameters)) = pending.pop_front() {
            let neighbours = ir.defining_op(value).into_iter().chain(ir.users(value));
            for op in neighbours.filter(|&op| is_same_scale(ir, op) && crossed.insert(op)) {
                for other in ir.operands(op).iter().copied().chain(ir.results(op)) {
                    if ranges.assign(ir, other, parameters) {
                        ranges.inherited.push(other);
                        pending.push_back((other, parameters));
                    }
                }
            }
        }
        ranges
    }

    pub fn get(&self, value: Value) -> Option<Parameters> {
        self.parameters.get(&value).copied()
    }

    fn assign(&mut self, ir: &Ir, value: Value, parameters: Parameters) -> bool {
        let is_open =
            is_float(ir, value) && ir.constant(value).is_none() && self.get(value).is_none();
        is_open && self.parameters.insert(value, parameters).is_none()
    }
}
