//! Passes on StableHLO and MHLO.

use crate::Registry;

pub(super) fn register(_registry: &mut Registry) {}
