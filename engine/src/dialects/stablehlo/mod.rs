//! StableHLO, and MHLO as another [`Flavor`] of the same ops.

mod attributes;
mod canonicalize;
pub mod check;
mod contraction;
mod control;
mod elementwise;
mod flavor;
mod movement;
mod record;
mod reduction;
mod syntax;
mod typing;

pub use attributes::*;
pub use canonicalize::{fold_in_flavor, number_type, shape_of};
pub use contraction::*;
pub use control::*;
pub use elementwise::*;
pub use flavor::Flavor;
pub use movement::*;
pub use reduction::*;

use crate::define::OpDef;
use crate::{Dialect, Registry};

/// The ops of each family.
pub static OPS: &[&[&OpDef]] =
    &[elementwise::OPS, movement::OPS, contraction::OPS, reduction::OPS, control::OPS];

static DIALECT: Dialect = Dialect {
    aliases: &["mhlo"],
    types: &[&TOKEN[0], &TOKEN[1]],
    attrs: attributes::SYNTAXES,
    enums: attributes::ENUMS,
    constant: |ir, value, ty| {
        let fits = ir.is_tensor(ty) && ir.as_dense(value)?.0 == ty;
        fits.then(|| Flavor::Stablehlo.op(ir, &CONSTANT).attr("value", value).result(ty))
    },
    ..Dialect::new("stablehlo", OPS)
};

pub(super) fn register(registry: &mut Registry) {
    registry.add_dialect(&DIALECT);
    registry.add_dialect(&check::DIALECT);
    canonicalize::register(registry);
}
