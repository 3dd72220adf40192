//! Poison and unreachable code.

use passfuzz_engine::dialects::ub::*;

use crate::prelude::*;

pub(super) fn register(semantics: &mut Semantics) {
    semantics.op(&POISON, |machine, op| match machine.ir.attr(op, "value") {
        None => machine.give(op, Val::Poison),
        Some(_) => StopKind::Unsupported.at(op, "partial poison"),
    });
    semantics.branch(&UNREACHABLE, |_, op| StopKind::UndefinedBehaviour.at(op, "it was reached"));
}
