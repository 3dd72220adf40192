//! Calls and control flow. Values cross unchanged, and must fit the static types on the other side.

use passfuzz_engine::dialects::tf;
use passfuzz_engine::tensor::Comparison;

use super::node::{scalar, zeros};
use super::{Computed, Fault, Node, Strings};
use crate::prelude::*;

pub(super) fn register(semantics: &mut Semantics) {
    semantics.exit(&tf::YIELD);
    semantics.op(&tf::WHILE_REGION, run_region_loop);
    node_ops! { semantics;
        tf::PARTITIONED_CALL, tf::STATEFUL_PARTITIONED_CALL, tf::LEGACY_CALL => |node| {
            node.keeping_promise(|node| call_with_operands(node, node.ir.attr(node.op, "f"), 0))
        };
        tf::IF => |node| node.keeping_promise(function_if);
        tf::CASE => |node| node.keeping_promise(function_case);
        tf::WHILE => |node| node.keeping_promise(function_loop);
        tf::IF_REGION => |node| node.keeping_promise(region_if);
        tf::CASE_REGION => |node| node.keeping_promise(region_case);
    }
}

fn function_if(node: &mut Node) -> Computed<()> {
    let branch = if holds(node, node.input(0)?)? { "then_branch" } else { "else_branch" };
    call_with_operands(node, node.ir.attr(node.op, branch), 1)
}

fn function_case(node: &mut Node) -> Computed<()> {
    let branches = node.ir.attr(node.op, "branches").and_then(|attr| node.ir.as_array(attr));
    call_with_operands(node, selected(node, branches.unwrap_or_default())?, 1)
}

fn region_if(node: &mut Node) -> Computed<()> {
    let branch = usize::from(!holds(node, node.input(0)?)?);
    run_branch(node, node.ir.regions(node.op).get(branch).copied())
}

fn region_case(node: &mut Node) -> Computed<()> {
    run_branch(node, selected(node, node.ir.regions(node.op))?)
}

/// Whether a scalar is not zero or the empty string, or another tensor has any element.
pub fn to_bool(node: &Node, value: Value) -> Computed {
    truth(node, node.machine.get(value), node.ir.type_of(value))
}

fn truth(node: &Node, val: &Val, ty: Type) -> Computed {
    let plain = |holds: bool| scalar(ScalarType::BOOL, holds.into());
    if let Some(strings) = val.as_object::<Strings>() {
        let is_scalar = strings.shape.is_empty();
        return plain(if is_scalar { !strings.are_empty() } else { !strings.shape.contains(&0) });
    }
    let x = node.machine.expect_tensor(node.op, val, ty)?;
    if !x.shape().is_empty() {
        return plain(!x.nominal().is_empty());
    }
    Ok(x.compare(Comparison::NotEqual, &zeros(x.element(), &[])?, node.tracking)?)
}

fn decide(node: &Node, truth: &TensorValue) -> Computed<bool> {
    match truth.decided() {
        Some(truth) => Ok(truth.bits()[0] != 0),
        None => node.stop(StopKind::Undecided, "the condition"),
    }
}

fn holds(node: &Node, condition: Value) -> Computed<bool> {
    decide(node, &to_bool(node, condition)?)
}

/// The choice that the first operand picks; the last if it is out of range.
fn selected<T: Copy>(node: &Node, choices: &[T]) -> Computed<Option<T>> {
    let chosen = usize::try_from(node.int(0)?).ok().and_then(|index| choices.get(index));
    Ok(chosen.or(choices.last()).copied())
}

fn check_fits(node: &Node, vals: &[Val], types: &[Type]) -> Computed<()> {
    demand!(types.len() == vals.len(), "it passes the wrong number of values");
    vals.iter().zip(types).try_for_each(|(val, &ty)| node.check_fit(val, ty))
}

fn function(node: &mut Node, symbol: Option<Attr>) -> Computed<Op> {
    Ok(node.machine.lookup(node.op, symbol)?)
}

fn call(node: &mut Node, function: Op, arguments: List<Val>) -> Computed<List<Val>> {
    check_fits(node, &arguments, node.ir.signature(function).unwrap_or_default().0)?;
    Ok(node.machine.call(node.op, function, arguments)?)
}

fn call_with_operands(node: &mut Node, callee: Option<Attr>, first: usize) -> Computed<()> {
    let function = function(node, callee)?;
    let results = call(node, function, node.machine.get_all(&node.inputs[first..]))?;
    node.forward(results)
}

fn function_loop(node: &mut Node) -> Computed<()> {
    let (ir, op) = (node.ir, node.op);
    let (condition, body) =
        (function(node, ir.attr(op, "cond"))?, function(node, ir.attr(op, "body"))?);
    let verdict_type = ir.signature(condition).and_then(|signature| signature.1.first().copied());
    let mut carried = node.machine.get_all(node.inputs);
    loop {
        node.machine.spend(op, 1)?;
        let verdict = call(node, condition, carried.clone())?;
        let (verdict, ty) = verdict
            .first()
            .zip(verdict_type)
            .ok_or_else(|| Fault::error("the condition gives nothing"))?;
        if !decide(node, &truth(node, verdict, ty)?)? {
            return node.forward(carried);
        }
        carried = call(node, body, carried)?;
    }
}

fn run_region(node: &mut Node, region: Option<Region>, arguments: List<Val>) -> Computed<Op> {
    let ir = node.ir;
    let Some(entry) = region.and_then(|region| ir.entry_block(region)) else {
        return node.stop(StopKind::Unsupported, "it lacks a region");
    };
    check_fits(node, &arguments, &ir.types_of(ir.arguments(entry)))?;
    node.machine.set_all(ir.arguments(entry).iter().copied(), arguments);
    Ok(node.machine.run_from(node.op, entry)?)
}

fn run_branch(node: &mut Node, region: Option<Region>) -> Computed<()> {
    let exit = run_region(node, region, List::new())?;
    node.forward(node.machine.get_all(node.ir.operands(exit)))
}

/// Runs a loop whose first region yields the condition, and whose second yields the next values.
pub fn run_region_loop(machine: &mut Machine, op: Op) -> Step {
    Node::run(machine, op, |node| node.keeping_promise(region_loop))
}

fn region_loop(node: &mut Node) -> Computed<()> {
    let (ir, op, mut carried) = (node.ir, node.op, node.machine.get_all(node.inputs));
    let region = |index| ir.regions(op).get(index).copied();
    loop {
        let exit = run_region(node, region(0), carried.clone())?;
        let verdict = ir.operands(exit).first();
        if !holds(node, *verdict.ok_or_else(|| Fault::error("the condition yields nothing"))?)? {
            return node.forward(carried);
        }
        let exit = run_region(node, region(1), carried)?;
        carried = node.machine.get_all(ir.operands(exit));
    }
}
