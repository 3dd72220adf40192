//! `%a, %b, batching_dims = [0] x [0], contracting_dims = [2] x [1], precision = [HIGH, HIGH]`.

use super::super::attributes::{case_of, fields};
use super::super::{DOT_ALGORITHM, DOT_GENERAL, Flavor, PRECISION, dot_axes};
use super::{eat_key, parse_ints, parse_tail, print_ints, print_tail};
use crate::prelude::*;
use crate::tensor::DotAxes;

fn parse_pair(parser: &mut Parser) -> ParseResult<[Vec<i64>; 2]> {
    let lhs = parse_ints(parser)?;
    parser.expect("x")?;
    Ok([lhs.into_vec(), parse_ints(parser)?.into_vec()])
}

fn print_pair(printer: &mut Printer, name: &str, [lhs, rhs]: &[Vec<i64>; 2]) {
    print_ints(printer.text(", ").text(name).text(" = "), lhs);
    print_ints(printer.text(" x "), rhs);
}

pub fn parse(parser: &mut Parser, state: &mut OpState) -> ParseResult<()> {
    let (operands, flavor, is_general) =
        (parser.operands()?, Flavor::of_state(state), state.def == &DOT_GENERAL);
    let mut axes = DotAxes::default();
    while parser.eat(",") {
        if is_general && eat_key(parser, "batching_dims")? {
            axes.batch = parse_pair(parser)?;
        } else if is_general && eat_key(parser, "contracting_dims")? {
            axes.contracting = parse_pair(parser)?;
        } else if is_general && eat_key(parser, "algorithm")? {
            let syntax = &DOT_ALGORITHM[flavor as usize];
            let fields = (syntax.parse)(parser)?;
            state.set_attr("algorithm", Some(parser.ir.custom_attr(syntax, &fields)));
        } else if eat_key(parser, "precision")? {
            let kind = AttrKind::Enum(&PRECISION[flavor as usize]);
            let precisions = parser.delimited("[", "]", |parser| parser.attr_of_kind(kind))?;
            state.set_attr("precision_config", Some(parser.ir.array_attr(&precisions)));
        } else {
            return Err(parser.expected("dimensions or a precision"));
        }
    }
    if is_general {
        state.set_attr("dot_dimension_numbers", Some(flavor.dot_axes(&parser.ir, &axes)));
    }
    parse_tail(parser, state, &operands)
}

pub fn print(printer: &mut Printer, op: Op) {
    let ir = printer.ir();
    let mut shown = vec!["precision_config"];
    printer.text(" ").values(ir.operands(op));
    if let (true, Ok(axes)) = (ir.is(op, &DOT_GENERAL), dot_axes(ir, op, 0)) {
        shown.push("dot_dimension_numbers");
        if axes.batch.iter().any(|axes| !axes.is_empty()) {
            print_pair(printer, "batching_dims", &axes.batch);
        }
        print_pair(printer, "contracting_dims", &axes.contracting);
    }
    if let Some(precisions) = ir.attr(op, "precision_config").and_then(|attr| ir.as_array(attr)) {
        let cases = precisions.iter().filter_map(|&precision| case_of(ir, precision, &PRECISION));
        printer
            .text(", precision = [")
            .separated(cases, |p, case| p.enum_words(&PRECISION[0], case))
            .text("]");
    }
    if let (true, Ok(fields)) =
        (ir.is(op, &DOT_GENERAL), fields(ir, op, "algorithm", &DOT_ALGORITHM))
    {
        shown.push("algorithm");
        (DOT_ALGORITHM[0].print)(printer.text(", algorithm = "), fields);
    }
    print_tail(printer, op, &shown);
}
