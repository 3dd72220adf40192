//! Removing definitions, and finding stand-ins for their values.

use passfuzz_engine::define::{RegionKind, Traits};
use passfuzz_engine::ir::{Attr, Definition, Ir, List, Op, Position, Value};
use passfuzz_oracle::find_entry;

use super::{Editor, StandIn};
use crate::{Choices, Program};

/// How many values above an op are considered as stand-ins.
const REACH: usize = 200;

/// Values that `op` may use without any question of dominance: those above it in its block, that
/// block's arguments, and so on outwards. The nearest come first.
pub(crate) fn values_above(ir: &Ir, op: Op) -> impl Iterator<Item = Value> {
    let levels = ir
        .ancestors(op)
        .take_while(move |&level| level == op || !ir.has_trait(level, Traits::ISOLATED));
    levels.filter_map(|level| Some((level, ir.parent_block(level)?))).flat_map(
        move |(level, block)| {
            let above =
                std::iter::successors(ir.previous_op(level), |&op| ir.previous_op(op)).take(REACH);
            let entry = ir
                .parent_region(block)
                .and_then(|region| ir.entry_block(region))
                .filter(|&entry| entry != block);
            let arguments =
                std::iter::once(block).chain(entry).flat_map(|block| ir.arguments(block)).copied();
            above.flat_map(|op| ir.results(op)).chain(arguments)
        },
    )
}

/// Drops an unused result, with the operand at the same position of each terminator inside.
pub(super) fn drop_result(ir: &mut Ir, op: Op, index: usize) -> Option<()> {
    ir.results(op).get(index).filter(|&result| !ir.is_used(result))?;
    for exit in ir.child_blocks(op).filter_map(|block| ir.last_op(block)).collect::<List<_>>() {
        if ir.successors(exit).len() == 0 {
            ir.retain_operands(exit, |position| position != index);
        }
    }
    ir.change_results(op, |position| position != index, &[]);
    Some(())
}

impl Editor<'_> {
    pub(super) fn remove(
        &self,
        program: &mut Program,
        ops: &[Op],
        stand_in: StandIn,
    ) -> Option<()> {
        // From the bottom, so that ops that only feed each other need no stand-ins.
        for &op in ops.iter().rev() {
            if !program.ir.is_attached(op) {
                continue;
            }
            let replaced = program
                .ir
                .results(op)
                .try_for_each(|result| self.replace_value(program, result, stand_in));
            match replaced {
                Some(()) => program.ir.erase(op),
                None if ops.len() == 1 => return None,
                None => {}
            }
        }
        Some(())
    }

    /// Takes away all uses of `value`.
    pub(super) fn replace_value(
        &self,
        program: &mut Program,
        value: Value,
        stand_in: StandIn,
    ) -> Option<()> {
        if !program.ir.is_used(value) {
            return Some(());
        }
        let (ty, ir) = (program.ir.type_of(value), &mut program.ir);
        if self.semantics.literal_type(ir, ty).is_none()
            && !matches!(stand_in, StandIn::Earlier(_) | StandIn::Nearest)
        {
            // Such as a control token: those who wait for it can simply stop waiting.
            for user in ir.users(value).collect::<List<_>>() {
                let operands = List::from(ir.operands(user));
                ir.retain_operands(user, |index| operands[index] != value);
            }
            return Some(());
        }
        let new = self.stand_in(program, value, stand_in)?;
        program.ir.replace_uses(value, new);
        Some(())
    }

    pub(super) fn stand_in(
        &self,
        program: &mut Program,
        value: Value,
        stand_in: StandIn,
    ) -> Option<Value> {
        let (ty, ir) = (program.ir.type_of(value), &mut program.ir);
        let (place, operands) = match ir.definition(value) {
            Definition::Result(op, _) => (op, ir.inputs(op).take(REACH).collect()),
            Definition::Argument(block, _) => (ir.first_op(block)?, List::new()),
        };
        match stand_in {
            StandIn::Earlier(nth) => {
                let candidates = operands.into_iter().chain(values_above(ir, place));
                candidates.filter(|&other| other != value && ir.type_of(other) == ty).nth(nth)
            }
            StandIn::Nearest => {
                values_above(ir, place).find(|&other| other != value && ir.type_of(other) == ty)
            }
            StandIn::Constant => {
                let state =
                    self.registry.constant(ir, ir.def(place), self.literal(ir, value)?, ty)?;
                // A graph holds only its own kind of node, so the constant goes above it.
                let is_in_graph = |op| {
                    let region = ir.parent_block(op).and_then(|block| ir.parent_region(block));
                    region.is_some_and(|region| ir.region_kind(region) == RegionKind::SortedGraph)
                };
                let place = ir.ancestors(place).find(|&op| !is_in_graph(op))?;
                Some(ir.create_value(Position::Before(place), state))
            }
            StandIn::Argument => {
                let literal = self.literal(ir, value)?;
                let (function, types) = find_entry(ir, program.inputs.first()?.entry)?;
                (ir.enclosing_function(place) == Some(function)
                    && ir.attr(function, "arg_attrs").is_none())
                .then_some(())?;
                let signature =
                    ir.function_type(&[types, &[ty]].concat(), ir.signature(function)?.1);
                ir.set_attr(function, "function_type", Some(ir.type_attr(signature)));
                program.inputs.iter_mut().for_each(|input| input.arguments.push(literal));
                Some(ir.add_argument(ir.body(function, 0), ty))
            }
        }
    }

    /// What `value` held, or anything of its type if it was never computed.
    pub(super) fn literal(&self, ir: &Ir, value: Value) -> Option<Attr> {
        let ty = self.semantics.literal_type(ir, ir.type_of(value))?;
        let fits = |&held: &Attr| {
            ir.attr_type(held).is_some_and(|found| {
                found == ty || ir.is_tensor(ty) && ir.static_shape(ty).is_none()
            })
        };
        self.held[value].filter(fits).or_else(|| Choices::new(1).literal(ir, ty, true))
    }
}
