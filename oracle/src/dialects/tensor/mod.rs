//! The `tensor` ops that TensorFlow's passes emit.

use crate::Semantics;

pub(super) fn register(_semantics: &mut Semantics) {}
