//! Turns the handles of arrays into those of variables, and sends a variable for each gradient along.
//!
//! One rule keeps all calls, branches and loops consistent: every list of values that holds an array
//! gets, at its end, that array's gradients.

use rustc_hash::FxHashMap;

use super::flow::{array_of, returns};
use super::plan::Plan;
use crate::dialects::tf;
use crate::prelude::*;

/// For the handle of each array that has gradients, the variable of each.
type Gradients = FxHashMap<Value, List<Value>>;

pub(super) fn decompose(rewriter: &mut Rewriter, plan: Plan) {
    let retyped: Vec<_> = plan.retyped_functions(rewriter).collect();
    let array_for = |&op: &Op| Some((op, plan.array(array_of(rewriter, op))?));
    let accesses: Vec<_> = plan.flow.accesses.iter().filter_map(array_for).collect();
    for &handle in &plan.flow.handles {
        if let Some(array) = plan.array(handle) {
            rewriter.set_type(handle, array.buffer.handle_type(rewriter));
        }
    }
    plan.flow.copies.iter().for_each(|&op| bypass_copy(rewriter, &plan, op));

    let mut gradients = Gradients::default();
    for &op in plan.flow.functions.iter().chain(&plan.flow.carriers) {
        receive_gradients(rewriter, &plan, op, &mut gradients);
    }
    for &(op, array) in &accesses {
        if rewriter.is(op, &tf::TENSOR_ARRAY) {
            let handle = array.buffer.allocate(rewriter, op);
            gradients.insert(
                handle,
                array.sources.iter().map(|_| array.buffer.allocate(rewriter, op)).collect(),
            );
            array.buffer.replace_creation(rewriter, op, handle);
        }
    }
    for &op in &plan.flow.carriers {
        let added =
            rewriter.operands(op).iter().filter_map(|operand| gradients.get(operand)).flatten();
        let operands: List<_> = rewriter.operands(op).iter().chain(added).copied().collect();
        rewriter.set_operands(op, &operands);
        pad_attributes(rewriter, op, operands.len(), rewriter.results(op).len());
    }
    for &(op, array) in &accesses {
        if rewriter.is(op, &tf::TENSOR_ARRAY_GRAD) {
            let (handle, flow) = (rewriter.operand(op, 0), rewriter.operand(op, 1));
            let index = array
                .sources
                .iter()
                .position(|&source| Some(source) == rewriter.attr(op, "source"));
            let gradient =
                gradients.get(&handle).zip(index).map_or(handle, |(all, index)| all[index]);
            super::buffer::replace(rewriter, op, &[gradient, flow]);
        } else if rewriter.is_attached(op) {
            array.buffer.replace_access(rewriter, op);
        }
    }
    retyped.into_iter().for_each(|function| update_signature(rewriter, function));
}

fn bypass_copy(rewriter: &mut Rewriter, plan: &Plan, op: Op) {
    let is_array: List<bool> =
        rewriter.results(op).map(|result| plan.array(result).is_some()).collect();
    for index in (0..is_array.len()).filter(|&index| is_array[index]) {
        rewriter.replace_uses(rewriter.result(op, index), rewriter.operand(op, index));
    }
    if !is_array.contains(&false) {
        rewriter.erase(op);
    } else if is_array.contains(&true) {
        rewriter.retain_operands(op, |index| !is_array[index]);
        rewriter.change_results(op, |index| !is_array[index], &[]);
    }
}

/// Adds block arguments and results to `op` for the gradients of those that it has.
fn receive_gradients(rewriter: &mut Rewriter, plan: &Plan, op: Op, gradients: &mut Gradients) {
    let count = |value| plan.array(value).map_or(0, |array| array.sources.len());
    for block in rewriter
        .regions(op)
        .iter()
        .filter_map(|&region| rewriter.entry_block(region))
        .collect::<List<_>>()
    {
        for argument in List::from(rewriter.arguments(block))
            .into_iter()
            .filter(|&argument| count(argument) > 0)
        {
            let ty = rewriter.type_of(argument);
            gradients.insert(
                argument,
                (0..count(argument)).map(|_| rewriter.add_argument(block, ty)).collect(),
            );
        }
    }
    let counts: List<usize> = rewriter.results(op).map(count).collect();
    let types = rewriter.result_types(op).into_iter().zip(&counts);
    let added: List<Type> = types.flat_map(|(ty, &count)| std::iter::repeat_n(ty, count)).collect();
    if !added.is_empty() {
        let results = rewriter.change_results(op, |_| true, &added);
        let mut new = results.clone().skip(counts.len());
        gradients.extend(
            results.zip(counts).map(|(result, count)| (result, new.by_ref().take(count).collect())),
        );
    }
}

fn update_signature(rewriter: &mut Rewriter, function: Op) {
    let inputs = rewriter.types_of(rewriter.arguments(rewriter.body(function, 0)));
    let exit = returns(rewriter, function).next().expect("only functions that return are followed");
    let results = rewriter.operand_types(exit);
    let ty = rewriter.type_attr(rewriter.function_type(&inputs, &results));
    rewriter.set_attr(function, "function_type", Some(ty));
    pad_attributes(rewriter, function, inputs.len(), results.len());
}

/// Gives new arguments and results no attributes, where the old ones have a list of them.
fn pad_attributes(rewriter: &mut Rewriter, op: Op, arguments: usize, results: usize) {
    for (name, count) in [("arg_attrs", arguments), ("res_attrs", results)] {
        if let Some(mut items) =
            rewriter.attr(op, name).and_then(|attr| rewriter.as_array(attr)).map(List::from)
        {
            items.resize(count, rewriter.dict_attr(Vec::new()));
            rewriter.set_attr(op, name, Some(rewriter.array_attr(&items)));
        }
    }
}
