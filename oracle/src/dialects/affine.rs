//! Affine maps over 64-bit indices.

use passfuzz_engine::dialects::affine::*;

use super::arith::not_computed;
use crate::prelude::*;

pub(super) fn register(semantics: &mut Semantics) {
    semantics.op(&APPLY, |machine, op| apply(machine, op, Int::min_signed));
    semantics.op(&MIN, |machine, op| apply(machine, op, Int::min_signed));
    semantics.op(&MAX, |machine, op| apply(machine, op, Int::max_signed));
}

/// Evaluates every result of the op's map, and gives the one that `choose` leaves.
fn apply(machine: &mut Machine, op: Op, choose: fn(Int, Int) -> Int) -> Step {
    let map = map_of(machine.ir, op);
    let mut chosen = evaluate(machine, op, map, &map.results[0])?;
    for result in &map.results[1..] {
        chosen = match (chosen, evaluate(machine, op, map, result)?) {
            (Val::Int(a), Val::Int(b)) => Val::Int(choose(a, b)),
            (a, b) => not_computed(machine, op, [&a, &b])?,
        };
    }
    // Simplifying `d0 - d0` or `d0 * 0` drops an operand, and composing maps may keep one that is not
    // needed. So poison in an operand that the map does not read leaves the result open.
    let has_poison =
        machine.ir.operands(op).iter().any(|&value| machine.get(value).as_int().is_none());
    let is_open = has_poison && machine.state.mode == Mode::Possible && chosen.as_int().is_some();
    machine.give(op, if is_open { Val::Undecided } else { chosen })
}

fn evaluate(machine: &Machine, op: Op, map: &AffineMap, expression: &AffineExpr) -> Step<Val> {
    let (operator, sides) = match *expression {
        AffineExpr::Constant(value) => return Ok(Val::Int(Int::from_signed(64, value.into()))),
        AffineExpr::Dim(index) => return Ok(machine.operand(op, index as usize).clone()),
        AffineExpr::Symbol(index) => {
            return Ok(machine.operand(op, (map.dims + index) as usize).clone());
        }
        AffineExpr::Binary(operator, ref sides) => (operator, sides),
    };
    let (a, b) =
        match (evaluate(machine, op, map, &sides.0)?, evaluate(machine, op, map, &sides.1)?) {
            (Val::Int(a), Val::Int(b)) => (a, b),
            (a, b) => return not_computed(machine, op, [&a, &b]),
        };
    let result = match operator {
        AffineOperator::Add => a.checked_signed(b, i128::checked_add),
        AffineOperator::Sub => a.checked_signed(b, i128::checked_sub),
        AffineOperator::Mul => a.checked_signed(b, i128::checked_mul),
        _ if b.signed() <= 0 => return Ok(Val::Poison),
        AffineOperator::FloorDiv => a.div_floor_signed(b),
        AffineOperator::CeilDiv => a.div_ceil_signed(b),
        AffineOperator::Mod => a.checked_signed(b, i128::checked_rem_euclid),
    };
    result.map_or_else(
        || StopKind::Contested.at(op, "signed overflow"),
        |result| Ok(Val::Int(result)),
    )
}
