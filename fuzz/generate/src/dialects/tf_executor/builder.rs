//! One graph in the making: where its values are live, and which effects are still unordered.

use passfuzz_engine::dialects::tf;
use passfuzz_engine::dialects::tf_executor::*;
use rustc_hash::FxHashMap;

use super::functions::Callee;
use super::islands::Draft;
use super::{Style, interleave};
use crate::prelude::*;

/// How far back in each scope operands are looked for.
const WINDOW: usize = 12;

/// How the nodes of a scope get values from the scope around it.
#[derive(Clone, Copy)]
pub enum Entrance {
    Root,
    /// Output `side` of a Switch with `count` outputs, or directly.
    Branch {
        selector: Value,
        count: usize,
        side: usize,
    },
    /// An Enter of the frame with this name.
    Frame(Attr),
}

/// Nodes that are live together. What a branch holds is dead whenever the branch is.
pub struct Scope {
    entrance: Entrance,
    pub values: Vec<Value>,
    controls: Vec<Value>,
    /// A control that is live exactly when the scope is.
    pub pivot: Option<Value>,
    /// What values from outside a frame have become.
    entered: FxHashMap<Value, Value>,
}

/// A value, with the position of the scope that it belongs to.
pub type Scoped = (Value, usize);

/// The controls of the latest effects on one variable.
#[derive(Clone, Default, PartialEq)]
pub struct History {
    pub writes: List<Value>,
    pub reads: List<Value>,
}

impl History {
    pub fn all(&self) -> impl Iterator<Item = Value> {
        self.writes.iter().chain(&self.reads).copied()
    }

    pub fn written(control: Value) -> Self {
        Self { writes: List::from_elem(control, 1), reads: List::new() }
    }
}

/// The history of all that is no variable of the graph. Unknown effects write every history.
pub const WORLD: usize = 0;

type Statement = fn(&mut Builder);

pub struct Builder<'a, 'g> {
    pub g: &'a mut Generator<'g>,
    pub style: Style,
    pub scopes: Vec<Scope>,
    /// Handles of the root scope. That at position `i` has history `i + 1`.
    pub variables: Vec<Value>,
    pub histories: Vec<History>,
    /// Controls to fetch besides those of the last effects.
    pub targets: Vec<Value>,
    pub callees: Vec<Callee>,
    /// Whether this is the graph of `@main`.
    pub is_entry: bool,
    pub has_unknown_effects: bool,
    region: Region,
    block: Block,
    switches: FxHashMap<(Value, Value, usize), Op>,
    statements: Vec<(usize, Statement)>,
}

impl<'a, 'g> Builder<'a, 'g> {
    /// Starts a graph that may use the values in the generator's scope.
    pub fn new(g: &'a mut Generator<'g>, style: Style) -> Self {
        let mut statements: Vec<(usize, Statement)> = vec![
            (25, |b| b.effect()),
            (3, |b| b.new_variable()),
            (8, |b| b.conditional()),
            (3, |b| b.node_loop()),
            (2, |b| b.unknown_effect()),
            (style.blocks, |b| b.block()),
            (style.trivia, |b| b.trivial_node()),
            (style.calls, |b| b.call()),
            (style.function_loops, |b| b.function_loop()),
            (style.boundary, |b| b.boundary()),
        ];
        // Each graph has its own mix. What its style is about is always in it.
        for (weight, _) in &mut statements {
            *weight *= g.choices.pick(if *weight > 25 { &[1, 1] } else { &[0, 1, 1, 2] });
        }
        statements.push((40, |b| b.computation()));
        let (variables, values): (Vec<_>, Vec<_>) =
            g.scope.iter().partition(|&&value| tf::is_handle(&g.ir, g.ir.type_of(value)));
        let (region, block) = g.ir.create_region_with_block(&[]);
        let mut builder = Self {
            g,
            style,
            scopes: Vec::new(),
            histories: vec![History::default(); variables.len() + 1],
            variables,
            targets: Vec::new(),
            callees: Vec::new(),
            is_entry: false,
            has_unknown_effects: false,
            region,
            block,
            switches: FxHashMap::default(),
            statements,
        };
        builder.open(Entrance::Root);
        builder.scopes[0].values = values;
        builder
    }

    /// Adds up to `count` statements, as long as there is room.
    pub fn statements(&mut self, count: usize) {
        let total = self.statements.iter().map(|entry| entry.0).sum();
        for _ in 0..count {
            if !self.g.has_room() {
                return;
            }
            self.g.begin_statement();
            let mut point = self.g.choices.below(total);
            let is_hit = |entry: &&(usize, Statement)| {
                point.checked_sub(entry.0).map(|rest| point = rest).is_none()
            };
            if let Some(&(_, statement)) = self.statements.iter().find(is_hit) {
                statement(self);
            }
        }
    }

    /// Adds the statements of a branch, a loop or a callee.
    pub fn some_statements(&mut self) {
        let count = self.g.choices.pick(&[0, 1, 2, 2, 3, 4, 6]);
        self.g.depth += 1;
        self.statements(count);
        self.g.depth -= 1;
    }

    /// Most of the values that nothing uses, and at least one.
    pub fn leftovers(&mut self) -> Vec<Value> {
        let mut values = self.g.unused(&self.scopes[0].values);
        if values.is_empty() || self.g.choices.chance(20) {
            values.push(self.any_value().0);
        }
        values
    }

    /// Ends the graph. Gives its results, and whether it has effects.
    pub fn finish(mut self, fetched: &[Value]) -> (Vec<Value>, bool) {
        let effects = self.pending(0..self.histories.len());
        let mut awaited = effects.clone();
        // An effect also runs if fetched data needs its island. A loop's body needs the control.
        if self.is_entry && self.g.choices.chance(40) {
            let ir = &self.g.ir;
            let needed = needed_by(ir, fetched.iter().filter_map(|&value| ir.defining_op(value)));
            awaited.retain(|control| {
                ir.defining_op(*control).is_none_or(|node| !needed.contains(&node))
            });
        }
        let mut controls = self.relay(&awaited).to_vec();
        controls.append(&mut self.targets);
        if self.g.choices.chance(40) {
            interleave(self.g, self.block);
        }
        self.add(OpState::new(&FETCH).operands(fetched).operands(&controls));
        let types = self.g.ir.types_of(fetched);
        let graph = self.g.place(OpState::new(&GRAPH).results(&types).region(self.region));
        (self.g.ir.results(graph).collect(), !effects.is_empty())
    }

    pub fn scalar(&self, element: Type) -> Type {
        self.g.ir.tensor_type(&[], element)
    }

    pub fn type_of(&self, value: Value) -> Type {
        self.g.ir.type_of(value)
    }

    pub fn add(&mut self, state: OpState) -> Op {
        self.g.remaining -= 1;
        self.g.ir.create(Position::End(self.block), state)
    }

    /// Adds a primitive with these data results, and a control.
    pub fn node(&mut self, state: OpState, outputs: &[Type]) -> Op {
        self.add(state.results(outputs).result(control_type(&self.g.ir)))
    }

    pub fn control(&self, node: Op) -> Value {
        control_of(&self.g.ir, node)
    }

    pub fn depth(&self) -> usize {
        self.scopes.len() - 1
    }

    /// The outermost scope that is in the current frame.
    pub fn frame_depth(&self) -> usize {
        self.scopes
            .iter()
            .rposition(|scope| !matches!(scope.entrance, Entrance::Branch { .. }))
            .unwrap_or(0)
    }

    pub fn open(&mut self, entrance: Entrance) {
        let (values, controls, entered) = Default::default();
        self.scopes.push(Scope { entrance, values, controls, pivot: None, entered });
    }

    /// Lets later nodes use the results of `node`, but for handles.
    pub fn offer(&mut self, node: Op, depth: usize) {
        let (ir, scope) = (&self.g.ir, &mut self.scopes[depth]);
        scope.values.extend(outputs_of(ir, node).filter(|&v| !tf::is_handle(ir, ir.type_of(v))));
        scope.controls.push(control_of(ir, node));
    }

    /// A value that passes `test`, as the current scope can use it. Unused and near ones come first.
    pub fn existing(&mut self, test: impl Fn(&Ir, Type) -> bool) -> Option<Scoped> {
        let (ir, choices) = (&self.g.ir, &mut self.g.choices);
        let scopes = self.scopes.iter().enumerate().rev();
        let visible = scopes.flat_map(|(depth, scope)| {
            let (old, recent) = scope.values.split_at(scope.values.len().saturating_sub(WINDOW));
            recent.iter().rev().chain(old.iter().take(3)).map(move |&value| (value, depth))
        });
        let mut fitting = visible.filter(|&(value, _)| test(ir, ir.type_of(value)));
        let unused =
            fitting.clone().find(|&(value, _)| !ir.is_used(value)).filter(|_| choices.chance(60));
        let found = unused.or_else(|| choices.pick_from(fitting.by_ref().take(WINDOW)))?;
        Some(self.import(found))
    }

    pub fn value(&mut self, ty: Type) -> Scoped {
        let found = self.g.choices.chance(90).then(|| self.existing(|_, other| other == ty));
        found.flatten().unwrap_or_else(|| self.constant(ty, None))
    }

    /// A tensor of numbers.
    pub fn any_value(&mut self) -> Scoped {
        self.existing(|ir, ty| ir.element_type(ty) != Type::I1).unwrap_or_else(|| {
            let ty = self.g.any_type();
            self.constant(ty, None)
        })
    }

    /// The control of some node of this frame that is live here.
    pub fn any_control(&mut self) -> Option<Scoped> {
        let depth = self.g.choices.between(self.frame_depth() as i64, self.depth() as i64) as usize;
        let recent = self.scopes[depth].controls.iter().rev().take(WINDOW);
        self.g.choices.pick_from(recent).map(|&control| (control, depth))
    }

    /// Brings a value into the current frame, and often through the Switches on the way.
    pub fn import(&mut self, (mut value, mut depth): Scoped) -> Scoped {
        for inner in depth + 1..self.scopes.len() {
            match self.scopes[inner].entrance {
                Entrance::Branch { selector, count, side } if self.g.choices.chance(60) => {
                    let switch = self.switch(value, selector, count);
                    (value, depth) = (self.g.ir.result(switch, side), inner);
                }
                Entrance::Frame(name) => {
                    let known = self.scopes[inner].entered.get(&value).copied();
                    let entered = known.unwrap_or_else(|| self.enter(value, name, true));
                    self.scopes[inner].entered.insert(value, entered);
                    (value, depth) = (entered, inner);
                }
                _ => {}
            }
        }
        (value, depth)
    }

    /// The value as one that is dead whenever the current scope is, and follows `controls`.
    pub fn localize(&mut self, value: Scoped, controls: &[Value]) -> Value {
        if value.1 == self.depth() && controls.is_empty() {
            return value.0;
        }
        let island = self.wrap(Draft::local(controls), &[value], identity(&self.g.ir, value.0));
        self.g.ir.result(island, 0)
    }

    /// In a branch, a value that is live exactly when the branch is.
    pub fn anchor(&mut self) -> Option<Value> {
        let Entrance::Branch { selector, count, side } = self.scopes[self.depth()].entrance else {
            return None;
        };
        let switch = self.switch(selector, selector, count);
        Some(self.g.ir.result(switch, side))
    }

    pub fn pivot(&mut self) -> Option<Value> {
        let depth = self.depth();
        if self.scopes[depth].pivot.is_none()
            && let Some(anchor) = self.anchor()
        {
            let island =
                self.wrap(Draft::default(), &[(anchor, depth)], identity(&self.g.ir, anchor));
            self.scopes[depth].values.pop();
            self.scopes[depth].pivot = Some(self.control(island));
        }
        self.scopes[depth].pivot
    }

    pub fn switch(&mut self, value: Value, selector: Value, count: usize) -> Op {
        if let Some(&known) = self.switches.get(&(value, selector, count)) {
            return known;
        }
        let state = match self.g.ir.element_type(self.type_of(selector)) {
            Type::I1 => OpState::new(&SWITCH),
            _ => OpState::new(&SWITCH_N).attr("num_outs", self.g.ir.i64_attr(count as i64)),
        };
        let switch =
            self.node(state.operands(&[value, selector]), &vec![self.type_of(value); count]);
        self.switches.insert((value, selector, count), switch);
        switch
    }

    pub fn enter(&mut self, value: Value, frame: Attr, is_constant: bool) -> Value {
        let state = OpState::new(&ENTER)
            .operands(&[value])
            .attr("frame_name", frame)
            .attr("is_constant", self.g.ir.bool_attr(is_constant))
            .attr("parallel_iterations", self.g.ir.i64_attr(10));
        let enter = self.node(state, &[self.type_of(value)]);
        self.g.ir.result(enter, 0)
    }

    /// The controls of all effects in these histories that nothing has waited for yet.
    pub fn pending(&self, histories: impl IntoIterator<Item = usize>) -> List<Value> {
        let mut controls: List<_> =
            histories.into_iter().flat_map(|h| self.histories[h].all()).collect();
        controls.sort_unstable();
        controls.dedup();
        controls
    }

    /// `controls`, or now and then one node that waits for them.
    pub fn relay(&mut self, controls: &[Value]) -> List<Value> {
        if controls.is_empty() || !self.g.choices.chance(20 + self.style.trivia) {
            return controls.into();
        }
        let node = match self.g.choices.below(4) {
            0 => self.trigger(controls),
            1 | 2 if !self.style.is_exportable => self.bare_island(controls, None),
            _ => self.bare_island(controls, Some(OpState::new(&tf::NO_OP))),
        };
        List::from_elem(self.control(node), 1)
    }

    pub fn trigger(&mut self, controls: &[Value]) -> Op {
        self.node(OpState::new(&CONTROL_TRIGGER).operands(controls), &[])
    }

    /// An island with no data results, which belongs to no scope.
    fn bare_island(&mut self, controls: &[Value], op: Option<OpState>) -> Op {
        let (region, block) = self.g.ir.create_region_with_block(&[]);
        for state in op.into_iter().chain([OpState::new(&YIELD)]) {
            self.g.ir.create(Position::End(block), state);
        }
        self.add(island(&self.g.ir, controls, &[], region))
    }
}
