//! Statements of the `arith` and `ub` dialects.

use passfuzz_engine::define::AttrKind;
use passfuzz_engine::dialects::arith::*;
use passfuzz_engine::dialects::{index, ub};

use crate::Feature;
use crate::prelude::*;

pub const INTEGER: &[Production] = productions! {
    8, [ADDI, SUBI, MULI] => int_binary;
    4, [ANDI, ORI, XORI] => int_binary;
    2, [MAXSI, MAXUI, MINSI, MINUI, MULSI_EXTENDED, MULUI_EXTENDED, ADDUI_EXTENDED] => int_binary;
    3, [DIVSI, DIVUI, CEILDIVSI, CEILDIVUI, FLOORDIVSI, REMSI, REMUI] => int_binary;
    3, [SHLI, SHRUI, SHRSI] => int_binary;
    12, [CMPI] => compare;
    10, [SELECT] => select;
    1, [ub::POISON] => |g, def| {
        let ty = g.any_type();
        // Placed by hand, as `emit` seldom keeps a value that is poison on every input.
        let op = g.place(OpState::new(def).result(ty));
        g.lanes().try_for_each(|lane| g.machine(lane).give(op, Val::Poison)).ok()?;
        g.favour(g.ir.result(op, 0));
        Some(())
    };
};

pub const FLOAT: &[Production] = productions! {
    6, [ADDF, SUBF, MULF, DIVF] => float_op;
    3, [REMF, MAXIMUMF, MINIMUMF, MAXNUMF, MINNUMF, NEGF] => float_op;
    8, [CMPF] => compare;
};

/// Statements that give a value a range that an analysis can know, or ask about one.
pub const RANGES: &[Production] = productions! {
    3, [ANDI] => narrow_range;
    1, [REMUI, REMSI, MINUI, MAXSI, SELECT] => narrow_range;
    6, [CMPI] => compare;
    1, [ADDI, SUBI, MULI, ANDI, ORI, XORI, SHLI, SHRUI, SHRSI, MAXUI, MINSI] => on_narrow_ranges;
    1, [DIVSI, DIVUI, CEILDIVSI, CEILDIVUI, FLOORDIVSI, REMSI, REMUI] => on_narrow_ranges;
};

/// A constant, which is now and then one of the `index` dialect.
pub fn constant_of(g: &mut Generator, value: Attr) -> Option<Value> {
    let state = constant(&g.ir, value);
    let twin = match state.results[0] {
        Type::INDEX => Some(&index::CONSTANT),
        Type::I1 => Some(&index::BOOL_CONSTANT),
        _ => None,
    };
    let twin =
        twin.filter(|&def| g.choices.chance(10) && g.settings.vocabulary.allows(Feature::Op(def)));
    let result = g.emit_value(OpState { def: twin.unwrap_or(state.def), ..state })?;
    // A constant is made for one use. Left in scope, constants would crowd out all other operands.
    g.scope.pop_if(|_| g.choices.chance(80));
    Some(result)
}

pub fn int_constant(g: &mut Generator, ty: Type, value: Int) -> Option<Value> {
    constant_of(g, g.ir.int_attr(ty, value))
}

pub fn small_constant(g: &mut Generator, ty: Type, value: i64) -> Option<Value> {
    constant_of(g, g.ir.signed_attr(ty, value))
}

pub fn leaf(g: &mut Generator, ty: Type) -> Option<Value> {
    let literal = g.choices.literal(&g.ir, ty, false)?;
    constant_of(g, literal)
}

/// A constant near what `value` holds on one of the inputs, so that comparing them is no foregone
/// conclusion.
fn constant_near(g: &mut Generator, value: Value) -> Option<Value> {
    let ty = g.ir.type_of(value);
    match g.sample(value) {
        Some(&Val::Int(known)) if ty.int_width().is_some() => {
            let near = g.choices.int_near(known);
            int_constant(g, ty, near)
        }
        Some(&Val::Float(known)) => constant_of(g, g.ir.float_attr(known)),
        _ => leaf(g, ty),
    }
}

/// One of the numbers that most identities of floats are about, or fail for.
fn special_float(g: &mut Generator, kind: FloatKind) -> Option<Value> {
    let special = g.choices.pick(&[0.0, 0.0, 1.0, f64::INFINITY, f64::INFINITY, f64::NAN]);
    let sign = g.choices.pick(&[1.0, -1.0]);
    constant_of(g, g.ir.float_attr(Float::from_f64(kind, special * sign)))
}

/// `value` on some inputs and an edge case on the others, in a way that no folder can see.
fn sometimes_edge(g: &mut Generator, value: Value) -> Option<Value> {
    let ty = g.ir.type_of(value);
    let edge = match ty.float_kind() {
        Some(kind) => special_float(g, kind),
        None => leaf(g, ty),
    }?;
    let operands = [condition(g)?, edge, value];
    g.emit_value(OpState::new(&SELECT).operands(&operands).result(ty))
}

/// The second operand of an op whose first is `first`.
pub fn partner(g: &mut Generator, first: Value) -> Option<Value> {
    let ty = g.ir.type_of(first);
    let maker = g.ir.defining_op(first);
    let inner = maker.map(|op| g.ir.operands(op)).unwrap_or_default().iter().copied();
    match g.choices.below(20) {
        0 => Some(first),
        // `(a + b) - b` and its kin.
        1..=3 => g
            .choices
            .pick_from(inner.filter(|&value| g.ir.type_of(value) == ty))
            .or_else(|| g.value(ty)),
        4..=6 if let Some(kind) = ty.float_kind() => special_float(g, kind),
        4 if let Some(width @ 3..) = ty.int_width() => {
            // Harmless once, but twice or squared it just overflows.
            let power = Int::new(width, 1 << g.choices.pick(&[width - 2, width - 2, width / 2]));
            let value = g.choices.int_near(power);
            int_constant(g, ty, value)
        }
        4..=9 => leaf(g, ty),
        10 => constant_near(g, first),
        _ => g.value(ty),
    }
}

/// Gives an op random values for the attributes that it declares. A front end puts the same flags
/// on a whole expression, so they often are those of the op that gives its first operand.
pub fn with_flags(g: &mut Generator, mut state: OpState) -> OpState {
    let maker = state.operands.first().and_then(|&operand| g.ir.defining_op(operand));
    for (spec, slot) in state.def.attrs.iter().zip(&mut state.properties) {
        let inherited = maker.filter(|_| !spec.is_required).and_then(|op| g.ir.attr(op, spec.name));
        let inherited = inherited.filter(|_| g.choices.chance(55));
        let is_wanted = (inherited.is_some() || g.choices.chance(28))
            && g.settings.vocabulary.allows(Feature::Attr(state.def, spec.name));
        *slot =
            match spec.kind {
                _ if !spec.is_required && !is_wanted => None,
                _ if inherited.is_some() => inherited,
                AttrKind::Enum(def) if def == &FASTMATH => {
                    let flags = [
                        NNAN,
                        NINF,
                        NSZ,
                        NNAN | NSZ,
                        NNAN | NINF | NSZ,
                        CONTRACT,
                        1 + g.choices.below(127) as u32,
                    ];
                    Some(g.ir.enum_attr(def, g.choices.pick(&flags)))
                }
                AttrKind::Enum(def) => {
                    let least = i64::from(def.is_flags);
                    Some(g.ir.enum_attr(
                        def,
                        g.choices.between(least, i64::from(def.limit()) - 1) as u32,
                    ))
                }
                _ => Some(g.ir.unit_attr()),
            };
    }
    state
}

/// Adds an op on two values of one type, and gives its first result.
pub fn binary(g: &mut Generator, def: &'static OpDef, lhs: Value, rhs: Value) -> Option<Value> {
    let ty = g.ir.type_of(lhs);
    let is_comparison = [&CMPI, &CMPF, &index::CMP].contains(&def);
    let results = [
        if is_comparison { Type::I1 } else { ty },
        if def == &ADDUI_EXTENDED { Type::I1 } else { ty },
    ];
    let state = with_flags(
        g,
        OpState::new(def).operands(&[lhs, rhs]).results(&results[..def.results.len()]),
    );
    g.emit_value(state)
}

/// Adds an op on `first` and a partner that suits it, in either order.
pub fn binary_on(g: &mut Generator, def: &'static OpDef, first: Value) -> Option<Value> {
    let ty = g.ir.type_of(first);
    let is_shift = [&SHLI, &SHRUI, &SHRSI, &index::SHL, &index::SHRU, &index::SHRS].contains(&def);
    if let Some(width) = ty.int_width().filter(|_| is_shift && g.choices.chance(45)) {
        let amount = g.choices.between(0, i64::from(width) - 1);
        let amount = small_constant(g, ty, amount)?;
        return binary(g, def, first, amount);
    }
    let second = partner(g, first)?;
    let (lhs, rhs) = if g.choices.chance(25) { (second, first) } else { (first, second) };
    binary(g, def, lhs, rhs).or_else(|| binary(g, def, rhs, lhs))
}

pub fn any_int(g: &mut Generator) -> Option<Value> {
    let value = g.value_where(|_, ty| is_int_or_index(ty))?;
    first_operand(g, value, 3)
}

pub fn any_float(g: &mut Generator) -> Option<Value> {
    let value = g.value_where(|_, ty| ty.float_kind().is_some())?;
    first_operand(g, value, 15)
}

fn first_operand(g: &mut Generator, value: Value, edge_percent: usize) -> Option<Value> {
    // Two constants make work for the folders.
    if g.choices.chance(7) {
        leaf(g, g.ir.type_of(value))
    } else if g.choices.chance(edge_percent) {
        sometimes_edge(g, value)
    } else {
        Some(value)
    }
}

fn int_binary(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let first = any_int(g)?;
    binary_on(g, def, first).map(drop)
}

fn float_op(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let first = any_float(g)?;
    if def.operands.len() == 2 {
        return binary_on(g, def, first).map(drop);
    }
    let state = with_flags(g, OpState::new(def).operands(&[first]).result(g.ir.type_of(first)));
    g.emit(state).map(drop)
}

/// Compares `first` with zero, with a number near its value, or with any partner.
pub fn compare_with(g: &mut Generator, def: &'static OpDef, first: Value) -> Option<Value> {
    let ty = g.ir.type_of(first);
    let second = match g.choices.below(10) {
        0 | 1 if ty.int_width().is_some() => small_constant(g, ty, 0),
        0..=4 => constant_near(g, first),
        _ => partner(g, first),
    }?;
    if g.choices.chance(15) { binary(g, def, second, first) } else { binary(g, def, first, second) }
}

fn compare(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let first = if def == &CMPF { any_float(g) } else { any_int(g) }?;
    compare_with(g, def, first).map(drop)
}

/// Adds `arith.cmpi` with a given predicate.
pub fn compare_ints(
    g: &mut Generator,
    predicate: IntPredicate,
    lhs: Value,
    rhs: Value,
) -> Option<Value> {
    let predicate = g.ir.enum_attr(&INT_PREDICATE, predicate as u32);
    g.emit_value(
        OpState::new(&CMPI).operands(&[lhs, rhs]).result(Type::I1).attr("predicate", predicate),
    )
}

/// An `i1` that is true or false, and not poison, on each input that gets here.
pub fn condition(g: &mut Generator) -> Option<Value> {
    let is_decided =
        |g: &Generator, value| g.ir.type_of(value) == Type::I1 && g.is_always(value, |_| true);
    let existing = g.choices.chance(45).then(|| g.existing(is_decided)).flatten();
    let compared = existing.or_else(|| {
        let first = g
            .existing(|g, value| g.ir.type_of(value).as_scalar().is_some())
            .filter(|_| g.choices.chance(92))?;
        compare_with(
            g,
            if g.ir.type_of(first).float_kind().is_some() { &CMPF } else { &CMPI },
            first,
        )
    });
    compared.filter(|&value| is_decided(g, value)).or_else(|| leaf(g, Type::I1))
}

/// Makes `condition` and what it compares the likeliest operands, as they are in guarded code.
pub fn favour_condition(g: &mut Generator, condition: Value) {
    let compared = g.ir.defining_op(condition).and_then(|op| g.ir.operands(op).first().copied());
    for value in std::iter::once(condition).chain(compared) {
        if g.choices.chance(50) {
            g.favour(value);
        }
    }
}

fn select(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let condition = if g.choices.chance(40) { g.value(Type::I1) } else { condition(g) }?;
    let compared = g.ir.defining_op(condition).map(|op| List::from(g.ir.operands(op)));
    let mut arms = match compared.as_deref() {
        // Choosing between the compared values is how minimum, maximum and clamps are written.
        Some(&[lhs, rhs]) if g.choices.chance(25) && g.ir.type_of(lhs) == g.ir.type_of(rhs) => {
            [lhs, rhs]
        }
        _ => {
            let first = g.existing(|_, value| value != condition).or_else(|| g.any_value())?;
            let first = if g.choices.chance(15) { g.leaf(g.ir.type_of(first))? } else { first };
            [first, partner(g, first)?]
        }
    };
    g.choices.shuffle(&mut arms);
    g.emit(OpState::new(def).operands(&[condition, arms[0], arms[1]]).result(g.ir.type_of(arms[0])))
        .map(drop)
}

fn narrow_range(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    any_int(g).and_then(|value| confine(g, def, value)).map(drop)
}

/// Asks about the result of an op whose operands both have known ranges. A comparison shows a range
/// that is wrong by one number.
fn on_narrow_ranges(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let first = any_int(g)?;
    let second = g.value(g.ir.type_of(first))?;
    let [lhs, rhs] = [first, second].map(|value| {
        let how = g.choices.pick(&[&ANDI, &ANDI, &REMUI, &REMSI, &MAXSI, &SELECT]);
        if g.choices.chance(25) { constant_near(g, value) } else { confine(g, how, value) }
    });
    let result = binary(g, def, lhs?, rhs?)?;
    compare_with(g, &CMPI, result).map(drop)
}

/// Confines a value to a few numbers, and often moves those elsewhere.
fn confine(g: &mut Generator, def: &'static OpDef, value: Value) -> Option<Value> {
    let ty = g.ir.type_of(value);
    let bound = (2i64 << g.choices.pick(&[0, 1, 1, 2, 3, 3, 6, 7]))
        - i64::from(def == &ANDI || g.choices.chance(50));
    let bound = small_constant(g, ty, bound)?;
    let mut confined = if def == &SELECT {
        let operands = [condition(g)?, bound, leaf(g, ty)?];
        g.emit_value(OpState::new(def).operands(&operands).result(ty))
    } else {
        binary(g, def, value, bound)
    }?;
    if def == &MAXSI {
        let limit = leaf(g, ty)?;
        confined = binary(g, &MINSI, confined, limit)?;
    }
    if g.choices.chance(50) {
        let (offset, shift) = (leaf(g, ty)?, g.choices.pick(&[&ADDI, &SUBI]));
        confined = binary(g, shift, confined, offset).unwrap_or(confined);
    }
    Some(confined)
}
