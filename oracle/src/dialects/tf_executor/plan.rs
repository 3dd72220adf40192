//! What is known about a graph before it runs: which nodes run, in which frames, in what order.
//!
//! A frame runs as one unit of its parent, once all its Enters have. TensorFlow starts it sooner,
//! but cannot finish one iteration before then.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::BuildHasher;
use std::ops::Range;
use std::rc::Rc;

use passfuzz_engine::define::{OpDef, Traits};
use passfuzz_engine::dialects::tf;
use passfuzz_engine::dialects::tf_executor::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::prelude::*;

/// The data operands and the control operands of a node.
type Operands<'a> = (&'a [Value], &'a [Value]);

/// How a dialect writes the nodes of its graphs.
pub struct Dialect {
    /// The executor's op for a node that is a primitive of control flow.
    pub primitive: fn(&Ir, Op) -> Option<&'static OpDef>,
    pub split_operands: fn(&Ir, Op) -> Operands<'_>,
    /// Runs any other node, and sets its data results.
    pub compute: fn(&mut Machine, Op) -> Step,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Compute,
    Switch,
    SwitchN,
    Merge,
    Trigger,
    Enter { is_constant: bool },
    Exit,
    Forward,
    Source,
    Sink { source: usize },
    Fetch,
}

/// Every value has a slot for its state. The slots of a node's results are consecutive.
pub struct Node {
    pub op: Op,
    pub kind: Kind,
    /// The slots of its data operands, its control operands, and what it captures.
    pub inputs: List<usize>,
    pub data_count: usize,
    pub outputs: Range<usize>,
    /// Whether a control operand of the fetch depends on it.
    pub is_behind_barrier: bool,
    producers: List<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unit {
    Node(usize),
    Frame(usize),
}

#[derive(Default)]
pub struct Frame {
    parent: usize,
    pub order: Vec<Unit>,
    pub enters: Vec<usize>,
    pub exits: Vec<usize>,
    pub sources: Vec<usize>,
}

pub struct Plan {
    pub dialect: &'static Dialect,
    pub graph: Op,
    /// Whether all nodes run, and are observed by name.
    pub is_observed: bool,
    /// Whether some node does not run because the fetch does not need it.
    pub is_pruned: bool,
    pub nodes: Vec<Node>,
    pub fetch: Option<usize>,
    /// The first is the root.
    pub frames: Vec<Frame>,
    /// The node that gives each slot. The slots after these are those of `outside`.
    pub owners: Vec<usize>,
    pub outside: Vec<Value>,
}

/// What a plan depends on: its graph, whether that is observed, whether all of it runs, the schedule.
type PlanKey = (Op, bool, bool, u64);

/// Each plan, with the revision of the module that it was made for.
#[derive(Default)]
struct Plans(FxHashMap<PlanKey, (u64, Rc<Plan>)>);

impl Plan {
    pub fn of(
        machine: &mut Machine,
        dialect: &'static Dialect,
        graph: Op,
        is_observed: bool,
    ) -> Step<Rc<Self>> {
        let (ir, concurrency) = (machine.ir, &machine.state.concurrency);
        let (runs_all, seed) =
            (is_observed || concurrency.terms.runs_unfetched, concurrency.schedule);
        let key = (graph, is_observed, runs_all, seed);
        let known = machine.preparation::<Plans>().0.get(&key);
        if let Some((_, plan)) = known.filter(|(revision, _)| *revision == ir.revision()) {
            return Ok(plan.clone());
        }
        let (nodes, frames, owners, outside) = Default::default();
        let mut plan = Self {
            dialect,
            graph,
            is_observed,
            is_pruned: false,
            nodes,
            fetch: None,
            frames,
            owners,
            outside,
        };
        plan.add_nodes(ir);
        plan.add_edges(ir);
        let homes = plan.assign_frames(ir, runs_all)?;
        plan.schedule(&homes, seed)?;
        let plan = Rc::new(plan);
        machine.preparation::<Plans>().0.insert(key, (ir.revision(), plan.clone()));
        Ok(plan)
    }

    fn add_node(&mut self, op: Op, kind: Kind, results: usize) {
        let outputs = self.owners.len()..self.owners.len() + results;
        self.owners.resize(outputs.end, self.nodes.len());
        let (inputs, producers) = Default::default();
        let is_behind_barrier = false;
        self.nodes.push(Node {
            op,
            kind,
            inputs,
            data_count: 0,
            outputs,
            is_behind_barrier,
            producers,
        });
    }

    fn add_nodes(&mut self, ir: &Ir) {
        for op in ir.ops(ir.body(self.graph, 0)) {
            let kind = match (self.dialect.primitive)(ir, op) {
                _ if ir.has_trait(op, Traits::TERMINATOR) => Kind::Fetch,
                None => Kind::Compute,
                Some(def) if def == &SWITCH => Kind::Switch,
                Some(def) if def == &SWITCH_N => Kind::SwitchN,
                Some(def) if def == &MERGE => Kind::Merge,
                Some(def) if def == &CONTROL_TRIGGER => Kind::Trigger,
                Some(def) if def == &ENTER => {
                    Kind::Enter { is_constant: tf::flag(ir, op, "is_constant") }
                }
                Some(def) if def == &EXIT => Kind::Exit,
                Some(def) if def == &SOURCE => Kind::Source,
                Some(def) if def == &SINK => continue,
                Some(_) => Kind::Forward,
            };
            let source = self.nodes.len();
            self.add_node(op, kind, ir.results(op).len());
            match kind {
                Kind::Fetch => self.fetch = Some(source),
                // A NextIteration that is one node is both ends of its back edge.
                Kind::Source if !ir.is(op, &SOURCE) => self.add_node(op, Kind::Sink { source }, 0),
                Kind::Source => self.add_node(sink_of(ir, op), Kind::Sink { source }, 0),
                _ => {}
            }
        }
    }

    fn add_edges(&mut self, ir: &Ir) {
        let mut slots = FxHashMap::<Value, usize>::default();
        slots.reserve(self.owners.len());
        for node in &self.nodes {
            slots.extend(ir.results(node.op).zip(node.outputs.clone()));
        }
        for (index, node) in self.nodes.iter_mut().enumerate() {
            if node.kind == Kind::Source {
                node.producers.push(index + 1);
                continue;
            }
            let pairing = usize::from(ir.is(node.op, &SINK));
            node.data_count = (self.dialect.split_operands)(ir, node.op).0.len() - pairing;
            for value in ir.inputs(node.op).skip(pairing) {
                let slot = *slots.entry(value).or_insert_with(|| {
                    self.outside.push(value);
                    self.owners.len() + self.outside.len() - 1
                });
                node.inputs.push(slot);
                node.producers.extend(self.owners.get(slot).copied());
            }
        }
        let controls =
            self.fetch.map(|fetch| &self.nodes[fetch]).map(|f| &f.inputs[f.data_count..]);
        let barrier = controls.into_iter().flatten().filter_map(|&slot| self.owners.get(slot));
        let behind = self.needed_by(barrier.copied().collect());
        for (node, is_behind) in self.nodes.iter_mut().zip(behind) {
            node.is_behind_barrier = is_behind;
        }
    }

    fn needed_by(&self, mut pending: Vec<usize>) -> Vec<bool> {
        let mut is_needed = vec![false; self.nodes.len()];
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut is_needed[node], true) {
                pending.extend_from_slice(&self.nodes[node].producers);
            }
        }
        is_needed
    }

    /// Gives each node that may run the frame that it runs in, and the frame of its results.
    fn assign_frames(&mut self, ir: &Ir, runs_all: bool) -> Step<Vec<Option<(usize, usize)>>> {
        let count = self.nodes.len();
        let is_needed = match runs_all {
            true => vec![true; count],
            false => self.needed_by(self.fetch.into_iter().collect()),
        };
        self.is_pruned = is_needed.contains(&false);
        let (mut consumers, mut pending) = (vec![List::<usize>::new(); count], Vec::new());
        for (index, node) in self.nodes.iter().enumerate().filter(|(index, _)| is_needed[*index]) {
            node.producers.iter().for_each(|&producer| consumers[producer].push(index));
            pending.extend(node.producers.is_empty().then_some((index, 0)));
        }
        self.frames.push(Frame::default());
        let (mut homes, mut children) = (vec![None; count], FxHashMap::default());
        while let Some((index, frame)) = pending.pop() {
            let Node { op, kind, .. } = self.nodes[index];
            match homes[index] {
                Some((home, _)) if home == frame => continue,
                Some(_) => return StopKind::Error.at(op, "its inputs are from different frames"),
                None => {}
            }
            let target = match kind {
                Kind::Fetch if frame != 0 => {
                    return StopKind::Error.at(op, "it fetches from inside a loop");
                }
                Kind::Exit if frame == 0 => return StopKind::Error.at(op, "it is in no loop"),
                Kind::Enter { .. } => {
                    let key = (frame, ir.attr(op, "frame_name"));
                    let child = *children.entry(key).or_insert_with(|| {
                        self.frames.push(Frame { parent: frame, ..Frame::default() });
                        self.frames.len() - 1
                    });
                    self.frames[child].enters.push(index);
                    child
                }
                Kind::Exit => {
                    self.frames[frame].exits.push(index);
                    self.frames[frame].parent
                }
                Kind::Source => {
                    self.frames[frame].sources.push(index);
                    frame
                }
                _ => frame,
            };
            homes[index] = Some((frame, target));
            pending.extend(consumers[index].iter().map(|&consumer| (consumer, target)));
        }
        match self.frames[0].sources.first() {
            Some(&source) => StopKind::Unsupported.at(self.nodes[source].op, "in no loop"),
            None => Ok(homes),
        }
    }

    /// Sorts the units of each frame: as written if `seed` is 0, and otherwise at random.
    fn schedule(&mut self, homes: &[Option<(usize, usize)>], seed: u64) -> Step {
        let count = self.nodes.len();
        let total = count + self.frames.len();
        let (mut later, mut waits) = (vec![List::<usize>::new(); total], vec![0usize; total]);
        let mut order = |first: usize, second: usize| {
            later[first].push(second);
            waits[second] += 1;
        };
        for (index, node) in self.nodes.iter().enumerate() {
            let Some((_, target)) = homes[index].filter(|_| node.kind != Kind::Source) else {
                continue;
            };
            if let Kind::Enter { .. } = node.kind {
                order(index, count + target);
            }
            for &producer in &node.producers {
                match (self.nodes[producer].kind, homes[producer]) {
                    (Kind::Enter { .. }, _) | (_, None) => {}
                    (Kind::Exit, Some((frame, _))) => order(count + frame, index),
                    _ => order(producer, index),
                }
            }
        }
        let rank = |unit: usize| match seed {
            0 => Reverse((u64::from(unit < count), unit)),
            _ => Reverse((FxBuildHasher.hash_one((seed, unit)), unit)),
        };
        let mut ready: BinaryHeap<_> =
            (0..total).filter(|&unit| waits[unit] == 0).map(rank).collect();
        while let Some(Reverse((_, unit))) = ready.pop() {
            let placed = match unit.checked_sub(count) {
                Some(0) => None,
                Some(frame) => Some((self.frames[frame].parent, Unit::Frame(frame))),
                None => homes[unit].map(|(home, _)| (home, Unit::Node(unit))),
            };
            if let Some((home, unit)) = placed {
                self.frames[home].order.push(unit);
            }
            for &next in &later[unit] {
                waits[next] -= 1;
                ready.extend((waits[next] == 0).then(|| rank(next)));
            }
        }
        match (0..count).find(|&node| waits[node] > 0) {
            Some(stuck) => {
                StopKind::Unsupported.at(self.nodes[stuck].op, "on a cycle that is no loop")
            }
            None => Ok(()),
        }
    }
}
