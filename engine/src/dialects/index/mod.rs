//! Arithmetic on the `index` type, which is 64 bits wide here.

mod ops;

pub use ops::*;

use crate::{Dialect, Registry};

static DIALECT: Dialect = Dialect {
    enums: &[&PREDICATE],
    constant: ops::constant_of_type,
    ..Dialect::new("index", &[OPS])
};

pub(super) fn register(registry: &mut Registry) {
    registry.add_dialect(&DIALECT);
}
