//! Quantization passes.

use crate::Registry;

pub(super) fn register(_registry: &mut Registry) {}
