//! The ops of MLIR's `quant` dialect. They work on scalars and on tensors.

use super::{Uniform, copies};
use crate::dialects::tf;
use crate::prelude::*;

const FORMAT: &str = "$input attr-dict `:` type($input) `to` type($result)";

const RANGES: AttrKind = AttrKind::Is("a tensor of minima and maxima", |context, attr| {
    context.as_dense(attr).is_some_and(|(ty, _)| {
        context.element_type(ty).float_kind().is_some()
            && context.shape(ty).and_then(<[i64]>::last) == Some(&2)
    })
});

pub(super) const fn cast(name: &'static str, about: &'static str) -> OpDef {
    OpDef::new(name, about)
        .operands(const { &[one("input", ANY)] })
        .results(const { &[one("result", ANY)] })
        .pure()
}

pub(super) const fn statistics(name: &'static str) -> OpDef {
    cast(name, "its operand, with the range that calibration saw there")
        .results(const { &[one("result", Rule::LikeOperand(0))] })
        .attrs(
            const {
                &[
                    required("layerStats", RANGES),
                    optional("axisStats", RANGES),
                    optional("axis", tf::I64_ATTR),
                ]
            },
        )
        .verify(verify_statistics)
}

ops! {
    QCAST = cast("quant.qcast", "rounds floats to a quantized type")
        .verify(|ir, op| verify_conversion(ir, ends(ir, op)))
        .format(FORMAT);
    DCAST = cast("quant.dcast", "the floats that quantized values stand for")
        .verify(|ir, op| verify_conversion(ir, reversed(ends(ir, op))))
        .format(FORMAT);
    SCAST = cast("quant.scast", "reads a quantized value as its storage integer, or the reverse")
        .verify(verify_storage_cast)
        .format(FORMAT);
    STATS = statistics("quant.stats");
}

/// Whether `op` is a `qcast` of either dialect.
pub fn is_qcast(ir: &Ir, op: Op) -> bool {
    ir.is(op, &QCAST) || ir.is(op, &copies::QCAST)
}

/// Whether `op` is a `stats` of either dialect.
pub fn is_stats(ir: &Ir, op: Op) -> bool {
    ir.is(op, &STATS) || ir.is(op, &copies::STATS)
}

/// The least and the greatest number that a `stats` op or a `tf.CustomAggregator` records.
pub fn recorded_range(ir: &Ir, op: Op) -> Option<[f64; 2]> {
    if ir.is(op, &tf::CUSTOM_AGGREGATOR) {
        let end = |name| Some(ir.as_float(ir.attr(op, name)?)?.to_f64());
        return Some([end("min")?, end("max")?]);
    }
    let ends = ir.to_tensor(is_stats(ir, op).then(|| ir.attr(op, "layerStats"))??).ok()?;
    Some([ends.number(0), ends.number(1)])
}

/// The types of the operand and the result.
pub(super) fn ends(ir: &Ir, op: Op) -> [Type; 2] {
    [ir.type_of(ir.operand(op, 0)), ir.type_of(ir.result(op, 0))]
}

pub(super) fn reversed([first, second]: [Type; 2]) -> [Type; 2] {
    [second, first]
}

/// Checks a pair of types, of which the second must be quantized. Gives `None` for a quantized type
/// that we only carry along.
fn verify_pair(ir: &Ir, [plain, quantized]: [Type; 2]) -> Result<Option<Uniform>, String> {
    let element = ir.element_type(quantized);
    ensure!(ir.with_element_type(plain, element) == quantized, "cannot change the shape");
    ensure!(element.as_scalar().is_none(), "needs a quantized type on one side");
    let Some(uniform) = Uniform::of(ir, element) else { return Ok(None) };
    if let Some(axis) = uniform.axis {
        ensure!(ir.is_tensor(quantized), "needs a tensor for a type with an axis");
        let count = uniform.parameters.len() as i64;
        let fits = |shape: &[i64]| shape.get(axis).is_some_and(|&n| n == count || n == DYNAMIC);
        ensure!(ir.shape(quantized).is_none_or(fits), "needs size {count} in dimension {axis}");
    }
    Ok(Some(uniform))
}

/// Checks a float type and the quantized type that stands for it.
pub(super) fn verify_conversion(ir: &Ir, types: [Type; 2]) -> Verified {
    let kind = ir.element_type(types[0]).float_kind().ok_or("needs floats on one side")?;
    let expressed = verify_pair(ir, types)?.map_or(kind, |uniform| uniform.expressed);
    ensure!(kind == expressed, "needs floats of the expressed type, {}", expressed.name());
    Ok(())
}

pub(super) fn verify_storage_cast(ir: &Ir, op: Op) -> Verified {
    let width = |ty| ir.element_type(ty).int_width();
    let types = ends(ir, op);
    let types = if width(types[0]).is_some() { types } else { reversed(types) };
    let found = width(types[0]).ok_or("needs integers on one side")?;
    let wanted = verify_pair(ir, types)?.map_or(found, |uniform| uniform.width);
    ensure!(found == wanted, "needs integers of the storage width, {wanted}");
    let is_signless = ir.element_type(types[0]).is_signless_int();
    ensure!(is_signless || !ir.is(op, &SCAST), "needs signless integers");
    Ok(())
}

fn verify_statistics(ir: &Ir, op: Op) -> Verified {
    let shape_of = |name| ir.shape(ir.attr_type(ir.attr(op, name)?)?);
    let ty = ends(ir, op)[0];
    ensure!(ir.is_tensor(ty), "needs a tensor");
    ensure!(shape_of("layerStats") == Some(&[2]), "needs two numbers in 'layerStats'");
    if let Some(rows) = shape_of("axisStats") {
        ensure!(rows.len() == 2, "needs two numbers in each row of 'axisStats'");
        ensure!(ir.attr(op, "axis").is_some(), "needs an 'axis' for its 'axisStats'");
    }
    Ok(())
}
