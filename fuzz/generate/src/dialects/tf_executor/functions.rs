//! Functions that are graphs, and the ops that call them.

use passfuzz_engine::dialects::{func, tf, tpu};

use super::builder::{Builder, Scoped, WORLD};
use super::islands::Draft;
use crate::prelude::*;

#[derive(Clone)]
pub struct Callee {
    function: Op,
    parameters: Parameters,
    has_effects: bool,
    has_unknown_effects: bool,
}

/// Values of these types, and then some distinct variables of the caller.
#[derive(Clone)]
struct Parameters {
    data: List<Type>,
    variables: List<usize>,
}

impl Builder<'_, '_> {
    fn parameters(&mut self, mut data: List<Type>) -> Parameters {
        data.extend((0..self.g.choices.between(0, 2)).map(|_| self.g.any_type()));
        let mut variables: List<_> = (0..self.variables.len()).collect();
        self.g.choices.shuffle(&mut variables);
        variables.truncate(self.g.choices.pick(&[0, 1, 1, 2, 2, 3]));
        Parameters { data, variables }
    }

    /// Adds a function whose graph `fill` builds, and that gives the values that `fill` does.
    fn callee(
        &mut self,
        parameters: &Parameters,
        fill: impl FnOnce(&mut Builder) -> Vec<Value>,
    ) -> Callee {
        let handles =
            parameters.variables.iter().map(|&variable| self.type_of(self.variables[variable]));
        let types: List<_> = parameters.data.iter().copied().chain(handles).collect();
        let (name, body) = (self.g.fresh_symbol("graph"), self.g.body_with(&types, 0));
        let style = super::Style { function_loops: self.style.function_loops.min(4), ..self.style };
        let (mut has_effects, mut has_unknown_effects) = (false, false);
        let function = self.g.function(name, false, body, |g| {
            let mut builder = Builder::new(g, style);
            let fetched = fill(&mut builder);
            has_unknown_effects = builder.has_unknown_effects;
            let results;
            (results, has_effects) = builder.finish(&fetched);
            results
        });
        Callee { function, parameters: parameters.clone(), has_effects, has_unknown_effects }
    }

    /// A function of any statements that gives values of these types.
    fn plain_callee(&mut self, parameters: &Parameters, results: &[Type]) -> Callee {
        self.callee(parameters, |builder| {
            builder.some_statements();
            results.iter().map(|&ty| builder.value(ty).0).collect()
        })
    }

    /// Describes an op that may run any of `callees`, and orders its island against their effects.
    /// `given` are its first operands.
    fn calling(
        &mut self,
        draft: &mut Draft,
        def: &'static OpDef,
        callees: &[&Callee],
        given: &[Scoped],
    ) -> OpState {
        let Callee { function, parameters, .. } = callees[0];
        let mut state =
            OpState::new(def).results(self.g.ir.signature(*function).unwrap_or_default().1);
        state.operands.extend(given.iter().map(|&value| draft.take(value)));
        // The first operand of a loop is also its first parameter.
        for &ty in &parameters.data[usize::from(def == &tf::WHILE)..] {
            state.operands.push(draft.take(self.value(ty)));
        }
        let has_effects = callees.iter().any(|callee| callee.has_effects);
        for &variable in &parameters.variables {
            state.operands.push(match has_effects {
                true => self.access(draft, variable, true),
                false => draft.take(self.import((self.variables[variable], 0))),
            });
        }
        if callees.iter().any(|callee| callee.has_unknown_effects) {
            self.access_everything(draft);
        } else if has_effects {
            self.access_history(draft, WORLD, false);
        }
        let is_stateless =
            def.attr_index("is_stateless").map(|_| self.g.ir.bool_attr(!has_effects));
        state.attr("is_stateless", is_stateless)
    }

    fn reference(&self, callee: &Callee) -> Option<Attr> {
        self.g.ir.symbol_name(callee.function).map(|name| self.g.ir.symbol_attr(name))
    }

    /// A call of a new function or a known one, or a `tf.If`.
    pub fn call(&mut self) {
        let known = self.g.choices.pick_from(self.callees.iter().rev().take(4)).cloned();
        let callee = match known.filter(|_| self.g.choices.chance(35)) {
            Some(callee) => callee,
            None if !self.g.may_nest() => return,
            None => {
                let (parameters, results) = (self.parameters(List::new()), [self.g.any_type()]);
                let callee = self.plain_callee(&parameters, &results);
                self.callees.push(callee.clone());
                if self.g.choices.chance(25) {
                    let other = self.plain_callee(&parameters, &results);
                    return self.branch(&callee, &other);
                }
                callee
            }
        };
        self.island_of(|builder, draft| builder.plain_call(draft, &callee));
    }

    fn plain_call(&mut self, draft: &mut Draft, callee: &Callee) -> OpState {
        let partitioned =
            if callee.has_effects { &tf::STATEFUL_PARTITIONED_CALL } else { &tf::PARTITIONED_CALL };
        let def = match self.g.choices.below(4) {
            0 if self.style.boundary > 0 => &tpu::PARTITIONED_CALL,
            1 if !self.style.is_exportable => &func::CALL,
            2 => &tf::LEGACY_CALL,
            _ => partitioned,
        };
        let mut state = self.calling(draft, def, &[callee], &[]);
        if def == &tpu::PARTITIONED_CALL {
            state.operands.push(draft.take(self.constant(self.scalar(Type::I32), Some(0))));
        }
        if def == partitioned {
            for name in ["config", "config_proto", "executor_type"] {
                state.set_attr(name, Some(self.g.ir.string_attr("")));
            }
        }
        state.attr(if def == &func::CALL { "callee" } else { "f" }, self.reference(callee))
    }

    fn branch(&mut self, then: &Callee, otherwise: &Callee) {
        let condition = self.value(self.scalar(Type::I1));
        self.island_of(|builder, draft| {
            let state = builder.calling(draft, &tf::IF, &[then, otherwise], &[condition]);
            state
                .attr("then_branch", builder.reference(then))
                .attr("else_branch", builder.reference(otherwise))
        });
    }

    /// A `tf.While` that counts down. It may share its functions with a second loop or with a call.
    pub fn function_loop(&mut self) {
        if !self.g.may_nest() {
            return;
        }
        if self.variables.is_empty() {
            self.new_variable();
        }
        let parameters = self.parameters(List::from_elem(self.scalar(Type::I32), 1));
        let mut body = self.callee(&parameters, |builder| builder.loop_body(&parameters));
        let condition = self.callee(&parameters, |builder| {
            let counter = (builder.scopes[0].values[0], 0);
            if builder.g.choices.chance(12) {
                builder.effect();
            }
            vec![builder.with_constant(&tf::GREATER, counter, 0, Type::I1)]
        });
        self.while_op(&condition, &body);
        match self.g.choices.below(10) {
            0 => _ = self.island_of(|builder, draft| builder.plain_call(draft, &body)),
            1 => self.while_op(&condition, &body),
            2 => {
                body = self.callee(&parameters, |builder| builder.loop_body(&parameters));
                self.while_op(&condition, &body);
            }
            _ => {}
        }
    }

    fn while_op(&mut self, condition: &Callee, body: &Callee) {
        let count = self.trip_count();
        self.island_of(|builder, draft| {
            let state = builder.calling(draft, &tf::WHILE, &[body, condition], &[count]);
            state.attr("cond", builder.reference(condition)).attr("body", builder.reference(body))
        });
    }

    fn loop_body(&mut self, parameters: &Parameters) -> Vec<Value> {
        let (counter, carried) = ((self.scopes[0].values[0], 0), self.variables.len());
        (0..self.g.choices.below(2 * carried + 1)).for_each(|_| self.effect());
        self.some_statements();
        // Seldom, the next iteration gets the variables in other places, or a new one.
        let mut handles = self.variables.clone();
        if carried > 0 && self.g.choices.chance(12) {
            self.new_variable();
            handles = self.variables.clone();
            let (first, second) =
                (self.g.choices.below(carried), self.g.choices.below(handles.len()));
            if self.type_of(handles[first]) == self.type_of(handles[second]) {
                handles.swap(first, second);
            }
        }
        let mut next: Vec<_> = parameters.data[1..].iter().map(|&ty| self.value(ty).0).collect();
        next.insert(0, self.with_constant(&tf::SUB, counter, 1, Type::I32));
        [&next, &handles[..carried]].concat()
    }
}
