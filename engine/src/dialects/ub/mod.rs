//! Poison and unreachable code.

mod ops;
mod patterns;

pub use ops::*;

use crate::{Dialect, Registry};

static DIALECT: Dialect = Dialect {
    attrs: &[&POISON_ATTR],
    constant: ops::constant_of_type,
    ..Dialect::new("ub", &[OPS])
};

pub(super) fn register(registry: &mut Registry) {
    registry.add_dialect(&DIALECT);
    registry.add_patterns(patterns::PATTERNS);
}
