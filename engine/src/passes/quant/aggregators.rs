//! Turns the ops that gathered ranges during calibration into `stats` ops.

use crate::dialects::quant::{copies, recorded_range};
use crate::dialects::{func, tf};
use crate::prelude::*;

pub(super) static PASS: Pass = Pass {
    anchor: Some(&func::FUNC),
    groups: &["aggregators"],
    ..Pass::new(
        "quant-convert-tf-custom-aggregator-op-to-quant-stats",
        "replaces each calibrated tf.CustomAggregator with a stats op",
        run,
    )
};

fn run(rewriter: &mut Rewriter, function: Op, _: &PassOptions) -> PassResult {
    for op in rewriter.post_order(function) {
        if rewriter.is(op, &tf::CUSTOM_AGGREGATOR) && convert(rewriter, op).is_some() {
            rewriter.commit(step!("aggregators.convert", "makes a stats op of an aggregator"))?;
        }
    }
    Ok(())
}

fn convert(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let range = recorded_range(rewriter, op)?;
    guard!(
        rewriter,
        "aggregators.unused-statistics",
        "nothing uses the aggregator's minimum, maximum or histogram",
        rewriter.results(op).skip(1).all(|result| !rewriter.is_used(result))
    )?;
    let (above, output) = (Position::Before(op), rewriter.result(op, 0));
    let input = tf::cast_to(rewriter, above, rewriter.operand(op, 0), rewriter.type_of(output));
    let stats = rewriter.create_value(above, copies::stats(rewriter, input, range));
    rewriter.replace_uses(output, stats);
    rewriter.erase(op);
    Some(())
}
