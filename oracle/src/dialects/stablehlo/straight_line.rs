//! Regions of elementwise ops on single elements, run on plain bits.
//!
//! A comparator or a reducer runs once for each element or more, and making a tensor for each of
//! its values takes ten times as long as the arithmetic. This tracks no freedom, so it serves only
//! runs that make one legal choice.

use std::cell::RefCell;

use passfuzz_engine::dialects::stablehlo::*;
use passfuzz_engine::tensor::{self, Binary, Unary, convert_element};
use rustc_hash::FxHashMap;

use super::elementwise::{function, operator};
use crate::prelude::*;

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

pub(super) struct StraightLine {
    /// The arguments come first. Constants and captured values are filled in once.
    slots: RefCell<Vec<u64>>,
    instructions: Vec<Instruction>,
    results: List<(ScalarType, usize)>,
}

/// The element type of a tensor of rank 0.
fn scalar_type(ir: &Ir, value: Value) -> Option<ScalarType> {
    shape_of(ir, value).filter(|shape| shape.is_empty()).and(number_type(ir, value))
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

impl StraightLine {
    /// `None` if `block` holds any other op.
    pub fn compile(machine: &Machine, block: Block) -> Option<Self> {
        let (ir, mut slots) = (machine.ir, vec![0; machine.ir.arguments(block).len()]);
        let mut places: FxHashMap<Value, usize> =
            ir.arguments(block).iter().copied().zip(0..).collect();
        let mut place = |value: Value| {
            scalar_type(ir, value)?;
            if let Some(&known) = places.get(&value) {
                return Some(known);
            }
            slots.push(match ir.constant(value) {
                Some(constant) => *ir.as_dense(constant)?.1.first()?,
                None if ir.defining_block(value) == Some(block) => 0,
                None => *machine.get(value).to_tensor()?.nominal().bits().first()?,
            });
            places.insert(value, slots.len() - 1);
            Some(slots.len() - 1)
        };
        let mut instructions = Vec::new();
        for op in ir.ops(block).filter(|&op| !ir.is(op, &CONSTANT) && !ir.is(op, &RETURN)) {
            let (kernel, mut operands) = (kernel(ir, op)?, [0; 3]);
            for (slot, &operand) in operands.iter_mut().zip(ir.operands(op)) {
                *slot = place(operand)?;
            }
            let (element, result) = (scalar_type(ir, ir.operand(op, 0))?, place(ir.result(op, 0))?);
            instructions.push(Instruction { kernel, element, operands, result });
        }
        let returned = ir.operands(ir.terminator(block)).iter();
        let results = returned
            .map(|&value| scalar_type(ir, value).zip(place(value)))
            .collect::<Option<_>>()?;
        Some(Self { slots: RefCell::new(slots), instructions, results })
    }

    /// What one run costs: as much as interpreting the region would.
    pub fn fuel(&self) -> u64 {
        self.instructions.len() as u64 + 1
    }

    /// The type and the bits of each result.
    pub fn run(
        &self,
        arguments: impl Iterator<Item = u64>,
    ) -> impl Iterator<Item = (ScalarType, u64)> {
        let mut slots = self.slots.borrow_mut();
        slots.iter_mut().zip(arguments).for_each(|(slot, bits)| *slot = bits);
        for &Instruction { ref kernel, element, operands: [a, b, c], result } in &self.instructions
        {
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
        self.results.iter().map(move |&(element, slot)| (element, slots[slot]))
    }
}
