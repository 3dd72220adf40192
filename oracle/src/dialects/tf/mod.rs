//! TensorFlow's ops and types.

use crate::Semantics;

pub(super) fn register(_semantics: &mut Semantics) {}
