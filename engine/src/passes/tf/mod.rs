//! Passes on TensorFlow's control flow and state.

use crate::Registry;

pub(super) fn register(_registry: &mut Registry) {}
