//! Simplifying the maps of affine ops, and composing them.

use super::linear::Linear;
use super::{APPLY, MAX, MIN, map_of};
use crate::prelude::*;

/// Composition stops at maps with this many leaves, as it can double their size each time.
const MAX_LEAVES: usize = 48;

folders! {
    "affine.fold", "computes an affine op", [APPLY, MIN, MAX] => fold;
}

patterns! {
    "affine.identity", "replaces an op with the operand that its map gives", [APPLY, MIN, MAX] => identity;
    "affine.simplify", "normalises a map, with its constant, repeated and unused operands",
        [APPLY, MIN, MAX] => |rewriter, op| Draft::default().replace(rewriter, op, None);
    "affine.compose", "takes in the map of an affine.apply that gives an operand",
        [APPLY, MIN, MAX] => compose;
    "affine.flatten", "merges a minimum of minima, or a maximum of maxima", [MIN, MAX] => flatten;
}

/// The position of a dimension or a symbol among the operands.
fn position(map: &AffineMap, input: &AffineExpr) -> Option<usize> {
    match *input {
        AffineExpr::Dim(index) => Some(index as usize),
        AffineExpr::Symbol(index) => Some((map.dims + index) as usize),
        _ => None,
    }
}

fn for_each_leaf(expression: &mut AffineExpr, visit: &mut impl FnMut(&mut AffineExpr)) {
    match expression {
        AffineExpr::Binary(_, sides) => {
            for_each_leaf(&mut sides.0, visit);
            for_each_leaf(&mut sides.1, visit);
        }
        leaf => visit(leaf),
    }
}

/// The normal form of each result of the map of `op`, given that of each operand.
fn results_of(rewriter: &Rewriter, op: Op, inputs: &[Linear]) -> Option<Vec<Linear>> {
    let map = map_of(rewriter, op);
    let input =
        |leaf: &AffineExpr| position(map, leaf).map(|at| inputs[at].clone()).unwrap_or_default();
    map.results.iter().map(|result| Linear::of(rewriter, result, &input)).collect()
}

fn extreme(ir: &Ir, op: Op) -> fn(i64, i64) -> i64 {
    if ir.is(op, &MAX) { i64::max } else { i64::min }
}

fn fold(rewriter: &Rewriter, op: Op, operands: &[Attr]) -> Option<Folded> {
    let inputs = operands.iter().map(|&operand| rewriter.as_i64(operand).map(Linear::constant));
    let results = results_of(rewriter, op, &inputs.collect::<Option<Vec<_>>>()?)?;
    let values: List<i64> = results.iter().map(Linear::as_constant).collect::<Option<_>>()?;
    let value = values.into_iter().reduce(extreme(rewriter, op))?;
    Some(Folded::from_slice(&[rewriter.signed_attr(Type::INDEX, value)]))
}

fn identity(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let map = map_of(rewriter, op);
    let [result] = &map.results[..] else { return None };
    rewriter.forward(op, rewriter.operand(op, position(map, result)?))
}

/// The operands of a map that is being built.
#[derive(Default)]
struct Draft {
    dims: Vec<Value>,
    symbols: Vec<Value>,
}

fn index_in<T: PartialEq>(items: &mut Vec<T>, item: T) -> u32 {
    let known = items.iter().position(|known| *known == item);
    known.unwrap_or_else(|| {
        items.push(item);
        items.len() - 1
    }) as u32
}

impl Draft {
    /// The results of `op` over the operands of the draft, looking through the op `inlined`.
    fn results(&mut self, rewriter: &Rewriter, op: Op, inlined: Option<Op>) -> Option<Vec<Linear>> {
        let mut inputs = Vec::new();
        for (index, &value) in rewriter.operands(op).iter().enumerate() {
            let constant = rewriter.constant(value).and_then(|attr| rewriter.as_i64(attr));
            inputs.push(match (constant, inlined) {
                (Some(constant), _) if constant != i64::MIN => Linear::constant(constant),
                (_, Some(inner)) if rewriter.defining_op(value) == inlined => {
                    self.results(rewriter, inner, None)?.pop()?
                }
                _ if index < map_of(rewriter, op).dims as usize => {
                    Linear::term(AffineExpr::Dim(index_in(&mut self.dims, value)))
                }
                _ => Linear::term(AffineExpr::Symbol(index_in(&mut self.symbols, value))),
            });
        }
        results_of(rewriter, op, &inputs)
    }

    fn replace(mut self, rewriter: &mut Rewriter, op: Op, inlined: Option<Op>) -> Option<()> {
        let results = self.results(rewriter, op, inlined)?;
        self.finish(rewriter, op, results)
    }

    /// Gives `op` a map of `results` and the operands that they use, unless it has just that.
    fn finish(self, rewriter: &mut Rewriter, op: Op, results: Vec<Linear>) -> Option<()> {
        let mut distinct: Vec<Linear> = Vec::new();
        for result in results {
            match distinct.iter_mut().find(|known| known.terms == result.terms) {
                Some(known) => {
                    known.constant = extreme(rewriter, op)(known.constant, result.constant)
                }
                None => distinct.push(result),
            }
        }
        let mut results: Vec<_> = distinct.iter().map(Linear::expression).collect::<Option<_>>()?;
        let (mut used, mut leaves) = (Self::default(), 0);
        for result in &mut results {
            for_each_leaf(result, &mut |leaf| {
                leaves += 1;
                match leaf {
                    AffineExpr::Dim(at) => *at = index_in(&mut used.dims, self.dims[*at as usize]),
                    AffineExpr::Symbol(at) => {
                        *at = index_in(&mut used.symbols, self.symbols[*at as usize]);
                    }
                    _ => {}
                }
            });
        }
        let (dims, symbols) = (used.dims.len() as u32, used.symbols.len() as u32);
        let (map, operands) =
            (AffineMap { dims, symbols, results }, [used.dims, used.symbols].concat());
        if leaves > MAX_LEAVES || map == *map_of(rewriter, op) && operands == rewriter.operands(op)
        {
            return None;
        }
        rewriter.set_attr(op, "map", Some(rewriter.affine_map_attr(map)));
        rewriter.set_operands(op, &operands);
        Some(())
    }
}

/// Whether the map of `inner` may stand for operand `index` of `op`: a symbol takes only symbols.
fn fits_at(ir: &Ir, inner: Op, op: Op, index: usize) -> bool {
    inner != op && (index < map_of(ir, op).dims as usize || map_of(ir, inner).dims == 0)
}

fn compose(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    (0..rewriter.operands(op).len()).find_map(|index| {
        let value = rewriter.operand(op, index);
        let inner = rewriter.defined_by(value, &APPLY)?;
        let last_use = rewriter.operands(op).iter().rposition(|&operand| operand == value)?;
        fits_at(rewriter, inner, op, last_use).then_some(())?;
        Draft::default().replace(rewriter, op, Some(inner))
    })
}

fn flatten(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let map = map_of(rewriter, op);
    let (slot, inner) = map.results.iter().enumerate().find_map(|(slot, result)| {
        let index = position(map, result)?;
        let inner = rewriter.defining_op(rewriter.operand(op, index))?;
        ([&MIN, &MAX].contains(&rewriter.def(inner)) && inner != op).then_some(())?;
        let is_alike = rewriter.def(inner) == rewriter.def(op);
        guard!(
            rewriter,
            "affine.same-extreme",
            "nested ops are both minima or both maxima",
            is_alike
        )?;
        Some((slot, inner))
    })?;
    let mut draft = Draft::default();
    let mut results = draft.results(rewriter, op, None)?;
    results.splice(slot..=slot, draft.results(rewriter, inner, None)?);
    draft.finish(rewriter, op, results)
}
