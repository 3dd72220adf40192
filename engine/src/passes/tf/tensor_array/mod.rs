//! Replaces each TensorArray by a local variable that holds all its slots in one buffer.
//!
//! [`flow`] finds where handles go, [`plan`] gives each array its buffer or refuses, and only then
//! does anything change: [`handles`] rewrites what carries arrays, and [`buffer`] what accesses them.

mod buffer;
mod flow;
mod handles;
mod plan;

use rustc_hash::{FxHashMap, FxHashSet};

use self::flow::Flow;
use self::plan::Plan;
use super::functions;
use crate::analysis::referenced_symbols;
use crate::dialects::builtin;
use crate::prelude::*;

pub(super) static PASS: Pass = Pass {
    anchor: Some(&builtin::MODULE),
    groups: &["tensor-array"],
    ..Pass::new(
        "tf-tensor-array-ops-decomposition",
        "replaces the TensorArrays of @main by variables",
        run,
    )
};

fn run(rewriter: &mut Rewriter, module: Op, _: &PassOptions) -> PassResult {
    let mut symbols = SymbolTable::of(rewriter, module);
    let main = symbols.get(rewriter.string_attr("main"));
    let Some(main) = main.filter(|&main| flow::is_followed(rewriter, main)) else { return Ok(()) };
    let mut plan = Plan::new(rewriter, Flow::from_entry(rewriter, main, &symbols))?;
    if plan.flow.accesses.is_empty() {
        return Ok(());
    }
    let shared = shared_functions(rewriter, module, &plan, &symbols);
    if !shared.is_empty() {
        copy_functions(rewriter, &shared, &plan.flow.functions, &mut symbols);
        rewriter.commit(step!(
            "tensor-array.copy-callees",
            "gives @main its own copies of functions that take arrays"
        ))?;
        plan = Plan::new(rewriter, Flow::from_entry(rewriter, main, &symbols))?;
    }
    handles::decompose(rewriter, plan);
    rewriter.commit(step!("tensor-array.decompose", "replaces all arrays by buffers in variables"))
}

/// The functions whose signatures are about to change, but that others than `@main` may call.
fn shared_functions(
    rewriter: &Rewriter,
    module: Op,
    plan: &Plan,
    symbols: &SymbolTable,
) -> Vec<Op> {
    let retyped: FxHashSet<Op> = plan.retyped_functions(rewriter).collect();
    let reached: FxHashSet<Op> = plan.flow.functions.iter().copied().collect();
    let named_in = |outer: Op, skips_followed: bool| {
        let ops = std::iter::once(outer).chain(rewriter.descendants(outer));
        let ops = ops.filter(move |op| !(skips_followed && plan.flow.calls.contains(op)));
        ops.flat_map(|op| referenced_symbols(rewriter, op)).filter_map(|name| symbols.get(name))
    };
    let mut pending: Vec<Op> =
        retyped.iter().copied().filter(|&op| rewriter.is_public(op)).collect();
    pending.extend(
        rewriter.ops(rewriter.body(module, 0)).flat_map(|op| named_in(op, reached.contains(&op))),
    );
    // The original of a copy still calls what it called.
    let mut shared = FxHashSet::default();
    while let Some(function) = pending.pop() {
        if retyped.contains(&function) && shared.insert(function) {
            pending.extend(named_in(function, false));
        }
    }
    let needs_copy = |function: &Op| {
        retyped.contains(function)
            && guard!(
                rewriter,
                "tensor-array.own-callee",
                "a function that is retyped in place has no callers but those that are rewritten",
                !shared.contains(function)
            )
            .is_none()
    };
    functions(rewriter, module).into_iter().filter(needs_copy).collect()
}

/// Makes private copies of `shared`, and lets all that is `reached` call those.
fn copy_functions(
    rewriter: &mut Rewriter,
    shared: &[Op],
    reached: &[Op],
    symbols: &mut SymbolTable,
) {
    let (mut copies, mut renamed) = (FxHashMap::default(), FxHashMap::default());
    for &function in shared {
        let copy = rewriter.clone_op(function, Position::After(function), &mut Mapping::default());
        let old = rewriter.symbol_name(function).expect("a function has a name");
        let stem = format!("{}_tensorarray_decomposed", rewriter.as_str(old).unwrap_or_default());
        let new = symbols.fresh_name(rewriter, &stem);
        rewriter.set_attr(copy, "sym_name", Some(new));
        rewriter.set_attr(copy, "sym_visibility", Some(rewriter.string_attr("private")));
        symbols.insert(rewriter, copy);
        copies.insert(function, copy);
        renamed.insert(rewriter.symbol_attr(old), rewriter.symbol_attr(new));
    }
    let callers = reached.iter().map(|function| *copies.get(function).unwrap_or(function));
    let is_call = |&op: &Op| !flow::callee_names(rewriter, op).is_empty();
    for call in callers
        .flat_map(|function| rewriter.descendants(function))
        .filter(is_call)
        .collect::<Vec<_>>()
    {
        for spec in rewriter.def(call).attrs {
            let rename = |attr: Attr| renamed.get(&attr).copied().unwrap_or(attr);
            let new = rewriter.attr(call, spec.name).map(|old| match rewriter.as_array(old) {
                Some(items) => {
                    rewriter.array_attr(&items.iter().copied().map(rename).collect::<List<_>>())
                }
                None => rename(old),
            });
            rewriter.set_attr(call, spec.name, new);
        }
    }
}
