//! Integer and float arithmetic.
//!
//! Its folders and patterns work on scalars, and serve the twin ops of the `index` dialect too.

mod algebra;
mod builder;
mod casts;
mod compare;
mod float;
mod fold;
mod integer;
mod ops;
mod select;

pub use builder::Builder;
pub(crate) use compare::{Comparison, negated_condition};
pub(crate) use integer::BINARY_OPS;
pub use integer::{Binary, Operator};
pub use ops::*;

use crate::{Dialect, Registry};

static DIALECT: Dialect = Dialect {
    enums: &[&OVERFLOW, &FASTMATH],
    constant: ops::constant_of_type,
    ..Dialect::new("arith", &[OPS])
};

pub(super) fn register(registry: &mut Registry) {
    registry.add_dialect(&DIALECT);
    registry.add_folders(fold::FOLDERS);
    for patterns in
        [algebra::PATTERNS, casts::PATTERNS, compare::PATTERNS, float::PATTERNS, select::PATTERNS]
    {
        registry.add_patterns(patterns);
    }
}
