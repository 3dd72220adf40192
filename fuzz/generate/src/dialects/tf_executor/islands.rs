//! Islands, and the ops in them.

use passfuzz_engine::dialects::tf_executor::*;
use passfuzz_engine::dialects::{tf, tpu};

use super::builder::{Builder, History, Scoped, WORLD};
use crate::prelude::*;

const MOST_VARIABLES: usize = 8;

/// An island that is being filled. The nodes that it needs are added to the graph meanwhile.
#[derive(Default)]
pub struct Draft {
    ops: Vec<Op>,
    /// The results of its ops.
    values: Vec<Value>,
    controls: List<Value>,
    /// The innermost scope that it takes anything from.
    depth: Option<usize>,
    /// Whether it must be dead whenever the current scope is.
    is_local: bool,
    /// Histories, each with whether it is written.
    accesses: List<(usize, bool)>,
}

impl Draft {
    pub fn local(controls: &[Value]) -> Self {
        Self { controls: controls.into(), is_local: true, ..Self::default() }
    }

    /// Notes that the island uses a value of the graph.
    pub fn take(&mut self, (value, depth): Scoped) -> Value {
        self.depth = self.depth.max(Some(depth));
        value
    }
}

/// Statements.
impl Builder<'_, '_> {
    pub fn computation(&mut self) {
        self.island_of(Self::pure_op);
    }

    pub fn effect(&mut self) {
        if self.variables.is_empty() {
            return self.new_variable();
        }
        self.island_of(Self::variable_op);
    }

    pub fn unknown_effect(&mut self) {
        self.island_of(|builder, draft| {
            let input = builder.any_operand(draft);
            builder.access_everything(draft);
            let result = builder.g.choices.chance(50).then(|| builder.scalar(Type::I32));
            OpState::new(&tf::UNKNOWN_EFFECT).operands(&[input]).results(result.as_slice())
        });
    }

    pub fn new_variable(&mut self) {
        if self.depth() > 0 || self.variables.len() >= MOST_VARIABLES {
            return;
        }
        let content = self.g.any_type();
        // A name in a callee could alias an argument, so only the entry gives names.
        let state = if self.is_entry && self.g.choices.chance(60) {
            let name = self.g.fresh_symbol("variable");
            OpState::new(&tf::VAR_HANDLE)
                .attr("container", self.g.ir.string_attr(""))
                .attr("shared_name", name)
        } else {
            OpState::new(&tf::LOCAL_VAR)
        };
        let island =
            self.wrap(Draft::default(), &[], state.result(tf::handle_type(&self.g.ir, content)));
        self.variables.push(self.g.ir.result(island, 0));
        self.histories.push(History { reads: List::new(), ..self.histories[WORLD].clone() });
        let variable = self.variables.len() - 1;
        self.island_of(|builder, draft| builder.update(draft, variable, &tf::ASSIGN_VARIABLE));
    }

    /// An op that only passes a value on, as those around a TPU cluster do for one replica.
    pub fn boundary(&mut self) {
        let kinds = [&tpu::REPLICATED_INPUT, &tpu::REPLICATED_OUTPUT, &tf::IDENTITY, &tf::IDENTITY];
        let (def, value) = (self.g.choices.pick(&kinds), self.any_value());
        self.wrap(
            Draft::default(),
            &[value],
            OpState::new(def).operands(&[value.0]).result(self.type_of(value.0)),
        );
    }

    /// An island of several ops. It may leave results unused, and yield what it only captures.
    pub fn block(&mut self) {
        let mut draft = Draft::default();
        for _ in 0..self.g.choices.between(2, 5) {
            let state = match self.g.choices.below(10) {
                0..=3 if !self.variables.is_empty() => self.variable_op(&mut draft),
                4 if !self.style.is_exportable => self.if_region(&mut draft),
                _ => self.pure_op(&mut draft),
            };
            self.push(&mut draft, state);
        }
        let mut yielded = self.g.unused(&draft.values);
        yielded.retain(|_| self.g.choices.chance(85));
        if self.g.choices.chance(25) {
            yielded.push(self.any_operand(&mut draft));
        }
        self.close(draft, &yielded);
    }

    /// A trigger, or an island that does nothing but wait or forward.
    pub fn trivial_node(&mut self) {
        if self.style.is_exportable || self.g.choices.chance(20) {
            let count = self.g.choices.below(3);
            let controls: List<_> =
                (0..count).filter_map(|_| Some(self.any_control()?.0)).collect();
            if self.frame_depth() == 0 || !controls.is_empty() {
                let trigger = self.trigger(&controls);
                self.offer(trigger, self.frame_depth());
            }
            return;
        }
        let (mut draft, count) = (Draft::default(), self.g.choices.pick(&[0, 0, 1, 1, 1, 2]));
        let yielded: List<_> = (0..count).map(|_| draft.take(self.any_value())).collect();
        self.close(draft, &yielded);
    }
}

/// Ops.
impl Builder<'_, '_> {
    fn operand(&mut self, draft: &mut Draft, ty: Type) -> Value {
        let own = draft.values.iter().copied().rfind(|&value| self.type_of(value) == ty);
        own.filter(|_| self.g.choices.chance(60)).unwrap_or_else(|| draft.take(self.value(ty)))
    }

    fn any_operand(&mut self, draft: &mut Draft) -> Value {
        let is_number = |&value: &Value| self.g.ir.element_type(self.type_of(value)) != Type::I1;
        let own = draft.values.iter().copied().rfind(is_number);
        own.filter(|_| self.g.choices.chance(60)).unwrap_or_else(|| draft.take(self.any_value()))
    }

    fn pure_op(&mut self, draft: &mut Draft) -> OpState {
        let kind = self.g.choices.below(20);
        if kind == 0 {
            let ty = self.g.any_type();
            return self.literal(ty, None);
        } else if kind == 1 {
            return self.comparison(draft);
        } else if kind == 2 {
            let (input, unranked) = (
                self.operand(draft, self.scalar(Type::I32)),
                self.g.ir.unranked_tensor_type(Type::I32),
            );
            return OpState::new(&tf::IDENTITY).operands(&[input]).result(unranked);
        }
        let first = self.any_operand(draft);
        let ty = self.type_of(first);
        if kind < 7 {
            let def = self.g.choices.pick(&[&tf::NEG, &tf::NEG, &tf::IDENTITY]);
            return OpState::new(def).operands(&[first]).result(ty);
        }
        let def = self.g.choices.pick(&[
            &tf::ADD_V2,
            &tf::ADD_V2,
            &tf::SUB,
            &tf::SUB,
            &tf::MUL,
            &tf::MAXIMUM,
        ]);
        OpState::new(def).operands(&[first, self.operand(draft, ty)]).result(ty)
    }

    pub fn comparison(&mut self, draft: &mut Draft) -> OpState {
        let operands = [(); 2].map(|()| self.operand(draft, self.scalar(Type::I32)));
        let def = self.g.choices.pick(&[&tf::LESS, &tf::GREATER]);
        OpState::new(def).operands(&operands).result(self.scalar(Type::I1))
    }

    /// A choice between two values that only the regions use.
    fn if_region(&mut self, draft: &mut Draft) -> OpState {
        let (condition, first) =
            (self.operand(draft, self.scalar(Type::I1)), self.any_operand(draft));
        let mut state =
            OpState::new(&tf::IF_REGION).operands(&[condition]).result(self.type_of(first));
        for value in [first, self.operand(draft, self.type_of(first))] {
            let (region, block) = self.g.ir.create_region_with_block(&[]);
            self.g.ir.create(Position::End(block), OpState::new(&tf::YIELD).operands(&[value]));
            state.regions.push(region);
        }
        state.attr("is_stateless", self.g.ir.bool_attr(true))
    }

    fn literal(&mut self, ty: Type, number: Option<i64>) -> OpState {
        let (ir, choices) = (&self.g.ir, &mut self.g.choices);
        let (shape, element) = (ir.shape(ty).unwrap_or_default(), ir.element_type(ty));
        let count = shape.iter().product();
        let values: List<_> =
            (0..count).map(|_| number.unwrap_or_else(|| choices.between(-3, 9))).collect();
        tf::int_constant(ir, shape, element, &values)
    }

    /// A new island that gives `number`, or any small one.
    pub fn constant(&mut self, ty: Type, number: Option<i64>) -> Scoped {
        let state = self.literal(ty, number);
        let mut island = self.wrap(Draft::local(&[]), &[], state);
        let value = self.g.ir.result(island, 0);
        if self.type_of(value) != ty {
            let relaxed = OpState::new(&tf::IDENTITY).operands(&[value]).result(ty);
            island = self.wrap(Draft::default(), &[(value, self.depth())], relaxed);
        }
        (self.g.ir.result(island, 0), self.depth())
    }

    /// A new island for `def` on `first` and a constant.
    pub fn with_constant(
        &mut self,
        def: &'static OpDef,
        first: Scoped,
        number: i64,
        element: Type,
    ) -> Value {
        let second = self.constant(self.type_of(first.0), Some(number));
        let state = OpState::new(def).operands(&[first.0, second.0]).result(self.scalar(element));
        let island = self.wrap(Draft::default(), &[first, second], state);
        self.g.ir.result(island, 0)
    }

    fn variable_op(&mut self, draft: &mut Draft) -> OpState {
        let variable = self.g.choices.below(self.variables.len());
        if self.g.choices.chance(45) {
            let handle = self.access(draft, variable, false);
            return OpState::new(&tf::READ_VARIABLE)
                .operands(&[handle])
                .result(self.content(variable));
        }
        let def = self.g.choices.pick(&[
            &tf::ASSIGN_VARIABLE,
            &tf::ASSIGN_ADD_VARIABLE,
            &tf::ASSIGN_SUB_VARIABLE,
        ]);
        self.update(draft, variable, def)
    }

    fn content(&self, variable: usize) -> Type {
        tf::content_type(&self.g.ir, self.type_of(self.variables[variable]))
            .expect("variables are typed")
    }

    fn update(&mut self, draft: &mut Draft, variable: usize, def: &'static OpDef) -> OpState {
        let (ty, controls) = (self.content(variable), draft.controls.len());
        let handle = self.access(draft, variable, true);
        // The order may as well come with the data, through a copy or an island that only forwards.
        let value = if draft.controls.len() > controls && self.g.choices.chance(30) {
            let awaited: List<_> = draft.controls.drain(controls..).collect();
            let (mut gate, value) = (Draft::local(&awaited), self.value(ty));
            if self.style.is_exportable || self.g.choices.chance(50) {
                self.localize(value, &awaited)
            } else {
                let value = gate.take(value);
                let island = self.close(gate, &[value]);
                self.g.ir.result(island, 0)
            }
        } else {
            return OpState::new(def).operands(&[handle, self.operand(draft, ty)]);
        };
        OpState::new(def).operands(&[handle, draft.take((value, self.depth()))])
    }

    /// Orders the island after what it conflicts with on a variable, and gives the handle.
    pub fn access(&mut self, draft: &mut Draft, variable: usize, writes: bool) -> Value {
        self.access_history(draft, variable + 1, writes);
        draft.take(self.import((self.variables[variable], 0)))
    }

    pub fn access_history(&mut self, draft: &mut Draft, history: usize, writes: bool) {
        let earlier =
            if writes { self.pending([history]) } else { self.histories[history].writes.clone() };
        draft.controls.extend(self.relay(&earlier));
        draft.accesses.push((history, writes));
        draft.is_local = true;
    }

    pub fn access_everything(&mut self, draft: &mut Draft) {
        self.has_unknown_effects = true;
        (0..self.histories.len()).for_each(|history| self.access_history(draft, history, true));
    }
}

/// Islands.
impl Builder<'_, '_> {
    /// Adds an island around the op that `describe` gives.
    pub fn island_of(&mut self, describe: impl FnOnce(&mut Self, &mut Draft) -> OpState) -> Op {
        let mut draft = Draft::default();
        let state = describe(self, &mut draft);
        if self.g.choices.chance(12) {
            let control = self.any_control().map(|control| draft.take(control));
            draft.controls.extend(control);
        }
        self.wrap(draft, &[], state)
    }

    /// Adds an island around an op that uses `inputs`.
    pub fn wrap(&mut self, mut draft: Draft, inputs: &[Scoped], state: OpState) -> Op {
        inputs.iter().for_each(|&input| _ = draft.take(input));
        self.push(&mut draft, state);
        let yielded = std::mem::take(&mut draft.values);
        self.close(draft, &yielded)
    }

    fn push(&mut self, draft: &mut Draft, state: OpState) {
        let op = self.g.ir.create_detached(state);
        self.g.remaining -= 1;
        draft.ops.push(op);
        draft.values.extend(self.g.ir.results(op));
    }

    fn close(&mut self, mut draft: Draft, yielded: &[Value]) -> Op {
        let (here, mut depth) = (self.depth(), draft.depth.unwrap_or(0));
        if !self.style.is_exportable && self.g.choices.chance(self.style.trivia) {
            let control = self.any_control();
            draft.controls.extend(control.map(|(control, _)| control));
            depth = depth.max(control.map_or(0, |(_, depth)| depth));
        }
        let mut captured = None;
        // A node that takes nothing from its frame would run outside it.
        if depth < here
            && (draft.is_local || depth < self.frame_depth() || self.g.choices.chance(60))
        {
            // Merely capturing a value is enough, by an op that is unused or by the yield.
            let may_capture =
                self.style.blocks > 0 && self.g.choices.chance(15 + self.style.blocks / 2);
            match may_capture.then(|| self.anchor()).flatten() {
                Some(anchor) if self.g.choices.chance(50) => captured = Some(anchor),
                Some(anchor) => self.push(&mut draft, identity(&self.g.ir, anchor)),
                None => draft.controls.extend(self.pivot()),
            }
            depth = here;
        }
        draft.controls.sort_unstable();
        draft.controls.dedup();
        let (ir, yielded) = (&mut self.g.ir, &[yielded, captured.as_slice()].concat());
        let (region, block) = ir.create_region_with_block(&[]);
        draft.ops.iter().for_each(|&op| ir.move_op(op, Position::End(block)));
        ir.create(Position::End(block), OpState::new(&YIELD).operands(yielded));
        let node =
            self.add(island(&self.g.ir, &draft.controls, &self.g.ir.types_of(yielded), region));
        let control = self.control(node);
        for (history, writes) in draft.accesses {
            match writes {
                true => self.histories[history] = History::written(control),
                false => self.histories[history].reads.push(control),
            }
        }
        self.offer(node, depth);
        if captured.is_some() {
            self.scopes[depth].values.pop();
        }
        if self.frame_depth() == 0 && self.g.choices.chance(3) {
            self.targets.push(control);
        }
        node
    }
}
