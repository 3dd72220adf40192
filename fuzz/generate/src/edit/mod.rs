//! Small changes to a whole program, for the reducer and the mutator alike.
//!
//! An edit need not know that it is legal: what does not verify afterwards is dropped. That is what
//! lets the same edits work on every dialect, unknown ops included.

mod functions;
mod list;
mod mutate;
mod regions;
mod size;
mod types;
mod values;

use passfuzz_engine::Registry;
use passfuzz_engine::analysis::{is_removable, referenced_symbols};
use passfuzz_engine::define::Traits;
use passfuzz_engine::ir::{Attr, EntitySet, Ir, Op, SecondaryMap, Type, Value};
use passfuzz_engine::rewrite::{Coverage, Pattern, Rewriter, Unobserved};
use passfuzz_oracle::{Comparison, Mode, Oracle, Semantics};
use rustc_hash::FxHashSet;

pub use size::Size;

use crate::Program;

/// What stands in for a value whose definition is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StandIn {
    /// The nth value of the same type among the op's operands, and then above it.
    Earlier(usize),
    /// The nearest value of the same type above the op, which keeps the op that makes that one needed.
    Nearest,
    /// A constant with what it held.
    Constant,
    /// A new argument of the entry function, which gets what it held.
    Argument,
}

/// Positions are those in the program that the edit was listed for. Handles outlast other edits, so
/// an edit can still be tried after them.
#[derive(Clone)]
pub enum Change {
    Remove(Vec<Op>, StandIn),
    /// Gives one operand another value.
    Rewire(Op, usize, Value),
    /// Replaces the uses of a block argument.
    Bypass(Value, StandIn),
    /// Drops these operands.
    DropOperands(Op, std::ops::Range<usize>),
    /// Drops an unused result.
    DropResult(Op, usize),
    /// Drops a slot of an op with regions.
    CutLink(Op, usize),
    /// Drops an operand and its result from an op that loops over functions, and that argument and
    /// result from each of those.
    CutCallSlot(Op, usize),
    /// Replaces an op by the contents of one of its regions.
    Unwrap(Op, usize),
    /// Replaces a branch by a jump to one of its successors.
    Jump(Op, usize),
    /// Replaces a call by the body of its callee.
    Inline(Op),
    /// Drops these results of a function.
    DropResults(Op, std::ops::Range<usize>),
    /// Makes a function return just this value.
    Return(Op, Value),
    /// Drops an argument of a function or a block.
    DropArgument(Value),
    /// Runs a callee directly, on the arguments that it last got.
    Enter(Op),
    /// Applies one of the engine's own simplifications.
    Simplify(Op, &'static Pattern),
    /// Makes an op one of another kind.
    Become(Op, &'static passfuzz_engine::define::OpDef),
    SetAttr(Op, String, Option<Attr>),
    /// Gives the input another literal for one argument.
    SetInput(usize, Attr),
    /// Replaces a scalar type everywhere, as an element too.
    Retype(Type, Type),
    /// Replaces a size of a dimension everywhere.
    Resize(i64, i64),
}

#[derive(Clone)]
pub struct Edit {
    pub change: Change,
    /// Whether the ops that the change leaves without a use go too.
    pub sweeps: bool,
}

/// Applies edits to a program, and to what earlier edits made of it.
pub struct Editor<'a> {
    registry: &'a Registry,
    semantics: &'a Semantics,
    /// A literal for what each value last held on the first input.
    held: SecondaryMap<Value, Option<Attr>>,
    /// What the program shows on that input: `None` if it is undefined there. Edited ones must show
    /// as much, so that a reproducer still compares something once its bug is fixed.
    shown: Option<Comparison>,
    /// The budget of each run.
    fuel: u64,
    coverage: Coverage,
}

impl<'a> Editor<'a> {
    pub fn new(
        registry: &'a Registry,
        semantics: &'a Semantics,
        program: &Program,
        fuel: u64,
    ) -> Self {
        let (ir, mut oracle) = (&program.ir, Oracle::new(semantics, fuel));
        let shown = shown_by(&mut oracle, program);
        program.inputs.first().and_then(|input| oracle.run(ir, input, Mode::Nominal));
        let mut held = SecondaryMap::new();
        for value in all_values(ir) {
            let ty = ir.type_of(value);
            held[value] = oracle.state().value(value).and_then(|val| match val {
                passfuzz_oracle::Val::Object(_) if ir.is_tensor(ty) => {
                    passfuzz_engine::text::parse_attr(registry, ir, &val.show(ir, Some(ty)), None)
                        .ok()
                        .filter(|&attr| ir.as_dense(attr).is_some())
                }
                _ => val.to_scalar(ir, ty),
            });
        }
        Self { registry, semantics, held, shown, fuel, coverage: Coverage::default() }
    }

    /// The edited program, if the edit applies and leaves it valid and as defined as it was.
    pub fn apply(&self, base: &Program, edit: &Edit) -> Option<Program> {
        if !edit.change.subjects_exist(&base.ir) {
            return None;
        }
        let mut program = base.clone();
        self.change(&mut program, &edit.change)?;
        if edit.sweeps {
            sweep(&base.ir, &mut program.ir);
        }
        self.checked(program)
    }

    fn checked(&self, program: Program) -> Option<Program> {
        passfuzz_engine::verify(&program.ir).ok()?;
        (self.shown.is_none()
            || shown_by(&mut Oracle::new(self.semantics, self.fuel), &program) >= self.shown)
            .then_some(program)
    }

    /// The program without `ops`, whose results become arguments or constants with what they held.
    pub fn without(&self, base: &Program, ops: Vec<Op>) -> Option<Program> {
        let remove = |base: &Program, stand_in| {
            self.apply(base, &Edit { change: Change::Remove(ops.clone(), stand_in), sweeps: false })
        };
        let first = remove(base, StandIn::Argument);
        remove(first.as_ref().unwrap_or(base), StandIn::Constant).or(first)
    }

    fn change(&self, program: &mut Program, change: &Change) -> Option<()> {
        let ir = &mut program.ir;
        match *change {
            Change::Remove(ref ops, stand_in) => return self.remove(program, ops, stand_in),
            Change::Rewire(op, index, value) => {
                ir.operands(op).get(index).map(drop).map(|()| ir.set_operand(op, index, value))?
            }
            Change::Bypass(value, stand_in) => return self.replace_value(program, value, stand_in),
            Change::DropOperands(op, ref range) => {
                ir.retain_operands(op, |index| !range.contains(&index))
            }
            Change::DropResult(op, index) => return values::drop_result(ir, op, index),
            Change::CutLink(op, index) => return self.cut_link(program, op, index),
            Change::CutCallSlot(op, index) => return self.cut_call_slot(program, op, index),
            Change::Unwrap(op, region) => return self.unwrap(program, op, region),
            Change::Jump(op, successor) => return regions::jump(ir, op, successor),
            Change::Inline(call) => return functions::inline(ir, call),
            Change::DropResults(function, ref range) => {
                return self.drop_results(program, function, range.clone());
            }
            Change::Return(function, value) => return functions::return_only(ir, function, value),
            Change::DropArgument(argument) => return functions::drop_argument(program, argument),
            Change::Enter(function) => return self.enter(program, function),
            Change::Simplify(op, pattern) => {
                return (pattern.apply)(
                    &mut Rewriter::new(ir, self.registry, &self.coverage, &mut Unobserved),
                    op,
                );
            }
            Change::Become(op, def) => return mutate::become_other(ir, op, def),
            Change::SetAttr(op, ref name, value) => ir.set_attr(op, name, value),
            Change::SetInput(index, literal) => {
                let slot = program.inputs.first_mut()?.arguments.get_mut(index)?;
                *slot = Some(literal)
                    .filter(|&literal| ir.attr_type(literal) == ir.attr_type(*slot))?;
            }
            Change::Retype(from, to) => types::Substitution::Element(from, to).apply(program),
            Change::Resize(from, to) => types::Substitution::Size(from, to).apply(program),
        }
        Some(())
    }
}

impl Change {
    /// Whether what the change is about is still there.
    fn subjects_exist(&self, ir: &Ir) -> bool {
        let has_value =
            |value| ir.defining_block(value).is_some_and(|block| ir.parent_region(block).is_some());
        match *self {
            Self::Remove(ref ops, _) => ops.iter().any(|&op| ir.is_attached(op)),
            Self::Rewire(op, _, value) | Self::Return(op, value) => {
                ir.is_attached(op) && has_value(value)
            }
            Self::Bypass(value, _) | Self::DropArgument(value) => has_value(value),
            Self::DropOperands(op, _)
            | Self::DropResult(op, _)
            | Self::CutLink(op, _)
            | Self::CutCallSlot(op, _)
            | Self::Unwrap(op, _)
            | Self::Jump(op, _)
            | Self::Inline(op)
            | Self::DropResults(op, _)
            | Self::Enter(op)
            | Self::Become(op, _)
            | Self::Simplify(op, _) => ir.is_attached(op),
            Self::SetAttr(op, ..) => ir.is_attached(op) || op == ir.root(),
            Self::SetInput(..) | Self::Retype(..) | Self::Resize(..) => true,
        }
    }
}

/// Whether a program is defined on its first input, and if so whether it constrains anything there.
fn shown_by(oracle: &mut Oracle, program: &Program) -> Option<Comparison> {
    let observed = oracle.run(&program.ir, program.inputs.first()?, Mode::Possible)?.ok()?;
    Some(observed.compare(&observed))
}

/// Every result and block argument.
pub(crate) fn all_values(ir: &Ir) -> impl Iterator<Item = Value> {
    ir.all_ops().flat_map(|op| {
        ir.child_blocks(op).flat_map(|block| ir.arguments(block)).copied().chain(ir.results(op))
    })
}

fn used_symbols(ir: &Ir) -> FxHashSet<Attr> {
    ir.all_ops().flat_map(|op| referenced_symbols(ir, op)).collect()
}

/// Erases the ops and functions that had a use in `base` and have lost it. Those that were dead all
/// along stay, since dead code is sometimes what a pass gets wrong.
fn sweep(base: &Ir, ir: &mut Ir) {
    let mut was_dead = EntitySet::new();
    base.all_ops().filter(|&op| !base.has_used_results(op)).for_each(|op| _ = was_dead.insert(op));
    for op in ir.post_order(ir.root()).into_iter().rev() {
        let is_dead = ir.is_attached(op) && !ir.results(op).is_empty() && !ir.has_used_results(op);
        if is_dead && !was_dead.contains(op) && is_removable(ir, op) {
            ir.erase(op);
        }
    }
    let (before, after) = (used_symbols(base), used_symbols(ir));
    let is_orphan = |&op: &Op| {
        ir.has_trait(op, Traits::FUNCTION)
            && ir
                .symbol_name(op)
                .is_some_and(|name| before.contains(&name) && !after.contains(&name))
    };
    for op in ir.top_level_ops().filter(is_orphan).collect::<Vec<_>>() {
        ir.erase(op);
    }
}
