//! Switches layout-sensitive ops to another data format, between transposes.

use super::devices::Gpus;
use super::format::{Format, Images};
use super::transpose::{may_have_rank, rank, transpose_above, transpose_result};
use crate::dialects::{func, tf};
use crate::prelude::*;

pub(super) const FORCED_FORMAT: PassOption =
    PassOption { name: "force-data-format", default: "", choices: &["NCHW", "NHWC", ""] };

pub(super) static PASS: Pass = Pass {
    anchor: Some(&func::FUNC),
    options: &[FORCED_FORMAT],
    groups: &["layout"],
    ..Pass::new(
        "tf-layout-assignment",
        "gives image ops a forced data format, or the best one for the module's devices",
        run,
    )
};

pub(super) fn run(rewriter: &mut Rewriter, function: Op, options: &PassOptions) -> PassResult {
    let forced = Format::named(options.get(FORCED_FORMAT.name));
    let gpus = Gpus::around(rewriter, function);
    for op in super::ops_to_visit(rewriter, function) {
        if let Some(images) = Images::of(rewriter, op)
            && let Some(target) =
                forced.or_else(|| gpus.as_ref()?.best_format(rewriter, op, images))
            && Format::of(rewriter, op) == Some(target.other())
            && has_images_of_rank_4(rewriter, op, images).is_some()
        {
            switch(rewriter, op, images, target);
            rewriter.commit(step!("layout.assign", "runs an op in the other data format"))?;
        }
    }
    Ok(())
}

fn has_images_of_rank_4(rewriter: &Rewriter, op: Op, images: Images) -> Option<()> {
    let mut values: List<_> = images.operands.iter().map(|&i| rewriter.operand(op, i)).collect();
    values.extend(images.has_first_result.then(|| rewriter.result(op, 0)));
    // An op with a window fails on any other rank.
    let is_known = rewriter.def(op).attr_index("strides").is_some()
        || values.iter().any(|&value| rank(rewriter, value).is_some());
    guard!(
        rewriter,
        "layout.rank-4",
        "the op's images are known to have the four dimensions that the transposes permute",
        is_known && values.iter().all(|&value| may_have_rank(rewriter, value, 4))
    )
}

fn switch(rewriter: &mut Rewriter, op: Op, images: Images, target: Format) {
    let (entering, leaving) = (target.entering(), target.other().entering());
    let axes = rewriter.create_value(Position::Before(op), entering.constant(rewriter, Type::I64));
    for &index in images.operands {
        let image = transpose_above(rewriter, op, rewriter.operand(op, index), (&entering, axes));
        rewriter.set_operand(op, index, image);
    }
    if rewriter.is(op, &tf::CONV_2D_BACKPROP_INPUT) {
        let sizes = rewriter.operand(op, 0);
        let state = OpState::new(&tf::DATA_FORMAT_VEC_PERMUTE)
            .operands(&[sizes])
            .attr("src_format", rewriter.string_attr(target.other().name()))
            .attr("dst_format", rewriter.string_attr(target.name()))
            .result(rewriter.type_of(sizes));
        let permuted = rewriter.create_value(Position::Before(op), state);
        rewriter.set_operand(op, 0, permuted);
    }
    target.assign(rewriter, op);
    if images.has_first_result {
        let constant = rewriter.create(Position::Before(op), leaving.constant(rewriter, Type::I64));
        transpose_result(rewriter, op, (&leaving, rewriter.result(constant, 0)));
        rewriter.move_op(constant, Position::After(op));
    }
}
