//! Which recorded ranges a quantizer may apply to each value.

use passfuzz_engine::define::Traits;
use passfuzz_engine::dialects::quant::{is_stats, recorded_range};
use passfuzz_engine::dialects::tf;
use rustc_hash::{FxHashMap, FxHashSet};

use super::grid::Grid;
use super::survivors::redundant;
use crate::prelude::*;

/// A value that may be rounded to more grids than this, or more often, has no useful bound.
const MOST_GRIDS: usize = 4;
const MOST_ROUNDINGS: usize = 8;

/// Whether the float operands and results of `op` are quantized alike.
pub(super) fn keeps_scale(ir: &Ir, op: Op) -> bool {
    matches!(
        ir.name(op).strip_prefix("tf."),
        Some(
            "Reshape"
                | "Transpose"
                | "Identity"
                | "IdentityN"
                | "Squeeze"
                | "ExpandDims"
                | "ConcatV2"
                | "PadV2"
                | "MaxPool"
                | "AvgPool"
                | "Select"
                | "SelectV2"
        )
    )
}

pub(super) fn is_float(ir: &Ir, value: Value) -> bool {
    matches!(ir.element_type(ir.type_of(value)).as_scalar(), Some(ScalarType::Float(_)))
}

pub(super) fn records_range(ir: &Ir, op: Op) -> bool {
    recorded_range(ir, op).is_some()
}

/// The values that an op ties to one scale. A constant is tied to none, as each use may get a copy.
fn tied(ir: &Ir, op: Op) -> List<Value> {
    let results = match () {
        () if records_range(ir, op) => 1,
        () if keeps_scale(ir, op) => usize::MAX,
        () => return List::new(),
    };
    let values = ir.operands(op).iter().copied().chain(ir.results(op).take(results));
    values.filter(|&value| is_float(ir, value) && ir.constant(value).is_none()).collect()
}

/// The families of values that are tied together, each with the grids of its surviving ranges.
pub(super) struct Scales {
    families: FxHashMap<Value, usize>,
    /// For each family, its distinct grids and how many ranges it has.
    grids: Vec<(List<Grid>, usize)>,
    /// The values that may fold to constants, which a quantizer gives ranges of their own.
    pub fixed: FxHashSet<Value>,
}

/// How many ops compute something, as opposed to being constants, casts or recorded ranges.
fn computations(ir: &Ir) -> usize {
    let is_quantization = |op| ir.name(op).starts_with("quant") || records_range(ir, op);
    ir.all_ops().filter(|&op| !ir.operands(op).is_empty() && !is_quantization(op)).count()
}

fn fixed_values(ir: &Ir) -> FxHashSet<Value> {
    const OF_SHAPES: [&str; 5] = ["tf.OnesLike", "tf.ZerosLike", "tf.Shape", "tf.Size", "tf.Rank"];
    let mut fixed = FxHashSet::default();
    for op in ir.all_ops().filter(|&op| !tf::is_call(ir, op)) {
        let operands = ir.operands(op);
        let follows = !operands.is_empty() && operands.iter().all(|value| fixed.contains(value));
        if follows || ir.has_trait(op, Traits::CONSTANT) || OF_SHAPES.contains(&ir.name(op)) {
            fixed.extend(ir.results(op));
        }
    }
    fixed
}

impl Scales {
    pub fn of(ir: &Ir, new: &Ir) -> Self {
        let fixed = fixed_values(ir);
        // A subject that folds or erases ops first sees other neighbours, so any range may survive.
        let is_predictable = computations(ir) == computations(new)
            && !ir.all_ops().any(|op| records_range(ir, op) && fixed.contains(&ir.operand(op, 0)));
        // It sees the ranges of aggregators only if they have been turned into `stats` ops.
        let among_all = redundant(ir, |op| records_range(ir, op));
        let among_stats = redundant(ir, |op| is_stats(ir, op));
        let survives = |op: &Op| {
            !is_predictable
                || !among_all.contains(op)
                || is_stats(ir, *op) && !among_stats.contains(op)
        };
        let mut scales = Self { families: FxHashMap::default(), grids: Vec::new(), fixed };
        for op in ir.all_ops().filter(survives) {
            let Some(range) = recorded_range(ir, op) else { continue };
            let (family, grid) = (scales.family_of(ir, ir.result(op, 0)), Grid::spanning(range));
            let (grids, ranges) = &mut scales.grids[family];
            grids.extend((!grids.contains(&grid)).then_some(grid));
            *ranges += 1;
            if grids.len() > MOST_GRIDS || grids.len() > 1 && *ranges > MOST_ROUNDINGS {
                *grids = List::from_elem(Grid::Unknown, 1);
            }
        }
        scales
    }

    pub fn grids(&self, value: Value) -> &[Grid] {
        self.families.get(&value).map_or(&[], |&family| &self.grids[family].0)
    }

    /// A list that holds each order in which `value` may be rounded, once for each range of its
    /// family: it goes back and forth over the grids that many times.
    pub fn roundings(&self, value: Value) -> Vec<Grid> {
        let Some(&family) = self.families.get(&value) else { return Vec::new() };
        let (grids, ranges) = &self.grids[family];
        let there_and_back = grids.iter().skip(1).chain(grids.iter().rev().skip(1)).cycle();
        let steps = grids.len().saturating_sub(1) * (*ranges).min(MOST_ROUNDINGS);
        grids.first().into_iter().chain(there_and_back.take(steps)).copied().collect()
    }

    fn family_of(&mut self, ir: &Ir, start: Value) -> usize {
        if let Some(&family) = self.families.get(&start) {
            return family;
        }
        let (family, mut pending) = (self.grids.len(), vec![start]);
        let mut seen = FxHashSet::default();
        self.grids.push(Default::default());
        while let Some(value) = pending.pop() {
            if self.families.insert(value, family).is_none() {
                let gives = |&op: &Op| !records_range(ir, op) || ir.result(op, 0) == value;
                let ops = ir.defining_op(value).filter(gives).into_iter().chain(ir.users(value));
                pending.extend(ops.filter(|&op| seen.insert(op)).flat_map(|op| tied(ir, op)));
            }
        }
        family
    }
}
