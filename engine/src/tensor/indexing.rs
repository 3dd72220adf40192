//! XLA's gather and scatter, which address an operand in the same way.
//!
//! A tensor of indices holds one start vector for each *batch* coordinate. From each start a
//! *window* of the operand is read (gather) or written (scatter). The *windows* tensor, which is
//! gather's result and scatter's updates, has the batch axes and the window axes interleaved.

use super::shape::{self, Shape, distinct_axes, other_axes, pick, positions, positions_along};
use super::{Movement, PADDING, Result, require};

/// The dimension numbers of a gather or a scatter.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct IndexAxes {
    /// The window's axes in the windows tensor: `offset_dims`, `update_window_dims`.
    pub window: Vec<i64>,
    /// Operand axes that a window lacks: `collapsed_slice_dims`, `inserted_window_dims`.
    pub collapsed: Vec<i64>,
    /// Operand axes whose coordinate is that of the matching `indices_batching` axis.
    pub operand_batching: Vec<i64>,
    pub indices_batching: Vec<i64>,
    /// The operand axis for each entry of a start vector.
    pub start_map: Vec<i64>,
    /// The axis of the indices along which start vectors lie. It may be one past the last.
    pub index_vector: i64,
}

/// Checked axes. Those of the windows tensor and those that they stand for are in matching order.
struct Layout {
    window_axes: Shape,
    operand_window_axes: Shape,
    batch_axes: Shape,
    indices_batch_axes: Shape,
}

impl IndexAxes {
    fn layout(&self, operand: &[usize], indices: &[usize]) -> Result<Layout> {
        let vector = shape::axis(self.index_vector, indices.len() + 1)?;
        let entries = indices.get(vector).copied().unwrap_or(1);
        require!(entries == self.start_map.len(), "start vectors have {entries} entries");
        let sorted = [&self.window, &self.collapsed, &self.operand_batching];
        require!(sorted.iter().all(|axes| axes.is_sorted()), "dimension numbers must be sorted");
        let with_batching =
            |axes: &[i64]| distinct_axes(&[axes, &self.operand_batching].concat(), operand.len());
        with_batching(&self.start_map)?;
        let operand_window_axes = other_axes(&with_batching(&self.collapsed)?, operand.len());
        require!(
            operand_window_axes.len() == self.window.len(),
            "expected {} window dimensions",
            operand_window_axes.len()
        );
        let batching = distinct_axes(&self.indices_batching, indices.len())?;
        require!(
            !batching.contains(&vector)
                && pick(indices, &batching) == pick(operand, &with_batching(&[])?),
            "the batching dimensions of the operand and the indices do not match"
        );
        let indices_batch_axes = other_axes(&[vector], indices.len());
        let rank = indices_batch_axes.len() + self.window.len();
        let window_axes = distinct_axes(&self.window, rank)?;
        let batch_axes = other_axes(&window_axes, rank);
        Ok(Layout { window_axes, operand_window_axes, batch_axes, indices_batch_axes })
    }

    /// The shape of a gather's result. `sizes` is the window's size along each operand axis.
    pub fn result_shape(
        &self,
        operand: &[usize],
        indices: &[usize],
        sizes: &[usize],
    ) -> Result<Shape> {
        let layout = self.layout(operand, indices)?;
        shape::check_block(operand, sizes)?;
        let dropped = other_axes(&layout.operand_window_axes, operand.len());
        require!(
            dropped.iter().all(|&axis| sizes[axis] <= 1),
            "a collapsed or batching dimension has a slice size above 1"
        );
        let mut result = pick(indices, &layout.indices_batch_axes);
        for (&axis, &source) in layout.window_axes.iter().zip(&layout.operand_window_axes) {
            result.insert(axis, sizes[source]);
        }
        Ok(result)
    }

    /// Checks a scatter's shapes, and returns the window's size along each operand axis.
    pub fn check_scatter(
        &self,
        operand: &[usize],
        indices: &[usize],
        updates: &[usize],
    ) -> Result<Shape> {
        let layout = self.layout(operand, indices)?;
        require!(
            updates.len() == layout.window_axes.len() + layout.batch_axes.len()
                && pick(updates, &layout.batch_axes) == pick(indices, &layout.indices_batch_axes),
            "updates of shape {updates:?} do not suit indices of shape {indices:?}"
        );
        let mut sizes = Shape::from_elem(1, operand.len());
        for (&axis, &target) in layout.window_axes.iter().zip(&layout.operand_window_axes) {
            require!(updates[axis] <= operand[target], "the update window is too large");
            sizes[target] = updates[axis];
        }
        Ok(sizes)
    }

    /// Plans a gather. Each start is clamped so that its window fits.
    pub fn gather(
        &self,
        operand: &[usize],
        indices_shape: &[usize],
        indices: &[i64],
        sizes: &[usize],
    ) -> Result<Movement> {
        let result = self.result_shape(operand, indices_shape, sizes)?;
        let clamp = |axis: usize, start: i64| start.clamp(0, (operand[axis] - sizes[axis]) as i64);
        Movement::new(
            operand,
            &result,
            self.address(operand, indices_shape, indices, &result, clamp)?,
        )
    }

    /// For each update in row-major order, its position in the operand, or [`PADDING`] if it falls
    /// outside.
    pub fn scatter_targets(
        &self,
        operand: &[usize],
        indices_shape: &[usize],
        indices: &[i64],
        updates: &[usize],
    ) -> Result<Vec<usize>> {
        self.check_scatter(operand, indices_shape, updates)?;
        self.address(operand, indices_shape, indices, updates, |_, start| start)
    }

    /// Whether the start vectors ascend, compared in the order of the operand's axes. The shapes must
    /// have been checked.
    pub fn are_starts_sorted(&self, indices_shape: &[usize], indices: &[i64]) -> Result<bool> {
        let vector_axis = self.index_vector as usize;
        let entry_stride = shape::strides(indices_shape)?.get(vector_axis).copied().unwrap_or(0);
        let mut entries: Shape = (0..self.start_map.len()).collect();
        entries.sort_by_key(|&entry| self.start_map[entry]);
        let vectors =
            positions_along(indices_shape, &other_axes(&[vector_axis], indices_shape.len()))?;
        let start =
            |vector: usize| entries.iter().map(move |entry| indices[vector + entry * entry_stride]);
        Ok(vectors.is_sorted_by(|&first, &second| start(first).le(start(second))))
    }

    /// The operand position for each element of the windows tensor.
    fn address(
        &self,
        operand: &[usize],
        indices_shape: &[usize],
        indices: &[i64],
        windows: &[usize],
        adjust: impl Fn(usize, i64) -> i64,
    ) -> Result<Vec<usize>> {
        require!(indices.len() == shape::element_count(indices_shape)?, "indices are missing");
        let layout = self.layout(operand, indices_shape)?;
        let mut addresses = vec![PADDING; shape::element_count(windows)?];
        if addresses.is_empty() {
            return Ok(addresses);
        }
        let (strides, index_strides) = (shape::strides(operand)?, shape::strides(indices_shape)?);
        let entry_stride = index_strides.get(self.index_vector as usize).copied().unwrap_or(0);
        let mut sizes = Shape::from_elem(1, operand.len());
        for (&axis, &target) in layout.window_axes.iter().zip(&layout.operand_window_axes) {
            sizes[target] = windows[axis];
        }
        let within_window = positions_along(windows, &layout.window_axes)?;
        let vectors = positions_along(indices_shape, &layout.indices_batch_axes)?;
        let mut starts = vec![0; operand.len()];
        for (vector, first) in
            vectors.into_iter().zip(positions_along(windows, &layout.batch_axes)?)
        {
            for (entry, &axis) in self.start_map.iter().enumerate() {
                starts[axis as usize] =
                    adjust(axis as usize, indices[vector + entry * entry_stride]);
            }
            for (&axis, &source) in self.operand_batching.iter().zip(&self.indices_batching) {
                let source = source as usize;
                starts[axis as usize] =
                    (vector / index_strides[source] % indices_shape[source]) as i64;
            }
            let window = positions(&sizes, |axis, coordinate| {
                let target = usize::try_from(starts[axis].saturating_add(coordinate as i64)).ok();
                target
                    .filter(|&target| target < operand[axis])
                    .map_or(PADDING, |t| t * strides[axis])
            })?;
            for (offset, address) in within_window.iter().zip(window) {
                addresses[first + offset] = address;
            }
        }
        Ok(addresses)
    }
}
