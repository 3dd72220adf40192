//! The custom forms of functions and indirect calls.

use crate::prelude::*;
use crate::text::RegionStyle;

const IN_SIGNATURE: [&str; 5] =
    ["sym_name", "sym_visibility", "function_type", "arg_attrs", "res_attrs"];

/// A type of the signature with its attributes.
fn parse_entry(parser: &mut Parser) -> ParseResult<(Type, Option<Attr>)> {
    let ty = parser.ty()?;
    let attrs = if parser.peek("{") { Some(parser.dictionary()?) } else { None };
    parser.skip_location().map(|_| (ty, attrs))
}

/// The `arg_attrs` or `res_attrs` for some entries, unless none has any.
fn entry_attrs(ir: &Ir, entries: &[(Type, Option<Attr>)]) -> Option<Attr> {
    entries.iter().find_map(|entry| entry.1)?;
    let dictionaries =
        entries.iter().map(|entry| entry.1.unwrap_or_else(|| ir.dict_attr(Vec::new())));
    Some(ir.array_attr(&dictionaries.collect::<List<_>>()))
}

pub(super) fn parse_function(parser: &mut Parser, state: &mut OpState) -> ParseResult<()> {
    if !parser.peek("@") {
        let visibility = parser.word()?;
        state.set_attr("sym_visibility", Some(parser.ir.string_attr(visibility)));
    }
    state.set_attr("sym_name", Some(parser.symbol_name()?));
    let mut names = List::new();
    let inputs = parser.delimited("(", ")", |parser| {
        if parser.peek("%") {
            names.push(parser.operand()?);
            parser.expect(":")?;
        }
        parse_entry(parser)
    })?;
    let results = match parser.eat("->") {
        true if parser.peek("(") => parser.delimited("(", ")", parse_entry)?,
        true => List::from_slice(&[(parser.ty()?, None)]),
        false => List::new(),
    };
    let types = |entries: &[(Type, _)]| entries.iter().map(|entry| entry.0).collect::<List<_>>();
    let ty = parser.ir.function_type(&types(&inputs), &types(&results));
    state.set_attr("function_type", Some(parser.ir.type_attr(ty)));
    state.set_attr("arg_attrs", entry_attrs(&parser.ir, &inputs));
    state.set_attr("res_attrs", entry_attrs(&parser.ir, &results));
    parser.keyword_attr_dict(state)?;
    if !parser.peek("{") || parser.peek("{-#") {
        state.regions.push(parser.ir.create_region());
        return Ok(());
    }
    let (start, arguments) =
        (parser.position(), names.into_iter().zip(types(&inputs)).collect::<List<_>>());
    let entry = parser.region(state, &arguments)?;
    entry.map(drop).ok_or_else(|| parser.error_at(start, "a function's body must not be empty"))
}

pub(super) fn print_function(printer: &mut Printer, op: Op) {
    let ir = printer.ir();
    let (Some(name), Some((inputs, results))) = (ir.symbol_name(op), ir.signature(op)) else {
        return;
    };
    let entry = ir.entry_block(ir.region(op, 0));
    let print_entries = |printer: &mut Printer, types: &[Type], names: &[Value], attr: &str| {
        let attrs = ir.attr(op, attr).and_then(|attr| ir.as_array(attr)).unwrap_or_default();
        printer.text("(").separated(types.iter().enumerate(), |printer, (index, &ty)| {
            match names.get(index) {
                Some(&value) => printer.argument(value),
                None => printer.ty(ty),
            };
            let shown =
                attrs.get(index).filter(|&&dict| ir.as_dict(dict).is_some_and(|d| !d.is_empty()));
            printer.separated(shown, |printer, &dict| printer.text(" ").attr(dict))
        });
        printer.text(")");
    };
    if let Some(visibility) = ir.string_value(op, "sym_visibility") {
        printer.text(" ").text(visibility);
    }
    printer.text(" ").symbol_name(name);
    print_entries(printer, inputs, entry.map_or(&[], |entry| ir.arguments(entry)), "arg_attrs");
    if ir.attr(op, "res_attrs").is_some() {
        print_entries(printer.text(" -> "), results, &[], "res_attrs");
    } else {
        printer.arrow_types(results);
    }
    printer.keyword_attr_dict(op, &IN_SIGNATURE);
    if entry.is_some() {
        printer.text(" ").region(ir.region(op, 0), RegionStyle::WITHOUT_ARGUMENTS);
    }
}

pub(super) fn parse_call_indirect(parser: &mut Parser, state: &mut OpState) -> ParseResult<()> {
    let callee = parser.operand()?;
    let arguments = parser.delimited("(", ")", Parser::operand)?;
    parser.attr_dict(state)?;
    parser.expect(":")?;
    let inputs;
    (inputs, state.results) = parser.function_type()?;
    let ty = parser.ir.function_type(&inputs, &state.results);
    parser.add_operands(state, &[callee], &[ty])?;
    parser.add_operands(state, &arguments, &inputs)
}

pub(super) fn print_call_indirect(printer: &mut Printer, op: Op) {
    let (callee, arguments) = printer.ir().operands(op).split_at(1);
    printer.text(" ").values(callee).text("(").values(arguments).text(")");
    printer.attr_dict(op, &[]).text(" : ").types_of(callee);
}
