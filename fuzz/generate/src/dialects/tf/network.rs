//! Layers of neural networks, on tiny images.

use passfuzz_engine::dialects::tf::*;

use super::values::{i32_vector, *};
use crate::prelude::*;

pub const NETWORK: &[Production] = productions! {
    3, [MAT_MUL] => multiply;
    1, [BATCH_MAT_MUL_V2] => multiply;
    1, [BIAS_ADD] => bias_add;
    1, [SOFTMAX] => |g, def| {
        let (x, ..) = shaped(g, FLOATS, |shape| !shape.is_empty())?;
        g.emit(OpState::new(def).operands(&[x]).result(g.ir.type_of(x))).map(drop)
    };
    1, [CONV_2D, CONV_2D_BACKPROP_INPUT, CONV_2D_BACKPROP_FILTER] => convolve;
    1, [DATA_FORMAT_VEC_PERMUTE] => |g, def| {
        let sizes = g.choices.chance(30).then(|| tensor(g, &[4], Type::I32))??;
        emit_inferred(g, OpState::new(def).operands(&[sizes]), Type::I32)
    };
    1, [MAX_POOL, AVG_POOL] => pool;
    1, [FUSED_BATCH_NORM_V2, FUSED_BATCH_NORM_V3, FUSED_BATCH_NORM_GRAD_V3] => normalize;
};

fn multiply(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let is_plain = def == &MAT_MUL;
    let has_rank =
        if is_plain { |shape: &[i64]| shape.len() == 2 } else { |shape: &[i64]| shape.len() >= 2 };
    let (x, mut shape, element) = shaped(g, WIDE, has_rank)?;
    let (flipped, rank) = ([g.choices.chance(25), g.choices.chance(25)], shape.len());
    let mut matrix = [shape[rank - 1 - usize::from(flipped[0])], g.choices.between(1, 3)];
    matrix.rotate_left(flipped[1].into());
    shape[rank - 2..].copy_from_slice(&matrix);
    let skipped = g.choices.below(rank - 1);
    let mut state = OpState::new(def).operands(&[x, tensor(g, &shape[skipped..], element)?]);
    for (spec, is_flipped) in def.attrs.iter().zip(flipped) {
        state = state.attr(spec.name, g.ir.bool_attr(is_flipped));
    }
    emit_inferred(g, state, element)
}

fn bias_add(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let (x, shape, element) = shaped(g, WIDE, |shape| shape.len() >= 2)?;
    let state = OpState::new(def).operands(&[x, tensor(g, &shape[shape.len() - 1..], element)?]);
    emit_inferred(g, in_nhwc(g, state), element)
}

fn in_nhwc(g: &Generator, state: OpState) -> OpState {
    state.attr("data_format", g.ir.string_attr("NHWC"))
}

/// A batch of `f32` images. Programs about other things rarely have one, and seldom get one.
fn images(g: &mut Generator) -> Option<(Value, Shape)> {
    let is_batch = |shape: &[i64]| shape.len() == 4 && !shape.contains(&0);
    if let Some((x, shape, _)) = shaped(g, |element| element == Type::F32, is_batch) {
        return Some((x, shape));
    }
    let shape: Shape = [2, 3, 3, 2].iter().map(|&most| g.choices.between(1, most)).collect();
    Some((g.choices.chance(30).then(|| tensor(g, &shape, Type::F32))??, shape))
}

/// The attributes of a window over `input`, with its height and width and those of the output.
fn window(g: &mut Generator, def: &'static OpDef, input: &[i64]) -> (OpState, [i64; 2], [i64; 2]) {
    let sizes = [1, 2].map(|axis| g.choices.between(1, input[axis].min(3)));
    let (strides, is_same) = (sizes.map(|_| g.choices.pick(&[1, 1, 2])), g.choices.chance(50));
    let output =
        [0, 1].map(|i| (input[1 + i] - if is_same { 1 } else { sizes[i] }) / strides[i] + 1);
    let state = in_nhwc(g, OpState::new(def))
        .attr("strides", int_list_attr(&g.ir, &[1, strides[0], strides[1], 1]))
        .attr("padding", g.ir.string_attr(if is_same { "SAME" } else { "VALID" }));
    (state, sizes, output)
}

fn convolve(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let (x, input) = images(g)?;
    let (state, [height, width], [rows, columns]) = window(g, def, &input);
    let filter = [height, width, input[3], g.choices.between(1, 2)];
    let gradient = |g: &mut Generator| tensor(g, &[input[0], rows, columns, filter[3]], Type::F32);
    let state = if def == &CONV_2D {
        state.operands(&[x, tensor(g, &filter, Type::F32)?])
    } else if def == &CONV_2D_BACKPROP_INPUT {
        state.operands(&[i32_vector(g, &input)?, tensor(g, &filter, Type::F32)?, gradient(g)?])
    } else {
        state.operands(&[x, i32_vector(g, &filter)?, gradient(g)?])
    };
    emit_inferred(g, state, Type::F32)
}

fn pool(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let (x, input) = images(g)?;
    let (state, [height, width], _) = window(g, def, &input);
    let state = state.operands(&[x]).attr("ksize", int_list_attr(&g.ir, &[1, height, width, 1]));
    emit_inferred(g, state, Type::F32)
}

fn normalize(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let (x, shape) = images(g)?;
    let (batch, channels) = (g.ir.type_of(x), g.ir.tensor_type(&shape[3..], Type::F32));
    let is_gradient = def == &FUSED_BATCH_NORM_GRAD_V3;
    let mut state =
        in_nhwc(g, OpState::new(def)).operands(&[x]).results(&[batch, channels, channels]);
    state.operands.extend(g.values(&[
        if is_gradient { batch } else { channels },
        channels,
        channels,
    ])?);
    let spread = g.value(channels)?;
    let variance = g.emit_value(OpState::new(&ABS).operands(&[spread]).result(channels))?;
    state.operands.extend(vec![variance; 1 + usize::from(is_gradient)]);
    state.results.resize(def.results.len(), g.ir.unranked_tensor_type(Type::F32));
    let state = with_flag(g, state, "is_training", 50);
    g.emit(state.attr("epsilon", g.ir.float_attr(Float::from_f64(FloatKind::F32, 0.25))))?;
    // The results after the third are scratch space.
    g.scope.truncate(g.scope.len() + 3 - def.results.len());
    Some(())
}
