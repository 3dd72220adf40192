//! TensorFlow Lite's loop, and the ops that its bodies use.

use crate::Semantics;

pub(super) fn register(_semantics: &mut Semantics) {}
