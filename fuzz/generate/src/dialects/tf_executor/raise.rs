//! Writes exportable graphs in the `tfg` dialect.

use passfuzz_engine::dialects::tf_executor::*;
use passfuzz_engine::dialects::{tf, tfg};

use crate::prelude::*;

/// Replaces every function with a `tfg.func`, and `whole` with a `tfg.graph`.
pub fn to_tfg(g: &mut Generator, whole: Option<Op>) {
    for function in g.ir.top_level_ops().collect::<Vec<_>>() {
        let Some(graph) = whole_graph(&g.ir, function) else { continue };
        let (region, block) = g.ir.create_region_with_block(&[]);
        let (mut mapping, mut tokens) = (Mapping::default(), List::new());
        for old in List::from(g.ir.arguments(g.ir.body(function, 0))) {
            mapping.values.insert(old, g.ir.add_argument(block, g.ir.type_of(old)));
            tokens.push(g.ir.add_argument(block, tfg::control_type(&g.ir)));
        }
        add_nodes(g, graph, block, &mut mapping, &tokens);
        let state = if whole == Some(function) {
            OpState::new(&tfg::GRAPH).attr("version", tfg::version_attr(&g.ir, 1, 0, &[]))
        } else {
            let fetched =
                g.ir.operands(fetch_of(&g.ir, graph)).iter().map(|&value| mapping.value(value));
            let exit = OpState::new(&tfg::RETURN).operands(&fetched.collect::<List<_>>());
            g.ir.create(Position::End(block), exit);
            // TensorFlow prints the token of an argument legibly only if that has a name.
            let named = |index| {
                let entry = ["tfg.name".to_owned(), format!("input{index}")]
                    .map(|text| g.ir.string_attr(text));
                g.ir.dict_attr(vec![entry.into()])
            };
            let results = g.ir.signature(function).map_or(0, |signature| signature.1.len());
            let names = g.ir.array_attr(&(0..tokens.len()).map(named).collect::<List<_>>());
            OpState { def: &tfg::FUNC, ..g.ir.state_of(function) }
                .attr("arg_attrs", names)
                .attr("res_attrs", g.ir.array_attr(&vec![g.ir.dict_attr(Vec::new()); results]))
                .attr("sym_visibility", None)
        };
        g.ir.replace_with_new(function, state.region(region));
    }
}

fn add_nodes(g: &mut Generator, graph: Op, block: Block, mapping: &mut Mapping, tokens: &[Value]) {
    let is_node = |&op: &Op| !g.ir.is(op, &SINK) && !g.ir.is(op, &FETCH);
    let mut nodes: Vec<_> = g.ir.ops(g.ir.body(graph, 0)).filter(is_node).collect();
    if g.choices.chance(90) {
        g.choices.shuffle(&mut nodes);
    }
    let mut made = Vec::with_capacity(nodes.len());
    for node in nodes {
        let name = g.fresh_symbol("node");
        let (state, mut inputs) = describe(&g.ir, node);
        let new = g.ir.create(Position::End(block), state.attr(NODE_NAME, name));
        let step = if g.ir.is(node, &SOURCE) { 2 } else { 1 };
        mapping.values.extend(g.ir.results(node).step_by(step).zip(g.ir.results(new)));
        // The token of an argument belongs to the root frame, as a node with no inputs does.
        if inputs.is_empty() && g.choices.chance(30) {
            inputs.extend(g.choices.pick_from(tokens));
        }
        made.push((new, inputs));
    }
    for (node, inputs) in made {
        g.ir.set_operands(
            node,
            &inputs.iter().map(|&value| mapping.value(value)).collect::<List<_>>(),
        );
    }
}

/// Adds what the `tf` dialect derives from the types of a loop or a branch, and `tfg` spells out.
fn with_type_attrs(ir: &Ir, op: Op, state: OpState) -> OpState {
    let elements = |types: &[Type]| {
        let attrs = types.iter().map(|&ty| ir.type_attr(ir.element_type(ty)));
        ir.array_attr(&attrs.collect::<List<_>>())
    };
    let (inputs, outputs) = (ir.operand_types(op), ir.result_types(op));
    let state = if ir.is(op, &tf::WHILE) {
        state.attr("T", elements(&inputs)).attr("parallel_iterations", ir.i64_attr(10))
    } else if ir.is(op, &tf::IF) {
        let state = state.attr("Tcond", ir.type_attr(Type::I1));
        state.attr("Tin", elements(&inputs[1..])).attr("Tout", elements(&outputs))
    } else {
        return state;
    };
    state.attr("output_shapes", ir.array_attr(&[]))
}

/// The `tfg` node for a node of the executor, and the old values that it takes.
fn describe(ir: &Ir, node: Op) -> (OpState, Vec<Value>) {
    let op = wrapped_op(ir, node).unwrap_or(node);
    let mut kernel = ir.name(op).split('.').nth(1).unwrap_or_default().to_owned();
    let mut attrs: Vec<_> = ir.attrs(op).collect();
    if ir.is(op, &tf::LEGACY_CALL) {
        kernel = ir.as_str(tf::callee_names(ir, op)[0]).unwrap_or_default().to_owned();
        attrs.clear();
    } else if tf::flag(ir, op, "is_stateless") {
        kernel.insert_str(0, "Stateless");
    }
    let mut state = with_type_attrs(ir, op, tfg::node(ir, &kernel));
    for (name, value) in attrs.into_iter().filter(|&(name, _)| name != "is_stateless") {
        let function = ir
            .as_symbol(value)
            .map(|_| ir.custom_attr(&tf::FUNC_ATTR, &[value, ir.dict_attr(Vec::new())]));
        state.set_attr(name.to_owned(), function.or(Some(value)));
    }
    let (outputs, inputs) = match () {
        () if ir.is(node, &SOURCE) => (1, ir.operands(sink_of(ir, node))[1..].to_vec()),
        () if op != node => (ir.results(op).len(), [ir.operands(op), ir.operands(node)].concat()),
        () => (outputs_of(ir, node).len(), ir.operands(node).to_vec()),
    };
    (state.results(&ir.result_types(node)[..outputs]).result(tfg::control_type(ir)), inputs)
}
