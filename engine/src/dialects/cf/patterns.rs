//! Simplifying branches. Merging and erasing blocks is the greedy driver's job.

use super::*;
use crate::dialects::arith::{Builder, is_int_or_index, negated_condition};
use crate::dialects::ub;
use crate::prelude::*;

patterns! {
    "cf.assert-true", "erases an assertion that holds", [ASSERT] => assert_true;
    "cf.constant-branch", "jumps to the successor that a constant picks", [COND_BR, SWITCH] => constant_branch;
    "cf.skip-empty-block", "branches past a block that only jumps on", [BR, COND_BR, SWITCH] => skip_empty_block;
    "cf.same-target", "turns a branch with one target into selections and a jump", [COND_BR] => same_target;
    "cf.negated-condition", "swaps the successors instead of negating the condition", [COND_BR] => swap_negated;
    "cf.avoid-unreachable", "jumps to the successor that is not undefined behaviour", [COND_BR] => avoid_unreachable;
    "cf.default-cases", "drops the cases that do what the default does", [SWITCH] => drop_default_cases;
    "cf.known-condition", "replaces the condition with its value in a successor", [COND_BR, SWITCH] => known_condition;
}

fn assert_true(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    rewriter.constant_int(rewriter.operand(op, 0))?.is_one().then(|| rewriter.erase(op))
}

fn always_take(rewriter: &mut Rewriter, op: Op, successor: usize) -> Option<()> {
    let (target, arguments) = rewriter.successor(op, successor);
    let state = jump(target, arguments);
    rewriter.replace_with_new(op, state);
    Some(())
}

fn constant_branch(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let taken = taken_successor(rewriter, op, rewriter.constant_int(rewriter.operand(op, 0))?)?;
    always_take(rewriter, op, taken)
}

type Edge = (Block, List<Value>);

fn edges(ir: &Ir, op: Op) -> Vec<Edge> {
    ir.successor_ranges(op)
        .map(|(target, passed)| (target, ir.operands(op)[passed].into()))
        .collect()
}

/// The description of `op` with other successors.
fn with_edges(ir: &Ir, op: Op, edges: &[Edge]) -> OpState {
    let state =
        OpState { operands: ir.own_operands(op).into(), successors: Vec::new(), ..ir.state_of(op) };
    edges.iter().fold(state, |state, (target, arguments)| state.successor(*target, arguments))
}

fn lone_jump(ir: &Ir, block: Block) -> Option<Op> {
    ir.first_op(block).filter(|&op| ir.is(op, &BR))
}

/// Where an edge leads if its target only jumps on. Of a row of such blocks the last is skipped
/// first, so that a ring of them is left alone.
fn onward_edge(rewriter: &Rewriter, (block, passed): &Edge) -> Option<Edge> {
    let jump = lone_jump(rewriter, *block)?;
    let (target, onward) = rewriter.successor(jump, 0);
    lone_jump(rewriter, target).is_none().then_some(())?;
    let arguments = rewriter.arguments(*block);
    let is_local =
        arguments.iter().flat_map(|&value| rewriter.users(value)).all(|user| user == jump);
    guard!(
        rewriter,
        "cf.skipped-arguments-local",
        "only its jump uses the arguments of a skipped block",
        is_local
    )?;
    let resolve = |&value| match rewriter.definition(value) {
        Definition::Argument(owner, index) if owner == *block => passed[index],
        _ => value,
    };
    Some((target, onward.iter().map(resolve).collect()))
}

fn skip_empty_block(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    rewriter.successors(op).find_map(|target| lone_jump(rewriter, target))?;
    let old = edges(rewriter, op);
    let new: Vec<_> = old
        .iter()
        .map(|edge| onward_edge(rewriter, edge).unwrap_or_else(|| edge.clone()))
        .collect();
    (new != old).then(|| _ = rewriter.replace_with_new(op, with_edges(rewriter, op, &new)))
}

fn same_target(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let ((target, if_true), (other, if_false)) =
        (rewriter.successor(op, 0), rewriter.successor(op, 1));
    // Selections pay only if the target can then be merged into this block.
    (target == other && (if_true == if_false || rewriter.incoming_edges(target) == 2))
        .then_some(())?;
    let pairs: List<_> = if_true.iter().copied().zip(if_false.iter().copied()).collect();
    let condition = rewriter.operand(op, 0);
    let mut builder = Builder::before(rewriter, op);
    let choose = |(a, b)| if a == b { a } else { builder.select(condition, a, b) };
    let arguments: List<_> = pairs.into_iter().map(choose).collect();
    rewriter.replace_with_new(op, jump(target, &arguments));
    Some(())
}

fn swap_negated(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let condition = negated_condition(rewriter, rewriter.operand(op, 0))?;
    let mut swapped = edges(rewriter, op);
    swapped.reverse();
    let weights =
        rewriter.attr(op, "branch_weights").and_then(|attr| rewriter.as_dense_array(attr));
    let weights = weights.map(|weights| weights.iter().rev().copied().collect::<Vec<_>>());
    let weights = weights.map(|weights| rewriter.dense_array_attr(Type::I32, &weights));
    let mut state = with_edges(rewriter, op, &swapped).attr("branch_weights", weights);
    state.operands[0] = condition;
    rewriter.replace_with_new(op, state);
    Some(())
}

fn avoid_unreachable(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let is_undefined =
        |block| rewriter.first_op(block).is_some_and(|op| rewriter.is(op, &ub::UNREACHABLE));
    let avoided = rewriter.successors(op).position(is_undefined)?;
    always_take(rewriter, op, 1 - avoided)
}

fn drop_default_cases(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let mut all = edges(rewriter, op).into_iter();
    let (mut kept, mut values) = (vec![all.next()?], Vec::new());
    for (edge, value) in all.zip(case_values(rewriter, op)) {
        let is_redundant = edge.0 == kept[0].0
            && guard!(
                rewriter,
                "cf.case-passes-the-same",
                "a dropped case passes what the default passes",
                edge.1 == kept[0].1
            )
            .is_some();
        if !is_redundant {
            kept.push(edge);
            values.push(value);
        }
    }
    if values.is_empty() {
        return always_take(rewriter, op, 0);
    }
    (kept.len() < rewriter.successors(op).len()).then_some(())?;
    let values = case_values_attr(rewriter, rewriter.type_of(rewriter.operand(op, 0)), &values);
    rewriter.replace_with_new(op, with_edges(rewriter, op, &kept).attr("case_values", values));
    Some(())
}

fn known_condition(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let condition = rewriter.operand(op, 0);
    let is_eligible = is_int_or_index(rewriter.type_of(condition));
    (is_eligible && !rewriter.has_one_use(condition)).then_some(())?;
    let known: List<(Block, Int)> = if rewriter.is(op, &SWITCH) {
        rewriter.successors(op).skip(1).zip(case_values(rewriter, op)).collect()
    } else {
        rewriter.successors(op).zip([true, false].map(Int::from_bool)).collect()
    };
    let mut changed = None;
    for (target, value) in known {
        let is_private = rewriter.incoming_edges(target) == 1;
        if guard!(
            rewriter,
            "cf.condition-decides-entry",
            "no other edge leads to a block that assumes a condition",
            is_private
        )
        .is_some()
        {
            changed = assume(rewriter, target, condition, value).or(changed);
        }
    }
    changed
}

/// Replaces the uses of `variable` inside `block` with a constant; `None` if there are none.
///
/// It searches the block and not the uses, as one condition may decide very many branches.
pub(crate) fn assume(
    rewriter: &mut Rewriter,
    block: Block,
    variable: Value,
    value: Int,
) -> Option<()> {
    rewriter.is_sequential(block).then_some(())?;
    let ops =
        rewriter.ops(block).flat_map(|op| std::iter::once(op).chain(rewriter.descendants(op)));
    let operands =
        ops.flat_map(|op| (0..rewriter.operands(op).len()).map(move |index| Use { op, index }));
    let uses: List<Use> =
        operands.filter(|at| rewriter.operand(at.op, at.index) == variable).collect();
    let first = rewriter.first_op(block).filter(|_| !uses.is_empty())?;
    let constant = Builder::before(rewriter, first).int(variable, value);
    uses.into_iter().for_each(|at| rewriter.set_operand(at.op, at.index, constant));
    Some(())
}
