//! Control flow, calls and tuples. These pass on values of any kind.

use std::hash::BuildHasher;

use passfuzz_engine::dialects::stablehlo::*;

use crate::prelude::*;

#[derive(Debug)]
pub struct Tuple(pub List<Val>);

impl Object for Tuple {
    fn compare(&self, new: &Val) -> Comparison {
        match new.as_object::<Self>().filter(|new| new.0.len() == self.0.len()) {
            Some(new) => self
                .0
                .iter()
                .zip(&new.0)
                .map(|(old, new)| old.compare(new))
                .max()
                .unwrap_or(Comparison::Unconstrained),
            None => Comparison::Differs,
        }
    }

    fn digest(&self) -> Option<u64> {
        let digests: Vec<u64> = self.0.iter().map(Val::digest).collect::<Option<_>>()?;
        Some(rustc_hash::FxBuildHasher.hash_one(digests))
    }

    fn show(&self, context: &Context, ty: Option<Type>) -> String {
        let types = ty.and_then(|ty| tuple_members(context, ty)).unwrap_or_default();
        let show = |(index, member): (usize, &Val)| member.show(context, types.get(index).copied());
        format!("[{}]", self.0.iter().enumerate().map(show).collect::<Vec<_>>().join(", "))
    }
}

pub(super) fn register(semantics: &mut Semantics) {
    semantics.exit(&RETURN);
    semantics.op(&IF, |machine, op| {
        let is_true = selector(machine, op, machine.ir.operand(op, 0))? != 0;
        run_branch(machine, op, usize::from(!is_true))
    });
    semantics.op(&CASE, |machine, op| {
        let (index, last) =
            (selector(machine, op, machine.ir.operand(op, 0))?, machine.ir.regions(op).len() - 1);
        run_branch(machine, op, usize::try_from(index).map_or(last, |index| index.min(last)))
    });
    semantics.op(&WHILE, super::loops::run_while);
    semantics.op(&COMPOSITE, |machine, op| {
        let function = machine.lookup(op, machine.ir.attr(op, "decomposition"))?;
        let results = machine.call(op, function, machine.get_all(machine.ir.operands(op)))?;
        machine.give_all(op, results)
    });
    semantics.op(&OPTIMIZATION_BARRIER, |machine, op| {
        machine.give_all(op, machine.get_all(machine.ir.operands(op)))
    });
    semantics.op(&TUPLE, |machine, op| {
        machine.give(op, Val::object(Tuple(machine.get_all(machine.ir.operands(op)))))
    });
    semantics.op(&GET_TUPLE_ELEMENT, |machine, op| {
        let index = int(machine.ir, op, "index").or_stop(op)? as usize;
        let member =
            machine.operand(op, 0).as_object::<Tuple>().and_then(|tuple| tuple.0.get(index));
        machine.give(op, member.cloned().unwrap_or(Val::Undecided))
    });
}

pub(super) fn selector(machine: &Machine, op: Op, value: Value) -> Step<i64> {
    match machine.decided_ints(op, value)?[..] {
        [only] => Ok(only),
        _ => StopKind::Error.at(op, "it needs one value to decide by"),
    }
}

fn run_branch(machine: &mut Machine, op: Op, index: usize) -> Step {
    let results = machine.run_region(op, machine.ir.region(op, index), [])?;
    machine.give_all(op, results)
}
