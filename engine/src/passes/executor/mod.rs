//! Passes on dataflow graphs.

mod break_up;
mod coarsening;
mod control_to_data;
mod fusion;
mod legalize_tfg;
mod liveness;
mod pruning;
mod tpu_coarsening;

use crate::Registry;

pub(super) fn register(registry: &mut Registry) {
    for pass in [
        &coarsening::PASS,
        &tpu_coarsening::PASS,
        &break_up::PASS,
        &pruning::PASS,
        &control_to_data::PASS,
        &legalize_tfg::PASS,
    ] {
        registry.add_pass(pass);
    }
}
