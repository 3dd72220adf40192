//! The custom forms that a format string cannot express, as JAX prints them.

pub(super) mod convolution;
pub(super) mod dot;
pub(super) mod reduce;

use super::{
    COMPARISON_DIRECTION, COMPARISON_TYPE, Flavor, int, ints, slice_bounds, tuple_members,
};
use crate::dialects::scf::{parse_assignments, print_assignments};
use crate::prelude::*;
use crate::text::{Name, RegionStyle};

fn parse_ints(parser: &mut Parser) -> ParseResult<List<i64>> {
    parser.delimited("[", "]", Parser::integer)
}

pub(super) fn print_ints(printer: &mut Printer, values: &[i64]) {
    printer.text("[").separated(values, |printer, &value| printer.number(value)).text("]");
}

/// Reads `NAME =` if that comes next.
fn eat_key(parser: &mut Parser, name: &str) -> ParseResult<bool> {
    if parser.eat(name) { parser.expect("=").map(|()| true) } else { Ok(false) }
}

/// Reads `{attributes} : TYPES`, which ends most ops. One type stands for every operand and the result.
fn parse_tail(parser: &mut Parser, state: &mut OpState, operands: &[Name]) -> ParseResult<()> {
    parser.attr_dict(state)?;
    parser.expect(":")?;
    if parser.peek("(") {
        return parser.functional_type(state, operands);
    }
    let ty = parser.ty()?;
    state.results.push(ty);
    parser.add_operands(state, operands, &List::from_elem(ty, operands.len()))
}

fn print_compact_tail(printer: &mut Printer, op: Op, shown: &[&str]) {
    let ir = printer.ir();
    let ty = ir.type_of(ir.result(op, 0));
    if ir.operands(op).iter().all(|&operand| ir.type_of(operand) == ty) {
        printer.attr_dict(op, shown).text(" : ").ty(ty);
    } else {
        print_tail(printer, op, shown);
    }
}

fn print_tail(printer: &mut Printer, op: Op, shown: &[&str]) {
    printer.attr_dict(op, shown).text(" : ").functional_type(op);
}

/// Reads an op that has nothing but its operands before the tail.
pub(super) fn parse_plain(parser: &mut Parser, state: &mut OpState) -> ParseResult<()> {
    let operands = parser.operands()?;
    parse_tail(parser, state, &operands)
}

fn print_operands<'a, 'p>(printer: &'a mut Printer<'p>, op: Op) -> &'a mut Printer<'p> {
    match printer.ir().operands(op) {
        [] => printer,
        operands => printer.text(" ").values(operands),
    }
}

pub(super) fn print_compact(printer: &mut Printer, op: Op) {
    print_compact_tail(print_operands(printer, op), op, &[]);
}

pub(super) fn print_functional(printer: &mut Printer, op: Op) {
    print_tail(print_operands(printer, op), op, &[]);
}

/// Reads `%operand, NAME =`.
fn parse_operand_and_key(parser: &mut Parser, name: &str) -> ParseResult<Name> {
    let operand = parser.operand()?;
    [",", name, "="].into_iter().try_for_each(|token| parser.expect(token)).map(|()| operand)
}

pub(super) fn parse_reverse(parser: &mut Parser, state: &mut OpState) -> ParseResult<()> {
    let (operand, axes) = (parse_operand_and_key(parser, "dims")?, parse_ints(parser)?);
    state.properties[0] = Some(Flavor::of_state(state).ints(&parser.ir, &axes));
    parse_tail(parser, state, &[operand])
}

pub(super) fn print_reverse(printer: &mut Printer, op: Op) {
    let axes = ints(printer.ir(), op, "dimensions").unwrap_or_default();
    print_ints(print_operands(printer, op).text(", dims = "), &axes);
    print_compact_tail(printer, op, &["dimensions"]);
}

pub(super) fn parse_dynamic_slice(parser: &mut Parser, state: &mut OpState) -> ParseResult<()> {
    let operands = parser.operands()?;
    // MLIR prints a comma after the start indices even where there are none.
    parser.eat(",");
    parser.eat(",");
    ["sizes", "="].into_iter().try_for_each(|token| parser.expect(token))?;
    let sizes = parse_ints(parser)?;
    state.properties[0] = Some(Flavor::of_state(state).ints(&parser.ir, &sizes));
    parse_tail(parser, state, &operands)
}

pub(super) fn print_dynamic_slice(printer: &mut Printer, op: Op) {
    let sizes = ints(printer.ir(), op, "slice_sizes").unwrap_or_default();
    print_ints(print_operands(printer, op).text(", sizes = "), &sizes);
    print_tail(printer, op, &["slice_sizes"]);
}

pub(super) fn parse_constant(parser: &mut Parser, state: &mut OpState) -> ParseResult<()> {
    // A value that is not of the result's type is written as in generic form.
    if parser.eat("(") {
        parser.expect(")")?;
        if parser.eat("<") {
            parser.attr_dict(state)?;
            parser.expect(">")?;
        }
        return parse_tail(parser, state, &[]);
    }
    parser.attr_dict(state)?;
    let (start, value) = (parser.position(), parser.attr()?);
    state.results.push(
        parser.ir.attr_type(value).ok_or_else(|| parser.error_at(start, "expected a tensor"))?,
    );
    state.set_attr("value", Some(value));
    Ok(())
}

pub(super) fn print_constant(printer: &mut Printer, op: Op) {
    let (ir, value) = (printer.ir(), printer.ir().attr(op, "value"));
    if value.and_then(|value| ir.attr_type(value)) != Some(ir.type_of(ir.result(op, 0))) {
        printer.text("() <").entries(value.map(|value| ("value", value))).text(">");
        return print_tail(printer, op, &["value"]);
    }
    printer.attr_dict(op, &["value"]).text(" ").separated(value, Printer::attr);
}

pub(super) fn parse_reduce_precision(parser: &mut Parser, state: &mut OpState) -> ParseResult<()> {
    let operand = parse_operand_and_key(parser, "format")?;
    let widths = parser.peek_word().strip_prefix('e').and_then(|rest| rest.split_once('m'));
    let widths = widths
        .and_then(|(exponent, mantissa)| exponent.parse::<i32>().ok().zip(mantissa.parse().ok()));
    let (exponent, mantissa) = widths.ok_or_else(|| parser.expected("a format such as e5m10"))?;
    parser.word()?;
    for (property, width) in state.properties.iter_mut().zip([exponent, mantissa]) {
        *property = Some(parser.ir.signed_attr(Type::I32, width.into()));
    }
    parse_tail(parser, state, &[operand])
}

pub(super) fn print_reduce_precision(printer: &mut Printer, op: Op) {
    let (ir, names) = (printer.ir(), ["exponent_bits", "mantissa_bits"]);
    let [exponent, mantissa] = names.map(|name| int(ir, op, name).unwrap_or_default());
    print_operands(printer, op).display(format_args!(", format = e{exponent}m{mantissa}"));
    print_compact_tail(printer, op, &names);
}

pub(super) fn parse_compare(parser: &mut Parser, state: &mut OpState) -> ParseResult<()> {
    let flavor = Flavor::of_state(state) as usize;
    state.properties[0] = Some(parser.attr_of_kind(AttrKind::Enum(&COMPARISON_DIRECTION[flavor]))?);
    parser.expect(",")?;
    let operands = parser.operands()?;
    if parser.eat(",") {
        state.properties[1] = Some(parser.attr_of_kind(AttrKind::Enum(&COMPARISON_TYPE[flavor]))?);
    }
    parse_tail(parser, state, &operands)
}

pub(super) fn print_compare(printer: &mut Printer, op: Op) {
    let ir = printer.ir();
    printer
        .text(" ")
        .enum_words(&COMPARISON_DIRECTION[0], ir.enum_value(op, "comparison_direction"));
    printer.text(", ").values(ir.operands(op));
    if ir.attr(op, "compare_type").is_some() {
        printer.text(", ").enum_words(&COMPARISON_TYPE[0], ir.enum_value(op, "compare_type"));
    }
    print_tail(printer, op, &["comparison_direction", "compare_type"]);
}

pub(super) fn parse_select(parser: &mut Parser, state: &mut OpState) -> ParseResult<()> {
    let operands = parser.operands()?;
    parser.attr_dict(state)?;
    parser.expect(":")?;
    if parser.peek("(") {
        return parser.functional_type(state, &operands);
    }
    let predicate = parser.ty()?;
    parser.expect(",")?;
    let ty = parser.ty()?;
    state.results.push(ty);
    parser.add_operands(state, &operands, &[predicate, ty, ty])
}

pub(super) fn print_select(printer: &mut Printer, op: Op) {
    let (ir, types) = (printer.ir(), printer.ir().operand_types(op));
    print_operands(printer, op).attr_dict(op, &[]).text(" : ");
    if types[1..] == [ir.type_of(ir.result(op, 0)); 2] {
        printer.types(&types[..2])
    } else {
        printer.functional_type(op)
    };
}

pub(super) fn parse_slice(parser: &mut Parser, state: &mut OpState) -> ParseResult<()> {
    let operand = parser.operand()?;
    let ranges = parser.delimited("[", "]", |parser| {
        let start = parser.integer()?;
        parser.expect(":")?;
        Ok([start, parser.integer()?, if parser.eat(":") { parser.integer()? } else { 1 }])
    })?;
    for column in 0..3 {
        let values: List<i64> = ranges.iter().map(|range| range[column]).collect();
        state.properties[column] = Some(Flavor::of_state(state).ints(&parser.ir, &values));
    }
    parse_tail(parser, state, &[operand])
}

pub(super) fn print_slice(printer: &mut Printer, op: Op) {
    let ir = printer.ir();
    let [starts, limits, strides] = slice_bounds(ir, op).unwrap_or_default();
    print_operands(printer, op).text(" [");
    printer.separated(
        starts.into_iter().zip(limits).zip(strides),
        |printer, ((start, limit), stride)| {
            printer.number(start).text(":").number(limit);
            if stride == 1 { printer } else { printer.text(":").number(stride) }
        },
    );
    print_tail(printer.text("]"), op, &["start_indices", "limit_indices", "strides"]);
}

pub(super) fn parse_while(parser: &mut Parser, state: &mut OpState) -> ParseResult<()> {
    let (carried, initial) = parse_assignments(parser)?;
    if !initial.is_empty() {
        parser.expect(":")?;
        state.results = parser.types()?;
    }
    let types = state.results.clone();
    parser.add_operands(state, &initial, &types)?;
    parser.keyword_attr_dict(state)?;
    let arguments: List<_> = carried.into_iter().zip(types).collect();
    for keyword in ["cond", "do"] {
        parser.expect(keyword)?;
        parser.region(state, &arguments)?;
    }
    Ok(())
}

pub(super) fn print_while(printer: &mut Printer, op: Op) {
    let ir = printer.ir();
    let carried = ir.arguments(ir.body(op, 0));
    print_assignments(printer, carried, ir.operands(op));
    if !carried.is_empty() {
        printer.text(" : ").types_of(ir.operands(op));
    }
    for (&in_body, &in_condition) in ir.arguments(ir.body(op, 1)).iter().zip(carried) {
        printer.name_after(in_body, in_condition, "");
    }
    printer
        .keyword_attr_dict(op, &[])
        .newline()
        .text("cond ")
        .region(ir.region(op, 0), RegionStyle::WITHOUT_ARGUMENTS);
    printer.text(" do ").region(ir.region(op, 1), RegionStyle::WITHOUT_ARGUMENTS);
}

pub(super) fn parse_barrier(parser: &mut Parser, state: &mut OpState) -> ParseResult<()> {
    parser.attr_dict(state)?;
    if parser.eat("(") {
        return parser.expect(")");
    }
    parser.typed_operands(state)?;
    state.results = parser.ir.types_of(&state.operands);
    Ok(())
}

pub(super) fn print_barrier(printer: &mut Printer, op: Op) {
    match printer.attr_dict(op, &[]).ir().operands(op) {
        [] => printer.text("()"),
        operands => printer.text(" ").typed_values(operands),
    };
}

pub(super) fn parse_tuple(parser: &mut Parser, state: &mut OpState) -> ParseResult<()> {
    let operands = parser.operands()?;
    parser.attr_dict(state)?;
    parser.expect(":")?;
    let (start, ty) = (parser.position(), parser.ty()?);
    let members = tuple_members(&parser.ir, ty).map(List::from_slice);
    state.results.push(ty);
    parser.add_operands(
        state,
        &operands,
        &members.ok_or_else(|| parser.error_at(start, "expected a tuple type"))?,
    )
}

pub(super) fn print_tuple(printer: &mut Printer, op: Op) {
    let ir = printer.ir();
    print_operands(printer, op).attr_dict(op, &[]).text(" : ").types(&ir.result_types(op));
}
