//! `(%input, %kernel) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {stride = [2]}`.

use super::super::attributes::{CONV, conv_axes, conv_fields, fields};
use super::super::flavor::dense_ints;
use super::super::{CONV_AXES, Flavor, ints, record};
use super::{parse_ints, parse_tail, print_ints, print_tail};
use crate::prelude::*;
use crate::tensor::ConvAxes;

/// For the input, the kernel and the output: what precedes it, and its batch and feature letters.
const LAYOUTS: [(&str, [&str; 2]); 3] = [("", ["b", "f"]), ("x", ["o", "i"]), ("->", ["b", "f"])];

/// The keys of the window. They stand for the op's first attributes, in order.
const WINDOW_KEYS: [&str; 5] = ["stride", "pad", "lhs_dilate", "rhs_dilate", "reverse"];

fn parse_layout(parser: &mut Parser, letters: [&str; 2]) -> ParseResult<ConvAxes> {
    let start = parser.position();
    // The batch is numbered -2 and the feature -1, so a layout is a permutation of a range.
    let roles = parser.delimited("[", "]", |parser| {
        match letters.iter().position(|letter| parser.eat(letter)) {
            Some(index) => Ok(index as i64 - 2),
            None => parser.integer(),
        }
    })?;
    let axis_of = |role| roles.iter().position(|&found| found == role).map(|axis| axis as i64);
    match (-2..roles.len() as i64 - 2).map(axis_of).collect::<Option<Vec<_>>>().as_deref() {
        Some([batch, feature, spatial @ ..]) => {
            Ok(ConvAxes { batch: *batch, feature: *feature, spatial: spatial.to_vec() })
        }
        _ => Err(parser.error_at(
            start,
            format!("expected {} and the numbers from 0, each once", letters.join(", ")),
        )),
    }
}

fn parse_layouts(parser: &mut Parser) -> ParseResult<List<Attr>> {
    let mut axes = Vec::new();
    for (separator, letters) in LAYOUTS {
        if !separator.is_empty() {
            parser.expect(separator)?;
        }
        axes.push(parse_layout(parser, letters)?);
    }
    Ok(conv_fields(&parser.ir, [&axes[0], &axes[1], &axes[2]]))
}

/// The short spelling, which exists if each tensor's axes are a permutation.
fn layouts_text(context: &Context, fields: &[Attr]) -> Option<String> {
    let layout = |(axes, (separator, letters)): (ConvAxes, (&str, [&str; 2]))| {
        let name = |axis: i64| match [axes.batch, axes.feature]
            .iter()
            .position(|&found| found == axis)
        {
            Some(index) => Some(letters[index].to_owned()),
            None => {
                axes.spatial.iter().position(|&found| found == axis).map(|index| index.to_string())
            }
        };
        let names = (0..axes.spatial.len() as i64 + 2).map(name).collect::<Option<Vec<_>>>()?;
        Some(format!("{separator}[{}]", names.join(", ")))
    };
    conv_axes(context, fields).into_iter().zip(LAYOUTS).map(layout).collect()
}

pub fn parse_attr(parser: &mut Parser) -> ParseResult<List<Attr>> {
    parser.expect("<")?;
    if parser.eat("raw") {
        return record::parse_fields(parser, CONV);
    }
    let fields = parse_layouts(parser)?;
    parser.expect(">").map(|()| fields)
}

pub fn print_attr(printer: &mut Printer, fields: &[Attr]) {
    match layouts_text(printer.context, fields) {
        Some(text) => _ = printer.text("<").text(&text).text(">"),
        None => record::print_fields(printer.text("<raw "), CONV, fields),
    }
}

fn parse_window_entry(parser: &mut Parser, state: &mut OpState) -> ParseResult<()> {
    let Some(index) = WINDOW_KEYS.iter().position(|key| parser.eat(key)) else {
        return Err(parser.expected(&format!("one of {}", WINDOW_KEYS.join(", "))));
    };
    parser.expect("=")?;
    let (flavor, start) = (Flavor::of_state(state), parser.position());
    state.properties[index] = Some(match WINDOW_KEYS[index] {
        "pad" => {
            let pairs = parser.delimited("[", "]", parse_ints)?;
            if pairs.iter().any(|pair| pair.len() != 2) {
                return Err(
                    parser.error_at(start, "expected a low and a high padding for each dimension")
                );
            }
            dense_ints(&parser.ir, &[pairs.len() as i64, 2], Type::I64, &pairs.concat())
        }
        "reverse" => {
            let flips = parser.delimited("[", "]", |parser| {
                Ok(parser.int_of_type(Type::I1)?.unsigned() as i64)
            })?;
            flavor.list(&parser.ir, Type::I1, &flips)
        }
        _ => parse_ints(parser).map(|values| flavor.ints(&parser.ir, &values))?,
    });
    Ok(())
}

pub fn parse(parser: &mut Parser, state: &mut OpState) -> ParseResult<()> {
    let operands = parser.delimited("(", ")", Parser::operand)?;
    parser.expect("dim_numbers")?;
    parser.expect("=")?;
    let (fields, syntax) = (parse_layouts(parser)?, &CONV_AXES[Flavor::of_state(state) as usize]);
    state.set_attr("dimension_numbers", Some(parser.ir.custom_attr(syntax, &fields)));
    for token in [",", "window", "="] {
        parser.expect(token)?;
    }
    parser.delimited("{", "}", |parser| parse_window_entry(parser, state))?;
    parse_tail(parser, state, &operands)
}

fn layouts_of(ir: &Ir, op: Op) -> Option<String> {
    layouts_text(ir, fields(ir, op, "dimension_numbers", &CONV_AXES).ok()?)
}

pub fn has_custom_form(ir: &Ir, op: Op) -> bool {
    layouts_of(ir, op).is_some()
}

pub fn print(printer: &mut Printer, op: Op) {
    let ir = printer.ir();
    let shown: List<&str> =
        ir.def(op).attrs[..=WINDOW_KEYS.len()].iter().map(|spec| spec.name).collect();
    printer
        .text("(")
        .values(ir.operands(op))
        .text(") dim_numbers = ")
        .text(&layouts_of(ir, op).unwrap_or_default());
    let entries = WINDOW_KEYS
        .iter()
        .zip(&shown)
        .filter_map(|(&key, name)| Some((key, ints(ir, op, name).ok()?)));
    printer.text(", window = {").separated(entries, |printer, (key, values)| {
        printer.text(key).text(" = [");
        match key {
            "pad" => printer.separated(values.chunks(2), |printer, pair| {
                print_ints(printer, pair);
                printer
            }),
            "reverse" => printer.separated(values, |printer, flip| printer.display(flip != 0)),
            _ => printer.separated(values, Printer::number),
        }
        .text("]")
    });
    print_tail(printer.text("}"), op, &shown);
}
