//! Moving a transpose from the operands of an op to its result.

use super::Permutation;
use super::format::{Format, is_inference};
use super::transpose::{Transpose, is_layout_agnostic, may_have_rank, transpose_result};
use crate::dialects::tf;
use crate::prelude::*;
use crate::rewrite::Site;

/// Adapts an op and its result to the input of the transpose that feeds it.
type Crossing = fn(&mut Rewriter, Op, &Transpose) -> Option<()>;

/// Moves the transposes that feed `op` below it, and names the step. With `folds_into_ops` they
/// also cross ops whose axes or attributes must change for that.
pub(super) fn sink(rewriter: &mut Rewriter, op: Op, folds_into_ops: bool) -> Option<&'static Site> {
    if is_layout_agnostic(rewriter, op) {
        return cross_agnostic(rewriter, op)
            .map(|()| step!("transposes.sink", "moves a transpose below an elementwise op") as _);
    }
    let (cross, step): (Crossing, _) = match () {
        () if !folds_into_ops => return None,
        () if rewriter.is(op, &tf::PAD) => {
            (cross_pad, step!("transposes.pad", "moves a transpose below a Pad"))
        }
        () if rewriter.is(op, &tf::MEAN) => {
            (cross_mean, step!("transposes.mean", "moves what is left of a transpose below a Mean"))
        }
        // In training, a normalization is faster in the format that it was assigned.
        () if rewriter.is(op, &tf::MAX_POOL) || is_inference(rewriter, op) => (
            cross_images,
            step!("transposes.format", "moves a transpose by changing a data format"),
        ),
        () => return None,
    };
    let feeding = Transpose::giving(rewriter, rewriter.operand(op, 0))?;
    cross(rewriter, op, &feeding)?;
    rewriter.set_operand(op, 0, feeding.input);
    feeding.erase_if_unused(rewriter);
    Some(step)
}

fn cross_agnostic(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let operands = rewriter.operands(op).iter().enumerate();
    let transposed = |(index, &value)| Some((index, Transpose::giving(rewriter, value)?));
    let feeding: smallvec::SmallVec<[_; 2]> = operands.filter_map(transposed).collect();
    let (_, first) = feeding.first()?;
    guard!(
        rewriter,
        "transposes.all-operands",
        "every operand of an op whose layout changes is a transpose",
        feeding.len() == rewriter.operands(op).len()
    )?;
    guard!(
        rewriter,
        "transposes.operands-agree",
        "all operands are transposed by the same permutation",
        feeding.iter().all(|(_, other)| other.permutation == first.permutation)
    )?;
    reapply(rewriter, op, first, &first.permutation)?;
    for (index, transpose) in &feeding {
        rewriter.set_operand(op, *index, transpose.input);
        transpose.erase_if_unused(rewriter);
    }
    Some(())
}

fn cross_pad(rewriter: &mut Rewriter, op: Op, feeding: &Transpose) -> Option<()> {
    let paddings = tf::constant_ints(rewriter, rewriter.operand(op, 1))?;
    (paddings.len() == 2 * feeding.permutation.rank()).then_some(())?;
    reapply(rewriter, op, feeding, &feeding.permutation)?;
    set_indices(rewriter, op, &feeding.permutation.inverse().apply(&paddings));
    Some(())
}

fn cross_mean(rewriter: &mut Rewriter, op: Op, feeding: &Transpose) -> Option<()> {
    let (permutation, rank) = (&feeding.permutation, feeding.permutation.rank() as i64);
    let wrapped = |axis: i64| (-rank..rank).contains(&axis).then(|| axis.rem_euclid(rank));
    let axes = tf::constant_ints(rewriter, rewriter.operand(op, 1))?;
    let axes: Shape = axes.into_iter().map(wrapped).collect::<Option<_>>()?;
    let remaining =
        permutation.without(if tf::flag(rewriter, op, "keep_dims") { &[] } else { &axes });
    let is_absorbed = guard!(
        rewriter,
        "transposes.mean-keeps-order",
        "a transpose vanishes into a Mean only if the remaining dimensions are in their old order",
        remaining.is_identity()
    );
    if is_absorbed.is_none() {
        reapply(rewriter, op, feeding, &remaining)?;
    }
    let original: Shape = axes.iter().map(|&axis| permutation.axes()[axis as usize]).collect();
    set_indices(rewriter, op, &original);
    Some(())
}

fn cross_images(rewriter: &mut Rewriter, op: Op, feeding: &Transpose) -> Option<()> {
    let format = Format::of(rewriter, op)?;
    guard!(
        rewriter,
        "transposes.between-formats",
        "the transpose is the one that turns the other data format into the op's",
        feeding.permutation == format.entering()
    )?;
    reapply(rewriter, op, feeding, &feeding.permutation)?;
    format.other().assign(rewriter, op);
    Some(())
}

/// Transposes the result of `op` by `permutation`, unless its type has another rank.
fn reapply(
    rewriter: &mut Rewriter,
    op: Op,
    feeding: &Transpose,
    permutation: &Permutation,
) -> Option<()> {
    may_have_rank(rewriter, rewriter.result(op, 0), permutation.rank()).then_some(())?;
    // The old constant never moves, as it may have users that a nested block does not dominate.
    let is_at_hand = rewriter.defining_block(feeding.axes) == rewriter.parent_block(op);
    let axes = if is_at_hand && *permutation == feeding.permutation {
        feeding.axes
    } else {
        let constant = permutation.constant(rewriter, feeding.index_type(rewriter));
        rewriter.create_value(Position::Before(op), constant)
    };
    transpose_result(rewriter, op, (permutation, axes));
    Some(())
}

/// Replaces the constant second operand of `op` by one of the same type with these elements.
fn set_indices(rewriter: &mut Rewriter, op: Op, values: &[i64]) {
    let old = rewriter.constant(rewriter.operand(op, 1)).and_then(|old| rewriter.attr_type(old));
    let ty = old.expect("the operand was read as a constant");
    let shape = rewriter.shape(ty).unwrap_or_default();
    let constant = tf::int_constant(rewriter, shape, rewriter.element_type(ty), values);
    let indices = rewriter.create_value(Position::Before(op), constant);
    rewriter.set_operand(op, 1, indices);
}
