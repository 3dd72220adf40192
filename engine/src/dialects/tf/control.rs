//! Calls, and control flow through functions and through regions.

use super::*;

const INPUTS: Port = many("inputs", TENSOR);
const SELECTOR: Port = one("branch_index", SCALAR_I32);
const IS_STATELESS: AttrSpec = required("is_stateless", BOOL_ATTR);
const PARALLEL_ITERATIONS: AttrSpec = optional("parallel_iterations", I64_ATTR);
const SHAPE_INVARIANT: AttrSpec = optional("shape_invariant", AttrKind::Unit);
const SYMBOLS: AttrKind = AttrKind::Is("an array of one or more symbols", |context, attr| {
    let is_symbol = |&item: &Attr| context.as_symbol(item).is_some();
    context.as_array(attr).is_some_and(|items| !items.is_empty() && items.iter().all(is_symbol))
});
const CALLEE: AttrSpec = required("f", AttrKind::Symbol);
const PARTITIONED: &[AttrSpec] = &[
    optional("config", AttrKind::String),
    optional("config_proto", AttrKind::String),
    optional("executor_type", AttrKind::String),
    CALLEE,
];

const fn control(name: &'static str, about: &'static str) -> OpDef {
    OpDef::new(name, about).operands(&[INPUTS]).results(const { &[many("outputs", TENSOR)] })
}

/// An op that calls one of its functions, once.
const fn calling(name: &'static str, about: &'static str) -> OpDef {
    control(name, about).verify_symbols(verify_callees)
}

/// An op that runs one of its regions, once.
const fn branching(name: &'static str, about: &'static str) -> OpDef {
    control(name, about).effects(Effects::Recursive).links(Ir::yield_links).verify(verify_branches)
}

/// A loop whose condition and body are regions that both take the loop's values.
pub const fn region_loop(name: &'static str, about: &'static str) -> OpDef {
    control(name, about)
        .effects(Effects::Recursive)
        .links(open_loop_links)
        .verify(verify_region_loop)
}

ops! {
    PARTITIONED_CALL = calling("tf.PartitionedCall", "calls a function").attrs(PARTITIONED);
    STATEFUL_PARTITIONED_CALL =
        calling("tf.StatefulPartitionedCall", "calls a function that has effects").attrs(PARTITIONED);
    LEGACY_CALL = calling("tf.LegacyCall", "calls the function that a node was named after")
        .attrs(&[optional("_disable_call_shape_inference", BOOL_ATTR), CALLEE]);
    IF = calling("tf.If", "calls one of two functions")
        .operands(&[one("condition", TENSOR), INPUTS])
        .attrs(&[
            required("else_branch", AttrKind::Symbol),
            IS_STATELESS,
            required("then_branch", AttrKind::Symbol),
        ]);
    CASE = calling("tf.Case", "calls the function for an index, or else the last")
        .operands(&[SELECTOR, INPUTS])
        .attrs(&[required("branches", SYMBOLS), IS_STATELESS]);
    WHILE = control("tf.While", "a loop whose condition and body are functions")
        .attrs(&[
            required("body", AttrKind::Symbol),
            required("cond", AttrKind::Symbol),
            IS_STATELESS,
            PARALLEL_ITERATIONS,
            SHAPE_INVARIANT,
        ])
        .verify_symbols(verify_function_loop);

    YIELD = OpDef::new("tf.Yield", "ends a region of control flow")
        .operands(&[many("operands", ANY)])
        .terminator()
        .verify(verify_yield);
    IF_REGION = branching("tf.IfRegion", "runs one of two regions")
        .operands(&[one("condition", PREDICATE)])
        .attrs(&[
            optional("_else_func_name", AttrKind::String),
            optional("_then_func_name", AttrKind::String),
            IS_STATELESS,
        ])
        .regions(&[RegionSpec::block("then", &YIELD), RegionSpec::block("else", &YIELD)]);
    CASE_REGION = branching("tf.CaseRegion", "runs the region for an index, or else the last")
        .operands(&[SELECTOR])
        .attrs(&[IS_STATELESS])
        .regions(&[RegionSpec::block("first", &YIELD), RegionSpec::block("rest", &YIELD).repeated()]);
    WHILE_REGION = region_loop("tf.WhileRegion", "a loop whose condition and body are regions")
        .attrs(&[IS_STATELESS, PARALLEL_ITERATIONS, SHAPE_INVARIANT])
        .regions(&[RegionSpec::block("cond", &YIELD), RegionSpec::block("body", &YIELD)]);
}

/// The names, as string attributes, of the functions that a call, `If`, `Case` or `While` runs,
/// in the order of the regions of its region form. Any other op has none.
pub fn callee_names(ir: &Ir, op: Op) -> List<Attr> {
    let def = ir.def(op);
    let attrs: &[&str] = match () {
        () if def == &IF => &["then_branch", "else_branch"],
        () if def == &WHILE => &["cond", "body"],
        () if def == &CASE => &["branches"],
        () if is_call(ir, op) => &["f"],
        () => &[],
    };
    let mut names = List::new();
    for attr in attrs.iter().filter_map(|name| ir.attr(op, name)) {
        let items = ir.as_array(attr).unwrap_or(std::slice::from_ref(&attr));
        names.extend(items.iter().filter_map(|&item| ir.as_symbol(item)));
    }
    names
}

/// The functions that [`callee_names`] names. A valid op has them all.
pub fn callees(ir: &Ir, op: Op, symbols: &SymbolTable) -> List<Op> {
    callee_names(ir, op).into_iter().filter_map(|name| symbols.get(name)).collect()
}

/// Whether `op` is one of the three `tf` calls.
pub fn is_call(ir: &Ir, op: Op) -> bool {
    [&PARTITIONED_CALL, &STATEFUL_PARTITIONED_CALL, &LEGACY_CALL].contains(&ir.def(op))
}

/// The operands that an op with callees passes to them: all but a condition or index.
pub fn call_arguments(ir: &Ir, op: Op) -> &[Value] {
    &ir.operands(op)[usize::from(ir.is(op, &IF) || ir.is(op, &CASE))..]
}

type Signature<'a> = (&'a [Type], &'a [Type]);

fn signatures<'a>(ir: &'a Ir, op: Op, symbols: &SymbolTable) -> Result<Vec<Signature<'a>>, String> {
    let signature = |name| {
        let function = symbols.get(name).filter(|&op| ir.has_trait(op, Traits::FUNCTION));
        function.and_then(|function| ir.signature(function)).ok_or_else(|| {
            format!("refers to {}, which is not a function", ir.show_attr(ir.symbol_attr(name)))
        })
    };
    callee_names(ir, op).into_iter().map(signature).collect()
}

fn verify_callees(ir: &Ir, op: Op, symbols: &SymbolTable) -> Verified {
    for (inputs, results) in signatures(ir, op, symbols)? {
        let arguments = ir.types_of(call_arguments(ir, op));
        expect_compatible(ir, "the callee's arguments", &arguments, inputs)?;
        expect_compatible(ir, "the callee's results", &ir.result_types(op), results)?;
    }
    Ok(())
}

fn verify_function_loop(ir: &Ir, op: Op, symbols: &SymbolTable) -> Verified {
    let found = signatures(ir, op, symbols)?;
    let ((tested, verdict), (entering, leaving)) = (found[0], found[1]);
    ensure!(
        matches!(*verdict, [ty] if ir.is_tensor(ty)),
        "needs a condition that gives one tensor"
    );
    verify_loop_types(ir, op, tested, entering, leaving)
}

/// A value of a loop goes from an operand or the body's result to both arguments and the result.
fn verify_loop_types(
    ir: &Ir,
    op: Op,
    tested: &[Type],
    entering: &[Type],
    leaving: &[Type],
) -> Verified {
    let (initial, results) = (ir.operand_types(op), ir.result_types(op));
    ensure!(initial.len() == results.len(), "needs one result for each operand");
    for source in [&initial[..], leaving] {
        expect_compatible(ir, "the condition's arguments", tested, source)?;
        expect_compatible(ir, "the body's arguments", entering, source)?;
    }
    expect_compatible(ir, "results", &results, leaving)?;
    // A loop that changes shapes may have results that only fit after an iteration.
    if ir.attr(op, "shape_invariant").is_some() {
        return Ok(());
    }
    expect_compatible(ir, "results", &results, &initial)
}

fn verify_region_loop(ir: &Ir, op: Op) -> Verified {
    let (condition, body) = (ir.body(op, 0), ir.body(op, 1));
    let yielded = ir.operands(ir.terminator(condition));
    // TensorFlow Lite takes over the condition of a `tf.While` as it is, so any tensor will do there.
    let is_predicate = |&value: &Value| {
        let ty = ir.type_of(value);
        ir.is_tensor(ty) && (ir.element_type(ty) == Type::I1 || !ir.is(op, &WHILE_REGION))
    };
    ensure!(
        yielded.first().is_some_and(is_predicate),
        "needs a condition that yields a tensor of i1"
    );
    ensure!(
        yielded.len() == 1 || ir.is(op, &WHILE_REGION) && yielded[1..] == *ir.arguments(condition),
        "has a condition that yields more than its verdict and its own arguments"
    );
    let arguments = |block| ir.types_of(ir.arguments(block));
    let leaving = ir.operand_types(ir.terminator(body));
    verify_loop_types(ir, op, &arguments(condition), &arguments(body), &leaving)
}

/// One link for each value of the loop. Its sources start with the operand and the body's yield,
/// and its sinks are the condition's argument, the body's argument and the result.
pub fn loop_links(ir: &Ir, op: Op) -> Vec<Link> {
    let (condition, body) = (ir.body(op, 0), ir.body(op, 1));
    let (verdict, next) = (ir.terminator(condition), ir.terminator(body));
    let link = |(index, result)| {
        let mut sources = List::from_slice(&[Use { op, index }, Use { op: next, index }]);
        if ir.operands(verdict).len() > 1 {
            sources.push(Use { op: verdict, index: index + 1 });
        }
        let sinks = [ir.arguments(condition)[index], ir.arguments(body)[index], result];
        Link { sources, sinks: List::from_slice(&sinks) }
    };
    ir.results(op).enumerate().map(link).collect()
}

/// A condition that forwards its arguments must go on doing so, and general passes would replace
/// those uses like any other. So they see no links of such a loop.
fn open_loop_links(ir: &Ir, op: Op) -> Vec<Link> {
    let forwards = ir.operands(ir.terminator(ir.body(op, 0))).len() > 1;
    if forwards { Vec::new() } else { loop_links(ir, op) }
}

fn verify_branches(ir: &Ir, op: Op) -> Verified {
    for block in ir.child_blocks(op) {
        ensure!(ir.arguments(block).is_empty(), "takes no block arguments");
        let yielded = ir.operand_types(ir.terminator(block));
        expect_compatible(ir, "the yielded values", &yielded, &ir.result_types(op))?;
    }
    Ok(())
}

fn verify_yield(ir: &Ir, op: Op) -> Verified {
    if ir.parent_op(op).is_some_and(|parent| ir.has_trait(parent, Traits::UNKNOWN)) {
        return Ok(());
    }
    ir.expect_parent(op, &[&IF_REGION, &CASE_REGION, &WHILE_REGION])
}
