//! Replaces each `tf.XlaCallModule` with a plain call of a copy of its module's `main`.

use rustc_hash::FxHashMap;

use super::pack_module::unserialized_payload;
use super::symbols::{Symbols, ops_in_scope, renamed_attrs};
use crate::dialects::quant::call_module::{Payload, XLA_CALL_MODULE, takes_platform_index};
use crate::dialects::{builtin, func, stablehlo, tf};
use crate::prelude::*;

pub(super) static PASS: Pass = Pass {
    anchor: Some(&builtin::MODULE),
    groups: &["unpack-module"],
    ..Pass::new(
        "tf-xla-call-module-op-to-stablehlo-pass",
        "copies in the functions of each tf.XlaCallModule, and calls them directly",
        run,
    )
};

fn run(rewriter: &mut Rewriter, module: Op, _: &PassOptions) -> PassResult {
    let mut symbols = Symbols::of(rewriter, module);
    for op in ops_in_scope(rewriter, module) {
        if rewriter.is(op, &XLA_CALL_MODULE) && unpack(rewriter, &mut symbols, op).is_some() {
            rewriter.commit(step!("unpack-module.unpack", "calls a copy of the op's module"))?;
        }
    }
    for op in ops_in_scope(rewriter, module) {
        if bypass_sharding(rewriter, op).is_some() {
            rewriter.commit(step!("unpack-module.sharding", "drops a sharding annotation"))?;
        }
    }
    Ok(())
}

fn unpack(rewriter: &mut Rewriter, symbols: &mut Symbols, op: Op) -> Option<()> {
    let payload = unserialized_payload(rewriter, op, &symbols.table)
        .or_else(|| Payload::read(rewriter.registry(), rewriter, op).ok())?;
    payload.ir.top_level_ops().all(|inner| payload.ir.is(inner, &func::FUNC)).then_some(())?;
    let (inputs, outputs) = payload.ir.signature(payload.main)?;
    let has_index = takes_platform_index(rewriter, op);
    let (mut given, wanted) = (rewriter.operand_types(op), rewriter.result_types(op));
    given.insert_many(0, has_index.then(|| rewriter.tensor_type(&[], Type::I32)));
    guard!(
        rewriter,
        "unpack-module.signature",
        "casts can turn the op's operands into the arguments of main, and its results back",
        are_castable(rewriter, &given, inputs) && are_castable(rewriter, outputs, &wanted)
    )?;

    let (above, main) = (Position::Before(op), copy_functions(rewriter, symbols, &payload)?);
    let mut arguments = List::from_slice(rewriter.operands(op));
    if has_index {
        let first_platform = tf::int_constant(rewriter, &[], Type::I32, &[0]);
        arguments.insert(0, rewriter.create_value(above, first_platform));
    }
    let arguments = tf::cast_all(rewriter, above, &arguments, inputs);
    let call = rewriter.create(above, func::call(rewriter, main, &arguments));
    let results = tf::cast_all(rewriter, above, &rewriter.results(call).to_list(), &wanted);
    for (old, new) in rewriter.results(op).zip(results) {
        rewriter.replace_uses(old, new);
    }
    rewriter.erase(op);
    Some(())
}

fn are_castable(ir: &Ir, from: &[Type], to: &[Type]) -> bool {
    let fits = |(&from, &to): (&Type, &Type)| {
        ir.is_tensor(from)
            && ir.is_tensor(to)
            && tf::are_compatible_shapes(ir.shape(from), ir.shape(to))
    };
    from.len() == to.len() && from.iter().zip(to).all(fits)
}

/// Gives the copy of `main`.
fn copy_functions(rewriter: &mut Rewriter, symbols: &mut Symbols, payload: &Payload) -> Option<Op> {
    let (mut names, mut copies, mut main) = (FxHashMap::default(), Vec::new(), None);
    for function in payload.ir.top_level_ops() {
        let old = payload.ir.symbol_name(function)?;
        let stem = String::from_utf8_lossy(rewriter.as_bytes(old)?);
        let new = symbols.numbered(rewriter, format!("XlaCallModule_{stem}"));
        let copy = symbols.add_copy(rewriter, Some(&payload.ir), function, new);
        main = main.or((function == payload.main).then_some(copy));
        names.insert(old, new);
        copies.extend(rewriter.descendants(copy));
    }
    for op in copies {
        for (name, attr) in renamed_attrs(rewriter, op, &names) {
            rewriter.set_attr(op, &name, Some(attr));
        }
    }
    main
}

fn bypass_sharding(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let is_annotation = rewriter.is(op, &stablehlo::CUSTOM_CALL)
        && rewriter.string_value(op, "call_target_name") == Some("Sharding")
        && rewriter.attr(op, "mhlo.sharding").is_some()
        && [rewriter.operands(op).len(), rewriter.results(op).len()] == [1, 1];
    is_annotation.then_some(())?;
    guard!(
        rewriter,
        "unpack-module.same-type",
        "the sharding annotation gives the type that it takes",
        rewriter.operand_types(op) == rewriter.result_types(op)
    )?;
    rewriter.replace_op(op, &[rewriter.operand(op, 0)]);
    Some(())
}
