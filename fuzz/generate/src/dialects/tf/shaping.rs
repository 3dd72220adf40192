//! Ops that make, measure, reshape and slice tensors.

use passfuzz_engine::dialects::tf::*;

use super::values::{ANY, i32_vector, *};
use crate::prelude::*;

pub const SHAPING: &[Production] = productions! {
    2, [CONST] => |g, _| {
        let ty = g.any_type();
        g.leaf(ty).map(drop)
    };
    1, [IDENTITY_N] => |g, def| {
        let operands = [data(g)?, data(g)?];
        g.emit(OpState::new(def).operands(&operands).results(&g.ir.types_of(&operands))).map(drop)
    };
    1, [NO_OP] => |g, def| g.emit(OpState::new(def)).map(drop);
    1, [CUSTOM_AGGREGATOR] => aggregate;
    1, [SHAPE, SIZE, RANK] => measure;
    1, [FILL] => fill;
    1, [RANGE] => range;
    3, [RESHAPE] => reshape;
    1, [EXPAND_DIMS] => expand_dims;
    1, [SQUEEZE] => squeeze;
    2, [TRANSPOSE] => transpose;
    2, [BROADCAST_TO] => broadcast_to;
    1, [TILE] => tile;
    1, [PAD, PAD_V2] => pad;
    2, [CONCAT_V2] => concatenate;
    1, [PACK] => pack;
    1, [UNPACK] => unpack;
    2, [SLICE] => slice;
    2, [STRIDED_SLICE] => strided_slice;
    1, [GATHER_V2] => gather;
    1, [XLA_DYNAMIC_UPDATE_SLICE] => update_slice;
};

fn any(g: &mut Generator) -> Option<(Value, Shape, Type)> {
    shaped(g, ANY, |_| true)
}

fn with_axes(g: &mut Generator) -> Option<(Value, Shape, Type)> {
    shaped(g, ANY, |shape| !shape.is_empty())
}

fn aggregate(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let x = data_of(g, |element| element == Type::F32)?;
    let (ir, bound) = (&g.ir, g.ir.tensor_type(&[], Type::F32));
    let zero = ir.float_attr(Float::from_f64(FloatKind::F32, 0.0));
    let state = OpState::new(def)
        .operands(&[x])
        .results(&[ir.type_of(x), bound, bound, ir.tensor_type(&[0], Type::I64)])
        .attr("id", ir.string_attr("range"))
        .attr("calibration_method", ir.signed_attr(Type::I32, 1))
        .attr("num_bins", ir.signed_attr(Type::I32, 0))
        .attr("min_percentile", zero)
        .attr("max_percentile", zero);
    g.emit(state)?;
    g.scope.truncate(g.scope.len() - 3);
    Some(())
}

fn measure(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let x = data(g)?;
    let rank = g.ir.shape(g.ir.type_of(x)).map_or(DYNAMIC, |shape| shape.len() as i64);
    let ty = g.ir.tensor_type(&[rank][..usize::from(def == &SHAPE)], Type::I32);
    g.emit(OpState::new(def).operands(&[x]).result(ty)).map(drop)
}

fn fill(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let (value, _, element) = shaped(g, ANY, <[i64]>::is_empty)?;
    let shape = random_shape(&mut g.choices);
    let state = OpState::new(def).operands(&[vector(g, &shape)?, value]);
    emit_inferred(g, state, element)
}

fn range(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let (start, delta) = (g.choices.between(-2, 3), g.choices.pick(&[1i64, 1, 2, -1, -3]));
    let limit = start + delta.signum() * g.choices.between(0, 5);
    let operands = [i32_scalar(g, start)?, i32_scalar(g, limit)?, i32_scalar(g, delta)?];
    emit_inferred(g, OpState::new(def).operands(&operands), Type::I32)
}

/// Merges, splits or reorders the dimensions.
fn reshape(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let (x, mut shape, element) = any(g)?;
    g.choices.shuffle(&mut shape);
    match g.choices.below(4) {
        0 => shape = Shape::from_elem(shape.iter().product(), 1),
        1 => shape.retain(|size| *size != 1),
        2 if shape.len() < 4 => shape.insert(g.choices.below(shape.len() + 1), 1),
        _ => {}
    }
    if !shape.is_empty() && !shape.contains(&0) && g.choices.chance(25) {
        shape[0] = -1;
    }
    let state = OpState::new(def).operands(&[x, vector(g, &shape)?]);
    emit_inferred(g, state, element)
}

/// A place for a new axis of a tensor of this rank.
fn new_axis(g: &mut Generator, rank: usize) -> i64 {
    let axis = g.choices.below(rank + 1);
    spelled_axis(g, axis, rank + 1)
}

fn expand_dims(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let (x, shape, element) = shaped(g, ANY, |shape| shape.len() < 4)?;
    let axis = new_axis(g, shape.len());
    let state = OpState::new(def).operands(&[x, i32_scalar(g, axis)?]);
    emit_inferred(g, state, element)
}

fn squeeze(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let (x, shape, element) = shaped(g, ANY, |shape| shape.contains(&1))?;
    let ones = (0..shape.len()).filter(|&axis| shape[axis] == 1);
    let listed = g.choices.pick_from(ones).filter(|_| g.choices.chance(60));
    let listed = listed.map(|axis| spelled_axis(g, axis, shape.len()));
    let state = OpState::new(def)
        .operands(&[x])
        .attr("squeeze_dims", int_list_attr(&g.ir, listed.as_slice()));
    emit_inferred(g, state, element)
}

fn transpose(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let (x, shape, element) = with_axes(g)?;
    let mut permutation: Shape = (0..shape.len() as i64).collect();
    g.choices.shuffle(&mut permutation);
    let state = OpState::new(def).operands(&[x, vector(g, &permutation)?]);
    emit_inferred(g, state, element)
}

fn broadcast_to(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let (x, mut shape, element) = shaped(g, ANY, |shape| shape.len() < 4)?;
    if g.choices.chance(60) {
        shape.insert(0, 1);
    }
    shape.iter_mut().filter(|size| **size == 1).for_each(|size| *size = g.choices.between(1, 3));
    let state = OpState::new(def).operands(&[x, vector(g, &shape)?]);
    emit_inferred(g, state, element)
}

fn tile(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let (x, shape, element) = with_axes(g)?;
    let copies: Shape = shape.iter().map(|_| g.choices.between(1, 2)).collect();
    let state = OpState::new(def).operands(&[x, vector(g, &copies)?]);
    emit_inferred(g, state, element)
}

fn pad(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let (x, shape, element) = shaped(g, NUMBERS, |shape| !shape.is_empty())?;
    let amounts: Vec<i64> = (0..2 * shape.len()).map(|_| g.choices.pick(&[0, 0, 1, 2])).collect();
    let mut state =
        OpState::new(def).operands(&[x, ints(g, &[shape.len() as i64, 2], Type::I32, &amounts)?]);
    if def == &PAD_V2 {
        state.operands.push(tensor(g, &[], element)?);
    }
    emit_inferred(g, state, element)
}

fn concatenate(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let (x, mut shape, element) = with_axes(g)?;
    let (axis, mut state) = (g.choices.below(shape.len()), OpState::new(def).operands(&[x]));
    for _ in 0..g.choices.between(1, 2) {
        shape[axis] = g.choices.pick(&[shape[axis], shape[axis], 1, 2]);
        state.operands.push(tensor(g, &shape, element)?);
    }
    let axis = spelled_axis(g, axis, shape.len());
    state.operands.push(i32_scalar(g, axis)?);
    emit_inferred(g, state, element)
}

fn pack(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let (x, shape, element) = shaped(g, ANY, |shape| shape.len() < 4)?;
    let (others, axis) = (g.choices.below(3), new_axis(g, shape.len()));
    let rest = g.values(&vec![g.ir.type_of(x); others])?;
    let state = OpState::new(def).operands(&[x]).operands(&rest).attr("axis", g.ir.i64_attr(axis));
    emit_inferred(g, state, element)
}

fn unpack(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let (x, shape, element) = with_axes(g)?;
    let axis =
        g.choices.pick_from((0..shape.len()).filter(|&axis| (1..=3).contains(&shape[axis])))?;
    let spelled = spelled_axis(g, axis, shape.len());
    let state = OpState::new(def).operands(&[x]).attr("axis", g.ir.i64_attr(spelled));
    inferred(g, state, &vec![element; shape[axis] as usize]).map(drop)
}

/// The starts and the sizes of a box inside `shape`.
fn random_box(g: &mut Generator, shape: &[i64]) -> (Shape, Shape) {
    let extent = |&length: &i64| {
        let size = g.choices.between(length.min(1), length);
        (g.choices.between(0, length - size), size)
    };
    shape.iter().map(extent).unzip()
}

fn slice(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let (x, shape, element) = with_axes(g)?;
    let (starts, mut sizes) = random_box(g, &shape);
    sizes.iter_mut().filter(|_| g.choices.chance(20)).for_each(|size| *size = -1);
    let state = OpState::new(def).operands(&[x, i32_vector(g, &starts)?, i32_vector(g, &sizes)?]);
    emit_inferred(g, state, element)
}

fn strided_slice(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let (x, shape, element) = with_axes(g)?;
    let entries = 1 + g.choices.below(shape.len());
    let mut state = OpState::new(def).operands(&[x]);
    for options in [&[0, 0, 1, -1, -2][..], &[1, 2, 3, 9, -1, 0], &[1, 1, 1, 1, 2, -1]] {
        let values: Shape = (0..entries).map(|_| g.choices.pick(options)).collect();
        state.operands.push(i32_vector(g, &values)?);
    }
    let mut taken = 0;
    for (name, percent) in [("ellipsis_mask", 15), ("new_axis_mask", 15), ("shrink_axis_mask", 40)]
    {
        let mask =
            if g.choices.chance(percent) { 1 << g.choices.below(entries) & !taken } else { 0 };
        taken |= mask;
        state = state.attr(name, g.ir.i64_attr(mask));
    }
    for name in ["begin_mask", "end_mask"] {
        state = state.attr(name, g.ir.i64_attr(g.choices.below(1 << entries) as i64 & !taken));
    }
    emit_inferred(g, state, element)
}

fn gather(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let (x, shape, element) = shaped(g, ANY, |shape| !shape.is_empty() && !shape.contains(&0))?;
    let axis = g.choices.below(shape.len());
    let batch = if g.choices.chance(20) { g.choices.below(axis + 1) } else { 0 };
    let indices = if batch == 0 && g.choices.chance(40) {
        small_i32(g, 0, shape[axis] - 1)?
    } else {
        let sizes = [&shape[..batch], &[g.choices.between(1, 3)]].concat();
        let picks: Vec<i64> = (0..sizes.iter().product())
            .map(|_: i64| g.choices.between(0, shape[axis] - 1))
            .collect();
        ints(g, &sizes, Type::I32, &picks)?
    };
    let state = OpState::new(def).operands(&[x, indices, i32_scalar(g, axis as i64)?]);
    emit_inferred(g, state.attr("batch_dims", g.ir.i64_attr(batch as i64)), element)
}

fn update_slice(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let (x, shape, element) = with_axes(g)?;
    let (_, sizes) = random_box(g, &shape);
    let operands = [x, tensor(g, &sizes, element)?, tensor(g, &[shape.len() as i64], Type::I32)?];
    g.emit(OpState::new(def).operands(&operands).result(g.ir.type_of(x))).map(drop)
}
