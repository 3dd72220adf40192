//! Removes islands, triggers and graphs that add nothing.

use super::*;

patterns! {
    "tf_executor.drop-idle-node", "erases a node that waits for nothing and does nothing",
        [ISLAND, CONTROL_TRIGGER] => drop_idle_node;
    "tf_executor.bypass-relay", "replaces an empty island with the one token that it waits for",
        [ISLAND] => bypass_relay;
    "tf_executor.bypass-forward", "replaces an empty island with the value that it yields",
        [ISLAND] => bypass_forward;
    "tf_executor.inline-graph", "replaces a graph of at most one island with the body of that",
        [GRAPH] => inline_graph;
}

/// What an island yields, if that is all that it does.
fn forwarded(ir: &Ir, node: Op) -> Option<&[Value]> {
    let is_empty = ir.first_op(ir.body(node, 0)).is_some_and(|op| ir.is(op, &YIELD));
    is_empty.then(|| yielded(ir, node))
}

/// Whether a node does nothing but give its control.
fn is_only_control(ir: &Ir, node: Op) -> bool {
    ir.is(node, &CONTROL_TRIGGER)
        || ir.is(node, &ISLAND) && forwarded(ir, node).is_some_and(<[_]>::is_empty)
}

fn drop_idle_node(rewriter: &mut Rewriter, node: Op) -> Option<()> {
    is_only_control(rewriter, node).then_some(())?;
    guard!(
        rewriter,
        "tf_executor.idle-waits-for-nothing",
        "a node whose users stop waiting for it passes on no order or deadness",
        rewriter.operands(node).is_empty()
    )?;
    while let Some(user) = { rewriter.users(control_of(rewriter, node)).next() } {
        // All idle controls of a user go at once, so that a wide one is not rewritten for each.
        let is_idle = |other| {
            other == node || is_only_control(rewriter, other) && rewriter.operands(other).is_empty()
        };
        let operands = rewriter.operands(user).iter().copied();
        let kept: List<_> =
            operands.filter(|&value| !rewriter.defining_op(value).is_some_and(is_idle)).collect();
        rewriter.set_operands(user, &kept);
    }
    rewriter.erase(node);
    Some(())
}

fn bypass_relay(rewriter: &mut Rewriter, island: Op) -> Option<()> {
    forwarded(rewriter, island).filter(|values| values.is_empty())?;
    let (&control, others) = rewriter.operands(island).split_first()?;
    guard!(
        rewriter,
        "tf_executor.relay-has-one-control",
        "an empty island that gives way to a token waits for no other",
        others.iter().all(|&other| other == control)
    )?;
    rewriter.replace_op(island, &[control]);
    Some(())
}

fn bypass_forward(rewriter: &mut Rewriter, island: Op) -> Option<()> {
    let values = List::from(forwarded(rewriter, island).filter(|values| !values.is_empty())?);
    guard!(
        rewriter,
        "tf_executor.forward-has-one-input",
        "a forwarding island that is bypassed waits for nothing but its one value",
        values.len() == 1 && rewriter.operands(island).is_empty()
    )?;
    guard!(
        rewriter,
        "tf_executor.forward-control-unused",
        "nothing waits for the control of a forwarding island that is bypassed",
        !rewriter.is_used(control_of(rewriter, island))
    )?;
    for (output, value) in outputs_of(rewriter, island).zip(values) {
        rewriter.replace_uses(output, value);
    }
    rewriter.erase(island);
    Some(())
}

fn inline_graph(rewriter: &mut Rewriter, graph: Op) -> Option<()> {
    let fetch = fetch_of(rewriter, graph);
    let island = rewriter.previous_op(fetch);
    let is_alone = |node| rewriter.is(node, &ISLAND) && rewriter.previous_op(node).is_none();
    island.is_none_or(is_alone).then_some(())?;
    // An island that is not fetched never runs, so it goes with the graph.
    if let Some(island) = island.filter(|&island| rewriter.has_used_results(island)) {
        let outputs = rewriter.inline_block(rewriter.body(island, 0), Position::Before(graph), &[]);
        for (old, new) in outputs_of(rewriter, island).zip(outputs) {
            rewriter.replace_uses(old, new);
        }
    }
    let (data, types) =
        (List::from(split_operands(rewriter, fetch).0), rewriter.result_types(graph));
    let results = crate::dialects::tf::cast_all(rewriter, Position::Before(graph), &data, &types);
    rewriter.replace_op(graph, &results);
    Some(())
}
