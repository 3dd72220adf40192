//! Converts `tfg` graphs and functions to `func`, `tf_executor` and `tf`.

use crate::dialects::tf_executor::*;
use crate::dialects::{builtin, func, tfg};
use crate::prelude::*;
use crate::rewrite::{Coverage, TopologicalOrder, Unobserved};

pub(super) static PASS: Pass = Pass {
    anchor: Some(&builtin::MODULE),
    groups: &["legalize-tfg"],
    ..Pass::new("tfe-legalize-tfg", "converts tfg to func, tf_executor and tf", run)
};

fn run(rewriter: &mut Rewriter, module: Op, _: &PassOptions) -> PassResult {
    if graphs(rewriter, module).is_empty() {
        return Ok(());
    }
    // A node is checked against nothing, so only its conversion shows whether it fits its kernel.
    // Trying on a copy lets a refusal change nothing.
    let (mut copy, coverage) = (Ir::clone(rewriter), Coverage::default());
    convert_all(
        &mut Rewriter::new(&mut copy, rewriter.registry(), &coverage, &mut Unobserved),
        module,
    )?;
    crate::verify(&copy)?;
    convert_all(rewriter, module)
}

fn graphs(ir: &Ir, module: Op) -> Vec<Op> {
    ir.ops(ir.body(module, 0))
        .filter(|&op| ir.is(op, &tfg::GRAPH) || ir.is(op, &tfg::FUNC))
        .collect()
}

fn convert_all(rewriter: &mut Rewriter, module: Op) -> PassResult {
    let mut symbols = SymbolTable::of(rewriter, module);
    for old in graphs(rewriter, module) {
        if rewriter.attr(old, "generic").is_some() {
            return Err(rewriter.error(old, "is generic, so it must be instantiated first").into());
        }
        let function = convert(rewriter, &symbols, old)?;
        if let Some(version) = versions(rewriter, old) {
            rewriter.set_attr(module, "tf.versions", Some(version));
        }
        rewriter.erase(old);
        if rewriter.is(old, &tfg::FUNC) {
            symbols.insert(rewriter, function);
        }
        rewriter.commit(step!("legalize-tfg.graph", "converts one graph or function"))?;
    }
    Ok(())
}

fn versions(ir: &Ir, graph: Op) -> Option<Attr> {
    let parts = ir.as_custom_attr(ir.attr(graph, "version")?, &tfg::VERSION)?;
    let names = ["producer", "min_consumer", "bad_consumers"].map(|name| ir.string_attr(name));
    Some(ir.dict_attr(names.into_iter().zip(parts.iter().copied()).collect()))
}

/// Creates the function that stands for `old`.
fn convert(rewriter: &mut Rewriter, symbols: &SymbolTable, old: Op) -> Result<Op, PassError> {
    let old_body = rewriter.body(old, 0);
    let (nodes, exit): (Vec<_>, Vec<_>) =
        rewriter.ops(old_body).partition(|&op| rewriter.is(op, &tfg::NODE));
    let is_back_edge =
        |ir: &Ir, node| ir.is(node, &tfg::NODE) && tfg::executor_op(ir, node) == Some(&SOURCE);
    let order = TopologicalOrder::of(rewriter, &nodes, |_, value| {
        rewriter.defining_op(value).is_some_and(|node| is_back_edge(rewriter, node))
    });
    if !order.is_acyclic {
        return Err(rewriter.error(old, "has a cycle that passes no NextIteration").into());
    }

    let (inputs, results) = rewriter.signature(old).unwrap_or_default();
    let (inputs, results) = (List::from(inputs), List::from(results));
    let (body, entry) = rewriter.create_region_with_block(&inputs);
    let (region, block) = rewriter.create_region_with_block(&[]);
    let mut converter =
        Converter { symbols, end: Position::End(block), mapping: Mapping::default() };
    let parameters = rewriter.arguments(old_body).iter().copied().step_by(2);
    converter.mapping.values.extend(parameters.zip(rewriter.arguments(entry).iter().copied()));
    for &node in &nodes {
        if is_back_edge(rewriter, node) {
            converter.source(rewriter, node);
        }
    }
    order.ops.into_iter().for_each(|node| converter.node(rewriter, node));
    let fetched = exit.first().map(|&exit| converter.operands(rewriter, exit)).unwrap_or_default();
    rewriter.create(converter.end, OpState::new(&FETCH).operands(&fetched.0).operands(&fetched.1));

    let graph = rewriter
        .create(Position::End(entry), OpState::new(&GRAPH).results(&results).region(region));
    let returned = OpState::new(&func::RETURN).operands(&rewriter.results(graph).to_list());
    rewriter.create(Position::End(entry), returned);
    let ty = rewriter.function_type(&inputs, &results);
    let mut state = func::function(rewriter, rewriter.string_attr("main"), ty, true, body);
    for (name, value) in rewriter.attrs(old).filter(|&(name, _)| name != "version") {
        let name = if name == "is_stateful" { "tf.signature.is_stateful" } else { name };
        state.set_attr(name.to_owned(), Some(value));
    }
    state.offset = rewriter.offset(old);
    Ok(rewriter.create(Position::Before(old), state))
}

struct Converter<'a> {
    symbols: &'a SymbolTable,
    end: Position,
    mapping: Mapping,
}

impl Converter<'_> {
    /// The new data operands and control operands of a node.
    fn operands(&self, rewriter: &Rewriter, node: Op) -> (List<Value>, List<Value>) {
        let (data, controls) = tfg::split_operands(rewriter, node);
        let is_kept = |&&control: &&Value| {
            guard!(
                rewriter,
                "legalize-tfg.argument-token",
                "a control edge that is dropped is that of an argument, which is ready on entry",
                rewriter.defining_op(control).is_none()
            )
            .is_none()
        };
        let new = |&value: &Value| self.mapping.value(value);
        (data.iter().map(new).collect(), controls.iter().filter(is_kept).map(new).collect())
    }

    fn source(&mut self, rewriter: &mut Rewriter, node: Op) {
        let state = OpState { operands: List::new(), ..tfg::restate(rewriter, node, &SOURCE) };
        let state = state.results(&[rewriter.custom_type(&TOKEN, &[]), control_type(rewriter)]);
        let source = rewriter.create(self.end, state);
        self.mapping.values.extend(rewriter.results(node).zip(rewriter.results(source).step_by(2)));
    }

    fn node(&mut self, rewriter: &mut Rewriter, node: Op) {
        let (data, controls) = self.operands(rewriter, node);
        let primitive = tfg::executor_op(rewriter, node);
        let is_plain = guard!(
            rewriter,
            "legalize-tfg.plain-node",
            "a node that goes into an island is no primitive of control flow",
            primitive.is_none()
        );
        let new = match primitive.filter(|_| is_plain.is_none()) {
            None => {
                let kernel = tfg::kernel(rewriter, rewriter.registry(), self.symbols, node);
                rewriter.create_wrapped(self.end, &controls, OpState { operands: data, ..kernel })
            }
            Some(def) if def == &SOURCE => {
                let received = self.mapping.value(rewriter.result(node, 0));
                let source = rewriter.defining_op(received).expect("the Sources were made first");
                let sink = OpState::new(&SINK).operands(&[rewriter.result(source, 1)]);
                rewriter.create(self.end, sink.operands(&data).operands(&controls));
                return;
            }
            Some(def) => {
                let mut state = OpState { operands: data, ..tfg::restate(rewriter, node, def) };
                if def == &SWITCH_N {
                    state.set_attr("num_outs", Some(rewriter.i64_attr(state.results.len() as i64)));
                }
                rewriter.create(self.end, state.operands(&controls).result(control_type(rewriter)))
            }
        };
        self.mapping.values.extend(rewriter.results(node).zip(rewriter.results(new)));
    }
}
