//! Control flow, calls, tuples, tokens and transfers.

use super::attributes::{BOOL, channel};
use super::typing::{TENSOR, element_of, is_scalar, shapes_agree};
use super::{int, is_token, syntax};
use crate::prelude::*;

const OPERANDS: &[Port] = &[many("operands", ANY)];
const RESULTS: &[Port] = &[many("results", ANY)];
const A_TOKEN: Rule = Rule::is("a token", is_token);
const A_TUPLE: Rule = Rule::is("a tuple", |context, ty| tuple_members(context, ty).is_some());

const fn branching(name: &'static str, about: &'static str) -> OpDef {
    OpDef::new(name, about)
        .operands(const { &[one("selector", TENSOR)] })
        .results(RESULTS)
        .effects(Effects::Recursive)
        .speculatable(|_, _| true)
        .links(Ir::yield_links)
        .verify(verify_branches)
}

const fn transfer(name: &'static str, about: &'static str) -> OpDef {
    OpDef::new(name, about)
        .attrs(
            const {
                &[
                    required("channel_handle", AttrKind::Any),
                    optional("is_host_transfer", BOOL),
                    optional("source_target_pairs", AttrKind::Any),
                ]
            },
        )
        .effects(Effects::Listed(&[Effect::Transfer]))
        .verify(|ir, op| Ok(channel(ir, op).map(drop)?))
}

ops! {
    RETURN = OpDef::new("stablehlo.return", "ends a region")
        .operands(OPERANDS)
        .terminator()
        .format("$operands attr-dict ( `:` type($operands) )?");
    IF = branching("stablehlo.if", "runs one of two regions")
        .regions(&[RegionSpec::block("true_branch", &RETURN), RegionSpec::block("false_branch", &RETURN)]);
    CASE = branching("stablehlo.case", "runs the region for an index, or else the last")
        .regions(&[RegionSpec::block("branches", &RETURN).repeated()]);
    WHILE = OpDef::new("stablehlo.while", "a loop with a condition region and a body")
        .operands(OPERANDS)
        .results(RESULTS)
        .regions(&[RegionSpec::block("cond", &RETURN), RegionSpec::block("body", &RETURN)])
        .effects(Effects::Recursive)
        .links(while_links)
        .verify(verify_while)
        .syntax(syntax::parse_while, syntax::print_while);
    COMPOSITE = OpDef::new("stablehlo.composite", "a named op that a function defines")
        .operands(OPERANDS)
        .results(RESULTS)
        .attrs(&[
            required("name", AttrKind::String),
            optional("composite_attributes", AttrKind::Any),
            required("decomposition", AttrKind::Symbol),
            optional("version", AttrKind::Int(Type::I32)),
        ])
        .verify_symbols(verify_composite)
        .format("$name $operands attr-dict `:` functional-type");
    CUSTOM_CALL = OpDef::new("stablehlo.custom_call", "calls something that the implementation defines")
        .operands(OPERANDS)
        .results(RESULTS)
        .attrs(&[
            required("call_target_name", AttrKind::Spelled(|p| p.symbol_name(), |p, name| _ = p.symbol_name(name))),
            optional("has_side_effect", BOOL),
        ])
        .verify(|ir, op| ir.string_value(op, "call_target_name").map(drop).ok_or("needs a target's name".into()))
        .format("$call_target_name `(` $operands `)` attr-dict `:` functional-type");
    OPTIMIZATION_BARRIER = OpDef::new("stablehlo.optimization_barrier", "gives its operands, and hides them from passes")
        .operands(OPERANDS)
        .results(RESULTS)
        .effects(Effects::None)
        .verify(|ir, op| ir.expect_types("results", &ir.result_types(op), &ir.operand_types(op)))
        .syntax(syntax::parse_barrier, syntax::print_barrier);

    TUPLE = OpDef::new("stablehlo.tuple", "packs values")
        .operands(OPERANDS)
        .results(&[one("result", A_TUPLE)])
        .pure()
        .verify(|ir, op| ir.expect_types("operands", &ir.operand_types(op), members_of(ir, ir.result(op, 0))))
        .syntax(syntax::parse_tuple, syntax::print_tuple);
    GET_TUPLE_ELEMENT = OpDef::new("stablehlo.get_tuple_element", "one value of a tuple")
        .operands(&[one("operand", A_TUPLE)])
        .results(&[one("result", ANY)])
        .attrs(&[required("index", AttrKind::Int(Type::I32))])
        .pure()
        .verify(verify_get_tuple_element)
        .format("$operand `[` $index `]` attr-dict `:` functional-type");

    CREATE_TOKEN = OpDef::new("stablehlo.create_token", "a token that waits for nothing")
        .results(&[one("result", A_TOKEN)])
        .pure()
        .format("attr-dict `:` type($result)");
    AFTER_ALL = OpDef::new("stablehlo.after_all", "a token that waits for several")
        .operands(&[many("inputs", A_TOKEN)])
        .results(&[one("result", A_TOKEN)])
        .pure()
        .syntax(syntax::parse_plain, syntax::print_compact);
    SEND = transfer("stablehlo.send", "sends tensors on a channel")
        .operands(&[many("inputs", TENSOR), one("token", A_TOKEN)])
        .results(&[one("result", A_TOKEN)]);
    RECV = transfer("stablehlo.recv", "receives tensors from a channel")
        .operands(&[one("token", A_TOKEN)])
        .results(&[many("outputs", TENSOR), one("result", A_TOKEN)]);
}

pub fn tuple_members(context: &Context, ty: Type) -> Option<&[Type]> {
    match context.type_data(ty)? {
        TypeData::Tuple(members) => Some(members),
        _ => None,
    }
}

fn members_of(ir: &Ir, tuple: Value) -> &[Type] {
    tuple_members(ir, ir.type_of(tuple)).unwrap_or_default()
}

fn verify_composite(ir: &Ir, op: Op, symbols: &SymbolTable) -> Verified {
    let signature =
        symbols.resolve(ir, op, "decomposition").and_then(|function| ir.signature(function));
    let (inputs, results) = signature.ok_or("needs a function as its decomposition")?;
    ir.expect_types("the decomposition's arguments", &ir.operand_types(op), inputs)?;
    ir.expect_types("the decomposition's results", &ir.result_types(op), results)
}

fn verify_get_tuple_element(ir: &Ir, op: Op) -> Verified {
    let index = int(ir, op, "index")?;
    let member = members_of(ir, ir.operand(op, 0))
        .get(index as usize)
        .ok_or(format!("finds no element {index}"))?;
    ir.expect_types("its result", &ir.result_types(op), &[*member])
}

/// As `expect_types`, but a tensor's shape may be known more or less precisely.
fn expect_compatible(ir: &Ir, what: &str, found: &[Type], wanted: &[Type]) -> Verified {
    let agree = |(&a, &b)| {
        ir.is_tensor(a) == ir.is_tensor(b)
            && ir.element_type(a) == ir.element_type(b)
            && shapes_agree(ir, a, b)
    };
    if found.len() == wanted.len() && found.iter().zip(wanted).all(agree) {
        Ok(())
    } else {
        ir.expect_types(what, found, wanted)
    }
}

fn expect_selector(ir: &Ir, values: &[Value], element: Type) -> Verified {
    let fits = matches!(*values, [value] if is_scalar(ir, value) && ir.is_tensor(ir.type_of(value)) && element_of(ir, value) == element);
    ensure!(fits, "needs one 'tensor<{}>' to decide by", ir.show_type(element));
    Ok(())
}

fn verify_branches(ir: &Ir, op: Op) -> Verified {
    expect_selector(ir, ir.operands(op), if ir.is(op, &IF) { Type::I1 } else { Type::I32 })?;
    ensure!(!ir.regions(op).is_empty(), "needs at least one branch");
    ir.child_blocks(op).try_for_each(|branch| {
        ensure!(ir.arguments(branch).is_empty(), "takes no block arguments");
        expect_compatible(
            ir,
            "a branch's results",
            &ir.operand_types(ir.terminator(branch)),
            &ir.result_types(op),
        )
    })
}

fn verify_while(ir: &Ir, op: Op) -> Verified {
    let (condition, body, carried) = (ir.body(op, 0), ir.body(op, 1), ir.operand_types(op));
    expect_selector(ir, ir.operands(ir.terminator(condition)), Type::I1)?;
    expect_compatible(
        ir,
        "the condition's arguments",
        &ir.types_of(ir.arguments(condition)),
        &carried,
    )?;
    expect_compatible(ir, "the body's arguments", &ir.types_of(ir.arguments(body)), &carried)?;
    expect_compatible(ir, "the body's results", &ir.operand_types(ir.terminator(body)), &carried)?;
    expect_compatible(ir, "results", &ir.result_types(op), &carried)
}

fn while_links(ir: &Ir, op: Op) -> Vec<Link> {
    let (condition, body) = (ir.body(op, 0), ir.body(op, 1));
    let link = |(index, result): (usize, Value)| Link {
        sources: List::from_slice(&[Use { op, index }, Use { op: ir.terminator(body), index }]),
        sinks: List::from_slice(&[
            ir.arguments(condition)[index],
            ir.arguments(body)[index],
            result,
        ]),
    };
    ir.results(op).enumerate().map(link).collect()
}
