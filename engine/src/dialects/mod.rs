//! The built-in dialects. Each defines its ops, and registers them with their canonicalizations.

pub mod affine;
pub mod arith;
pub mod builtin;
pub mod cf;
pub mod func;
pub mod index;
pub mod scf;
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
}
