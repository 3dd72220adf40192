//! StableHLO and MHLO.

use crate::Semantics;

pub(super) fn register(_semantics: &mut Semantics) {}
