//! MLIR's general passes.

mod arith_expand;
mod canonicalize;
mod cse;
mod inline;
mod licm;
mod sccp;
mod scf_to_cf;
mod symbol_dce;
mod topological_sort;

use crate::Registry;

pub(super) fn register(registry: &mut Registry) {
    for pass in [
        &canonicalize::PASS,
        &cse::PASS,
        &sccp::PASS,
        &inline::PASS,
        &symbol_dce::PASS,
        &licm::PASS,
        &scf_to_cf::PASS,
        &arith_expand::PASS,
        &topological_sort::PASS,
    ] {
        registry.add_pass(pass);
    }
}
