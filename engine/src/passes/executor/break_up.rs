//! Gives each op an island of its own.
//!
//! An island promises more than its data flow shows: nothing in it runs before all its inputs are
//! live, and nothing leaves it before all its effects are done. Control edges keep both.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::{Dependences, SideEffects};
use crate::dialects::tf_executor::*;
use crate::dialects::{tf, tpu};
use crate::prelude::*;

pub(super) static PASS: Pass = Pass {
    groups: &["break-up"],
    ..Pass::new("tf-executor-break-up-islands", "gives each op an island of its own", run)
};

fn run(rewriter: &mut Rewriter, scope: Op, _: &PassOptions) -> PassResult {
    let mut effects = SideEffects::new(tpu::role);
    for graph in graphs_in(rewriter, scope) {
        let is_whole =
            |&node: &Op| rewriter.is(node, &ISLAND) && wrapped_op(rewriter, node).is_none();
        let islands: Vec<_> = rewriter.ops(rewriter.body(graph, 0)).filter(is_whole).collect();
        fetch_effects(rewriter, fetch_of(rewriter, graph), &islands, &mut effects)?;
        for island in islands {
            Splitter::of(rewriter, island).split(rewriter, &mut effects);
            rewriter.commit(step!("break-up.island", "splits one island"))?;
        }
    }
    Ok(())
}

/// Fetches the control of each island with effects whose data is fetched, so that the data need not
/// wait for those effects.
fn fetch_effects(
    rewriter: &mut Rewriter,
    fetch: Op,
    islands: &[Op],
    effects: &mut SideEffects,
) -> PassResult {
    let fetched: FxHashSet<_> = rewriter.operands(fetch).iter().copied().collect();
    let has_fetched_effects = |&&island: &&Op| {
        outputs_of(rewriter, island).any(|output| fetched.contains(&output))
            && !effects.of(rewriter, island).is_empty()
    };
    let controls =
        islands.iter().filter(has_fetched_effects).map(|&island| control_of(rewriter, island));
    let missing: Vec<_> = controls.filter(|control| !fetched.contains(control)).collect();
    if !missing.is_empty() {
        rewriter.add_controls(fetch, &missing);
    }
    rewriter.commit_if_edited(step!("break-up.fetch-effects", "fetches the controls of islands"))
}

struct Splitter {
    island: Op,
    /// The values of the graph that the island waits for.
    inputs: Vec<Value>,
    /// A token that is live once all inputs are, made when it is first needed.
    gate: Option<Value>,
    /// The control of the new island around each op.
    controls: FxHashMap<Op, Value>,
}

impl Splitter {
    fn of(ir: &Ir, island: Op) -> Self {
        let mut inputs: Vec<_> = edges_into(ir, island).map(|(value, _)| value).collect();
        inputs.sort_unstable();
        inputs.dedup();
        Self { island, inputs, gate: None, controls: FxHashMap::default() }
    }

    fn split(mut self, rewriter: &mut Rewriter, effects: &mut SideEffects) {
        let body = rewriter.body(self.island, 0);
        let dependences = Dependences::of(rewriter, effects, body);
        let ops: Vec<_> = rewriter.ops(body).filter(|&op| !rewriter.is(op, &YIELD)).collect();
        let is_last_effect = |&op: &Op| {
            dependences.conflicts_below(op).next().is_none() && !effects.of(rewriter, op).is_empty()
        };
        let last_effects: Vec<_> = ops.iter().copied().filter(is_last_effect).collect();
        let has_producer: Vec<_> =
            ops.iter().map(|&op| dependences.producers(rewriter, op).next().is_some()).collect();
        let was_inside: List<_> = yielded(rewriter, self.island)
            .iter()
            .map(|&v| rewriter.defining_block(v) == Some(body))
            .collect();
        for (op, has_producer) in ops.into_iter().zip(has_producer) {
            let conflicts: List<_> =
                dependences.conflicts_above(op).map(|op| self.controls[&op]).collect();
            self.isolate(rewriter, op, conflicts, has_producer);
        }
        let last_effects: Vec<_> = last_effects.iter().map(|op| self.controls[op]).collect();
        self.finish(rewriter, &last_effects, &was_inside);
    }

    /// Moves `op` to a new island above the old one.
    fn isolate(
        &mut self,
        rewriter: &mut Rewriter,
        op: Op,
        mut controls: List<Value>,
        has_producer: bool,
    ) {
        let is_free = guard!(
            rewriter,
            "break-up.no-conflict",
            "an op that waits for no other effect conflicts with none above it",
            controls.is_empty()
        );
        if is_free.is_some() {
            controls.clear();
        }
        let is_behind_gate = guard!(
            rewriter,
            "break-up.waits-for-inputs",
            "an op that gets no edge from the island's inputs already waits for them all",
            has_producer
                || !controls.is_empty()
                || self.inputs.iter().all(|&input| rewriter.inputs(op).any(|used| used == input))
        );
        if is_behind_gate.is_none() {
            controls.push(self.gate(rewriter));
        }
        let island =
            rewriter.create_island(Position::Before(self.island), &controls, |rewriter, end| {
                rewriter.move_op(op, end);
                rewriter.results(op).to_list()
            });
        let exit = rewriter.next_op(op);
        for (inner, outer) in rewriter.results(op).zip(rewriter.results(island)) {
            rewriter.replace_uses_if(inner, outer, |_, usage| Some(usage.op) != exit);
        }
        self.controls.insert(op, control_of(rewriter, island));
    }

    /// Hands the uses of the old island over to the new ones.
    fn finish(mut self, rewriter: &mut Rewriter, last_effects: &[Value], was_inside: &[bool]) {
        let (island, mut done) = (self.island, None);
        let mut done = |splitter: &mut Self, rewriter: &mut Rewriter| {
            *done.get_or_insert_with(|| match last_effects {
                [] => splitter.gate(rewriter),
                _ => splitter.gather(rewriter, last_effects),
            })
        };
        for (index, output) in outputs_of(rewriter, island).enumerate() {
            let mut value = yielded(rewriter, island)[index];
            let producer = rewriter.defining_op(value);
            let is_ready = (was_inside[index] || self.inputs.is_empty())
                && (last_effects.iter().all(|&effect| rewriter.defining_op(effect) == producer)
                    || rewriter.users(output).all(|user| rewriter.is(user, &FETCH)));
            let may_bypass = guard!(
                rewriter,
                "break-up.output-is-last",
                "a value that is used directly follows all the inputs and effects of its island",
                is_ready || !rewriter.is_used(output)
            );
            if may_bypass.is_none() {
                let control = done(&mut self, rewriter);
                let copy = self.copy(rewriter, value, &[control]);
                value = rewriter.result(copy, 0);
            }
            rewriter.replace_uses(output, value);
        }
        if rewriter.is_used(control_of(rewriter, island)) {
            let control = done(&mut self, rewriter);
            rewriter.replace_uses(control_of(rewriter, island), control);
        }
        rewriter.erase(island);
    }

    fn gate(&mut self, rewriter: &mut Rewriter) -> Value {
        if let Some(gate) = self.gate {
            return gate;
        }
        let mut tokens: Vec<_> =
            self.inputs.iter().map(|&input| self.token_for(rewriter, input)).collect();
        tokens.dedup();
        *self.gate.insert(self.gather(rewriter, &tokens))
    }

    /// A control token that is live exactly when `value` is.
    fn token_for(&self, rewriter: &mut Rewriter, value: Value) -> Value {
        let node = rewriter.defining_op(value).expect("an input is the result of a node");
        let control = control_of(rewriter, node);
        let is_as_live = guard!(
            rewriter,
            "break-up.control-is-as-live",
            "a control that stands for a value is dead whenever the value is",
            value == control || !(rewriter.is(node, &SWITCH) || rewriter.is(node, &SWITCH_N))
        );
        is_as_live.map(|()| control).unwrap_or_else(|| {
            let copy = self.copy(rewriter, value, &[]);
            control_of(rewriter, copy)
        })
    }

    /// One token for all of `controls`.
    fn gather(&self, rewriter: &mut Rewriter, controls: &[Value]) -> Value {
        if let [only] = *controls {
            return only;
        }
        let island = rewriter.create_wrapped(
            Position::Before(self.island),
            controls,
            OpState::new(&tf::NO_OP),
        );
        control_of(rewriter, island)
    }

    /// An island that gives `value` after `controls`.
    fn copy(&self, rewriter: &mut Rewriter, value: Value, controls: &[Value]) -> Op {
        let (position, ty) = (Position::Before(self.island), rewriter.type_of(value));
        if rewriter.is_tensor(ty) {
            rewriter.create_wrapped(position, controls, identity(rewriter, value))
        } else {
            rewriter.create_island(position, controls, |_, _| List::from_elem(value, 1))
        }
    }
}
