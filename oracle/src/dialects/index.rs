//! The `index` ops mean what their `arith` twins do at 64 bits.

use passfuzz_engine::dialects::{arith, index::*};

use super::arith::constant;
use crate::prelude::*;

pub(super) fn register(semantics: &mut Semantics) {
    semantics.op(&CONSTANT, constant);
    semantics.op(&BOOL_CONSTANT, constant);
    semantics.op(&SIZEOF, |machine, op| {
        machine.give(op, Val::Int(Int::new(64, ScalarType::INDEX_WIDTH.into())))
    });
    let twins = [
        (&ADD, &arith::ADDI),
        (&SUB, &arith::SUBI),
        (&MUL, &arith::MULI),
        (&DIVS, &arith::DIVSI),
        (&DIVU, &arith::DIVUI),
        (&CEILDIVS, &arith::CEILDIVSI),
        (&CEILDIVU, &arith::CEILDIVUI),
        (&FLOORDIVS, &arith::FLOORDIVSI),
        (&REMS, &arith::REMSI),
        (&REMU, &arith::REMUI),
        (&MAXS, &arith::MAXSI),
        (&MAXU, &arith::MAXUI),
        (&MINS, &arith::MINSI),
        (&MINU, &arith::MINUI),
        (&SHL, &arith::SHLI),
        (&SHRS, &arith::SHRSI),
        (&SHRU, &arith::SHRUI),
        (&AND, &arith::ANDI),
        (&OR, &arith::ORI),
        (&XOR, &arith::XORI),
        (&CASTS, &arith::INDEX_CAST),
        (&CASTU, &arith::INDEX_CASTUI),
        (&CMP, &arith::CMPI),
    ];
    for (def, twin) in twins {
        semantics.same_as(def, twin);
    }
}
