//! Shape inference for the data-movement kernels. Nothing here depends on a tensor's size limit,
//! except [`element_count`], so verifiers can check programs that are too large to run.

use smallvec::SmallVec;

use super::{MAX_ELEMENTS, Result, TensorError, require};
use crate::ir::short_list;

pub type Shape = SmallVec<[usize; 4]>;

/// How many elements a tensor has, if it is small enough to compute with.
pub fn element_count(shape: &[usize]) -> Result<usize> {
    // An empty tensor's other axes are bounded too, so that no stride overflows.
    let span = shape.iter().fold(1usize, |span, &length| span.saturating_mul(length.max(1)));
    if span > MAX_ELEMENTS {
        return Err(TensorError::TooLarge);
    }
    Ok(if shape.contains(&0) { 0 } else { span })
}

/// Lengths that a program gave.
pub fn from_lengths(lengths: &[i64]) -> Result<Shape> {
    lengths.iter().map(|&value| length(value.into())).collect()
}

pub(super) fn length(value: i128) -> Result<usize> {
    require!((0..=i64::MAX.into()).contains(&value), "{value} is not a valid dimension size");
    Ok(value as usize)
}

/// An axis in `0..rank`.
pub fn axis(axis: i64, rank: usize) -> Result<usize> {
    require!((0..rank as i64).contains(&axis), "dimension {axis} is out of range for rank {rank}");
    Ok(axis as usize)
}

/// An axis in `-rank..rank`, where a negative one counts from the end.
pub fn wrapped_axis(value: i64, rank: usize) -> Result<usize> {
    let wraps = (-(rank as i64)..0).contains(&value);
    axis(if wraps { value + rank as i64 } else { value }, rank)
}

/// Axes in `0..rank`, none of them twice.
pub fn distinct_axes(axes: &[i64], rank: usize) -> Result<Shape> {
    let mut checked = Shape::new();
    for &value in axes {
        let axis = axis(value, rank)?;
        require!(!checked.contains(&axis), "dimension {axis} is named twice");
        checked.push(axis);
    }
    Ok(checked)
}

/// The axes in `0..rank` that are not among `axes`, in order.
pub fn other_axes(axes: &[usize], rank: usize) -> Shape {
    short_list((0..rank).filter(|axis| !axes.contains(axis)))
}

/// The entries of `values` at `axes`.
pub fn pick(values: &[usize], axes: &[usize]) -> Shape {
    short_list(axes.iter().map(|&axis| values[axis]))
}

pub(super) fn check_one_per_axis(what: &str, count: usize, rank: usize) -> Result<()> {
    require!(count == rank, "expected {rank} {what}, one for each dimension, but found {count}");
    Ok(())
}

pub fn check_reshape(from: &[usize], to: &[usize]) -> Result<()> {
    let count = |shape: &[usize]| shape.iter().fold(1u128, |n, &d| n.saturating_mul(d as u128));
    require!(count(from) == count(to), "cannot reshape {from:?} to {to:?}");
    Ok(())
}

/// The shape that NumPy's broadcasting gives two operands.
pub fn broadcast(a: &[usize], b: &[usize]) -> Result<Shape> {
    let (longer, shorter) = if a.len() >= b.len() { (a, b) } else { (b, a) };
    let mut result = Shape::from_slice(longer);
    for (length, &other) in result.iter_mut().rev().zip(shorter.iter().rev()) {
        if *length == 1 {
            *length = other;
        }
        require!(other == 1 || other == *length, "cannot broadcast {a:?} with {b:?}");
    }
    Ok(result)
}

/// Checks that axis `i` of `from` can become axis `axes[i]` of `to`.
pub fn check_broadcast_in_dim(from: &[usize], to: &[usize], axes: &[i64]) -> Result<()> {
    check_one_per_axis("broadcast dimensions", axes.len(), from.len())?;
    for (&length, axis) in from.iter().zip(distinct_axes(axes, to.len())?) {
        require!(length == 1 || length == to[axis], "cannot broadcast {from:?} to {to:?}");
    }
    Ok(())
}

/// Axis `i` of the result is axis `permutation[i]` of the operand.
pub fn transpose(shape: &[usize], permutation: &[i64]) -> Result<Shape> {
    check_one_per_axis("permutation entries", permutation.len(), shape.len())?;
    Ok(pick(shape, &distinct_axes(permutation, shape.len())?))
}

pub fn slice(shape: &[usize], starts: &[i64], limits: &[i64], strides: &[i64]) -> Result<Shape> {
    check_one_per_axis("start indices", starts.len(), shape.len())?;
    check_one_per_axis("limit indices", limits.len(), shape.len())?;
    check_one_per_axis("strides", strides.len(), shape.len())?;
    let sliced = |axis: usize| {
        let (start, limit, stride, length) =
            (starts[axis], limits[axis], strides[axis], shape[axis]);
        require!(
            0 <= start && start <= limit && limit as usize <= length,
            "the slice {start}:{limit} is out of range for a dimension of size {length}"
        );
        require!(stride > 0, "the stride {stride} is not positive");
        Ok(((limit - start) as usize).div_ceil(stride as usize))
    };
    (0..shape.len()).map(sliced).collect()
}

/// Checks that a block of shape `block` fits inside `shape`.
pub fn check_block(shape: &[usize], block: &[usize]) -> Result<()> {
    check_one_per_axis("slice sizes", block.len(), shape.len())?;
    let fits = block.iter().zip(shape).all(|(part, whole)| part <= whole);
    require!(fits, "a slice of shape {block:?} does not fit in {shape:?}");
    Ok(())
}

/// How one axis is padded. A negative edge removes elements.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Padding {
    pub low: i64,
    pub high: i64,
    /// How many elements go between each two neighbours.
    pub interior: i64,
}

impl Padding {
    /// The padded length, which is negative if the edges remove more than there is.
    pub(super) fn padded(self, length: usize) -> i128 {
        let gaps = length.saturating_sub(1) as i128 * i128::from(self.interior);
        length as i128 + gaps + i128::from(self.low) + i128::from(self.high)
    }

    /// The coordinate, in an axis of `length`, of the element that lands at `padded`.
    pub(super) fn source(self, padded: i128, length: usize) -> Option<usize> {
        let (offset, period) = (padded - i128::from(self.low), i128::from(self.interior) + 1);
        let is_element = offset >= 0 && offset % period == 0 && offset / period < length as i128;
        is_element.then(|| (offset / period) as usize)
    }
}

pub fn pad(shape: &[usize], padding: &[Padding]) -> Result<Shape> {
    check_one_per_axis("paddings", padding.len(), shape.len())?;
    require!(padding.iter().all(|axis| axis.interior >= 0), "interior padding cannot be negative");
    shape.iter().zip(padding).map(|(&size, padding)| length(padding.padded(size))).collect()
}

pub fn concatenate(shapes: &[&[usize]], along: i64) -> Result<Shape> {
    require!(!shapes.is_empty(), "there is nothing to concatenate");
    let first = shapes[0];
    let along = axis(along, first.len())?;
    for shape in shapes {
        let agrees = |axis| axis == along || shape[axis] == first[axis];
        require!(
            shape.len() == first.len() && (0..first.len()).all(agrees),
            "cannot concatenate {first:?} and {shape:?} along dimension {along}"
        );
    }
    let mut result = Shape::from(first);
    result[along] = length(shapes.iter().map(|shape| shape[along] as i128).sum())?;
    Ok(result)
}

/// What is left when `axes` are reduced away.
pub fn reduce(shape: &[usize], axes: &[i64]) -> Result<Shape> {
    Ok(pick(shape, &other_axes(&distinct_axes(axes, shape.len())?, shape.len())))
}

/// A wider element splits along a new last axis, and a narrower one joins along the last axis.
pub fn bitcast(shape: &[usize], from_width: u32, to_width: u32) -> Result<Shape> {
    let (narrow, wide) = (from_width.min(to_width), from_width.max(to_width));
    require!(wide % narrow == 0, "cannot bitcast {from_width} bits to {to_width}");
    let (mut result, parts) = (Shape::from(shape), (wide / narrow) as usize);
    if from_width > to_width {
        result.push(parts);
    } else if from_width < to_width {
        require!(result.pop() == Some(parts), "the last dimension must have size {parts}");
    }
    Ok(result)
}

/// The distance between neighbours along each axis, in row-major order. It is never zero.
pub(super) fn strides(shape: &[usize]) -> Result<Shape> {
    element_count(shape)?;
    let mut strides = Shape::from_elem(1, shape.len());
    for axis in (1..shape.len()).rev() {
        strides[axis - 1] = strides[axis] * shape[axis].max(1);
    }
    Ok(strides)
}

/// For each coordinate of `shape` in row-major order, the sum over the axes of
/// `offset(axis, coordinate)`. The sum saturates, so one [`super::PADDING`] makes it padding.
pub(super) fn positions(
    shape: &[usize],
    offset: impl Fn(usize, usize) -> usize,
) -> Result<Vec<usize>> {
    let count = element_count(shape)?;
    let mut positions = Vec::with_capacity(count);
    if count == 0 {
        return Ok(positions);
    }
    // Grows from the last axis outwards, each row a shifted copy of the block so far.
    positions.push(0usize);
    for (axis, &length) in shape.iter().enumerate().rev() {
        let block = positions.len();
        for coordinate in 1..length {
            positions.extend_from_within(..block);
            shift(&mut positions[coordinate * block..], offset(axis, coordinate));
        }
        shift(&mut positions[..block], offset(axis, 0));
    }
    Ok(positions)
}

#[inline]
fn shift(positions: &mut [usize], by: usize) {
    positions.iter_mut().for_each(|position| *position = position.saturating_add(by));
}

/// The positions in `shape` of the elements whose coordinates outside `axes` are zero.
pub(super) fn positions_along(shape: &[usize], axes: &[usize]) -> Result<Vec<usize>> {
    let strides = strides(shape)?;
    positions(&pick(shape, axes), |index, coordinate| coordinate * strides[axes[index]])
}
