//! Calls of composites: float functions whose names say which integer function may replace them.

use passfuzz_engine::dialects::tf;
use rustc_hash::FxHashSet;

use crate::prelude::*;

/// The callee of a marked call of a composite on floats.
pub(super) fn composite_name(ir: &Ir, op: Op) -> Option<&str> {
    let is_marked = ir.is(op, &tf::PARTITIONED_CALL)
        && ir.string_value(op, "_tfl_quant_trait") == Some("fully_quantizable");
    let name = ir.as_str(ir.as_symbol(is_marked.then(|| ir.attr(op, "f"))??)?)?;
    name.starts_with("composite_").then_some(name)
}

/// The marked calls that are surely integer calls now. Any other may or may not be quantized.
pub(super) fn replaced_calls(old: &Ir, new: &Ir) -> FxHashSet<Op> {
    let names = new.all_ops().flat_map(|op| tf::callee_names(new, op));
    let called: FxHashSet<_> = names.filter_map(|name| new.as_str(name)).collect();
    let has_integer_calls = called.iter().any(|name| name.starts_with("quantized_"));
    let is_replaced = |name| has_integer_calls && !called.contains(name);
    old.all_ops().filter(|&op| composite_name(old, op).is_some_and(is_replaced)).collect()
}

/// Whether `function` does what its name says, as a quantizer may assume: one operation on the
/// first two arguments, with all its attributes in its `attr_map`, then the bias and the activation.
pub(super) fn is_as_named(ir: &Ir, function: Op, name: &str) -> bool {
    let Some(body) = ir.child_blocks(function).next() else { return false };
    let ops: List<Op> = ir.ops(body).collect();
    let words = name.trim_start_matches("composite_").split("_fn").next().unwrap_or_default();
    let words = words.replace("_with_", " ").replace("_and_", " ").replace('_', "");
    let is_named = |(word, &op): (&str, &Op)| {
        let short = ir.name(op).trim_start_matches("tf.").trim_end_matches("V2").to_lowercase();
        short == word || word == "bias" && ["biasadd", "add"].contains(&&*short)
    };
    let mut results = ops.iter().filter_map(|&op| ir.results(op).get(0));
    let mut arguments = ir.arguments(body).iter().copied();
    let is_chained = |(index, &op): (usize, &Op)| {
        let first = if index == 0 { arguments.next() } else { results.next() };
        ir.operands(op).split_first().is_some_and(|(&head, rest)| {
            Some(head) == first && rest.iter().all(|&value| Some(value) == arguments.next())
        })
    };
    let is_mapped = |&op: &Op| {
        let map = ir.string_value(op, "attr_map").unwrap_or_default();
        let mut declared = ir.def(op).attrs.iter().zip(ir.properties(op));
        declared.all(|(spec, value)| {
            value.is_none_or(|value| ir.as_str(value) == Some("NHWC") || map.contains(spec.name))
        })
    };
    words.split(' ').count() + 1 == ops.len()
        && words.split(' ').zip(&ops).all(is_named)
        && ops.iter().enumerate().all(is_chained)
        && ops.iter().all(is_mapped)
}
