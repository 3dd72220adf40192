//! TensorFlow graphs as a GraphDef holds them.

use crate::Registry;

pub(super) fn register(_registry: &mut Registry) {}
