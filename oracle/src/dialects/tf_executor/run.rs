//! One run of a graph.

use std::hash::BuildHasher;

use passfuzz_engine::dialects::tf_executor::SINK;
use passfuzz_engine::num::Signedness;
use passfuzz_engine::tensor::Tensor;
use rustc_hash::FxBuildHasher;

use super::named;
use super::plan::{Kind, Node, Plan, Unit};
use crate::Task;
use crate::prelude::*;

/// What an edge carries in the current iteration. A node takes the least of its inputs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// Nothing ever arrives, as from an Enter after the first iteration.
    #[default]
    Absent,
    Dead,
    Live,
}

#[derive(Clone, Copy, Default)]
pub struct Token {
    pub status: Status,
    /// What must have happened before it arrives.
    task: Task,
}

/// A value on its way to the Source at this position.
type Sent = (usize, Val, Task);

pub struct Execution<'a> {
    plan: &'a Plan,
    tokens: Vec<Token>,
    /// What every node waits for.
    start: Task,
    /// Whether there was an effect that no control operand of the fetch waits for.
    pub has_loose_effects: bool,
}

impl<'a> Execution<'a> {
    /// Runs a graph as one step of sequential code. It ends when all its nodes have.
    pub fn run(machine: &mut Machine, plan: &'a Plan) -> Step<Self> {
        let before = machine.state.order.current();
        let start = machine.state.order.start_task(&[before]);
        let execution = Self::run_from(machine, plan, start, |_| start)?;
        machine.state.order.join_since(start);
        Ok(execution)
    }

    /// Runs a graph after `start`, where each value from outside comes with its own task.
    pub fn run_from(
        machine: &mut Machine,
        plan: &'a Plan,
        start: Task,
        arrival: impl Fn(Value) -> Task,
    ) -> Step<Self> {
        let mut tokens = vec![Token::default(); plan.owners.len()];
        tokens
            .extend(plan.outside.iter().map(|&v| Token { status: Status::Live, task: arrival(v) }));
        let mut execution = Self { plan, tokens, start, has_loose_effects: false };
        machine.state.concurrency.has_pruned |= plan.is_pruned;
        if plan.is_observed {
            named::declare(machine, plan.graph);
        }
        execution.iteration(machine, 0)?;
        if let Some(fetch) = plan.fetch.map(|fetch| &plan.nodes[fetch]) {
            let data = &fetch.inputs[..fetch.data_count];
            if let Some(index) = data.iter().position(|&s| execution.status(s) != Status::Live) {
                return StopKind::Error.at(fetch.op, format!("operand #{index} is dead"));
            }
        }
        Ok(execution)
    }

    /// What each operand of the fetch has waited for.
    pub fn fetched_tasks(&self) -> List<Task> {
        let slots = self.plan.fetch.iter().flat_map(|&fetch| &self.plan.nodes[fetch].inputs);
        slots.map(|&slot| self.tokens[slot].task).collect()
    }

    fn status(&self, slot: usize) -> Status {
        self.tokens[slot].status
    }

    fn emit(&mut self, node: &Node, status: Status, task: Task) {
        self.tokens[node.outputs.clone()].fill(Token { status, task });
    }

    /// Runs all iterations of one instance of a frame.
    fn frame(&mut self, machine: &mut Machine, index: usize) -> Step {
        let (nodes, frame) = (&self.plan.nodes, &self.plan.frames[index]);
        let (enters, exits) =
            (frame.enters.iter().map(|&n| &nodes[n]), frame.exits.iter().map(|&n| &nodes[n]));
        exits.clone().for_each(|exit| self.emit(exit, Status::Absent, self.start));
        let entered = enters.clone().map(|enter| self.tokens[enter.outputs.start]);
        let arrived: List<_> =
            entered.filter(|t| t.status != Status::Absent).map(|t| t.task).collect();
        if arrived.is_empty() {
            return Ok(());
        }
        let first = machine.state.order.start_task(&arrived);
        let mut sent = Vec::<Sent>::new();
        loop {
            frame
                .sources
                .iter()
                .for_each(|&source| self.emit(&nodes[source], Status::Absent, self.start));
            for (source, value, task) in sent {
                machine.give(nodes[source].op, value)?;
                self.emit(&nodes[source], Status::Live, task);
            }
            sent = self.iteration(machine, index)?;
            if sent.is_empty() {
                break;
            }
            for enter in enters.clone().filter(|e| e.kind == Kind::Enter { is_constant: false }) {
                self.emit(enter, Status::Absent, self.start);
            }
        }
        // An Exit is only known to be dead once the whole frame has ended.
        let mut end = None;
        for exit in exits {
            if self.status(exit.outputs.start) != Status::Live {
                let task = *end.get_or_insert_with(|| machine.state.order.join_since(first));
                self.emit(exit, Status::Dead, task);
            }
        }
        Ok(())
    }

    fn iteration(&mut self, machine: &mut Machine, frame: usize) -> Step<Vec<Sent>> {
        let (plan, mut sent) = (self.plan, Vec::new());
        for &unit in &plan.frames[frame].order {
            match unit {
                Unit::Frame(child) => {
                    machine.nested(plan.graph, |machine| self.frame(machine, child))?
                }
                Unit::Node(index) => {
                    let node = &plan.nodes[index];
                    machine.spend(node.op, 1)?;
                    if self.node(machine, node, &mut sent)? && plan.is_observed {
                        named::record(machine, node.op, &self.tokens[node.outputs.clone()]);
                    }
                }
            }
        }
        Ok(sent)
    }

    /// The tasks that a node with these inputs waits for.
    fn tasks(&self, slots: &[usize]) -> List<Task> {
        let mut tasks: List<_> = slots.iter().map(|&slot| self.tokens[slot].task).collect();
        // All that started later follows the start.
        if tasks.iter().all(|&task| task < self.start) {
            tasks.push(self.start);
        }
        tasks.dedup();
        tasks
    }

    /// A task after those of `slots`, for a node that has no effect of its own.
    fn join(&self, machine: &mut Machine, slots: &[usize]) -> Task {
        match *self.tasks(slots) {
            [only] => only,
            ref tasks => machine.state.order.start_task(tasks),
        }
    }

    /// Runs a node if its inputs allow, and tells whether it gave live results.
    fn node(&mut self, machine: &mut Machine, node: &Node, sent: &mut Vec<Sent>) -> Step<bool> {
        let (ir, op) = (machine.ir, node.op);
        let least = node.inputs.iter().map(|&slot| self.status(slot)).min().unwrap_or(Status::Live);
        match (node.kind, least) {
            (Kind::Source, _) => return Ok(self.status(node.outputs.start) == Status::Live),
            (Kind::Merge, _) => return self.merge(machine, node),
            (Kind::Fetch, _) | (Kind::Exit | Kind::Sink { .. }, Status::Absent | Status::Dead) => {}
            (_, Status::Absent) => self.emit(node, least, self.start),
            (Kind::Trigger, _) => {
                self.emit(node, Status::Live, self.join(machine, &node.inputs));
                return Ok(true);
            }
            (_, Status::Dead) => self.emit(node, least, self.join(machine, &node.inputs)),
            (Kind::Compute, _) => self.compute(machine, node)?,
            (Kind::Switch | Kind::SwitchN, _) => self.switch(machine, node)?,
            (Kind::Sink { source }, _) => {
                let value = machine.operand(op, usize::from(ir.is(op, &SINK))).clone();
                sent.push((source, value, self.join(machine, &node.inputs)));
                return Ok(false);
            }
            (Kind::Exit, _) if self.status(node.outputs.start) == Status::Live => {
                return StopKind::Undecided.at(op, "it is live in several iterations");
            }
            (Kind::Enter { .. } | Kind::Exit | Kind::Forward, _) => {
                machine.forward(&ir.operands(op)[..1], ir.results(op));
                self.emit(node, least, self.join(machine, &node.inputs));
            }
        }
        Ok(least == Status::Live)
    }

    fn compute(&mut self, machine: &mut Machine, node: &Node) -> Step {
        let accesses = machine.state.order.accesses();
        machine.state.order.start_task(&self.tasks(&node.inputs));
        (self.plan.dialect.compute)(machine, node.op)?;
        self.has_loose_effects |=
            !node.is_behind_barrier && machine.state.order.accesses() > accesses;
        self.emit(node, Status::Live, machine.state.order.current());
        Ok(())
    }

    fn switch(&mut self, machine: &mut Machine, node: &Node) -> Step {
        let (ir, op) = (machine.ir, node.op);
        if !machine.tensor(op, 1)?.shape().is_empty() {
            return StopKind::Error.at(op, "its second operand is not a scalar");
        }
        let (selector, last) =
            (machine.decided_ints(op, ir.operand(op, 1))?[0], node.outputs.len() - 2);
        let taken = usize::try_from(selector).map_or(last, |index| index.min(last));
        machine.forward(&ir.operands(op)[..1], [ir.result(op, taken)]);
        self.emit(node, Status::Dead, self.join(machine, &node.inputs));
        self.tokens[node.outputs.start + taken].status = Status::Live;
        self.tokens[node.outputs.end - 1].status = Status::Live;
        Ok(())
    }

    fn merge(&mut self, machine: &mut Machine, node: &Node) -> Step<bool> {
        let (ir, op, plan) = (machine.ir, node.op, self.plan);
        let (data, controls) = node.inputs.split_at(node.data_count);
        let with = |status| (0..data.len()).filter(|&i| self.status(data[i]) == status).collect();
        let (live, dead): (List<_>, List<_>) = (with(Status::Live), with(Status::Dead));
        // A loop that is entered with a dead value does not wait for its back edge.
        let is_entering = |&index: &usize| {
            plan.owners
                .get(data[index])
                .is_some_and(|&n| matches!(plan.nodes[n].kind, Kind::Enter { .. }))
        };
        let is_settled =
            !live.is_empty() || dead.len() == data.len() || dead.iter().any(is_entering);
        if !is_settled || controls.iter().any(|&slot| self.status(slot) == Status::Absent) {
            self.emit(node, Status::Absent, self.start);
            return Ok(false);
        }
        let taken = choose(machine, op, &live)?;
        let awaited = taken.as_ref().map_or(&dead[..], std::slice::from_ref);
        let slots: List<_> =
            awaited.iter().map(|&index| data[index]).chain(controls.iter().copied()).collect();
        self.emit(node, taken.map_or(Status::Dead, |_| Status::Live), self.join(machine, &slots));
        let Some(taken) = taken else { return Ok(false) };
        let index = Tensor::splat(ScalarType::Int(32, Signedness::Signless), &[], taken as u64);
        machine.set_all(
            ir.results(op),
            [machine.operand(op, taken).clone(), index.or_stop(op)?.into()],
        );
        Ok(true)
    }
}

/// The operand that a Merge takes.
fn choose(machine: &mut Machine, merge: Op, live: &[usize]) -> Step<Option<usize>> {
    let [first, others @ ..] = live else { return Ok(None) };
    if others.is_empty() {
        return Ok(Some(*first));
    }
    if machine.state.mode == Mode::Possible {
        return StopKind::Undecided.at(merge, "several operands are live");
    }
    machine.state.concurrency.has_chosen = true;
    Ok(Some(match machine.state.concurrency.schedule {
        0 => *first,
        seed => others[FxBuildHasher.hash_one(seed) as usize % others.len()],
    }))
}
