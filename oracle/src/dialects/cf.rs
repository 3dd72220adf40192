//! Branches and assertions.

use passfuzz_engine::dialects::cf::*;

use crate::prelude::*;

pub(super) fn register(semantics: &mut Semantics) {
    semantics.branch(&BR, |_, _| Ok(0));
    semantics.branch(&COND_BR, |machine, op| {
        Ok(machine.decisive_int(op, 0, "the condition")?.is_zero().into())
    });
    semantics.branch(&SWITCH, |machine, op| {
        let flag = machine.decisive_int(op, 0, "the flag")?;
        let mut matches = case_values(machine.ir, op).zip(1..).filter(|(value, _)| *value == flag);
        match (matches.next(), matches.next()) {
            (_, Some(_)) => StopKind::Contested.at(op, "two cases have the same value"),
            (first, None) => Ok(first.map_or(0, |(_, successor)| successor)),
        }
    });
    semantics.op(&ASSERT, |machine, op| {
        match machine.decisive_int(op, 0, "the condition")?.is_zero() {
            true => StopKind::Error.at(
                op,
                machine.ir.string_value(op, "msg").unwrap_or_default().escape_debug().to_string(),
            ),
            false => Ok(()),
        }
    });
}
