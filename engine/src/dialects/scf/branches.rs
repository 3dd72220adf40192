//! Simplifying the ops that run at most one of their regions, once.

use super::*;
use crate::dialects::arith::{Builder, negated_condition};
use crate::dialects::cf;
use crate::prelude::*;

patterns! {
    "scf.constant-branch", "inlines the region that a constant picks, or the only one",
        [IF, INDEX_SWITCH] => constant_branch;
    "scf.inline-region", "inlines a region of one block", [EXECUTE_REGION] => inline_single_block;
    "scf.splice-region", "moves the blocks of a region into the one around it", [EXECUTE_REGION] => splice;
    "scf.negated-condition", "swaps the regions instead of negating the condition", [IF] => swap_negated;
    "scf.known-condition", "replaces the condition with its value inside a region",
        [IF, INDEX_SWITCH] => known_condition;
    "scf.if-to-select", "selects between values from outside instead of yielding them", [IF] => to_select;
    "scf.empty-else", "drops an else region that does nothing", [IF] => drop_empty_else;
    "scf.merge-ifs", "merges neighbouring ifs on one condition", [IF] => merge_neighbours;
    "scf.merge-nested-ifs", "merges an if with the only op inside it, another if", [IF] => merge_nested;
}

/// Replaces `op` with the ops of `block`. In a graph they would lose their order, so it declines.
pub(super) fn inline(
    rewriter: &mut Rewriter,
    op: Op,
    block: Block,
    arguments: &[Value],
) -> Option<()> {
    rewriter.is_sequential(rewriter.parent_block(op)?).then_some(())?;
    let results = rewriter.inline_block(block, Position::Before(op), arguments);
    rewriter.replace_op(op, &results);
    Some(())
}

fn constant_branch(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let taken = match rewriter.regions(op).len() {
        1 => 0,
        _ => taken_region(rewriter, op, rewriter.constant_int(rewriter.operand(op, 0))?)?,
    };
    let Some(block) = rewriter.entry_block(rewriter.region(op, taken)) else {
        rewriter.erase(op);
        return Some(());
    };
    inline(rewriter, op, block, &[])
}

fn may_inline(ir: &Ir, op: Op) -> bool {
    ir.is(op, &EXECUTE_REGION) && ir.attr(op, "no_inline").is_none()
}

fn inline_single_block(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let block = rewriter.single_block(rewriter.region(op, 0))?;
    (may_inline(rewriter, op) && rewriter.is(rewriter.terminator(block), &YIELD)).then_some(())?;
    inline(rewriter, op, block, &[])
}

/// It takes all such ops below `op` along, from the bottom up, so that no op moves twice.
fn splice(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let block = rewriter.parent_block(op).filter(|_| may_inline(rewriter, op))?;
    cf::may_split(rewriter, op)?;
    let below = std::iter::successors(Some(op), |&op| rewriter.next_op(op));
    for op in below.filter(|&op| may_inline(rewriter, op)).collect::<List<_>>().into_iter().rev() {
        let rest = cf::split_at(rewriter, op);
        let entry = cf::splice_region(rewriter, rewriter.region(op, 0), block, &YIELD, rest);
        rewriter.erase(op);
        rewriter.create(Position::End(block), cf::jump(entry, &[]));
    }
    Some(())
}

fn else_block(ir: &Ir, op: Op) -> Option<Block> {
    ir.entry_block(ir.region(op, 1))
}

fn swap_negated(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let condition = negated_condition(rewriter, rewriter.operand(op, 0))?;
    let (then, otherwise) = (rewriter.body(op, 0), else_block(rewriter, op)?);
    rewriter.append_block(rewriter.region(op, 1), then);
    rewriter.append_block(rewriter.region(op, 0), otherwise);
    rewriter.set_operand(op, 0, condition);
    Some(())
}

fn known_condition(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let condition = rewriter.operand(op, 0);
    (!rewriter.has_one_use(condition) && rewriter.constant(condition).is_none()).then_some(())?;
    let known: List<(Block, Int)> = if rewriter.is(op, &IF) {
        rewriter.child_blocks(op).zip([true, false].map(Int::from_bool)).collect()
    } else {
        let cases = switch_cases(rewriter, op).iter();
        let values = cases.map(|&case| Int::from_signed(ScalarType::INDEX_WIDTH, case.into()));
        rewriter.child_blocks(op).skip(1).zip(values).collect()
    };
    known
        .into_iter()
        .filter_map(|(block, value)| cf::assume(rewriter, block, condition, value))
        .last()
}

fn to_select(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let exits = [rewriter.body(op, 0), else_block(rewriter, op)?].map(|b| rewriter.terminator(b));
    let mut changed = None;
    for (index, result) in rewriter.results(op).enumerate() {
        let arms = exits.map(|exit| rewriter.operand(exit, index));
        let is_available = !arms.iter().any(|&arm| rewriter.is_defined_inside(arm, op));
        if rewriter.is_used(result)
            && guard!(
                rewriter,
                "scf.arms-from-outside",
                "the values to select from are defined above the if",
                is_available
            )
            .is_some()
        {
            let condition = rewriter.operand(op, 0);
            let chosen = Builder::before(rewriter, op).select(condition, arms[0], arms[1]);
            rewriter.replace_uses(result, chosen);
            changed = Some(());
        }
    }
    changed
}

fn drop_empty_else(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let block = else_block(rewriter, op).filter(|_| rewriter.results(op).is_empty())?;
    (rewriter.first_op(block) == rewriter.last_op(block)).then(|| rewriter.erase_block(block))
}

fn merge_neighbours(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let is_alike =
        |&next: &Op| rewriter.is(next, &IF) && rewriter.operands(next) == rewriter.operands(op);
    let row: List<Op> =
        std::iter::successors(Some(op), |&op| rewriter.next_op(op).filter(is_alike)).collect();
    (row.len() > 1 && rewriter.is_sequential(rewriter.parent_block(op)?)).then_some(())?;
    let results: List<Value> = row.iter().flat_map(|&op| rewriter.results(op)).collect();
    let mut state =
        OpState::new(&IF).operands(rewriter.operands(op)).results(&rewriter.types_of(&results));
    let blocks = [0, 1].map(|side| {
        let (region, merged) = rewriter.create_region_with_block(&[]);
        let mut exit = OpState::new(&YIELD);
        for &op in &row {
            if let Some(block) = rewriter.entry_block(rewriter.region(op, side)) {
                exit.operands.extend(rewriter.inline_block(block, Position::End(merged), &[]));
            }
        }
        rewriter.create(Position::End(merged), exit);
        state.regions.push(region);
        merged
    });
    let merged = rewriter.create(Position::Before(op), state);
    // Inside the merged op, a result of an earlier if is what that yielded on the same side.
    for (index, &result) in results.iter().enumerate() {
        for block in blocks {
            let yielded = rewriter.operand(rewriter.terminator(block), index);
            rewriter
                .replace_uses_if(result, yielded, |ir, at| ir.ancestor_in(block, at.op).is_some());
        }
        rewriter.replace_uses(result, rewriter.result(merged, index));
    }
    row.into_iter().for_each(|op| rewriter.erase(op));
    Some(())
}

fn merge_nested(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let body = rewriter.body(op, 0);
    let inner = rewriter.first_op(body).filter(|&inner| rewriter.is(inner, &IF))?;
    (rewriter.next_op(inner) == rewriter.last_op(body) && else_block(rewriter, op).is_none())
        .then_some(())?;
    guard!(
        rewriter,
        "scf.inner-if-has-no-else",
        "the inner if does nothing when its condition is false",
        else_block(rewriter, inner).is_none()
    )?;
    let (first, second) = (rewriter.operand(op, 0), rewriter.operand(inner, 0));
    // Not `andi`: the second condition may be poison when the first is false.
    let mut builder = Builder::before(rewriter, op);
    let no = builder.bool(false);
    let both = builder.select(first, second, no);
    rewriter.set_operand(op, 0, both);
    inline(rewriter, inner, rewriter.body(inner, 0), &[])
}
