//! What the ops of the built-in dialects mean.

mod affine;
mod arith;
mod builtin;
mod cf;
mod func;
mod index;
mod plain;
pub mod quant;
mod scf;
pub mod stablehlo;
pub mod tensor;
pub mod tf;
pub mod tf_device;
pub mod tf_executor;
pub mod tfg;
pub mod tfl;
pub mod tpu;
mod ub;

pub use builtin::OPAQUE_OP;

use crate::Semantics;

pub(crate) fn register(semantics: &mut Semantics) {
    crate::tensor::register(semantics);
    builtin::register(semantics);
    func::register(semantics);
    arith::register(semantics);
    index::register(semantics);
    ub::register(semantics);
    cf::register(semantics);
    scf::register(semantics);
    affine::register(semantics);
    tensor::register(semantics);
    tf::register(semantics);
    tfl::register(semantics);
    tf_executor::register(semantics);
    tfg::register(semantics);
    tf_device::register(semantics);
    tpu::register(semantics);
    stablehlo::register(semantics);
    quant::register(semantics);
}
