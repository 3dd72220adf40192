//! `tf.XlaCallModule`: its module runs on a machine of its own, for the first platform.

use std::rc::Rc;
use std::sync::LazyLock;

use passfuzz_engine::Registry;
use passfuzz_engine::dialects::quant::call_module::*;
use passfuzz_engine::tensor::Tensor;
use rustc_hash::FxHashMap;

use crate::State;
use crate::dialects::tf::{Computed, Fault, Node};
use crate::prelude::*;

static REGISTRY: LazyLock<Registry> = LazyLock::new(Registry::builtin);

/// The modules that were read, so that loops and later runs read each once.
#[derive(Default)]
struct Payloads(FxHashMap<Op, Rc<Result<Payload, String>>>);

pub(super) fn register(semantics: &mut Semantics) {
    semantics.op(&XLA_CALL_MODULE, |machine, op| Node::run(machine, op, run));
}

fn run(node: &mut Node) -> Computed<()> {
    let (ir, op) = (node.ir, node.op);
    let mut arguments = node.machine.get_all(node.inputs);
    if takes_platform_index(ir, op) {
        let i32 = ScalarType::Int(32, passfuzz_engine::num::Signedness::Signless);
        arguments.insert(0, Tensor::splat(i32, &[], 0)?.into());
    }
    if is_unserialized(ir, op) {
        let entry = node.machine.lookup(op, ir.attr(op, ENTRY_ATTR))?;
        check_arguments(node, &arguments, ir.signature(entry))?;
        let results = node.machine.call(op, entry, arguments)?;
        return node.forward(results);
    }
    let read = node.machine.preparation::<Payloads>().0.entry(op);
    let payload = read.or_insert_with(|| Rc::new(read_self_contained(ir, op))).clone();
    match &*payload {
        Ok(payload) => {
            check_arguments(node, &arguments, payload.ir.signature(payload.main))?;
            let results = call_main(node.machine, op, payload, arguments)?;
            node.forward(results)
        }
        Err(why) => Ok(StopKind::Unsupported.at(op, why.clone())?),
    }
}

/// TensorFlow's ops would need the variables and the host of the outer run.
fn read_self_contained(ir: &Ir, op: Op) -> Result<Payload, String> {
    let payload = Payload::read(&REGISTRY, ir, op)?;
    let has_tf_op = payload.ir.all_ops().any(|op| payload.ir.name(op).starts_with("tf"));
    if has_tf_op { Err("its module holds TensorFlow ops".to_owned()) } else { Ok(payload) }
}

fn check_arguments(
    node: &Node,
    arguments: &[Val],
    signature: Option<(&[Type], &[Type])>,
) -> Computed<()> {
    let (inputs, results) = signature.unwrap_or_default();
    if !inputs.iter().chain(results).all(|&ty| node.ir.is_tensor(ty)) {
        return node.stop(StopKind::Unsupported, "with a main that is not on tensors");
    } else if inputs.len() != arguments.len() {
        return Err(Fault::error("it passes the wrong number of values"));
    }
    arguments.iter().zip(inputs).try_for_each(|(val, &ty)| node.check_fit(val, ty))
}

fn call_main(
    machine: &mut Machine,
    op: Op,
    payload: &Payload,
    arguments: List<Val>,
) -> Step<List<Val>> {
    let mut state = State::default();
    state.reset(machine.state.mode, machine.state.fuel);
    let mut inner = Machine::new(&payload.ir, machine.semantics, &mut state);
    let outcome = inner.call(payload.main, payload.main, arguments);
    machine.state.fuel = state.fuel;
    match outcome {
        Ok(results) if state.trace.is_empty() => Ok(results),
        Ok(_) => StopKind::Unsupported.at(op, "its module has effects"),
        Err(stop) => stop.kind.at(op, stop.describe(&payload.ir)),
    }
}
