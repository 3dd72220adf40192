//! Ops that move no element, and chains of ops that move them.

use super::super::*;
use super::{inner_twin, replace, replace_with, replace_with_splat, result_type, shape_of};
use crate::prelude::*;
use crate::tensor::Padding;

patterns! {
    "stablehlo.same-shape", "drops a shape op that gives its operand back",
        [RESHAPE, SLICE, DYNAMIC_SLICE, BROADCAST, PAD, REVERSE] => same_shape;
    "stablehlo.to-reshape", "turns a transpose or broadcast that moves no element into a reshape",
        [TRANSPOSE, BROADCAST_IN_DIM] => to_reshape;
    "stablehlo.reshape-of-reshape", "merges two reshapes", [RESHAPE] => |rewriter, op| {
        rewriter.set_operand(op, 0, rewriter.operand(inner_twin(rewriter, op)?, 0));
        Some(())
    };
    "stablehlo.compose-dimensions", "merges two transposes, broadcasts or reversals",
        [TRANSPOSE, BROADCAST_IN_DIM, REVERSE] => compose_dimensions;
    "stablehlo.slice-of-slice", "merges two slices", [SLICE] => slice_of_slice;
    "stablehlo.slice-of-concatenate", "slices the one input of a concatenation that matters", [SLICE] => slice_of_concatenate;
    "stablehlo.pad-of-pad", "merges two paddings", [PAD] => pad_of_pad;
    "stablehlo.constant-starts", "turns a dynamic slice at constant starts into a slice", [DYNAMIC_SLICE] => constant_starts;
    "stablehlo.whole-update", "replaces an update of everything, or of nothing", [DYNAMIC_UPDATE_SLICE] => whole_update;
    "stablehlo.trivial-concatenate", "drops the empty inputs of a concatenation, or one of one input", [CONCATENATE] => trivial_concatenate;
    "stablehlo.nested-concatenate", "flattens a concatenation of concatenations", [CONCATENATE] => nested_concatenate;
    "stablehlo.known-size", "replaces the size of a static dimension", [GET_DIMENSION_SIZE] => |rewriter, op| {
        let size = shape_of(rewriter, rewriter.operand(op, 0))?[int(rewriter, op, "dimension").ok()? as usize];
        replace_with_splat(rewriter, op, i32::try_from(size).ok()? as u64)
    };
}

/// The op's first list attribute, if its operand and result are static, so that it was verified.
fn dimensions(ir: &Ir, op: Op) -> Option<Vec<i64>> {
    is_static(ir, op).then(|| ints(ir, op, ir.def(op).attrs[0].name).ok())?
}

fn is_static(ir: &Ir, op: Op) -> bool {
    ir.operands(op).iter().copied().chain(ir.results(op)).all(|value| shape_of(ir, value).is_some())
}

/// Replaces `op` with one of the kind `def` that has these lists as attributes.
fn rebuild(
    rewriter: &mut Rewriter,
    op: Op,
    def: &'static OpDef,
    operands: &[Value],
    lists: &[&[i64]],
) -> Option<()> {
    replace_with(
        rewriter,
        op,
        Flavor::of(rewriter, op).with_lists(rewriter, def, lists).operands(operands),
    )
}

fn same_shape(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let operand = rewriter.operand(op, 0);
    (rewriter.type_of(operand) == result_type(rewriter, op) && is_static(rewriter, op))
        .then_some(())?;
    if rewriter.is(op, &PAD) {
        let is_nothing = padding(rewriter, op).ok()?.iter().all(|&axis| axis == Padding::default());
        guard!(rewriter, "stablehlo.shifting-pad", "no padding makes up for a crop", is_nothing)?;
    } else if rewriter.is(op, &REVERSE) {
        let shape = shape_of(rewriter, operand)?;
        dimensions(rewriter, op)?.iter().all(|&axis| shape[axis as usize] <= 1).then_some(())?;
    }
    replace(rewriter, op, operand)
}

fn to_reshape(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let (operand, axes) = (rewriter.operand(op, 0), dimensions(rewriter, op)?);
    let count = |ty| rewriter.element_count(ty);
    (count(rewriter.type_of(operand)) == count(result_type(rewriter, op))).then_some(())?;
    // A transpose lists an axis for each one of its result, a broadcast for each of its operand.
    let sizes = shape_of(
        rewriter,
        if rewriter.is(op, &TRANSPOSE) { rewriter.result(op, 0) } else { operand },
    )?;
    let keeps_order =
        axes.iter().zip(sizes).filter(|&(_, size)| size != 1).map(|(axis, _)| axis).is_sorted();
    guard!(
        rewriter,
        "stablehlo.reordered-dimensions",
        "only dimensions of size 1 change places",
        keeps_order
    )?;
    rebuild(rewriter, op, &RESHAPE, &[operand], &[])
}

fn compose_dimensions(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let (def, twin) = (rewriter.def(op), inner_twin(rewriter, op)?);
    let (inner, outer) = (dimensions(rewriter, twin)?, dimensions(rewriter, op)?);
    let through =
        |table: &[i64], axes: &[i64]| axes.iter().map(|&axis| table[axis as usize]).collect();
    let composed: Vec<i64> = match def {
        _ if def == &TRANSPOSE => through(&inner, &outer),
        _ if def == &BROADCAST_IN_DIM => through(&outer, &inner),
        _ => inner
            .iter()
            .chain(&outer)
            .copied()
            .filter(|axis| inner.contains(axis) != outer.contains(axis))
            .collect(),
    };
    rebuild(rewriter, op, def, &[rewriter.operand(twin, 0)], &[&composed])
}

fn slice_of_slice(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let twin = inner_twin(rewriter, op).filter(|&twin| is_static(rewriter, twin))?;
    let sizes = shape_of(rewriter, rewriter.result(op, 0)).filter(|sizes| !sizes.contains(&0))?;
    let ([mut starts, mut limits, mut strides], [offsets, _, steps]) =
        (slice_bounds(rewriter, twin).ok()?, slice_bounds(rewriter, op).ok()?);
    for (axis, size) in sizes.into_iter().enumerate() {
        starts[axis] += offsets[axis] * strides[axis];
        strides[axis] = if size == 1 { 1 } else { strides[axis] * steps[axis] };
        limits[axis] = starts[axis] + (size as i64 - 1) * strides[axis] + 1;
    }
    rebuild(rewriter, op, &SLICE, &[rewriter.operand(twin, 0)], &[&starts, &limits, &strides])
}

fn slice_of_concatenate(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let joined = rewriter
        .defined_by(rewriter.operand(op, 0), &CONCATENATE)
        .filter(|&joined| is_static(rewriter, joined))?;
    shape_of(rewriter, rewriter.operand(op, 0))?;
    let ([mut starts, mut limits, strides], axis) =
        (slice_bounds(rewriter, op).ok()?, int(rewriter, joined, "dimension").ok()? as usize);
    for &input in rewriter.operands(joined) {
        let length = shape_of(rewriter, input)?[axis] as i64;
        if starts[axis] < length {
            guard!(
                rewriter,
                "stablehlo.slice-across-inputs",
                "the slice ends in the input where it starts",
                limits[axis] <= length
            )?;
            return rebuild(rewriter, op, &SLICE, &[input], &[&starts, &limits, &strides]);
        }
        starts[axis] -= length;
        limits[axis] -= length;
    }
    None
}

fn pad_of_pad(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let twin = inner_twin(rewriter, op)
        .filter(|&twin| is_static(rewriter, twin) && is_static(rewriter, op))?;
    let (inner, outer) = (padding(rewriter, twin).ok()?, padding(rewriter, op).ok()?);
    let same_value = rewriter.operand(twin, 1) == rewriter.operand(op, 1);
    guard!(rewriter, "stablehlo.two-padding-values", "both pad with the same value", same_value)?;
    let only_edges = outer.iter().all(|axis| axis.interior == 0);
    guard!(
        rewriter,
        "stablehlo.outer-interior-padding",
        "the second padding is at the edges only",
        only_edges
    )?;
    let restores = |inner: i64, outer: i64| inner < 0 && outer > 0;
    let pairs = || inner.iter().zip(&outer);
    let stays_cropped = !pairs().any(|(a, b)| restores(a.low, b.low) || restores(a.high, b.high));
    guard!(
        rewriter,
        "stablehlo.pad-after-crop",
        "no edge is padded where the first op cropped it",
        stays_cropped
    )?;
    let sums = |edge: fn(&Padding) -> i64| {
        pairs().map(|(a, b)| edge(a).checked_add(edge(b))).collect::<Option<Vec<_>>>()
    };
    let (low, high) = (sums(|axis| axis.low)?, sums(|axis| axis.high)?);
    let interior: Vec<i64> = inner.iter().map(|axis| axis.interior).collect();
    rebuild(rewriter, op, &PAD, &List::from(rewriter.operands(twin)), &[&low, &high, &interior])
}

fn constant_starts(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let (sizes, operand) = (dimensions(rewriter, op)?, rewriter.operand(op, 0));
    let shape = shape_of(rewriter, operand)?;
    let start = |axis: usize| {
        let written = rewriter
            .to_tensor(rewriter.constant(rewriter.operand(op, 1 + axis))?)
            .ok()?
            .to_ints()
            .ok()?;
        Some(written[0].clamp(0, shape[axis] as i64 - sizes[axis]))
    };
    let starts: Vec<i64> = (0..sizes.len()).map(start).collect::<Option<_>>()?;
    let limits: Vec<i64> = starts.iter().zip(&sizes).map(|(start, size)| start + size).collect();
    rebuild(rewriter, op, &SLICE, &[operand], &[&starts, &limits, &vec![1; sizes.len()]])
}

fn whole_update(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let is_empty = shape_of(rewriter, rewriter.operand(op, 1))?.contains(&0);
    replace(rewriter, op, rewriter.operand(op, usize::from(!is_empty)))
}

fn trivial_concatenate(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let axis = int(rewriter, op, "dimension").ok().filter(|_| is_static(rewriter, op))? as usize;
    let mut kept = List::from(rewriter.operands(op));
    kept.retain(|&mut input| shape_of(rewriter, input).is_some_and(|shape| shape[axis] != 0));
    match kept[..] {
        [] => replace(rewriter, op, rewriter.operand(op, 0)),
        [only] => replace(rewriter, op, only),
        _ => (kept.len() < rewriter.operands(op).len()).then(|| rewriter.set_operands(op, &kept)),
    }
}

fn nested_concatenate(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let is_merged = |&inner: &Op| {
        let same_axis = || rewriter.attr(inner, "dimension") == rewriter.attr(op, "dimension");
        rewriter.has_one_use(rewriter.result(inner, 0))
            && guard!(
                rewriter,
                "stablehlo.other-dimension",
                "both join along one dimension",
                same_axis()
            )
            .is_some()
    };
    // Waiting for the outermost keeps a long chain from copying its operands at every level.
    let feeds_another = rewriter.users(rewriter.result(op, 0)).next().is_some_and(|user| {
        rewriter.is(user, &CONCATENATE)
            && rewriter.has_one_use(rewriter.result(op, 0))
            && rewriter.attr(user, "dimension") == rewriter.attr(op, "dimension")
    });
    (!feeds_another).then_some(())?;
    let (mut pending, mut inputs) = (rewriter.operands(op).to_vec(), Vec::new());
    while let Some(input) = pending.pop() {
        match rewriter.defined_by(input, &CONCATENATE).filter(is_merged) {
            Some(inner) => pending.extend(rewriter.operands(inner)),
            None => inputs.push(input),
        }
    }
    inputs.reverse();
    (inputs != rewriter.operands(op)).then(|| rewriter.set_operands(op, &inputs))
}
