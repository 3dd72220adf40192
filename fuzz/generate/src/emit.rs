//! Adding ops, and keeping the program defined on its inputs.

use passfuzz_engine::define::{OpDef, Rule};
use passfuzz_engine::ir::{List, Op, OpState, Position, Type, Value};
use passfuzz_oracle::{Machine, Step, Stop, StopKind, Val};

use crate::Generator;

/// The fuel for one statement on one input. It bounds the work of loops, and so of every later run.
const STATEMENT_FUEL: u64 = 600;

/// The further fuel in a program with tensors, whose ops pay for their elements.
const FUEL_FOR_TENSORS: u64 = 20_000;

const MOST_REPAIRS: usize = 4;

impl Generator<'_> {
    /// Appends an op without running it or offering its results. For terminators, and for ops that
    /// only run as part of a whole, such as the nodes of a graph.
    pub fn place(&mut self, state: OpState) -> Op {
        self.remaining -= 1;
        self.ir.create(Position::End(self.block), state)
    }

    /// Appends an op, runs it on each input that gets here, and offers its results as operands.
    ///
    /// If the subject does not accept it, or it is undefined on one of those inputs and cannot be
    /// repaired, it is taken back. Its effects on those runs are not.
    pub fn emit(&mut self, state: OpState) -> Option<Op> {
        let op = self.place(state);
        let is_kept = self.settings.vocabulary.allows_op(&self.ir, op)
            && self.run_with_repairs(self.fuel(), |machine, _| machine.execute(op))
            && (!self.is_newly_useless(op) || self.choices.chance(12));
        if !is_kept {
            self.take_back(op);
            return None;
        }
        self.scope.extend(self.ir.results(op));
        Some(op)
    }

    /// As [`Self::emit`], for an op with one result.
    pub fn emit_value(&mut self, state: OpState) -> Option<Value> {
        self.emit(state).map(|op| self.ir.result(op, 0))
    }

    /// Adds an op from its definition alone. That is enough for one with no attributes or regions
    /// whose operands and results have exact types, or types like those of its first operand.
    pub fn emit_declared(&mut self, def: &'static OpDef) -> Option<()> {
        let mut state = OpState::new(def);
        let type_for = |g: &Self, state: &OpState, rule| match rule {
            Rule::Exactly(ty) => Some(ty),
            _ => state.operands.first().map(|&first| g.ir.type_of(first)),
        };
        for port in def.operands {
            let rule = if let Rule::LikeResult(index) = port.rule {
                def.results[index].rule
            } else {
                port.rule
            };
            let value = match (type_for(self, &state, rule), rule) {
                (Some(ty), _) => self.value(ty),
                (None, Rule::Is(constraint)) => {
                    self.value_where(|ir, ty| (constraint.test)(ir, ty))
                }
                (None, _) => self.any_value(),
            };
            state.operands.push(value?);
        }
        for port in def.results {
            let is_bool = matches!(port.rule, Rule::BoolLikeOperand(_));
            state.results.push(if is_bool { Type::I1 } else { type_for(self, &state, port.rule)? });
        }
        self.emit(state).map(drop)
    }

    /// Erases an op whose results nothing uses, and makes room for others.
    pub fn take_back(&mut self, op: Op) {
        self.remaining += 1 + self.ir.descendants(op).count() as isize;
        self.ir.erase(op);
    }

    pub(crate) fn fuel(&self) -> u64 {
        let has_tensors = self.types.iter().any(|ty| ty.as_scalar().is_none());
        STATEMENT_FUEL + if has_tensors { FUEL_FOR_TENSORS } else { 0 }
    }

    /// Whether the first result tells nothing on any input that gets here, as poison does.
    fn is_newly_useless(&self, op: Op) -> bool {
        let is_open =
            |value, lane| matches!(self.known(value, lane), Some(Val::Poison | Val::Undecided));
        let is_useless = |value| self.active != 0 && self.lanes().all(|lane| is_open(value, lane));
        self.ir.regions(op).is_empty() && self.ir.results(op).get(0).is_some_and(is_useless)
    }

    /// Whether `run` succeeds on each input that gets here, after bypassing a few ops that fail.
    pub(crate) fn run_with_repairs(
        &mut self,
        fuel: u64,
        run: impl Fn(&mut Machine, usize) -> Step,
    ) -> bool {
        for _ in 0..=MOST_REPAIRS {
            let outcome = self.lanes().try_for_each(|lane| {
                self.states[lane].fuel = fuel;
                self.states[lane].trace.clear();
                run(&mut self.machine(lane), lane)
            });
            match outcome {
                Ok(()) => return true,
                Err(stop) if self.bypass(&stop) => {}
                Err(_) => return false,
            }
        }
        false
    }

    /// Replaces an op that failed on a later iteration or call by one of its operands.
    fn bypass(&mut self, stop: &Stop) -> bool {
        let (ir, op) = (&self.ir, stop.op);
        let is_local = matches!(
            stop.kind,
            StopKind::UndefinedBehaviour
                | StopKind::Contested
                | StopKind::Undecided
                | StopKind::Error
        );
        // The last op of a block is the statement itself or a terminator.
        if !is_local || ir.next_op(op).is_none() || !ir.regions(op).is_empty() {
            return false;
        }
        let stand_in =
            |result| ir.operands(op).iter().copied().find(|&v| ir.type_of(v) == ir.type_of(result));
        let Some(stand_ins) = ir.results(op).map(stand_in).collect::<Option<List<_>>>() else {
            return false;
        };
        self.ir.replace_op(op, &stand_ins);
        true
    }
}
