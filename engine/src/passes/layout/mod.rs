//! Passes that choose the data format of image ops, and clean up the transposes that this costs.

mod assignment;
mod devices;
mod format;
mod hoist;
mod move_transposes;
mod sink;
mod transpose;

pub use transpose::Permutation;

use crate::dialects::func;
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

pub(super) fn register(registry: &mut Registry) {
    for pass in [&assignment::PASS, &move_transposes::PASS, &OPTIMIZATION] {
        registry.add_pass(pass);
    }
}
