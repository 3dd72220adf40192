//! The custom forms that TensorFlow prints.
//!
//! Control operands are written without types. Most nodes write the one type of their data where
//! that says it all, and a function type otherwise.

use super::*;
use crate::text::{Name, RegionStyle};

const DEFAULT_PARALLEL_ITERATIONS: i64 = 10;

/// The types of a node's data operands and data results.
type DataTypes = (List<Type>, List<Type>);

fn scalar(context: &Context, element: Type) -> Type {
    context.tensor_type(&[], element)
}

/// Adds operands, of which those that have no type are controls.
fn add_operands(
    parser: &mut Parser,
    state: &mut OpState,
    names: &[Name],
    mut types: List<Type>,
) -> ParseResult<()> {
    types.resize(names.len().max(types.len()), control_type(&parser.ir));
    parser.add_operands(state, names, &types)
}

/// Reads `: TYPE {attributes}`, where `implied` spells out what a type that is no function means.
fn parse_types(
    parser: &mut Parser,
    state: &mut OpState,
    names: &[Name],
    implied: impl FnOnce(&Context, Type) -> DataTypes,
) -> ParseResult<()> {
    parser.expect(":")?;
    let inputs;
    if parser.peek("(") {
        (inputs, state.results) = parser.function_type()?;
    } else {
        let ty = parser.ty()?;
        (inputs, state.results) = implied(&parser.ir, ty);
        state.results.push(control_type(&parser.ir));
    }
    add_operands(parser, state, names, inputs)?;
    parser.attr_dict(state)
}

/// Whether the type of the first result says all.
fn is_implied(ir: &Ir, op: Op, implied: impl FnOnce(&Context, Type) -> DataTypes) -> bool {
    let data = ir.types_of(split_operands(ir, op).0);
    implied(ir, ir.type_of(ir.result(op, 0))) == (data, ir.types_of(&outputs_of(ir, op).to_list()))
}

fn print_types(printer: &mut Printer, op: Op, implied: impl FnOnce(&Context, Type) -> DataTypes) {
    let ir = printer.ir();
    if is_implied(ir, op, implied) {
        printer.text(" : ").ty(ir.type_of(ir.result(op, 0)));
    } else {
        printer.text(" : ").functional_type(op);
    }
    let declared: List<_> = ir.def(op).attrs.iter().map(|spec| spec.name).collect();
    printer.attr_dict(op, &declared);
}

fn relay_types(_: &Context, ty: Type) -> DataTypes {
    (List::from_elem(ty, 1), List::from_elem(ty, 1))
}

fn switch_types(context: &Context, ty: Type) -> DataTypes {
    (List::from_slice(&[ty, scalar(context, Type::I1)]), List::from_elem(ty, 2))
}

fn switch_n_types(count: usize) -> impl FnOnce(&Context, Type) -> DataTypes {
    move |context, ty| {
        (List::from_slice(&[ty, scalar(context, Type::I32)]), List::from_elem(ty, count))
    }
}

fn merge_types(context: &Context, ty: Type) -> DataTypes {
    (List::from_elem(ty, 2), List::from_slice(&[ty, scalar(context, Type::I32)]))
}

/// Defines the parser and the printer of `OPERANDS : TYPE {attributes}`.
macro_rules! plain_forms {
    ($($parse:ident, $print:ident: $implied:ident;)*) => {$(
        pub(super) fn $parse(parser: &mut Parser, state: &mut OpState) -> ParseResult<()> {
            let names = parser.operands()?;
            parse_types(parser, state, &names, $implied)
        }

        pub(super) fn $print(printer: &mut Printer, op: Op) {
            let operands = printer.ir().operands(op);
            print_types(printer.text(" ").values(operands), op, $implied);
        }
    )*};
}

plain_forms! {
    parse_relay, print_relay: relay_types;
    parse_switch, print_switch: switch_types;
    parse_merge, print_merge: merge_types;
}

/// TensorFlow reads no function type on an Exit.
pub(super) fn keeps_type(ir: &Ir, op: Op) -> bool {
    is_implied(ir, op, relay_types)
}

pub(super) fn has_plain_switch_n_types(ir: &Ir, op: Op) -> bool {
    is_implied(ir, op, switch_n_types(outputs_of(ir, op).len()))
}

fn parse_controls(parser: &mut Parser) -> ParseResult<List<Name>> {
    if parser.peek("(") { parser.delimited("(", ")", Parser::operand) } else { Ok(List::new()) }
}

pub(super) fn parse_switch_n(parser: &mut Parser, state: &mut OpState) -> ParseResult<()> {
    const MOST_OUTPUTS: i64 = 1 << 16;
    let mut names = parser.operands()?;
    parser.expect("of")?;
    let (start, count) = (parser.position(), parser.integer()?);
    if !(1..=MOST_OUTPUTS).contains(&count) {
        return Err(parser.error_at(start, format!("expected 1 to {MOST_OUTPUTS} outputs")));
    }
    state.set_attr("num_outs", Some(parser.ir.i64_attr(count)));
    names.extend(parse_controls(parser)?);
    parse_types(parser, state, &names, switch_n_types(count as usize))
}

pub(super) fn print_switch_n(printer: &mut Printer, op: Op) {
    let ir = printer.ir();
    let ((data, controls), count) = (split_operands(ir, op), outputs_of(ir, op).len());
    printer.text(" ").values(data).text(" of ").number(count);
    if !controls.is_empty() {
        printer.text(" (").values(controls).text(")");
    }
    print_types(printer, op, switch_n_types(count));
}

pub(super) fn parse_enter(parser: &mut Parser, state: &mut OpState) -> ParseResult<()> {
    let names = parser.operands()?;
    parser.expect("frame")?;
    state.set_attr("frame_name", Some(parser.attr_of_kind(AttrKind::String)?));
    let overlap = match parser.eat("parallel_iterations") {
        true => parser.integer()?,
        false => DEFAULT_PARALLEL_ITERATIONS,
    };
    let is_constant = parser.eat("constant");
    state.set_attr("parallel_iterations", Some(parser.ir.i64_attr(overlap)));
    state.set_attr("is_constant", Some(parser.ir.bool_attr(is_constant)));
    parse_types(parser, state, &names, relay_types)
}

pub(super) fn print_enter(printer: &mut Printer, op: Op) {
    let ir = printer.ir();
    printer.text(" ").values(ir.operands(op)).text(" frame ");
    printer.separated(ir.attr(op, "frame_name"), Printer::attr);
    let overlap = ir.attr(op, "parallel_iterations").and_then(|attr| ir.as_i64(attr));
    if let Some(overlap) = overlap.filter(|&overlap| overlap != DEFAULT_PARALLEL_ITERATIONS) {
        printer.text(" parallel_iterations ").number(overlap);
    }
    if crate::dialects::tf::flag(ir, op, "is_constant") {
        printer.text(" constant");
    }
    print_types(printer, op, relay_types);
}

pub(super) fn parse_trigger(parser: &mut Parser, state: &mut OpState) -> ParseResult<()> {
    // With no operands the next line may start with the name of a result.
    let is_operand = |rest: &str| {
        let after =
            rest.trim_start_matches(|c: char| c.is_alphanumeric() || "%_$.-, \t".contains(c));
        !after.starts_with(['=', ':'])
    };
    let names = if is_operand(parser.rest()) { parser.operands()? } else { List::new() };
    state.results.push(control_type(&parser.ir));
    add_operands(parser, state, &names, List::new())?;
    parser.attr_dict(state)
}

pub(super) fn print_trigger(printer: &mut Printer, op: Op) {
    let controls = printer.ir().operands(op);
    printer.text(" ").values(controls).attr_dict(op, &[]);
}

/// TensorFlow takes what follows a trigger with no operands for its operands.
pub(super) fn has_operands(ir: &Ir, op: Op) -> bool {
    !ir.operands(op).is_empty()
}

pub(super) fn parse_source(parser: &mut Parser, state: &mut OpState) -> ParseResult<()> {
    parse_types(parser, state, &[], |context, ty| {
        (List::new(), List::from_slice(&[ty, context.custom_type(&TOKEN, &[])]))
    })
}

pub(super) fn print_source(printer: &mut Printer, op: Op) {
    let output = printer.ir().result(op, 0);
    printer.text(" : ").types_of(&[output]).attr_dict(op, &[]);
}

pub(super) fn parse_sink(parser: &mut Parser, state: &mut OpState) -> ParseResult<()> {
    let mut names = parser.delimited("[", "]", Parser::operand)?;
    names.extend(parser.operands()?);
    parser.expect(":")?;
    let types = [parser.ir.custom_type(&TOKEN, &[]), parser.ty()?];
    add_operands(parser, state, &names, List::from_slice(&types))?;
    parser.attr_dict(state)
}

pub(super) fn print_sink(printer: &mut Printer, op: Op) {
    let (token, rest) = printer.ir().operands(op).split_at(1);
    printer.text("[").values(token).text("] ").values(rest);
    printer.text(" : ").types_of(&rest[..1]).attr_dict(op, &[]);
}

/// Reads the region of a graph or an island, whose results are the data that this ends with.
fn parse_body(parser: &mut Parser, state: &mut OpState) -> ParseResult<()> {
    if let Some(exit) = parser.region(state, &[])?.and_then(|block| parser.ir.last_op(block)) {
        state.results = parser.ir.types_of(split_operands(&parser.ir, exit).0);
    }
    Ok(())
}

pub(super) fn print_body(printer: &mut Printer, op: Op) {
    let region = printer.ir().region(op, 0);
    printer.text(" ").region(region, RegionStyle::FULL).attr_dict(op, &[]);
}

pub(super) fn parse_graph(parser: &mut Parser, state: &mut OpState) -> ParseResult<()> {
    parse_body(parser, state)?;
    parser.attr_dict(state)
}

/// The custom form has no place for result types other than those that are fetched.
pub(super) fn has_fetched_types(ir: &Ir, op: Op) -> bool {
    ir.types_of(split_operands(ir, fetch_of(ir, op)).0) == ir.result_types(op)
}

pub(super) fn parse_island(parser: &mut Parser, state: &mut OpState) -> ParseResult<()> {
    let names = parse_controls(parser)?;
    add_operands(parser, state, &names, List::new())?;
    if parser.eat("wraps") {
        let (region, block) = parser.ir.create_region_with_block(&[]);
        let op = parser.nested(|parser| parser.unnamed_operation(block))?;
        let exit = OpState::new(&YIELD).operands(&parser.ir.results(op).to_list());
        parser.ir.create(Position::End(block), exit);
        state.regions.push(region);
        state.results = parser.ir.result_types(op);
    } else {
        parse_body(parser, state)?;
    }
    state.results.push(control_type(&parser.ir));
    parser.attr_dict(state)
}

pub(super) fn print_island(printer: &mut Printer, op: Op) {
    let ir = printer.ir();
    if !ir.operands(op).is_empty() {
        printer.text("(").values(ir.operands(op)).text(")");
    }
    // TensorFlow reads only the generic form after `wraps`.
    let is_generic = |&inner: &Op| ir.def(inner).syntax.is_none() && ir.def(inner).format.is_none();
    let is_bare = |op| ir.other_attrs(op).is_none() && ir.location(op).is_none();
    match wrapped_op(ir, op).filter(is_generic) {
        Some(inner) if is_bare(op) && is_bare(ir.terminator(ir.body(op, 0))) => {
            printer.text(" wraps ").unnamed_operation(inner);
        }
        _ => print_body(printer, op),
    }
}
