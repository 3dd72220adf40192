//! Runs of ops between transposes: ops that a transpose may cross, and ops that it almost may.

use passfuzz_engine::dialects::tf::*;
use passfuzz_engine::passes::layout::Permutation;

use super::layers::{is_image_element, layer};
use super::{emit_shaped, layout_of, tensor_of_rank};
use crate::dialects::tf::ints;
use crate::prelude::*;

pub(super) const CHAINS: &[Production] = productions! {
    6, [TRANSPOSE] => |g, _| {
        let x = source(g)?;
        let permutation = permutation_for(g, x)?;
        let x = if g.choices.chance(10) { with_open_shape(g, x)? } else { x };
        let x = transpose(g, x, &permutation)?;
        run_then_transpose(g, x, &permutation.inverse())
    };
    // The transpose may be in a block around this one, and have other users.
    2, [TRANSPOSE] => |g, def| {
        let x = g.existing(|g, value| g.ir.defined_by(value, def).is_some() && is_number(g.ir.element_type(g.ir.type_of(value))))?;
        let axes = constant_ints(&g.ir, g.ir.operand(g.ir.defining_op(x)?, 1))?;
        run_then_transpose(g, x, &Permutation::new(axes)?.inverse())
    };
    3, [TRANSPOSE] => |g, _| {
        let x = source(g)?;
        let permutation = permutation_for(g, x)?;
        run_then_transpose(g, x, &permutation)
    };
};

fn is_number(element: Type) -> bool {
    is_image_element(element) || element == Type::I32
}

fn source(g: &mut Generator) -> Option<Value> {
    let rank = g.choices.pick(&[2, 3, 3, 4, 4]);
    tensor_of_rank(g, rank, is_number)
}

fn with_open_shape(g: &mut Generator, x: Value) -> Option<Value> {
    let (mut shape, element) = layout_of(g, x)?;
    let axis = g.choices.below(shape.len());
    shape[axis] = DYNAMIC;
    let ty = shaped_type(&g.ir, g.choices.chance(60).then_some(&shape[..]), element);
    g.emit_value(cast(&g.ir, x, ty))
}

/// Any permutation, but for images often one between the two data formats.
fn permutation_for(g: &mut Generator, x: Value) -> Option<Permutation> {
    let mut axes: Shape = (0..g.ir.shape(g.ir.type_of(x))?.len() as i64).collect();
    g.choices.shuffle(&mut axes);
    if axes.len() == 4 && g.choices.chance(60) {
        axes = g.choices.pick(&[[0, 3, 1, 2], [0, 2, 3, 1]]).into();
    }
    Permutation::new(axes)
}

fn transpose(g: &mut Generator, x: Value, permutation: &Permutation) -> Option<Value> {
    let element = g.choices.pick(&[Type::I32, Type::I32, Type::I64]);
    let axes = ints(g, &[permutation.rank() as i64], element, permutation.axes())?;
    let ty = permutation.apply_to_type(&g.ir, g.ir.type_of(x));
    g.emit_value(OpState::new(&TRANSPOSE).operands(&[x, axes]).result(ty))
}

/// Adds a few ops on `x`, and then up to two transposes, mostly by `closing`.
fn run_then_transpose(g: &mut Generator, mut x: Value, closing: &Permutation) -> Option<()> {
    for _ in 0..g.choices.pick(&[0, 1, 1, 1, 2, 2, 3]) {
        x = next_op(g, x, closing).unwrap_or(x);
    }
    for _ in 0..g.choices.pick(&[0, 1, 1, 1, 1, 2]) {
        let fits = g.ir.shape(g.ir.type_of(x)).is_none_or(|shape| shape.len() == closing.rank());
        let permutation =
            if fits && g.choices.chance(75) { closing.clone() } else { permutation_for(g, x)? };
        transpose(g, x, &permutation)?;
    }
    Some(())
}

fn next_op(g: &mut Generator, x: Value, closing: &Permutation) -> Option<Value> {
    let ty = g.ir.type_of(x);
    let is_float = is_image_element(g.ir.element_type(ty));
    let unary = |g: &mut Generator, def| g.emit_value(OpState::new(def).operands(&[x]).result(ty));
    match g.choices.below(16) {
        0 | 1 => unary(g, &RELU),
        2 if is_float => unary(g, &TANH),
        3 if is_float && g.ir.shape(ty) != Some(&[]) && g.choices.chance(50) => unary(g, &SOFTMAX),
        3 => unary(g, &NEG),
        4 | 5 => pad(g, x),
        6..=8 => mean(g, x),
        9..=11 if is_float && closing.rank() == 4 => {
            let def =
                g.choices.pick(&[&MAX_POOL, &MAX_POOL, &FUSED_BATCH_NORM_V2, &FUSED_BATCH_NORM_V3]);
            let is_nchw = (closing.axes() == [0, 2, 3, 1]) != g.choices.chance(20);
            layer(g, def, x, is_nchw)
        }
        _ => {
            let mut operands = [x, addend(g, x, &closing.inverse())?];
            g.choices.shuffle(&mut operands);
            let def = g.choices.pick(&[&ADD, &ADD_V2, &ADD_V2]);
            g.emit_value(OpState::new(def).operands(&operands).result(ty))
        }
    }
}

/// Something to add to `x`: itself, a transpose, or a plain value. It may need broadcasting.
fn addend(g: &mut Generator, x: Value, opening: &Permutation) -> Option<Value> {
    let Some((mut shape, element)) = layout_of(g, x).filter(|_| g.choices.chance(90)) else {
        return Some(x);
    };
    shape.iter_mut().filter(|_| g.choices.chance(12)).for_each(|size| *size = 1);
    let permutation = match g.choices.below(10) {
        0..=4 if shape.len() == opening.rank() => opening.clone(),
        0..=6 => permutation_for(g, x)?,
        _ => {
            let dropped = if g.choices.chance(50) { g.choices.below(shape.len() + 1) } else { 0 };
            return g.value(g.ir.tensor_type(&shape[dropped..], element));
        }
    };
    let original = g.value(g.ir.tensor_type(&permutation.inverse().apply(&shape), element))?;
    transpose(g, original, &permutation)
}

fn pad(g: &mut Generator, x: Value) -> Option<Value> {
    let (shape, element) = layout_of(g, x).filter(|(shape, _)| !shape.is_empty())?;
    let amounts: Shape = (0..2 * shape.len()).map(|_| g.choices.pick(&[0, 0, 0, 1])).collect();
    let index_type = g.choices.pick(&[Type::I32, Type::I32, Type::I64]);
    let paddings = ints(g, &[shape.len() as i64, 2], index_type, &amounts)?;
    emit_shaped(g, OpState::new(&PAD).operands(&[x, paddings]), element)
}

fn mean(g: &mut Generator, x: Value) -> Option<Value> {
    let (shape, element) = layout_of(g, x).filter(|(shape, _)| !shape.is_empty())?;
    let rank = shape.len() as i64;
    let mut axes: Shape =
        (0..rank).map(|axis| axis - rank * i64::from(g.choices.chance(15))).collect();
    g.choices.shuffle(&mut axes);
    axes.truncate(g.choices.pick(&[1, 1, 1, 2, 2, 3]));
    let index_type = g.choices.pick(&[Type::I32, Type::I32, Type::I64]);
    let is_scalar = axes.len() == 1 && g.choices.chance(15);
    let axes = ints(g, &[axes.len() as i64][usize::from(is_scalar)..], index_type, &axes)?;
    let keeps_dims = g.ir.bool_attr(g.choices.chance(40));
    emit_shaped(g, OpState::new(&MEAN).operands(&[x, axes]).attr("keep_dims", keeps_dims), element)
}
