//! The rules of graphs and their nodes.

use super::*;
use crate::dialects::tf::{self, are_compatible_elements, expect_compatible};

/// Ops that make some of their results dead or change frames, which nothing in an island can.
const EXECUTOR_ONLY: [&str; 8] =
    ["Switch", "_SwitchN", "Merge", "Enter", "Exit", "NextIteration", "LoopCond", "ControlTrigger"];

pub(super) fn node(ir: &Ir, op: Op) -> Verified {
    ir.expect_parent(op, &[&GRAPH])?;
    let is_control = |&value: &Value| is_control_type(ir, ir.type_of(value));
    let (_, controls) = split_operands(ir, op);
    ensure!(controls.iter().all(is_control), "has a data operand after a control operand");
    Ok(())
}

pub(super) fn graph(ir: &Ir, op: Op) -> Verified {
    let block = ir.body(op, 0);
    ensure!(ir.arguments(block).is_empty(), "takes no block arguments");
    if let Some(stranger) =
        ir.ops(block).find(|&op| !OPS.contains(&ir.def(op)) || ir.is(op, &GRAPH))
    {
        return Err(format!("cannot hold '{}' outside an island", ir.name(stranger)));
    }
    let (data, _) = split_operands(ir, fetch_of(ir, op));
    expect_compatible(ir, "the fetched data", &ir.types_of(data), &ir.result_types(op))
}

pub(super) fn island(ir: &Ir, op: Op) -> Verified {
    ir.expect_parent(op, &[&GRAPH])?;
    ensure!(ir.arguments(ir.body(op, 0)).is_empty(), "takes no block arguments");
    for inner in ir.descendants(op).filter(|&inner| ir.is(inner, &tf::UNREGISTERED)) {
        let name = ir.name(inner).trim_start_matches("tf.").trim_start_matches("Ref");
        ensure!(
            !EXECUTOR_ONLY.contains(&name),
            "cannot hold '{}', which only the executor can run",
            ir.name(inner)
        );
    }
    ir.expect_same_types("the yielded values", yielded(ir, op), &outputs_of(ir, op).to_list())
}

/// Each output can hold the first operand.
pub(super) fn relay(ir: &Ir, op: Op) -> Verified {
    node(ir, op)?;
    let outputs = ir.types_of(&outputs_of(ir, op).to_list());
    let data = List::from_elem(ir.type_of(ir.operand(op, 0)), outputs.len());
    expect_compatible(ir, "outputs", &outputs, &data)
}

pub(super) fn switch_n(ir: &Ir, op: Op) -> Verified {
    let count = outputs_of(ir, op).len();
    let declared = ir.attr(op, "num_outs").and_then(|attr| ir.as_i64(attr));
    ensure!(count > 0, "needs at least one output");
    ensure!(declared == Some(count as i64), "has {count} outputs, which 'num_outs' must say");
    relay(ir, op)
}

pub(super) fn merge(ir: &Ir, op: Op) -> Verified {
    node(ir, op)?;
    let (data, output) = (split_operands(ir, op).0, ir.type_of(ir.result(op, 0)));
    ensure!(!data.is_empty(), "needs a data operand");
    let fits = |ty| ir.is_tensor(ty) && are_compatible_elements(ir, ty, output);
    ensure!(
        ir.types_of(data).into_iter().all(fits),
        "needs tensors with the element type of its output"
    );
    Ok(())
}

pub(super) fn source(ir: &Ir, op: Op) -> Verified {
    node(ir, op)?;
    let token = ir.result(op, 1);
    let is_own_sink = |user| ir.is(user, &SINK) && ir.parent_block(user) == ir.parent_block(op);
    ensure!(
        ir.has_one_use(token) && ir.users(token).all(is_own_sink),
        "needs one use of its token, by a Sink of the same graph"
    );
    Ok(())
}

pub(super) fn sink(ir: &Ir, op: Op) -> Verified {
    node(ir, op)?;
    let source = ir.defined_by(ir.operand(op, 0), &SOURCE).ok_or("needs the token of a Source")?;
    let received = ir.results(source).take(1).collect::<List<_>>();
    expect_compatible(ir, "its value", &ir.operand_types(op)[1..2], &ir.types_of(&received))
}
