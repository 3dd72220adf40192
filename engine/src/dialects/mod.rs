//! The built-in dialects. Each defines its ops, and registers them with their canonicalizations.

pub mod affine;
pub mod arith;
pub mod builtin;
pub mod cf;
pub mod func;
pub mod index;
pub mod quant;
pub mod scf;
pub mod stablehlo;
pub mod tensor;
pub mod tf;
pub mod tf_device;
pub mod tf_executor;
pub mod tfg;
pub mod tfl;
pub mod tpu;
pub mod ub;

use crate::Registry;

pub(crate) fn register(registry: &mut Registry) {
    builtin::register(registry);
    func::register(registry);
    arith::register(registry);
    index::register(registry);
    ub::register(registry);
    cf::register(registry);
    scf::register(registry);
    affine::register(registry);
    tensor::register(registry);
    tf::register(registry);
    tfl::register(registry);
    tf_executor::register(registry);
    tfg::register(registry);
    tf_device::register(registry);
    tpu::register(registry);
    stablehlo::register(registry);
    quant::register(registry);
}
