//! Open conversions, and the one unknown op that has a meaning.

use passfuzz_engine::dialects::builtin::*;

use crate::prelude::*;

/// Logs its operands and gives a fixed function of them, like a call of a function with no body.
pub const OPAQUE_OP: &str = "passfuzz.opaque";

pub(super) fn register(semantics: &mut Semantics) {
    semantics.op(&MODULE, |_, _| Ok(()));
    // Only a cast that converts nothing has a meaning.
    semantics.op(&UNREALIZED_CAST, |machine, op| {
        if machine.ir.operand_types(op) != machine.ir.result_types(op) {
            return machine.unsupported_types(op);
        }
        machine.give_all(op, machine.get_all(machine.ir.operands(op)))
    });
    semantics.unknown_op(OPAQUE_OP, |machine, op| {
        let (ir, arguments) = (machine.ir, machine.get_all(machine.ir.operands(op)));
        let results =
            machine.opaque(op, ir.string_attr(OPAQUE_OP), arguments, &ir.result_types(op))?;
        machine.give_all(op, results)
    });
}
