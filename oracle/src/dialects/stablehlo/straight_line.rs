//! Blocks whose ops on single elements run on plain bits.
//!
//! A comparator, a reducer or a loop's body runs many times, and making a tensor for each of its
//! values takes ten times as long as the arithmetic. This tracks no freedom, so it serves only runs
//! that make one legal choice.

use std::cell::RefCell;

use passfuzz_engine::dialects::func;
use passfuzz_engine::dialects::stablehlo::*;
use passfuzz_engine::tensor::{self, Binary, Tensor, Unary, convert_element};
use rustc_hash::FxHashMap;

use super::elementwise::{function, operator};
use crate::prelude::*;

/// Calls that are nested deeper than this are not inlined, which also ends recursion.
const MOST_NESTED_CALLS: usize = 8;

/// Calls are not inlined into a block that has this many ops already.
const MOST_OPS: u64 = 1 << 12;

enum Kernel {
    Unary(Unary),
    Binary(Binary),
    Compare(tensor::Comparison, bool),
    Convert(ScalarType),
    Select,
}

struct Instruction {
    kernel: Kernel,
    /// The type of the first operand.
    element: ScalarType,
    operands: [usize; 3],
    result: usize,
}

/// A tensor of rank 0, and the slot for its element.
type Scalar = (Value, ScalarType, usize);

/// An op that is left to the interpreter.
struct Interpreted {
    op: Op,
    /// How many instructions come before it.
    position: usize,
    reads: List<Scalar>,
    writes: List<Scalar>,
}

/// Only tensors of rank 0 have slots. The machine holds all other values, as usual.
#[derive(Default)]
pub(super) struct StraightLine {
    /// The arguments come first. Constants and captured values are filled in once.
    slots: RefCell<Vec<u64>>,
    instructions: Vec<Instruction>,
    interpreted: Vec<Interpreted>,
    results: List<(ScalarType, usize)>,
    fuel: u64,
}

/// The element type of a tensor of rank 0.
pub(super) fn scalar_type(ir: &Ir, value: Value) -> Option<ScalarType> {
    shape_of(ir, value).filter(|shape| shape.is_empty()).and(number_type(ir, value))
}

/// The element of a tensor of rank 0, unless it is undecided.
pub(super) fn bits_of(val: &Val) -> Option<u64> {
    val.as_object::<TensorValue>()?.decided()?.bits().first().copied()
}

pub(super) fn scalar(op: Op, element: ScalarType, bits: u64) -> Step<Val> {
    Tensor::splat(element, &[], bits).or_stop(op).map(Val::from)
}

fn kernel(ir: &Ir, op: Op) -> Option<Kernel> {
    let (def, result) = (ir.def(op), scalar_type(ir, ir.results(op).get(0)?)?);
    match (function(def), operator(def)) {
        (Some(function), _) => Some(Kernel::Unary(function)),
        (_, Some(operator)) => Some(Kernel::Binary(operator)),
        _ if def == &COMPARE => Some(Kernel::Compare(comparison(ir, op).0, comparison(ir, op).1)),
        _ if def == &CONVERT => Some(Kernel::Convert(result)),
        _ => (def == &SELECT).then_some(Kernel::Select),
    }
}

/// The slot of each value of one block, or of one call of it.
type Places = FxHashMap<Value, usize>;

impl StraightLine {
    /// `None` unless all that `block` takes, computes and gives are single elements.
    pub fn compile(machine: &mut Machine, block: Block) -> Option<Self> {
        let ir = machine.ir;
        let mut ends = ir.arguments(block).iter().chain(ir.operands(ir.terminator(block)));
        ends.all(|&value| scalar_type(ir, value).is_some()).then_some(())?;
        Self::compile_mixed(machine, block).filter(|compiled| compiled.interpreted.is_empty())
    }

    /// `None` if `block` captures an element that is undecided.
    pub fn compile_mixed(machine: &mut Machine, block: Block) -> Option<Self> {
        let (ir, mut compiled, places) = (machine.ir, Self::default(), &mut Places::default());
        compiled.define(ir, ir.arguments(block).iter().copied(), places);
        let terminator = ir.terminator(block);
        for op in ir.ops(block).filter(|&op| op != terminator) {
            let (instructions, fuel) = (compiled.instructions.len(), compiled.fuel);
            if compiled.add(machine, op, places, 0).is_none() {
                compiled.instructions.truncate(instructions);
                compiled.fuel = fuel;
                let own = ir.inputs(op).filter(|&value| ir.defining_block(value) == Some(block));
                let reads = compiled.read(machine, own, places)?;
                let writes = compiled.define(ir, ir.results(op), places);
                compiled.interpreted.push(Interpreted {
                    op,
                    position: instructions,
                    reads,
                    writes,
                });
            }
        }
        let results = compiled.read(machine, ir.operands(terminator).iter().copied(), places)?;
        compiled.results = results.into_iter().map(|(_, element, slot)| (element, slot)).collect();
        compiled.fuel += 1;
        Some(compiled)
    }

    fn new_slot(&mut self, bits: u64) -> usize {
        self.slots.get_mut().push(bits);
        self.slots.get_mut().len() - 1
    }

    /// Gives a new slot to each scalar among `values`.
    fn define(
        &mut self,
        ir: &Ir,
        values: impl Iterator<Item = Value>,
        places: &mut Places,
    ) -> List<Scalar> {
        let define = |value| {
            let (element, slot) = (scalar_type(ir, value)?, self.new_slot(0));
            places.insert(value, slot);
            Some((value, element, slot))
        };
        values.filter_map(define).collect()
    }

    /// Finds each scalar among `values`. One that has no slot yet is captured.
    fn read(
        &mut self,
        machine: &Machine,
        values: impl Iterator<Item = Value>,
        places: &Places,
    ) -> Option<List<Scalar>> {
        let scalars = values.filter_map(|value| Some((value, scalar_type(machine.ir, value)?)));
        let find = |(value, element)| match places.get(&value) {
            Some(&slot) => Some((value, element, slot)),
            None => Some((value, element, self.new_slot(bits_of(machine.get(value))?))),
        };
        scalars.map(find).collect()
    }

    /// Adds the instructions for `op`, if it needs no interpreter.
    fn add(
        &mut self,
        machine: &mut Machine,
        op: Op,
        places: &mut Places,
        depth: usize,
    ) -> Option<()> {
        let ir = machine.ir;
        let inputs = self.read(machine, ir.operands(op).iter().copied(), places)?;
        let is_plain = ir.results(op).all(|result| scalar_type(ir, result).is_some());
        (is_plain && inputs.len() == ir.operands(op).len() && ir.other_attrs(op).is_none())
            .then_some(())?;
        self.fuel += 1;
        let outputs = if ir.is(op, &CONSTANT) {
            let bits = *ir.as_dense(ir.constant(ir.result(op, 0))?)?.1.first()?;
            List::from_elem(self.new_slot(bits), 1)
        } else if ir.is(op, &func::CALL) {
            self.inline(machine, op, &inputs, depth + 1)?
        } else {
            let (kernel, result) = (kernel(ir, op)?, self.new_slot(0));
            let operands =
                std::array::from_fn(|index| inputs.get(index).map_or(0, |input| input.2));
            self.instructions.push(Instruction {
                kernel,
                element: inputs.first()?.1,
                operands,
                result,
            });
            List::from_elem(result, 1)
        };
        places.extend(ir.results(op).zip(outputs));
        Some(())
    }

    fn inline(
        &mut self,
        machine: &mut Machine,
        call: Op,
        inputs: &[Scalar],
        depth: usize,
    ) -> Option<List<usize>> {
        (depth <= MOST_NESTED_CALLS && self.fuel < MOST_OPS).then_some(())?;
        let ir = machine.ir;
        let callee = machine.lookup(call, ir.attr(call, "callee")).ok()?;
        let body = ir.single_block(ir.is(callee, &func::FUNC).then(|| ir.region(callee, 0))?)?;
        let exit = ir.last_op(body).filter(|&op| ir.is(op, &func::RETURN) || ir.is(op, &RETURN))?;
        let places = &mut ir
            .arguments(body)
            .iter()
            .copied()
            .zip(inputs.iter().map(|input| input.2))
            .collect();
        for op in ir.ops(body).filter(|&op| op != exit) {
            self.add(machine, op, places, depth)?;
        }
        self.fuel += 1;
        ir.operands(exit).iter().map(|value| places.get(value).copied()).collect()
    }

    /// What the instructions of one run cost: as much as interpreting their ops would.
    pub fn fuel(&self) -> u64 {
        self.fuel
    }

    /// The type and the bits of each result of a block from [`Self::compile`].
    pub fn run(
        &self,
        arguments: impl Iterator<Item = u64>,
    ) -> impl Iterator<Item = (ScalarType, u64)> {
        let mut slots = self.slots.borrow_mut();
        slots.iter_mut().zip(arguments).for_each(|(slot, bits)| *slot = bits);
        execute(&self.instructions, &mut slots);
        self.results.iter().map(move |&(element, slot)| (element, slots[slot]))
    }

    /// Runs a block of `owner` on the bits of its scalar arguments, and gives those of its scalar results.
    pub fn run_mixed(
        &mut self,
        machine: &mut Machine,
        owner: Op,
        arguments: &[u64],
    ) -> Step<impl Iterator<Item = u64>> {
        machine.spend(owner, self.fuel)?;
        let (slots, mut done) = (self.slots.get_mut(), 0);
        slots[..arguments.len()].copy_from_slice(arguments);
        for &Interpreted { op, position, ref reads, ref writes } in &self.interpreted {
            execute(&self.instructions[std::mem::replace(&mut done, position)..position], slots);
            for &(value, element, slot) in reads {
                machine.set(value, scalar(op, element, slots[slot])?);
            }
            machine.nested(owner, |machine| machine.execute(op))?;
            for &(value, _, slot) in writes {
                let undecided = || StopKind::Undecided.at(op, "a result that a loop goes on with");
                slots[slot] = bits_of(machine.get(value)).map_or_else(undecided, Ok)?;
            }
        }
        execute(&self.instructions[done..], slots);
        Ok(self.results.iter().map(move |&(_, slot)| slots[slot]))
    }
}

fn execute(instructions: &[Instruction], slots: &mut [u64]) {
    for &Instruction { ref kernel, element, operands: [a, b, c], result } in instructions {
        slots[result] = match *kernel {
            Kernel::Unary(function) => function.apply(element, slots[a]),
            Kernel::Binary(operator) => operator.apply(element, slots[a], slots[b]),
            Kernel::Compare(direction, is_total) => {
                direction.apply(element, slots[a], slots[b], is_total).into()
            }
            Kernel::Convert(to) => convert_element(element, to, slots[a]),
            Kernel::Select => slots[if slots[a] == 1 { b } else { c }],
        };
    }
}
