//! Sparse conditional constant propagation, through branches, slots and calls.
//!
//! It assumes that no block runs and no value exists until it finds otherwise, so it sees constants
//! that go round loops. It replaces them, and leaves decided branches to `canonicalize`.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::referenced_symbols;
use crate::dialects::{arith, cf, func, scf};
use crate::prelude::*;
use crate::rewrite::erase_if_dead;

pub(super) static PASS: Pass = Pass {
    groups: &["sccp", "dce"],
    ..Pass::new("sccp", "propagates constants through the code that can run", run)
};

#[derive(Clone, Copy, Default, PartialEq)]
enum Fact {
    #[default]
    Unseen,
    Constant(Attr),
    Varying,
}

/// What is known about a whole scope. Facts only ever move towards [`Fact::Varying`].
struct Solver<'a, 'r> {
    rewriter: &'a Rewriter<'r>,
    symbols: SymbolTable,
    escaped: FxHashSet<Attr>,
    facts: FxHashMap<Value, Fact>,
    running: FxHashSet<Block>,
    /// For a value, the block arguments and results that it is known to be forwarded to.
    flows: FxHashMap<Value, List<Value>>,
    /// The choices that each op is known to make between its successors or its regions.
    taken: FxHashSet<(Op, Option<usize>)>,
    /// For an op that ends a region, the slots that its operands fill once it is reached.
    exits: FxHashMap<Op, Vec<(usize, Value)>>,
    /// For a function, the results of its first call, which stand for those of all its calls.
    results: FxHashMap<Op, List<Value>>,
    pending_blocks: Vec<Block>,
    pending_values: Vec<Value>,
}

fn run(rewriter: &mut Rewriter, scope: Op, _: &PassOptions) -> PassResult {
    let facts = Solver::solve(rewriter, scope);
    let ops: Vec<Op> = rewriter.descendants(scope).collect();
    let owners = std::iter::once(scope).chain(ops.iter().copied());
    let blocks: Vec<Block> = owners.flat_map(|op| rewriter.child_blocks(op)).collect();
    for block in blocks {
        let Some(first) = rewriter.first_op(block) else { continue };
        let arguments = List::from(rewriter.arguments(block));
        replace_constants(rewriter, &facts, first, &arguments)?;
    }
    for op in ops {
        if rewriter.is_attached(op)
            && !rewriter.has_trait(op, Traits::CONSTANT)
            && replace_constants(rewriter, &facts, op, &rewriter.results(op).to_list())?
        {
            erase_if_dead(rewriter, op)?;
        }
    }
    Ok(())
}

/// Replaces those of `values` that are constant with ops above `anchor`.
fn replace_constants(
    rewriter: &mut Rewriter,
    facts: &FxHashMap<Value, Fact>,
    anchor: Op,
    values: &[Value],
) -> Result<bool, PassError> {
    for &value in values {
        let Some(&Fact::Constant(attr)) = facts.get(&value) else { continue };
        let state = rewriter.registry().constant(
            rewriter,
            rewriter.def(anchor),
            attr,
            rewriter.type_of(value),
        );
        let is_sequential =
            rewriter.parent_block(anchor).is_some_and(|b| rewriter.is_sequential(b));
        if let Some(state) = state.filter(|_| is_sequential && rewriter.is_used(value)) {
            let constant = rewriter.create_value(Position::Before(anchor), state);
            rewriter.replace_uses(value, constant);
        }
    }
    let is_edited = rewriter.has_uncommitted_edits();
    rewriter.commit_if_edited(step!("sccp.replace", "replaces values that are constant"))?;
    Ok(is_edited)
}

impl<'a, 'r> Solver<'a, 'r> {
    fn solve(rewriter: &'a Rewriter<'r>, scope: Op) -> FxHashMap<Value, Fact> {
        let is_table = rewriter.has_trait(scope, Traits::SYMBOL_TABLE);
        let symbols = if is_table { SymbolTable::of(rewriter, scope) } else { Default::default() };
        let (facts, running, flows, taken, exits, results) = Default::default();
        let (escaped, pending_blocks, pending_values) = Default::default();
        let mut solver = Self {
            rewriter,
            symbols,
            escaped,
            facts,
            running,
            flows,
            taken,
            exits,
            results,
            pending_blocks,
            pending_values,
        };
        solver.enter_from_outside(scope);
        solver.escaped = solver.escaped_names(scope);
        loop {
            if let Some(value) = solver.pending_values.pop() {
                solver.propagate(value);
            } else if let Some(block) = solver.pending_blocks.pop() {
                rewriter.ops(block).for_each(|op| solver.reach(op));
            } else {
                return solver.facts;
            }
        }
    }

    fn fact(&self, value: Value) -> Fact {
        self.facts.get(&value).copied().unwrap_or_default()
    }

    fn learn(&mut self, value: Value, arriving: Fact) {
        let known = self.fact(value);
        let joined = match (known, arriving) {
            (Fact::Unseen, fact) | (fact, Fact::Unseen) => fact,
            (Fact::Constant(a), Fact::Constant(b))
                if guard!(
                    self.rewriter,
                    "sccp.same-constant",
                    "all constants that reach a value are equal",
                    a == b
                )
                .is_some() =>
            {
                known
            }
            _ => Fact::Varying,
        };
        if joined != known {
            self.facts.insert(value, joined);
            self.pending_values.push(value);
        }
    }

    fn give_up(&mut self, values: impl IntoIterator<Item = Value>) {
        values.into_iter().for_each(|value| self.learn(value, Fact::Varying));
    }

    fn connect(&mut self, sources: &[Value], sinks: &[Value]) {
        for (&source, &sink) in sources.iter().zip(sinks) {
            self.flows.entry(source).or_default().push(sink);
            self.learn(sink, self.fact(source));
        }
    }

    fn propagate(&mut self, value: Value) {
        let (ir, fact) = (self.rewriter, self.fact(value));
        for sink in self.flows.get(&value).cloned().unwrap_or_default() {
            self.learn(sink, fact);
        }
        for Use { op, index } in ir.uses(value) {
            // Of a branch or a structured op only the first operand decides anything.
            let is_forwarded =
                index > 0 && (ir.results(op).is_empty() || ir.def(op).links.is_some());
            if !is_forwarded && ir.parent_block(op).is_some_and(|b| self.running.contains(&b)) {
                self.evaluate(op);
            }
        }
    }

    fn enter(&mut self, block: Block) {
        if self.running.insert(block) {
            self.pending_blocks.push(block);
        }
    }

    /// Assumes that the regions of `op` can run with any arguments.
    fn enter_from_outside(&mut self, op: Op) {
        let ir = self.rewriter;
        for entry in ir.regions(op).iter().filter_map(|&region| ir.entry_block(region)) {
            self.give_up(ir.arguments(entry).iter().copied());
            self.enter(entry);
        }
    }

    /// The names that are mentioned other than as the callee, the first attribute, of a call.
    fn escaped_names(&self, scope: Op) -> FxHashSet<Attr> {
        let ops = std::iter::once(scope).chain(self.rewriter.descendants(scope));
        let names = |op| referenced_symbols(self.rewriter, op).into_iter();
        ops.flat_map(|op| names(op).skip(self.callee(op).is_some().into())).collect()
    }

    /// Whether all calls of `function` are in sight.
    fn is_tracked(&self, function: Op) -> Option<()> {
        let ir = self.rewriter;
        let name =
            ir.symbol_name(function).filter(|&name| self.symbols.get(name) == Some(function))?;
        let is_private = ir.string_value(function, "sym_visibility") == Some("private");
        guard!(
            ir,
            "sccp.private",
            "a function whose arguments are tracked is private",
            is_private
        )?;
        guard!(
            ir,
            "sccp.only-called",
            "a function whose arguments are tracked is only ever called by name",
            !self.escaped.contains(&name)
        )
    }

    /// The function with a body that `op` calls.
    fn callee(&self, op: Op) -> Option<Op> {
        let ir = self.rewriter;
        ir.is(op, &func::CALL).then_some(())?;
        let callee = self.symbols.resolve(ir, op, "callee")?;
        let table = ir.ancestors(op).find(|&op| ir.has_trait(op, Traits::SYMBOL_TABLE));
        (ir.parent_op(callee) == table && ir.child_blocks(callee).next().is_some())
            .then_some(callee)
    }

    /// Connects the operands of an op, the first time that it is found to run.
    fn reach(&mut self, op: Op) {
        let ir = self.rewriter;
        if ir.is(op, &func::FUNC) {
            if self.is_tracked(op).is_none() {
                self.enter_from_outside(op);
            }
            return;
        }
        if let Some(callee) = self.callee(op) {
            self.follow_call(op, callee);
        } else if !ir.regions(op).is_empty() {
            self.connect_slots(op);
        }
        for (index, sink) in self.exits.remove(&op).unwrap_or_default() {
            self.connect(&[ir.operand(op, index)], &[sink]);
        }
        // A node of a graph may not run at all, and its users must then not run either.
        if ir.results(op).next().is_some_and(|result| ir.is_graph_edge(result)) {
            self.give_up(ir.results(op));
        }
        self.evaluate(op);
    }

    /// Forwards an operand to `sink` once its op can run.
    fn connect_when_reached(&mut self, source: Use, sink: Value) {
        let ir = self.rewriter;
        if ir.parent_block(source.op).is_some_and(|block| self.running.contains(&block)) {
            self.connect(&[ir.operand(source.op, source.index)], &[sink]);
        } else {
            self.exits.entry(source.op).or_default().push((source.index, sink));
        }
    }

    fn follow_call(&mut self, call: Op, callee: Op) {
        let (ir, results) = (self.rewriter, self.rewriter.results(call).to_list());
        self.connect(ir.operands(call), ir.arguments(ir.body(callee, 0)));
        self.enter(ir.body(callee, 0));
        if let Some(first) = self.results.get(&callee).cloned() {
            return self.connect(&first, &results);
        }
        let exits = ir.child_blocks(callee).map(|block| ir.terminator(block));
        for op in exits.filter(|&op| ir.successors(op).len() == 0) {
            if ir.is(op, &func::RETURN) {
                for (index, &result) in results.iter().enumerate() {
                    self.connect_when_reached(Use { op, index }, result);
                }
            } else if ir.has_trait(op, Traits::UNKNOWN) {
                self.give_up(results.iter().copied());
            }
        }
        self.results.insert(callee, results);
    }

    /// Connects the slots of `op`, and gives up on its other results and region arguments.
    fn connect_slots(&mut self, op: Op) {
        let ir = self.rewriter;
        let mut linked = FxHashSet::default();
        for link in ir.links(op) {
            for &sink in &link.sinks {
                link.sources.iter().for_each(|&source| self.connect_when_reached(source, sink));
                linked.insert(sink);
            }
        }
        let entries = ir.regions(op).iter().filter_map(|&region| ir.entry_block(region));
        let values = entries.flat_map(|entry| ir.arguments(entry)).copied().chain(ir.results(op));
        self.give_up(values.filter(|value| !linked.contains(value)));
    }

    /// Finds out what an op gives, or where it goes, from what is known of its operands.
    fn evaluate(&mut self, op: Op) {
        let ir = self.rewriter;
        if ir.successors(op).len() > 0 || !ir.regions(op).is_empty() {
            return self.follow_choice(op);
        } else if ir.results(op).is_empty() || self.callee(op).is_some() {
            return;
        } else if let Some(constant) = ir.constant(ir.result(op, 0)) {
            return self.learn(ir.result(op, 0), Fact::Constant(constant));
        } else if ir.is(op, &arith::SELECT) {
            return self.select(op);
        }
        let Some(folder) = ir.registry().folder(ir.def(op)) else {
            return self.give_up(ir.results(op));
        };
        let mut operands = List::new();
        for &operand in ir.operands(op) {
            match self.fact(operand) {
                Fact::Unseen => return,
                Fact::Constant(constant) => operands.push(constant),
                Fact::Varying => return self.give_up(ir.results(op)),
            }
        }
        match (folder.fold)(ir, op, &operands) {
            Some(folded) => ir
                .results(op)
                .zip(folded)
                .for_each(|(result, constant)| self.learn(result, Fact::Constant(constant))),
            None => self.give_up(ir.results(op)),
        }
    }

    /// `None` while the first operand is unseen, and then its value if that is a known integer.
    fn condition(&self, op: Op) -> Option<Option<Int>> {
        match self.rewriter.own_operands(op).first().map(|&value| self.fact(value)) {
            Some(Fact::Unseen) => None,
            Some(Fact::Constant(constant)) => Some(self.rewriter.as_int(constant)),
            _ => Some(None),
        }
    }

    fn select(&mut self, op: Op) {
        let (ir, Some(condition)) = (self.rewriter, self.condition(op)) else { return };
        if condition.is_none() && ir.type_of(ir.operand(op, 0)) != Type::I1 {
            return self.give_up(ir.results(op));
        }
        for (arm, is_true) in [(1, true), (2, false)] {
            if condition.is_none_or(|condition| condition.is_one() == is_true) {
                self.learn(ir.result(op, 0), self.fact(ir.operand(op, arm)));
            }
        }
    }

    /// Enters the successors or regions that `op` can choose.
    fn follow_choice(&mut self, op: Op) {
        let (ir, Some(condition)) = (self.rewriter, self.condition(op)) else { return };
        let choice = condition.and_then(|value| {
            cf::taken_successor(ir, op, value).or(scf::taken_region(ir, op, value))
        });
        if !self.taken.insert((op, choice)) {
            return;
        }
        let is_chosen = |index| choice.is_none_or(|choice| choice == index);
        for (_, &region) in ir.regions(op).iter().enumerate().filter(|entry| is_chosen(entry.0)) {
            ir.entry_block(region).into_iter().for_each(|entry| self.enter(entry));
        }
        for (_, (target, passed)) in
            ir.successor_ranges(op).enumerate().filter(|entry| is_chosen(entry.0))
        {
            if ir.has_trait(op, Traits::UNKNOWN) {
                self.give_up(ir.arguments(target).iter().copied().chain(ir.results(op)));
            }
            self.connect(&ir.operands(op)[passed], ir.arguments(target));
            self.enter(target);
        }
    }
}
