//! Types, constants and operands.

use passfuzz_engine::dialects::tf;
use passfuzz_engine::num::Signedness;
use passfuzz_engine::tensor::Tensor;
use passfuzz_oracle::tensor::TensorValue;

use crate::prelude::*;

/// No result is larger, which keeps runs fast and findings readable.
const MOST_ELEMENTS: u64 = 96;

const U8: Type = Type::scalar(ScalarType::Int(8, Signedness::Unsigned));

/// A test of an element type: which ones TensorFlow has a kernel for.
pub(super) type Elements = fn(Type) -> bool;

pub(super) const ANY: Elements = |_| true;
pub(super) const BOOLS: Elements = |element| element == Type::I1;
pub(super) const NUMBERS: Elements = |element| element != Type::I1;
pub(super) const FLOATS: Elements = |element| element.float_kind().is_some();
pub(super) const WIDE: Elements =
    |element| FLOATS(element) || [Type::I32, Type::I64].contains(&element);

pub(super) fn random_element(choices: &mut Choices) -> Type {
    match choices.below(10) {
        0..=3 => Type::I32,
        4..=7 => Type::F32,
        _ => choices.pick(&[
            Type::I64,
            Type::I64,
            Type::F64,
            Type::F16,
            Type::BF16,
            Type::I1,
            Type::I8,
            U8,
        ]),
    }
}

pub(super) fn random_shape(choices: &mut Choices) -> Shape {
    let rank = choices.pick(&[0, 0, 0, 1, 1, 2, 2, 3]);
    (0..rank).map(|_| if choices.chance(2) { 0 } else { choices.between(1, 3) }).collect()
}

/// A small tensor of a static shape.
pub fn random_type(g: &mut Generator) -> Type {
    let element = random_element(&mut g.choices);
    g.ir.tensor_type(&random_shape(&mut g.choices), element)
}

/// Argument types for `@main`: some variables, this program's types, and often what steers control.
pub fn main_types(g: &mut Generator) -> List<Type> {
    let mut types = List::new();
    for _ in 0..g.choices.pick(&[0, 0, 1, 1, 2]) {
        let content = g.any_type();
        types.push(tf::handle_type(&g.ir, content));
    }
    for element in [Type::I32, Type::I1] {
        types.extend(g.choices.chance(65).then(|| g.ir.tensor_type(&[], element)));
    }
    types.extend(g.main_types());
    types
}

/// Whether `ty` is a tensor of numbers or truth values, as opposed to one of handles.
pub fn is_data(ir: &Ir, ty: Type) -> bool {
    ir.is_tensor(ty) && ir.element_type(ty).as_scalar().is_some()
}

/// What a function should return: all that is unused but handles, and at least one value.
pub fn results(g: &mut Generator) -> Vec<Value> {
    let mut results = g.unused(&g.scope.clone());
    results.retain(|&value| !tf::is_handle(&g.ir, g.ir.type_of(value)));
    if results.is_empty() || g.choices.chance(20) {
        results.extend(data(g));
    }
    results
}

/// A constant, cast if `ty` leaves its shape open; or a new variable or array.
pub fn leaf(g: &mut Generator, ty: Type) -> Option<Value> {
    if let Some(content) = tf::content_type(&g.ir, ty) {
        let is_variable = super::is_variable(&g.ir, ty);
        return if is_variable {
            super::new_variable(g, content)
        } else {
            super::arrays::new_array(g, content)
        };
    }
    let is_small = g.choices.chance(80);
    let literal = g.choices.literal(&g.ir, ty, is_small).filter(|_| g.ir.is_tensor(ty))?;
    let constant = g.emit_value(tf::constant(&g.ir, literal))?;
    cast(g, constant, ty)
}

pub(super) fn cast(g: &mut Generator, value: Value, ty: Type) -> Option<Value> {
    if g.ir.type_of(value) == ty { Some(value) } else { g.emit_value(tf::cast(&g.ir, value, ty)) }
}

/// A constant that steers an op, and is not offered to others.
pub fn ints(g: &mut Generator, shape: &[i64], element: Type, values: &[i64]) -> Option<Value> {
    g.emit(tf::int_constant(&g.ir, shape, element, values))?;
    g.scope.pop()
}

/// A list of sizes, axes or indices, of either width.
pub(super) fn vector(g: &mut Generator, values: &[i64]) -> Option<Value> {
    let element = g.choices.pick(&[Type::I32, Type::I32, Type::I64]);
    ints(g, &[values.len() as i64], element, values)
}

pub(super) fn i32_vector(g: &mut Generator, values: &[i64]) -> Option<Value> {
    ints(g, &[values.len() as i64], Type::I32, values)
}

pub(super) fn i32_scalar(g: &mut Generator, value: i64) -> Option<Value> {
    ints(g, &[], Type::I32, &[value])
}

/// What an integer scalar holds on an input, if that is decided.
pub(super) fn known_scalar(g: &Generator, value: Value, lane: usize) -> Option<i64> {
    let tensor = g.known(value, lane)?.as_object::<TensorValue>()?.decided()?;
    tensor.to_ints().ok()?.first().copied().filter(|_| tensor.shape().is_empty())
}

/// An `i32` scalar in `least..=most`: mostly one that is only known at run time, if there is any.
pub(super) fn small_i32(g: &mut Generator, least: i64, most: i64) -> Option<Value> {
    let ty = g.ir.tensor_type(&[], Type::I32);
    let is_in_range = |g: &Generator, value| {
        let fits = |lane| known_scalar(g, value, lane).is_some_and(|n| (least..=most).contains(&n));
        // Where no input gets, only a constant is known, and others take it at its word.
        let is_constant_in_range = || {
            tf::constant_ints(&g.ir, value).is_none_or(|known| (least..=most).contains(&known[0]))
        };
        g.ir.type_of(value) == ty && g.lanes().all(fits) && is_constant_in_range()
    };
    let number = g.choices.between(least, most.max(least));
    if g.choices.chance(30) {
        return i32_scalar(g, number);
    } else if let Some(value) = g.existing(is_in_range) {
        return Some(value);
    }
    let Some(mut value) = g.existing(|g, value| g.ir.type_of(value) == ty) else {
        return i32_scalar(g, number);
    };
    for (def, bound) in [(&tf::MAXIMUM, least), (&tf::MINIMUM, most)] {
        let bound = i32_scalar(g, bound)?;
        value = g.emit_value(OpState::new(def).operands(&[value, bound]).result(ty))?;
    }
    Some(value)
}

/// A tensor of numbers or truth values, whose shape may be open.
pub fn data(g: &mut Generator) -> Option<Value> {
    data_of(g, ANY)
}

pub(super) fn data_of(g: &mut Generator, elements: Elements) -> Option<Value> {
    g.value_where(|ir, ty| is_data(ir, ty) && elements(ir.element_type(ty)))
}

/// A tensor whose shape is static and passes `test`, with that shape and its element type.
pub(super) fn shaped(
    g: &mut Generator,
    elements: Elements,
    test: fn(&[i64]) -> bool,
) -> Option<(Value, Shape, Type)> {
    let value = g.value_where(|ir, ty| {
        is_data(ir, ty) && elements(ir.element_type(ty)) && ir.static_shape(ty).is_some_and(test)
    })?;
    let ty = g.ir.type_of(value);
    Some((value, g.ir.shape(ty)?.into(), g.ir.element_type(ty)))
}

/// A value of a static type.
pub(super) fn tensor(g: &mut Generator, shape: &[i64], element: Type) -> Option<Value> {
    g.value(g.ir.tensor_type(shape, element))
}

/// `ty` with some or all of its shape left open.
pub(super) fn blurred(g: &mut Generator, ty: Type) -> Type {
    let mut shape = g.ir.shape(ty).map(Shape::from).filter(|shape| !shape.is_empty());
    for size in shape.iter_mut().flatten() {
        if g.choices.chance(60) {
            *size = DYNAMIC;
        }
    }
    let shape = shape.filter(|_| g.choices.chance(60));
    tf::shaped_type(&g.ir, shape.as_deref(), g.ir.element_type(ty))
}

/// `types`, of which each tensor of data is blurred in `percent` of all cases.
pub(super) fn loosened(g: &mut Generator, types: &[Type], percent: usize) -> List<Type> {
    let loosen = |&ty: &Type| {
        if is_data(&g.ir, ty) && g.choices.chance(percent) { blurred(g, ty) } else { ty }
    };
    types.iter().map(loosen).collect()
}

/// Emits an op without effects whose operands have static shapes, with one result for each of
/// `elements`. Their shapes come from a trial run, on zeros for all operands but the constants.
pub fn inferred(g: &mut Generator, mut state: OpState, elements: &[Type]) -> Option<Op> {
    state.results = elements.iter().map(|&element| g.ir.unranked_tensor_type(element)).collect();
    let stand_in = |&operand: &Value| {
        let ty = g.ir.type_of(operand);
        let tensor = match g.ir.constant(operand) {
            Some(value) => g.ir.to_tensor(value),
            None => Tensor::splat(g.ir.element_type(ty).as_scalar()?, &g.ir.sizes(ty)?, 0),
        };
        tensor.ok().map(Val::from)
    };
    let stand_ins = state.operands.iter().map(stand_in).collect::<Option<List<_>>>()?;
    let (trial, fuel) = (g.place(state.clone()), g.fuel());
    let mut machine = g.machine(0);
    let saved = machine.get_all(&state.operands);
    machine.set_all(state.operands.iter().copied(), stand_ins);
    machine.state.fuel = fuel;
    let is_defined = machine.execute(trial).is_ok();
    machine.set_all(state.operands.iter().copied(), saved);
    for (ty, result) in state.results.iter_mut().zip(machine.ir.results(trial)) {
        if let Some(tensor) = machine.get(result).as_object::<TensorValue>() {
            *ty = machine.ir.type_of_tensor(tensor.nominal());
        }
    }
    g.take_back(trial);
    is_defined.then(|| emit_small(g, state))?
}

/// Emits an op unless a result is large.
pub(super) fn emit_small(g: &mut Generator, state: OpState) -> Option<Op> {
    let is_small = |&ty: &Type| g.ir.element_count(ty).is_none_or(|count| count <= MOST_ELEMENTS);
    state.results.iter().all(is_small).then(|| g.emit(state))?
}

/// As [`inferred`], for an op with one result.
pub(super) fn emit_inferred(g: &mut Generator, state: OpState, element: Type) -> Option<()> {
    inferred(g, state, &[element]).map(drop)
}

/// `state` with a boolean attribute that is true in `percent` of all cases.
pub(super) fn with_flag(
    g: &mut Generator,
    state: OpState,
    name: &'static str,
    percent: usize,
) -> OpState {
    let is_set = g.choices.chance(percent);
    state.attr(name, g.ir.bool_attr(is_set))
}

/// An axis of a tensor of this rank, now and then counted from the end.
pub(super) fn spelled_axis(g: &mut Generator, axis: usize, rank: usize) -> i64 {
    axis as i64 - if g.choices.chance(25) { rank as i64 } else { 0 }
}
