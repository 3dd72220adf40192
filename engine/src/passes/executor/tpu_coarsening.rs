//! Fuses the islands of each TPU cluster, with the ops that bring its values in and out.
//!
//! All clusters of the module are planned before any is fused, so a refusal changes nothing.

use rustc_hash::{FxHashMap, FxHashSet};

use super::fusion::Topology;
use super::liveness::Liveness;
use crate::Diagnostic;
use crate::analysis::referenced_symbols;
use crate::dialects::tf_executor::*;
use crate::dialects::{builtin, tf, tpu};
use crate::prelude::*;

pub(super) static PASS: Pass = Pass {
    anchor: Some(&builtin::MODULE),
    groups: &["tpu-coarsen", "islands"],
    ..Pass::new(
        "tf-executor-tpu-v1-island-coarsening",
        "fuses the islands of each TPU cluster",
        run,
    )
};

/// Marks the functions that are compiled for one core as a whole.
const SKIPPED: &str = "_skip_island_outlining";

static INPUT_OPS: [&OpDef; 3] = [&tpu::REPLICATED_INPUT, &tpu::PARTITIONED_INPUT, &tf::IDENTITY];
static OUTPUT_OPS: [&OpDef; 3] = [&tpu::REPLICATED_OUTPUT, &tpu::PARTITIONED_OUTPUT, &tf::IDENTITY];

fn run(rewriter: &mut Rewriter, module: Op, _: &PassOptions) -> PassResult {
    let skipped = partitioned_functions(rewriter, module);
    let (skipped, functions): (Vec<_>, Vec<_>) =
        rewriter.ops(rewriter.body(module, 0)).partition(|function| skipped.contains(function));
    let graphs: Vec<_> =
        functions.iter().flat_map(|&function| graphs_in(rewriter, function)).collect();
    let holders = clusters_by_function(rewriter, module);
    let plans = graphs.iter().map(|&graph| Plan::of(rewriter, graph, &holders));
    for Plan { topology, leaders, order } in plans.collect::<Result<Vec<_>, _>>()? {
        topology.fuse(rewriter, &leaders, &order)?;
    }
    for graph in graphs {
        let islands = rewriter.ops(rewriter.body(graph, 0)).filter(|&op| rewriter.is(op, &ISLAND));
        for island in islands.collect::<Vec<_>>() {
            erase_identities(rewriter, island)?;
        }
    }
    for function in skipped {
        rewriter.set_attr(function, SKIPPED, Some(rewriter.bool_attr(true)));
    }
    rewriter.commit_if_edited(step!("tpu-coarsen.mark", "marks the functions that it leaves alone"))
}

/// The functions that a `tf.TPUPartitionedCall` can reach.
fn partitioned_functions(ir: &Ir, module: Op) -> FxHashSet<Op> {
    let symbols = SymbolTable::of(ir, module);
    let mut pending: Vec<_> =
        ir.descendants(module).filter(|&op| ir.is(op, &tpu::PARTITIONED_CALL)).collect();
    let mut reached = FxHashSet::default();
    while let Some(op) = pending.pop() {
        let callees = referenced_symbols(ir, op).into_iter().filter_map(|name| symbols.get(name));
        pending.extend(
            callees.filter(|&callee| reached.insert(callee)).flat_map(|f| ir.descendants(f)),
        );
    }
    reached
}

/// The name of the cluster that an op is tagged with.
fn tag_of(ir: &Ir, op: Op) -> Option<Attr> {
    ir.other_attrs(op)?;
    ir.attr(op, "_tpu_compilation_status").or_else(|| {
        let is_on_tpu = ir.string_value(op, tpu::COMPILE_DEVICE_TYPE) == Some("TPU");
        is_on_tpu.then(|| ir.attr(op, tpu::REPLICATION_INFO).unwrap_or_else(|| ir.unit_attr()))
    })
}

/// The clusters that each function has ops of, by the function's name.
type Holders = FxHashMap<Attr, List<Attr>>;

fn clusters_by_function(ir: &Ir, module: Op) -> Holders {
    let tags_in = |function| {
        let mut tags: List<_> = ir.descendants(function).filter_map(|op| tag_of(ir, op)).collect();
        tags.sort_unstable();
        tags.dedup();
        Some((ir.symbol_name(function)?, tags))
    };
    ir.ops(ir.body(module, 0)).filter_map(tags_in).collect()
}

struct Plan {
    topology: Topology,
    leaders: Vec<usize>,
    order: Vec<usize>,
}

impl Plan {
    fn of(rewriter: &Rewriter, graph: Op, holders: &Holders) -> Result<Self, Diagnostic> {
        let liveness = Liveness::of(rewriter, graph);
        let topology = Topology::of(rewriter, graph, &liveness);
        let clusters = Clusters::of(rewriter, &topology.nodes, holders)?;
        let mut leaders = Vec::from_iter(0..topology.vertices);
        let (mut usual, mut groups) = (FxHashMap::default(), FxHashMap::default());
        for (index, node) in topology.nodes.iter().enumerate() {
            let Some(&cluster) = clusters.members.get(node) else { continue };
            let own = liveness.activity(*node);
            let first = *usual.entry(cluster).or_insert(own);
            let may_join = guard!(
                rewriter,
                "tpu-coarsen.live-together",
                "members that fuse run in the same frame, and under the same condition",
                own == first
            );
            leaders[index] =
                *groups.entry((cluster, may_join.map_or(own, |()| first))).or_insert(index);
        }
        let mut order = topology.sort(&leaders);
        let placed: FxHashSet<_> = order.iter().copied().collect();
        let stuck: Vec<_> =
            (0..leaders.len()).filter(|v| leaders[*v] == *v && !placed.contains(v)).collect();
        let member = stuck
            .iter()
            .filter_map(|&v| topology.nodes.get(v))
            .find(|op| clusters.members.contains_key(op));
        guard!(
            rewriter,
            "tpu-coarsen.no-cycle",
            "no path leaves a cluster and comes back",
            member.is_none()
        )
        .ok_or_else(|| {
            rewriter.error(
                *member.unwrap_or(&graph),
                "is in a cluster that a path leaves and comes back to",
            )
        })?;
        order.extend(stuck);
        Ok(Self { topology, leaders, order })
    }
}

struct Clusters<'a> {
    ir: &'a Ir,
    /// The cluster of each island that is in one.
    members: FxHashMap<Op, Attr>,
}

impl<'a> Clusters<'a> {
    fn of(ir: &'a Ir, nodes: &[Op], holders: &Holders) -> Result<Self, Diagnostic> {
        let wrapped = || nodes.iter().filter_map(|&node| Some((node, wrapped_op(ir, node)?)));
        let present: FxHashSet<_> = wrapped().filter_map(|(_, op)| tag_of(ir, op)).collect();
        let called = |op| {
            let names = referenced_symbols(ir, op).into_iter();
            names
                .filter_map(|name| holders.get(&name))
                .flatten()
                .copied()
                .find(|tag| present.contains(tag))
        };
        let core: Vec<_> = wrapped()
            .filter_map(|(node, op)| Some((node, tag_of(ir, op).or_else(|| called(op))?)))
            .collect();
        let mut clusters = Self { ir, members: core.iter().copied().collect() };
        let mut boundary = clusters.extend(&core, &INPUT_OPS, Self::producers, Self::users)?;
        boundary.extend(clusters.extend(&core, &OUTPUT_OPS, Self::users, Self::producers)?);
        clusters.release_identities(boundary);
        Ok(clusters)
    }

    fn producers(&self, node: Op) -> List<Op> {
        let is_data = |&(value, _): &(Value, Op)| !is_control_type(self.ir, self.ir.type_of(value));
        edges_into(self.ir, node).filter(is_data).map(|(_, producer)| producer).collect()
    }

    fn users(&self, node: Op) -> List<Op> {
        let users = outputs_of(self.ir, node).flat_map(|output| self.ir.users(output));
        users.filter_map(|user| self.ir.ancestor_in(self.ir.parent_block(node)?, user)).collect()
    }

    /// Adds the ops of these kinds that `outward` leads to, and gives their islands.
    fn extend(
        &mut self,
        core: &[(Op, Attr)],
        kinds: &[&'static OpDef],
        outward: fn(&Self, Op) -> List<Op>,
        inward: fn(&Self, Op) -> List<Op>,
    ) -> Result<Vec<Op>, Diagnostic> {
        let (ir, mut pending, mut added) = (self.ir, core.to_vec(), Vec::new());
        while let Some((member, cluster)) = pending.pop() {
            for node in outward(self, member) {
                let op = wrapped_op(ir, node).filter(|&op| kinds.contains(&ir.def(op)));
                let Some(op) = op.filter(|_| !self.members.contains_key(&node)) else { continue };
                let is_foreign = |other| {
                    wrapped_op(ir, other)
                        .and_then(|op| tag_of(ir, op))
                        .is_some_and(|tag| tag != cluster)
                };
                if inward(self, node).into_iter().any(is_foreign) {
                    return Err(ir.error(op, "is on the boundary of two clusters"));
                }
                self.members.insert(node, cluster);
                pending.push((node, cluster));
                added.push(node);
            }
        }
        Ok(added)
    }

    /// Takes out the boundary's Identity ops that are unused or touch an island outside the cluster.
    fn release_identities(&mut self, mut pending: Vec<Op>) {
        let ir = self.ir;
        pending.retain(|&node| wrapped_op(ir, node).is_some_and(|op| ir.is(op, &tf::IDENTITY)));
        let identities: FxHashSet<_> = pending.iter().copied().collect();
        while let Some(node) = pending.pop() {
            let Some(cluster) = self.members.get(&node).filter(|_| identities.contains(&node))
            else {
                continue;
            };
            let neighbours = [self.users(node), self.producers(node)].concat();
            let is_outside =
                |other: &Op| ir.is(*other, &ISLAND) && self.members.get(other) != Some(cluster);
            if !ir.is_used(ir.result(node, 0)) || neighbours.iter().any(is_outside) {
                self.members.remove(&node);
                pending.extend(neighbours);
            }
        }
    }
}

/// Bypasses the untagged Identity ops of an island that has several ops.
fn erase_identities(rewriter: &mut Rewriter, island: Op) -> PassResult {
    let body = rewriter.body(island, 0);
    if rewriter.ops(body).nth(2).is_none() {
        return Ok(());
    }
    let is_copy = |&op: &Op| rewriter.is(op, &tf::IDENTITY) && tag_of(rewriter, op).is_none();
    // From the bottom up, so that a chain of copies with no use keeps its first.
    for copy in rewriter.ops(body).filter(is_copy).collect::<Vec<_>>().into_iter().rev() {
        if may_bypass(rewriter, island, copy).is_some() {
            rewriter.replace_op(copy, &[rewriter.operand(copy, 0)]);
        }
    }
    rewriter
        .commit_if_edited(step!("tpu-coarsen.erase-identities", "bypasses the copies in an island"))
}

fn may_bypass(rewriter: &Rewriter, island: Op, copy: Op) -> Option<()> {
    let (input, output) = (rewriter.operand(copy, 0), rewriter.result(copy, 0));
    guard!(
        rewriter,
        "tpu-coarsen.same-type",
        "a copy that is bypassed has the type of its operand",
        rewriter.type_of(input) == rewriter.type_of(output)
    )?;
    guard!(
        rewriter,
        "tpu-coarsen.keeps-captures",
        "an island that loses a copy still waits for the value that was copied",
        rewriter.is_used(output) || rewriter.defining_block(input) != rewriter.parent_block(island)
    )
}
