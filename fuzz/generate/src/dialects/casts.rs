//! Conversions between scalar types, alone, in chains and in pairs.

use passfuzz_engine::dialects::arith::*;
use passfuzz_engine::dialects::index;

use super::arith::{binary, with_flags};
use super::scalar::{random_float_type, random_int_type};
use crate::prelude::*;

pub const PRODUCTIONS: &[Production] = productions! {
    4, [EXTUI, EXTSI, TRUNCI, INDEX_CAST, INDEX_CASTUI] => cast;
    5, [EXTF, TRUNCF] => cast;
    2, [UITOFP, SITOFP, FPTOUI, FPTOSI, BITCAST, index::CASTS, index::CASTU] => cast;
    2, [EXTUI, EXTSI] => promote_pair;
    1, [EXTF, TRUNCI, INDEX_CAST, SITOFP] => promote_pair;
};

/// Whether the cast `def` exists between these types.
fn can_cast(def: &'static OpDef, from: Type, to: Type) -> bool {
    let width = |ty: Type| ty.as_scalar().map(ScalarType::width);
    let (is_int, is_float) = (Type::is_signless_int, |ty: Type| ty.float_kind().is_some());
    match def.name {
        "arith.extui" | "arith.extsi" => is_int(from) && is_int(to) && width(from) < width(to),
        "arith.trunci" => is_int(from) && is_int(to) && width(from) > width(to),
        "arith.extf" => is_float(from) && is_float(to) && width(from) < width(to),
        "arith.truncf" => is_float(from) && is_float(to) && width(from) > width(to),
        "arith.uitofp" | "arith.sitofp" => is_int(from) && is_float(to),
        "arith.fptoui" | "arith.fptosi" => is_float(from) && is_int(to),
        "arith.bitcast" => {
            (is_float(from) || is_float(to))
                && ![from, to].contains(&Type::INDEX)
                && width(from) == width(to)
        }
        _ => from == Type::INDEX && is_int(to) || is_int(from) && to == Type::INDEX,
    }
}

fn cast_to(g: &mut Generator, def: &'static OpDef, value: Value, to: Type) -> Option<Value> {
    let state = with_flags(g, OpState::new(def).operands(&[value]).result(to));
    g.emit_value(state)
}

/// Converts `value` to `to` with any op that can.
fn convert(g: &mut Generator, value: Value, to: Type) -> Option<Value> {
    let from = g.ir.type_of(value);
    let defs = PRODUCTIONS.iter().map(|production| production.op);
    let def = g.choices.pick_from(defs.filter(|def| can_cast(def, from, to)))?;
    cast_to(g, def, value, to)
}

/// One of the program's types or any other.
fn some_type(g: &mut Generator) -> Type {
    match g.choices.below(6) {
        0 | 1 => g.any_type(),
        2 => Type::INDEX,
        3 => random_float_type(&mut g.choices),
        _ => random_int_type(&mut g.choices),
    }
}

/// Adds the cast `def` of a value in scope, and gives its operand and its result.
fn any_cast(g: &mut Generator, def: &'static OpDef) -> Option<[Value; 2]> {
    const PROBES: [Type; 5] = [Type::I1, Type::int(128), Type::INDEX, Type::F16, Type::F64];
    let value = g.value_where(|_, from| {
        def == &BITCAST || PROBES.iter().any(|&to| can_cast(def, from, to))
    })?;
    let from = g.ir.type_of(value);
    let to = (0..12).find_map(|_| Some(some_type(g)).filter(|&to| can_cast(def, from, to)))?;
    Some([value, cast_to(g, def, value, to)?])
}

/// Real code converts a value and then converts it back, or on to a third type.
fn cast(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let [value, result] = any_cast(g, def)?;
    let from = g.ir.type_of(value);
    let next = match g.choices.below(10) {
        0..=3 => from,
        4 | 5 => some_type(g),
        6..=8 if from.float_kind().is_some() => Type::float(g.choices.pick(&FloatKind::ALL)),
        _ => return Some(()),
    };
    convert(g, result, next);
    Some(())
}

/// Brings two values to another type and works on them there, as C does with narrow integers.
fn promote_pair(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let [first, lhs] = any_cast(g, def)?;
    let (from, to) = (g.ir.type_of(first), g.ir.type_of(lhs));
    let second = g.existing(|g, other| other != first && g.ir.type_of(other) == from);
    let second = second.unwrap_or(first);
    let rhs =
        if g.choices.chance(50) { cast_to(g, def, second, to) } else { convert(g, second, to) }?;
    let operations: &[&OpDef] = match to.float_kind() {
        Some(_) => &[&CMPF, &ADDF, &MULF, &DIVF, &MAXIMUMF],
        None => &[&CMPI, &CMPI, &CMPI, &ANDI, &ORI, &XORI, &ADDI, &MULI, &DIVSI, &MAXUI],
    };
    let operation = g.choices.pick(operations);
    let result = binary(g, operation, lhs, rhs)?;
    if g.choices.chance(30) {
        convert(g, result, from);
    }
    Some(())
}
