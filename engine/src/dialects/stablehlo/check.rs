//! The assertions of StableHLO's interpreter tests.

use super::typing::TENSOR;
use crate::prelude::*;

const VALUE: AttrSpec = required("value", AttrKind::Any);
const PAIR: &[Port] = &[one("lhs", TENSOR), one("rhs", Rule::LikeOperand(0))];
const LIKE_VALUE: &[Port] = &[one("lhs", Rule::LikeAttr)];

const TOLERANCE: AttrSpec = optional(
    "tolerance",
    AttrKind::Spelled(
        |parser| parser.float(FloatKind::F64).map(|float| parser.ir.float_attr(float)),
        |printer, attr| _ = printer.separated(printer.context.as_float(attr), Printer::display),
    ),
);

/// An unsigned integer, spelled without its type.
const ULPS: AttrKind = AttrKind::Int(Type::scalar(ScalarType::Int(64, Signedness::Unsigned)));

ops! {
    EXPECT_EQ = OpDef::new("check.expect_eq", "fails unless two tensors are equal")
        .operands(PAIR)
        .format("$lhs `,` $rhs attr-dict `:` type($lhs)");
    EXPECT_EQ_CONST = OpDef::new("check.expect_eq_const", "fails unless a tensor equals a constant")
        .operands(LIKE_VALUE)
        .attrs(&[VALUE])
        .format("$lhs `,` $value attr-dict");
    EXPECT_ALMOST_EQ = OpDef::new("check.expect_almost_eq", "fails unless two tensors are within a tolerance")
        .operands(PAIR)
        .attrs(&[TOLERANCE])
        .format("$lhs `,` $rhs ( `,` `tolerance` `=` $tolerance )? attr-dict `:` type($lhs)");
    EXPECT_ALMOST_EQ_CONST = OpDef::new("check.expect_almost_eq_const", "fails unless a tensor is near a constant")
        .operands(LIKE_VALUE)
        .attrs(&[VALUE, TOLERANCE])
        .format("$lhs `,` $value ( `,` `tolerance` `=` $tolerance )? attr-dict");
    EXPECT_CLOSE = OpDef::new("check.expect_close", "fails unless two tensors are within some units in the last place")
        .operands(PAIR)
        .attrs(&[optional("max_ulp_difference", ULPS), optional("min_ulp_difference", ULPS)])
        .syntax(parse_expect_close, print_expect_close);
}

fn parse_expect_close(parser: &mut Parser, state: &mut OpState) -> ParseResult<()> {
    let operands = parser.operands()?;
    while parser.eat(",") {
        let index = state
            .def
            .attr_index(parser.peek_word())
            .ok_or_else(|| parser.expected("a difference in ulps"))?;
        parser.word()?;
        parser.expect("=")?;
        state.properties[index] = Some(parser.attr_of_kind(ULPS)?);
    }
    parser.attr_dict(state)?;
    parser.expect(":")?;
    let types = parser.types()?;
    parser.add_operands(state, &operands, &types)
}

fn print_expect_close(printer: &mut Printer, op: Op) {
    let (ir, names) = (printer.ir(), ["max_ulp_difference", "min_ulp_difference"]);
    printer.text(" ").values(ir.operands(op));
    for (name, value) in names.iter().filter_map(|name| Some((name, ir.attr(op, name)?))) {
        printer.text(", ").text(name).text(" = ").attr_of_kind(ULPS, value);
    }
    printer.attr_dict(op, &names).text(" : ").types_of(ir.operands(op));
}

pub(super) static DIALECT: Dialect = Dialect::new("check", &[OPS]);
