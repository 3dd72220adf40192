//! The affine ops that compute on indices without touching memory.

mod linear;
mod ops;
mod patterns;

pub use ops::*;

use crate::{Dialect, Registry};

static DIALECT: Dialect = Dialect::new("affine", &[OPS]);

pub(super) fn register(registry: &mut Registry) {
    registry.add_dialect(&DIALECT);
    registry.add_folders(patterns::FOLDERS);
    registry.add_patterns(patterns::PATTERNS);
}
