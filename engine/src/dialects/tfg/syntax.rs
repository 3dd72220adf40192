//! The custom forms that TensorFlow prints.

use super::*;
use crate::dialects::tf_executor::{NODE_NAME, outputs_of};
use crate::text::{Name, RegionStyle};

const TOKEN_SUFFIX: &str = ".ctl";
/// The words before a node's attributes, with the attributes that they stand for.
const LABELS: [(&str, &str); 2] = [("device", DEVICE), ("name", NODE_NAME)];

pub(super) fn parse_version(parser: &mut Parser) -> ParseResult<List<Attr>> {
    let number = |parser: &mut Parser| parser.attr_of_kind(AttrKind::Int(Type::I32));
    let mut parts = List::new();
    for (before, field) in [("<", "producer"), (",", "min_consumer")] {
        [before, field, "="].into_iter().try_for_each(|token| parser.expect(token))?;
        parts.push(number(parser)?);
    }
    let mut bad = List::new();
    if parser.eat(",") {
        ["bad_consumers", "="].into_iter().try_for_each(|token| parser.expect(token))?;
        bad = parser.delimited("[", "]", number)?;
    }
    parts.push(parser.ir.array_attr(&bad));
    parser.expect(">").map(|()| parts)
}

pub(super) fn print_version(printer: &mut Printer, parts: &[Attr]) {
    let context = printer.context;
    let number = |attr| context.as_i64(attr).unwrap_or(0);
    printer.text("<producer = ").number(number(parts[0]));
    printer.text(", min_consumer = ").number(number(parts[1]));
    if let Some(bad) = context.as_array(parts[2]).filter(|bad| !bad.is_empty()) {
        printer.text(", bad_consumers = [").separated(bad, |p, &a| p.number(number(a))).text("]");
    }
    printer.text(">");
}

pub(super) fn parse_graph(parser: &mut Parser, state: &mut OpState) -> ParseResult<()> {
    state.set_attr("version", Some(parser.attr()?));
    parser.keyword_attr_dict(state)?;
    parser.region(state, &[]).map(drop)
}

pub(super) fn print_graph(printer: &mut Printer, op: Op) {
    let ir = printer.ir();
    printer.text(" ").separated(ir.attr(op, "version"), Printer::attr);
    printer
        .keyword_attr_dict(op, &["version"])
        .text(" ")
        .region(ir.region(op, 0), RegionStyle::FULL);
}

/// Reads `OPEN ITEM {attributes}, ... CLOSE` if it comes next, and gives the items and an array of
/// their attributes.
fn parse_described<T>(
    parser: &mut Parser,
    [open, close]: [&str; 2],
    item: fn(&mut Parser) -> ParseResult<T>,
) -> ParseResult<(List<T>, Attr)> {
    let described = |parser: &mut Parser| {
        let item = item(parser)?;
        let dict =
            if parser.peek("{") { parser.dictionary()? } else { parser.ir.dict_attr(Vec::new()) };
        parser.skip_location().map(|_| (item, dict))
    };
    let all =
        if parser.peek(open) { parser.delimited(open, close, described)? } else { List::new() };
    let (items, dictionaries): (List<T>, List<Attr>) = all.into_iter().unzip();
    Ok((items, parser.ir.array_attr(&dictionaries)))
}

fn print_described<'a, T: Copy>(
    printer: &mut Printer<'a>,
    (op, attr): (Op, &str),
    items: &[T],
    print: for<'p> fn(&'p mut Printer<'a>, T) -> &'p mut Printer<'a>,
) {
    let ir = printer.ir();
    printer.separated(
        items.iter().zip(dictionaries(ir, op, attr, items.len())),
        |p, (&item, dict)| {
            let is_empty = ir.as_dict(dict).is_none_or(<[_]>::is_empty);
            if is_empty { print(p, item) } else { print(p, item).text(" ").attr(dict) }
        },
    );
}

pub(super) fn parse_function(parser: &mut Parser, state: &mut OpState) -> ParseResult<()> {
    if let Some(word) = ["public", "private", "nested"].into_iter().find(|word| parser.eat(word)) {
        state.set_attr("sym_visibility", Some(parser.ir.string_attr(word)));
    }
    if parser.eat("generic") {
        state.set_attr("generic", Some(parser.ir.unit_attr()));
    }
    state.set_attr("sym_name", Some(parser.symbol_name()?));
    let (parameters, arg_attrs) = parse_described(parser, ["(", ")"], |parser| parser.argument())?;
    if parser.eat("->") && !parser.peek("(") {
        return Err(parser.expected("'('"));
    }
    let (results, res_attrs) = parse_described(parser, ["(", ")"], |parser| parser.ty())?;
    let inputs: List<_> = parameters.iter().map(|&(_, ty)| ty).collect();
    let ty = parser.ir.type_attr(parser.ir.function_type(&inputs, &results));
    for (name, value) in [("function_type", ty), ("arg_attrs", arg_attrs), ("res_attrs", res_attrs)]
    {
        state.set_attr(name, Some(value));
    }
    parser.keyword_attr_dict(state)?;
    let token = control_type(&parser.ir);
    let with_token =
        |&(name, ty): &(Name, Type)| [(name, ty), (name.with_suffix(TOKEN_SUFFIX), token)];
    parser.region(state, &parameters.iter().flat_map(with_token).collect::<List<_>>()).map(drop)
}

pub(super) fn print_function(printer: &mut Printer, op: Op) {
    let ir = printer.ir();
    let is_generic = ir.attr(op, "generic").is_some();
    for word in
        ir.string_value(op, "sym_visibility").into_iter().chain(is_generic.then_some("generic"))
    {
        printer.text(" ").text(word);
    }
    printer.text(" ").separated(ir.symbol_name(op), Printer::symbol_name).text("(");
    let mut parameters = List::new();
    for pair in ir.arguments(ir.body(op, 0)).chunks_exact(2) {
        printer.name_after(pair[1], pair[0], TOKEN_SUFFIX);
        parameters.push(pair[0]);
    }
    print_described(printer, (op, "arg_attrs"), &parameters, Printer::argument);
    let (_, results) = ir.signature(op).unwrap_or_default();
    if !results.is_empty() {
        print_described(printer.text(") -> ("), (op, "res_attrs"), results, Printer::ty);
    }
    let shown =
        ["sym_name", "sym_visibility", "generic", "function_type", "arg_attrs", "res_attrs"];
    printer.text(")").keyword_attr_dict(op, &shown).text(" ");
    printer.region(ir.region(op, 0), RegionStyle::WITHOUT_ARGUMENTS);
}

/// Reads `(DATA) [CONTROLS]`, where each part is optional, and the attributes of the controls.
fn parse_inputs(parser: &mut Parser) -> ParseResult<(List<Name>, List<Name>, Attr)> {
    let data =
        if parser.peek("(") { parser.delimited("(", ")", Parser::operand)? } else { List::new() };
    let (controls, described) = parse_described(parser, ["[", "]"], |parser| parser.operand())?;
    Ok((data, controls, described))
}

fn print_inputs(printer: &mut Printer, op: Op) {
    let (data, controls) = split_operands(printer.ir(), op);
    if !data.is_empty() {
        printer.text("(").values(data).text(")");
    }
    if !controls.is_empty() {
        print_described(printer.text(" ["), (op, "control_ret_attrs"), controls, Printer::value);
        printer.text("]");
    }
}

/// Reads `: INPUTS` or `: (INPUTS) -> (OUTPUTS)` if that comes next, and adds the operands.
fn parse_types(
    parser: &mut Parser,
    state: &mut OpState,
    data: &[Name],
    controls: &[Name],
) -> ParseResult<()> {
    let mut inputs = List::new();
    match parser.eat(":") {
        true if parser.peek("(") => (inputs, state.results) = parser.function_type()?,
        true => inputs = parser.types()?,
        false => {}
    }
    parser.add_operands(state, data, &inputs)?;
    parser.add_operands(state, controls, &List::from_elem(control_type(&parser.ir), controls.len()))
}

fn print_types(printer: &mut Printer, op: Op) {
    let ir = printer.ir();
    let ((data, _), outputs) = (split_operands(ir, op), outputs_of(ir, op).to_list());
    if !outputs.is_empty() {
        printer.text(" : (").types_of(data).text(") -> (").types_of(&outputs).text(")");
    } else if !data.is_empty() {
        printer.text(" : ").types_of(data);
    }
}

pub(super) fn parse_return(parser: &mut Parser, state: &mut OpState) -> ParseResult<()> {
    let (data, controls, described) = parse_inputs(parser)?;
    state.set_attr("control_ret_attrs", Some(described));
    parser.attr_dict(state)?;
    parse_types(parser, state, &data, &controls)
}

pub(super) fn print_return(printer: &mut Printer, op: Op) {
    print_inputs(printer, op);
    print_types(printer.attr_dict(op, &["control_ret_attrs"]), op);
}

/// Whether the node's kernel can be written as a bare word that nothing else would claim.
pub(super) fn has_plain_name(ir: &Ir, op: Op) -> bool {
    let name = kernel_name(ir, op);
    let are_labels = |(_, attr)| ir.attr(op, attr).is_none_or(|value| ir.as_bytes(value).is_some());
    name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && LABELS.into_iter().all(are_labels)
}

pub(super) fn parse_node(parser: &mut Parser, state: &mut OpState) -> ParseResult<()> {
    let (data, controls, _) = parse_inputs(parser)?;
    for (word, attr) in LABELS {
        if parser.eat(word) {
            parser.expect("(")?;
            state.set_attr(attr, Some(parser.attr_of_kind(AttrKind::String)?));
            parser.expect(")")?;
        }
    }
    parser.attr_dict(state)?;
    parse_types(parser, state, &data, &controls)?;
    state.results.push(control_type(&parser.ir));
    Ok(())
}

pub(super) fn print_node(printer: &mut Printer, op: Op) {
    print_inputs(printer, op);
    for (word, attr) in LABELS {
        if let Some(value) = printer.ir().attr(op, attr) {
            printer.text(" ").text(word).text("(").attr(value).text(")");
        }
    }
    print_types(printer.attr_dict(op, &LABELS.map(|(_, attr)| attr)), op);
}
