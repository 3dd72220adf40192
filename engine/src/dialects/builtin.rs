//! Modules, and the stand-in for ops that have no definition.

use crate::prelude::*;
use crate::text::RegionStyle;

ops! {
    MODULE = OpDef::new("builtin.module", "holds functions and other symbols")
        .attrs(&[optional("sym_name", AttrKind::String), optional("sym_visibility", AttrKind::String)])
        .regions(&[RegionSpec::graph("body")])
        .traits(Traits::ISOLATED.and(Traits::SYMBOL_TABLE))
        .default_dialect("builtin")
        .verify(|ir, op| ir.expect_same_types("block arguments", ir.arguments(ir.body(op, 0)), &[]))
        .syntax(parse_module, print_module);
    UNREALIZED_CAST = OpDef::new("builtin.unrealized_conversion_cast", "a conversion that is left open")
        .operands(&[many("inputs", ANY)])
        .results(&[many("outputs", ANY)])
        .pure()
        .format("( $inputs `:` type($inputs) )? `to` type($outputs) attr-dict");
}

/// The definition of every op that the registry does not know. Its one property is the whole
/// `<{...}>`, under a name that no attribute can have.
pub static UNKNOWN: OpDef = OpDef::new("builtin.unknown", "an op that is only carried along")
    .attrs(&[optional("", AttrKind::Any)])
    .traits(Traits::UNKNOWN);

pub(super) fn register(registry: &mut Registry) {
    static DIALECT: Dialect = Dialect::new("builtin", &[OPS]);
    registry.add_dialect(&DIALECT);
}

fn parse_module(parser: &mut Parser, state: &mut OpState) -> ParseResult<()> {
    if parser.peek("@") {
        state.set_attr("sym_name", Some(parser.symbol_name()?));
    }
    parser.keyword_attr_dict(state)?;
    parser.region(state, &[]).map(drop)
}

fn print_module(printer: &mut Printer, op: Op) {
    let ir = printer.ir();
    if let Some(name) = ir.symbol_name(op) {
        printer.text(" ").symbol_name(name);
    }
    printer
        .keyword_attr_dict(op, &["sym_name"])
        .text(" ")
        .region(ir.region(op, 0), RegionStyle::FULL);
}
