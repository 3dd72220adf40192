//! The definitions of the `cf` ops.

use super::syntax;
use crate::prelude::*;

const CONDITION: &[Port] = &[one("condition", Rule::Exactly(Type::I1))];

ops! {
    BR = OpDef::new("cf.br", "jumps to a block")
        .successors(1, 1)
        .terminator()
        .speculatable(|_, _| false)
        .generic_form(syntax::GENERIC_BR)
        .format("successor attr-dict");
    COND_BR = OpDef::new("cf.cond_br", "jumps to one of two blocks")
        .operands(CONDITION)
        .attrs(&[optional("branch_weights", AttrKind::DenseArray(Type::I32))])
        .successors(2, 2)
        .terminator()
        .speculatable(|_, _| false)
        .generic_form(syntax::GENERIC_COND_BR)
        .format("$condition ( `weights` `(` $branch_weights `)` )? `,` successor `,` successor attr-dict");
    /// Its first successor is the default.
    SWITCH = OpDef::new("cf.switch", "jumps to the block for an integer")
        .operands(&[one("flag", Rule::is("an integer", |_, ty| ty.int_width().is_some() && ty != Type::INDEX))])
        .attrs(&[optional("case_values", AttrKind::Any)])
        .successors(1, usize::MAX)
        .terminator()
        .speculatable(|_, _| false)
        .verify(verify_switch)
        .generic_form(syntax::GENERIC_SWITCH)
        .custom_if(syntax::has_plain_default)
        .syntax(syntax::parse_switch, syntax::print_switch);
    ASSERT = OpDef::new("cf.assert", "fails unless a condition holds")
        .operands(CONDITION)
        .attrs(&[required("msg", AttrKind::String)])
        .format("$condition `,` $msg attr-dict");
}

/// The `case_values` attribute of a switch on a flag of at most 64 bits; `None` for no cases.
pub fn case_values_attr(ir: &Ir, flag: Type, values: &[Int]) -> Option<Attr> {
    let ty = ir.intern_type(TypeData::Vector {
        shape: Shape::from_slice(&[values.len() as i64]),
        element: flag,
    });
    let words: Vec<u64> = values.iter().map(|value| value.unsigned() as u64).collect();
    (!values.is_empty()).then(|| ir.dense_attr(ty, &words))
}

/// The value that leads to each successor of a valid switch but the first.
pub fn case_values(ir: &Ir, switch: Op) -> impl Iterator<Item = Int> {
    let width = ir.type_of(ir.operand(switch, 0)).int_width().unwrap_or(1);
    let words = ir.properties(switch)[0]
        .and_then(|attr| ir.as_dense(attr))
        .map_or(&[][..], |dense| dense.1);
    words
        .iter()
        .cycle()
        .take(ir.successors(switch).len() - 1)
        .map(move |&word| Int::new(width, word.into()))
}

/// The successor that a conditional branch or a switch takes if its own operand is `value`.
pub fn taken_successor(ir: &Ir, op: Op, value: Int) -> Option<usize> {
    if ir.is(op, &SWITCH) {
        return Some(case_values(ir, op).position(|case| case == value).map_or(0, |case| case + 1));
    }
    ir.is(op, &COND_BR).then(|| value.is_zero().into())
}

fn verify_switch(ir: &Ir, op: Op) -> Verified {
    let cases = ir.successors(op).len() as u64 - 1;
    let fits = match ir.properties(op)[0] {
        None => cases == 0,
        Some(values) => ir.as_dense(values).is_some_and(|(ty, _)| {
            ir.element_type(ty) == ir.type_of(ir.operand(op, 0))
                && ir.element_count(ty) == Some(cases)
        }),
    };
    ensure!(fits, "needs {cases} case values of the flag's type, which has at most 64 bits");
    Ok(())
}
