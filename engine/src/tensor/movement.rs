//! Kernels that only move elements.

use super::shape::{self, Padding, Shape, positions, positions_along, strides};
use super::{PADDING, Result, require};

/// For each element of a result, where it comes from among the inputs laid end to end.
#[derive(Clone, Debug)]
pub struct Movement {
    shape: Shape,
    sources: Vec<usize>,
    input_count: usize,
}

impl Movement {
    /// Any movement within one input. `sources` are row-major positions in `from`.
    pub fn new(from: &[usize], to: &[usize], sources: Vec<usize>) -> Result<Self> {
        Self::among(shape::element_count(from)?, to, sources)
    }

    fn among(input_count: usize, to: &[usize], sources: Vec<usize>) -> Result<Self> {
        require!(sources.len() == shape::element_count(to)?, "the elements do not fill {to:?}");
        require!(sources.iter().all(|&source| source < input_count), "an index is out of range");
        Ok(Self { shape: Shape::from_slice(to), sources, input_count })
    }

    /// The shape of the result.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// How many elements the inputs have in all.
    pub fn input_count(&self) -> usize {
        self.input_count
    }

    /// Moves elements of any kind. The inputs must have the shapes that this was planned for.
    pub fn apply<T: Copy>(&self, inputs: &[&[T]]) -> Vec<T> {
        let take = |all: &[T]| self.sources.iter().map(|&source| all[source]).collect();
        match inputs {
            [only] => take(only),
            _ => take(&inputs.concat()),
        }
    }

    /// Axis `i` of the result is axis `permutation[i]` of the input.
    pub fn transpose(from: &[usize], permutation: &[i64]) -> Result<Self> {
        let to = shape::transpose(from, permutation)?;
        let axes = shape::distinct_axes(permutation, from.len())?;
        Self::new(from, &to, positions_along(from, &axes)?)
    }

    /// Axis `i` of the input becomes axis `axes[i]` of the result, and is repeated if its size is 1.
    pub fn broadcast_in_dim(from: &[usize], to: &[usize], axes: &[i64]) -> Result<Self> {
        shape::check_broadcast_in_dim(from, to, axes)?;
        let mut steps = Shape::from_elem(0, to.len());
        for ((&axis, &length), stride) in axes.iter().zip(from).zip(strides(from)?) {
            steps[axis as usize] = if length == 1 { 0 } else { stride };
        }
        Self::new(from, to, positions(to, |axis, coordinate| coordinate * steps[axis])?)
    }

    /// Broadcasts as NumPy does, with the last axes aligned.
    pub fn broadcast_to(from: &[usize], to: &[usize]) -> Result<Self> {
        require!(from.len() <= to.len(), "cannot broadcast {from:?} to {to:?}");
        if from.iter().all(|&length| length == 1) {
            let sources = vec![0; shape::element_count(to)?];
            return Ok(Self { shape: Shape::from_slice(to), sources, input_count: 1 });
        }
        let axes: Vec<i64> = (to.len() - from.len()..to.len()).map(|axis| axis as i64).collect();
        Self::broadcast_in_dim(from, to, &axes)
    }

    pub fn reverse(from: &[usize], axes: &[i64]) -> Result<Self> {
        let (mut starts, mut steps) = (vec![0; from.len()], vec![1; from.len()]);
        for axis in shape::distinct_axes(axes, from.len())? {
            (starts[axis], steps[axis]) = (from[axis] as i64 - 1, -1);
        }
        Self::strided(from, from, &starts, &steps)
    }

    /// Takes `starts..limits` along each axis. A bound outside the input is an error.
    pub fn slice(from: &[usize], starts: &[i64], limits: &[i64], steps: &[i64]) -> Result<Self> {
        Self::strided(from, &shape::slice(from, starts, limits, steps)?, starts, steps)
    }

    /// Takes `to[axis]` elements along each axis, from `starts[axis]` and `steps[axis]` apart.
    /// A step may be negative, as in Python's slices.
    pub fn strided(from: &[usize], to: &[usize], starts: &[i64], steps: &[i64]) -> Result<Self> {
        Self::new(from, to, strided_positions(from, to, starts, steps)?)
    }

    /// Takes a block of shape `to`. The starts are clamped so that it fits.
    pub fn dynamic_slice(from: &[usize], to: &[usize], starts: &[i64]) -> Result<Self> {
        Self::new(from, to, clamped_block(from, to, starts)?)
    }

    /// Inputs: the operand, then the update. The starts are clamped so that the update fits.
    pub fn dynamic_update(operand: &[usize], update: &[usize], starts: &[i64]) -> Result<Self> {
        let count = shape::element_count(operand)?;
        let mut sources: Vec<usize> = (0..count).collect();
        let targets = clamped_block(operand, update, starts)?;
        for (index, &target) in targets.iter().enumerate() {
            sources[target] = count + index;
        }
        Self::among(count + targets.len(), operand, sources)
    }

    /// Inputs: the operand, then the one element to pad it with.
    pub fn pad(from: &[usize], padding: &[Padding]) -> Result<Self> {
        let (to, strides) = (shape::pad(from, padding)?, strides(from)?);
        let count = shape::element_count(from)?;
        let mut sources = positions(&to, |axis, coordinate| {
            let source = padding[axis].source(coordinate as i128, from[axis]);
            source.map_or(PADDING, |source| source * strides[axis])
        })?;
        sources.iter_mut().for_each(|source| *source = count.min(*source));
        Self::among(count + 1, &to, sources)
    }

    /// Inputs: one tensor of each of `shapes`.
    pub fn concatenate(shapes: &[&[usize]], axis: i64) -> Result<Self> {
        let to = shape::concatenate(shapes, axis)?;
        let count = shape::element_count(&to)?;
        let mut sources = Vec::with_capacity(count);
        let rows: usize = to[..axis as usize].iter().product();
        for row in 0..rows {
            let mut first = 0;
            for shape in shapes {
                let width: usize = shape[axis as usize..].iter().product();
                sources.extend(first + row * width..first + (row + 1) * width);
                first += rows * width;
            }
        }
        Self::among(count, &to, sources)
    }

    /// NumPy's `take`: `axis` of the input is replaced by the axes of `indices`. The first
    /// `batch_rank` axes are shared by both. An index outside the axis is an error.
    pub fn take(
        from: &[usize],
        axis: usize,
        batch_rank: usize,
        indices_shape: &[usize],
        indices: &[i64],
    ) -> Result<Self> {
        require!(batch_rank <= axis && axis < from.len(), "cannot gather along dimension {axis}");
        require!(
            indices_shape.starts_with(&from[..batch_rank])
                && indices.len() == shape::element_count(indices_shape)?,
            "indices of shape {indices_shape:?} do not suit {from:?}"
        );
        let length = from[axis];
        for &index in indices {
            require!((0..length as i64).contains(&index), "index {index} is not in [0, {length})");
        }
        let to = [&from[..axis], &indices_shape[batch_rank..], &from[axis + 1..]].concat();
        let mut sources = Vec::with_capacity(shape::element_count(&to)?);
        let width = shape::element_count(&from[axis + 1..])?;
        let rows_per_batch: usize = from[batch_rank..axis].iter().product();
        let picks: usize = indices_shape[batch_rank..].iter().product();
        for row in 0..from[..axis].iter().product() {
            for &index in &indices[row / rows_per_batch * picks..][..picks] {
                let first = (row * length + index as usize) * width;
                sources.extend(first..first + width);
            }
        }
        Self::new(from, &to, sources)
    }
}

fn strided_positions(
    from: &[usize],
    to: &[usize],
    starts: &[i64],
    steps: &[i64],
) -> Result<Vec<usize>> {
    shape::check_one_per_axis("slice sizes", to.len(), from.len())?;
    shape::check_one_per_axis("start indices", starts.len(), from.len())?;
    shape::check_one_per_axis("strides", steps.len(), from.len())?;
    let strides = strides(from)?;
    positions(to, |axis, coordinate| {
        let source = i128::from(starts[axis]) + coordinate as i128 * i128::from(steps[axis]);
        let is_inside = (0..from[axis] as i128).contains(&source);
        if is_inside { source as usize * strides[axis] } else { PADDING }
    })
}

fn clamped_block(whole: &[usize], block: &[usize], starts: &[i64]) -> Result<Vec<usize>> {
    shape::check_block(whole, block)?;
    shape::check_one_per_axis("start indices", starts.len(), whole.len())?;
    let strides = strides(whole)?;
    positions(block, |axis, coordinate| {
        let start = starts[axis].clamp(0, (whole[axis] - block[axis]) as i64);
        (start as usize + coordinate) * strides[axis]
    })
}
