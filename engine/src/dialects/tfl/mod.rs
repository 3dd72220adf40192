//! TensorFlow Lite's loop, and the ops that its bodies use.

use crate::Registry;

pub(super) fn register(_registry: &mut Registry) {}
