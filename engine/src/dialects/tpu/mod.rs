//! The `tf` ops for TPU replication and host transfers.

use crate::Registry;

pub(super) fn register(_registry: &mut Registry) {}
