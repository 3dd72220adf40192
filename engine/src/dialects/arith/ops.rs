//! The definitions of the `arith` ops.

use std::cmp::Ordering;

use crate::num::Rounding;
use crate::prelude::*;

pub static OVERFLOW: EnumDef = EnumDef::flags("arith.overflow", &["nsw", "nuw"]);
pub const NSW: u32 = 1;
pub const NUW: u32 = 2;

pub static FASTMATH: EnumDef = EnumDef {
    all: Some("fast"),
    ..EnumDef::flags(
        "arith.fastmath",
        &["reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn"],
    )
};
pub const REASSOC: u32 = 1;
pub const NNAN: u32 = 1 << 1;
pub const NINF: u32 = 1 << 2;
pub const NSZ: u32 = 1 << 3;
pub const ARCP: u32 = 1 << 4;
pub const CONTRACT: u32 = 1 << 5;
pub const AFN: u32 = 1 << 6;

/// The names of [`IntPredicate::ALL`].
pub const INT_PREDICATE_NAMES: &[&str] =
    &["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"];

pub static INT_PREDICATE: EnumDef = EnumDef {
    stored_as: Some(Type::I64),
    ..EnumDef::new("an integer predicate", INT_PREDICATE_NAMES)
};

pub static FLOAT_PREDICATE: EnumDef = EnumDef {
    stored_as: Some(Type::I64),
    ..EnumDef::new(
        "a float predicate",
        &[
            "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "ueq", "ugt", "uge", "ult",
            "ule", "une", "uno", "true",
        ],
    )
};

/// Its cases are those of [`ROUNDINGS`].
pub static ROUNDING_MODE: EnumDef = EnumDef {
    stored_as: Some(Type::I32),
    ..EnumDef::new(
        "a rounding mode",
        &["to_nearest_even", "downward", "upward", "toward_zero", "to_nearest_away"],
    )
};

pub const ROUNDINGS: [Rounding; 5] = [
    Rounding::NearestEven,
    Rounding::Down,
    Rounding::Up,
    Rounding::TowardZero,
    Rounding::NearestAway,
];

/// The predicate of `arith.cmpi` and `index.cmp`; `as u32` gives its attribute's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IntPredicate {
    Eq,
    Ne,
    Slt,
    Sle,
    Sgt,
    Sge,
    Ult,
    Ule,
    Ugt,
    Uge,
}

impl IntPredicate {
    pub const ALL: [Self; 10] = [
        Self::Eq,
        Self::Ne,
        Self::Slt,
        Self::Sle,
        Self::Sgt,
        Self::Sge,
        Self::Ult,
        Self::Ule,
        Self::Ugt,
        Self::Uge,
    ];

    /// The predicate of a valid comparison op, which is its first attribute.
    #[inline]
    pub fn of(ir: &Ir, op: Op) -> Self {
        Self::ALL[ir.properties(op)[0].and_then(|attr| ir.as_enum(attr)).unwrap_or(0) as usize]
    }
}

/// Whether `test` holds for the element of `ty`. One that we only carry along, such as `i256` or
/// a scalable vector, gets the benefit of the doubt.
#[inline]
fn has_element(context: &Context, ty: Type, test: fn(Type) -> bool) -> bool {
    let element = context.element_type(ty);
    test(element) || is_opaque(context, element)
}

fn is_opaque(context: &Context, ty: Type) -> bool {
    matches!(context.type_data(ty), Some(TypeData::Opaque(text)) if !text.starts_with('!'))
}

pub fn is_int_or_index(ty: Type) -> bool {
    ty.is_signless_int() || ty == Type::INDEX
}

const INT: Rule =
    Rule::is("a signless integer or index", |c, ty| has_element(c, ty, is_int_or_index));
const FIXED_INT: Rule =
    Rule::is("a signless integer", |c, ty| has_element(c, ty, Type::is_signless_int));
const FLOAT: Rule = Rule::is("a float", |c, ty| has_element(c, ty, |ty| ty.float_kind().is_some()));
const BITS: Rule = Rule::is("a signless integer or float", |c, ty| {
    has_element(c, ty, |ty| ty.is_signless_int() || ty.float_kind().is_some())
});
const BOOL: Rule = Rule::is("a boolean", |c, ty| has_element(c, ty, |ty| ty == Type::I1));

const LIKE_RESULT: &[Port] = &[one("lhs", Rule::LikeResult(0)), one("rhs", Rule::LikeResult(0))];
const OVERFLOW_FLAGS: &[AttrSpec] = &[optional("overflowFlags", AttrKind::Enum(&OVERFLOW))];
const FASTMATH_FLAGS: AttrSpec = optional("fastmath", AttrKind::Enum(&FASTMATH));

const fn int_binary(name: &'static str, about: &'static str) -> OpDef {
    OpDef::new(name, about)
        .operands(LIKE_RESULT)
        .results(const { &[one("result", INT)] })
        .pure()
        .format("$lhs `,` $rhs attr-dict `:` type($result)")
}

const fn wrapping(name: &'static str, about: &'static str) -> OpDef {
    int_binary(name, about)
        .attrs(OVERFLOW_FLAGS)
        .format("$lhs `,` $rhs ( `overflow` `` $overflowFlags )? attr-dict `:` type($result)")
}

const fn may_be_exact(name: &'static str, about: &'static str) -> OpDef {
    int_binary(name, about)
        .attrs(const { &[optional("isExact", AttrKind::Unit)] })
        .format("$lhs `,` $rhs ( `exact` $isExact )? attr-dict `:` type($result)")
}

const fn extended_product(name: &'static str, about: &'static str) -> OpDef {
    int_binary(name, about)
        .results(const { &[one("result", INT), one("high", Rule::LikeResult(0))] })
        .traits(Traits::COMMUTATIVE)
}

const fn float_binary(name: &'static str, about: &'static str) -> OpDef {
    int_binary(name, about)
        .results(const { &[one("result", FLOAT)] })
        .attrs(&[FASTMATH_FLAGS])
        .format("$lhs `,` $rhs ( `fastmath` `` $fastmath )? attr-dict `:` type($result)")
}

/// A conversion from the first rule to the second, which keeps the shape.
macro_rules! cast {
    ($name:literal, $about:literal, $from:ident -> $to:ident) => {
        OpDef::new($name, $about)
            .operands(&[one("in", $from)])
            .results(&[one("out", $to)])
            .pure()
            .verify(|ir, op| verify_cast(ir, op, "", |_, _| true))
            .format("$in attr-dict `:` type($in) `to` type($out)")
    };
}

ops! {
    CONSTANT = OpDef::new("arith.constant", "an integer, float or dense constant")
        .attrs(&[required("value", AttrKind::Any)])
        .results(&[one("result", Rule::LikeAttr)])
        .traits(Traits::CONSTANT)
        .pure()
        .verify(verify_constant)
        .format("attr-dict $value");

    ADDI = wrapping("arith.addi", "integer sum").traits(Traits::COMMUTATIVE);
    SUBI = wrapping("arith.subi", "integer difference");
    MULI = wrapping("arith.muli", "integer product").traits(Traits::COMMUTATIVE);
    SHLI = wrapping("arith.shli", "shift left");
    SHRUI = may_be_exact("arith.shrui", "shift right, filling with zeros");
    SHRSI = may_be_exact("arith.shrsi", "shift right, filling with the sign");
    DIVUI = may_be_exact("arith.divui", "unsigned quotient").speculatable(cannot_trap_unsigned);
    DIVSI = may_be_exact("arith.divsi", "signed quotient towards zero").speculatable(cannot_trap_signed);
    CEILDIVUI = int_binary("arith.ceildivui", "unsigned quotient, rounded up").speculatable(cannot_trap_unsigned);
    CEILDIVSI = int_binary("arith.ceildivsi", "signed quotient, rounded up").speculatable(cannot_trap_signed);
    FLOORDIVSI = int_binary("arith.floordivsi", "signed quotient, rounded down").speculatable(cannot_trap_signed);
    REMUI = int_binary("arith.remui", "unsigned remainder").speculatable(cannot_trap_unsigned);
    REMSI = int_binary("arith.remsi", "signed remainder").speculatable(cannot_trap_signed);
    ANDI = int_binary("arith.andi", "bitwise and").traits(Traits::COMMUTATIVE);
    ORI = int_binary("arith.ori", "bitwise or").traits(Traits::COMMUTATIVE);
    XORI = int_binary("arith.xori", "bitwise exclusive or").traits(Traits::COMMUTATIVE);
    MAXSI = int_binary("arith.maxsi", "signed maximum").traits(Traits::COMMUTATIVE);
    MAXUI = int_binary("arith.maxui", "unsigned maximum").traits(Traits::COMMUTATIVE);
    MINSI = int_binary("arith.minsi", "signed minimum").traits(Traits::COMMUTATIVE);
    MINUI = int_binary("arith.minui", "unsigned minimum").traits(Traits::COMMUTATIVE);
    MULSI_EXTENDED = extended_product("arith.mulsi_extended", "both halves of a signed product");
    MULUI_EXTENDED = extended_product("arith.mului_extended", "both halves of an unsigned product");
    ADDUI_EXTENDED = int_binary("arith.addui_extended", "unsigned sum and its carry")
        .results(&[one("sum", INT), one("carry", Rule::BoolLikeOperand(0))])
        .traits(Traits::COMMUTATIVE)
        .format("$lhs `,` $rhs attr-dict `:` type($sum) `,` type($carry)");

    ADDF = float_binary("arith.addf", "float sum").traits(Traits::COMMUTATIVE);
    SUBF = float_binary("arith.subf", "float difference");
    MULF = float_binary("arith.mulf", "float product").traits(Traits::COMMUTATIVE);
    DIVF = float_binary("arith.divf", "float quotient");
    REMF = float_binary("arith.remf", "float remainder with the sign of the dividend");
    MAXIMUMF = float_binary("arith.maximumf", "maximum in which NaN wins").traits(Traits::COMMUTATIVE);
    MINIMUMF = float_binary("arith.minimumf", "minimum in which NaN wins").traits(Traits::COMMUTATIVE);
    MAXNUMF = float_binary("arith.maxnumf", "maximum that ignores a NaN").traits(Traits::COMMUTATIVE);
    MINNUMF = float_binary("arith.minnumf", "minimum that ignores a NaN").traits(Traits::COMMUTATIVE);
    NEGF = float_binary("arith.negf", "float negation")
        .operands(&[one("operand", Rule::LikeResult(0))])
        .format("$operand ( `fastmath` `` $fastmath )? attr-dict `:` type($result)");

    EXTUI = cast!("arith.extui", "widens with zeros", FIXED_INT -> FIXED_INT).verify(verify_widens);
    EXTSI = cast!("arith.extsi", "widens with the sign", FIXED_INT -> FIXED_INT).verify(verify_widens);
    TRUNCI = cast!("arith.trunci", "keeps the low bits", FIXED_INT -> FIXED_INT)
        .attrs(OVERFLOW_FLAGS)
        .verify(verify_narrows)
        .format("$in ( `overflow` `` $overflowFlags )? attr-dict `:` type($in) `to` type($out)");
    EXTF = cast!("arith.extf", "widens a float", FLOAT -> FLOAT)
        .attrs(&[FASTMATH_FLAGS])
        .verify(verify_widens)
        .format("$in ( `fastmath` `` $fastmath )? attr-dict `:` type($in) `to` type($out)");
    TRUNCF = cast!("arith.truncf", "rounds to a narrower float", FLOAT -> FLOAT)
        .attrs(&[optional("roundingmode", AttrKind::Enum(&ROUNDING_MODE)), FASTMATH_FLAGS])
        .verify(verify_narrows)
        .format("$in ( $roundingmode )? ( `fastmath` `` $fastmath )? attr-dict `:` type($in) `to` type($out)");
    UITOFP = cast!("arith.uitofp", "unsigned integer to float", FIXED_INT -> FLOAT);
    SITOFP = cast!("arith.sitofp", "signed integer to float", FIXED_INT -> FLOAT);
    FPTOUI = cast!("arith.fptoui", "float to unsigned integer", FLOAT -> FIXED_INT);
    FPTOSI = cast!("arith.fptosi", "float to signed integer", FLOAT -> FIXED_INT);
    INDEX_CAST = cast!("arith.index_cast", "to or from index, with the sign", INT -> INT).verify(verify_index_cast);
    INDEX_CASTUI = cast!("arith.index_castui", "to or from index, with zeros", INT -> INT).verify(verify_index_cast);
    BITCAST = cast!("arith.bitcast", "the same bits in another type", BITS -> BITS)
        .verify(|ir, op| verify_widths(ir, op, "keep the width", Ordering::Equal));

    CMPI = OpDef::new("arith.cmpi", "integer comparison")
        .operands(&[one("lhs", INT), one("rhs", Rule::LikeOperand(0))])
        .results(&[one("result", Rule::BoolLikeOperand(0))])
        .attrs(&[required("predicate", AttrKind::Enum(&INT_PREDICATE))])
        .pure()
        .format("$predicate `,` $lhs `,` $rhs attr-dict `:` type($lhs)");
    CMPF = OpDef::new("arith.cmpf", "float comparison")
        .operands(&[one("lhs", FLOAT), one("rhs", Rule::LikeOperand(0))])
        .results(&[one("result", Rule::BoolLikeOperand(0))])
        .attrs(&[required("predicate", AttrKind::Enum(&FLOAT_PREDICATE)), FASTMATH_FLAGS])
        .pure()
        .format("$predicate `,` $lhs `,` $rhs ( `fastmath` `` $fastmath )? attr-dict `:` type($lhs)");
    SELECT = OpDef::new("arith.select", "one of two values, by a condition")
        .operands(&[one("condition", BOOL), one("if_true", Rule::LikeResult(0)), one("if_false", Rule::LikeResult(0))])
        .results(&[one("result", ANY)])
        .pure()
        .verify(verify_select)
        .syntax(parse_select, print_select);
}

/// Describes an `arith.constant`. `value` must have a type.
pub fn constant(ir: &Ir, value: Attr) -> OpState {
    let ty = ir.attr_type(value).expect("a constant's value has a type");
    OpState::new(&CONSTANT).attr("value", value).result(ty)
}

pub(super) fn constant_of_type(ir: &Ir, value: Attr, ty: Type) -> Option<OpState> {
    (ir.attr_type(value) == Some(ty) && may_be_constant(ty)).then(|| constant(ir, value))
}

fn may_be_constant(ty: Type) -> bool {
    ty.int_width().is_none() || is_int_or_index(ty)
}

fn verify_constant(ir: &Ir, op: Op) -> Verified {
    ensure!(
        may_be_constant(ir.type_of(ir.result(op, 0))),
        "needs an integer type that is signless"
    );
    Ok(())
}

/// Whether a division's second operand is known not to be zero.
pub(crate) fn cannot_trap_unsigned(rewriter: &Rewriter, op: Op) -> bool {
    let is_safe =
        rewriter.constant_int(rewriter.operand(op, 1)).is_some_and(|divisor| !divisor.is_zero());
    guard!(
        rewriter,
        "speculate.divisor-not-zero",
        "a hoisted division has a constant divisor that is not 0",
        is_safe
    )
    .is_some()
}

/// Whether a division's second operand is known to be neither zero nor -1.
pub(crate) fn cannot_trap_signed(rewriter: &Rewriter, op: Op) -> bool {
    let is_safe = !rewriter.constant_int(rewriter.operand(op, 1)).is_some_and(Int::is_all_ones);
    cannot_trap_unsigned(rewriter, op)
        && guard!(
            rewriter,
            "speculate.divisor-not-minus-one",
            "a hoisted signed division cannot overflow",
            is_safe
        )
        .is_some()
}

/// Checks that a cast keeps the shape, and that its element types pass `allowed`.
fn verify_cast(ir: &Ir, op: Op, rule: &str, allowed: impl Fn(Type, Type) -> bool) -> Verified {
    let (from, to) = (ir.type_of(ir.operand(op, 0)), ir.type_of(ir.result(op, 0)));
    let (source, target) = (ir.element_type(from), ir.element_type(to));
    ensure!(ir.with_element_type(from, target) == to, "must keep the shape of its operand");
    let is_allowed = is_opaque(ir, source) || is_opaque(ir, target) || allowed(source, target);
    ensure!(
        is_allowed,
        "must {rule}, but casts '{}' to '{}'",
        ir.show_type(from),
        ir.show_type(to)
    );
    Ok(())
}

fn verify_widths(ir: &Ir, op: Op, rule: &str, order: Ordering) -> Verified {
    let width = |ty: Type| ty.as_scalar().map(ScalarType::width);
    verify_cast(ir, op, rule, |from, to| width(from).cmp(&width(to)) == order)
}

fn verify_widens(ir: &Ir, op: Op) -> Verified {
    verify_widths(ir, op, "widen", Ordering::Less)
}

fn verify_narrows(ir: &Ir, op: Op) -> Verified {
    verify_widths(ir, op, "narrow", Ordering::Greater)
}

pub(crate) fn verify_index_cast(ir: &Ir, op: Op) -> Verified {
    verify_cast(ir, op, "have index on exactly one side", |from, to| {
        (from == Type::INDEX) != (to == Type::INDEX)
    })
}

fn verify_select(ir: &Ir, op: Op) -> Verified {
    let (condition, result) = (ir.type_of(ir.operand(op, 0)), ir.type_of(ir.result(op, 0)));
    let fits = condition == Type::I1
        || is_opaque(ir, condition)
        || condition == ir.with_element_type(result, Type::I1);
    ensure!(fits, "needs a condition that is 'i1' or has the shape of the result");
    Ok(())
}

fn parse_select(parser: &mut Parser, state: &mut OpState) -> ParseResult<()> {
    let operands = parser.operands()?;
    parser.attr_dict(state)?;
    parser.expect(":")?;
    let first = parser.ty()?;
    let (condition, result) =
        if parser.eat(",") { (first, parser.ty()?) } else { (Type::I1, first) };
    state.results.push(result);
    parser.add_operands(state, &operands, &[condition, result, result])
}

fn print_select(printer: &mut Printer, op: Op) {
    let operands = printer.ir().operands(op);
    let first_shown = usize::from(printer.ir().type_of(operands[0]) == Type::I1);
    printer
        .text(" ")
        .values(operands)
        .attr_dict(op, &[])
        .text(" : ")
        .types_of(&operands[first_shown..2]);
}
