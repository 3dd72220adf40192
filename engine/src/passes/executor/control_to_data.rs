//! Lets the iterations of a `tf.While` overlap: the barrier at the end of its body becomes one
//! chain of data for each group of resources.

use rustc_hash::{FxHashMap, FxHashSet};

use super::liveness::{Condition, Frame, Liveness};
use crate::Diagnostic;
use crate::analysis::{Footprint, Resource, SideEffects, referenced_symbols};
use crate::dialects::tf_executor::*;
use crate::dialects::{builtin, tf, tpu};
use crate::prelude::*;

pub(super) static PASS: Pass = Pass {
    anchor: Some(&builtin::MODULE),
    groups: &["control-to-data"],
    ..Pass::new(
        "tf-executor-convert-control-to-data-outputs",
        "replaces the barrier of a loop body with a chain for each group of resources",
        run,
    )
};

/// What to do for the loops that have one condition and one body.
struct Plan {
    condition: Op,
    body: Op,
    loops: Vec<Op>,
    /// The islands of the body that access each group of resources.
    chains: Vec<Vec<Op>>,
    /// The islands of the body that only access what their own iteration has allocated.
    local: Vec<Op>,
}

fn run(rewriter: &mut Rewriter, module: Op, _: &PassOptions) -> PassResult {
    let graphs = exportable_graphs(rewriter, module)?;
    let mut converter = Converter::new(rewriter, module, &graphs);
    let mut effects = SideEffects::new(tpu::role);
    let plans = converter.loops(rewriter, &graphs).into_iter();
    let plans: Vec<_> =
        plans.filter_map(|plan| plan_chains(rewriter, &mut effects, plan)).collect();
    for plan in plans {
        converter.convert(rewriter, plan);
        rewriter
            .commit(step!("control-to-data.loop", "gives a loop chains in place of its barrier"))?;
    }
    Ok(())
}

/// The graph of each function, if all are graphs of single ops.
fn exportable_graphs(ir: &Ir, module: Op) -> Result<Vec<Op>, Diagnostic> {
    let is_defined =
        |&op: &Op| ir.has_trait(op, Traits::FUNCTION) && ir.child_blocks(op).next().is_some();
    let graph_of = |function| {
        let graph =
            whole_graph(ir, function).ok_or_else(|| ir.error(function, "must be one graph"))?;
        match ir
            .ops(ir.body(graph, 0))
            .find(|&op| ir.is(op, &ISLAND) && wrapped_op(ir, op).is_none())
        {
            Some(island) => {
                Err(ir.error(island, "must wrap one op; run tf-executor-break-up-islands first"))
            }
            None => Ok(graph),
        }
    };
    ir.ops(ir.body(module, 0)).filter(is_defined).map(graph_of).collect()
}

fn plan_chains(rewriter: &Rewriter, effects: &mut SideEffects, mut plan: Plan) -> Option<Plan> {
    let graph = whole_graph(rewriter, plan.body)?;
    let tested = whole_graph(rewriter, plan.condition).filter(|&tested| tested != graph)?;
    split_operands(rewriter, fetch_of(rewriter, graph)).1.first()?;
    let whole = effects.of(rewriter, graph);
    guard!(
        rewriter,
        "control-to-data.known-effects",
        "every effect of the body is on a known resource",
        !whole.is_unknown
    )?;
    guard!(
        rewriter,
        "control-to-data.quiet-condition",
        "the condition, which waits for no chain, does not conflict with the body",
        !effects.of(rewriter, tested).conflicts_with(&whole)
    )?;
    let liveness = Liveness::of(rewriter, graph);
    let runs = |&node: &Op| rewriter.is(node, &ISLAND) && liveness.activity(node).is_needed;
    let islands = rewriter.ops(rewriter.body(graph, 0)).filter(runs);
    let mut accesses: Vec<_> =
        islands.map(|island| (island, effects.of(rewriter, island))).collect();
    accesses.retain(|(_, footprint)| !footprint.accesses.is_empty());
    guard!(
        rewriter,
        "control-to-data.unconditional",
        "the accesses that a chain waits for are never dead, nor in an inner frame",
        accesses
            .iter()
            .all(|&(island, _)| liveness.activity(island).condition == Condition::ALWAYS)
    )?;
    let handles = rewriter.arguments(rewriter.body(plan.body, 0)).iter();
    let mut carried = FxHashSet::default();
    for &handle in handles.filter(|&&value| tf::is_handle(rewriter, rewriter.type_of(value))) {
        carried.extend(
            effects.aliasing.resources(rewriter, handle).unwrap_or_default().iter().copied(),
        );
    }
    for (_, footprint) in &mut accesses {
        footprint.accesses.retain(|resource, _| {
            let is_made_here =
                matches!(resource, Resource::Allocated(op) if rewriter.encloses(graph, *op));
            !is_made_here
                || guard!(
                    rewriter,
                    "control-to-data.fresh-each-iteration",
                    "a resource that gets no chain is not passed on by the iteration that makes it",
                    !carried.contains(resource)
                )
                .is_none()
        });
    }
    (plan.chains, plan.local) = group(&accesses);
    Some(plan)
}

/// The islands of each group of resources that are used together, and the islands that use none.
fn group(accesses: &[(Op, Footprint)]) -> (Vec<Vec<Op>>, Vec<Op>) {
    let mut users = FxHashMap::<Resource, Vec<usize>>::default();
    for (index, (_, footprint)) in accesses.iter().enumerate() {
        footprint
            .accesses
            .keys()
            .for_each(|&resource| users.entry(resource).or_default().push(index));
    }
    let (mut chains, mut local, mut is_placed) =
        (Vec::new(), Vec::new(), vec![false; accesses.len()]);
    for (first, (island, footprint)) in accesses.iter().enumerate() {
        if footprint.accesses.is_empty() {
            local.push(*island);
            continue;
        }
        let (mut pending, mut chain) = (vec![first], Vec::new());
        while let Some(index) = pending.pop() {
            if !std::mem::replace(&mut is_placed[index], true) {
                chain.push(accesses[index].0);
                pending.extend(
                    accesses[index].1.accesses.keys().filter_map(|r| users.remove(r)).flatten(),
                );
            }
        }
        chains.extend(Some(chain).filter(|chain| !chain.is_empty()));
    }
    (chains, local)
}

struct Converter {
    symbols: SymbolTable,
    /// How often each symbol is referred to.
    references: FxHashMap<Attr, usize>,
    /// The islands that run in the frame of a loop of nodes.
    framed: FxHashSet<Op>,
}

impl Converter {
    fn new(ir: &Ir, module: Op, graphs: &[Op]) -> Self {
        let (references, framed) = Default::default();
        let mut converter = Self { symbols: SymbolTable::of(ir, module), references, framed };
        converter.count_references(ir, module);
        for &graph in graphs {
            let liveness = Liveness::of(ir, graph);
            let is_framed =
                |&node: &Op| liveness.frame(liveness.activity(node).condition) != Frame::ROOT;
            converter.framed.extend(ir.ops(ir.body(graph, 0)).filter(is_framed));
        }
        converter
    }

    fn count_references(&mut self, ir: &Ir, scope: Op) {
        for name in ir.descendants(scope).flat_map(|op| referenced_symbols(ir, op)) {
            *self.references.entry(name).or_default() += 1;
        }
    }

    /// A plan without chains for each pair of a condition and a body.
    fn loops(&self, ir: &Ir, graphs: &[Op]) -> Vec<Plan> {
        let (mut plans, mut positions) = (Vec::<Plan>::new(), FxHashMap::default());
        let nodes = graphs.iter().flat_map(|&graph| ir.ops(ir.body(graph, 0)));
        for op in nodes.filter_map(|node| wrapped_op(ir, node)).filter(|&op| ir.is(op, &tf::WHILE))
        {
            let [condition, body] = *tf::callees(ir, op, &self.symbols) else { continue };
            let position = *positions.entry((condition, body)).or_insert(plans.len());
            if position == plans.len() {
                plans.push(Plan {
                    condition,
                    body,
                    loops: Vec::new(),
                    chains: Vec::new(),
                    local: Vec::new(),
                });
            }
            plans[position].loops.push(op);
        }
        plans
    }

    fn convert(&mut self, rewriter: &mut Rewriter, mut plan: Plan) {
        let added = List::from_elem(rewriter.tensor_type(&[], Type::I32), plan.chains.len());
        let body = self.own(rewriter, plan.body, "body", &plan.loops);
        let copies: FxHashMap<_, _> =
            rewriter.descendants(plan.body).zip(rewriter.descendants(body)).collect();
        plan.chains.iter_mut().flatten().chain(&mut plan.local).for_each(|op| *op = copies[op]);
        chain_body(rewriter, body, &plan, &added);
        if added.is_empty() {
            return;
        }
        let condition = self.own(rewriter, plan.condition, "cond", &plan.loops);
        extend_signature(rewriter, condition, &added, &[]);
        plan.loops.iter().for_each(|&op| self.extend_loop(rewriter, op, &added));
    }

    /// `function`, or a private copy of it that `loops` now name in `attr`.
    fn own(&mut self, rewriter: &mut Rewriter, function: Op, attr: &str, loops: &[Op]) -> Op {
        let name = rewriter.symbol_name(function).expect("a function has a name");
        let is_own = guard!(
            rewriter,
            "control-to-data.sole-user",
            "a function that is changed in place is used by these loops alone",
            !rewriter.is_public(function) && self.references[&name] == loops.len()
        );
        if is_own.is_some() {
            return function;
        }
        let copy = rewriter.clone_op(function, Position::After(function), &mut Mapping::default());
        let fresh = self.symbols.fresh_name(rewriter, rewriter.as_str(name).unwrap_or(attr));
        rewriter.set_attr(copy, "sym_name", Some(fresh));
        rewriter.set_attr(copy, "sym_visibility", Some(rewriter.string_attr("private")));
        self.symbols.insert(rewriter, copy);
        self.count_references(rewriter, copy);
        self.references.entry(name).and_modify(|count| *count -= loops.len());
        loops.iter().for_each(|&op| rewriter.set_attr(op, attr, Some(rewriter.symbol_attr(fresh))));
        copy
    }

    fn extend_loop(&self, rewriter: &mut Rewriter, op: Op, added: &[Type]) {
        let island = rewriter.parent_op(op).expect("the loop is in an island");
        let is_in_root = guard!(
            rewriter,
            "control-to-data.root-frame",
            "a constant that waits for nothing is used outside all frames",
            !self.framed.contains(&island)
        );
        let pivot = edges_into(rewriter, island).next().filter(|_| is_in_root.is_none());
        let pivot = pivot.map(|(_, producer)| control_of(rewriter, producer));
        let one = tf::int_constant(rewriter, &[], Type::I32, &[1]);
        let start = rewriter.create_wrapped(Position::Before(island), pivot.as_slice(), one);
        let starts = vec![rewriter.result(start, 0); added.len()];
        rewriter.set_operands(op, &[rewriter.operands(op), &starts].concat());
        // These describe the old values, and TensorFlow derives them again.
        ["T", "output_shapes"].into_iter().for_each(|name| rewriter.set_attr(op, name, None));
        let results = rewriter.change_results(op, |_| true, added).to_list();
        rewriter.set_operands(rewriter.terminator(rewriter.body(island, 0)), &results);
        let (outputs, control) = (outputs_of(rewriter, island).len(), control_of(rewriter, island));
        rewriter.change_results(
            island,
            |index| index < outputs,
            &[added, &[control_type(rewriter)]].concat(),
        );
        rewriter.replace_uses(control, control_of(rewriter, island));
    }
}

/// Adds parameters and results to a function's type, and gives the new arguments.
fn extend_signature(
    rewriter: &mut Rewriter,
    function: Op,
    inputs: &[Type],
    results: &[Type],
) -> List<Value> {
    let (old_inputs, old_results) = rewriter.signature(function).unwrap_or_default();
    let ty =
        rewriter.function_type(&[old_inputs, inputs].concat(), &[old_results, results].concat());
    rewriter.set_attr(function, "function_type", Some(rewriter.type_attr(ty)));
    for (name, count) in [("arg_attrs", inputs.len()), ("res_attrs", results.len())] {
        if let Some(old) = rewriter.attr(function, name).and_then(|attr| rewriter.as_array(attr)) {
            let all = [old, &vec![rewriter.dict_attr(Vec::new()); count]].concat();
            rewriter.set_attr(function, name, Some(rewriter.array_attr(&all)));
        }
    }
    rewriter.set_attr(function, "tf._input_shapes", None);
    inputs.iter().map(|&ty| rewriter.add_argument(rewriter.body(function, 0), ty)).collect()
}

fn chain_body(rewriter: &mut Rewriter, body: Op, plan: &Plan, added: &[Type]) {
    let graph = whole_graph(rewriter, body).expect("the body is a graph");
    let fetch = fetch_of(rewriter, graph);
    let (data, barrier) = split_operands(rewriter, fetch);
    let (mut fetched, barrier) = (data.to_vec(), barrier.to_vec());
    let controls =
        |ir: &Ir, islands: &[Op]| islands.iter().map(|&op| control_of(ir, op)).collect::<Vec<_>>();
    // Effects on local resources stay needed: by the first chain, or else by the fetch.
    let mut local = controls(rewriter, &plan.local);
    for (chain, link) in plan.chains.iter().zip(extend_signature(rewriter, body, added, added)) {
        let top = Position::Start(rewriter.body(graph, 0));
        let head = rewriter.create_wrapped(top, &[], identity(rewriter, link));
        chain
            .iter()
            .for_each(|&island| rewriter.add_controls(island, &[control_of(rewriter, head)]));
        let awaited = [controls(rewriter, chain), std::mem::take(&mut local)].concat();
        let tail =
            rewriter.create_wrapped(Position::Before(fetch), &awaited, identity(rewriter, link));
        fetched.push(rewriter.result(tail, 0));
    }
    rewriter.set_operands(fetch, &[fetched, local].concat());
    let results = rewriter.change_results(graph, |_| true, added).to_list();
    rewriter.set_operands(rewriter.terminator(rewriter.body(body, 0)), &results);
    erase_gatherers(rewriter, barrier);
}

/// Erases the NoOp islands that were only there for the sake of these controls.
fn erase_gatherers(rewriter: &mut Rewriter, mut pending: Vec<Value>) {
    while let Some(control) = pending.pop() {
        let island = rewriter.defining_op(control).filter(|&op| rewriter.is_attached(op));
        if let Some(island) = island.filter(|_| !rewriter.is_used(control))
            && wrapped_op(rewriter, island).is_some_and(|op| rewriter.is(op, &tf::NO_OP))
        {
            pending.extend_from_slice(rewriter.operands(island));
            rewriter.erase(island);
        }
    }
}
