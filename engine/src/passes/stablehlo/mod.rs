//! Passes on StableHLO and MHLO. Those that TensorFlow runs on MHLO take either flavor here.

mod fold_broadcast;
mod legalize_to_hlo;
mod optimize;

use crate::Registry;

pub(super) fn register(registry: &mut Registry) {
    for pass in [&optimize::PASS, &fold_broadcast::PASS, &legalize_to_hlo::PASS] {
        registry.add_pass(pass);
    }
}
