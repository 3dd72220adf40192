//! The few `tensor` ops that lowering from TensorFlow and StableHLO brings in.

use super::tf::{TENSOR, are_compatible_shapes};
use crate::prelude::*;

ops! {
    CAST = OpDef::new("tensor.cast", "changes what is known of a shape")
        .operands(&[one("source", TENSOR)])
        .results(&[one("dest", TENSOR)])
        .effects(Effects::None)
        .verify(verify_cast)
        .format("$source attr-dict `:` type($source) `to` type($dest)");
    EMPTY = OpDef::new("tensor.empty", "a tensor whose elements may be anything")
        .operands(&[many("sizes", Rule::Exactly(Type::INDEX))])
        .results(&[one("result", TENSOR)])
        .pure()
        .verify(verify_empty)
        .format("`(` $sizes `)` attr-dict `:` type($result)");
    EXTRACT = OpDef::new("tensor.extract", "one element of a tensor")
        .operands(&[one("tensor", TENSOR), many("indices", Rule::Exactly(Type::INDEX))])
        .results(&[one("result", ANY)])
        .effects(Effects::None)
        .verify(verify_extract)
        .syntax(parse_extract, print_extract);
}

static DIALECT: Dialect = Dialect::new("tensor", &[OPS]);

pub(super) fn register(registry: &mut Registry) {
    registry.add_dialect(&DIALECT);
}

fn verify_cast(ir: &Ir, op: Op) -> Verified {
    let (source, dest) = (ir.type_of(ir.operand(op, 0)), ir.type_of(ir.result(op, 0)));
    ensure!(ir.element_type(source) == ir.element_type(dest), "cannot change the element type");
    ensure!(are_compatible_shapes(ir.shape(source), ir.shape(dest)), "needs shapes that can agree");
    Ok(())
}

fn verify_empty(ir: &Ir, op: Op) -> Verified {
    let shape = ir.shape(ir.type_of(ir.result(op, 0))).ok_or("needs a ranked result")?;
    let open = shape.iter().filter(|&&size| size == DYNAMIC).count();
    ensure!(ir.operands(op).len() == open, "needs {open} sizes");
    Ok(())
}

fn verify_extract(ir: &Ir, op: Op) -> Verified {
    let ty = ir.type_of(ir.operand(op, 0));
    let rank = ir.shape(ty).ok_or("needs a ranked tensor")?.len();
    ensure!(ir.operands(op).len() == 1 + rank, "needs {rank} indices");
    ir.expect_types("its result", &ir.result_types(op), &[ir.element_type(ty)])
}

fn parse_extract(parser: &mut Parser, state: &mut OpState) -> ParseResult<()> {
    let tensor = parser.operand()?;
    let indices = parser.delimited("[", "]", Parser::operand)?;
    parser.attr_dict(state)?;
    parser.expect(":")?;
    let ty = parser.ty()?;
    state.results.push(parser.ir.element_type(ty));
    parser.add_operands(state, &[tensor], &[ty])?;
    parser.add_operands(state, &indices, &vec![Type::INDEX; indices.len()])
}

fn print_extract(printer: &mut Printer, op: Op) {
    let (tensor, indices) = printer.ir().operands(op).split_at(1);
    printer.text(" ").values(tensor).text("[").values(indices).text("]");
    printer.attr_dict(op, &[]).text(" : ").types_of(tensor);
}
