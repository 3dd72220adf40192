//! The order between the iterations of a `tf.While` whose body is a graph.
//!
//! TensorFlow inlines such a body into a frame. A control operand of its fetch is then a barrier
//! that the whole next iteration waits for. With no barrier, a node waits only for the condition
//! and for the loop values that it uses, so iterations overlap.

use passfuzz_engine::dialects::tf_executor::{fetch_of, split_operands, whole_graph};
use rustc_hash::FxHashSet;

use super::{Execution, Plan};
use crate::Task;
use crate::prelude::*;
use crate::semantics::Run;

/// A loop whose iterations overlap.
struct Overlap {
    body: Op,
    /// `None` for a sequential condition, which waits for all loop values.
    condition: Option<Op>,
    /// What the latest verdict of the condition has waited for.
    verdict: Task,
    /// What each loop value has waited for.
    values: List<Task>,
}

#[derive(Default)]
struct Loops {
    /// The innermost loop, while none of its graphs is running.
    innermost: Option<Overlap>,
    /// The graphs that had an effect outside their barrier.
    loose: FxHashSet<Op>,
}

pub(super) fn run_while(machine: &mut Machine, op: Op, run: Run) -> Step {
    let ir = machine.ir;
    let mut graph = |name| machine.lookup(op, ir.attr(op, name)).map(|f| whole_graph(ir, f));
    let (body, condition) = (graph("body")?, graph("cond")?);
    let accesses = machine.state.order.accesses();
    let has_barrier = |body| !split_operands(ir, fetch_of(ir, body)).1.is_empty();
    match body
        .filter(|&body| machine.state.concurrency.terms.overlaps_iterations && !has_barrier(body))
    {
        None => run(machine, op)?,
        Some(body) => {
            let before = machine.state.order.current();
            let start = machine.state.order.start_task(&[before]);
            let values = List::from_elem(start, ir.operands(op).len());
            let overlap = Overlap { body, condition, verdict: start, values };
            let outer = machine.extension::<Loops>().innermost.replace(overlap);
            run(machine, op)?;
            machine.extension::<Loops>().innermost = outer;
            machine.state.order.join_since(start);
        }
    }
    if machine.state.order.accesses() > accesses {
        let loose = &machine.extension::<Loops>().loose;
        let is_closed = body.is_some_and(|body| has_barrier(body) && !loose.contains(&body));
        *machine.state.concurrency.loops_have_barriers.get_or_insert(true) &= is_closed;
    }
    Ok(())
}

/// Runs a graph, which may be the body or the condition of a loop whose iterations overlap.
pub(super) fn run_body(machine: &mut Machine, plan: &Plan) -> Step {
    let (ir, graph) = (machine.ir, plan.graph);
    let innermost = &mut machine.extension::<Loops>().innermost;
    let Some(mut overlap) = innermost.take_if(|o| o.body == graph || o.condition == Some(graph))
    else {
        if Execution::run(machine, plan)?.has_loose_effects {
            machine.extension::<Loops>().loose.insert(graph);
        }
        return Ok(());
    };
    let order = &mut machine.state.order;
    let verdict = overlap.condition.map_or(order.current(), |_| overlap.verdict);
    let start = order.start_task(&[verdict]);
    let arrival = |value| match ir.definition(value) {
        Definition::Argument(_, index) => overlap.values[index],
        Definition::Result(..) => start,
    };
    let fetched = Execution::run_from(machine, plan, start, arrival)?.fetched_tasks();
    let end = machine.state.order.start_task(&[&fetched[..], &[start]].concat());
    if graph == overlap.body {
        overlap.values = fetched;
    } else {
        overlap.verdict = end;
    }
    machine.extension::<Loops>().innermost = Some(overlap);
    Ok(())
}
