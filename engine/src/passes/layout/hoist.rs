//! Moving a transpose from the result of an op to its operands.

use super::transpose::{Transpose, bypass, is_layout_agnostic, rank, transpose_above, undone_by};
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

    let (operands, mut axes) = (List::from_slice(rewriter.operands(op)), None);
    for (index, &operand) in operands.iter().enumerate() {
        let ty = permutation.apply_to_type(rewriter, rewriter.type_of(operand));
        let undone = undone_by(rewriter, operand, permutation);
        if index > 0 && operand == operands[0] {
            rewriter.set_operand(op, index, rewriter.operand(op, 0));
        } else if let Some(inner) = undone.as_ref().filter(|it| rewriter.type_of(it.input) == ty) {
            // Cancelling at once keeps a pair from rising through all the ops above.
            rewriter.set_operand(op, index, inner.input);
        } else {
            // The users' constant may be defined below the op.
            let axes = *axes.get_or_insert_with(|| {
                let constant = permutation.constant(rewriter, first.index_type(rewriter));
                rewriter.create_value(Position::Before(op), constant)
            });
            let transposed = transpose_above(rewriter, op, operand, (permutation, axes));
            rewriter.set_operand(op, index, transposed);
        }
        if let Some(inner) = undone {
            inner.erase_if_unused(rewriter);
        }
    }
    rewriter.set_type(result, permutation.apply_to_type(rewriter, rewriter.type_of(result)));
    live.iter().for_each(|user| bypass(rewriter, user.op, result));
    for user in live.iter().chain(&dead) {
        user.erase_if_unused(rewriter);
    }
    Some(())
}
