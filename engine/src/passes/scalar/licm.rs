//! Moves ops that give the same in every iteration above their loop, inner loops first.

use crate::analysis::{has_no_effects, is_speculatable};
use crate::dialects::scf;
use crate::prelude::*;

pub(super) static PASS: Pass = Pass {
    groups: &["licm", "speculate"],
    is_local: true,
    ..Pass::new("loop-invariant-code-motion", "hoists invariant ops out of scf loops", run)
};

fn run(rewriter: &mut Rewriter, scope: Op, _: &PassOptions) -> PassResult {
    for owner in rewriter.post_order(scope) {
        let is_loop = rewriter.is(owner, &scf::FOR) || rewriter.is(owner, &scf::WHILE);
        if !is_loop || !rewriter.parent_block(owner).is_some_and(|b| rewriter.is_sequential(b)) {
            continue;
        }
        let body = rewriter.child_blocks(owner).flat_map(|block| rewriter.ops(block));
        for op in body.filter(|&op| rewriter.next_op(op).is_some()).collect::<Vec<_>>() {
            if may_hoist(rewriter, op, owner).is_some() {
                rewriter.move_op(op, Position::Before(owner));
                rewriter.commit(step!("licm.hoist", "moves an invariant op above its loop"))?;
            }
        }
    }
    Ok(())
}

fn may_hoist(rewriter: &Rewriter, op: Op, owner: Op) -> Option<()> {
    let is_invariant = !rewriter.inputs(op).any(|value| rewriter.is_defined_inside(value, owner));
    guard!(rewriter, "licm.invariant", "the op uses no value of the loop", is_invariant)?;
    let is_pure = has_no_effects(rewriter, op);
    guard!(rewriter, "licm.no-effects", "the op does nothing but compute", is_pure)?;
    // Only an op without effects says whether it can trap.
    let is_safe = !is_pure || is_speculatable(rewriter, op);
    guard!(rewriter, "licm.may-trap", "the op is safe to run when the loop is not", is_safe)
}
