//! `while`. A loop that goes on for long is compiled, so that its counters need no tensors.

use super::control::selector;
use super::straight_line::{StraightLine, bits_of, scalar, scalar_type};
use crate::prelude::*;

/// Compiling takes about as long as a few iterations.
const ITERATIONS_BEFORE_COMPILING: u64 = 8;

pub(super) fn run_while(machine: &mut Machine, op: Op) -> Step {
    let ir = machine.ir;
    let mut carried = machine.get_all(ir.operands(op));
    for iteration in 0.. {
        if iteration == ITERATIONS_BEFORE_COMPILING
            && machine.state.mode == Mode::Nominal
            && let Some(compiled) = Compiled::of(machine, op, &carried)
        {
            return compiled.run(machine, op);
        }
        machine.run_region(op, ir.region(op, 0), carried.iter().cloned())?;
        if selector(machine, op, ir.operand(ir.terminator(ir.body(op, 0)), 0))? == 0 {
            break;
        }
        carried = machine.run_region(op, ir.region(op, 1), carried)?;
    }
    machine.give_all(op, carried)
}

struct Compiled {
    condition: StraightLine,
    body: StraightLine,
    /// The carried scalars. The other values are in the body's arguments.
    bits: Vec<u64>,
}

impl Compiled {
    fn of(machine: &mut Machine, op: Op, carried: &[Val]) -> Option<Self> {
        let (ir, [condition, body]) =
            (machine.ir, [0, 1].map(|region| machine.ir.body(op, region)));
        let (arguments, yielded) = (ir.arguments(body), ir.operands(ir.terminator(body)));
        let has_same_types = |values| ir.types_of(values) == ir.types_of(arguments);
        (has_same_types(ir.arguments(condition)) && has_same_types(yielded)).then_some(())?;
        scalar_type(ir, ir.operand(ir.terminator(condition), 0))?;
        let scalars =
            arguments.iter().zip(carried).filter(|pair| scalar_type(ir, *pair.0).is_some());
        let bits = scalars.map(|(_, val)| bits_of(val)).collect::<Option<_>>()?;
        machine.set_all(arguments.iter().copied(), carried.iter().cloned());
        let condition = StraightLine::compile_mixed(machine, condition)?;
        Some(Self { condition, body: StraightLine::compile_mixed(machine, body)?, bits })
    }

    fn run(mut self, machine: &mut Machine, op: Op) -> Step {
        let (ir, body) = (machine.ir, machine.ir.body(op, 1));
        let [tested, held, yielded] =
            [ir.arguments(ir.body(op, 0)), ir.arguments(body), ir.operands(ir.terminator(body))]
                .map(|values| {
                    short_list(
                        values.iter().copied().filter(|&value| scalar_type(ir, value).is_none()),
                    )
                });
        loop {
            machine.forward(&held, tested.iter().copied());
            if self.condition.run_mixed(machine, op, &self.bits)?.all(|bits| bits == 0) {
                break;
            }
            let next = short_list(self.body.run_mixed(machine, op, &self.bits)?);
            self.bits.copy_from_slice(&next);
            machine.forward(&yielded, held.iter().copied());
        }
        let scalars =
            ir.arguments(body).iter().filter_map(|&value| Some((value, scalar_type(ir, value)?)));
        for ((value, element), bits) in scalars.zip(self.bits) {
            machine.set(value, scalar(op, element, bits)?);
        }
        machine.forward(ir.arguments(body), ir.results(op));
        Ok(())
    }
}
