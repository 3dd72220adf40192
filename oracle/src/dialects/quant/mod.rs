//! Quantized types and their casts.

use crate::Semantics;

pub(super) fn register(_semantics: &mut Semantics) {}
