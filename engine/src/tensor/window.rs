//! Sliding windows, for pooling and convolution.

use super::shape::{self, Padding, Shape};
use super::{MAX_ELEMENTS, PADDING, Result, TensorError, require};

/// How a window slides along one axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WindowAxis {
    pub size: i64,
    pub stride: i64,
    pub low: i64,
    pub high: i64,
    /// The distance between the input's elements; the holes count as padding.
    pub base_dilation: i64,
    /// The distance between the window's elements.
    pub window_dilation: i64,
}

impl WindowAxis {
    /// A window with no padding and no dilation.
    pub const fn new(size: i64, stride: i64) -> Self {
        Self { size, stride, low: 0, high: 0, base_dilation: 1, window_dilation: 1 }
    }

    /// With `SAME` padding for an input of `length`: one window for each stride begun, and the odd
    /// element of padding at the high end.
    pub fn padded_same(self, length: usize) -> Self {
        let (length, stride) = (length as i128, i128::from(self.stride.max(1)));
        let last_start = (length - 1).div_euclid(stride) * stride;
        let total = (last_start + self.span() - length).clamp(0, i64::MAX.into()) as i64;
        Self { low: total / 2, high: total - total / 2, ..self }
    }

    fn span(self) -> i128 {
        if self.size == 0 {
            0
        } else {
            (i128::from(self.size) - 1) * i128::from(self.window_dilation) + 1
        }
    }

    fn padding(self) -> Padding {
        Padding { low: self.low, high: self.high, interior: self.base_dilation - 1 }
    }

    /// How many windows fit in an input of `length`.
    pub fn count(self, length: usize) -> Result<usize> {
        require!(
            self.size >= 0 && self.stride > 0 && self.base_dilation > 0 && self.window_dilation > 0,
            "window sizes, strides and dilations must be positive"
        );
        let padded = self.padding().padded(length);
        if padded <= 0 || self.span() > padded {
            return Ok(0);
        }
        shape::length((padded - self.span()) / i128::from(self.stride) + 1)
    }

    /// The number of windows along each axis of `shape`.
    pub fn result_shape(window: &[Self], shape: &[usize]) -> Result<Shape> {
        shape::check_one_per_axis("window dimensions", window.len(), shape.len())?;
        window.iter().zip(shape).map(|(axis, &length)| axis.count(length)).collect()
    }
}

/// The input positions under each placement of a window.
#[derive(Clone, Debug)]
pub(super) struct Windows {
    /// The number of placements along each axis.
    pub counts: Shape,
    pub sizes: Shape,
    /// For each axis, the offset of each element of each placement.
    offsets: Vec<Vec<usize>>,
}

impl Windows {
    /// `lengths` and `strides` describe the input's axes that the window slides along.
    pub fn new(window: &[WindowAxis], lengths: &[usize], strides: &[usize]) -> Result<Self> {
        let counts = WindowAxis::result_shape(window, lengths)?;
        let sizes: Shape = window.iter().map(|axis| axis.size as usize).collect();
        shape::element_count(&counts)?;
        shape::element_count(&sizes)?;
        let mut offsets = Vec::new();
        for (index, axis) in window.iter().enumerate() {
            let (size, count) = (sizes[index], counts[index] * sizes[index]);
            if count > MAX_ELEMENTS {
                return Err(TensorError::TooLarge);
            }
            let offset = |entry: usize| {
                let padded = (entry / size) as i128 * i128::from(axis.stride)
                    + (entry % size) as i128 * i128::from(axis.window_dilation);
                let source = axis.padding().source(padded, lengths[index]);
                source.map_or(PADDING, |source| source * strides[index])
            };
            offsets.push((0..count).map(offset).collect());
        }
        Ok(Self { counts, sizes, offsets })
    }

    /// Replaces `members` with the positions under a placement, both in row-major order.
    pub fn members(&self, mut placement: usize, members: &mut Vec<usize>) {
        members.clear();
        members.push(0);
        for axis in (0..self.counts.len()).rev() {
            let (size, block) = (self.sizes[axis], members.len());
            let offsets = &self.offsets[axis][placement % self.counts[axis] * size..][..size];
            placement /= self.counts[axis];
            for &offset in offsets {
                for index in 0..block {
                    members.push(members[index].saturating_add(offset));
                }
            }
            members.drain(..block);
        }
    }
}
