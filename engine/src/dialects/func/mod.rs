//! Functions and calls.

mod ops;
mod patterns;
mod syntax;

pub use ops::*;

use crate::{Dialect, Registry};

static DIALECT: Dialect = Dialect::new("func", &[OPS]);

pub(super) fn register(registry: &mut Registry) {
    registry.add_dialect(&DIALECT);
    registry.add_patterns(patterns::PATTERNS);
}
