//! Passes on the layout of tensors.

use crate::Registry;

pub(super) fn register(_registry: &mut Registry) {}
