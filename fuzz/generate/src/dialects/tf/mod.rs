//! Programs of TensorFlow ops.

use crate::Catalog;

pub(super) fn register(_catalog: &mut Catalog) {}
