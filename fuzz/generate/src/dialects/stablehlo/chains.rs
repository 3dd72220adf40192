//! The shapes that `mhlo-optimize` and `constant-fold-broadcast-pass` look for, and near misses.

use passfuzz_engine::dialects::stablehlo::*;

use super::elementwise::combine;
use super::movement::{broadcast_in_dim, join, neighbour, random_bounds, reshape, slice_at};
use super::values::*;
use crate::prelude::*;

pub(super) const SLICES: &[Production] = productions! {
    3, [CONCATENATE] => rejoined_slices;
    1, [RESHAPE] => reshaped_broadcast;
};

pub(super) const PRODUCTS: &[Production] = productions! {
    2, [MULTIPLY] => broadcast_product;
};

/// Cuts a block into consecutive pieces and joins them. A piece may be off in one respect.
fn rejoined_slices(g: &mut Generator, _: &'static OpDef) -> Option<()> {
    let x = operand(g, |shape, _| shape.iter().any(|&length| length > 1))?;
    let axis = g.choices.pick_from((0..x.rank()).filter(|&axis| x.shape[axis] > 1))?;
    let (length, [starts, mut limits, _]) =
        (x.shape[axis] as i64, random_bounds(&mut g.choices, &x.shape));
    limits[axis] = g.choices.between(0, length - 2) * i64::from(g.choices.chance(30));
    let mut pieces = Vec::new();
    while limits[axis] < length && (pieces.len() < 2 || g.choices.chance(60)) {
        let mut bounds = [starts.clone(), limits.clone(), vec![1; x.rank()]];
        let most = if pieces.is_empty() { length - 1 } else { length };
        limits[axis] = g.choices.between(limits[axis] + 1, most);
        (bounds[0][axis], bounds[1][axis]) = (bounds[1][axis], limits[axis]);
        let mut source = x.clone();
        match g.choices.below(24) {
            0 | 1 => source.value = g.value(g.ir.type_of(x.value))?,
            2 | 3 => bounds[2][axis] = 2,
            4..=7 => shift(&mut g.choices, &mut bounds, &x.shape),
            _ => {}
        }
        pieces.push(slice_at(g, &source, &bounds)?);
    }
    if g.choices.chance(30) {
        let (other, at) =
            (neighbour(g, &pieces[0], axis)?, g.choices.pick(&[0, pieces.len(), pieces.len()]));
        pieces.insert(at, other);
    }
    join(g, &pieces, axis).map(drop)
}

/// Moves a block along one axis, if there is room.
fn shift(choices: &mut Choices, [starts, limits, _]: &mut [Vec<i64>; 3], shape: &[usize]) {
    let moves = (0..shape.len()).flat_map(|axis| [(axis, -1), (axis, 1)]);
    let fitting = moves
        .filter(|&(axis, by)| starts[axis] + by >= 0 && limits[axis] + by <= shape[axis] as i64);
    if let Some((axis, by)) = choices.pick_from(fitting) {
        starts[axis] += by;
        limits[axis] += by;
    }
}

fn reshaped_broadcast(g: &mut Generator, _: &'static OpDef) -> Option<()> {
    let spread = any_operand(g).and_then(|x| broadcast_in_dim(g, &x))?;
    reshape(g, &spread).map(drop)
}

fn broadcast_product(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let mut source = operand(g, |shape, _| shape.len() < 4)?;
    if g.choices.chance(90) {
        source.value = g.leaf(g.ir.type_of(source.value))?;
    }
    let spread = broadcast_in_dim(g, &source)?;
    let ty = g.ir.type_of(spread.value);
    let mut factors = [spread.value, if g.choices.chance(80) { g.leaf(ty) } else { g.value(ty) }?];
    g.choices.shuffle(&mut factors);
    let def = if g.choices.chance(90) { def } else { &ADD };
    combine(g, def, factors[0], factors[1]).map(drop)
}
