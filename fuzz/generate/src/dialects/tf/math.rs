//! Elementwise ops, casts and reductions.

use passfuzz_engine::dialects::tf::{self, *};
use passfuzz_engine::dialects::{tensor, tfl};

use super::values::{ANY, BOOLS, cast, *};
use crate::prelude::*;

pub const MATH: &[Production] = productions! {
    3, [IDENTITY] => |g, def| unary(g, def, ANY);
    1, [STOP_GRADIENT, ZEROS_LIKE, ONES_LIKE] => |g, def| unary(g, def, ANY);
    3, [NEG, ABS, RELU] => |g, def| unary(g, def, WIDE);
    1, [SIGN, SQUARE, ROUND, RELU6] => |g, def| unary(g, def, WIDE);
    1, [FLOOR, CEIL, TANH, SIGMOID, EXP, LOG, SQRT, RSQRT] => |g, def| unary(g, def, FLOATS);
    1, [LOGICAL_NOT] => |g, def| unary(g, def, BOOLS);
    12, [ADD_V2] => |g, def| arithmetic(g, def, NUMBERS);
    7, [SUB, MUL] => |g, def| arithmetic(g, def, NUMBERS);
    2, [ADD, MAXIMUM, MINIMUM, DIV] => |g, def| arithmetic(g, def, NUMBERS);
    1, [FLOOR_DIV, FLOOR_MOD, SQUARED_DIFFERENCE] => |g, def| arithmetic(g, def, WIDE);
    1, [REAL_DIV] => |g, def| arithmetic(g, def, FLOATS);
    1, [LOGICAL_AND, LOGICAL_OR] => |g, def| arithmetic(g, def, BOOLS);
    1, [LESS, LESS_EQUAL, GREATER, GREATER_EQUAL, EQUAL, NOT_EQUAL] => compare;
    1, [ADD_N] => add_n;
    2, [SELECT, SELECT_V2] => select;
    3, [CAST] => convert;
    3, [CAST] => change_precision;
    1, [TO_BOOL] => |g, def| {
        let state = OpState::new(def).operands(&[data(g)?]);
        g.emit(state.result(g.ir.tensor_type(&[], Type::I1))).map(drop)
    };
    2, [SUM] => |g, def| reduce(g, def, WIDE);
    1, [MEAN, MAX, MIN, PROD] => |g, def| reduce(g, def, WIDE);
    1, [ALL, ANY_OF] => |g, def| reduce(g, def, BOOLS);
};

/// The ops around TensorFlow Lite's loops that TensorFlow itself cannot read.
pub(super) const LITE: &[Production] = productions! {
    10, [tfl::ADD, tfl::SUB, tfl::MUL] => |g, def| arithmetic(g, def, WIDE);
    2, [tfl::LESS, tfl::GREATER] => compare;
    1, [tfl::LOGISTIC, tfl::TANH] => |g, def| unary(g, def, FLOATS);
    1, [tfl::SOFTMAX] => |g, def| {
        let (x, ..) = shaped(g, FLOATS, |shape| !shape.is_empty())?;
        let beta = g.ir.float_attr(Float::from_f64(FloatKind::F32, g.choices.pick(&[1.0, 0.5])));
        g.emit(OpState::new(def).operands(&[x]).attr("beta", beta).result(g.ir.type_of(x))).map(drop)
    };
    2, [tensor::CAST] => change_precision;
    1, [tensor::EMPTY] => |g, def| {
        let ty = g.any_type();
        g.emit(OpState::new(def).result(ty)).map(drop)
    };
    2, [tensor::EXTRACT] => extract;
};

fn unary(g: &mut Generator, def: &'static OpDef, elements: Elements) -> Option<()> {
    let x = data_of(g, elements)?;
    g.emit(OpState::new(def).operands(&[x]).result(g.ir.type_of(x))).map(drop)
}

/// The type that `operands` broadcast to.
fn broadcast_type(ir: &Ir, operands: &[Value], element: Type) -> Option<Type> {
    let mut joined = Shape::new();
    for &operand in operands {
        let Some(shape) = ir.shape(ir.type_of(operand)) else {
            return Some(ir.unranked_tensor_type(element));
        };
        joined = broadcast_shapes(&joined, shape)?;
    }
    Some(ir.tensor_type(&joined, element))
}

/// A tensor of `element` that broadcasts against `x`, whatever shape that has when it runs.
fn partner(g: &mut Generator, x: Value, element: Type) -> Option<Value> {
    let ty = g.ir.type_of(x);
    let Some(shape) = g.ir.static_shape(ty).map(Shape::from) else {
        let is_same = g.ir.element_type(ty) == element && g.choices.chance(30);
        return if is_same { Some(x) } else { tensor(g, &[], element) };
    };
    let broadcasts = |g: &Generator, other| {
        let ty = g.ir.type_of(other);
        let fits = g.ir.static_shape(ty).and_then(|other| broadcast_shapes(&shape, other));
        g.ir.element_type(ty) == element && fits.is_some()
    };
    match g.choices.below(10) {
        0..=3 => g.existing(broadcasts).or_else(|| tensor(g, &[], element)),
        4 => {
            let skipped = g.choices.below(shape.len() + 1);
            let narrowed = shape[skipped..].iter().map(|&size| g.choices.pick(&[1, size]));
            let narrowed: Shape = narrowed.collect();
            tensor(g, &narrowed, element)
        }
        _ => tensor(g, &shape, element),
    }
}

/// Emits an elementwise op of two operands, of `tf` or `tfl`, whose result is of `element`.
pub(super) fn binary(
    g: &mut Generator,
    def: &'static OpDef,
    operands: [Value; 2],
    element: Type,
) -> Option<Value> {
    let mut state =
        OpState::new(def).operands(&operands).result(broadcast_type(&g.ir, &operands, element)?);
    if def.attr_index("fused_activation_function").is_some() {
        state = state.attr("fused_activation_function", g.ir.string_attr("NONE"));
    }
    emit_small(g, state).map(|op| g.ir.result(op, 0))
}

fn pair(g: &mut Generator, elements: Elements) -> Option<([Value; 2], Type)> {
    let x = data_of(g, elements)?;
    let element = g.ir.element_type(g.ir.type_of(x));
    let mut operands = [x, partner(g, x, element)?];
    g.choices.shuffle(&mut operands);
    Some((operands, element))
}

fn arithmetic(g: &mut Generator, def: &'static OpDef, elements: Elements) -> Option<()> {
    let (operands, element) = pair(g, elements)?;
    if def.dialect() != "tfl" || g.choices.chance(80) {
        return binary(g, def, operands, element).map(drop);
    }
    let activation = g.ir.string_attr(g.choices.pick(&tfl::ACTIVATIONS[1..4]));
    let state = OpState::new(def).operands(&operands).attr("fused_activation_function", activation);
    emit_small(g, state.result(broadcast_type(&g.ir, &operands, element)?)).map(drop)
}

fn compare(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let (operands, _) = pair(g, NUMBERS)?;
    binary(g, def, operands, Type::I1).map(drop)
}

fn add_n(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let (first, ..) = shaped(g, WIDE, |_| true)?;
    let (ty, others) = (g.ir.type_of(first), g.choices.below(4));
    let rest = g.values(&vec![ty; others])?;
    g.emit(OpState::new(def).operands(&[first]).operands(&rest).result(ty)).map(drop)
}

fn select(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let (x, shape, element) = shaped(g, ANY, |_| true)?;
    let operands = if def == &SELECT {
        let rank = g.choices.pick(&[0, 1, shape.len()]).min(shape.len());
        [tensor(g, &shape[..rank], Type::I1)?, x, tensor(g, &shape, element)?]
    } else {
        [partner(g, x, Type::I1)?, x, partner(g, x, element)?]
    };
    emit_inferred(g, OpState::new(def).operands(&operands), element)
}

fn convert(g: &mut Generator, _: &'static OpDef) -> Option<()> {
    let (x, usual) = (data(g)?, g.any_type());
    let element = if g.choices.chance(60) {
        g.ir.element_type(usual)
    } else {
        random_element(&mut g.choices)
    };
    g.emit(tf::cast(&g.ir, x, g.ir.with_element_type(g.ir.type_of(x), element))).map(drop)
}

/// Recovers a shape that is open, or forgets one.
fn change_precision(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let is_open = |g: &Generator, value| {
        let ty = g.ir.type_of(value);
        is_data(&g.ir, ty) && g.ir.static_shape(ty).is_none()
    };
    let (x, ty) = match g.existing(is_open) {
        Some(x) => {
            let sample = g.sample(x)?.to_tensor()?;
            (x, g.ir.type_of_tensor(sample.nominal()))
        }
        None => data(g).map(|x| (x, blurred(g, g.ir.type_of(x))))?,
    };
    if def == &CAST {
        return cast(g, x, ty).map(drop);
    }
    g.emit(OpState::new(def).operands(&[x]).result(ty)).map(drop)
}

/// Only `@main` can give what is no tensor.
fn extract(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let (x, _, element) = (g.depth == 1).then(|| shaped(g, WIDE, <[i64]>::is_empty))??;
    g.emit(OpState::new(def).operands(&[x]).result(element)).map(drop)
}

fn reduce(g: &mut Generator, def: &'static OpDef, elements: Elements) -> Option<()> {
    let (x, shape, element) = shaped(g, elements, |shape| !shape.is_empty())?;
    let mut axes = Shape::new();
    for axis in 0..shape.len() {
        if g.choices.chance(65) {
            axes.push(spelled_axis(g, axis, shape.len()));
        }
    }
    g.choices.shuffle(&mut axes);
    let state = OpState::new(def).operands(&[x, vector(g, &axes)?]);
    let state = with_flag(g, state, "keep_dims", 30);
    emit_inferred(g, state, element)
}
