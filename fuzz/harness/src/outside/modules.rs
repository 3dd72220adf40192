//! Putting programs into one module and taking them out again, and telling whether one has changed.

use std::hash::BuildHasher;

use passfuzz_engine::define::{OpDef, Traits};
use passfuzz_engine::ir::{Attr, AttrData, Ir, List, Mapping, Op, Position, SecondaryMap};
use passfuzz_engine::text::PrintOptions;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// Gives every symbol, and every reference to one, the name that `rename` makes of it.
fn rename_symbols(ir: &mut Ir, rename: &dyn Fn(&str) -> String) {
    fn renamed(ir: &Ir, attr: Attr, rename: &dyn Fn(&str) -> String) -> Attr {
        let each = |items: &[Attr]| {
            items.iter().map(|&item| renamed(ir, item, rename)).collect::<List<_>>()
        };
        match ir.attr_data(attr) {
            AttrData::Symbol(path) => {
                ir.symbol_attr(ir.string_attr(rename(ir.as_str(path[0]).unwrap_or_default())))
            }
            AttrData::Array(items) => ir.array_attr(&each(items)),
            AttrData::Custom(syntax, parameters) => ir.custom_attr(syntax, &each(parameters)),
            _ => attr,
        }
    }
    let mut changes = Vec::new();
    for op in ir.all_ops().filter(|&op| !ir.has_trait(op, Traits::CONSTANT)) {
        for (name, old) in ir.attrs(op) {
            let own_name = (name == "sym_name").then(|| ir.as_str(old)).flatten();
            let new = own_name
                .map_or_else(|| renamed(ir, old, rename), |symbol| ir.string_attr(rename(symbol)));
            if new != old {
                changes.push((op, name.to_owned(), new));
            }
        }
    }
    changes.into_iter().for_each(|(op, name, value)| ir.set_attr(op, &name, Some(value)));
}

/// The functions of all modules, those of module N under names that start with `pN_`. `None` if a
/// module holds more than functions.
pub(super) fn merge(modules: &[&Ir], syntax: PrintOptions) -> Option<String> {
    let mut text = String::new();
    for (index, &ir) in modules.iter().enumerate() {
        let is_plain = ir.attrs(ir.root()).next().is_none()
            && ir.top_level_ops().all(|op| ir.has_trait(op, Traits::FUNCTION));
        let mut ir = is_plain.then(|| ir.clone())?;
        rename_symbols(&mut ir, &|name| format!("p{index}_{name}"));
        text.extend(ir.top_level_ops().map(|op| ir.show_op(op, syntax) + "\n"));
    }
    Some(text)
}

/// Undoes [`merge`] for `count` modules; `None` if the tool has added something of its own.
pub(super) fn unmerge(merged: &Ir, count: usize) -> Option<Vec<Ir>> {
    let mut functions: Vec<List<Op>> = vec![List::new(); count];
    for op in merged.top_level_ops() {
        let (index, _) =
            merged.as_str(merged.symbol_name(op)?)?.strip_prefix('p')?.split_once('_')?;
        functions.get_mut(index.parse::<usize>().ok()?)?.push(op);
        // Only what uses nothing from outside can be copied out.
        merged.has_trait(op, Traits::ISOLATED).then_some(())?;
    }
    let extract = |(index, functions): (usize, List<Op>)| {
        let (mut ir, prefix) = (
            Ir::with_context(merged.context().clone(), merged.op_slots() / count),
            format!("p{index}_"),
        );
        let (end, mapping) = (Position::End(ir.body(ir.root(), 0)), &mut Mapping::default());
        functions.into_iter().for_each(|op| _ = ir.import_op(merged, op, end, mapping));
        rename_symbols(&mut ir, &|name| name.strip_prefix(&prefix).unwrap_or(name).to_owned());
        ir
    };
    Some(functions.into_iter().enumerate().map(extract).collect())
}

/// A hash of which kinds of op there are more and fewer of in `new`.
pub(super) fn difference(old: &Ir, new: &Ir) -> u64 {
    let mut changes = FxHashMap::<&'static OpDef, i32>::default();
    for (ir, step) in [(old, -1), (new, 1)] {
        ir.all_ops().for_each(|op| *changes.entry(ir.def(op)).or_default() += step);
    }
    let changed = changes.into_iter().filter(|(_, change)| *change != 0);
    changed.fold(0, |sum, (def, change)| {
        sum.wrapping_add(FxBuildHasher.hash_one((def.name, change > 0)))
    })
}

/// Whether `new` has the ops of `old`, in the same places and wired the same way. Attributes that a
/// tool fills in, and affine maps, which MLIR simplifies as it reads them, make no difference.
pub(super) fn is_unchanged(old: &Ir, new: &Ir) -> bool {
    if old.all_ops().count() != new.all_ops().count() {
        return false;
    }
    let (mut partners, mut pairs, mut new_ops) = (SecondaryMap::new(), Vec::new(), new.all_ops());
    for a in old.all_ops() {
        let Some(b) = new_ops.next().filter(|&b| old.name(a) == new.name(b)) else { return false };
        let values = |ir: &Ir, op| {
            ir.child_blocks(op)
                .flat_map(|block| ir.arguments(block))
                .copied()
                .chain(ir.results(op))
                .collect::<List<_>>()
        };
        let (olds, news) = (values(old, a), values(new, b));
        let keeps =
            |(name, attr)| new.attr(b, name) == Some(attr) || old.as_affine_map(attr).is_some();
        let is_last_alike = old.next_op(a).is_none() == new.next_op(b).is_none();
        if old.types_of(&olds) != new.types_of(&news) || !old.attrs(a).all(keeps) || !is_last_alike
        {
            return false;
        }
        olds.into_iter().zip(news).for_each(|(old, new)| partners[old] = Some(new));
        pairs.push((a, b));
    }
    let is_wired_alike = |&(a, b): &(Op, Op)| {
        old.operands(a).iter().map(|&v| partners[v]).eq(new.operands(b).iter().map(|&v| Some(v)))
    };
    pairs.iter().all(is_wired_alike)
}
