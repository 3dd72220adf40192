//! The `tf` ops for TPU replication and host transfers.

mod ops;
mod roles;

pub use ops::*;
pub use roles::role;

use crate::{Dialect, Registry};

static DIALECT: Dialect = Dialect::new("tf", &[OPS]);

pub(super) fn register(registry: &mut Registry) {
    registry.add_dialect(&DIALECT);
}
