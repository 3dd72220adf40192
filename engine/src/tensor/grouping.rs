//! Reductions: which elements of an input are combined into each element of a result.

use super::shape::{self, Shape, positions_along};
use super::window::Windows;
use super::{Binary, MAX_TERMS, Result, Tensor, TensorError, WindowAxis, require};

/// One group of input positions for each element of a result.
#[derive(Clone, Debug)]
pub struct Grouping {
    shape: Shape,
    group_size: usize,
    members: Members,
}

#[derive(Clone, Debug)]
enum Members {
    Axes { firsts: Vec<usize>, offsets: Vec<usize> },
    Windows(Windows),
}

impl Grouping {
    /// Groups the elements that differ only along `axes`. The result lacks those axes.
    pub fn along(from: &[usize], axes: &[i64]) -> Result<Self> {
        let mut reduced = shape::distinct_axes(axes, from.len())?;
        reduced.sort_unstable();
        let kept = shape::other_axes(&reduced, from.len());
        let (firsts, offsets) = (positions_along(from, &kept)?, positions_along(from, &reduced)?);
        let (shape, group_size) = (shape::pick(from, &kept), offsets.len());
        Ok(Self { shape, group_size, members: Members::Axes { firsts, offsets } })
    }

    /// Groups the elements under each placement of a window. Some may be [`super::PADDING`].
    pub fn windows(from: &[usize], window: &[WindowAxis]) -> Result<Self> {
        let windows = Windows::new(window, from, &shape::strides(from)?)?;
        let (shape, group_size) = (windows.counts.clone(), windows.sizes.iter().product());
        check_terms(&shape, group_size)?;
        Ok(Self { shape, group_size, members: Members::Windows(windows) })
    }

    /// The shape of the result.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// How many members each group has, padding included.
    pub fn group_size(&self) -> usize {
        self.group_size
    }

    /// Computes each element of the result from its group's positions, in row-major order.
    pub fn map<T>(&self, mut combine: impl FnMut(&[usize]) -> T) -> impl Iterator<Item = T> {
        let mut members = Vec::new();
        (0..self.shape.iter().product()).map(move |group| {
            match &self.members {
                Members::Windows(windows) => windows.members(group, &mut members),
                Members::Axes { firsts, offsets } => {
                    members.clear();
                    members.extend(offsets.iter().map(|offset| firsts[group] + offset));
                }
            }
            combine(&members)
        })
    }
}

pub(super) fn check_terms(result: &[usize], terms_each: usize) -> Result<()> {
    let terms = shape::element_count(result)?.saturating_mul(terms_each);
    if terms > MAX_TERMS { Err(TensorError::TooLarge) } else { Ok(()) }
}

impl Tensor {
    /// Folds each group from left to right, starting from `initial`, which padding also stands for.
    /// The grouping must have been planned for this tensor's shape.
    pub fn reduce(&self, op: Binary, grouping: &Grouping, initial: u64) -> Result<Self> {
        let element = self.element;
        require!(op.accepts(element), "{op:?} is not defined on {element}");
        let results = grouping.map(|members| {
            let values = members.iter().map(|&at| self.bits.get(at).copied().unwrap_or(initial));
            values.fold(initial, |total, value| op.apply(element, total, value))
        });
        Self::new(element, grouping.shape(), results.collect())
    }
}
