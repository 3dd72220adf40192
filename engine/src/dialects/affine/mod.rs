//! The affine ops that compute on indices without touching memory.

mod ops;

pub use ops::*;

use crate::{Dialect, Registry};

static DIALECT: Dialect = Dialect::new("affine", &[OPS]);

pub(super) fn register(registry: &mut Registry) {
    registry.add_dialect(&DIALECT);
}
