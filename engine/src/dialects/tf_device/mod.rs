//! TensorFlow's ops for placing work on devices.

mod ops;
mod syntax;

pub use ops::*;

use crate::{Dialect, Registry};

static DIALECT: Dialect = Dialect::new("tf_device", &[OPS]);

pub(super) fn register(registry: &mut Registry) {
    registry.add_dialect(&DIALECT);
}
