//! The interpreter: it walks the IR as it is, and asks [`Semantics`] about each op.

use std::any::Any;
use std::hash::BuildHasher;

use passfuzz_engine::analysis::SymbolTable;
use passfuzz_engine::define::Traits;
use passfuzz_engine::ir::{Attr, Block, EntityRef, Ir, List, Op, Region, Type, Value, short_list};
use passfuzz_engine::num::{Float, Int, ScalarType};
use passfuzz_engine::tensor::MAX_ELEMENTS;
use rustc_hash::FxBuildHasher;

use crate::race::Concurrency;
use crate::semantics::Meaning;
use crate::{Access, HappensBefore, Semantics, Step, StopKind, Val};

/// How deep calls and regions may nest in a run, counted together.
pub const MAX_DEPTH: u32 = 1024;

/// How much room a buffer keeps for the next run, so that one long run leaves no memory behind.
pub(crate) const KEPT_ITEMS: usize = 1024;

/// What a run does where the program leaves a choice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    /// Tracks all that the program may do.
    #[default]
    Possible,
    /// Makes one legal choice: strict IEEE results, in the order written.
    Nominal,
}

/// Something that the outside world sees happen, such as a call with unknown effects.
#[derive(Clone, Debug)]
pub struct Event {
    pub name: Attr,
    pub values: List<Val>,
}

/// All that a run changes. It borrows nothing, so a generator can keep it while the module grows.
#[derive(Default)]
pub struct State {
    pub mode: Mode,
    /// One unit for each op, and more for ops on many elements.
    pub fuel: u64,
    pub trace: Vec<Event>,
    pub order: HappensBefore,
    pub concurrency: Concurrency,
    /// While this is `Some`, every access is also noted here.
    pub noted: Option<Vec<Access>>,
    /// Counted loops with more iterations than this are not run, and give undecided results.
    pub longest_loop: Option<u128>,
    /// One slot for each value of the module. Dominance makes sure that stale ones are not read.
    values: Vec<Val>,
    /// Holds values on their way from one list of slots to another.
    in_transit: Vec<Val>,
    active_functions: Vec<Op>,
    depth: u32,
    symbol_tables: Vec<(Op, SymbolTable)>,
    extensions: Vec<Box<dyn Any>>,
    preparations: Vec<Box<dyn Any>>,
}

fn find_or_add<T: Any + Default>(items: &mut Vec<Box<dyn Any>>) -> &mut T {
    let index = items.iter().position(|item| item.is::<T>()).unwrap_or_else(|| {
        items.push(Box::new(T::default()));
        items.len() - 1
    });
    items[index].downcast_mut().expect("it was found by its type")
}

impl State {
    /// Prepares for a new run, and keeps the buffers.
    pub fn reset(&mut self, mode: Mode, fuel: u64) {
        (self.mode, self.fuel, self.depth) = (mode, fuel, 0);
        self.trace.clear();
        self.trace.shrink_to(KEPT_ITEMS);
        self.order.clear();
        (self.concurrency, self.noted) = (Concurrency::default(), None);
        self.active_functions.clear();
        self.extensions.clear();
    }

    /// Must be called before running another module, or one whose symbols have changed.
    pub fn forget_symbols(&mut self) {
        self.symbol_tables.clear();
        self.preparations.clear();
    }

    /// What `value` held when it was last computed.
    pub fn value(&self, value: Value) -> Option<&Val> {
        self.values.get(value.index())
    }
}

/// A run in progress: what the semantics of an op work with. The module must be valid.
pub struct Machine<'a> {
    pub ir: &'a Ir,
    pub semantics: &'a Semantics,
    pub state: &'a mut State,
}

/// Values.
impl<'a> Machine<'a> {
    #[inline]
    pub fn new(ir: &'a Ir, semantics: &'a Semantics, state: &'a mut State) -> Self {
        if state.values.len() < ir.value_slots() {
            state.values.resize(ir.value_slots().next_multiple_of(64), Val::Undecided);
        }
        Self { ir, semantics, state }
    }

    #[inline]
    pub fn get(&self, value: Value) -> &Val {
        &self.state.values[value.index()]
    }

    #[inline(always)]
    pub fn set(&mut self, value: Value, val: Val) {
        self.state.values[value.index()] = val;
    }

    #[inline]
    pub fn get_all(&self, values: &[Value]) -> List<Val> {
        short_list(values.iter().map(|&value| self.get(value).clone()))
    }

    #[inline]
    pub fn set_all(
        &mut self,
        values: impl IntoIterator<Item = Value>,
        vals: impl IntoIterator<Item = Val>,
    ) {
        for (value, val) in values.into_iter().zip(vals) {
            self.set(value, val);
        }
    }

    /// Gives `targets` what `sources` hold, all at once.
    #[inline]
    pub fn forward(&mut self, sources: &[Value], targets: impl IntoIterator<Item = Value>) {
        match *sources {
            [] => {}
            [only] => self.set_all(targets, [self.get(only).clone()]),
            _ => {
                let State { values, in_transit, .. } = &mut *self.state;
                in_transit.extend(sources.iter().map(|source| values[source.index()].clone()));
                for (target, val) in targets.into_iter().zip(in_transit.drain(..)) {
                    values[target.index()] = val;
                }
            }
        }
    }

    #[inline]
    pub fn operand(&self, op: Op, index: usize) -> &Val {
        self.get(self.ir.operand(op, index))
    }

    /// Sets the first result of `op`.
    #[inline(always)]
    pub fn give(&mut self, op: Op, val: Val) -> Step {
        self.set(self.ir.result(op, 0), val);
        Ok(())
    }

    pub fn give_all(&mut self, op: Op, vals: impl IntoIterator<Item = Val>) -> Step {
        self.set_all(self.ir.results(op), vals);
        Ok(())
    }

    /// An integer operand that control or definedness depends on, so that poison is undefined
    /// behaviour. `role` names it in the message.
    #[inline]
    pub fn decisive_int(&self, op: Op, index: usize, role: &str) -> Step<Int> {
        match self.operand(op, index) {
            Val::Int(value) => Ok(*value),
            Val::Poison => StopKind::UndefinedBehaviour.at(op, format!("poison as {role}")),
            Val::Undecided => StopKind::Undecided.at(op, role.to_owned()),
            _ => self.unsupported_types(op),
        }
    }

    #[cold]
    pub fn unsupported_types<T>(&self, op: Op) -> Step<T> {
        let (operands, results) = (self.ir.operand_types(op), self.ir.result_types(op));
        if results.iter().any(|&ty| self.ir.element_count(ty) > Some(MAX_ELEMENTS as u64)) {
            return StopKind::Limit
                .at(op, format!("a tensor has more than {MAX_ELEMENTS} elements"));
        }
        let ty = self.ir.function_type(&operands, &results);
        StopKind::Unsupported.at(op, format!("of type {}", self.ir.show_type(ty)))
    }

    /// The value of type `ty` that a literal stands for.
    #[inline]
    pub fn literal(&mut self, attr: Attr, ty: Type) -> Option<Val> {
        if ty.as_scalar().is_some() {
            return Val::from_scalar(self.ir, attr);
        }
        let (ir, mut kinds) = (self.ir, self.semantics.kinds.iter());
        (kinds.find(|kind| (kind.literal_type)(ir, ty).is_some())?.value)(self, attr, ty)
    }

    /// A dialect's own state in this run, such as its variables.
    pub fn extension<T: Any + Default>(&mut self) -> &mut T {
        find_or_add(&mut self.state.extensions)
    }

    /// What a dialect works out about the module, and keeps for its other runs.
    pub fn preparation<T: Any + Default>(&mut self) -> &mut T {
        find_or_add(&mut self.state.preparations)
    }
}

/// Control.
impl Machine<'_> {
    #[inline]
    pub fn spend(&mut self, op: Op, fuel: u64) -> Step {
        match self.state.fuel.checked_sub(fuel) {
            Some(left) => self.state.fuel = left,
            None => return StopKind::OutOfFuel.at(op, ""),
        }
        Ok(())
    }

    /// Runs one op that is no terminator.
    pub fn execute(&mut self, op: Op) -> Step {
        self.spend(op, 1)?;
        self.dispatch(op)
    }

    /// As [`Self::execute`], past any [`Semantics::intercept`].
    pub fn execute_plainly(&mut self, op: Op) -> Step {
        self.spend(op, 1)?;
        self.dispatch_plainly(op)
    }

    fn dispatch(&mut self, op: Op) -> Step {
        let intercepts = self.ir.other_attrs(op).map_or(&[][..], |_| &self.semantics.intercepts);
        let intercepted = intercepts.iter().find_map(|intercept| intercept(self, op));
        intercepted.unwrap_or_else(|| self.dispatch_plainly(op))
    }

    fn dispatch_plainly(&mut self, op: Op) -> Step {
        match self.semantics.ops.get(self.ir.def(op)) {
            Some(Meaning::Run(run)) => run(self, op),
            Some(Meaning::Wrapped(around, run)) => around(self, op, *run),
            _ => match self.semantics.by_name(self.ir.name(op)) {
                Some(run) => run(self, op),
                None => StopKind::Unsupported.at(op, ""),
            },
        }
    }

    /// Whether `op` is directly in the function that the run started with, and not in a call of it.
    pub fn is_in_entry(&self, op: Op) -> bool {
        matches!(*self.state.active_functions, [entry] if self.ir.parent_op(op) == Some(entry))
    }

    /// Runs `run` one level deeper. Every recursion of the interpreter must pass through here.
    #[inline]
    pub fn nested<T>(&mut self, op: Op, run: impl FnOnce(&mut Self) -> Step<T>) -> Step<T> {
        if self.state.depth == MAX_DEPTH {
            return StopKind::Limit
                .at(op, format!("calls and regions nest deeper than {MAX_DEPTH}"));
        }
        self.state.depth += 1;
        let result = run(self);
        self.state.depth -= 1;
        result
    }

    /// Runs from `block` of `op`, whose arguments are set, to the terminator that leaves the region.
    pub fn run_from(&mut self, op: Op, block: Block) -> Step<Op> {
        self.nested(op, |machine| {
            let (ir, mut next) = (machine.ir, machine.ir.first_op(block));
            while let Some(op) = next {
                machine.spend(op, 1)?;
                next = ir.next_op(op);
                match machine.semantics.ops.get(ir.def(op)) {
                    Some(Meaning::Run(run)) if ir.other_attrs(op).is_none() => run(machine, op)?,
                    Some(Meaning::Exit) => return Ok(op),
                    Some(Meaning::Branch(choose)) => {
                        let (target, passed) = ir.successor(op, choose(machine, op)?);
                        machine.forward(passed, ir.arguments(target).iter().copied());
                        next = ir.first_op(target);
                    }
                    _ => machine.dispatch(op)?,
                }
            }
            StopKind::Unsupported.at(op, "a block of it has no known terminator")
        })
    }

    /// Runs a region of `op` on `arguments`, and gives what it yields.
    pub fn run_region(
        &mut self,
        op: Op,
        region: Region,
        arguments: impl IntoIterator<Item = Val>,
    ) -> Step<List<Val>> {
        let Some(entry) = self.ir.entry_block(region) else { return Ok(List::new()) };
        self.set_all(self.ir.arguments(entry).iter().copied(), arguments);
        let exit = self.run_from(op, entry)?;
        Ok(self.get_all(self.ir.operands(exit)))
    }

    /// The op that the symbol reference `symbol` names, seen from `user`.
    pub fn lookup(&mut self, user: Op, symbol: Option<Attr>) -> Step<Op> {
        let ir = self.ir;
        let table = ir
            .ancestors(user)
            .find(|&op| ir.has_trait(op, Traits::SYMBOL_TABLE))
            .unwrap_or(ir.root());
        let tables = &mut self.state.symbol_tables;
        let index = tables.iter().position(|entry| entry.0 == table).unwrap_or_else(|| {
            tables.push((table, SymbolTable::of(ir, table)));
            tables.len() - 1
        });
        let found = symbol.and_then(|symbol| tables[index].1.get(ir.as_symbol(symbol)?));
        found.map_or_else(|| StopKind::Unsupported.at(user, "it refers to no known symbol"), Ok)
    }

    /// Calls `function` on behalf of `caller`. One with no body has unknown effects.
    pub fn call(&mut self, caller: Op, function: Op, arguments: List<Val>) -> Step<List<Val>> {
        let ir = self.ir;
        let (Some(name), Some((_, results)), [body]) =
            (ir.symbol_name(function), ir.signature(function), ir.regions(function))
        else {
            return StopKind::Unsupported.at(caller, "its callee is no function");
        };
        if ir.entry_block(*body).is_none() {
            return self.opaque(caller, name, arguments, results);
        }
        // A value has one slot, so a call of a function that is still running must put them back.
        let mut live = Vec::new();
        if self.state.active_functions.contains(&function) {
            for op in std::iter::once(function).chain(ir.descendants(function)) {
                live.extend(ir.child_blocks(op).flat_map(|block| ir.arguments(block)));
                live.extend(ir.results(op));
            }
            self.spend(caller, live.len() as u64 / 4)?;
        }
        let saved = self.get_all(&live);
        self.state.active_functions.push(function);
        let results = match self.semantics.ops.get(ir.def(function)) {
            Some(Meaning::Function(call)) => {
                self.nested(caller, |machine| call(machine, function, arguments))
            }
            Some(_) => self.run_region(caller, *body, arguments),
            None => StopKind::Unsupported.at(function, ""),
        };
        self.state.active_functions.pop();
        self.set_all(live, saved);
        results
    }
}

/// Effects.
impl Machine<'_> {
    /// What `run` gives, and the accesses that it makes.
    pub(crate) fn noting<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> (T, Vec<Access>) {
        let outer = self.state.noted.replace(Vec::new());
        let outcome = run(self);
        let accesses = std::mem::replace(&mut self.state.noted, outer).unwrap_or_default();
        self.state.noted.iter_mut().for_each(|outer| outer.extend(&accesses));
        (outcome, accesses)
    }

    /// Records an effect of `op`, which must be ordered after all earlier ones that it conflicts with.
    pub fn access(&mut self, op: Op, access: Access) -> Step {
        if let Some(noted) = &mut self.state.noted {
            noted.push(access);
        }
        if self.state.order.record(access) {
            Ok(())
        } else {
            StopKind::Race.at(op, "nothing orders it against an effect that it conflicts with")
        }
    }

    /// An action with unknown effects: logs `name` (a string attribute) and `arguments`, and gives a
    /// fixed function of them for each of the `results`.
    pub fn opaque(
        &mut self,
        op: Op,
        name: Attr,
        arguments: List<Val>,
        results: &[Type],
    ) -> Step<List<Val>> {
        self.access(op, Access::Unknown)?;
        let digests: Option<List<u64>> = arguments.iter().map(Val::digest).collect();
        self.state.trace.push(Event { name, values: arguments });
        let seed =
            digests.map(|digests| FxBuildHasher.hash_one((self.ir.as_bytes(name), &digests[..])));
        let result = |(index, &ty): (usize, &Type)| match seed {
            Some(seed) => self.arbitrary_value(op, ty, FxBuildHasher.hash_one((seed, index))),
            None => Ok(Val::Undecided),
        };
        results.iter().enumerate().map(result).collect()
    }

    /// A value of type `ty` that depends only on `seed`. Floats are small whole numbers.
    pub fn arbitrary_value(&mut self, op: Op, ty: Type, seed: u64) -> Step<Val> {
        let ir = self.ir;
        let word = |scalar, seed: u64| match scalar {
            ScalarType::Float(kind) => Float::from_f64(kind, (seed >> 8 & 15) as f64 - 7.0).bits(),
            _ => Int::new(scalar.width(), (seed >> 8).into()).unsigned() as u64,
        };
        let literal = match (ty.as_scalar(), ir.element_type(ty).as_scalar()) {
            (Some(scalar @ ScalarType::Float(kind)), _) => {
                Some(ir.float_attr(Float::from_bits(kind, word(scalar, seed))))
            }
            (Some(scalar), _) => {
                Some(ir.int_attr(ty, Int::new(scalar.width(), word(scalar, seed).into())))
            }
            (None, element) => element
                .zip(ir.static_shape(ty))
                .map(|(scalar, _)| ir.dense_attr(ty, &[word(scalar, seed)])),
        };
        literal
            .and_then(|literal| self.literal(literal, ty))
            .map_or_else(|| self.unsupported_types(op), Ok)
    }
}
