//! What an op may do besides giving results, by the declarations of it and of the ops inside it.

use crate::define::{Effect, Effects};
use crate::ir::{Ir, Op};
use crate::rewrite::Rewriter;

fn children(ir: &Ir, op: Op) -> impl Iterator<Item = Op> {
    ir.child_blocks(op).flat_map(|block| ir.ops(block))
}

fn all_effects(ir: &Ir, op: Op, allowed: fn(&Effect) -> bool) -> bool {
    match ir.def(op).effects {
        Effects::None => true,
        Effects::Recursive => children(ir, op).all(|inner| all_effects(ir, inner, allowed)),
        Effects::Listed(effects) => effects.iter().all(allowed),
        Effects::Unknown => false,
    }
}

/// Whether `op` only computes its results. It may still trap or not end.
pub fn has_no_effects(ir: &Ir, op: Op) -> bool {
    all_effects(ir, op, |_| false)
}

/// Whether nothing would miss the effects of `op`: it only reads or allocates.
pub fn is_removable(ir: &Ir, op: Op) -> bool {
    all_effects(ir, op, |effect| matches!(effect, Effect::Read(_) | Effect::Allocate))
}

impl Ir {
    /// Whether `op` changes and makes nothing, so that running it twice in a row gives the same.
    pub fn only_reads(&self, op: Op) -> bool {
        all_effects(self, op, |effect| matches!(effect, Effect::Read(_)))
    }
}

/// Whether `op` and the ops inside it end without undefined behaviour wherever they are run.
pub fn is_speculatable(rewriter: &Rewriter, op: Op) -> bool {
    (rewriter.def(op).speculatable)(rewriter, op)
        && children(rewriter, op).all(|inner| is_speculatable(rewriter, inner))
}
