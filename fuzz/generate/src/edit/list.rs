//! Which edits may make a program smaller, the most promising first.

use std::ops::Range;

use passfuzz_engine::define::{Arity, Port, Traits};
use passfuzz_engine::ir::{AffineExpr, Attr, AttrData, Ir, Op};
use passfuzz_engine::num::{Float, Int};

use super::size::PLAIN_TYPES;
use super::values::values_above;
use super::{Change, Edit, Editor, StandIn, all_values};
use crate::Program;

/// Edits about one op at a time are not listed for a program with more ops than this, as long as
/// coarser ones make progress.
const MOST_OPS_FOR_DETAIL: usize = 400;

/// `0..count` in one piece, then in halves, quarters and so on down to pieces of `least`.
fn pieces(count: usize, least: usize) -> impl Iterator<Item = Range<usize>> {
    let lengths = std::iter::successors(Some(count), move |&length| {
        (length > least.max(1)).then(|| length.div_ceil(2))
    });
    lengths.filter(|&length| length > 0).flat_map(move |length| {
        (0..count).step_by(length).rev().map(move |start| start..count.min(start + length))
    })
}

impl Editor<'_> {
    /// Without `is_thorough`, only the edits that usually remove ops.
    pub fn reductions(&self, program: &Program, is_thorough: bool) -> Vec<Edit> {
        let ir = &program.ir;
        let ops: Vec<Op> = ir.all_ops().collect();
        let mut changes = coarse(ir, &ops);
        if is_thorough || ops.len() <= MOST_OPS_FOR_DETAIL {
            ops.iter().rev().for_each(|&op| self.structural(ir, op, &mut changes));
        }
        let mut edits: Vec<_> =
            changes.iter().map(|change| Edit { change: change.clone(), sweeps: true }).collect();
        if is_thorough {
            // Sweeping may take the very op that shows the failure.
            edits.extend(changes.into_iter().map(|change| Edit { change, sweeps: false }));
            edits.extend(
                fine(program, &ops).into_iter().map(|change| Edit { change, sweeps: true }),
            );
        }
        edits
    }

    pub(super) fn structural(&self, ir: &Ir, op: Op, changes: &mut Vec<Change>) {
        if ir.has_trait(op, Traits::FUNCTION) {
            changes.extend([Change::Remove(vec![op], StandIn::Constant), Change::Enter(op)]);
        } else if !ir.has_trait(op, Traits::TERMINATOR) {
            let stand_ins = [
                StandIn::Earlier(0),
                StandIn::Argument,
                StandIn::Earlier(1),
                StandIn::Nearest,
                StandIn::Constant,
            ];
            let count = if ir.has_used_results(op) { stand_ins.len() } else { 1 };
            changes.extend(
                stand_ins
                    .into_iter()
                    .take(count)
                    .map(|stand_in| Change::Remove(vec![op], stand_in)),
            );
            changes.extend((0..ir.regions(op).len()).map(|region| Change::Unwrap(op, region)));
        }
        changes.extend((0..ir.links(op).len()).rev().map(|link| Change::CutLink(op, link)));
        changes.extend((0..ir.successors(op).len()).map(|successor| Change::Jump(op, successor)));
        match passfuzz_engine::analysis::referenced_symbols(ir, op).len() {
            0 => {}
            1 => changes.push(Change::Inline(op)),
            _ => changes
                .extend((0..ir.results(op).len()).rev().map(|slot| Change::CutCallSlot(op, slot))),
        }
        for &argument in ir.child_blocks(op).flat_map(|block| ir.arguments(block)) {
            if ir.is_used(argument) {
                changes.extend(
                    [StandIn::Earlier(0), StandIn::Argument]
                        .map(|stand_in| Change::Bypass(argument, stand_in)),
                );
            }
            changes.push(Change::DropArgument(argument));
        }
        let is_variadic = |ports: &[Port]| {
            ir.has_trait(op, Traits::UNKNOWN) || ports.iter().any(|port| port.arity != Arity::One)
        };
        if is_variadic(ir.def(op).operands) {
            changes.extend(
                (0..ir.operands(op).len())
                    .rev()
                    .map(|index| Change::DropOperands(op, index..index + 1)),
            );
        }
        if is_variadic(ir.def(op).results) {
            changes
                .extend((0..ir.results(op).len()).rev().map(|index| Change::DropResult(op, index)));
        }
        let patterns = self.registry.patterns().get(ir.def(op)).into_iter().flatten();
        changes.extend(patterns.map(|pattern| Change::Simplify(op, pattern)));
    }
}

/// Whole results, runs of ops, and looking at an earlier value.
fn coarse(ir: &Ir, ops: &[Op]) -> Vec<Change> {
    let mut changes = Vec::new();
    let functions: Vec<Op> =
        ir.top_level_ops().filter(|&op| ir.has_trait(op, Traits::FUNCTION)).collect();
    let is_large = ops.len() > MOST_OPS_FOR_DETAIL;
    let least = |count: usize| if is_large { count / 32 } else { 1 };
    changes.extend(
        pieces(functions.len(), least(functions.len()).max(2))
            .map(|range| Change::Remove(functions[range].to_vec(), StandIn::Constant)),
    );
    for &function in functions.iter().rev().take(if is_large { 4 } else { usize::MAX }) {
        let results = ir.signature(function).map_or(0, |signature| signature.1.len());
        changes.extend(
            pieces(results, least(results)).map(|range| Change::DropResults(function, range)),
        );
    }
    let movable: Vec<Op> = ops
        .iter()
        .copied()
        .filter(|&op| !ir.has_trait(op, Traits::TERMINATOR) && !ir.has_trait(op, Traits::FUNCTION))
        .collect();
    for range in pieces(movable.len(), least(movable.len()).max(4)).filter(|range| range.len() > 1)
    {
        changes.extend(
            [StandIn::Argument, StandIn::Constant]
                .map(|stand_in| Change::Remove(movable[range.clone()].to_vec(), stand_in)),
        );
    }
    for &function in functions.iter().filter(|_| !is_large) {
        let direct = ir
            .child_blocks(function)
            .flat_map(|block| ir.ops(block))
            .filter(|&op| !ir.has_trait(op, Traits::CONSTANT));
        let argument = ir
            .child_blocks(function)
            .take(1)
            .flat_map(|block| ir.arguments(block))
            .take(2)
            .copied();
        changes.extend(
            argument
                .chain(direct.flat_map(|op| ir.results(op)))
                .map(|value| Change::Return(function, value)),
        );
    }
    changes
}

/// Operands, types, attributes and the input.
fn fine(program: &Program, ops: &[Op]) -> Vec<Change> {
    const OTHER_OPERANDS: usize = 3;
    let (ir, mut changes) = (&program.ir, Vec::new());
    for &op in ops.iter().filter(|_| ops.len() <= MOST_OPS_FOR_DETAIL) {
        for (index, &operand) in
            ir.operands(op).iter().enumerate().filter(|(_, v)| ir.defining_op(**v).is_some())
        {
            let others = values_above(ir, op)
                .filter(|&other| other != operand && ir.type_of(other) == ir.type_of(operand));
            changes
                .extend(others.take(OTHER_OPERANDS).map(|other| Change::Rewire(op, index, other)));
        }
    }
    let mut types: Vec<_> = all_values(ir).map(|value| ir.type_of(value)).collect();
    let mut sizes: Vec<i64> =
        types.iter().flat_map(|&ty| ir.shape(ty).unwrap_or_default()).copied().collect();
    types.iter_mut().for_each(|ty| *ty = ir.element_type(*ty));
    types.sort_unstable();
    types.dedup();
    sizes.sort_unstable();
    sizes.dedup();
    for from in types.into_iter().filter(|ty| ty.is_signless_int() || ty.float_kind().is_some()) {
        let alike = PLAIN_TYPES
            .into_iter()
            .filter(|to| *to != from && to.is_signless_int() == from.is_signless_int());
        changes.extend(alike.map(|to| Change::Retype(from, to)));
    }
    changes.extend(
        sizes
            .into_iter()
            .rev()
            .flat_map(|from| (1..from.min(4)).map(move |to| Change::Resize(from, to))),
    );
    for &op in ops.iter().chain(&[ir.root()]) {
        for (name, attr) in ir.attrs(op) {
            let is_required =
                ir.def(op).attrs.iter().any(|spec| spec.name == name && spec.is_required);
            let values = (!is_required)
                .then_some(None)
                .into_iter()
                .chain(simpler(ir, attr).into_iter().map(Some));
            changes.extend(values.map(|value| Change::SetAttr(op, name.to_owned(), value)));
        }
    }
    for (index, &literal) in
        program.inputs.iter().take(1).flat_map(|input| &input.arguments).enumerate()
    {
        changes.extend(
            simpler(ir, literal).into_iter().map(|literal| Change::SetInput(index, literal)),
        );
    }
    changes
}

/// Attributes of the same type that are easier to read.
fn simpler(ir: &Ir, attr: Attr) -> Vec<Attr> {
    match *ir.attr_data(attr) {
        AttrData::Int(ty, value) => {
            let near = [0, 1, -1, 2, 3, value.signed() >> (value.width() / 2), value.signed() / 2];
            near.map(|near| ir.int_attr(ty, Int::from_signed(value.width(), near))).to_vec()
        }
        AttrData::Float(value) => [0.0, 1.0, 2.0, value.to_f64().trunc()]
            .map(|near| ir.float_attr(Float::from_f64(value.kind(), near)))
            .to_vec(),
        AttrData::Dense(ty, ref words) => {
            [0].iter().chain(words.iter().take(2)).map(|&word| ir.dense_attr(ty, &[word])).collect()
        }
        AttrData::Enum(def, flags) if def.is_flags => {
            let fewer = (0..def.cases.len())
                .map(|bit| flags & !(1 << bit))
                .filter(|&fewer| fewer != flags && fewer != 0);
            fewer.map(|fewer| ir.enum_attr(def, fewer)).collect()
        }
        AttrData::AffineMap(ref map) => {
            let variants = map.results.iter().enumerate().flat_map(|(index, result)| {
                let fewer = (map.results.len() > 1).then_some(None);
                fewer.into_iter().chain(simpler_expressions(result).into_iter().map(Some)).map(
                    move |replacement| {
                        let mut map = (**map).clone();
                        map.results.splice(index..=index, replacement);
                        ir.affine_map_attr(map)
                    },
                )
            });
            variants.collect()
        }
        _ => Vec::new(),
    }
}

/// `expression` with one operation replaced by one of its sides.
fn simpler_expressions(expression: &AffineExpr) -> Vec<AffineExpr> {
    let AffineExpr::Binary(operator, sides) = expression else { return Vec::new() };
    let left = simpler_expressions(&sides.0)
        .into_iter()
        .map(|lhs| AffineExpr::binary(*operator, lhs, sides.1.clone()));
    let right = simpler_expressions(&sides.1)
        .into_iter()
        .map(|rhs| AffineExpr::binary(*operator, sides.0.clone(), rhs));
    [sides.0.clone(), sides.1.clone()].into_iter().chain(left).chain(right).collect()
}
