//! Ops that move elements by their attributes alone.

use passfuzz_engine::dialects::stablehlo::*;
use passfuzz_engine::tensor::{Padding, shape};

use super::values::*;
use crate::prelude::*;

pub(super) const PRODUCTIONS: &[Production] = productions! {
    8, [RESHAPE] => |g, _| chain(g, reshape);
    10, [TRANSPOSE] => |g, _| chain(g, transpose);
    10, [BROADCAST_IN_DIM] => |g, _| chain(g, broadcast_in_dim);
    8, [SLICE] => |g, _| chain(g, slice);
    4, [REVERSE] => |g, _| chain(g, reverse);
    7, [PAD] => |g, _| chain(g, pad);
    7, [CONCATENATE] => |g, _| chain(g, concatenate);
    1, [BROADCAST] => broadcast;
    3, [IOTA] => iota;
    1, [GET_DIMENSION_SIZE] => get_dimension_size;
};

type Move = fn(&mut Generator, &Operand) -> Option<Operand>;

/// Adds one op, and often a second on its result, since rewrites merge such pairs.
fn chain(g: &mut Generator, first: Move) -> Option<()> {
    let moved = any_operand(g).and_then(|x| first(g, &x))?;
    if g.choices.chance(40) {
        g.choices.pick(&[first, first, first, slice, reshape, transpose])(g, &moved);
    }
    Some(())
}

/// Adds an op on `x` whose attributes are these lists.
pub(super) fn moved(
    g: &mut Generator,
    def: &'static OpDef,
    x: &Operand,
    lists: &[&[i64]],
    shape: &[usize],
) -> Option<Operand> {
    add_shaped(g, FLAVOR.with_lists(&g.ir, def, lists).operands(&[x.value]), shape, x)
}

pub(super) fn reshape(g: &mut Generator, x: &Operand) -> Option<Operand> {
    let mut shape = x.shape.clone();
    for _ in 0..=g.choices.below(2) {
        let at = g.choices.below(shape.len());
        match (g.choices.below(5), shape.get(at).copied()) {
            (0, _) => shape.retain(|length| *length != 1),
            (1, _) => g.choices.shuffle(&mut shape),
            (2, Some(length)) if at > 0 => {
                shape.remove(at);
                shape[at - 1] *= length;
            }
            (3, Some(length)) if shape.len() < 4 => {
                let factor = g
                    .choices
                    .pick_from((2..length).filter(|factor| length % factor == 0))
                    .unwrap_or(1);
                shape[at] /= factor;
                shape.insert(at, factor);
            }
            _ if shape.len() < 4 => shape.insert(g.choices.below(shape.len() + 1), 1),
            _ => {}
        }
    }
    moved(g, &RESHAPE, x, &[], &shape)
}

fn transpose(g: &mut Generator, x: &Operand) -> Option<Operand> {
    let axes = permutation(&mut g.choices, x.rank());
    moved(g, &TRANSPOSE, x, &[&signed(&axes)], &shape::pick(&x.shape, &axes))
}

pub(super) fn broadcast_in_dim(g: &mut Generator, x: &Operand) -> Option<Operand> {
    let rank = (x.rank() + g.choices.pick(&[0, 1, 1, 2])).min(x.rank().max(4));
    let mut axes = permutation(&mut g.choices, rank);
    axes.truncate(x.rank());
    if g.choices.chance(70) {
        axes.sort_unstable();
    }
    let mut shape: Sizes = (0..rank).map(|_| random_length(&mut g.choices).min(3)).collect();
    for (&axis, &length) in axes.iter().zip(&x.shape) {
        if length != 1 || g.choices.chance(50) {
            shape[axis] = length;
        }
    }
    moved(g, &BROADCAST_IN_DIM, x, &[&signed(&axes)], &shape)
}

fn broadcast(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let x = operand(g, |shape, _| shape.len() < 4)?;
    let leading: Sizes = (0..g.choices.below(3)).map(|_| random_length(&mut g.choices)).collect();
    moved(g, def, &x, &[&signed(&leading)], &[&leading[..], &x.shape].concat()).map(drop)
}

/// The starts, limits and strides of a slice of a tensor of this shape.
pub(super) fn random_bounds(choices: &mut Choices, shape: &[usize]) -> [Vec<i64>; 3] {
    let [mut starts, mut limits, mut strides] =
        [vec![0; shape.len()], signed(shape), vec![1; shape.len()]];
    for axis in 0..shape.len() {
        if limits[axis] > 0 && choices.chance(60) {
            starts[axis] = choices.between(0, limits[axis] - 1);
            let least = starts[axis] + i64::from(choices.chance(97));
            limits[axis] = choices.between(least, limits[axis]);
        }
        strides[axis] = choices.pick(&[1, 1, 1, 1, 1, 1, 2, 3]);
    }
    [starts, limits, strides]
}

pub(super) fn slice_at(
    g: &mut Generator,
    x: &Operand,
    [starts, limits, strides]: &[Vec<i64>; 3],
) -> Option<Operand> {
    moved(
        g,
        &SLICE,
        x,
        &[starts, limits, strides],
        &shape::slice(&x.shape, starts, limits, strides).ok()?,
    )
}

fn slice(g: &mut Generator, x: &Operand) -> Option<Operand> {
    let bounds = random_bounds(&mut g.choices, &x.shape);
    slice_at(g, x, &bounds)
}

fn reverse(g: &mut Generator, x: &Operand) -> Option<Operand> {
    let axes = signed(&some_axes(&mut g.choices, x.rank()));
    moved(g, &REVERSE, x, &[&axes], &x.shape)
}

fn pad(g: &mut Generator, x: &Operand) -> Option<Operand> {
    let only_shifts = g.choices.chance(12);
    let mut axis = |_| {
        let [low, high] = [(); 2].map(|()| g.choices.pick(&[0, 0, 0, 1, 1, 2, -1]));
        match only_shifts {
            true => Padding { low, high: -low, interior: 0 },
            false => Padding { low, high, interior: g.choices.chance(15).into() },
        }
    };
    let padding: Vec<Padding> = (0..x.rank()).map(&mut axis).collect();
    let shape = shape::pad(&x.shape, &padding).ok()?;
    let column = |field: fn(&Padding) -> i64| padding.iter().map(field).collect::<Vec<_>>();
    let lists = [column(|axis| axis.low), column(|axis| axis.high), column(|axis| axis.interior)];
    let fill = value_of(g, &[], x.element)?;
    let state = FLAVOR.with_lists(&g.ir, &PAD, &[&lists[0], &lists[1], &lists[2]]);
    add_shaped(g, state.operands(&[x.value, fill]), &shape, x)
}

pub(super) fn join(g: &mut Generator, inputs: &[Operand], axis: usize) -> Option<Operand> {
    let shapes: Vec<&[usize]> = inputs.iter().map(|input| &input.shape[..]).collect();
    let values: List<Value> = inputs.iter().map(|input| input.value).collect();
    let state = op(g, &CONCATENATE).attr("dimension", g.ir.i64_attr(axis as i64)).operands(&values);
    add_shaped(g, state, &shape::concatenate(&shapes, axis as i64).ok()?, &inputs[0])
}

/// A tensor that can be joined to `x` along `axis`.
pub(super) fn neighbour(g: &mut Generator, x: &Operand, axis: usize) -> Option<Operand> {
    let mut shape = x.shape.clone();
    if g.choices.chance(50) {
        shape[axis] = g.choices.pick(&[0, 1, 1, 1, 2, 2]);
    }
    Some(Operand { value: value_of(g, &shape, x.element)?, shape, element: x.element })
}

fn concatenate(g: &mut Generator, x: &Operand) -> Option<Operand> {
    let axis = g.choices.pick_from(0..x.rank())?;
    let mut inputs = vec![x.clone()];
    for _ in 0..g.choices.pick(&[0, 1, 1, 1, 1, 2]) {
        inputs.push(neighbour(g, x, axis)?);
    }
    g.choices.shuffle(&mut inputs);
    join(g, &inputs, axis)
}

pub(super) fn iota_along(
    g: &mut Generator,
    shape: &[usize],
    element: ScalarType,
    axis: usize,
) -> Option<Value> {
    add(
        g,
        op(g, &IOTA)
            .attr("iota_dimension", g.ir.i64_attr(axis as i64))
            .result(tensor_type(g, shape, element)),
    )
}

fn iota(g: &mut Generator, _: &'static OpDef) -> Option<()> {
    let like = operand(g, |shape, element| !shape.is_empty() && element != ScalarType::BOOL)?;
    let axis = g.choices.below(like.rank());
    iota_along(g, &like.shape, like.element, axis).map(drop)
}

fn get_dimension_size(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let x = operand(g, |shape, _| !shape.is_empty())?;
    let axis = g.ir.i64_attr(g.choices.below(x.rank()) as i64);
    add(g, op(g, def).attr("dimension", axis).operands(&[x.value]).result(tensor_type(g, &[], I32)))
        .map(drop)
}
