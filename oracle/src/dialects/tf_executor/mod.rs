//! Concurrent dataflow graphs: deadness, frames and iterations, pruning, and the order of effects.
//!
//! A graph is first turned into a [`Plan`], which a `tfg` graph has too. The plan is then run one
//! node at a time while every edge is recorded, so the race check sees all schedules at once.

mod loops;
mod named;
mod plan;
mod run;

pub(super) use plan::{Dialect, Plan};
pub(super) use run::Execution;

use passfuzz_engine::dialects::tf;
use passfuzz_engine::dialects::tf_executor::*;

use crate::prelude::*;

static DIALECT: Dialect = Dialect {
    primitive: |ir, node| Some(ir.def(node)).filter(|&def| def != &ISLAND),
    split_operands,
    compute: |machine, island| {
        let exit = machine.run_from(island, machine.ir.body(island, 0))?;
        machine.forward(machine.ir.operands(exit), machine.ir.results(island));
        Ok(())
    },
};

pub(super) fn register(semantics: &mut Semantics) {
    for &def in OPS {
        semantics.op(def, |_, node| StopKind::Unsupported.at(node, "outside its graph"));
    }
    semantics.exit(&YIELD);
    semantics.op(&GRAPH, run_graph);
    semantics.wrap(&tf::WHILE, loops::run_while);
    semantics.final_state(named::observe_nodes);
}

fn run_graph(machine: &mut Machine, graph: Op) -> Step {
    let ir = machine.ir;
    let is_observed = machine.state.concurrency.terms.observes_nodes && machine.is_in_entry(graph);
    let plan = Plan::of(machine, &DIALECT, graph, is_observed)?;
    loops::run_body(machine, &plan)?;
    machine.forward(split_operands(ir, fetch_of(ir, graph)).0, ir.results(graph));
    Ok(())
}
