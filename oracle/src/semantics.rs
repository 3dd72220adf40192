//! The table of what each op and type means.

use passfuzz_engine::define::{OpDef, OpMap};
use passfuzz_engine::ir::{Attr, Context, Ir, List, Op, Type};

use crate::{Input, Machine, Oracle, Step, Val, Verdict};

/// Runs an op and sets its results.
pub type Run = fn(&mut Machine, Op) -> Step;

/// Runs an op, in whole or in part by the meaning that it had before.
pub type Around = fn(&mut Machine, Op, Run) -> Step;

/// Runs a function on arguments, and gives its results.
pub type Call = fn(&mut Machine, Op, List<Val>) -> Step<List<Val>>;

/// Runs an op in another way than usual, or declines with `None`.
pub type Intercept = fn(&mut Machine, Op) -> Option<Step>;

#[derive(Clone, Copy)]
pub(crate) enum Meaning {
    Run(Run),
    Wrapped(Around, Run),
    Function(Call),
    /// Gives the position of the successor to go to.
    Branch(fn(&mut Machine, Op) -> Step<usize>),
    /// Leaves the region. The op around it reads the operands.
    Exit,
}

/// How the values of a family of types come about.
#[derive(Clone, Copy)]
pub struct ValueKind {
    /// For a type of this family, the type of the literal that gives an argument: the type itself
    /// for a tensor, that of the contents for a variable. `None` for any other type.
    pub literal_type: fn(&Context, Type) -> Option<Type>,
    /// The value of type `ty` that a literal stands for, in a constant or as an argument.
    pub value: fn(&mut Machine, Attr, Type) -> Option<Val>,
}

/// What a pass promises if it changes values on purpose.
#[derive(Clone, Copy)]
pub struct Contract {
    pub name: &'static str,
    /// Judges a valid new module against the old one, on these inputs.
    pub judge: fn(&mut Oracle, old: &Ir, new: &Ir, &[Input]) -> Verdict,
}

/// Gives what is observed at the end of a run besides results and the trace, each under a name.
pub type FinalState = fn(&mut Machine) -> Vec<(String, Val)>;

/// Built-in dialects get in through the same methods as a user's own.
#[derive(Clone, Default)]
pub struct Semantics {
    pub(crate) ops: OpMap<Meaning>,
    pub(crate) kinds: Vec<ValueKind>,
    pub(crate) final_states: Vec<FinalState>,
    pub(crate) intercepts: Vec<Intercept>,
    contracts: Vec<Contract>,
    by_name: Vec<(&'static str, Run)>,
}

impl Semantics {
    /// The meaning of all built-in dialects.
    pub fn builtin() -> Self {
        let mut semantics = Self::default();
        crate::dialects::register(&mut semantics);
        semantics
    }

    pub fn op(&mut self, def: &'static OpDef, run: Run) {
        *self.ops.entry(def) = Some(Meaning::Run(run));
    }

    /// Gives `def` the meaning that `twin` already has.
    pub fn same_as(&mut self, def: &'static OpDef, twin: &'static OpDef) {
        *self.ops.entry(def) = self.ops.get(twin).copied();
    }

    /// Adds to the meaning that [`Self::op`] has given `def`.
    pub fn wrap(&mut self, def: &'static OpDef, around: Around) {
        if let Some(&Meaning::Run(run)) = self.ops.get(def) {
            *self.ops.entry(def) = Some(Meaning::Wrapped(around, run));
        }
    }

    /// A function whose body is not sequential code.
    pub fn function(&mut self, def: &'static OpDef, call: Call) {
        *self.ops.entry(def) = Some(Meaning::Function(call));
    }

    /// Lets attributes change how any op runs. It is asked only about ops with attributes that
    /// their definition does not declare.
    pub fn intercept(&mut self, intercept: Intercept) {
        self.intercepts.push(intercept);
    }

    /// Gives a meaning to an op that has no definition of its own.
    pub fn unknown_op(&mut self, name: &'static str, run: Run) {
        self.by_name.push((name, run));
    }

    /// A terminator with successors; `choose` gives the position of the one to go to.
    pub fn branch(&mut self, def: &'static OpDef, choose: fn(&mut Machine, Op) -> Step<usize>) {
        *self.ops.entry(def) = Some(Meaning::Branch(choose));
    }

    /// A terminator that leaves its region with its operands.
    pub fn exit(&mut self, def: &'static OpDef) {
        *self.ops.entry(def) = Some(Meaning::Exit);
    }

    /// Kinds that are added later are asked first.
    pub fn value_kind(&mut self, kind: ValueKind) {
        self.kinds.insert(0, kind);
    }

    pub fn final_state(&mut self, observe: FinalState) {
        self.final_states.push(observe);
    }

    pub fn add_contract(&mut self, contract: Contract) {
        self.contracts.push(contract);
    }

    pub fn contracts(&self) -> &[Contract] {
        &self.contracts
    }

    pub fn covers(&self, def: &'static OpDef) -> bool {
        self.ops.get(def).is_some()
    }

    pub(crate) fn by_name(&self, name: &str) -> Option<Run> {
        self.by_name.iter().find(|entry| entry.0 == name).map(|entry| entry.1)
    }

    /// The type of the literal that gives an argument of type `ty`; `None` if none can.
    pub fn literal_type(&self, context: &Context, ty: Type) -> Option<Type> {
        let own = ty.as_scalar().map(|_| ty);
        own.or_else(|| self.kinds.iter().find_map(|kind| (kind.literal_type)(context, ty)))
    }
}
