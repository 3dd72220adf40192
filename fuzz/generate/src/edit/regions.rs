//! Edits to ops with regions, and to branches.

use passfuzz_engine::analysis::reverse_post_order;
use passfuzz_engine::dialects::cf;
use passfuzz_engine::ir::{EntitySet, Ir, List, Op, OpState, Position, Region};

use super::{Editor, StandIn};
use crate::Program;

impl Editor<'_> {
    pub(super) fn cut_link(&self, program: &mut Program, op: Op, index: usize) -> Option<()> {
        let link = program.ir.links(op).into_iter().nth(index)?;
        let initial = link
            .sources
            .iter()
            .find(|source| source.op == op)
            .map(|source| program.ir.operand(op, source.index));
        for &sink in &link.sinks {
            match initial {
                Some(initial) => program.ir.replace_uses(sink, initial),
                None => self.replace_value(program, sink, StandIn::Constant)?,
            }
        }
        program.ir.remove_links(op, &[link]);
        Some(())
    }

    pub(super) fn unwrap(&self, program: &mut Program, op: Op, region: usize) -> Option<()> {
        let ir = &program.ir;
        let region = *ir.regions(op).get(region)?;
        let Some(block) = ir.single_block(region) else {
            return splice(&mut program.ir, op, region);
        };
        ir.last_op(block)?;
        // The last operands are usually the initial values of the last block arguments.
        let (arguments, operands) = (List::from(ir.arguments(block)), List::from(ir.operands(op)));
        for (from_end, &argument) in arguments.iter().rev().enumerate() {
            let initial = operands
                .iter()
                .rev()
                .nth(from_end)
                .filter(|&&v| program.ir.type_of(v) == program.ir.type_of(argument));
            match initial {
                Some(&initial) => program.ir.replace_uses(argument, initial),
                None => self.replace_value(program, argument, StandIn::Constant)?,
            }
        }
        let mut yielded = program.ir.inline_block(block, Position::Before(op), &[]);
        for result in program.ir.results(op).rev() {
            let ir = &mut program.ir;
            match yielded.iter().rposition(|&value| ir.type_of(value) == ir.type_of(result)) {
                Some(index) => ir.replace_uses(result, yielded.remove(index)),
                None => self.replace_value(program, result, StandIn::Constant)?,
            }
        }
        program.ir.erase(op);
        Some(())
    }
}

/// Replaces `op` by the blocks of `region`, whose exits give its results.
pub(super) fn splice(ir: &mut Ir, op: Op, region: Region) -> Option<()> {
    let (above, entry) = (ir.parent_block(op)?, ir.entry_block(region)?);
    let below = ir.split_block(ir.next_op(op)?);
    for result in ir.results(op) {
        let argument = ir.add_argument(below, ir.type_of(result));
        ir.replace_uses(result, argument);
    }
    for exit in ir.blocks(region).filter_map(|block| ir.last_op(block)).collect::<List<_>>() {
        if ir.successors(exit).len() == 0
            && ir.results(exit).is_empty()
            && ir.operands(exit).len() == ir.results(op).len()
        {
            ir.replace_with_new(exit, OpState::new(&cf::BR).successor(below, ir.operands(exit)));
        }
    }
    ir.move_blocks_after(region, above);
    ir.create(Position::End(above), OpState::new(&cf::BR).successor(entry, ir.operands(op)));
    ir.erase(op);
    Some(())
}

/// Replaces a branch by a jump to one successor, joins the blocks if it can, and drops the blocks
/// that are cut off.
pub(super) fn jump(ir: &mut Ir, op: Op, successor: usize) -> Option<()> {
    let block = ir.parent_block(op).filter(|_| successor < ir.successors(op).len())?;
    let (target, passed) = ir.successor(op, successor);
    let passed = List::from(passed);
    (passed.len() == ir.arguments(target).len()).then_some(())?;
    let jump = ir.replace_with_new(
        Some(op).filter(|&op| ir.results(op).is_empty())?,
        OpState::new(&cf::BR).successor(target, &passed),
    );
    let (region, mut reached) = (ir.parent_region(block)?, EntitySet::new());
    reverse_post_order(ir, region).into_iter().for_each(|block| _ = reached.insert(block));
    for cut_off in ir.blocks(region).filter(|&block| !reached.contains(block)).collect::<Vec<_>>() {
        ir.erase_block(cut_off);
    }
    if ir.is_attached(jump) && target != block && ir.incoming_edges(target) == 1 {
        ir.erase(jump);
        for (index, value) in passed.into_iter().enumerate() {
            ir.replace_uses(ir.arguments(target)[index], value);
        }
        ir.move_ops(target, Position::End(block));
        ir.erase_block(target);
    }
    Some(())
}
