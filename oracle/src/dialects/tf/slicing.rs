//! Ops that take or replace part of a tensor.

use passfuzz_engine::dialects::tf;
use passfuzz_engine::tensor::{Movement, shape};

use super::{Computed, Node};
use crate::prelude::*;

pub(super) fn register(semantics: &mut Semantics) {
    value_ops! { semantics;
        tf::SLICE => |node| slice(&*node.tensor(0)?, &node.ints(1)?, &node.ints(2)?);
        tf::STRIDED_SLICE => strided_slice;
        tf::GATHER_V2 => gather;
        tf::XLA_DYNAMIC_UPDATE_SLICE => |node| {
            let (x, update) = (node.tensor(0)?, node.tensor(1)?);
            let movement = Movement::dynamic_update(x.shape(), update.shape(), &node.ints(2)?)?;
            Ok(TensorValue::assemble(&movement, &[&x, &update])?)
        };
    }
}

/// A size of -1 reaches to the end.
pub(super) fn slice(x: &TensorValue, starts: &[i64], sizes: &[i64]) -> Computed {
    let rank = x.shape().len();
    demand!(starts.len() == rank && sizes.len() == rank, "each dimension needs a start and a size");
    let limit = |axis: usize| match sizes[axis] {
        -1 => x.shape()[axis] as i64,
        size => starts[axis].saturating_add(size),
    };
    let limits: Shape = (0..rank).map(limit).collect();
    Ok(x.moved(&Movement::slice(x.shape(), starts, &limits, &Shape::from_elem(1, rank))?))
}

fn gather(node: &mut Node) -> Computed {
    let (x, indices) = (node.tensor(0)?, node.tensor(1)?);
    let axis = shape::wrapped_axis(node.int(2)?, x.shape().len())?;
    let (rank, batch) = (indices.shape().len() as i64, node.int_attr("batch_dims"));
    demand!((-rank..=rank).contains(&batch), "the indices have no {batch} batch dimensions");
    let batch = if batch < 0 { batch + rank } else { batch } as usize;
    Ok(x.moved(&Movement::take(x.shape(), axis, batch, indices.shape(), &node.ints(1)?)?))
}

/// What a strided slice takes along each axis of its input, and the shape that it gives that.
#[derive(Default)]
struct Selection {
    starts: Shape,
    steps: Shape,
    counts: shape::Shape,
    result: shape::Shape,
}

impl Selection {
    fn take(&mut self, start: i64, step: i64, count: usize) {
        self.starts.push(start);
        self.steps.push(step);
        self.counts.push(count);
    }

    /// Takes `begin:end:step` of an axis of `length`, as Python does.
    fn take_range(&mut self, length: usize, begin: Option<i64>, end: Option<i64>, step: i64) {
        let length = length as i64;
        let (first, last) = if step > 0 { (0, length) } else { (length - 1, -1) };
        let inside = |bound: i64| {
            let bound = if bound < 0 { bound + length } else { bound };
            bound.clamp(first.min(last), first.max(last))
        };
        let (start, end) = (begin.map_or(first, inside), end.map_or(last, inside));
        let distance = ((end - start) * step.signum()).max(0);
        let count = distance.unsigned_abs().div_ceil(step.unsigned_abs()) as usize;
        self.take(start, step, count);
        self.result.push(count);
    }

    fn take_whole(&mut self, lengths: &[usize]) {
        lengths.iter().for_each(|&length| self.take_range(length, None, None, 1));
    }
}

fn strided_slice(node: &mut Node) -> Computed {
    let (x, begins, ends, steps) = (node.tensor(0)?, node.ints(1)?, node.ints(2)?, node.ints(3)?);
    let entries = steps.len();
    demand!(begins.len() == entries && ends.len() == entries, "the bounds differ in length");
    let has = |mask: &str, entry: usize| entry < 64 && node.int_attr(mask) >> entry & 1 == 1;
    demand!(node.int_attr("ellipsis_mask").count_ones() <= 1, "there is more than one ellipsis");
    let (mut selection, mut lengths) = (Selection::default(), x.shape());
    for (entry, &step) in steps.iter().enumerate() {
        if has("ellipsis_mask", entry) {
            let later = (entry + 1..entries).filter(|&entry| !has("new_axis_mask", entry)).count();
            let skipped;
            (skipped, lengths) = lengths.split_at(lengths.len().saturating_sub(later));
            selection.take_whole(skipped);
            continue;
        } else if has("new_axis_mask", entry) {
            selection.result.push(1);
            continue;
        }
        demand!(!lengths.is_empty(), "there are more indices than dimensions");
        demand!(step != 0, "a stride is zero");
        if has("shrink_axis_mask", entry) {
            demand!(step > 0, "a single index has a negative stride");
            selection.take(shape::wrapped_axis(begins[entry], lengths[0])? as i64, 1, 1);
        } else {
            let bound = |mask, bounds: &[i64]| (!has(mask, entry)).then_some(bounds[entry]);
            selection.take_range(
                lengths[0],
                bound("begin_mask", &begins),
                bound("end_mask", &ends),
                step,
            );
        }
        lengths = &lengths[1..];
    }
    selection.take_whole(lengths);
    let Selection { starts, steps, counts, result } = selection;
    Ok(x.moved(&Movement::strided(x.shape(), &counts, &starts, &steps)?).reshaped(&result)?)
}
