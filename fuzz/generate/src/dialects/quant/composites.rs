//! Calibrated calls of float composites, often one feeding the next, and the library for them.

use passfuzz_engine::dialects::quant::copies;
use passfuzz_engine::dialects::tf::*;
use passfuzz_engine::passes::quant::library::{Composite, add_conversions};
use passfuzz_engine::tensor::Tensor;

use super::ranges::{measure, mostly_measured, next_op};
use crate::Feature;
use crate::dialects::layout::{Window, emit_shaped, layout_of, tensor_of_rank};
use crate::prelude::*;

pub(super) const COMPOSITES: &[Production] = productions! {
    1, [PARTITIONED_CALL] => |g, _| {
        let rank = g.choices.pick(&[2, 2, 2, 3, 4]);
        let x = tensor_of_rank(g, rank, |element| element == Type::F32)?;
        let mut x = mostly_measured(g, x)?;
        loop {
            x = call_composite(g, x)?;
            x = mostly_measured(g, x)?;
            if g.choices.chance(60) {
                return Some(());
            }
            // The next layer may see the value in another shape, or with another range.
            x = match g.choices.below(5) {
                0 => next_op(g, x)?,
                1 => measure(g, x)?,
                _ => x,
            };
        }
    };
};

/// Adds the integer versions of the module's composites. A subject that reads no `stats` ops has a
/// pass that adds its own.
pub(super) fn add_library(g: &mut Generator) {
    let names = g.ir.top_level_ops().filter_map(|op| g.ir.string_value(op, "sym_name"));
    let names: Vec<_> =
        names.filter_map(|name| name.strip_prefix("composite_")?.split("_fn_").next()).collect();
    let needed: Vec<_> = Composite::all()
        .filter(|kind| !names.is_empty() && names.contains(&&*kind.name()))
        .collect();
    if !needed.is_empty()
        && g.settings.vocabulary.allows(Feature::Op(&copies::STATS))
        && g.choices.chance(97)
    {
        add_conversions(&mut g.ir);
        needed.into_iter().for_each(|composite| composite.add_to(&mut g.ir));
    }
}

/// A constant of short fractions times `magnitude`.
fn parameters(g: &mut Generator, shape: &[i64], magnitude: f64) -> Option<Value> {
    let (ty, denominator) =
        (g.ir.tensor_type(shape, Type::F32), g.choices.pick(&[4.0, 10.0, 127.0]));
    let number = |_| g.choices.between(-12, 12) as f64 * magnitude / denominator;
    let numbers: Vec<_> = (0..shape.iter().product::<i64>()).map(number).collect();
    let tensor = Tensor::from_floats(Type::F32.as_scalar()?, &g.ir.sizes(ty)?, &numbers).ok()?;
    g.emit(constant(&g.ir, g.ir.tensor_attr(&tensor)))?;
    g.scope.pop()
}

/// The operation of `composite` on `input` with its attributes, and the shape of its weights.
fn operation(
    g: &mut Generator,
    composite: Composite,
    input: &[i64],
    outputs: i64,
) -> (OpState, Shape) {
    let (def, rank) = (composite.operation.op, input.len());
    let names = composite.operation.attrs;
    let (mut state, weights) = if def == &CONV_2D {
        let Window { mut state, sizes, .. } = Window::over(g, def, input, false);
        let paddings = state.take_attr("explicit_paddings").unwrap_or(g.ir.array_attr(&[]));
        let state = state
            .attr("explicit_paddings", paddings)
            .attr("use_cudnn_on_gpu", g.ir.bool_attr(true));
        (state, Shape::from([sizes[0], sizes[1], input[3], outputs]))
    } else {
        let flipped = [0; 2].map(|_| g.choices.chance(25));
        let mut weights = Shape::from_slice(&[input[rank - 1 - usize::from(flipped[0])], outputs]);
        weights.rotate_left(flipped[1].into());
        let [first, second] = flipped.map(|flag| g.ir.bool_attr(flag));
        (OpState::new(def).attr(names[0], first).attr(names[1], second), weights)
    };
    let map: Vec<_> = names.iter().enumerate().map(|(id, name)| format!("{id}:{name}")).collect();
    state.set_attr("attr_map", Some(g.ir.string_attr(map.join(","))));
    (state, weights)
}

fn call_composite(g: &mut Generator, x: Value) -> Option<Value> {
    let (shape, _) = layout_of(g, x)?;
    let def = *[&MAT_MUL, &BATCH_MAT_MUL_V2, &CONV_2D].get(shape.len().checked_sub(2)?)?;
    let composite =
        g.choices.pick_from(Composite::all().filter(|kind| kind.operation.op == def))?;
    let outputs = g.choices.between(1, 3);
    let (state, weights) = operation(g, composite, &shape, outputs);
    let weights = match g.choices.below(12) {
        0 => g.value(g.ir.tensor_type(&weights, Type::F32)).and_then(|w| mostly_measured(g, w))?,
        _ => parameters(g, &weights, 1.0)?,
    };
    let mut arguments = vec![x, weights];
    if composite.has_bias {
        let magnitude = g.choices.pick(&[1.0, 1.0, 1.0, 1.0, 1.0, 0.01, 10.0, 1e7]);
        arguments.push(parameters(g, &[outputs], magnitude)?);
    }
    let callee = define(g, composite, state, &arguments)?;
    let (empty, ty) = (g.ir.string_attr(""), *g.ir.signature(callee)?.1.first()?);
    let mark = g.choices.chance(92).then(|| g.ir.string_attr("fully_quantizable"));
    let call = OpState::new(&PARTITIONED_CALL)
        .operands(&arguments)
        .attr("f", g.ir.symbol_attr(g.ir.symbol_name(callee)?))
        .attr("_tfl_quant_trait", mark);
    let call =
        PARTITIONED_CALL.attrs[..3].iter().fold(call, |call, spec| call.attr(spec.name, empty));
    g.emit_value(call.result(ty))
}

fn define(
    g: &mut Generator,
    composite: Composite,
    operation: OpState,
    arguments: &[Value],
) -> Option<Op> {
    let prefix = if g.choices.chance(96) { "composite" } else { "plain" };
    let (name, body) = (
        g.fresh_symbol(&format!("{prefix}_{}_fn_", composite.name())),
        g.body(arguments, g.active),
    );
    let parameters = body.arguments.clone();
    let build = |g: &mut Generator| {
        let mut y = emit_shaped(g, operation.operands(&parameters[..2]), Type::F32)?;
        let ty = g.ir.type_of(y);
        if let Some(&bias) = parameters.get(2) {
            y = g.emit_value(OpState::new(&BIAS_ADD).operands(&[y, bias]).result(ty))?;
        }
        composite
            .activation
            .map_or(Some(y), |def| g.emit_value(OpState::new(def).operands(&[y]).result(ty)))
    };
    let function = g.function(name, false, body, |g| build(g).into_iter().collect());
    g.ir.set_attr(function, "tf_quant.composite_function", Some(g.ir.unit_attr()));
    if g.ir.signature(function)?.1.is_empty() {
        g.take_back(function);
        return None;
    }
    Some(function)
}
