//! Quantized types and their casts.

use crate::Registry;

pub(super) fn register(_registry: &mut Registry) {}
