//! Library functions as stand-ins for one float composite.
//!
//! An op of the composite lists its attributes as `attr_map = "0:transpose_a,..."`, and an op of the
//! library function asks for them as `attr_map = "transpose_a:0,..."`.

use super::library::QUANTIZED_OPS;
use super::symbols::Symbols;
use crate::dialects::tf;
use crate::prelude::*;

const ATTR_MAP: &str = "attr_map";

fn map_entries(ir: &Ir, op: Op) -> impl Iterator<Item = (&str, &str)> {
    let entries = ir.string_value(op, ATTR_MAP).unwrap_or_default().split(',');
    entries.filter_map(|entry| entry.split_once(':')).map(|(a, b)| (a.trim(), b.trim()))
}

/// Whether `function` takes tensors of these elements in any shape, and gives one of `result`.
pub(super) fn has_signature(ir: &Ir, function: Op, elements: &[Type], result: Type) -> bool {
    let fit = |types: &[Type], elements: &[Type]| {
        types.iter().copied().eq(elements.iter().map(|&element| ir.unranked_tensor_type(element)))
    };
    ir.has_trait(function, Traits::FUNCTION)
        && ir
            .signature(function)
            .is_some_and(|(from, to)| fit(from, elements) && fit(to, &[result]))
}

/// Whether `composite` is the chain of ops, in NHWC, that the library function says it stands for.
pub(super) fn stands_for(ir: &Ir, function: Op, composite: Op) -> bool {
    let Some(body) = ir.single_block(ir.region(composite, 0)) else { return false };
    let Some(listed) = ir.attr(function, QUANTIZED_OPS).and_then(|ops| ir.as_array(ops)) else {
        return true;
    };
    let (mut listed, mut unused) = (listed.iter(), ir.arguments(body).iter());
    let mut latest = unused.next().copied();
    for op in ir.ops(body) {
        let Some((&first, rest)) = ir.operands(op).split_first() else { return false };
        let is_passing = ir.is(op, &tf::IDENTITY) || op == ir.terminator(body);
        let is_listed = is_passing
            || listed.next().and_then(|&name| ir.as_str(name)) == ir.name(op).strip_prefix("tf.");
        let is_chained = Some(first) == latest && rest.iter().eq(unused.by_ref().take(rest.len()));
        if !is_listed
            || !is_chained
            || ir.string_value(op, "data_format").is_some_and(|f| f != "NHWC")
        {
            return false;
        }
        latest = ir.results(op).get(0);
    }
    listed.next().is_none()
}

/// Adds a copy of the library's `function` with the attributes of `composite`, and gives its name.
pub(super) fn instantiate(
    rewriter: &mut Rewriter,
    symbols: &mut Symbols,
    function: Op,
    composite: Op,
) -> Attr {
    let stem = rewriter.string_value(function, "sym_name").unwrap_or_default().to_owned();
    let name = symbols.numbered(rewriter, stem);
    let copy = symbols.add_copy(rewriter, None, function, name);
    for op in rewriter.post_order(copy) {
        if rewriter.attr(op, ATTR_MAP).is_some() {
            for (name, attr) in inherited_attrs(rewriter, op, composite) {
                rewriter.set_attr(op, &name, Some(attr));
            }
            rewriter.set_attr(op, ATTR_MAP, None);
        }
    }
    name
}

/// What `op` asks for, and the declared attributes of its float twin even if no map lists them.
fn inherited_attrs(ir: &Ir, op: Op, composite: Op) -> Vec<(String, Attr)> {
    let mut attrs = Vec::new();
    for source in ir.descendants(composite) {
        for (id, theirs) in map_entries(ir, source) {
            let wanted = map_entries(ir, op).find(|entry| entry.1 == id).map(|entry| entry.0);
            attrs.extend(wanted.map(str::to_owned).zip(ir.attr(source, theirs)));
        }
        if ir.def(source) == ir.def(op) {
            let declared = ir.def(op).attrs.iter().zip(ir.properties(source));
            attrs.extend(declared.filter_map(|(spec, &attr)| Some((spec.name.to_owned(), attr?))));
        }
    }
    attrs
}
