//! The statements of each built-in dialect, and the profiles that they make up.

pub mod affine;
pub mod arith;
pub mod casts;
pub mod cf;
pub mod chains;
mod counters;
pub mod func;
pub mod index;
pub mod layout;
pub mod quant;
pub mod scalar;
pub mod scf;
pub mod stablehlo;
pub mod tf;
pub mod tf_device;
pub mod tf_executor;

use crate::Catalog;

pub(crate) fn register(catalog: &mut Catalog) {
    scalar::register(catalog);
    tf::register(catalog);
    tf_executor::register(catalog);
    tf_device::register(catalog);
    stablehlo::register(catalog);
    quant::register(catalog);
    layout::register(catalog);
}
