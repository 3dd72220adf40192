//! TensorArrays: their creation, accesses, gradients, and ways through control flow.

use passfuzz_engine::dialects::tf::*;

use super::control::{attempt, branch_on, call, predicate};
use super::loops::any_loop;
use super::values::{WIDE, i32_scalar, i32_vector, ints, loosened, small_i32, tensor, with_flag};
use crate::prelude::*;

pub const ARRAYS: &[Production] = productions! {
    10, [TENSOR_ARRAY] => life;
    2, [TENSOR_ARRAY_READ, TENSOR_ARRAY_WRITE] => access;
    1, [
        TENSOR_ARRAY_GRAD, TENSOR_ARRAY_GATHER, TENSOR_ARRAY_SCATTER, TENSOR_ARRAY_SIZE,
        TENSOR_ARRAY_CONCAT, TENSOR_ARRAY_SPLIT, TENSOR_ARRAY_CLOSE,
    ] => access;
};

pub(super) const RARE: &[Production] = productions! {
    1, [TENSOR_ARRAY] => life;
};

/// The size that an array is taken to have where its creation is out of sight.
const USUAL_SIZE: i64 = 3;

fn array_type(ir: &Ir, element: Type) -> Type {
    ir.tensor_type(&[2], resource_type(ir, Some(element)))
}

pub(super) fn is_array(ir: &Ir, ty: Type) -> bool {
    content_type(ir, ty).is_some_and(|element| array_type(ir, element) == ty)
}

/// Adds an array whose slots hold an `element`. A few can grow, or have a size or an element shape
/// that is not known beforehand.
pub(super) fn new_array(g: &mut Generator, element: Type) -> Option<Value> {
    // Whether an access fails depends on all that came before it.
    g.needs_rerun = true;
    let size = g.choices.pick(&[USUAL_SIZE, USUAL_SIZE, USUAL_SIZE, 4, 2, 1]);
    let size = if g.choices.chance(1) { small_i32(g, 3, 4)? } else { i32_scalar(g, size)? };
    let declared = loosened(g, &[element], 25)[0];
    let state = OpState::new(&TENSOR_ARRAY)
        .operands(&[size])
        .results(&[array_type(&g.ir, element), g.ir.tensor_type(&[], Type::F32)])
        .attr("dtype", g.ir.type_attr(g.ir.element_type(element)))
        .attr("element_shape", shape_attr(&g.ir, g.ir.shape(declared)));
    let state = with_flag(g, state, "dynamic_size", 3);
    let state = with_flag(g, state, "clear_after_read", 15);
    g.emit_value(state)
}

/// An array from its creation, through accesses and control flow, to a look at all it holds.
fn life(g: &mut Generator, _: &'static OpDef) -> Option<()> {
    let element = g.any_type();
    let handle = new_array(g, element)?;
    // Unless its shape is declared, it has to be found from a write.
    let first = g.choices.pick(&[
        &TENSOR_ARRAY_WRITE,
        &TENSOR_ARRAY_WRITE,
        &TENSOR_ARRAY_SCATTER,
        &TENSOR_ARRAY_SPLIT,
    ]);
    let needs_shape = g.ir.defining_op(handle).is_some_and(|creation| is_open(&g.ir, creation));
    if needs_shape || g.choices.chance(55) {
        access_through(g, first, handle);
    }
    if needs_shape {
        access_through(g, &TENSOR_ARRAY_WRITE, handle);
    }
    for _ in 0..g.choices.between(1, 3) {
        g.favour(handle);
        let mut pick = |defs: &[&'static OpDef]| g.choices.pick(defs);
        let (branch, looping) =
            (pick(&[&IF, &IF, &IF_REGION]), pick(&[&WHILE, &WHILE, &WHILE_REGION]));
        match g.choices.below(40) {
            0..=9 => any_loop(g, looping),
            10..=14 if g.may_nest() => predicate(g).and_then(|p| branch_on(g, branch, p)).map(drop),
            15..=19 => call(g, &STATEFUL_PARTITIONED_CALL),
            20 => attempt(g, OpState::new(&UNKNOWN_EFFECT).operands(&[handle])).map(drop),
            21 | 22 => g
                .emit(OpState::new(&IDENTITY).operands(&[handle]).result(g.ir.type_of(handle)))
                .map(drop),
            _ => any_access(g),
        };
    }
    let last = g.choices.pick(&[
        &TENSOR_ARRAY_GATHER,
        &TENSOR_ARRAY_GATHER,
        &TENSOR_ARRAY_READ,
        &TENSOR_ARRAY_SIZE,
    ]);
    if g.choices.chance(35) {
        let gradient = gradient(g, handle)?;
        access_through(g, &TENSOR_ARRAY_GATHER, gradient);
    }
    access(g, last);
    Some(())
}

/// Accesses an array, if one is in scope.
pub(super) fn any_access(g: &mut Generator) -> Option<()> {
    let def = match g.choices.below(10) {
        0..=3 => &TENSOR_ARRAY_WRITE,
        4..=6 => &TENSOR_ARRAY_GRAD,
        _ => g.choices.pick(&ARRAYS[1..ARRAYS.len() - 1]).op,
    };
    access(g, def)
}

fn access(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let handle = g.existing(|g, value| is_array(&g.ir, g.ir.type_of(value)))?;
    access_through(g, def, handle)
}

/// The most recent flow in scope, or any scalar that can stand for one.
fn flow(g: &mut Generator) -> Option<Value> {
    let (ir, ty) = (&g.ir, g.ir.tensor_type(&[], Type::F32));
    let is_flow = |&value: &Value| {
        let is_made_by_array = |op| ir.name(op).starts_with("tf.TensorArray");
        ir.type_of(value) == ty && ir.defining_op(value).is_some_and(is_made_by_array)
    };
    g.scope.iter().rev().take(32).copied().find(is_flow).or_else(|| g.value(ty))
}

/// The gradient array of `handle`, which is not offered to other ops.
fn gradient(g: &mut Generator, handle: Value) -> Option<Value> {
    let (flow, source) = (flow(g)?, g.choices.pick(&["a", "a", "a", "b"]));
    let state = OpState::new(&TENSOR_ARRAY_GRAD)
        .operands(&[handle, flow])
        .attr("source", g.ir.string_attr(source));
    let op = attempt(g, state.results(&g.ir.types_of(&[handle, flow])))?;
    g.scope.swap_remove(g.scope.len() - 2);
    Some(g.ir.result(op, 0))
}

fn access_through(g: &mut Generator, def: &'static OpDef, handle: Value) -> Option<()> {
    let slot = content_type(&g.ir, g.ir.type_of(handle))?;
    let (mut shape, element) = (Shape::from(g.ir.shape(slot)?), g.ir.element_type(slot));
    if def == &TENSOR_ARRAY_GRAD {
        let gradient = WIDE(element).then(|| gradient(g, handle))??;
        let def = g.choices.pick(&[
            &TENSOR_ARRAY_WRITE,
            &TENSOR_ARRAY_WRITE,
            &TENSOR_ARRAY_SCATTER,
            &TENSOR_ARRAY_READ,
        ]);
        return access_through(g, def, gradient);
    }
    let creation = g.ir.defined_by(handle, &TENSOR_ARRAY);
    let size = creation
        .and_then(|op| constant_ints(&g.ir, g.ir.operand(op, 0)))
        .map_or(USUAL_SIZE, |size| size[0]);
    let reach = size + i64::from(creation.is_some_and(|op| flag(&g.ir, op, "dynamic_size")));
    let mut indices: Shape = (0..reach).collect();
    if g.choices.chance(50) {
        g.choices.shuffle(&mut indices);
        indices.truncate(1 + g.choices.below(indices.len()));
    }
    let stacked = [&[indices.len() as i64], &shape[..]].concat();
    let (flow, state) = (flow(g)?, OpState::new(def).operands(&[handle]));
    let flow_type = g.ir.type_of(flow);
    let state = if def == &TENSOR_ARRAY_READ {
        state.operands(&[small_i32(g, 0, size - 1)?, flow]).results(&loosened(g, &[slot], 15))
    } else if def == &TENSOR_ARRAY_WRITE {
        // Slots may differ in shape, where none is declared.
        if !shape.is_empty()
            && g.choices.chance(35)
            && creation.is_some_and(|op| is_open(&g.ir, op))
        {
            shape[0] += 1;
        }
        state
            .operands(&[small_i32(g, 0, reach - 1)?, tensor(g, &shape, element)?, flow])
            .result(flow_type)
    } else if def == &TENSOR_ARRAY_GATHER {
        state
            .operands(&[i32_vector(g, &indices)?, flow])
            .result(g.ir.tensor_type(&stacked, element))
    } else if def == &TENSOR_ARRAY_SCATTER {
        state
            .operands(&[i32_vector(g, &indices)?, tensor(g, &stacked, element)?, flow])
            .result(flow_type)
    } else if def == &TENSOR_ARRAY_SIZE {
        state.operands(&[flow]).result(g.ir.tensor_type(&[], Type::I32))
    } else if def == &TENSOR_ARRAY_CLOSE {
        // Inside a region, the scope around it cannot lose the handle.
        (g.depth == 1).then(|| g.scope.retain(|&value| value != handle))?;
        state
    } else {
        let length = *shape.first()?;
        shape[0] *= size;
        if def == &TENSOR_ARRAY_SPLIT {
            let lengths = ints(g, &[size], Type::I64, &[length])?;
            state.operands(&[tensor(g, &shape, element)?, lengths, flow]).result(flow_type)
        } else {
            state
                .operands(&[flow])
                .results(&[g.ir.tensor_type(&shape, element), g.ir.tensor_type(&[size], Type::I64)])
        }
    };
    attempt(g, state).map(drop)
}

/// Whether an array is created without a static element shape.
fn is_open(ir: &Ir, creation: Op) -> bool {
    let declared = ir.attr(creation, "element_shape").and_then(|attr| as_shape(ir, attr));
    declared.is_none_or(|shape| shape.contains(&DYNAMIC))
}
