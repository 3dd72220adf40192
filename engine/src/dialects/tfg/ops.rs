//! The definitions of the `tfg` ops.

use super::*;
use crate::dialects::{builtin, func, tf, tf_executor};

const VERSION_KIND: AttrKind =
    AttrKind::Is("a version", |context, attr| context.as_custom_attr(attr, &VERSION).is_some());

ops! {
    GRAPH = OpDef::new("tfg.graph", "a graph that is observed by the names of its nodes")
        .attrs(&[required("version", VERSION_KIND)])
        .regions(&[RegionSpec::graph("nodes")])
        .traits(Traits::ISOLATED)
        .default_dialect("tfg")
        .verify(verify_graph)
        .syntax(syntax::parse_graph, syntax::print_graph);
    FUNC = OpDef::new("tfg.func", "a function whose body is a graph")
        .attrs(func::FUNCTION_ATTRS)
        .regions(&[RegionSpec::block("body", &RETURN).kind(RegionKind::Graph)])
        .traits(Traits::ISOLATED.and(Traits::FUNCTION))
        .default_dialect("tfg")
        .verify(verify_function)
        .generic_form(GenericForm { absorb: drop_token_parameters, derive: add_token_parameters })
        .syntax(syntax::parse_function, syntax::print_function);
    RETURN = OpDef::new("tfg.return", "names a function's results, and the nodes that must run")
        .operands(&[many("operands", ANY)])
        .attrs(&[optional("control_ret_attrs", AttrKind::Any)])
        .terminator()
        .verify(verify_return)
        .generic_form(GenericForm { absorb: |_, _| Ok(()), derive: describe_controls })
        .syntax(syntax::parse_return, syntax::print_return);
}

/// Every other op of the dialect. What follows `tfg.` names a kernel or a function.
pub static NODE: OpDef = OpDef::new("tfg.*", "a node of a graph")
    .operands(&[many("inputs", ANY)])
    .results(&[many("outputs", ANY), one("control", Rule::is("a control token", is_control_type))])
    .verify(verify_node)
    .custom_if(syntax::has_plain_name)
    .syntax(syntax::parse_node, syntax::print_node);

fn verify_nodes(ir: &Ir, op: Op) -> Verified {
    ir.expect_parent(op, &[&builtin::MODULE])?;
    let mut names = rustc_hash::FxHashSet::default();
    for node in ir.ops(ir.body(op, 0)) {
        ensure!(ir.is(node, &NODE) || ir.is(node, &RETURN), "cannot hold '{}'", ir.name(node));
        if let Some(name) = ir.attr(node, tf_executor::NODE_NAME) {
            ensure!(names.insert(name), "has two nodes called {}", ir.show_attr(name));
        }
    }
    Ok(())
}

fn verify_graph(ir: &Ir, op: Op) -> Verified {
    ensure!(ir.arguments(ir.body(op, 0)).is_empty(), "takes no block arguments");
    verify_nodes(ir, op)
}

fn with_tokens(ir: &Ir, types: &[Type]) -> List<Type> {
    types.iter().flat_map(|&ty| [ty, control_type(ir)]).collect()
}

fn verify_function(ir: &Ir, op: Op) -> Verified {
    let (inputs, _) = ir.signature(op).ok_or("needs a function type")?;
    ensure!(!inputs.contains(&control_type(ir)), "takes only data as its parameters");
    let arguments = ir.types_of(ir.arguments(ir.body(op, 0)));
    ir.expect_types("its arguments", &arguments, &with_tokens(ir, inputs))?;
    verify_nodes(ir, op)
}

fn drop_token_parameters(ir: &Ir, state: &mut OpState) -> Verified {
    let ty = state.take_attr("function_type").and_then(|attr| ir.as_type(attr));
    let (inputs, results) =
        ty.and_then(|ty| ir.as_function_type(ty)).ok_or("needs a function type")?;
    let data: List<_> = inputs.iter().copied().step_by(2).collect();
    ensure!(*with_tokens(ir, &data) == *inputs, "needs a control token after each argument");
    state.set_attr("function_type", Some(ir.type_attr(ir.function_type(&data, results))));
    let described = state.take_attr("arg_attrs").and_then(|attr| ir.as_array(attr));
    let kept = described.map(|all| all.iter().copied().step_by(2).collect::<List<_>>());
    state.set_attr("arg_attrs", kept.map(|kept| ir.array_attr(&kept)));
    Ok(())
}

fn add_token_parameters(ir: &Ir, op: Op) -> Vec<(&'static str, Attr)> {
    let (inputs, results) = ir.signature(op).unwrap_or_default();
    let ty = ir.function_type(&with_tokens(ir, inputs), results);
    let described = dictionaries(ir, op, "arg_attrs", inputs.len()).into_iter();
    let all: List<_> = described.flat_map(|dict| [dict, ir.dict_attr(Vec::new())]).collect();
    vec![("function_type", ir.type_attr(ty)), ("arg_attrs", ir.array_attr(&all))]
}

fn describe_controls(ir: &Ir, op: Op) -> Vec<(&'static str, Attr)> {
    let all = dictionaries(ir, op, "control_ret_attrs", split_operands(ir, op).1.len());
    vec![("control_ret_attrs", ir.array_attr(&all))]
}

/// The first `count` dictionaries of an array attribute, with empty ones for those that it lacks.
pub(super) fn dictionaries(ir: &Ir, op: Op, name: &str, count: usize) -> List<Attr> {
    let items = ir.attr(op, name).and_then(|attr| ir.as_array(attr)).unwrap_or_default();
    let given = |index| items.get(index).copied().filter(|&item| ir.as_dict(item).is_some());
    (0..count).map(|index| given(index).unwrap_or_else(|| ir.dict_attr(Vec::new()))).collect()
}

/// The data operands, once it is sure that only controls follow them.
fn verify_operands(ir: &Ir, op: Op) -> Result<&[Value], String> {
    let (data, controls) = split_operands(ir, op);
    let is_ordered = ir.types_of(controls).into_iter().all(|ty| is_control_type(ir, ty));
    ensure!(is_ordered, "has a data operand after a control operand");
    Ok(data)
}

fn verify_return(ir: &Ir, op: Op) -> Verified {
    ir.expect_parent(op, &[&FUNC])?;
    let (_, results) = ir.parent_op(op).and_then(|op| ir.signature(op)).unwrap_or_default();
    let data = ir.types_of(verify_operands(ir, op)?);
    tf::expect_compatible(ir, "the function's results", &data, results)
}

fn verify_node(ir: &Ir, op: Op) -> Verified {
    ir.expect_parent(op, &[&GRAPH, &FUNC])?;
    let (inputs, outputs) = (verify_operands(ir, op)?.len(), ir.results(op).len() - 1);
    let gives_token = ir.result_types(op)[..outputs].contains(&control_type(ir));
    ensure!(!gives_token, "has more than one control result");
    let Some(def) = executor_op(ir, op) else { return Ok(()) };
    let fits = match () {
        () if def == &tf_executor::SWITCH => (inputs, outputs) == (2, 2),
        () if def == &tf_executor::SWITCH_N => inputs == 2 && outputs > 0,
        () if def == &tf_executor::MERGE => inputs > 0 && outputs == 2,
        () if def == &tf_executor::CONTROL_TRIGGER => (inputs, outputs) == (0, 0),
        () => (inputs, outputs) == (1, 1),
    };
    ensure!(fits, "cannot have {inputs} data operands and {outputs} data results");
    let has_frame = ir.attr(op, "frame_name").is_some_and(|name| ir.as_bytes(name).is_some());
    ensure!(has_frame || def != &tf_executor::ENTER, "requires attribute 'frame_name'");
    Ok(())
}
