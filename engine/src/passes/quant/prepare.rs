//! Makes calibrated ranges explicit, as pairs of a `qcast` and a `dcast`.

use super::ranges::Ranges;
use super::redundant_stats::{self, all_stats, bypass};
use crate::dialects::func;
use crate::dialects::quant::{Uniform, copies};
use crate::prelude::*;

pub(super) static PASS: Pass = Pass {
    anchor: Some(&func::FUNC),
    // Ranges come from `stats` ops alone, so this is always quantization after training.
    options: &[PassOption { name: "post-training-quantize", default: "true", choices: &["true"] }],
    groups: &["prepare-quantize", "stats"],
    contract: super::BOUNDED,
    ..Pass::new(
        "quant-prepare-quantize",
        "removes redundant stats, and rounds each value that has a range through i8",
        run,
    )
};

fn run(rewriter: &mut Rewriter, function: Op, _: &PassOptions) -> PassResult {
    redundant_stats::remove(rewriter, function)?;
    let ranges = Ranges::of(rewriter, function);
    for &value in &ranges.inherited {
        if round_through_i8(rewriter, &ranges, value).is_some() {
            rewriter.commit(step!(
                "prepare-quantize.inherit",
                "rounds a value to the scale that it shares across an op"
            ))?;
        }
    }
    for stats in all_stats(rewriter, function) {
        if round_through_i8(rewriter, &ranges, rewriter.result(stats, 0)).is_some() {
            bypass(rewriter, stats);
            rewriter.commit(step!("prepare-quantize.stats", "turns a stats op into casts"))?;
        }
    }
    Ok(())
}

fn round_through_i8(rewriter: &mut Rewriter, ranges: &Ranges, value: Value) -> Option<()> {
    let ty = rewriter.type_of(value);
    let expressed = rewriter.element_type(ty).float_kind()?;
    let uniform = Uniform::new(8, true, expressed, ranges.get(value)?);
    let block = rewriter.defining_block(value).filter(|&block| rewriter.is_sequential(block))?;
    uniform.has_valid_scales().then_some(())?;
    let quantize = OpState::new(&copies::QCAST)
        .operands(&[value])
        .attr("volatile", rewriter.unit_attr())
        .result(rewriter.with_element_type(ty, uniform.to_type(rewriter)));
    let below = rewriter.defining_op(value).map_or(Position::Start(block), Position::After);
    let qcast = rewriter.create(below, quantize);
    let dequantize = OpState::new(&copies::DCAST).operands(&[rewriter.result(qcast, 0)]).result(ty);
    let rounded = rewriter.create_value(Position::After(qcast), dequantize);
    rewriter.replace_uses_if(value, rounded, |_, used| used.op != qcast);
    Some(())
}
