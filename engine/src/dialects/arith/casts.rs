//! Chains of casts, and ops on extended values.

use super::ops::*;
use super::{Binary, Builder};
use crate::dialects::index;
use crate::prelude::*;

patterns! {
    "arith.cast-of-cast", "merges two casts between integer types",
        [EXTSI, EXTUI, TRUNCI, INDEX_CAST, INDEX_CASTUI, index::CASTS, index::CASTU] => cast_of_cast;
    "arith.narrow-bitwise", "does a bitwise op before extending its operands",
        [ANDI, ORI, XORI] => narrow_bitwise;
    "arith.bitcast-of-bitcast", "merges two bitcasts, or drops one to the same type",
        [BITCAST] => bitcast_of_bitcast;
    "arith.resize-of-extf", "resizes a float without widening it first",
        [EXTF, TRUNCF] => resize_of_extf;
    "arith.extf-of-truncf", "drops a float's round trip through a narrower type",
        [EXTF] => extf_of_truncf;
    "arith.float-of-extended", "converts an integer to a float without extending it first",
        [SITOFP, UITOFP] => float_of_extended;
    "arith.int-through-float", "drops an integer's round trip through a float",
        [FPTOSI, FPTOUI] => int_through_float;
}

/// A cast between scalar integer or index types. `from` and `to` are widths.
#[derive(Clone, Copy)]
pub(super) struct Resize {
    pub source: Value,
    pub from: u32,
    pub to: u32,
    pub is_signed: bool,
}

impl Resize {
    pub(super) fn of(ir: &Ir, op: Op) -> Option<Self> {
        let &[source] = ir.operands(op) else { return None };
        let is_signed = [&EXTSI, &INDEX_CAST, &index::CASTS].contains(&ir.def(op));
        if !is_signed && ![&EXTUI, &TRUNCI, &INDEX_CASTUI, &index::CASTU].contains(&ir.def(op)) {
            return None;
        }
        let width = |value| Some(ir.type_of(value)).filter(|&ty| is_int_or_index(ty))?.int_width();
        Some(Self { source, from: width(source)?, to: width(ir.result(op, 0))?, is_signed })
    }

    /// The cast that defines `value`, if it widens.
    pub(super) fn extension(ir: &Ir, value: Value) -> Option<Self> {
        Self::of(ir, ir.defining_op(value)?).filter(|cast| cast.from < cast.to)
    }

    /// The casts that define both values, if they widen the same type in the same way.
    pub(super) fn extensions(rewriter: &Rewriter, lhs: Value, rhs: Value) -> Option<[Self; 2]> {
        let [lhs, rhs] = [Self::extension(rewriter, lhs)?, Self::extension(rewriter, rhs)?];
        (rewriter.type_of(lhs.source) == rewriter.type_of(rhs.source)).then_some(())?;
        guard!(
            rewriter,
            "arith.extended-alike",
            "both operands are extended with the sign, or both with zeros",
            lhs.is_signed == rhs.is_signed
        )?;
        Some([lhs, rhs])
    }

    pub(super) fn apply(self, value: Int) -> Int {
        if self.is_signed { value.resize_signed(self.to) } else { value.resize_unsigned(self.to) }
    }
}

fn result_type(ir: &Ir, op: Op) -> Type {
    ir.type_of(ir.result(op, 0))
}

fn cast_of_cast(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let outer = Resize::of(rewriter, op)?;
    let inner = Resize::of(rewriter, rewriter.defining_op(outer.source)?)?;
    let keeps_bits = inner.to >= inner.from.min(outer.to);
    guard!(
        rewriter,
        "arith.cast-keeps-bits",
        "the type in the middle holds every bit that reaches the result",
        keeps_bits
    )?;
    let inner_extends = inner.from < inner.to;
    if inner_extends && outer.from < outer.to {
        let is_uniform = outer.is_signed || !inner.is_signed;
        guard!(
            rewriter,
            "arith.cast-fills-alike",
            "copies of the sign are not then extended with zeros",
            is_uniform
        )?;
    }
    let is_signed = if inner_extends { inner.is_signed } else { outer.is_signed };
    let ty = result_type(rewriter, op);
    Builder::replace(rewriter, op, |builder| builder.resize(inner.source, ty, is_signed))
}

fn narrow_bitwise(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let Binary { operator, lhs, rhs, .. } = Binary::of(rewriter, op)?;
    (rewriter.has_one_use(lhs) || rewriter.has_one_use(rhs)).then_some(())?;
    let ([lhs, rhs], ty) = (Resize::extensions(rewriter, lhs, rhs)?, result_type(rewriter, op));
    Builder::replace(rewriter, op, |builder| {
        let narrow = builder.binary(operator, lhs.source, rhs.source);
        builder.resize(narrow, ty, lhs.is_signed)
    })
}

fn bitcast_of_bitcast(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let source = rewriter.operand(op, 0);
    if rewriter.type_of(source) == result_type(rewriter, op) {
        return rewriter.forward(op, source);
    }
    let inner = rewriter.defined_by(source, &BITCAST)?;
    rewriter.set_operand(op, 0, rewriter.operand(inner, 0));
    Some(())
}

fn resize_of_extf(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let source = rewriter.operand(rewriter.defined_by(rewriter.operand(op, 0), &EXTF)?, 0);
    let ty = result_type(rewriter, op);
    let (from, to) = (rewriter.type_of(source).float_kind()?, ty.float_kind()?);
    match from.width().cmp(&to.width()) {
        std::cmp::Ordering::Less => Builder::replace(rewriter, op, |b| b.cast(&EXTF, source, ty)),
        std::cmp::Ordering::Equal => {
            guard!(
                rewriter,
                "arith.same-float-format",
                "a float comes back to its own type, not just its width",
                from == to
            )?;
            rewriter.forward(op, source)
        }
        std::cmp::Ordering::Greater => {
            rewriter.set_operand(op, 0, source);
            Some(())
        }
    }
}

fn extf_of_truncf(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let inner = rewriter.defined_by(rewriter.operand(op, 0), &TRUNCF)?;
    let source = rewriter.operand(inner, 0);
    (rewriter.type_of(source) == result_type(rewriter, op)).then_some(())?;
    let flags = rewriter.enum_value(op, "fastmath") & rewriter.enum_value(inner, "fastmath");
    guard!(
        rewriter,
        "arith.may-skip-rounding",
        "both casts have the contract flag",
        flags & CONTRACT != 0
    )?;
    rewriter.forward(op, source)
}

fn float_of_extended(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let inner = Resize::extension(rewriter, rewriter.operand(op, 0))?;
    rewriter.type_of(inner.source).is_signless_int().then_some(())?;
    let keeps_value = rewriter.is(op, &SITOFP) || !inner.is_signed;
    guard!(
        rewriter,
        "arith.extension-keeps-value",
        "copies of the sign are not then read as unsigned",
        keeps_value
    )?;
    let (def, ty) = (if inner.is_signed { &SITOFP } else { &UITOFP }, result_type(rewriter, op));
    Builder::replace(rewriter, op, |builder| builder.cast(def, inner.source, ty))
}

/// A number that the result type cannot hold gives poison, so the two casts may differ in sign.
fn int_through_float(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let float = rewriter.operand(op, 0);
    let inner = rewriter.defined_by(float, &SITOFP).or(rewriter.defined_by(float, &UITOFP))?;
    let (source, ty) = (rewriter.operand(inner, 0), result_type(rewriter, op));
    let is_signed = rewriter.is(inner, &SITOFP);
    let digits = rewriter.type_of(source).int_width()? - u32::from(is_signed);
    let is_exact = digits <= rewriter.type_of(float).float_kind()?.precision();
    ty.int_width()?;
    guard!(
        rewriter,
        "arith.float-holds-int",
        "the float type holds every value of the integer type",
        is_exact
    )?;
    Builder::replace(rewriter, op, |builder| builder.resize(source, ty, is_signed))
}
