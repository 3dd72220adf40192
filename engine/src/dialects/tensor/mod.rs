//! The `tensor` ops that TensorFlow's passes emit.

use crate::Registry;

pub(super) fn register(_registry: &mut Registry) {}
