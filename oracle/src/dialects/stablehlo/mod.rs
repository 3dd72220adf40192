//! StableHLO and MHLO.

use crate::Semantics;

pub(super) fn register(semantics: &mut Semantics) {
    crate::tensor::register(semantics);
}
