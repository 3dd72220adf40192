//! Replaces calls with the bodies of their callees, and erases private callees that are left over.
//!
//! Callers go first and copy the callee as it was, so a long chain of calls is not copied once for
//! each link. One function on each cycle of calls is never inlined.

use rustc_hash::FxHashMap;

use crate::analysis::referenced_symbols;
use crate::dialects::func::{CALL, FUNC, RETURN};
use crate::dialects::{builtin, cf};
use crate::prelude::*;

pub(super) static PASS: Pass = Pass {
    anchor: Some(&builtin::MODULE),
    options: &[PassOption { name: "max-callee-ops", default: "500", choices: &[] }],
    groups: &["inline", "splice"],
    ..Pass::new("inline", "inlines calls that are not recursive", run)
};

#[derive(Default)]
struct Function {
    references: usize,
    is_recursive: bool,
    /// How many ops a call becomes, if calls of it are to be inlined.
    inlined_size: Option<usize>,
}

struct Inliner {
    symbols: SymbolTable,
    functions: FxHashMap<Op, Function>,
}

fn run(rewriter: &mut Rewriter, module: Op, options: &PassOptions) -> PassResult {
    let functions = rewriter.ops(rewriter.body(module, 0)).filter(|&op| rewriter.is(op, &FUNC));
    let functions = functions.map(|op| (op, Function::default())).collect();
    let mut inliner = Inliner { symbols: SymbolTable::of(rewriter, module), functions };
    inliner.count_references(rewriter, module, 1);
    let order = inliner.callees_first(rewriter, module);
    inliner.choose(rewriter, &order, options.number("max-callee-ops").max(0) as usize);
    for caller in order.into_iter().rev() {
        let mut calls: Vec<_> = inliner.calls_in(rewriter, caller).collect();
        while let Some((call, callee)) = calls.pop() {
            inliner.inline(rewriter, call, callee, &mut calls)?;
        }
    }
    Ok(())
}

impl Inliner {
    /// Adds `change` to the count of each function that `op` or an op inside it refers to.
    fn count_references(&mut self, ir: &Ir, op: Op, change: isize) {
        let ops = std::iter::once(op).chain(ir.descendants(op));
        for name in ops.flat_map(|op| referenced_symbols(ir, op)) {
            if let Some(function) =
                self.symbols.get(name).and_then(|op| self.functions.get_mut(&op))
            {
                function.references = function.references.saturating_add_signed(change);
            }
        }
    }

    fn call_of(&self, ir: &Ir, op: Op) -> Option<(Op, Op)> {
        ir.is(op, &CALL).then_some(())?;
        let table = ir.ancestors(op).find(|&op| ir.has_trait(op, Traits::SYMBOL_TABLE));
        let callee = self.symbols.resolve(ir, op, "callee")?;
        (self.functions.contains_key(&callee) && ir.parent_op(callee) == table)
            .then_some((op, callee))
    }

    /// Each call inside `op` with its callee, in text order.
    fn calls_in(&self, ir: &Ir, op: Op) -> impl Iterator<Item = (Op, Op)> {
        ir.descendants(op).filter_map(|op| self.call_of(ir, op))
    }

    /// A post-order of the call graph. Marks the targets of its back edges as recursive.
    fn callees_first(&mut self, ir: &Ir, module: Op) -> Vec<Op> {
        let roots = ir.ops(ir.body(module, 0)).filter(|&op| ir.is(op, &FUNC));
        let mut pending: Vec<(Op, bool)> = roots.map(|op| (op, false)).collect();
        let (mut order, mut is_open) = (Vec::new(), FxHashMap::default());
        while let Some((op, is_leaving)) = pending.pop() {
            match is_open.get(&op) {
                _ if is_leaving => {
                    is_open.insert(op, false);
                    order.push(op);
                }
                Some(&is_open) => self.functions.entry(op).or_default().is_recursive |= is_open,
                None => {
                    is_open.insert(op, true);
                    pending.push((op, true));
                    pending.extend(self.calls_in(ir, op).map(|(_, callee)| (callee, false)));
                }
            }
        }
        order
    }

    /// Picks the callees that are small, or that inlining only moves.
    fn choose(&mut self, ir: &Ir, order: &[Op], max_size: usize) {
        for &op in order {
            let nested =
                self.calls_in(ir, op).filter_map(|(_, to)| self.functions[&to].inlined_size);
            let size = nested.fold(ir.descendants(op).count(), usize::saturating_add);
            let function = self.functions.entry(op).or_default();
            let is_worthwhile = size <= max_size || function.references == 1 && !ir.is_public(op);
            let is_possible =
                size > 0 && !function.is_recursive && ir.attr(op, "no_inline").is_none();
            function.inlined_size = (is_worthwhile && is_possible).then_some(size);
        }
    }

    /// Inlines one call if it can, and adds the calls that this copies to `calls`.
    fn inline(
        &mut self,
        rewriter: &mut Rewriter,
        call: Op,
        callee: Op,
        calls: &mut Vec<(Op, Op)>,
    ) -> PassResult {
        if self.functions[&callee].inlined_size.is_none() {
            return Ok(());
        }
        let Some(block) = receiving_block(rewriter, call) else { return Ok(()) };
        let original = rewriter.region(callee, 0);
        let is_straight = (rewriter.single_block(original))
            .is_some_and(|body| rewriter.is(rewriter.terminator(body), &RETURN));
        if !is_straight && cf::may_split(rewriter, call).is_none() {
            return Ok(());
        }

        let body = rewriter.clone_region(original, &mut Mapping::default());
        let copies: Vec<Op> = rewriter.blocks(body).flat_map(|block| rewriter.ops(block)).collect();
        let arguments = List::from(rewriter.operands(call));
        self.count_references(rewriter, call, -1);
        copies.iter().for_each(|&op| self.count_references(rewriter, op, 1));
        if let Some(entry) = rewriter.entry_block(body).filter(|_| is_straight) {
            let results = rewriter.inline_block(entry, Position::Before(call), &arguments);
            rewriter.replace_op(call, &results);
        } else {
            let rest = cf::split_at(rewriter, call);
            let entry = cf::splice_region(rewriter, body, block, &RETURN, rest);
            rewriter.erase(call);
            rewriter.create(Position::End(block), cf::jump(entry, &arguments));
        }
        for op in copies {
            calls.extend(self.call_of(rewriter, op).into_iter().chain(self.calls_in(rewriter, op)));
        }
        rewriter.commit(step!("inline.call", "replaces a call with the body of its callee"))?;

        if self.is_left_over(rewriter, callee).is_some() {
            self.count_references(rewriter, callee, -1);
            rewriter.erase(callee);
            rewriter.commit(step!("inline.erase", "erases a callee that is no longer needed"))?;
        }
        Ok(())
    }

    fn is_left_over(&self, rewriter: &Rewriter, callee: Op) -> Option<()> {
        let is_unreferenced = self.functions[&callee].references == 0;
        guard!(
            rewriter,
            "inline.unreferenced",
            "nothing else refers to an erased callee",
            is_unreferenced
        )?;
        let is_private = rewriter.string_value(callee, "sym_visibility") == Some("private");
        guard!(rewriter, "inline.private", "an erased callee is private", is_private)
    }
}

/// The block of `call`, unless the call is to stay. In a graph the callee's ops would lose their
/// order, and an argument that it ignores would no longer be waited for.
fn receiving_block(ir: &Ir, call: Op) -> Option<Block> {
    let is_free = ir.attr(call, "no_inline").is_none()
        && !ir.operands(call).iter().any(|&value| ir.is_graph_edge(value));
    ir.parent_block(call).filter(|&block| is_free && ir.is_sequential(block))
}
