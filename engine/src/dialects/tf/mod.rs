//! TensorFlow's ops and types.

use crate::Registry;

pub(super) fn register(_registry: &mut Registry) {}
