//! MLIR's general passes.

mod canonicalize;
mod cse;
mod topological_sort;

use crate::Registry;

pub(super) fn register(registry: &mut Registry) {
    for pass in [&canonicalize::PASS, &cse::PASS, &topological_sort::PASS] {
        registry.add_pass(pass);
    }
}
