//! `(%x init: %zero) applies stablehlo.add across dimensions = [0]`, or with a `reducer` region.

use super::super::typing::element_of;
use super::super::{Flavor, ints, sole_combiner};
use super::{parse_ints, parse_tail, print_ints, print_tail};
use crate::prelude::*;
use crate::text::RegionStyle;

pub fn parse(parser: &mut Parser, state: &mut OpState) -> ParseResult<()> {
    let pairs = parser.separated(|parser| {
        parser.expect("(")?;
        let input = parser.operand()?;
        parser.expect("init")?;
        parser.expect(":")?;
        let init = parser.operand()?;
        parser.expect(")").map(|()| (input, init))
    })?;
    let combiner = if parser.eat("applies") { Some(parse_combiner(parser)?) } else { None };
    for token in ["across", "dimensions", "="] {
        parser.expect(token)?;
    }
    let (axes, flavor) = (parse_ints(parser)?, Flavor::of_state(state));
    state.set_attr("dimensions", Some(flavor.ints(&parser.ir, &axes)));
    parse_tail(parser, state, &firsts_then_seconds(&pairs))?;
    let Some(combiner) = combiner else { return parse_reducer(parser, state) };

    let ir = &mut parser.ir;
    let scalar = ir.tensor_type(&[], element_of(ir, state.operands[0]));
    let (region, body) = ir.create_region_with_block(&[scalar; 2]);
    let combined = flavor.op(ir, combiner).operands(ir.arguments(body)).result(scalar);
    let combined = ir.create_value(Position::End(body), combined);
    ir.create(Position::End(body), flavor.returning(ir, &[combined]));
    state.regions.push(region);
    Ok(())
}

fn firsts_then_seconds<T: Copy>(pairs: &[(T, T)]) -> List<T> {
    pairs.iter().map(|pair| pair.0).chain(pairs.iter().map(|pair| pair.1)).collect()
}

fn parse_combiner(parser: &mut Parser) -> ParseResult<&'static OpDef> {
    let def = parser.registry().op(parser.peek_word()).filter(|def| def.dialect() == "stablehlo");
    let def = def.ok_or_else(|| parser.expected("an op that combines two elements"))?;
    parser.word().map(|_| def)
}

fn parse_reducer(parser: &mut Parser, state: &mut OpState) -> ParseResult<()> {
    parser.expect("reducer")?;
    let argument = |parser: &mut Parser, before| {
        parser.expect(before)?;
        let argument = parser.argument()?;
        parser.skip_location().map(|_| argument)
    };
    let mut pairs = List::new();
    while parser.peek("(") {
        pairs.push((argument(parser, "(")?, argument(parser, ",")?));
        parser.expect(")")?;
    }
    parser.region(state, &firsts_then_seconds(&pairs)).map(drop)
}

/// The op to name after `applies`, if reading that back gives the same region.
fn short_combiner(ir: &Ir, op: Op) -> Option<Op> {
    let body = ir.body(op, 0);
    let combiner = sole_combiner(ir, body)?;
    let is_plain = ir.has_trait(combiner, Traits::COMMUTATIVE)
        && ir.def(combiner).dialect() == "stablehlo"
        && ir.attrs(combiner).next().is_none()
        && ir.operands(combiner) == ir.arguments(body)
        && element_of(ir, ir.result(combiner, 0)) == element_of(ir, ir.operand(op, 0));
    is_plain.then_some(combiner)
}

fn halves(values: &[Value]) -> impl Iterator<Item = (Value, Value)> {
    values.iter().copied().zip(values[values.len() / 2..].iter().copied())
}

pub fn print(printer: &mut Printer, op: Op) {
    let (ir, combiner) = (printer.ir(), short_combiner(printer.ir(), op));
    printer.separated(halves(ir.operands(op)), |p, (input, init)| {
        p.text("(").value(input).text(" init: ").value(init).text(")")
    });
    if let Some(combiner) = combiner {
        printer.text(" applies ").text(ir.name(combiner));
    }
    print_ints(
        printer.text(" across dimensions = "),
        &ints(ir, op, "dimensions").unwrap_or_default(),
    );
    print_tail(printer, op, &["dimensions"]);
    if combiner.is_none() {
        printer.newline().text(" reducer");
        for (first, second) in halves(ir.arguments(ir.body(op, 0))) {
            printer.text("(").argument(first).text(", ").argument(second).text(") ");
        }
        printer.region(ir.region(op, 0), RegionStyle::WITHOUT_ARGUMENTS);
    }
}
