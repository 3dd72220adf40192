//! TPU programs before cluster formation: tagged ops among those of the host.

use passfuzz_engine::define::Effects;
use passfuzz_engine::dialects::tf;
use passfuzz_engine::dialects::tpu::*;

use super::mixing::{added_by, busy_access, hidden, some_data, statement_where};
use super::regions::{private_statements, replica_operands};
use crate::dialects::func::new_callee;
use crate::dialects::tf::{data, is_data, value_op};
use crate::prelude::*;

/// One cluster in the making.
struct Cluster {
    name: Attr,
    replicas: usize,
    /// The replicated inputs, which only members may use.
    inputs: Vec<Value>,
    /// The results of members.
    results: Vec<Value>,
}

impl Cluster {
    fn tag(&self, g: &mut Generator, op: Op) {
        g.ir.set_attr(op, REPLICATION_INFO, Some(self.name));
        g.ir.set_attr(op, COMPILE_DEVICE_TYPE, Some(g.ir.string_attr("TPU")));
    }

    fn add_input(&mut self, g: &mut Generator) -> Option<()> {
        let is_packed = g.choices.chance(20);
        let operands = replica_operands(g, if is_packed { 1 } else { self.replicas })?;
        let ty = g.ir.type_of(operands[0]);
        // All replicas would write a packed variable.
        (!is_packed || is_data(&g.ir, ty)).then_some(())?;
        let state = OpState::new(&REPLICATED_INPUT)
            .attr("is_packed", is_packed.then(|| g.ir.bool_attr(true)));
        self.inputs.extend(hidden(g, |g| g.emit(state.operands(&operands).result(ty))).1);
        Some(())
    }

    /// Adds statements for replica 0, then tags them and runs them for all.
    fn add_members(&mut self, g: &mut Generator) {
        let variables: List<_> = self
            .inputs
            .iter()
            .copied()
            .filter(|&input| tf::is_handle(&g.ir, g.ir.type_of(input)))
            .collect();
        let (ops, _) = hidden(g, |g| {
            g.scope.extend(self.inputs.iter().chain(&self.results));
            added_by(g, |g| match g.choices.below(4) {
                0 | 1 if self.replicas == 1 => _ = busy_access(g),
                2 if self.replicas == 1 => _ = statement_where(g, |_| true),
                _ => private_statements(g, &variables),
            })
        });
        for op in ops {
            self.tag(g, op);
            if g.choices.chance(10) {
                let device = g.choices.pick(&["/device:TPU_REPLICATED_CORE:0", "/device:TPU:0"]);
                g.ir.set_attr(op, "device", Some(g.ir.string_attr(device)));
            }
            if self.replicas > 1 {
                // An op that fails for another replica stays, and makes that input inconclusive.
                for lane in g.lanes() {
                    g.states[lane].fuel = g.fuel();
                    _ = g.machine(lane).execute(op);
                }
            }
            self.results
                .extend(g.ir.results(op).filter(|&value| is_data(&g.ir, g.ir.type_of(value))));
        }
    }

    fn add_output(&self, g: &mut Generator, value: Value) -> Option<Op> {
        g.emit(OpState::new(&REPLICATED_OUTPUT).operands(&[value]).results(&vec![
            g.ir.type_of(
                value
            );
            self.replicas
        ]))
    }
}

fn host_statement(g: &mut Generator) -> Option<()> {
    match g.choices.below(10) {
        0..4 => busy_access(g),
        4 => statement_where(g, |def| def.effects != Effects::None),
        5 => tagged_cluster(g, &REPLICATE_METADATA),
        _ => value_op(g).map(drop),
    }
}

pub(super) fn tagged_cluster(g: &mut Generator, _: &'static OpDef) -> Option<()> {
    let (name, replicas) =
        (g.may_nest().then(|| g.fresh_symbol("cluster"))?, g.choices.pick(&[1, 1, 2, 2, 3]));
    let mut cluster = Cluster { name, replicas, inputs: Vec::new(), results: Vec::new() };
    let metadata = OpState::new(&REPLICATE_METADATA)
        .attr("num_replicas", g.ir.i64_attr(replicas as i64))
        .attr("num_cores_per_replica", g.ir.i64_attr(1))
        .attr("topology", g.ir.string_attr(""))
        .attr("device_assignment", g.ir.array_attr(&[]));
    let metadata = g.emit(metadata)?;
    cluster.tag(g, metadata);
    for _ in 0..1 + g.choices.below(2) {
        cluster.add_input(g);
    }
    // With values going both ways between members and host, a cycle is likely.
    let (feeds_host, is_tangled) = (g.choices.chance(60), g.choices.chance(15));
    let mut host_values = Vec::new();
    for _ in 0..1 + g.choices.below(3) {
        cluster.add_members(g);
        if g.choices.chance(60) {
            let (_, values) = hidden(g, |g| {
                g.scope.extend(cluster.results.iter().filter(|_| feeds_host));
                g.deeper(host_statement)
            });
            let values = values.into_iter().filter(|value| !cluster.results.contains(value));
            if feeds_host && !is_tangled { &mut host_values } else { &mut g.scope }.extend(values);
        }
    }
    g.scope.extend(host_values);
    if g.choices.chance(20) {
        g.ir.move_op(metadata, Position::End(g.block));
    }
    for value in g.unused(&cluster.results) {
        if g.ir.constant(value).is_some() || g.choices.chance(20) {
            g.favour(value);
        } else {
            cluster.add_output(g, value);
        }
    }
    // No member is in between, so nothing can form around it.
    if let Some(&input) = cluster
        .inputs
        .first()
        .filter(|&&input| is_data(&g.ir, g.ir.type_of(input)) && g.choices.chance(5))
    {
        cluster.add_output(g, input);
    }
    Some(())
}

pub(super) fn one_part(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let whole = data(g)?;
    g.emit(OpState::new(def).operands(&[whole]).result(g.ir.type_of(whole))).map(drop)
}

pub(super) fn partitioned_call(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let arguments = g.may_nest().then(|| some_data(g, 2))?;
    let ordinal = g.emit_value(tf::i32_vector(&g.ir, &[0]))?;
    let callee = new_callee(g, &arguments);
    let state = OpState::new(def).attr("f", g.ir.symbol_attr(g.ir.symbol_name(callee)?));
    g.emit(state.operands(&arguments).operands(&[ordinal]).results(g.ir.signature(callee)?.1))
        .map(drop)
}
