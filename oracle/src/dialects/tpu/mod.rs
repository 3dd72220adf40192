//! The `tf` ops for TPU replication and host transfers.

use crate::Semantics;

pub(super) fn register(_semantics: &mut Semantics) {}
