//! Erases the private symbols that nothing live refers to.

use crate::analysis::referenced_symbols;
use crate::prelude::*;

pub(super) static PASS: Pass = Pass {
    groups: &["symbol-dce"],
    ..Pass::new("symbol-dce", "erases private functions that cannot be reached", run)
};

fn run(rewriter: &mut Rewriter, scope: Op, _: &PassOptions) -> PassResult {
    let mut tables = rewriter.post_order(scope);
    tables.push(scope);
    tables.retain(|&op| rewriter.has_trait(op, Traits::SYMBOL_TABLE));
    for table in tables {
        dead_symbols(rewriter, table).into_iter().for_each(|op| rewriter.erase(op));
        rewriter
            .commit_if_edited(step!("symbol-dce.erase", "erases the dead symbols of a table"))?;
    }
    Ok(())
}

/// Whether `op` is a symbol that only references inside its table can need.
fn is_discardable(rewriter: &Rewriter, op: Op, table: Op) -> bool {
    let is_symbol = rewriter.symbol_name(op).is_some()
        && rewriter.results(op).is_empty()
        && !rewriter.has_trait(op, Traits::UNKNOWN);
    let is_hidden = || match rewriter.string_value(op, "sym_visibility") {
        Some("nested") => table == rewriter.root(),
        visibility => visibility == Some("private"),
    };
    is_symbol
        && guard!(
            rewriter,
            "symbol-dce.private",
            "the symbol is not visible from outside",
            is_hidden()
        )
        .is_some()
}

fn dead_symbols(rewriter: &Rewriter, table: Op) -> Vec<Op> {
    let symbols = SymbolTable::of(rewriter, table);
    let members = rewriter.child_blocks(table).flat_map(|block| rewriter.ops(block));
    let (mut candidates, mut pending): (Vec<_>, Vec<_>) =
        members.partition(|&op| is_discardable(rewriter, op, table));
    let resolve =
        |op| referenced_symbols(rewriter, op).into_iter().filter_map(|name| symbols.get(name));
    pending.extend(resolve(table));
    let mut live = rustc_hash::FxHashSet::default();
    while let Some(op) = pending.pop() {
        if live.insert(op) {
            pending.extend(std::iter::once(op).chain(rewriter.descendants(op)).flat_map(resolve));
        }
    }
    candidates.retain(|op| {
        guard!(
            rewriter,
            "symbol-dce.unreferenced",
            "nothing live refers to the symbol",
            !live.contains(op)
        )
        .is_some()
    });
    candidates
}
