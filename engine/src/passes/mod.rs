//! The built-in passes, by the kind of program that they work on.

pub mod device;
pub mod executor;
pub mod layout;
pub mod quant;
pub mod scalar;
pub mod stablehlo;
pub mod tf;

use crate::Registry;

pub(crate) fn register(registry: &mut Registry) {
    scalar::register(registry);
    executor::register(registry);
    tf::register(registry);
    device::register(registry);
    layout::register(registry);
    quant::register(registry);
    stablehlo::register(registry);
}
