//! The definitions of the `func` ops.

use super::syntax;
use crate::prelude::*;

const FUNCTION_TYPE: AttrKind = AttrKind::Is("a function type", |context, attr| {
    context.as_type(attr).is_some_and(|ty| context.as_function_type(ty).is_some())
});
const DICTIONARIES: AttrKind = AttrKind::Is("an array of dictionaries", |context, attr| {
    context
        .as_array(attr)
        .is_some_and(|items| items.iter().all(|&item| context.as_dict(item).is_some()))
});
const ARG_ATTRS: AttrSpec = optional("arg_attrs", DICTIONARIES);
const RES_ATTRS: AttrSpec = optional("res_attrs", DICTIONARIES);
const NO_INLINE: AttrSpec = optional("no_inline", AttrKind::Unit);
const FUNCTION: Rule = Rule::is("a function", |context, ty| context.as_function_type(ty).is_some());

/// The attributes of an op with [`Traits::FUNCTION`].
pub const FUNCTION_ATTRS: &[AttrSpec] = &[
    required("sym_name", AttrKind::String),
    required("function_type", FUNCTION_TYPE),
    optional("sym_visibility", AttrKind::String),
    ARG_ATTRS,
    RES_ATTRS,
    NO_INLINE,
];

ops! {
    FUNC = OpDef::new("func.func", "a function, or the declaration of one with unknown effects")
        .attrs(FUNCTION_ATTRS)
        .regions(&[RegionSpec::blocks("body").or_empty()])
        .traits(Traits::ISOLATED.and(Traits::FUNCTION))
        .default_dialect("func")
        .verify(verify_function)
        .syntax(syntax::parse_function, syntax::print_function);
    RETURN = OpDef::new("func.return", "gives the results of a function")
        .operands(&[many("operands", ANY)])
        .terminator()
        .verify(verify_return)
        .format("attr-dict ( $operands `:` type($operands) )?");
    CALL = OpDef::new("func.call", "calls a function by name")
        .operands(&[many("operands", ANY)])
        .results(&[many("results", ANY)])
        .attrs(&[required("callee", AttrKind::Symbol), ARG_ATTRS, RES_ATTRS, NO_INLINE])
        .verify_symbols(|ir, op, symbols| {
            verify_call(ir, op, ir.operands(op), referenced_type(ir, op, symbols, "callee")?)
        })
        .format("$callee `(` $operands `)` attr-dict `:` functional-type");
    CONSTANT = OpDef::new("func.constant", "a function as a value")
        .attrs(&[required("value", AttrKind::Symbol)])
        .results(&[one("result", FUNCTION)])
        .pure()
        .verify_symbols(|ir, op, symbols| {
            ir.expect_types("its result", &ir.result_types(op), &[referenced_type(ir, op, symbols, "value")?])
        })
        .format("attr-dict $value `:` type($result)");
    CALL_INDIRECT = OpDef::new("func.call_indirect", "calls a function value")
        .operands(&[one("callee", FUNCTION), many("operands", ANY)])
        .results(&[many("results", ANY)])
        .attrs(&[ARG_ATTRS, RES_ATTRS])
        .verify(|ir, op| verify_call(ir, op, &ir.operands(op)[1..], ir.type_of(ir.operand(op, 0))))
        .syntax(syntax::parse_call_indirect, syntax::print_call_indirect);
}

/// Describes a function whose body, or for a declaration empty region, is `body`.
pub fn function(ir: &Ir, name: Attr, ty: Type, is_public: bool, body: Region) -> OpState {
    OpState::new(&FUNC)
        .attr("sym_name", name)
        .attr("function_type", ir.type_attr(ty))
        .attr("sym_visibility", (!is_public).then(|| ir.string_attr("private")))
        .region(body)
}

/// Describes a call of a valid function.
pub fn call(ir: &Ir, function: Op, arguments: &[Value]) -> OpState {
    let callee = ir.symbol_name(function).map(|name| ir.symbol_attr(name));
    let (_, results) = ir.signature(function).expect("a function has a signature");
    OpState::new(&CALL).attr("callee", callee).operands(arguments).results(results)
}

fn verify_function(ir: &Ir, op: Op) -> Verified {
    let (inputs, results) = ir.signature(op).ok_or("needs a function type")?;
    let visibility = ir.attr(op, "sym_visibility").and_then(|attr| ir.as_bytes(attr));
    let is_known = matches!(visibility, None | Some(b"public" | b"private" | b"nested"));
    ensure!(is_known, "must be public, private or nested");
    for (name, types) in [("arg_attrs", inputs), ("res_attrs", results)] {
        let count = ir.attr(op, name).and_then(|attr| ir.as_array(attr)).map(<[Attr]>::len);
        ensure!(
            count.is_none_or(|count| count == types.len()),
            "needs {} items in '{name}'",
            types.len()
        );
    }
    match ir.entry_block(ir.region(op, 0)) {
        Some(entry) => ir.expect_types("its arguments", &ir.types_of(ir.arguments(entry)), inputs),
        None if ir.is_public(op) => Err("has no body, so it cannot be public".to_owned()),
        None => Ok(()),
    }
}

fn verify_return(ir: &Ir, op: Op) -> Verified {
    ir.expect_parent(op, &[&FUNC])?;
    let (_, results) =
        ir.parent_op(op).and_then(|function| ir.signature(function)).unwrap_or_default();
    let returned = ir.operands(op).iter().copied();
    ir.expect_value_types("the function's results", returned, results.iter().copied())
}

fn referenced_type(ir: &Ir, op: Op, symbols: &SymbolTable, attr: &str) -> Result<Type, String> {
    let function = symbols.resolve(ir, op, attr).filter(|&function| ir.is(function, &FUNC));
    function.and_then(|function| ir.as_type(ir.attr(function, "function_type")?)).ok_or_else(|| {
        let name = ir.attr(op, attr).map(|name| ir.show_attr(name)).unwrap_or_default();
        format!("refers to {name}, which is not a function")
    })
}

fn verify_call(ir: &Ir, op: Op, arguments: &[Value], callee: Type) -> Verified {
    let (inputs, results) = ir.as_function_type(callee).ok_or("needs a function to call")?;
    ir.expect_value_types(
        "the callee's arguments",
        arguments.iter().copied(),
        inputs.iter().copied(),
    )?;
    ir.expect_value_types("the callee's results", ir.results(op), results.iter().copied())
}
