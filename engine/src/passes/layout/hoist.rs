//! Moving a transpose from the result of an op to its operands.

use super::transpose::{Transpose, bypass, is_layout_agnostic, rank, transpose_above};
use crate::prelude::*;

/// Replaces the transposes that use a layout-agnostic op with transposes of its operands.
pub(super) fn hoist(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let result = is_layout_agnostic(rewriter, op).then(|| rewriter.result(op, 0))?;
    let users = rewriter.users(result).filter_map(|user| Transpose::of(rewriter, user));
    let (live, dead): (List<_>, List<_>) = users.partition(|t| rewriter.has_used_results(t.op));
    let first = live.first()?;
    let permutation = &first.permutation;
    guard!(
        rewriter,
        "transposes.only-users",
        "nothing but transposes uses a result whose layout changes",
        live.len() + dead.len() == rewriter.users(result).count()
    )?;
    guard!(
        rewriter,
        "transposes.users-agree",
        "all users transpose the result by the same permutation",
        live.iter().all(|user| user.permutation == *permutation)
    )?;
    guard!(
        rewriter,
        "transposes.full-rank",
        "each operand is known to have the result's rank, so none gains dimensions by broadcasting",
        rewriter
            .operands(op)
            .iter()
            .all(|&value| rank(rewriter, value) == Some(permutation.rank()))
    )?;

    // The users' constant may be defined below the op.
    let constant = permutation.constant(rewriter, first.index_type(rewriter));
    let axes = rewriter.create_value(Position::Before(op), constant);
    let mut operands = List::from_slice(rewriter.operands(op));
    let is_repeated = operands.first() == operands.get(1);
    for index in 0..operands.len() {
        operands[index] = match index {
            1 if is_repeated => operands[0],
            _ => transpose_above(rewriter, op, operands[index], (permutation, axes)),
        };
    }
    rewriter.set_operands(op, &operands);
    rewriter.set_type(result, permutation.apply_to_type(rewriter, rewriter.type_of(result)));
    live.iter().for_each(|user| bypass(rewriter, user.op, result));
    for user in live.iter().chain(&dead) {
        user.erase_if_unused(rewriter);
    }
    Some(())
}
