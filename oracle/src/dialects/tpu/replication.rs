//! Replication before cluster formation.
//!
//! An op whose tag names a `tf.TPUReplicateMetadata` of its region, or of its graph, runs once for
//! each replica. A value's own slot holds replica 0, which is what all other ops see; the values of
//! all replicas are kept on the side.

use passfuzz_engine::define::Traits;
use passfuzz_engine::dialects::tpu::*;
use rustc_hash::FxHashMap;

use super::program_key::run_embedding;
use crate::Access;
use crate::prelude::*;

struct PerReplica {
    /// The cluster that made it; `None` for a replicated input, which any cluster may read.
    cluster: Option<Attr>,
    values: List<Val>,
}

/// How the replicas of a cluster have used one resource.
#[derive(Clone, Copy)]
struct Usage {
    /// The only replica that has touched it, if there is just one.
    owner: Option<usize>,
    is_written: bool,
}

/// One pass through the ops of a cluster. Its replicas are concurrent from start to end, whatever
/// the host does in between, so they must not conflict at all.
struct Activation {
    first: Op,
    /// `None` is the resource that unknown effects write and all others read.
    usages: FxHashMap<Option<u64>, Usage>,
}

#[derive(Default)]
struct Replicas {
    values: FxHashMap<Value, PerReplica>,
    /// For each region: the size of the module when it was searched, and the replica count of each cluster.
    counts: FxHashMap<Region, (usize, FxHashMap<Attr, usize>)>,
    activations: FxHashMap<(Region, Attr), Activation>,
}

pub(super) fn register(semantics: &mut Semantics) {
    semantics.op(&REPLICATE_METADATA, |_, _| Ok(()));
    semantics.op(&REPLICATED_INPUT, input);
    semantics.op(&REPLICATED_OUTPUT, output);
    semantics.op(&PARTITIONED_INPUT, |machine, op| {
        match (machine.ir.operands(op), machine.ir.results(op).len()) {
            (&[whole], 1) => machine.give(op, machine.get(whole).clone()),
            _ => StopKind::Unsupported.at(op, "more than one part"),
        }
    });
    semantics.same_as(&PARTITIONED_OUTPUT, &PARTITIONED_INPUT);
    semantics.op(&PARTITIONED_CALL, |machine, op| {
        let (ir, operands) = (machine.ir, machine.ir.operands(op));
        let callee = machine.lookup(op, ir.attr(op, "f"))?;
        let results = machine.call(op, callee, machine.get_all(&operands[..operands.len() - 1]))?;
        machine.give_all(op, results)
    });
    semantics.intercept(|machine, op| {
        let (ir, cluster) = (machine.ir, cluster_name(machine.ir, op)?);
        // Folders merge equal constants whatever their tags are.
        let scope = scope_of(ir, op).filter(|_| !ir.has_trait(op, Traits::CONSTANT))?;
        let count = machine.extension::<Replicas>().count(ir, scope, cluster)?;
        Some(run_replicas(machine, op, (scope, cluster), count))
    });
}

/// The region whose metadata applies to `op`: its own, or the graph around its island.
fn scope_of(ir: &Ir, op: Op) -> Option<Region> {
    let owner = ir.parent_op(op).filter(|&owner| ir.symbol_name(owner).is_none());
    let graph =
        owner.and_then(|owner| ir.parent_block(owner)).filter(|&outer| !ir.is_sequential(outer));
    ir.parent_region(graph.or(ir.parent_block(op))?)
}

impl Replicas {
    fn count(&mut self, ir: &Ir, scope: Region, cluster: Attr) -> Option<usize> {
        let (searched_at, counts) = self.counts.entry(scope).or_default();
        // A generator adds ops between runs.
        if !counts.contains_key(&cluster) && *searched_at != ir.op_slots() {
            *searched_at = ir.op_slots();
            let nodes = ir
                .blocks(scope)
                .filter(|&block| !ir.is_sequential(block))
                .flat_map(|block| ir.ops(block));
            let in_nodes =
                nodes.flat_map(|node| ir.child_blocks(node)).flat_map(|block| ir.ops(block));
            let metadata = ir
                .blocks(scope)
                .flat_map(|block| ir.ops(block))
                .chain(in_nodes)
                .filter(|&op| ir.is(op, &REPLICATE_METADATA));
            counts
                .extend(metadata.filter_map(|op| {
                    Some((ir.attr(op, REPLICATION_INFO)?, replica_count(ir, op)))
                }));
        }
        counts.get(&cluster).copied()
    }
}

impl Activation {
    /// Records an access, and tells whether it conflicts with none of another replica.
    fn record(&mut self, replica: usize, access: Access) -> bool {
        let mut touch = |resource, is_write| {
            let usage = self
                .usages
                .entry(resource)
                .or_insert(Usage { owner: Some(replica), is_written: false });
            usage.owner = usage.owner.filter(|&owner| owner == replica);
            usage.is_written |= is_write;
            usage.owner.is_some() || !usage.is_written
        };
        match access {
            Access::Read(resource) => touch(None, false) & touch(Some(resource), false),
            Access::Write(resource) => touch(None, false) & touch(Some(resource), true),
            Access::Unknown => touch(None, true),
        }
    }
}

fn input(machine: &mut Machine, op: Op) -> Step {
    let (ir, values) = (machine.ir, machine.get_all(machine.ir.operands(op)));
    machine.give(op, values[0].clone())?;
    if !is_packed(ir, op) {
        machine
            .extension::<Replicas>()
            .values
            .insert(ir.result(op, 0), PerReplica { cluster: None, values });
    } else if values.len() > 1 {
        return StopKind::Error.at(op, "it is packed, but has several operands");
    }
    Ok(())
}

fn output(machine: &mut Machine, op: Op) -> Step {
    let (operand, count) = (machine.ir.operand(op, 0), machine.ir.results(op).len());
    let known =
        machine.extension::<Replicas>().values.get(&operand).map(|known| known.values.clone());
    let values = known.unwrap_or_else(|| List::from_elem(machine.get(operand).clone(), count));
    if values.len() != count {
        return StopKind::Error.at(op, format!("its operand has {} replicas", values.len()));
    }
    machine.give_all(op, values)
}

fn run_replicas(
    machine: &mut Machine,
    op: Op,
    (scope, cluster): (Region, Attr),
    count: usize,
) -> Step {
    let ir = machine.ir;
    let replicas = machine.extension::<Replicas>();
    let varying = |value| {
        let known = replicas.values.get(&value)?;
        known.cluster.is_none_or(|maker| maker == cluster).then(|| (value, known.values.clone()))
    };
    let inputs: Vec<_> = ir.inputs(op).filter_map(varying).collect();
    if inputs.iter().any(|(_, values)| values.len() != count) {
        return StopKind::Error.at(op, format!("it has an input that is not for {count} replicas"));
    }
    let earlier =
        replicas.activations.remove(&(scope, cluster)).filter(|earlier| earlier.first != op);
    let mut activation = earlier.unwrap_or(Activation { first: op, usages: FxHashMap::default() });
    let mut results = vec![List::new(); ir.results(op).len()];
    let outcome = (0..count).try_for_each(|replica| {
        inputs.iter().for_each(|(value, values)| machine.set(*value, values[replica].clone()));
        let (outcome, accesses) = machine.noting(|machine| {
            run_embedding(machine, op).unwrap_or_else(|| machine.execute_plainly(op))
        });
        outcome?;
        if !accesses.into_iter().all(|access| activation.record(replica, access)) {
            return StopKind::Race.at(op, "two replicas of its cluster conflict");
        }
        for (values, result) in results.iter_mut().zip(ir.results(op)) {
            values.push(machine.get(result).clone());
        }
        Ok(())
    });
    inputs.iter().for_each(|(value, values)| machine.set(*value, values[0].clone()));
    machine.extension::<Replicas>().activations.insert((scope, cluster), activation);
    outcome?;
    for (result, values) in ir.results(op).zip(results) {
        machine.set(result, values[0].clone());
        machine
            .extension::<Replicas>()
            .values
            .insert(result, PerReplica { cluster: Some(cluster), values });
    }
    Ok(())
}
