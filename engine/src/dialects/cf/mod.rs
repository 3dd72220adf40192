//! Branches between blocks.

mod ops;
mod syntax;

pub use ops::*;

use crate::{Dialect, Registry};

static DIALECT: Dialect = Dialect::new("cf", &[OPS]);

pub(super) fn register(registry: &mut Registry) {
    registry.add_dialect(&DIALECT);
}
