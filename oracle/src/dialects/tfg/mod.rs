//! TensorFlow graphs as a GraphDef holds them. They run as those of `tf_executor` do.
//!
//! A node computes what the `tf` op of its name does. So the run takes place in a copy of the
//! module, where each node has such an op beside it and every handle means what it did.

use std::hash::BuildHasher;
use std::rc::Rc;
use std::sync::LazyLock;

use passfuzz_engine::Registry;
use passfuzz_engine::analysis::SymbolTable;
use passfuzz_engine::dialects::tfg::*;
use passfuzz_engine::dialects::{builtin, tf, tf_executor};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::tf_executor::{Dialect, Execution, Plan};
use crate::prelude::*;

static DIALECT: Dialect = Dialect { primitive: executor_op, split_operands, compute };

pub(super) fn register(semantics: &mut Semantics) {
    semantics.op(&GRAPH, |machine, graph| run_nodes(machine, graph, true));
    semantics.function(&FUNC, call);
    semantics.exit(&RETURN);
    semantics.unknown_op("tf.Placeholder", feed);
}

struct Shadow {
    /// The revision of the module that it is a copy of.
    revision: u64,
    ir: Ir,
    kernels: FxHashMap<Op, Op>,
}

impl Shadow {
    fn of(original: &Ir) -> Result<Self, passfuzz_engine::Diagnostic> {
        static REGISTRY: LazyLock<Registry> = LazyLock::new(Registry::builtin);
        let (mut ir, mut kernels) = (original.clone(), FxHashMap::default());
        let mut tables = FxHashMap::default();
        for graph in
            original.all_ops().filter(|&op| original.is(op, &GRAPH) || original.is(op, &FUNC))
        {
            let table = tables.entry(ir.parent_op(graph));
            let symbols = table.or_insert_with(|| SymbolTable::around(original, graph));
            let (region, block) = ir.create_region_with_block(&[]);
            ir.create(Position::After(graph), OpState::new(&builtin::UNKNOWN).region(region));
            for node in original.ops(original.body(graph, 0)) {
                if ir.is(node, &NODE) && executor_op(&ir, node).is_none() {
                    let state = kernel(original, &REGISTRY, symbols, node);
                    // TensorFlow's legalization leaves a call no name, so it shows only at its users.
                    if state.def == &tf::LEGACY_CALL {
                        ir.set_attr(node, tf_executor::NODE_NAME, None);
                    }
                    kernels.insert(node, ir.create(Position::End(block), state));
                }
            }
        }
        passfuzz_engine::verify_structure(&ir)?;
        Ok(Self { revision: original.revision(), ir, kernels })
    }
}

fn run_nodes(machine: &mut Machine, graph: Op, is_observed: bool) -> Step {
    let ir = machine.ir;
    let is_current =
        |shadow: &Rc<Shadow>| std::ptr::eq(&shadow.ir, ir) || shadow.revision == ir.revision();
    let shadow = match machine.preparation::<Option<Rc<Shadow>>>().clone().filter(is_current) {
        Some(shadow) => shadow,
        None => Rc::new(
            Shadow::of(ir).or_else(|error| StopKind::Unsupported.at(graph, error.to_string()))?,
        ),
    };
    *machine.preparation() = Some(shadow.clone());
    let machine = &mut Machine::new(&shadow.ir, machine.semantics, machine.state);
    let plan = Plan::of(machine, &DIALECT, graph, is_observed)?;
    Execution::run(machine, &plan).map(drop)
}

fn compute(machine: &mut Machine, node: Op) -> Step {
    let shadow = machine.preparation::<Option<Rc<Shadow>>>().as_ref();
    let kernel = shadow.expect("nodes run in the copy").kernels[&node];
    if let Err(mut stop) = machine.execute(kernel) {
        stop.op = if stop.op == kernel { node } else { stop.op };
        return Err(stop);
    }
    machine.forward(&machine.ir.results(kernel).to_list(), machine.ir.results(node));
    Ok(())
}

fn call(machine: &mut Machine, function: Op, arguments: List<Val>) -> Step<List<Val>> {
    let (ir, body) = (machine.ir, machine.ir.body(function, 0));
    machine.set_all(ir.arguments(body).iter().copied().step_by(2), arguments);
    run_nodes(machine, function, false)?;
    Ok(machine.get_all(split_operands(ir, ir.terminator(body)).0))
}

/// In a graph that is observed by name, a placeholder is fed a value that depends only on its name.
fn feed(machine: &mut Machine, op: Op) -> Step {
    let ir = machine.ir;
    let name = ir.attr(op, tf_executor::NODE_NAME).and_then(|name| ir.as_bytes(name));
    match (name, &*ir.result_types(op)) {
        (Some(name), &[ty]) if machine.state.concurrency.terms.observes_nodes => {
            let value = machine.arbitrary_value(op, ty, FxBuildHasher.hash_one(name))?;
            machine.give(op, value)
        }
        _ => StopKind::Unsupported.at(op, "nothing feeds it"),
    }
}
