//! Quantization from calibrated ranges, and the packing and unpacking of `tf.XlaCallModule`.

mod aggregators;
mod composite;
mod instances;
pub mod library;
mod lossy_casts;
mod operands;
mod pack_module;
mod prepare;
mod ranges;
mod redundant_stats;
mod symbols;
mod unpack_module;

use crate::Registry;

/// The contract of passes that may move a value by the error of quantizing it.
pub const BOUNDED: &str = "bounded";

/// The contract of a pass that keeps all values, and just the `stats` ops that are not redundant.
pub const SURVIVING_STATS: &str = "surviving-stats";

pub(super) fn register(registry: &mut Registry) {
    for pass in [
        &aggregators::PASS,
        &redundant_stats::PASS,
        &prepare::PASS,
        &lossy_casts::PASS,
        &library::PASS,
        &composite::PASS,
        &pack_module::PASS,
        &unpack_module::PASS,
    ] {
        registry.add_pass(pass);
    }
}
