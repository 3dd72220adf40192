//! Edits to the arguments and results of functions and blocks, and to calls.

use std::ops::Range;

use passfuzz_engine::analysis::{SymbolTable, referenced_symbols};
use passfuzz_engine::define::{RegionKind, Traits};
use passfuzz_engine::ir::{Definition, Ir, List, Mapping, Op, Position, Type, Value};
use passfuzz_oracle::{Input, find_entry};

use super::{Editor, StandIn, regions};
use crate::Program;

/// The ops that mention `function` and so, with luck, call it.
fn callers(ir: &Ir, function: Op) -> Vec<Op> {
    let name = ir.symbol_name(function);
    ir.all_ops()
        .filter(|&op| referenced_symbols(ir, op).iter().any(|&symbol| Some(symbol) == name))
        .collect()
}

fn returns(ir: &Ir, function: Op) -> List<Op> {
    let last_ops = ir.child_blocks(function).filter_map(|block| ir.last_op(block));
    last_ops.filter(|&op| ir.successors(op).len() == 0 && !ir.operands(op).is_empty()).collect()
}

/// Attributes on arguments and results are dropped if their number changes.
fn set_signature(ir: &mut Ir, function: Op, inputs: &[Type], results: &[Type]) {
    ir.set_attr(function, "function_type", Some(ir.type_attr(ir.function_type(inputs, results))));
    for (name, count) in [("arg_attrs", inputs.len()), ("res_attrs", results.len())] {
        let kept = ir
            .attr(function, name)
            .filter(|&attrs| ir.as_array(attrs).is_some_and(|items| items.len() == count));
        ir.set_attr(function, name, kept);
    }
}

pub(super) fn signature(ir: &Ir, function: Op) -> Option<(List<Type>, List<Type>)> {
    ir.signature(function).map(|(inputs, results)| (inputs.into(), results.into()))
}

impl Editor<'_> {
    pub(super) fn drop_results(
        &self,
        program: &mut Program,
        function: Op,
        dropped: Range<usize>,
    ) -> Option<()> {
        let (inputs, results) = signature(&program.ir, function)?;
        set_signature(
            &mut program.ir,
            function,
            &inputs,
            &[results.get(..dropped.start)?, results.get(dropped.end..)?].concat(),
        );
        for exit in returns(&program.ir, function) {
            let ir = &mut program.ir;
            let sources = ir
                .operands(exit)
                .iter()
                .skip(dropped.start)
                .take(dropped.len())
                .map(|&value| ir.definition(value));
            let sources: List<_> = sources.collect();
            ir.retain_operands(exit, |index| !dropped.contains(&index));
            // Passes on graphs want a function to return exactly what its graph fetches.
            for source in sources.into_iter().rev() {
                if let Definition::Result(op, index) = source
                    && ir
                        .regions(op)
                        .iter()
                        .any(|&region| ir.region_kind(region) == RegionKind::SortedGraph)
                {
                    super::values::drop_result(ir, op, index);
                }
            }
        }
        for call in callers(&program.ir, function) {
            for result in program.ir.results(call).skip(dropped.start).take(dropped.len()) {
                self.replace_value(program, result, StandIn::Constant)?;
            }
            program.ir.change_results(call, |index| !dropped.contains(&index), &[]);
        }
        Some(())
    }

    pub(super) fn cut_call_slot(&self, program: &mut Program, op: Op, slot: usize) -> Option<()> {
        let ir = &mut program.ir;
        let count = Some(ir.results(op).len()).filter(|&count| count == ir.operands(op).len())?;
        ir.replace_uses(ir.results(op).get(slot)?, ir.operand(op, slot));
        ir.retain_operands(op, |index| index != slot);
        ir.change_results(op, |index| index != slot, &[]);
        let symbols = SymbolTable::around(ir, op);
        for name in referenced_symbols(ir, op) {
            let function = symbols.get(name)?;
            let (mut inputs, mut results) =
                signature(&program.ir, function).filter(|(inputs, _)| inputs.len() == count)?;
            let entry = program.ir.child_blocks(function).next()?;
            // A condition has one result, and a body one for each slot.
            if results.len() == count && count > 1 {
                results.remove(slot);
                returns(&program.ir, function)
                    .into_iter()
                    .for_each(|exit| program.ir.retain_operands(exit, |index| index != slot));
            }
            self.replace_value(program, program.ir.arguments(entry)[slot], StandIn::Constant)?;
            program.ir.retain_arguments(entry, |index| index != slot);
            inputs.remove(slot);
            set_signature(&mut program.ir, function, &inputs, &results);
        }
        Some(())
    }

    pub(super) fn enter(&self, program: &mut Program, function: Op) -> Option<()> {
        let ir = &mut program.ir;
        let (old, _) =
            find_entry(ir, program.inputs.first()?.entry).filter(|entry| entry.0 != function)?;
        let (name, entry) = (ir.symbol_name(old)?, ir.child_blocks(function).next()?);
        let arguments = ir
            .arguments(entry)
            .iter()
            .map(|&argument| self.literal(ir, argument))
            .collect::<Option<_>>()?;
        ir.erase(old);
        // It takes the old name, which may matter to a pass, unless it is still called by its own.
        if callers(ir, function).is_empty() {
            ir.set_attr(function, "sym_name", Some(name));
        }
        ir.set_attr(function, "sym_visibility", None);
        program.inputs = vec![Input { entry: ir.symbol_name(function)?, arguments }];
        Some(())
    }
}

pub(super) fn return_only(ir: &mut Ir, function: Op, value: Value) -> Option<()> {
    let (inputs, _) = signature(ir, function)?;
    let &[exit] = &returns(ir, function)[..] else { return None };
    ir.set_operands(exit, &[value]);
    set_signature(ir, function, &inputs, &[ir.type_of(value)]);
    Some(())
}

pub(super) fn drop_argument(program: &mut Program, argument: Value) -> Option<()> {
    let ir = &mut program.ir;
    let Definition::Argument(block, index) = ir.definition(argument) else { return None };
    let (region, owner) =
        (ir.parent_region(block).filter(|_| !ir.is_used(argument))?, ir.block_owner(block)?);
    let count = ir.arguments(block).len();
    ir.retain_arguments(block, |position| position != index);
    if ir.entry_block(region) != Some(block) {
        for branch in ir.blocks(region).filter_map(|block| ir.last_op(block)).collect::<Vec<_>>() {
            let ranges = ir
                .successor_ranges(branch)
                .filter(|(target, range)| *target == block && !range.is_empty());
            let dropped: List<_> = ranges.map(|(_, range)| range.start + index).collect();
            ir.retain_operands(branch, |position| !dropped.contains(&position));
        }
    } else if ir.has_trait(owner, Traits::FUNCTION) {
        let (mut inputs, results) =
            signature(ir, owner).filter(|(inputs, _)| inputs.len() == count)?;
        inputs.remove(index);
        set_signature(ir, owner, &inputs, &results);
        // A call's arguments are its last operands.
        for call in callers(ir, owner) {
            let dropped = (ir.operands(call).len() + index).checked_sub(count);
            ir.retain_operands(call, |position| Some(position) != dropped);
        }
        for input in
            program.inputs.iter_mut().filter(|input| Some(input.entry) == ir.symbol_name(owner))
        {
            input.arguments.remove(index);
        }
    }
    Some(())
}

pub(super) fn inline(ir: &mut Ir, call: Op) -> Option<()> {
    let callee = SymbolTable::around(ir, call).get(*referenced_symbols(ir, call).first()?)?;
    let (inputs, results) = signature(ir, callee).filter(|_| !ir.encloses(callee, call))?;
    (inputs == ir.operand_types(call) && results == ir.result_types(call)).then_some(())?;
    let body = ir.clone_region(*ir.regions(callee).first()?, &mut Mapping::default());
    let Some(block) = ir.single_block(body) else { return regions::splice(ir, call, body) };
    let returned = ir.inline_block(block, Position::Before(call), &List::from(ir.operands(call)));
    (returned.len() == results.len()).then(|| ir.replace_op(call, &returned))
}
