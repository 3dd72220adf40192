//! Types, constants and operands.

use passfuzz_engine::dialects::stablehlo::{CONSTANT, Flavor, number_type, shape_of};
use passfuzz_engine::num::Signedness;
pub(super) use passfuzz_engine::tensor::Shape as Sizes;
use passfuzz_engine::tensor::Tensor;
use passfuzz_oracle::tensor::TensorValue;

use crate::prelude::*;

/// Tools that have MHLO inside often read only StableHLO.
pub(super) const FLAVOR: Flavor = Flavor::Stablehlo;

const MOST_ELEMENTS: u64 = 96;
pub(super) const I32: ScalarType = ScalarType::Int(32, Signedness::Signless);

/// A tensor in scope.
#[derive(Clone)]
pub(super) struct Operand {
    pub value: Value,
    pub shape: Sizes,
    pub element: ScalarType,
}

impl Operand {
    pub fn of(ir: &Ir, value: Value) -> Option<Self> {
        Some(Self { value, shape: shape_of(ir, value)?, element: number_type(ir, value)? })
    }

    pub fn rank(&self) -> usize {
        self.shape.len()
    }
}

pub(super) fn is_float(element: ScalarType) -> bool {
    matches!(element, ScalarType::Float(_))
}

/// One of the element types that StableHLO's specification lists.
pub(super) fn random_element(choices: &mut Choices) -> ScalarType {
    let width = choices.pick(&[2, 4, 8, 8, 16, 32, 32, 32, 32, 64, 64]);
    match choices.below(20) {
        0 | 1 => ScalarType::BOOL,
        2..=7 => ScalarType::Int(width, Signedness::Signless),
        8..=10 => ScalarType::Int(width, Signedness::Unsigned),
        11..=15 => ScalarType::Float(FloatKind::F32),
        _ => ScalarType::Float(choices.pick(&FloatKind::ALL)),
    }
}

pub(super) fn random_length(choices: &mut Choices) -> usize {
    if choices.chance(2) { 0 } else { choices.pick(&[1, 1, 2, 2, 2, 3, 3, 4]) }
}

pub(super) fn random_type(g: &mut Generator) -> Type {
    let rank = g.choices.pick(&[0, 1, 1, 2, 2, 2, 2, 3, 3, 4]);
    // With equal dimensions a wrong permutation still has the right type.
    let (is_square, side) = (g.choices.chance(25), g.choices.pick(&[2, 2, 3]));
    let length = |_| match rank {
        1 => random_length(&mut g.choices) * g.choices.pick(&[1, 2]),
        _ if is_square => side,
        _ => random_length(&mut g.choices).min(7 - rank),
    };
    let (shape, element): (Sizes, _) =
        ((0..rank).map(length).collect(), random_element(&mut g.choices));
    tensor_type(g, &shape, element)
}

pub(super) fn tensor_type(g: &Generator, shape: &[usize], element: ScalarType) -> Type {
    g.ir.sized_tensor_type(shape, Type::scalar(element))
}

/// A constant: often all one special number, which is what identities look for.
pub(super) fn constant(g: &mut Generator, ty: Type) -> Option<Value> {
    let (is_splat, element) = (g.choices.chance(45), g.ir.element_type(ty));
    let is_small = g.choices.chance(if is_splat { 20 } else { 75 });
    let mut value = g.choices.literal(
        &g.ir,
        if is_splat { g.ir.tensor_type(&[], element) } else { ty },
        is_small,
    )?;
    if is_splat {
        value = g.ir.dense_attr(ty, g.ir.as_dense(value)?.1);
    }
    add(g, op(g, &CONSTANT).attr("value", value).result(ty))
}

pub(super) fn constant_of(g: &mut Generator, tensor: &Tensor) -> Option<Value> {
    add(g, FLAVOR.constant(&g.ir, tensor))
}

pub(super) fn int_constant(
    g: &mut Generator,
    element: ScalarType,
    shape: &[usize],
    values: &[i64],
) -> Option<Value> {
    constant_of(g, &Tensor::from_ints(element, shape, values).ok()?)
}

pub(super) fn op(g: &Generator, def: &'static OpDef) -> OpState {
    FLAVOR.op(&g.ir, def)
}

/// A tensor whose shape and element type pass `test`.
pub(super) fn operand(
    g: &mut Generator,
    test: impl Fn(&[i64], ScalarType) -> bool,
) -> Option<Operand> {
    let fits = |ir: &Ir, ty| {
        ir.static_shape(ty)
            .zip(ir.element_type(ty).as_scalar())
            .is_some_and(|(shape, element)| test(shape, element))
    };
    let value = g.value_where(fits)?;
    Operand::of(&g.ir, value)
}

pub(super) fn any_operand(g: &mut Generator) -> Option<Operand> {
    operand(g, |_, _| true)
}

/// A tensor that has dimensions and elements.
pub(super) fn filled_operand(g: &mut Generator) -> Option<Operand> {
    operand(g, |shape, _| !shape.is_empty() && !shape.contains(&0))
}

pub(super) fn value_of(g: &mut Generator, shape: &[usize], element: ScalarType) -> Option<Value> {
    g.value(tensor_type(g, shape, element))
}

/// What a tensor holds on each of the inputs that reach this place.
pub(super) fn known_tensors<'a>(
    g: &'a Generator,
    value: Value,
) -> impl Iterator<Item = &'a TensorValue> {
    g.lanes().filter_map(move |lane| g.known(value, lane)?.as_object())
}

/// Adds an op and gives its first result, unless that is too large. One whose elements are all
/// undecided would only hide mistakes in what uses it, and is seldom kept.
pub(super) fn add(g: &mut Generator, state: OpState) -> Option<Value> {
    state.results.iter().all(|&ty| g.ir.element_count(ty) <= Some(MOST_ELEMENTS)).then_some(())?;
    let offered = g.scope.len();
    let op = g.emit(state)?;
    let result = g.ir.results(op).get(0)?;
    let is_open = |tensor: &TensorValue| !tensor.is_constrained() && !tensor.nominal().is_empty();
    if known_tensors(g, result).map(is_open).min() == Some(true) && g.choices.chance(85) {
        g.scope.truncate(offered);
        g.take_back(op);
        return None;
    }
    Some(result)
}

/// Adds an op whose result has this shape, and the element type of `like`.
pub(super) fn add_shaped(
    g: &mut Generator,
    state: OpState,
    shape: &[usize],
    like: &Operand,
) -> Option<Operand> {
    let value = add(g, state.result(tensor_type(g, shape, like.element)))?;
    Some(Operand { value, shape: shape.into(), element: like.element })
}

pub(super) fn signed(values: &[usize]) -> Vec<i64> {
    values.iter().map(|&value| value as i64).collect()
}

pub(super) fn permutation(choices: &mut Choices, count: usize) -> Sizes {
    let mut axes: Sizes = (0..count).collect();
    choices.shuffle(&mut axes);
    axes
}

/// Some of the axes, in order.
pub(super) fn some_axes(choices: &mut Choices, rank: usize) -> Sizes {
    let mut axes = permutation(choices, rank);
    axes.truncate(if choices.chance(8) { 0 } else { 1 + choices.below(rank) });
    axes.sort_unstable();
    axes
}
