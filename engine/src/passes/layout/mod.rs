//! Passes that choose the data format of image ops, and clean up the transposes that this costs.

mod assignment;
mod devices;
mod format;
mod hoist;
mod move_transposes;
mod sink;
mod transpose;

pub use transpose::Permutation;

use crate::dialects::{func, tpu};
use crate::prelude::*;

static OPTIMIZATION: Pass = Pass {
    anchor: Some(&func::FUNC),
    options: &[assignment::FORCED_FORMAT, move_transposes::FOLDS_INTO_OPS],
    groups: &["layout", "transposes"],
    ..Pass::new(
        "tf-layout-optimization",
        "assigns layouts, then moves the transposes up and down so that they cancel",
        |rewriter, function, options| {
            assignment::run(rewriter, function, options)?;
            move_transposes::towards_begin(rewriter, function)?;
            move_transposes::towards_end(rewriter, function, options)
        },
    )
};

/// The ops of `function`, inner ones first. None before TPU clusters are formed: until then a value has
/// replicas only while it passes from one tagged op to the next.
fn ops_to_visit(ir: &Ir, function: Op) -> Vec<Op> {
    let ops = ir.post_order(function);
    if ops.iter().any(|&op| ir.is(op, &tpu::REPLICATE_METADATA)) { Vec::new() } else { ops }
}

pub(super) fn register(registry: &mut Registry) {
    for pass in [&assignment::PASS, &move_transposes::PASS, &OPTIMIZATION] {
        registry.add_pass(pass);
    }
}
