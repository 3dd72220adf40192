//! TensorFlow Lite's loop, and the few ops that its regions usually hold.

use super::tf::{self, BOOL_ATTR};
use crate::prelude::*;

/// What an arithmetic op may apply to its result.
pub const ACTIVATIONS: [&str; 6] = ["NONE", "RELU", "RELU_N1_TO_1", "RELU6", "TANH", "SIGN_BIT"];

const ACTIVATION: AttrKind = AttrKind::Is("the name of an activation", |context, attr| {
    context.as_str(attr).is_some_and(|name| ACTIVATIONS.contains(&name))
});

const fn arithmetic(name: &'static str, about: &'static str) -> OpDef {
    tf::binary(name, about)
        .attrs(const { &[required("fused_activation_function", ACTIVATION)] })
        .syntax(parse_binary, print_binary)
}

const fn comparison(name: &'static str, about: &'static str) -> OpDef {
    tf::comparison(name, about).syntax(parse_binary, print_binary)
}

ops! {
    YIELD = OpDef::new("tfl.yield", "ends a region of a loop")
        .operands(&[many("operands", ANY)])
        .terminator()
        .verify(|ir, op| ir.expect_parent(op, &[&WHILE]));
    WHILE = tf::region_loop("tfl.while", "a loop with a condition region and a body")
        .attrs(&[optional("is_stateless", BOOL_ATTR)])
        .regions(&[RegionSpec::block("cond", &YIELD), RegionSpec::block("body", &YIELD)]);
    ADD = arithmetic("tfl.add", "the sum, then an activation");
    SUB = arithmetic("tfl.sub", "the difference, then an activation");
    MUL = arithmetic("tfl.mul", "the product, then an activation");
    LOGISTIC = tf::unary("tfl.logistic", "the logistic function");
    TANH = tf::unary("tfl.tanh", "the hyperbolic tangent");
    SOFTMAX = tf::unary("tfl.softmax", "normalized exponentials of a multiple, along the last axis")
        .attrs(&[required("beta", tf::FLOAT_ATTR)]);
    LESS = comparison("tfl.less", "x < y");
    GREATER = comparison("tfl.greater", "x > y");
}

static DIALECT: Dialect = Dialect::new("tfl", &[OPS]);

pub(super) fn register(registry: &mut Registry) {
    registry.add_dialect(&DIALECT);
}

/// `%a, %b : T` if all three types are the same, and otherwise `(%a, %b) : (A, B) -> C`.
fn parse_binary(parser: &mut Parser, state: &mut OpState) -> ParseResult<()> {
    let is_bracketed = parser.peek("(");
    let operands = if is_bracketed {
        parser.delimited("(", ")", Parser::operand)?
    } else {
        parser.operands()?
    };
    if parser.eat("<") {
        parser.attr_dict(state)?;
        parser.expect(">")?;
    }
    parser.attr_dict(state)?;
    parser.expect(":")?;
    if is_bracketed {
        return parser.functional_type(state, &operands);
    }
    let ty = parser.ty()?;
    state.results.push(ty);
    parser.add_operands(state, &operands, &[ty; 2])
}

fn print_binary(printer: &mut Printer, op: Op) {
    let ir = printer.ir();
    let (operands, result) = (ir.operands(op), ir.type_of(ir.result(op, 0)));
    if ir.operand_types(op)[..] == [result; 2] {
        printer.text(" ").values(operands).attr_dict(op, &[]).text(" : ").ty(result);
    } else {
        printer.text("(").values(operands).text(")").attr_dict(op, &[]);
        printer.text(" : ").functional_type(op);
    }
}
