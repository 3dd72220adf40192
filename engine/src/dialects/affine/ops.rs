//! The definitions of the `affine` ops.

use crate::prelude::*;

const fn map_op(name: &'static str, about: &'static str) -> OpDef {
    const INDEX: Rule = Rule::Exactly(Type::INDEX);
    const MAP: AttrKind =
        AttrKind::Is("an affine map", |context, attr| context.as_affine_map(attr).is_some());
    OpDef::new(name, about)
        .operands(const { &[many("operands", INDEX)] })
        .results(const { &[one("result", INDEX)] })
        .attrs(const { &[required("map", MAP)] })
        .pure()
        .verify(verify)
        .syntax(parse, print)
}

ops! {
    APPLY = map_op("affine.apply", "the one result of an affine map");
    MIN = map_op("affine.min", "the least result of an affine map");
    MAX = map_op("affine.max", "the greatest result of an affine map");
}

/// The map of a valid affine op.
pub fn map_of(ir: &Ir, op: Op) -> &AffineMap {
    ir.properties(op)[0].and_then(|map| ir.as_affine_map(map)).expect("the op has a map")
}

fn verify(ir: &Ir, op: Op) -> Verified {
    let map = map_of(ir, op);
    let inputs = (map.dims + map.symbols) as usize;
    ensure!(ir.operands(op).len() == inputs, "needs {inputs} operands for its map");
    ensure!(!map.results.is_empty(), "needs a map with a result");
    ensure!(map.results.len() == 1 || !ir.is(op, &APPLY), "needs a map with one result");
    Ok(())
}

fn parse(parser: &mut Parser, state: &mut OpState) -> ParseResult<()> {
    let (start, map) = (parser.position(), parser.attr()?);
    let mut operands = parser.delimited("(", ")", Parser::operand)?;
    if parser.ir.as_affine_map(map).is_none_or(|map| map.dims as usize != operands.len()) {
        return Err(parser
            .error_at(start, format!("expected an affine map of {} dimensions", operands.len())));
    }
    if parser.peek("[") {
        operands.extend(parser.delimited("[", "]", Parser::operand)?);
    }
    state.set_attr("map", Some(map));
    state.results.push(Type::INDEX);
    parser.add_operands(state, &operands, &vec![Type::INDEX; operands.len()])?;
    parser.attr_dict(state)
}

fn print(printer: &mut Printer, op: Op) {
    let (ir, map) = (printer.ir(), map_of(printer.ir(), op));
    let (dims, symbols) = ir.operands(op).split_at(map.dims as usize);
    printer.text(" affine_map<").display(map).text(">(").values(dims).text(")");
    if !symbols.is_empty() {
        printer.text("[").values(symbols).text("]");
    }
    printer.attr_dict(op, &["map"]);
}
