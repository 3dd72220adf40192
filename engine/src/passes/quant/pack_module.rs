//! Stores the function that a `tf.XlaCallModule` names in the op itself, as module text.

use rustc_hash::{FxHashMap, FxHashSet};

use super::symbols::{ops_in_scope, renamed_attrs};
use crate::analysis::referenced_symbols;
use crate::dialects::builtin;
use crate::dialects::quant::call_module::{
    ENTRY_ATTR, PAYLOAD_MARK, Payload, XLA_CALL_MODULE, is_unserialized,
};
use crate::prelude::*;

pub(super) static PASS: Pass = Pass {
    anchor: Some(&builtin::MODULE),
    groups: &["pack-module"],
    ..Pass::new(
        "tf-xla-call-module-serialization",
        "packs the entry function of each tf.XlaCallModule, and its callees, into the op",
        run,
    )
};

fn run(rewriter: &mut Rewriter, module: Op, _: &PassOptions) -> PassResult {
    let symbols = SymbolTable::of(rewriter, module);
    for op in ops_in_scope(rewriter, module) {
        if rewriter.is(op, &XLA_CALL_MODULE)
            && let Some(payload) = unserialized_payload(rewriter, op, &symbols)
        {
            rewriter.set_attr(op, "module", Some(rewriter.string_attr(payload.ir.to_string())));
            rewriter.set_attr(op, ENTRY_ATTR, None);
            rewriter
                .commit(step!("pack-module.pack", "stores functions in the op that calls them"))?;
        }
    }
    let (marked, others): (Vec<_>, Vec<_>) = rewriter
        .ops(rewriter.body(module, 0))
        .partition(|&op| rewriter.attr(op, PAYLOAD_MARK).is_some() && !rewriter.is_public(op));
    let needed: FxHashSet<_> = reachable(rewriter, &symbols, others).into_iter().collect();
    for function in marked {
        let is_unused = !needed.contains(&function);
        if guard!(rewriter, "pack-module.unused", "nothing else calls a packed function", is_unused)
            .is_some()
        {
            rewriter.erase(function);
        }
    }
    rewriter.commit_if_edited(step!("pack-module.erase", "erases the functions that were packed"))
}

/// `roots`, then the other symbols that they need.
fn reachable(ir: &Ir, symbols: &SymbolTable, mut roots: Vec<Op>) -> Vec<Op> {
    let (mut seen, mut next) = (roots.iter().copied().collect::<FxHashSet<_>>(), 0);
    while let Some(&root) = roots.get(next) {
        let ops = std::iter::once(root).chain(ir.descendants(root));
        let named = ops.flat_map(|op| referenced_symbols(ir, op)).filter_map(|n| symbols.get(n));
        roots.extend(named.filter(|&symbol| seen.insert(symbol)));
        next += 1;
    }
    roots
}

/// The payload of an op that still names its entry function.
pub(super) fn unserialized_payload(ir: &Ir, op: Op, symbols: &SymbolTable) -> Option<Payload> {
    let entry = symbols.resolve(ir, op, ENTRY_ATTR).filter(|_| is_unserialized(ir, op))?;
    extract_payload(ir, symbols, entry)
}

/// A module with `entry` as its public `main`, and all that this needs. `None` if `entry` has no
/// body, or needs another function that is called `main`.
fn extract_payload(outer: &Ir, symbols: &SymbolTable, entry: Op) -> Option<Payload> {
    let (functions, name) = (reachable(outer, symbols, vec![entry]), outer.string_attr("main"));
    outer.child_blocks(entry).next()?;
    functions[1..].iter().all(|&other| outer.symbol_name(other) != Some(name)).then_some(())?;
    let mut ir = Ir::with_context(outer.context().clone(), 0);
    let end = Position::End(ir.body(ir.root(), 0));
    let copy = |&function: &Op| {
        let copy = ir.import_op(outer, function, end, &mut Mapping::default());
        ir.set_attr(copy, PAYLOAD_MARK, None);
        copy
    };
    let main = functions.iter().map(copy).collect::<Vec<_>>()[0];
    ir.set_attr(main, "sym_name", Some(name));
    ir.set_attr(main, "sym_visibility", None);
    let names = FxHashMap::from_iter([(outer.symbol_name(entry)?, name)]);
    for op in ir.post_order(ir.root()) {
        for (name, attr) in renamed_attrs(&ir, op, &names) {
            ir.set_attr(op, &name, Some(attr));
        }
    }
    Some(Payload { ir, main })
}
