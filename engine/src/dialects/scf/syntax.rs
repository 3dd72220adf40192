//! The custom forms of the structured ops.

use super::{FOR_BOUNDS, switch_cases};
use crate::prelude::*;
use crate::text::{Name, RegionStyle};

/// Reads `(%argument = %initial, ...)` as the two lists of names.
pub fn parse_assignments(parser: &mut Parser) -> ParseResult<(List<Name>, List<Name>)> {
    let pairs = parser.delimited("(", ")", |parser| {
        let argument = parser.operand()?;
        parser.expect("=")?;
        Ok((argument, parser.operand()?))
    })?;
    Ok(pairs.into_iter().unzip())
}

pub fn print_assignments(printer: &mut Printer, arguments: &[Value], initial: &[Value]) {
    let pairs = arguments.iter().zip(initial);
    printer
        .text("(")
        .separated(pairs, |p, (&argument, &value)| p.value(argument).text(" = ").value(value))
        .text(")");
}

/// ` -> (TYPES)`, with parentheses around even one.
fn print_results(printer: &mut Printer, op: Op) {
    let types = printer.ir().result_types(op);
    if !types.is_empty() {
        printer.text(" -> (").types(&types).text(")");
    }
}

pub(super) fn parse_if(parser: &mut Parser, state: &mut OpState) -> ParseResult<()> {
    let condition = parser.operand()?;
    parser.add_operands(state, &[condition], &[Type::I1])?;
    state.results = parser.arrow_types()?;
    parser.region(state, &[])?;
    if parser.eat("else") {
        parser.region(state, &[])?;
    } else {
        state.regions.push(parser.ir.create_region());
    }
    parser.attr_dict(state)
}

pub(super) fn print_if(printer: &mut Printer, op: Op) {
    let ir = printer.ir();
    print_results(printer.text(" ").values(ir.operands(op)), op);
    printer.text(" ").region(ir.region(op, 0), RegionStyle::SHORTEST);
    if ir.entry_block(ir.region(op, 1)).is_some() {
        printer.text(" else ").region(ir.region(op, 1), RegionStyle::SHORTEST);
    }
    printer.attr_dict(op, &[]);
}

pub(super) fn parse_for(parser: &mut Parser, state: &mut OpState) -> ParseResult<()> {
    state.set_attr("unsignedCmp", parser.eat("unsigned").then(|| parser.ir.unit_attr()));
    let counter = parser.operand()?;
    let mut bounds = List::new();
    for keyword in ["=", "to", "step"] {
        parser.expect(keyword)?;
        bounds.push(parser.operand()?);
    }
    let (mut carried, mut initial) = Default::default();
    if parser.eat("iter_args") {
        (carried, initial) = parse_assignments(parser)?;
        parser.expect("->")?;
        state.results = parser.result_types()?;
    }
    let (ty, types) =
        (if parser.eat(":") { parser.ty()? } else { Type::INDEX }, state.results.clone());
    parser.add_operands(state, &bounds, &[ty; FOR_BOUNDS])?;
    parser.add_operands(state, &initial, &types)?;
    let arguments: List<_> =
        std::iter::once((counter, ty)).chain(carried.into_iter().zip(types)).collect();
    parser.region(state, &arguments)?;
    parser.attr_dict(state)
}

pub(super) fn print_for(printer: &mut Printer, op: Op) {
    let ir = printer.ir();
    let ((bounds, initial), arguments) =
        (ir.operands(op).split_at(FOR_BOUNDS), ir.arguments(ir.body(op, 0)));
    printer
        .text(if ir.attr(op, "unsignedCmp").is_some() { " unsigned " } else { " " })
        .value(arguments[0]);
    for (keyword, &bound) in [" = ", " to ", " step "].into_iter().zip(bounds) {
        printer.text(keyword).value(bound);
    }
    if !initial.is_empty() {
        print_assignments(printer.text(" iter_args"), &arguments[1..], initial);
        print_results(printer, op);
    }
    if ir.type_of(bounds[0]) != Type::INDEX {
        printer.text(" : ").types_of(&bounds[..1]);
    }
    printer
        .text(" ")
        .region(ir.region(op, 0), RegionStyle::SHORTEST)
        .attr_dict(op, &["unsignedCmp"]);
}

pub(super) fn parse_while(parser: &mut Parser, state: &mut OpState) -> ParseResult<()> {
    let (carried, initial) =
        if parser.peek("(") { parse_assignments(parser)? } else { Default::default() };
    parser.expect(":")?;
    parser.functional_type(state, &initial)?;
    let arguments: List<_> = carried.into_iter().zip(parser.ir.types_of(&state.operands)).collect();
    parser.region(state, &arguments)?;
    parser.expect("do")?;
    parser.region(state, &[])?;
    parser.keyword_attr_dict(state)
}

pub(super) fn print_while(printer: &mut Printer, op: Op) {
    let ir = printer.ir();
    if !ir.operands(op).is_empty() {
        print_assignments(printer.text(" "), ir.arguments(ir.body(op, 0)), ir.operands(op));
    }
    printer
        .text(" : ")
        .functional_type(op)
        .text(" ")
        .region(ir.region(op, 0), RegionStyle::WITHOUT_ARGUMENTS);
    printer.text(" do ").region(ir.region(op, 1), RegionStyle::FULL).keyword_attr_dict(op, &[]);
}

pub(super) fn parse_index_switch(parser: &mut Parser, state: &mut OpState) -> ParseResult<()> {
    let selector = parser.operand()?;
    parser.add_operands(state, &[selector], &[Type::INDEX])?;
    parser.attr_dict(state)?;
    if parser.eat("->") {
        state.results = parser.types()?;
    }
    let mut cases = Vec::new();
    while parser.eat("case") {
        cases.push(parser.integer()?);
        parser.region(state, &[])?;
    }
    parser.expect("default")?;
    parser.region(state, &[])?;
    state.regions.rotate_right(1);
    state.set_attr("cases", Some(parser.ir.dense_array_attr(Type::I64, &cases)));
    Ok(())
}

pub(super) fn print_index_switch(printer: &mut Printer, op: Op) {
    let ir = printer.ir();
    printer.text(" ").values(ir.operands(op)).attr_dict(op, &["cases"]);
    if !ir.results(op).is_empty() {
        printer.text(" -> ").types(&ir.result_types(op));
    }
    for (&case, &region) in switch_cases(ir, op).iter().zip(&ir.regions(op)[1..]) {
        printer.newline().text("case ").number(case).text(" ").region(region, RegionStyle::FULL);
    }
    printer.newline().text("default ").region(ir.region(op, 0), RegionStyle::FULL);
}

pub(super) fn parse_execute_region(parser: &mut Parser, state: &mut OpState) -> ParseResult<()> {
    state.results = parser.arrow_types()?;
    state.set_attr("no_inline", parser.eat("no_inline").then(|| parser.ir.unit_attr()));
    parser.region(state, &[])?;
    parser.attr_dict(state)
}

pub(super) fn print_execute_region(printer: &mut Printer, op: Op) {
    let ir = printer.ir();
    printer.arrow_types(&ir.result_types(op));
    printer.text(if ir.attr(op, "no_inline").is_some() { " no_inline " } else { " " });
    printer.region(ir.region(op, 0), RegionStyle::FULL).attr_dict(op, &["no_inline"]);
}
