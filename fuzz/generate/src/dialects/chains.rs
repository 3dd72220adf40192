//! Ops that follow a related op, as most algebraic rewrites need two or three of those in a row.

use passfuzz_engine::dialects::arith::Operator::*;
use passfuzz_engine::dialects::arith::*;
use passfuzz_engine::dialects::index;

use super::arith::{any_float, any_int, binary, binary_on, compare_with, leaf, partner};
use crate::prelude::*;

pub const PRODUCTIONS: &[Production] = productions! {
    6, [ADDI, SUBI, MULI] => int_chain;
    2, [DIVSI, DIVUI, SHLI, SHRSI, SHRUI, ANDI, ORI, XORI, MAXSI, MINUI] => int_chain;
    2, [index::ADD, index::SUB, index::MUL, index::MAXS] => int_chain;
    2, [ADDF, SUBF, MULF, DIVF, MAXIMUMF, MINNUMF] => float_chain;
};

/// Operators that repeat, undo or absorb one another.
const KIN: [&[Operator]; 5] = [
    &[Add, Sub],
    &[Mul, Mul, Mul, DivS, DivU, CeilDivS, CeilDivU, FloorDivS, RemS, RemU],
    &[Shl, Shl, ShrS, ShrU],
    &[And, Or, Xor],
    &[MaxS, MaxU, MinS, MinU],
];

static FLOAT_KIN: [&[&OpDef]; 3] =
    [&[&ADDF, &SUBF], &[&MULF, &DIVF, &REMF], &[&MAXIMUMF, &MINIMUMF, &MAXNUMF, &MINNUMF]];

fn relative(g: &mut Generator, def: &'static OpDef) -> Option<&'static OpDef> {
    let Some(operator) = Operator::of(def) else {
        return Some(g.choices.pick(FLOAT_KIN.iter().find(|kin| kin.contains(&def))?));
    };
    let kin = KIN.iter().find(|kin| kin.contains(&operator))?;
    Some(g.choices.pick(kin).def(def == operator.def(true)))
}

/// Adds `def` on `first`, then one or two ops on the result that share an operand with it or, like
/// it, have a constant. The last is sometimes a comparison.
fn chain(g: &mut Generator, def: &'static OpDef, first: Value) -> Option<()> {
    let mut last = binary_on(g, def, first)?;
    let ty = g.ir.type_of(first);
    for _ in 0..g.choices.pick(&[1, 1, 1, 2]) {
        let shared = List::from(g.ir.operands(g.ir.defining_op(last)?));
        if g.choices.chance(15) {
            let comparison = if def.dialect() == "index" {
                &index::CMP
            } else if ty.float_kind().is_some() {
                &CMPF
            } else {
                &CMPI
            };
            compare_with(g, comparison, last);
            break;
        }
        let other = match g.choices.below(10) {
            0..=3 => Some(shared[1]),
            4 => Some(shared[0]),
            5..=8 if g.ir.constant(shared[1]).is_some() => leaf(g, ty),
            _ => partner(g, last),
        }?;
        let next = if g.choices.chance(35) { def } else { relative(g, def)? };
        let (lhs, rhs) = if g.choices.chance(15) { (other, last) } else { (last, other) };
        let Some(result) = binary(g, next, lhs, rhs) else { break };
        last = result;
    }
    Some(())
}

fn int_chain(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let is_index = def.dialect() == "index";
    let first = if is_index { super::index::any_index(g) } else { any_int(g) }?;
    chain(g, def, first)
}

fn float_chain(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let first = any_float(g)?;
    chain(g, def, first)
}
