//! Moves the ops that share a `_replication_info` into a cluster, inside a `tf_device.replicate` if
//! there are several replicas.

use rustc_hash::{FxHashMap, FxHashSet};

use super::outline::wrap;
use crate::Diagnostic;
use crate::analysis::{Dependences, Gathered, Gathering, SideEffects};
use crate::dialects::tpu::*;
use crate::dialects::{builtin, tf, tf_device};
use crate::prelude::*;

pub(super) static PASS: Pass = Pass {
    anchor: Some(&builtin::MODULE),
    groups: &["tpu-cluster", "motion"],
    ..Pass::new("tf-tpu-cluster-formation", "forms TPU clusters from tagged ops", run)
};

/// A device name that contains this picks a core of the replica, and so outlives formation.
const REPLICATED_CORE: &str = "TPU_REPLICATED_CORE";

fn run(rewriter: &mut Rewriter, module: Op, _: &PassOptions) -> PassResult {
    // Forming one cluster can close a cycle through the next, so errors only show along the way.
    rewriter.all_or_nothing(|rewriter| {
        let mut effects = SideEffects::new(role);
        for op in rewriter.post_order(module) {
            if rewriter.has_trait(op, Traits::FUNCTION) && rewriter.child_blocks(op).count() > 1 {
                return Err(rewriter.error(op, "must have a single block to form clusters").into());
            }
            if rewriter.has_trait(op, Traits::CONSTANT)
                && rewriter.attr(op, REPLICATION_INFO).is_some()
            {
                remove_tags(rewriter, op);
                rewriter.commit(step!(
                    "tpu-cluster.untag-constant",
                    "shares a constant among replicas"
                ))?;
            }
            for block in rewriter.child_blocks(op).collect::<List<_>>() {
                form_in_block(rewriter, &mut effects, block)?;
            }
        }
        remove_boundaries(rewriter, module)
    })
}

fn remove_tags(rewriter: &mut Rewriter, op: Op) {
    for tag in [REPLICATION_INFO, COMPILE_DEVICE_TYPE] {
        if rewriter.attr(op, tag).is_some() {
            rewriter.set_attr(op, tag, None);
        }
    }
}

fn form_in_block(rewriter: &mut Rewriter, effects: &mut SideEffects, block: Block) -> PassResult {
    let all_metadata: Vec<_> =
        rewriter.ops(block).filter(|&op| rewriter.is(op, &REPLICATE_METADATA)).collect();
    if all_metadata.is_empty() || !rewriter.is_sequential(block) {
        return Ok(());
    }
    let clusters = collect_members(rewriter, block, &all_metadata)?;
    let mut dependences = Dependences::of(rewriter, effects, block);
    for (metadata, mut members) in all_metadata.into_iter().zip(clusters) {
        rewriter.sort_by_position(&mut members);
        let gathered = gather(rewriter, &dependences, &members)?;
        if let Some(&last) = members.last() {
            gathered.apply(rewriter);
            let cluster = form_cluster(rewriter, metadata, &members, last);
            let whole = match replica_count(rewriter, metadata) {
                1 => cluster,
                replicas => replicate(rewriter, cluster, replicas)?,
            };
            dependences.fuse(&members, whole);
        }
        rewriter.erase(metadata);
        rewriter.commit(step!("tpu-cluster.form", "forms one cluster"))?;
    }
    Ok(())
}

/// The members for each of `all_metadata`.
fn collect_members(
    rewriter: &mut Rewriter,
    block: Block,
    all_metadata: &[Op],
) -> Result<Vec<Vec<Op>>, Diagnostic> {
    let mut positions = FxHashMap::default();
    for (position, &metadata) in all_metadata.iter().enumerate() {
        let name = rewriter.attr(metadata, REPLICATION_INFO);
        let Some(name) =
            name.filter(|&name| rewriter.as_bytes(name).is_some_and(|text| !text.is_empty()))
        else {
            return Err(rewriter.error(metadata, format!("needs a name in '{REPLICATION_INFO}'")));
        };
        if positions.insert(name, position).is_some() {
            return Err(rewriter.error(metadata, "describes a cluster that already has metadata"));
        }
    }
    let (mut clusters, mut device_type) = (vec![Vec::new(); all_metadata.len()], None);
    let mut skipped = FxHashSet::default();
    for op in rewriter.ops(block).collect::<Vec<_>>() {
        if let Some(own) = rewriter.attr(op, COMPILE_DEVICE_TYPE)
            && *device_type.get_or_insert(own) != own
        {
            return Err(rewriter
                .error(op, format!("has another '{COMPILE_DEVICE_TYPE}' than an op above it")));
        }
        let Some(name) = cluster_name(rewriter, op) else { continue };
        match positions.get(&name) {
            Some(&position) => clusters[position].push(op),
            None if skipped.insert(name) => {
                rewriter.warn(op, "is in a cluster with no metadata, which is skipped")
            }
            None => {}
        }
    }
    Ok(clusters)
}

fn gather(
    rewriter: &Rewriter,
    dependences: &Dependences,
    members: &[Op],
) -> Result<Gathered, Diagnostic> {
    let mut gathering = Gathering::new(rewriter, dependences);
    for &member in members {
        let obstacles = gathering.obstacles(member);
        let cycle =
            |how| rewriter.error(member, format!("{how} an op that must follow its own cluster"));
        guard!(
            rewriter,
            "tpu-cluster.data-cycle",
            "no value leaves the cluster and comes back",
            !obstacles.data
        )
        .ok_or_else(|| cycle("uses a result of"))?;
        guard!(
            rewriter,
            "tpu-cluster.effect-cycle",
            "no outside effect must come between two members",
            !obstacles.conflict
        )
        .ok_or_else(|| cycle("conflicts with"))?;
        gathering.add(member);
    }
    Ok(gathering.finish())
}

fn form_cluster(rewriter: &mut Rewriter, metadata: Op, members: &[Op], last: Op) -> Op {
    let mut state = OpState::new(&tf_device::CLUSTER);
    state.offset = rewriter.offset(last);
    for (name, value) in rewriter.attrs(metadata).filter(|(name, _)| *name != "num_replicas") {
        // A name that the cluster declares has a meaning of its own there.
        if state.def.attr_index(name).is_none() {
            state.set_attr(name.to_owned(), Some(value));
        }
    }
    let cluster = wrap(rewriter, Position::After(last), state, members);
    for op in rewriter.descendants(cluster).collect::<Vec<_>>() {
        remove_tags(rewriter, op);
        let is_placed =
            rewriter.string_value(op, "device").is_some_and(|name| !name.contains(REPLICATED_CORE));
        if is_placed && !rewriter.is(op, &tf_device::LAUNCH) {
            rewriter.set_attr(op, "device", None);
        }
    }
    cluster
}

/// The `tf.TPUReplicatedInput` ops that feed `cluster`, the packed ones last.
fn replicated_inputs(ir: &Ir, cluster: Op, replicas: usize) -> Result<Vec<Op>, Diagnostic> {
    let mut seen = FxHashSet::default();
    let inputs = ir.inputs(cluster).filter_map(|value| ir.defined_by(value, &REPLICATED_INPUT));
    let mut inputs: Vec<_> = inputs.filter(|&input| seen.insert(input)).collect();
    for &input in &inputs {
        let wanted = if is_packed(ir, input) { 1 } else { replicas };
        if ir.operands(input).len() != wanted {
            return Err(ir.error(input, format!("must have {wanted} operands for its cluster")));
        }
    }
    inputs.sort_by_key(|&input| is_packed(ir, input));
    Ok(inputs)
}

fn replicate(rewriter: &mut Rewriter, cluster: Op, replicas: usize) -> Result<Op, Diagnostic> {
    if replicas.saturating_mul(rewriter.results(cluster).len().max(1))
        > tf_device::MAX_REPLICA_RESULTS
    {
        return Err(rewriter.error(cluster, "has too many replicas"));
    }
    let (region, body) = rewriter.create_region_with_block(&[]);
    let count = rewriter.signed_attr(Type::I32, replicas as i64);
    let mut state = OpState::new(&tf_device::REPLICATE).attr("n", count).region(region);
    let mut arguments = Mapping::default();
    for input in replicated_inputs(rewriter, cluster, replicas)? {
        let value = rewriter.result(input, 0);
        let ty = rewriter.type_of(value);
        for operand in List::from(rewriter.operands(input)) {
            state.operands.push(tf::cast_to(rewriter, Position::Before(cluster), operand, ty));
        }
        arguments.values.insert(value, rewriter.add_argument(body, ty));
    }
    for op in rewriter.descendants(cluster).collect::<Vec<_>>() {
        let operands: List<_> =
            rewriter.operands(op).iter().map(|&value| arguments.value(value)).collect();
        rewriter.set_operands(op, &operands);
    }
    let types = rewriter.result_types(cluster).into_iter();
    state.results = types.flat_map(|ty| std::iter::repeat_n(ty, replicas)).collect();
    let whole = rewriter.create(Position::Before(cluster), state);
    rewriter.move_op(cluster, Position::End(body));
    for (index, result) in rewriter.results(cluster).enumerate() {
        let copies: List<_> =
            rewriter.results(whole).skip(index * replicas).take(replicas).collect();
        let outputs = rewriter.users(result).filter(|&user| rewriter.is(user, &REPLICATED_OUTPUT));
        for output in outputs.collect::<List<_>>() {
            if rewriter.results(output).len() != replicas {
                return Err(
                    rewriter.error(output, format!("must have {replicas} results for its cluster"))
                );
            }
            replace_with_casts(rewriter, output, &copies);
        }
        rewriter.replace_uses(result, copies[0]);
    }
    let returned = rewriter.results(cluster).to_list();
    rewriter.create(Position::End(body), OpState::new(&tf_device::RETURN).operands(&returned));
    Ok(whole)
}

fn replace_with_casts(rewriter: &mut Rewriter, op: Op, values: &[Value]) {
    let values = tf::cast_all(rewriter, Position::Before(op), values, &rewriter.result_types(op));
    rewriter.replace_op(op, &values);
}

/// Erases the replicated inputs and outputs that are left, users first. An unused one stays if it
/// makes the island around it wait.
fn remove_boundaries(rewriter: &mut Rewriter, module: Op) -> PassResult {
    let is_boundary =
        |&op: &Op| rewriter.is(op, &REPLICATED_INPUT) || rewriter.is(op, &REPLICATED_OUTPUT);
    for op in rewriter.descendants(module).filter(is_boundary).collect::<Vec<_>>().into_iter().rev()
    {
        if rewriter.has_used_results(op) {
            let (operands, results) = (rewriter.operands(op).len(), rewriter.results(op).len());
            guard!(
                rewriter,
                "tpu-cluster.several-replicas",
                "it passes one value through",
                operands == 1 && results == 1
            )
            .ok_or_else(|| rewriter.error(op, "is still in use after all clusters were formed"))?;
            replace_with_casts(rewriter, op, &vec![rewriter.operand(op, 0); results]);
        } else if !rewriter.operands(op).iter().any(|&value| rewriter.is_graph_edge(value)) {
            rewriter.erase(op);
        }
    }
    rewriter.commit_if_edited(step!(
        "tpu-cluster.remove-boundaries",
        "erases replicated inputs and outputs"
    ))
}
