//! When each node of a graph runs.
//!
//! A condition is a frame and a set of facts that must all hold. Nodes with equal conditions are
//! live together, in every iteration. Unequal ones prove nothing.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::dialects::tf;
use crate::dialects::tf_executor::*;
use crate::prelude::*;

/// A larger set becomes one fact, which keeps the analysis linear.
const MOST_FACTS: usize = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Condition(usize);

impl Condition {
    pub const ALWAYS: Self = Self(0);
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Frame(usize);

impl Frame {
    pub const ROOT: Self = Self(0);
    /// That of a Source, which only shows once it meets a value that has entered.
    const SOME_LOOP: Self = Self(1);
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Fact {
    /// The selector of a Switch with `count` outputs picks this one.
    Picks {
        selector: Value,
        count: usize,
        output: usize,
    },
    /// The loop was entered under this condition.
    Entered(Condition),
    FirstIteration,
    /// The loop's values have reached this iteration.
    Iterating,
    Live(Value),
    Holds(Condition),
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Facts {
    frame: Frame,
    sorted: List<Fact>,
}

/// Islands may be fused if they have the same.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Activity {
    pub condition: Condition,
    /// A node that the fetch does not need never runs.
    pub is_needed: bool,
}

#[derive(Default)]
pub struct Liveness {
    facts: Vec<Facts>,
    conditions: FxHashMap<Facts, Condition>,
    of_nodes: FxHashMap<Op, Condition>,
    /// For the results whose condition is not that of their node.
    of_values: FxHashMap<Value, Condition>,
    needed: FxHashSet<Op>,
    frames: FxHashMap<(Frame, Option<Attr>), Frame>,
    parents: FxHashMap<Frame, Frame>,
    /// Whether loops are taken to move all their values in step, which is checked afterwards.
    trusts_loops: bool,
    /// The Sink of each loop value, with the condition of its Merge.
    back_edges: Vec<(Op, Condition)>,
    /// For each trusted Exit, the condition of its loop and that under which the loop must go on.
    continuations: Vec<(Condition, Condition)>,
}

impl Liveness {
    pub fn of(ir: &Ir, graph: Op) -> Self {
        let analyse = |trusts_loops| {
            let mut liveness = Self { trusts_loops, ..Self::default() };
            liveness.of_nodes.reserve(ir.ops(ir.body(graph, 0)).count() + 1);
            liveness.intern(Facts::default());
            ir.ops(ir.body(graph, 0)).for_each(|node| liveness.visit(ir, node));
            liveness
        };
        let trusting = Some(analyse(true)).filter(Self::are_loops_in_step);
        let needed = needed_by(ir, [fetch_of(ir, graph)]);
        Self { needed, ..trusting.unwrap_or_else(|| analyse(false)) }
    }

    /// Adds a new island that the fetch needs.
    pub fn add_fetched(&mut self, ir: &Ir, island: Op) {
        self.visit(ir, island);
        self.needed.insert(island);
    }

    pub fn activity(&self, node: Op) -> Activity {
        Activity { condition: self.of_nodes[&node], is_needed: self.needed.contains(&node) }
    }

    /// The condition of a value of the graph, or of one from outside.
    pub fn of_value(&self, ir: &Ir, value: Value) -> Condition {
        let of_node = || self.of_nodes.get(&ir.defining_op(value)?);
        self.of_values.get(&value).or_else(of_node).copied().unwrap_or(Condition::ALWAYS)
    }

    pub fn frame(&self, condition: Condition) -> Frame {
        self.facts[condition.0].frame
    }

    /// Whether `conclusion` holds wherever `premise` does.
    pub fn implies(&self, premise: Condition, conclusion: Condition) -> bool {
        let [premise, conclusion] = [premise, conclusion].map(|c| &self.facts[c.0].sorted);
        conclusion.iter().all(|fact| premise.contains(fact))
    }

    /// The condition under which all of `values` are live.
    pub fn of_all(&mut self, ir: &Ir, values: impl IntoIterator<Item = Value>) -> Condition {
        let all = values.into_iter().map(|value| self.of_value(ir, value));
        let mut parts = short_list(all.filter(|part| *part != Condition::ALWAYS));
        parts.sort_unstable();
        parts.dedup();
        match *parts {
            [] => Condition::ALWAYS,
            [only] => only,
            _ => {
                let frame = parts.iter().map(|&part| self.frame(part)).max().unwrap_or_default();
                let all = parts.iter().flat_map(|part| &self.facts[part.0].sorted);
                self.condition(frame, all.copied().collect())
            }
        }
    }

    fn intern(&mut self, facts: Facts) -> Condition {
        *self.conditions.entry(facts).or_insert_with_key(|facts| {
            self.facts.push(facts.clone());
            Condition(self.facts.len() - 1)
        })
    }

    fn condition(&mut self, frame: Frame, mut sorted: List<Fact>) -> Condition {
        sorted.sort_unstable();
        sorted.dedup();
        let is_large = sorted.len() > MOST_FACTS;
        let whole = self.intern(Facts { frame, sorted });
        if is_large { self.only(frame, Fact::Holds(whole)) } else { whole }
    }

    fn only(&mut self, frame: Frame, fact: Fact) -> Condition {
        self.intern(Facts { frame, sorted: List::from_elem(fact, 1) })
    }

    fn and(&mut self, base: Condition, fact: Fact) -> Condition {
        let Facts { frame, mut sorted } = self.facts[base.0].clone();
        sorted.push(fact);
        self.condition(frame, sorted)
    }

    fn visit(&mut self, ir: &Ir, node: Op) {
        let def = ir.def(node);
        let edges = edges_into(ir, node).skip(usize::from(def == &SINK));
        let inputs = self.of_all(ir, edges.map(|(value, _)| value));
        let frame = self.frame(inputs);
        self.of_nodes.insert(node, inputs);
        let (frame, known) = match () {
            () if def == &SWITCH || def == &SWITCH_N => return self.visit_switch(ir, node, inputs),
            () if def == &MERGE => (frame, self.merged(ir, node, frame)),
            () if def == &CONTROL_TRIGGER => {
                (frame, (frame == Frame::ROOT).then_some(Condition::ALWAYS))
            }
            () if def == &SOURCE => (Frame::SOME_LOOP, None),
            () if def == &ENTER => (frame, Some(self.entered(ir, node, inputs))),
            () if def == &EXIT => {
                (self.parents.get(&frame).copied().unwrap_or(Frame::SOME_LOOP), self.exited(inputs))
            }
            () => return,
        };
        let outputs = known.unwrap_or_else(|| self.only(frame, Fact::Live(ir.result(node, 0))));
        self.of_values.extend(ir.results(node).map(|result| (result, outputs)));
    }

    fn visit_switch(&mut self, ir: &Ir, node: Op, inputs: Condition) {
        let (selector, count) = (origin(ir, ir.operand(node, 1)), outputs_of(ir, node).len());
        for (output, value) in outputs_of(ir, node).enumerate() {
            let condition = self.and(inputs, Fact::Picks { selector, count, output });
            self.of_values.insert(value, condition);
        }
    }

    fn entered(&mut self, ir: &Ir, enter: Op, outer: Condition) -> Condition {
        let (parent, fresh) = (self.frame(outer), Frame(self.frames.len() + 2));
        let frame = *self.frames.entry((parent, ir.attr(enter, "frame_name"))).or_insert(fresh);
        self.parents.insert(frame, parent);
        let entered = self.only(frame, Fact::Entered(outer));
        match tf::flag(ir, enter, "is_constant") {
            true => entered,
            false => self.and(entered, Fact::FirstIteration),
        }
    }

    /// A loop that goes on whenever it does not exit gives a value whenever it is entered.
    fn exited(&mut self, inner: Condition) -> Option<Condition> {
        let Facts { frame, sorted } = &self.facts[inner.0];
        let [Fact::Picks { selector, count: 2, output }, Fact::Entered(outer), Fact::Iterating] =
            **sorted
        else {
            return None;
        };
        let running = self.condition(*frame, sorted[1..].into());
        let going_on = self.and(running, Fact::Picks { selector, count: 2, output: 1 - output });
        self.continuations.push((running, going_on));
        Some(outer)
    }

    fn merged(&mut self, ir: &Ir, merge: Op, frame: Frame) -> Option<Condition> {
        let (data, controls) = split_operands(ir, merge);
        // Outside loops every control operand arrives, and a dead one does no harm.
        (controls.is_empty() || frame == Frame::ROOT).then_some(())?;
        if let [first, second] = *data
            && let Some(found) =
                self.loop_value(ir, first, second).or_else(|| self.loop_value(ir, second, first))
        {
            return Some(found);
        }
        let sides: Vec<_> =
            data.iter().map(|&v| &self.facts[self.of_value(ir, v).0].sorted).collect();
        let mut shared = sides[0].clone();
        shared.retain(|fact| sides.iter().all(|side| side.contains(fact)));
        let mut rest: List<_> =
            sides.iter().copied().flatten().filter(|f| !shared.contains(f)).copied().collect();
        rest.sort_unstable();
        let &Fact::Picks { selector, .. } = rest.first()? else { return None };
        let count = data.len();
        let is_exhaustive = sides.iter().all(|side| side.len() == shared.len() + 1)
            && rest.into_iter().eq((0..count).map(|output| Fact::Picks {
                selector,
                count,
                output,
            }));
        is_exhaustive.then(|| self.condition(frame, shared))
    }

    fn loop_value(&mut self, ir: &Ir, initial: Value, next: Value) -> Option<Condition> {
        let source = ir.defined_by(next, &SOURCE).filter(|_| self.trusts_loops)?;
        ir.defined_by(initial, &ENTER)?;
        let Facts { frame, sorted } = &self.facts[self.of_value(ir, initial).0];
        let [entered, Fact::FirstIteration] = **sorted else { return None };
        let running = self.condition(*frame, List::from_slice(&[entered, Fact::Iterating]));
        self.back_edges.push((sink_of(ir, source), running));
        Some(running)
    }

    fn are_loops_in_step(&self) -> bool {
        let back_edges =
            self.back_edges.iter().map(|&(sink, running)| (running, self.of_nodes[&sink]));
        let mut going_on = FxHashMap::default();
        back_edges.chain(self.continuations.iter().copied()).all(|(running, next)| {
            *going_on.entry(self.frame(running)).or_insert((running, next)) == (running, next)
        })
    }
}

/// The value that `value` is a copy of, as TensorFlow copies a predicate for each Switch.
fn origin(ir: &Ir, value: Value) -> Value {
    const MOST_COPIES: usize = 8;
    let copied = |&value: &Value| {
        let node = ir.defining_op(value)?;
        let identity = wrapped_op(ir, node).filter(|&op| ir.is(op, &tf::IDENTITY));
        identity.or(ir.is(node, &LOOP_COND).then_some(node)).map(|op| ir.operand(op, 0))
    };
    std::iter::successors(Some(value), copied).take(MOST_COPIES).last().unwrap_or(value)
}
