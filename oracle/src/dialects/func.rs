//! Calls.

use std::hash::BuildHasher;

use passfuzz_engine::dialects::func::*;

use crate::prelude::*;

/// A function as a value.
#[derive(Debug)]
struct Function {
    symbol: Attr,
    name: String,
}

impl Object for Function {
    /// A pass may rename or merge private functions, so other names prove nothing.
    fn compare(&self, new: &Val) -> Comparison {
        let is_same = new.as_object::<Self>().is_some_and(|new| new.symbol == self.symbol);
        if is_same { Comparison::Agrees } else { Comparison::Unconstrained }
    }

    fn digest(&self) -> Option<u64> {
        Some(rustc_hash::FxBuildHasher.hash_one(&self.name))
    }

    fn show(&self, _: &Context, _: Option<Type>) -> String {
        self.name.clone()
    }
}

pub(super) fn register(semantics: &mut Semantics) {
    semantics.op(&FUNC, |_, _| Ok(()));
    semantics.exit(&RETURN);
    semantics.op(&CALL, |machine, op| call(machine, op, machine.ir.attr(op, "callee"), 0));
    semantics.op(&CONSTANT, |machine, op| {
        let symbol = machine.ir.attr(op, "value").expect("a valid constant has a value");
        machine.give(op, Val::object(Function { symbol, name: machine.ir.show_attr(symbol) }))
    });
    semantics.op(&CALL_INDIRECT, |machine, op| {
        match machine.operand(op, 0).as_object::<Function>() {
            Some(function) => call(machine, op, Some(function.symbol), 1),
            None => machine
                .decisive_int(op, 0, "the callee")
                .and_then(|_| machine.unsupported_types(op)),
        }
    });
}

fn call(machine: &mut Machine, op: Op, callee: Option<Attr>, first_argument: usize) -> Step {
    let function = machine.lookup(op, callee)?;
    let results =
        machine.call(op, function, machine.get_all(&machine.ir.operands(op)[first_argument..]))?;
    machine.give_all(op, results)
}
