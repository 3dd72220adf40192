//! What the named nodes of a graph gave, for a program that has no results.

use passfuzz_engine::dialects::tf_executor::{ISLAND, NODE_NAME, SINK, SOURCE, outputs_of};
use passfuzz_engine::dialects::tfg;
use rustc_hash::FxHashMap;

use super::run::{Status, Token};
use crate::prelude::*;

/// The data results of a node each time that it was live, with `None` for a dead one.
#[derive(Debug, Default)]
struct Runs(Vec<List<Option<Val>>>);

impl Object for Runs {
    fn compare(&self, new: &Val) -> Comparison {
        let liveness = |runs: &Self| -> Vec<List<bool>> {
            runs.0.iter().map(|run| run.iter().map(Option::is_some).collect()).collect()
        };
        let Some(new) = new.as_object::<Self>().filter(|new| liveness(new) == liveness(self))
        else {
            return Comparison::Differs;
        };
        let pairs = self.0.iter().flatten().flatten().zip(new.0.iter().flatten().flatten());
        pairs.map(|(old, new)| old.compare(new)).fold(Comparison::Agrees, Ord::max)
    }

    fn digest(&self) -> Option<u64> {
        None
    }

    fn show(&self, context: &Context, _: Option<Type>) -> String {
        let output =
            |val: &Option<Val>| val.as_ref().map_or("dead".to_owned(), |v| v.show(context, None));
        let run =
            |run: &List<_>| format!("({})", run.iter().map(output).collect::<Vec<_>>().join(", "));
        match self.0.is_empty() {
            true => "dead".to_owned(),
            false => self.0.iter().map(run).collect::<Vec<_>>().join(" then "),
        }
    }
}

#[derive(Default)]
struct Nodes(FxHashMap<Attr, Runs>);

/// The named ops that `node` stands for: those in it if it is an island, and otherwise itself. A
/// NextIteration does not count: it becomes two ops, and what it passes on shows at its Merge.
fn named_parts(ir: &Ir, node: Op) -> impl Iterator<Item = (Op, Attr)> {
    let def = tfg::executor_op(ir, node).unwrap_or(ir.def(node));
    let own = (![&ISLAND, &SOURCE, &SINK].contains(&def)).then_some(node);
    let parts = ir.child_blocks(node).flat_map(|block| ir.ops(block)).chain(own);
    parts.filter_map(|op| Some((op, ir.attr(op, NODE_NAME)?)))
}

/// Makes each node of `graph` count as dead until it runs.
pub(super) fn declare(machine: &mut Machine, graph: Op) {
    let ir = machine.ir;
    let names = ir.ops(ir.body(graph, 0)).flat_map(|node| named_parts(ir, node));
    machine.extension::<Nodes>().0.extend(names.map(|(_, name)| (name, Runs::default())));
}

/// Notes a run of `node`, whose results have these tokens.
pub(super) fn record(machine: &mut Machine, node: Op, tokens: &[Token]) {
    let ir = machine.ir;
    for (op, name) in named_parts(ir, node) {
        let run = if op == node {
            let live = |(value, token): (Value, &Token)| {
                (token.status == Status::Live).then(|| machine.get(value).clone())
            };
            outputs_of(ir, op).zip(tokens).map(live).collect()
        } else {
            ir.results(op).map(|value| Some(machine.get(value).clone())).collect()
        };
        machine.extension::<Nodes>().0.entry(name).or_default().0.push(run);
    }
}

pub(super) fn observe_nodes(machine: &mut Machine) -> Vec<(String, Val)> {
    if !machine.state.concurrency.terms.observes_nodes {
        return Vec::new();
    }
    let (ir, nodes) = (machine.ir, std::mem::take(machine.extension::<Nodes>()));
    let label = |name| ir.as_str(name).map_or_else(|| ir.show_attr(name), str::to_owned);
    nodes
        .0
        .into_iter()
        .map(|(name, runs)| (format!("node {}", label(name)), Val::object(runs)))
        .collect()
}
