//! Fuses islands into fewer, larger ones.
//!
//! Groups are planned on positions alone and then fused once each, so no body is moved twice. A
//! group only ever joins its nearest neighbour, which is why no cycle can arise.

use super::fusion::Topology;
use super::liveness::{Activity, Liveness};
use crate::dialects::func;
use crate::dialects::tf_executor::*;
use crate::prelude::*;

pub(super) static PASS: Pass = Pass {
    anchor: Some(&func::FUNC),
    groups: &["coarsen", "islands"],
    is_local: true,
    ..Pass::new("tf-executor-island-coarsening", "fuses islands that are live together", run)
};

/// Graphs settle in a few rounds. The limit keeps one that is built against that linear.
const MAX_ROUNDS: usize = 32;

fn run(rewriter: &mut Rewriter, function: Op, _: &PassOptions) -> PassResult {
    for graph in graphs_in(rewriter, function) {
        let mut liveness = Liveness::of(rewriter, graph);
        gather_fetches(rewriter, graph, &mut liveness)?;
        let topology = Topology::of(rewriter, graph, &liveness);
        let order = topology.sort(&Vec::from_iter(0..topology.vertices));
        if order.len() == topology.vertices {
            let leaders = plan(rewriter, &topology, &liveness, &order);
            topology.fuse(rewriter, &leaders, &order)?;
        }
    }
    Ok(())
}

/// Adds an island that forwards what is fetched, so that islands with no edge between them fuse.
fn gather_fetches(rewriter: &mut Rewriter, graph: Op, liveness: &mut Liveness) -> PassResult {
    let fetch = fetch_of(rewriter, graph);
    let (data, controls) = split_operands(rewriter, fetch);
    let (data, fetched) = (List::from(data), liveness.of_all(rewriter, data.iter().copied()));
    let (gathered, mut rest): (List<Value>, List<Value>) =
        controls.iter().copied().partition(|&control| {
            guard!(
                rewriter,
                "coarsen.control-is-live",
                "a fetched control that data is made to wait for is live whenever the data is",
                liveness.implies(fetched, liveness.of_value(rewriter, control))
            )
            .is_some()
        });
    let mut islands =
        data.iter().chain(&gathered).map(|&value| rewriter.defined_by(value, &ISLAND));
    if islands.next().is_none_or(|first| first.is_some() && islands.all(|other| other == first)) {
        return Ok(());
    }
    let island = rewriter.create_island(Position::Before(fetch), &gathered, |_, _| data);
    rest.extend((!gathered.is_empty()).then(|| control_of(rewriter, island)));
    rewriter.set_operands(fetch, &outputs_of(rewriter, island).chain(rest).collect::<List<_>>());
    liveness.add_fetched(rewriter, island);
    rewriter.commit(step!("coarsen.gather-fetches", "adds an island that forwards what is fetched"))
}

/// The leader of each vertex's group. A group takes the place of its leader in `order`.
fn plan(
    rewriter: &Rewriter,
    topology: &Topology,
    liveness: &Liveness,
    order: &[usize],
) -> Vec<usize> {
    let mut positions = vec![0; order.len()];
    order.iter().enumerate().for_each(|(position, &vertex)| positions[vertex] = position);
    let island =
        |&vertex: &usize| topology.nodes.get(vertex).filter(|&&op| rewriter.is(op, &ISLAND));
    let mut groups = Groups {
        hosts: (0..order.len()).collect(),
        islands: order
            .iter()
            .map(|vertex| island(vertex).map(|&op| liveness.activity(op)))
            .collect(),
        edges: topology.edges.iter().map(|&(from, to)| (positions[from], positions[to])).collect(),
    };
    for _ in 0..MAX_ROUNDS {
        // First each group joins its earliest consumer, and then its latest producer.
        if !(groups.sweep(rewriter) | groups.sweep(rewriter)) {
            break;
        }
    }
    positions.into_iter().map(|position| order[groups.leader(position)]).collect()
}

/// Vertices by their position.
struct Groups {
    /// The vertex that each has joined, or itself.
    hosts: Vec<usize>,
    islands: Vec<Option<Activity>>,
    /// From each vertex to the neighbours that it may join in the next sweep.
    edges: Vec<(usize, usize)>,
}

impl Groups {
    fn leader(&mut self, mut vertex: usize) -> usize {
        while self.hosts[vertex] != vertex {
            self.hosts[vertex] = self.hosts[self.hosts[vertex]];
            vertex = self.hosts[vertex];
        }
        vertex
    }

    /// Lets each group join a neighbour, turns the edges round, and tells whether any group did.
    fn sweep(&mut self, rewriter: &Rewriter) -> bool {
        let mut edges = std::mem::take(&mut self.edges);
        edges.sort_unstable_by_key(|&(from, to)| (from as u64) << 32 | to as u64);
        edges.dedup();
        // The neighbours of a group have had their turn before it has its own.
        if edges.first().is_some_and(|(from, to)| from < to) {
            edges.reverse();
        }
        let mut has_joined = false;
        for outgoing in edges.chunk_by(|a, b| a.0 == b.0) {
            let vertex = outgoing[0].0;
            let neighbours = short_list(outgoing.iter().map(|edge| self.leader(edge.1)));
            if let Some(host) = self.host_for(rewriter, vertex, &neighbours) {
                (self.hosts[vertex], has_joined) = (host, true);
            }
        }
        let turned = edges.into_iter().map(|(from, to)| (self.leader(to), self.leader(from)));
        self.edges = turned.filter(|(from, to)| from != to).collect();
        has_joined
    }

    fn host_for(&self, rewriter: &Rewriter, vertex: usize, neighbours: &[usize]) -> Option<usize> {
        let activity = self.islands[vertex]?;
        let islands = neighbours.iter().copied().filter(|&other| self.islands[other].is_some());
        let host = islands.min_by_key(|other| other.abs_diff(vertex))?;
        guard!(
            rewriter,
            "coarsen.nearest",
            "an island that moves to a neighbour passes no other node that it has an edge with",
            neighbours.iter().all(|other| other.abs_diff(vertex) >= host.abs_diff(vertex))
        )?;
        guard!(
            rewriter,
            "coarsen.live-together",
            "islands that fuse run in the same frame, and under the same condition",
            self.islands[host] == Some(activity)
        )?;
        Some(host)
    }
}
