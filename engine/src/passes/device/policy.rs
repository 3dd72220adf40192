//! Groups the pure ops of a block into clusters, under policies that the caller supplies.
//!
//! A cluster will sit at its last op, so every user outside it must be below that. Each union keeps
//! this true, and no op ever moves up, so the clusters can be created in any order.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::outline::wrap;
use crate::analysis::{Dependences, SideEffects, has_no_effects};
use crate::dialects::{tf_device, tpu};
use crate::prelude::*;

const MAX_ROUNDS: usize = 100;

/// What must be known about a value when its cluster is compiled. Each implies the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Constraint {
    Rank,
    Shape,
    Value,
}

impl Constraint {
    /// Whether the static type `ty` already tells this much.
    pub fn is_settled_by(self, context: &Context, ty: Type) -> bool {
        match self {
            Self::Rank => context.shape(ty).is_some(),
            Self::Shape => context.static_shape(ty).is_some(),
            Self::Value => false,
        }
    }
}

/// Gets an op and the constraint on each result. Rejects it, or gives the constraint on each operand;
/// those that it leaves out have none.
pub type Policy<'a> =
    &'a dyn Fn(&Ir, Op, &[Option<Constraint>]) -> Option<List<Option<Constraint>>>;

/// The strongest unsettled constraint on each value.
pub type Constraints = FxHashMap<Value, Constraint>;

#[derive(Clone, Debug, Default)]
pub struct Cluster {
    /// In block order.
    pub ops: Vec<Op>,
    pub constraints: Constraints,
}

/// A cluster in the making. Numbers are positions in the block.
#[derive(Default)]
struct Group {
    cluster: Cluster,
    /// Those of the users of its ops that are not known to be members.
    users: BTreeSet<usize>,
}

struct Clustering<'a, 'ir> {
    rewriter: &'a Rewriter<'ir>,
    policies: &'a [Policy<'a>],
    ops: Vec<Op>,
    positions: FxHashMap<Op, usize>,
    /// Union-find. The root of a cluster is its last op.
    parents: Vec<usize>,
    /// For the roots of candidates.
    groups: Vec<Option<Group>>,
}

/// The clusters among the ops of a sequential block that pass `filter`, those of one op included.
pub fn find_clusters(
    rewriter: &Rewriter,
    block: Block,
    policies: &[Policy],
    filter: impl Fn(Op) -> bool,
) -> Vec<Cluster> {
    let ops: Vec<_> = rewriter.ops(block).collect();
    let positions = ops.iter().copied().zip(0..).collect();
    let parents = (0..ops.len()).collect();
    let mut clustering =
        Clustering { rewriter, policies, ops, positions, parents, groups: Vec::new() };
    // Members have no effects, so only data edges matter.
    let dependences = Dependences::of(
        rewriter,
        &mut SideEffects::new(|_, _| crate::analysis::Role::Plain),
        block,
    );
    let group = |&op: &Op| filter(op).then(|| clustering.candidate(&dependences, op)).flatten();
    clustering.groups = clustering.ops.iter().map(group).collect();
    let edges = clustering.edges(block);
    for _ in 0..MAX_ROUNDS {
        let mut refused = FxHashSet::default();
        let joined = edges.iter().filter(|&&(first, second)| {
            let roots = [first, second].map(|position| clustering.root(position));
            let (earlier, later) = (roots[0].min(roots[1]), roots[0].max(roots[1]));
            earlier != later
                && refused.insert((earlier, later))
                && clustering.unite(earlier, later).is_some()
        });
        if joined.count() == 0 {
            break;
        }
    }
    let mut clusters: Vec<_> =
        clustering.groups.into_iter().flatten().map(|group| group.cluster).collect();
    clusters.iter_mut().for_each(|cluster| rewriter.sort_by_position(&mut cluster.ops));
    clusters
}

/// Creates the `tf_device.cluster` for one outcome of [`find_clusters`]. The caller commits.
pub fn create_cluster(rewriter: &mut Rewriter, cluster: &Cluster, policy_name: &str) -> Op {
    let last = *cluster.ops.last().expect("a cluster has an op");
    let state = OpState::new(&tf_device::CLUSTER)
        .attr("policy", rewriter.string_attr(policy_name))
        .attr("device", rewriter.attr(last, "device"));
    wrap(rewriter, Position::After(last), state, &cluster.ops)
}

/// Raises the constraint on `value`, and tells whether that changed it.
fn strengthen(constraints: &mut Constraints, value: Value, constraint: Constraint) -> bool {
    let is_stronger = constraints.get(&value) < Some(&constraint);
    constraints.extend(is_stronger.then_some((value, constraint)));
    is_stronger
}

impl Clustering<'_, '_> {
    fn candidate(&self, dependences: &Dependences, op: Op) -> Option<Group> {
        let rewriter = self.rewriter;
        let demands =
            self.demands(op, |_| None).filter(|_| !rewriter.has_trait(op, Traits::TERMINATOR))?;
        guard!(rewriter, "policy.effects", "the op has no effects", has_no_effects(rewriter, op))?;
        let is_shared = tpu::cluster_name(rewriter, op).is_none();
        guard!(rewriter, "policy.replicated", "the op is not tagged for replication", is_shared)?;
        let mut cluster = Cluster { ops: vec![op], ..Cluster::default() };
        demands
            .into_iter()
            .for_each(|(value, needed)| _ = strengthen(&mut cluster.constraints, value, needed));
        Some(Group {
            cluster,
            users: dependences.users(rewriter, op).map(|user| self.positions[&user]).collect(),
        })
    }

    /// What the policies that accept `op` ask of its operands; `None` if none does.
    fn demands(
        &self,
        op: Op,
        on_result: impl Fn(Value) -> Option<Constraint>,
    ) -> Option<List<(Value, Constraint)>> {
        let ir: &Ir = self.rewriter;
        let results: List<_> = ir.results(op).map(on_result).collect();
        let mut answers =
            self.policies.iter().filter_map(|policy| policy(ir, op, &results)).peekable();
        answers.peek()?;
        let demands = answers.flat_map(|answer| ir.operands(op).iter().zip(answer));
        let demands = demands.filter_map(|(&value, constraint)| Some((value, constraint?)));
        Some(
            demands
                .filter(|&(value, constraint)| !constraint.is_settled_by(ir, ir.type_of(value)))
                .collect(),
        )
    }

    /// The pairs of candidates to try to join: each with its users, and the users of each argument.
    fn edges(&self, block: Block) -> Vec<(usize, usize)> {
        let ir: &Ir = self.rewriter;
        let is_candidate = |position: &usize| self.groups[*position].is_some();
        let device = |position: usize| ir.attr(self.ops[position], "device");
        let mut edges = Vec::new();
        for &argument in ir.arguments(block) {
            let users = ir.users(argument).filter_map(|user| ir.ancestor_in(block, user));
            let users: BTreeSet<_> =
                users.map(|user| self.positions[&user]).filter(is_candidate).collect();
            let mut first_on = FxHashMap::default();
            edges.extend(
                users.into_iter().map(|user| (*first_on.entry(device(user)).or_insert(user), user)),
            );
        }
        for (position, group) in self.groups.iter().enumerate() {
            let users = group.iter().flat_map(|group| &group.users).copied().filter(is_candidate);
            edges.extend(
                users.filter(|&user| device(user) == device(position)).map(|user| (position, user)),
            );
        }
        edges
    }

    fn root(&mut self, mut position: usize) -> usize {
        while self.parents[position] != position {
            self.parents[position] = self.parents[self.parents[position]];
            position = self.parents[position];
        }
        position
    }

    fn unite(&mut self, earlier: usize, later: usize) -> Option<()> {
        // The users above the new place. None is in `earlier`, as all are below its last op.
        let (mut inner, mut from) = (List::new(), earlier);
        while let Some(&user) = self.groups[earlier].as_ref()?.users.range(from..=later).next() {
            let is_member = self.root(user) == later;
            guard!(
                self.rewriter,
                "policy.user-above",
                "no outside op above the cluster uses it, at any depth",
                is_member
            )?;
            inner.push(user);
            if user == later {
                break;
            }
            from = user + 1;
        }
        let added = self.push_back(earlier, later, &inner)?;
        let (mut small, mut large) = (self.groups[earlier].take()?, self.groups[later].take()?);
        inner.iter().for_each(|user| _ = small.users.remove(user));
        if small.cluster.ops.len() > large.cluster.ops.len() {
            std::mem::swap(&mut small, &mut large);
        }
        large.users.extend(small.users);
        large.cluster.ops.extend(small.cluster.ops);
        for (value, constraint) in small.cluster.constraints.into_iter().chain(added) {
            strengthen(&mut large.cluster.constraints, value, constraint);
        }
        (self.parents[earlier], self.groups[later]) = (later, Some(large));
        Some(())
    }

    /// The constraints that follow in `earlier` from what its `users` in `later` need; `None` if the
    /// policies reject one of its ops under them.
    fn push_back(&mut self, earlier: usize, later: usize, users: &[usize]) -> Option<Constraints> {
        let ir: &Ir = self.rewriter;
        let needed = &self.groups[later].as_ref()?.cluster.constraints;
        let inputs = users.iter().flat_map(|&user| ir.inputs(self.ops[user]));
        let mut pending: Vec<_> =
            inputs.filter_map(|value| Some((value, *needed.get(&value)?))).collect();
        let mut added = Constraints::default();
        while let Some((value, constraint)) = pending.pop() {
            let producer = ir.defining_op(value).and_then(|op| self.positions.get(&op).copied());
            let producer = producer.filter(|&position| self.root(position) == earlier);
            let known = &self.groups[earlier].as_ref()?.cluster.constraints;
            let is_new =
                known.get(&value) < Some(&constraint) && strengthen(&mut added, value, constraint);
            if let Some(producer) = producer.filter(|_| is_new) {
                pending.extend(self.demands(self.ops[producer], |result| {
                    known.get(&result).max(added.get(&result)).copied()
                })?);
            }
        }
        Some(added)
    }
}
