//! TensorFlow's ops and types. They have only the generic syntax.
//!
//! Static types may be less precise than values, so verifiers ask for compatible types, not equal
//! ones. An op whose operands turn out not to fit when it runs fails then.

mod build;
mod control;
mod math;
mod network;
mod shaping;
mod state;
mod types;

pub use build::*;
pub use control::*;
pub use math::*;
pub use network::*;
pub use shaping::*;
pub use state::*;
pub use types::*;

use crate::prelude::*;

/// Stands for every `tf` op that has no definition here.
pub static UNREGISTERED: OpDef =
    OpDef::new("tf.*", "a TensorFlow op that we do not know").traits(Traits::UNKNOWN);

/// Every `tf` op that this dialect defines, file by file.
pub static OPS: &[&[&OpDef]] = &[math::OPS, shaping::OPS, network::OPS, state::OPS, control::OPS];

static DIALECT: Dialect = Dialect {
    fallback: Some(&UNREGISTERED),
    types: &[&RESOURCE, &STRING],
    attrs: &[&SHAPE_ATTR, &FUNC_ATTR],
    constant: |ir, value, ty| {
        let fits = ir.is_tensor(ty) && ir.attr_type(value) == Some(ty);
        fits.then(|| constant(ir, value))
    },
    ..Dialect::new("tf", OPS)
};

pub(super) fn register(registry: &mut Registry) {
    registry.add_dialect(&DIALECT);
}

/// An op that only computes one tensor. It may fail, so it is not speculatable.
const fn value_op(name: &'static str, about: &'static str, operands: &'static [Port]) -> OpDef {
    OpDef::new(name, about)
        .operands(operands)
        .results(const { &[one("output", TENSOR)] })
        .effects(Effects::None)
}
