//! Matrix products, convolutions and pooling.

use passfuzz_engine::dialects::tf;
use passfuzz_engine::tensor::{
    Binary, Contraction, ConvAxes, Convolution, DotAxes, Grouping, Movement, Unary, WindowAxis,
    shape,
};

use super::math::{in_either_precision, reduce};
use super::node::scalar;
use super::{Computed, Node};
use crate::prelude::*;

pub(super) fn register(semantics: &mut Semantics) {
    value_ops! { semantics;
        tf::MAT_MUL => |node| {
            let ranks = [node.tensor(0)?.shape().len(), node.tensor(1)?.shape().len()];
            demand!(ranks == [2, 2], "both operands must be matrices");
            multiply(node, [node.flag("transpose_a"), node.flag("transpose_b")])
        };
        tf::BATCH_MAT_MUL_V2 => |node| multiply(node, [node.flag("adj_x"), node.flag("adj_y")]);
        tf::BIAS_ADD => |node| {
            let x = node.tensor(0)?;
            Ok(x.binary(Binary::Add, &per_channel(node, &*node.tensor(1)?, &x)?, node.tracking)?)
        };
        tf::SOFTMAX => |node| softmax(node, 1.0);
        tf::DATA_FORMAT_VEC_PERMUTE => permute_sizes;
        tf::CONV_2D => |node| {
            let (x, filter) = (node.tensor(0)?, node.tensor(1)?);
            let convolution = forward_convolution(node, x.shape(), filter.shape())?;
            convolve(node, &x, &filter, &convolution)
        };
        tf::CONV_2D_BACKPROP_INPUT => input_gradient;
        tf::CONV_2D_BACKPROP_FILTER => filter_gradient;
        tf::MAX_POOL => max_pool;
        tf::AVG_POOL => average_pool;
    }
}

fn contract(node: &mut Node, x: &TensorValue, y: &TensorValue, plan: &Contraction) -> Computed {
    demand!(x.element() == y.element(), "the element types differ");
    let terms = plan.terms_each() * shape::element_count(plan.shape())?;
    node.machine.spend_elements(node.op, terms)?;
    Ok(x.contract(y, plan, x.element(), node.tracking)?)
}

/// Multiplies the matrices in the last two axes, and broadcasts the axes before them.
fn multiply(node: &mut Node, transposed: [bool; 2]) -> Computed {
    let (x, y) = (node.tensor(0)?, node.tensor(1)?);
    demand!(x.shape().len().min(y.shape().len()) >= 2, "both operands must hold matrices");
    let [left, right] = [&x, &y].map(|side| side.shape().split_at(side.shape().len() - 2));
    let stack = shape::broadcast(left.0, right.0)?;
    let x = x.broadcast_to(&[&stack[..], left.1].concat())?;
    let y = y.broadcast_to(&[&stack[..], right.1].concat())?;
    let rank = stack.len() as i64;
    let axes = DotAxes {
        batch: [(0..rank).collect(), (0..rank).collect()],
        ..DotAxes::single(rank + i64::from(!transposed[0]), rank + i64::from(transposed[1]))
    };
    contract(node, &x, &y, &Contraction::dot(x.shape(), y.shape(), &axes)?)
}

/// The softmax of `beta` times the operand.
pub(crate) fn softmax(node: &Node, beta: f64) -> Computed {
    in_either_precision(node, &*node.tensor(0)?, |x| normalized_powers(node, x, beta))
}

fn normalized_powers(node: &Node, x: &TensorValue, beta: f64) -> Computed {
    let last = shape::wrapped_axis(-1, x.shape().len())?;
    let column = [&x.shape()[..last], &[1]].concat();
    let largest = reduce(node, x, Binary::Maximum, &[last as i64])?.reshaped(&column)?;
    let lowered = x.binary(Binary::Subtract, &largest, node.tracking)?;
    let scaled = lowered.binary(Binary::Multiply, &scalar(x.element(), beta)?, node.tracking)?;
    let powers = scaled.unary(Unary::Exp, node.tracking)?;
    let total = reduce(node, &powers, Binary::Add, &[last as i64])?.reshaped(&column)?;
    Ok(powers.binary(Binary::Divide, &total, node.tracking)?)
}

/// The operand has a row for each letter of the formats, or only for the spatial ones.
fn permute_sizes(node: &mut Node) -> Computed {
    let x = node.tensor(0)?;
    let rows = x.shape().first().copied();
    let [source, target] = [("src_format", "NHWC"), ("dst_format", "NCHW")].map(|(name, usual)| {
        let format = node.ir.string_value(node.op, name).unwrap_or(usual);
        let is_listed = |letter: &char| rows == Some(format.len()) || !"NC".contains(*letter);
        format.chars().filter(is_listed).collect::<List<char>>()
    });
    demand!(rows == Some(source.len()) && rows == Some(target.len()), "the formats do not suit it");
    let place = |letter| source.iter().position(|&other| other == letter).map_or(-1, |i| i as i64);
    let picks: Shape = target.into_iter().map(place).collect();
    Ok(x.moved(&Movement::take(x.shape(), 0, 0, &[picks.len()], &picks)?))
}

/// The axis of the channels in a tensor of this rank, by the op's `data_format`.
pub(super) fn channel_axis(node: &Node, rank: usize) -> Computed<usize> {
    demand!(rank >= 2, "the input needs a batch and channels");
    match node.ir.string_value(node.op, "data_format") {
        None | Some("NHWC" | "NDHWC") => Ok(rank - 1),
        Some("NCHW" | "NCDHW") => Ok(1),
        Some(_) => node.stop(StopKind::Unsupported, "in this data format"),
    }
}

/// A vector with one number for each channel of `x`, shaped to broadcast against it.
pub(super) fn per_channel(node: &Node, vector: &TensorValue, x: &TensorValue) -> Computed {
    let from_channels = &x.shape()[channel_axis(node, x.shape().len())?..];
    demand!(vector.shape() == &from_channels[..1], "it needs one number for each channel");
    let mut aligned = shape::Shape::from_elem(1, from_channels.len());
    aligned[0] = from_channels[0];
    Ok(vector.reshaped(&aligned)?)
}

/// The axes of images, and how a window of `sizes` (height, width) slides over those of `input`.
fn sliding(node: &Node, input: &[usize], sizes: [i64; 2]) -> Computed<(ConvAxes, Vec<WindowAxis>)> {
    demand!(input.len() == 4, "the input must have rank 4");
    let axes = if channel_axis(node, 4)? == 1 { ConvAxes::nchw() } else { ConvAxes::nhwc() };
    let (strides, dilations) =
        (spatial(node, "strides", &axes)?, spatial(node, "dilations", &axes)?);
    let (explicit, mut window) = (node.int_list("explicit_paddings"), Vec::new());
    for (index, axis) in axes.spatial.iter().map(|&axis| axis as usize).enumerate() {
        let plain = WindowAxis {
            window_dilation: dilations[index],
            ..WindowAxis::new(sizes[index], strides[index])
        };
        window.push(match node.ir.string_value(node.op, "padding") {
            Some("VALID") => plain,
            Some("SAME") => plain.padded_same(input[axis]),
            Some("EXPLICIT") if explicit.len() == 8 && explicit.iter().all(|&edge| edge >= 0) => {
                WindowAxis { low: explicit[2 * axis], high: explicit[2 * axis + 1], ..plain }
            }
            _ => return node.stop(StopKind::Unsupported, "with this padding"),
        });
    }
    Ok((axes, window))
}

/// The height and width in a list with one entry for each axis; ones if it is absent.
fn spatial(node: &Node, name: &str, axes: &ConvAxes) -> Computed<[i64; 2]> {
    let list = tf::int_list(node.ir, node.op, name).unwrap_or_else(|| Shape::from_elem(1, 4));
    demand!(list.len() == 4, "'{name}' needs four entries");
    if [axes.batch, axes.feature].iter().any(|&axis| list[axis as usize] != 1) {
        return node.stop(StopKind::Unsupported, "with a window across the batch or the channels");
    }
    Ok([0, 1].map(|index| list[axes.spatial[index] as usize]))
}

fn forward_convolution(node: &Node, input: &[usize], filter: &[usize]) -> Computed<Convolution> {
    demand!(filter.len() == 4 && filter[2] > 0, "the filter must have rank 4, and channels");
    let (axes, window) = sliding(node, input, [filter[0] as i64, filter[1] as i64])?;
    Ok(Convolution {
        feature_groups: (input[axes.feature as usize] / filter[2]) as i64,
        batch_groups: 1,
        input: axes.clone(),
        kernel: ConvAxes::hwio(),
        output: axes,
        window,
        reversed: Vec::new(),
    })
}

fn convolve(node: &mut Node, x: &TensorValue, kernel: &TensorValue, how: &Convolution) -> Computed {
    contract(node, x, kernel, &Contraction::convolution(x.shape(), kernel.shape(), how)?)
}

/// The convolution that a gradient op is about, with its input's and output's height and width.
fn differentiated(
    node: &Node,
    input: &[usize],
    filter: &[usize],
) -> Computed<(Convolution, [[i64; 2]; 2])> {
    let forward = forward_convolution(node, input, filter)?;
    let output = forward.result_shape(input, filter)?;
    demand!(node.tensor(2)?.shape() == &output[..], "the gradient is not of shape {output:?}");
    let is_huge = |axis: &WindowAxis| {
        [axis.stride, axis.window_dilation, axis.low, axis.high]
            .iter()
            .any(|&n| n > i32::MAX.into())
    };
    if forward.feature_groups != 1 || output.contains(&0) || forward.window.iter().any(is_huge) {
        return node.stop(StopKind::Unsupported, "with groups, huge steps or an empty gradient");
    }
    let extents = |sizes: &[usize]| [0, 1].map(|i| sizes[forward.input.spatial[i] as usize] as i64);
    let extents = [extents(input), extents(&output)];
    Ok((forward, extents))
}

fn swapped(axes: &ConvAxes) -> ConvAxes {
    ConvAxes { batch: axes.feature, feature: axes.batch, spatial: axes.spatial.clone() }
}

/// Slides the flipped filter over the gradient, spread out by the strides.
fn input_gradient(node: &mut Node) -> Computed {
    let (filter, gradient) = (node.tensor(1)?, node.tensor(2)?);
    let sizes = shape::from_lengths(&node.ints(0)?)?;
    let (mut backward, [input, output]) = differentiated(node, &sizes, filter.shape())?;
    for (index, axis) in backward.window.iter_mut().enumerate() {
        let low = (axis.size - 1) * axis.window_dilation - axis.low;
        let high = input[index] + axis.low - (output[index] - 1) * axis.stride - 1;
        *axis = WindowAxis { stride: 1, base_dilation: axis.stride, low, high, ..*axis };
    }
    (backward.kernel, backward.reversed) = (swapped(&backward.kernel), vec![0, 1]);
    convolve(node, &gradient, &filter, &backward)
}

/// Slides the gradient over the input, and sums over the batch.
fn filter_gradient(node: &mut Node) -> Computed {
    let (x, gradient) = (node.tensor(0)?, node.tensor(2)?);
    let sizes = shape::from_lengths(&node.ints(1)?)?;
    let (mut backward, [input, output]) = differentiated(node, x.shape(), &sizes)?;
    for (index, axis) in backward.window.iter_mut().enumerate() {
        let reach = (axis.size - 1) * axis.window_dilation + (output[index] - 1) * axis.stride + 1;
        *axis = WindowAxis {
            size: output[index],
            stride: axis.window_dilation,
            window_dilation: axis.stride,
            high: reach - input[index] - axis.low,
            ..*axis
        };
    }
    backward.input = swapped(&backward.input);
    (backward.kernel, backward.output) = (backward.input.clone(), swapped(&ConvAxes::hwio()));
    convolve(node, &x, &gradient, &backward)
}

fn pooling(node: &mut Node, x: &TensorValue) -> Computed<Grouping> {
    let (axes, _) = sliding(node, x.shape(), [1, 1])?;
    let sizes = spatial(node, "ksize", &axes)?;
    demand!(sizes.iter().all(|&size| size > 0), "the window is empty");
    let mut window = [WindowAxis::new(1, 1); 4];
    for (&axis, along) in axes.spatial.iter().zip(sliding(node, x.shape(), sizes)?.1) {
        demand!(along.low.max(along.high) < along.size, "a window holds only padding");
        window[axis as usize] = along;
    }
    let grouping = Grouping::windows(x.shape(), &window)?;
    let terms = grouping.group_size() * shape::element_count(grouping.shape())?;
    node.machine.spend_elements(node.op, terms)?;
    Ok(grouping)
}

/// Some of TensorFlow's kernels drop a NaN, and some start from the least finite number.
fn max_pool(node: &mut Node) -> Computed {
    let x = node.tensor(0)?;
    let pooled = x.reduce(Binary::Maximum, &pooling(node, &x)?, node.tracking)?;
    let (ScalarType::Float(kind), Mode::Possible) = (x.element(), node.machine.state.mode) else {
        return Ok(pooled);
    };
    let greatest = Float::from_ordinal(kind, Float::from_f64(kind, f64::INFINITY).ordinal() - 1);
    let least = scalar(x.element(), -greatest.to_f64())?;
    let finite = pooled.binary(Binary::Maximum, &least, node.tracking)?;
    let may_be_nan = (0..x.nominal().len()).any(|at| x.values(at).contains(f64::NAN));
    Ok(pooled.or(&finite).undecided_if(may_be_nan))
}

/// Padding does not count towards the size of a window.
fn average_pool(node: &mut Node) -> Computed {
    let x = node.tensor(0)?;
    let grouping = pooling(node, &x)?;
    in_either_precision(node, &x, |x| {
        let sum = |x: &TensorValue| x.reduce(Binary::Add, &grouping, node.tracking);
        let counts = sum(&*scalar(x.element(), 1.0)?.broadcast_to(x.shape())?)?;
        Ok(sum(x)?.binary(Binary::Divide, &counts, node.tracking)?)
    })
}
