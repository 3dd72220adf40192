//! Structured control flow.

use passfuzz_engine::dialects::scf::*;

use crate::prelude::*;

pub(super) fn register(semantics: &mut Semantics) {
    semantics.exit(&YIELD);
    semantics.exit(&CONDITION);
    semantics.op(&EXECUTE_REGION, |machine, op| run_branch(machine, op, 0));
    semantics.op(&IF, |machine, op| {
        let condition = machine.decisive_int(op, 0, "the condition")?;
        run_branch(machine, op, condition.is_zero().into())
    });
    semantics.op(&INDEX_SWITCH, |machine, op| {
        let selector = machine.decisive_int(op, 0, "the selector")?.signed();
        let case =
            switch_cases(machine.ir, op).iter().position(|&case| i128::from(case) == selector);
        run_branch(machine, op, case.map_or(0, |case| case + 1))
    });
    semantics.op(&FOR, run_for);
    semantics.op(&WHILE, run_while);
}

fn run_branch(machine: &mut Machine, op: Op, region: usize) -> Step {
    let ir = machine.ir;
    if let Some(entry) = ir.entry_block(ir.region(op, region)) {
        let exit = machine.run_from(op, entry)?;
        machine.forward(ir.operands(exit), ir.results(op));
    }
    Ok(())
}

fn run_for(machine: &mut Machine, op: Op) -> Step {
    let (ir, body) = (machine.ir, machine.ir.body(op, 0));
    let is_unsigned = ir.attr(op, "unsignedCmp").is_some();
    let mut counter = machine.decisive_int(op, 0, "the lower bound")?;
    let upper = machine.decisive_int(op, 1, "the upper bound")?;
    let step = machine.decisive_int(op, 2, "the step")?;
    if step.is_negative() && is_unsigned {
        return StopKind::Contested.at(op, "an unsigned step with its top bit set");
    } else if step.is_negative() || step.is_zero() {
        return StopKind::UndefinedBehaviour.at(op, "the step is not positive");
    }
    let is_running = |counter: Int| {
        if is_unsigned {
            counter.unsigned() < upper.unsigned()
        } else {
            counter.signed() < upper.signed()
        }
    };
    let trips = || upper.wrapping_sub(counter).unsigned().div_ceil(step.unsigned());
    if machine.state.longest_loop.is_some_and(|longest| is_running(counter) && trips() > longest) {
        return machine.give_all(op, std::iter::repeat(Val::Undecided));
    }
    let (arguments, mut carried) = (ir.arguments(body), &ir.operands(op)[FOR_BOUNDS..]);
    while is_running(counter) {
        // The counter is set last, as the last iteration may have yielded it.
        machine.forward(carried, arguments[1..].iter().copied());
        machine.set(arguments[0], Val::Int(counter));
        carried = ir.operands(machine.run_from(op, body)?);
        let next = match is_unsigned {
            true => counter.checked_unsigned(step, u128::checked_add),
            false => counter.checked_signed(step, i128::checked_add),
        };
        let Some(next) = next else { return StopKind::Contested.at(op, "the counter overflows") };
        counter = next;
    }
    machine.forward(carried, ir.results(op));
    Ok(())
}

fn run_while(machine: &mut Machine, op: Op) -> Step {
    let ir = machine.ir;
    let (before, after, mut carried) = (ir.body(op, 0), ir.body(op, 1), ir.operands(op));
    loop {
        machine.forward(carried, ir.arguments(before).iter().copied());
        let condition = machine.run_from(op, before)?;
        let forwarded = &ir.operands(condition)[1..];
        if machine.decisive_int(condition, 0, "the condition")?.is_zero() {
            machine.forward(forwarded, ir.results(op));
            return Ok(());
        }
        machine.forward(forwarded, ir.arguments(after).iter().copied());
        carried = ir.operands(machine.run_from(op, after)?);
    }
}
