//! Compile ops, the embedding ops that take their key, and the contract of the pass that joins them.

use std::hash::BuildHasher;

use passfuzz_engine::define::Traits;
use passfuzz_engine::dialects::tf_device::{CLUSTER, LAUNCH, REPLICATE, Replication};
use passfuzz_engine::dialects::tpu::*;
use passfuzz_engine::passes::device::PROGRAM_KEY_CONTRACT;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::dialects::tf::Strings;
use crate::prelude::*;
use crate::{Contract, Failure, Input, Kind, Oracle, Verdict};

pub(super) fn register(semantics: &mut Semantics) {
    // Each result is a string that stands for its position and the program.
    semantics.op(&COMPILE_MLIR, |machine, op| {
        let ir = machine.ir;
        let program =
            FxBuildHasher.hash_one(ir.attr(op, "mlir_module").and_then(|text| ir.as_bytes(text)));
        let constant = |(index, ty)| {
            let literal = format!("dense<\"compiled-{program}-{index}\">").into();
            Val::object(Strings { shape: ir.static_shape(ty).unwrap_or_default().into(), literal })
        };
        machine.give_all(op, ir.result_types(op).into_iter().enumerate().map(constant))
    });
    semantics.same_as(&COMPILATION_RESULT, &COMPILE_MLIR);
    semantics.intercept(run_embedding);
    semantics.add_contract(Contract { name: PROGRAM_KEY_CONTRACT, judge });
}

/// An embedding op matters only for its tag and its effects, whatever its name.
pub(super) fn run_embedding(machine: &mut Machine, op: Op) -> Option<Step> {
    let ir = machine.ir;
    let is_tagged =
        [MINI_BATCH_SPLITS, MINI_BATCH_IN_CSR].iter().any(|tag| ir.attr(op, tag).is_some());
    (is_tagged && ir.has_trait(op, Traits::UNKNOWN) && ir.regions(op).is_empty()).then(|| {
        let (name, arguments) = (ir.string_attr(ir.name(op)), machine.get_all(ir.operands(op)));
        let results = machine.opaque(op, name, arguments, &ir.result_types(op))?;
        machine.give_all(op, results)
    })
}

fn judge(oracle: &mut Oracle, old: &Ir, new: &Ir, inputs: &[Input]) -> Verdict {
    let baseline = oracle.baseline(&without_keys(old), inputs);
    let verdict = oracle.judge_valid(&baseline, &without_keys(new));
    let compiles =
        new.all_ops().filter(|&op| new.is(op, &COMPILE_MLIR) && new.results(op).len() > 1);
    let compiling: FxHashSet<_> = compiles.map(|op| new.enclosing_function(op)).collect();
    // A function that compiles nothing must get the key from its caller.
    let is_wrong = |&op: &Op| {
        let operand = new.operand(op, 0);
        !is_key(new, operand)
            && (compiling.contains(&new.enclosing_function(op)) || new.constant(operand).is_some())
    };
    let Some(op) = new.all_ops().filter(|&op| takes_program_key(new, op)).find(is_wrong) else {
        return verdict;
    };
    let expected = format!("the program key as the first operand of {}", new.name(op));
    let actual = "another value there".to_owned();
    verdict.and(Failure { kind: Kind::WrongResult, input: None, expected, actual }.into())
}

/// A copy in which the ops that take the key lack that operand.
fn without_keys(ir: &Ir) -> Ir {
    let mut copy = ir.clone();
    for op in ir.all_ops().filter(|&op| takes_program_key(ir, op)) {
        copy.retain_operands(op, |index| index > 0);
    }
    copy
}

/// Whether `value` is result 1 of a compile op, perhaps as returned by the device ops around it.
fn is_key(ir: &Ir, value: Value) -> bool {
    let Definition::Result(op, index) = ir.definition(value) else { return false };
    let returned = |index| is_key(ir, ir.operand(ir.terminator(ir.body(op, 0)), index));
    if ir.is(op, &REPLICATE) {
        let replicas = Replication::of(ir, op).replicas;
        index % replicas == 0 && returned(index / replicas)
    } else if ir.is(op, &LAUNCH) || ir.is(op, &CLUSTER) {
        returned(index)
    } else {
        ir.is(op, &COMPILE_MLIR) && index == 1
    }
}
