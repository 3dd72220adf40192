//! Clusters, launches, replicas and parallel regions.

use passfuzz_engine::dialects::tf_device::*;
use passfuzz_engine::dialects::{tf, tpu};

use super::mixing::{some_data, statement_where};
use crate::dialects::tf::{access, data, main_types, new_variable, results, rewinding, value_op};
use crate::prelude::*;

const TASK: &str = "/job:worker/replica:0/task:0";

/// A `@main` of what `fill` adds, in a module that lists its devices.
pub(super) fn main_with_devices(g: &mut Generator, fill: impl FnOnce(&mut Generator)) {
    let devices = ["CPU", "TPU_SYSTEM", "TPU"]
        .map(|kind| g.ir.string_attr(format!("{TASK}/device:{kind}:0")));
    g.ir.set_attr(g.ir.root(), "tf.devices", Some(g.ir.array_attr(&devices)));
    let types = main_types(g);
    g.main(&types, |g| {
        fill(g);
        results(g)
    });
}

/// Adds the cluster or launch that `state` describes around what `fill` adds. That has run as it was
/// built, so the op only takes over its values.
pub(super) fn wrapped(g: &mut Generator, state: OpState, fill: impl FnOnce(&mut Generator)) -> Op {
    let mut body = g.body(&[], g.active);
    g.inside(&mut body, fill);
    let mut returned = g.unused(&body.values);
    g.inside(&mut body, |g| {
        returned.extend(g.choices.chance(25).then(|| data(g)).flatten());
        g.place(OpState::new(&RETURN).operands(&returned));
    });
    let op = g.place(state.results(&g.ir.types_of(&returned)).region(body.region));
    let results = g.ir.results(op);
    g.lanes().for_each(|lane| g.machine(lane).forward(&returned, results.clone()));
    g.scope.extend(results);
    op
}

pub(super) fn host_launch(g: &Generator) -> OpState {
    OpState::new(&LAUNCH).attr("device", g.ir.string_attr(format!("{TASK}/device:CPU:0")))
}

pub(super) fn launch(g: &mut Generator, _: &'static OpDef) -> Option<()> {
    g.may_nest().then(|| wrapped(g, host_launch(g), |g| g.some_statements())).map(drop)
}

pub(super) fn marked_cluster(g: &mut Generator, _: &'static OpDef) -> Option<()> {
    let count = g.may_nest().then(|| 2 + g.choices.below(7))?;
    cluster_of(g, |g| g.statements(count));
    Some(())
}

/// A TPU cluster in which some ops are marked for the host: often those at its ends.
fn cluster_of(g: &mut Generator, fill: impl FnOnce(&mut Generator)) {
    let state = OpState::new(&CLUSTER)
        .attr("num_cores_per_replica", g.ir.i64_attr(1))
        .attr("topology", g.ir.string_attr(""))
        .attr("device_assignment", g.ir.array_attr(&[]));
    let cluster = wrapped(g, state, fill);
    let mut ops: Vec<_> = g.ir.ops(g.ir.body(cluster, 0)).collect();
    ops.pop();
    let (head, tail, percent) =
        (g.choices.below(3), g.choices.below(3), g.choices.pick(&[10, 30, 60]));
    for (index, &op) in ops.iter().enumerate() {
        if index < head || index + tail >= ops.len() || g.choices.chance(percent) {
            g.ir.set_attr(op, tpu::OUTSIDE_COMPILATION, Some(g.ir.string_attr("host")));
        }
    }
}

/// A few statements whose only effects are on the variables in `own`.
pub(super) fn private_statements(g: &mut Generator, own: &[Value]) {
    for _ in 0..1 + g.choices.below(4) {
        match g.choices.pick_from(own).filter(|_| g.choices.chance(50)) {
            Some(&handle) => _ = access(g, handle),
            // Plain arithmetic makes chains that carry the difference between replicas.
            None if g.choices.chance(40) => {
                statement_where(g, |def| {
                    [&tf::NEG, &tf::ADD_V2, &tf::SUB, &tf::MUL].contains(&def)
                });
            }
            None => _ = value_op(g),
        }
    }
}

/// One operand for each replica: values of one type, or variables that are all different.
pub(super) fn replica_operands(g: &mut Generator, replicas: usize) -> Option<List<Value>> {
    let first = data(g)?;
    let (ty, are_variables) = (g.ir.type_of(first), g.choices.chance(20));
    let operand = |replica| match replica {
        _ if are_variables => new_variable(g, ty),
        0 => Some(first),
        _ => g
            .existing(|g, value| value != first && g.ir.type_of(value) == ty)
            .or_else(|| g.leaf(ty)),
    };
    (0..replicas).map(operand).collect()
}

/// Adds an op with concurrent regions, and forgets their tasks, which may not have been joined.
fn emit_concurrent(g: &mut Generator, state: OpState) -> Option<Op> {
    let op = g.emit(state);
    g.states.iter_mut().for_each(|state| state.order = Default::default());
    op
}

pub(super) fn replicate(g: &mut Generator, _: &'static OpDef) -> Option<()> {
    g.may_nest().then_some(())?;
    replicated(g, |g, own| {
        if g.choices.chance(50) {
            cluster_of(g, |g| private_statements(g, own));
        } else {
            private_statements(g, own);
        }
    })
    .map(drop)
}

/// A `tf_device.replicate` around what `fill` adds, given the variables of a replica.
pub(super) fn replicated(
    g: &mut Generator,
    fill: impl FnOnce(&mut Generator, &[Value]),
) -> Option<Op> {
    let replicas = g.choices.pick(&[2, 2, 3]);
    let inputs: Vec<_> =
        (0..g.choices.below(3)).filter_map(|_| replica_operands(g, replicas)).collect();
    let packed = some_data(g, 1);
    let firsts: List<_> = inputs.iter().map(|operands| operands[0]).chain(packed.clone()).collect();
    let mut bodies = [g.body(&firsts, g.active)];
    let own: List<_> = bodies[0]
        .arguments
        .iter()
        .copied()
        .filter(|&value| tf::is_handle(&g.ir, g.ir.type_of(value)))
        .collect();
    rewinding(g, |g| g.inside(&mut bodies[0], |g| fill(g, &own)));
    let types = g.join(&mut bodies, &OpState::new(&RETURN))?;
    let mut state =
        OpState::new(&REPLICATE).attr("n", g.ir.signed_attr(Type::I32, replicas as i64));
    state.operands = inputs.into_iter().flatten().chain(packed).collect();
    state.results = types.into_iter().flat_map(|ty| std::iter::repeat_n(ty, replicas)).collect();
    emit_concurrent(g, state.region(bodies[0].region))
}

pub(super) fn parallel_execute(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let mut state = g.may_nest().then(|| OpState::new(def))?;
    for _ in 0..g.choices.pick(&[2, 2, 3]) {
        let own = Some(g.any_type()).filter(|_| g.choices.chance(40));
        let own = own.and_then(|content| new_variable(g, content));
        let mut bodies = [g.body(&[], g.active)];
        rewinding(g, |g| g.inside(&mut bodies[0], |g| private_statements(g, own.as_slice())));
        let Some(types) = g.join(&mut bodies, &OpState::new(&RETURN)) else { break };
        state = state.results(&types).region(bodies[0].region);
    }
    (!state.regions.is_empty()).then(|| emit_concurrent(g, state))?.map(drop)
}
