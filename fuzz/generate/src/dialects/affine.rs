//! Statements of the `affine` dialect.

use passfuzz_engine::dialects::affine::*;

use super::index::any_index;
use crate::prelude::*;

pub const PRODUCTIONS: &[Production] = productions! {
    5, [APPLY] => map_op;
    3, [MIN, MAX] => map_op;
};

fn map_op(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let (dims, symbols) = g.choices.pick(&[(1, 0), (0, 1), (1, 1), (2, 0), (0, 2), (2, 1)]);
    let operands: List<_> = (0..dims + symbols).map(|_| any_index(g)).collect::<Option<_>>()?;
    let count = if def == &APPLY { 1 } else { g.choices.pick(&[1, 2, 2, 2, 3]) };
    let depth = g.choices.pick(&[1, 1, 2, 3]);
    let results = (0..count).map(|_| expression(&mut g.choices, dims, symbols, depth)).collect();
    let map = g.ir.affine_map_attr(AffineMap { dims, symbols, results });
    g.emit(OpState::new(def).operands(&operands).result(Type::INDEX).attr("map", map))?;
    // Tiling a loop nest leaves affine ops that feed each other.
    if g.has_room() && g.choices.chance(35) {
        let next = g.choices.pick(PRODUCTIONS).op;
        map_op(g, next);
    }
    Some(())
}

/// Splits an index into a quotient and a remainder and puts those together again, as tiling and
/// flattening do. The numbers match often, but not always.
fn regrouped(choices: &mut Choices, index: AffineExpr, symbols: u32) -> AffineExpr {
    use AffineOperator::*;
    let mut size = || match choices.below(3) {
        0 if symbols > 0 => AffineExpr::Symbol(choices.below(symbols as usize) as u32),
        _ => AffineExpr::Constant(choices.pick(&[2, 3, 4, 4, 8])),
    };
    let sizes = [size(), size()];
    let mut by = |operators: &[AffineOperator], lhs| {
        let size = sizes[usize::from(choices.chance(25))].clone();
        AffineExpr::binary(choices.pick(operators), lhs, size)
    };
    let quotient = by(&[FloorDiv, FloorDiv, CeilDiv], index.clone());
    let (rounded, remainder) = (by(&[Mul], quotient), by(&[Mod], index.clone()));
    let sums = [
        AffineExpr::binary(Sub, index, rounded.clone()),
        AffineExpr::binary(Add, rounded, remainder),
    ];
    let splits = sums.clone().map(|sum| by(&[FloorDiv, CeilDiv, Mod], sum));
    choices.pick_from(sums.into_iter().chain(splits)).expect("there are four")
}

fn expression(choices: &mut Choices, dims: u32, symbols: u32, depth: u32) -> AffineExpr {
    use AffineOperator::*;
    if depth == 0 || choices.chance(30) {
        return match choices.below((dims + symbols) as usize) as u32 {
            _ if choices.chance(20) => AffineExpr::Constant(choices.between(-9, 16)),
            index if index < dims => AffineExpr::Dim(index),
            index => AffineExpr::Symbol(index - dims),
        };
    }
    let operator = choices.pick(&[Add, Add, Sub, Mul, Mul, FloorDiv, CeilDiv, Mod]);
    let lhs = expression(choices, dims, symbols, depth - 1);
    if choices.chance(12) {
        return regrouped(choices, lhs, symbols);
    }
    let rhs = match operator {
        Add | Sub => expression(choices, dims, symbols, depth - 1),
        _ if symbols > 0 && choices.chance(20) => {
            AffineExpr::Symbol(choices.below(symbols as usize) as u32)
        }
        Mul => AffineExpr::Constant(choices.between(-4, 8)),
        _ => AffineExpr::Constant(choices.pick(&[1, 2, 2, 3, 4, 4, 6, 8])),
    };
    AffineExpr::binary(operator, lhs, rhs)
}
