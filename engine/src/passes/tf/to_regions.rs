//! Turns `tf.If`, `tf.Case` and `tf.While` into their region forms, whose regions call the functions.

use super::{
    FORMS, call, inputs_of, other_form, plain_callees, predicate_type, sees_symbols_of, to_bool,
};
use crate::dialects::{builtin, tf};
use crate::prelude::*;

pub(super) static PASS: Pass = Pass {
    anchor: Some(&builtin::MODULE),
    groups: &["tf-to-regions", "tf-flow"],
    ..Pass::new(
        "tf-functional-control-flow-to-regions",
        "gives tf.If, tf.Case and tf.While regions",
        run,
    )
};

fn run(rewriter: &mut Rewriter, module: Op, _: &PassOptions) -> PassResult {
    let symbols = SymbolTable::of(rewriter, module);
    for op in rewriter.post_order(module) {
        if let Some(&(_, def)) = FORMS.iter().find(|form| rewriter.is(op, form.0))
            && sees_symbols_of(rewriter, op, module)
            && let Some(callees) = plain_callees(rewriter, op, &symbols)
        {
            let state = other_form(rewriter, op, def);
            let state = match def == &tf::WHILE_REGION {
                true => with_loop_regions(rewriter, op, state, &callees),
                false => with_branch_regions(rewriter, op, state, &callees),
            };
            rewriter.replace_with_new(op, state);
            rewriter.commit(step!(
                "tf-to-regions.convert",
                "replaces functional control flow by its region form"
            ))?;
        }
    }
    Ok(())
}

/// The truth of `value` as the scalar `i1` that the region forms take.
fn predicate(rewriter: &mut Rewriter, position: Position, value: Value) -> Value {
    let is_predicate = rewriter.type_of(value) == predicate_type(rewriter);
    match guard!(
        rewriter,
        "tf-to-regions.is-predicate",
        "a condition that gets no tf.ToBool is a scalar i1",
        is_predicate
    ) {
        Some(()) => value,
        None => to_bool(rewriter, position, value),
    }
}

fn end_with(rewriter: &mut Rewriter, block: Block, values: &[Value]) {
    rewriter.create(Position::End(block), OpState::new(&tf::YIELD).operands(values));
}

fn with_branch_regions(
    rewriter: &mut Rewriter,
    op: Op,
    mut state: OpState,
    callees: &[Op],
) -> OpState {
    let (mut selector, arguments) =
        (rewriter.operand(op, 0), List::from(tf::call_arguments(rewriter, op)));
    if rewriter.is(op, &tf::IF) {
        selector = predicate(rewriter, Position::Before(op), selector);
        state = state
            .attr("_then_func_name", rewriter.symbol_name(callees[0]))
            .attr("_else_func_name", rewriter.symbol_name(callees[1]));
    }
    for &callee in callees {
        let (region, block) = rewriter.create_region_with_block(&[]);
        let results = call(rewriter, block, callee, &arguments);
        end_with(rewriter, block, &results);
        state.regions.push(region);
    }
    state.operands(&[selector])
}

fn with_loop_regions(
    rewriter: &mut Rewriter,
    op: Op,
    mut state: OpState,
    callees: &[Op],
) -> OpState {
    for (&callee, is_condition) in callees.iter().zip([true, false]) {
        let (region, block) = rewriter.create_region_with_block(&inputs_of(rewriter, callee));
        let arguments = List::from(rewriter.arguments(block));
        let mut results = call(rewriter, block, callee, &arguments);
        if is_condition {
            results[0] = predicate(rewriter, Position::End(block), results[0]);
        }
        end_with(rewriter, block, &results);
        state.regions.push(region);
    }
    state.operands(rewriter.operands(op))
}
