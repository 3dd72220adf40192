//! TensorFlow graphs as a GraphDef holds them.

use crate::Semantics;

pub(super) fn register(_semantics: &mut Semantics) {}
