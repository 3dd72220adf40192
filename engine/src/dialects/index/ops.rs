//! The definitions of the `index` ops.

use crate::dialects::arith::{
    INT_PREDICATE_NAMES, cannot_trap_signed, cannot_trap_unsigned, verify_index_cast,
};
use crate::prelude::*;

/// Its cases are those of [`IntPredicate`](crate::dialects::arith::IntPredicate).
pub static PREDICATE: EnumDef = EnumDef::new("index cmp_predicate", INT_PREDICATE_NAMES);

const INDEX: Rule = Rule::Exactly(Type::INDEX);
const INDEX_RESULT: &[Port] = &[one("result", INDEX)];
const BOOL_RESULT: &[Port] = &[one("result", Rule::Exactly(Type::I1))];

const fn binary(name: &'static str, about: &'static str) -> OpDef {
    OpDef::new(name, about)
        .operands(const { &[one("lhs", INDEX), one("rhs", INDEX)] })
        .results(INDEX_RESULT)
        .pure()
        .format("$lhs `,` $rhs attr-dict")
}

const fn commutative(name: &'static str, about: &'static str) -> OpDef {
    binary(name, about).traits(Traits::COMMUTATIVE)
}

const fn cast(name: &'static str, about: &'static str) -> OpDef {
    const INTEGER: Rule = Rule::is("an integer or index", |_, ty| ty.int_width().is_some());
    OpDef::new(name, about)
        .operands(const { &[one("in", INTEGER)] })
        .results(const { &[one("out", INTEGER)] })
        .pure()
        .verify(verify_index_cast)
        .format("$in attr-dict `:` type($in) `to` type($out)")
}

const fn constant(name: &'static str, about: &'static str) -> OpDef {
    OpDef::new(name, about).traits(Traits::CONSTANT).pure().format("attr-dict $value")
}

ops! {
    CONSTANT = constant("index.constant", "an index constant")
        .attrs(&[required("value", AttrKind::Int(Type::INDEX))])
        .results(INDEX_RESULT);
    BOOL_CONSTANT = constant("index.bool.constant", "a boolean constant")
        .attrs(&[required("value", AttrKind::Int(Type::I1))])
        .results(BOOL_RESULT);
    SIZEOF = OpDef::new("index.sizeof", "the width of index").results(INDEX_RESULT).pure().format("attr-dict");
    ADD = commutative("index.add", "sum");
    SUB = binary("index.sub", "difference");
    MUL = commutative("index.mul", "product");
    DIVS = binary("index.divs", "signed quotient towards zero").speculatable(cannot_trap_signed);
    DIVU = binary("index.divu", "unsigned quotient").speculatable(cannot_trap_unsigned);
    CEILDIVS = binary("index.ceildivs", "signed quotient, rounded up").speculatable(cannot_trap_signed);
    CEILDIVU = binary("index.ceildivu", "unsigned quotient, rounded up").speculatable(cannot_trap_unsigned);
    FLOORDIVS = binary("index.floordivs", "signed quotient, rounded down").speculatable(cannot_trap_signed);
    REMS = binary("index.rems", "signed remainder").speculatable(cannot_trap_signed);
    REMU = binary("index.remu", "unsigned remainder").speculatable(cannot_trap_unsigned);
    MAXS = commutative("index.maxs", "signed maximum");
    MAXU = commutative("index.maxu", "unsigned maximum");
    MINS = commutative("index.mins", "signed minimum");
    MINU = commutative("index.minu", "unsigned minimum");
    SHL = binary("index.shl", "shift left");
    SHRS = binary("index.shrs", "shift right, filling with the sign");
    SHRU = binary("index.shru", "shift right, filling with zeros");
    AND = commutative("index.and", "bitwise and");
    OR = commutative("index.or", "bitwise or");
    XOR = commutative("index.xor", "bitwise exclusive or");
    CASTS = cast("index.casts", "to or from index, with the sign");
    CASTU = cast("index.castu", "to or from index, with zeros");
    CMP = binary("index.cmp", "comparison")
        .attrs(&[required("pred", AttrKind::Enum(&PREDICATE))])
        .results(BOOL_RESULT)
        .format("$pred `(` $lhs `,` $rhs `)` attr-dict");
}

pub(crate) fn constant_of_type(ir: &Ir, value: Attr, ty: Type) -> Option<OpState> {
    let def = match ty {
        Type::INDEX => &CONSTANT,
        Type::I1 => &BOOL_CONSTANT,
        _ => return None,
    };
    (ir.attr_type(value) == Some(ty)).then(|| OpState::new(def).attr("value", value).result(ty))
}
