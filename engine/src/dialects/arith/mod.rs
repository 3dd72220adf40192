//! Integer and float arithmetic.

mod ops;

pub use ops::*;

use crate::{Dialect, Registry};

static DIALECT: Dialect = Dialect {
    enums: &[&OVERFLOW, &FASTMATH],
    constant: ops::constant_of_type,
    ..Dialect::new("arith", &[OPS])
};

pub(super) fn register(registry: &mut Registry) {
    registry.add_dialect(&DIALECT);
}
