//! Device regions. Devices do not affect values.

use passfuzz_engine::dialects::tf_device::*;

use crate::prelude::*;

pub(super) fn register(semantics: &mut Semantics) {
    semantics.exit(&RETURN);
    semantics.op(&CLUSTER, |machine, op| {
        let results = machine.run_region(op, machine.ir.region(op, 0), [])?;
        machine.give_all(op, results)
    });
    semantics.same_as(&LAUNCH, &CLUSTER);
    semantics.op(&PARALLEL_EXECUTE, |machine, op| {
        let regions = machine.ir.regions(op);
        let results = concurrently(machine, regions.len(), |machine, index| {
            machine.run_region(op, regions[index], [])
        })?;
        machine.give_all(op, results.into_iter().flatten())
    });
    semantics.op(&REPLICATE, replicate);
}

/// Runs `count` tasks that follow what came before, and that all that comes after follows.
fn concurrently(
    machine: &mut Machine,
    count: usize,
    mut run: impl FnMut(&mut Machine, usize) -> Step<List<Val>>,
) -> Step<Vec<List<Val>>> {
    let start = machine.state.order.current();
    let (mut results, mut ends) = (Vec::new(), Vec::new());
    for index in 0..count {
        machine.state.order.start_task(&[start]);
        results.push(run(machine, index)?);
        ends.push(machine.state.order.current());
    }
    machine.state.order.start_task(&ends);
    Ok(results)
}

fn replicate(machine: &mut Machine, op: Op) -> Step {
    let ir = machine.ir;
    let (replication, body) = (Replication::of(ir, op), ir.body(op, 0));
    let by_replica = concurrently(machine, replication.replicas, |machine, replica| {
        let argument = |slot| {
            let operands = &ir.operands(op)[replication.operands(slot)];
            machine.get(operands[replica % operands.len()]).clone()
        };
        let arguments: List<_> = (0..ir.arguments(body).len()).map(argument).collect();
        machine.run_region(op, ir.region(op, 0), arguments)
    })?;
    let returned = 0..ir.operands(ir.terminator(body)).len();
    machine.give_all(
        op,
        returned.flat_map(|index| by_replica.iter().map(move |values| values[index].clone())),
    )
}
