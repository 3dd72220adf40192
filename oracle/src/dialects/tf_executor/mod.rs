//! TensorFlow's dataflow graphs.

use crate::Semantics;

pub(super) fn register(_semantics: &mut Semantics) {}
