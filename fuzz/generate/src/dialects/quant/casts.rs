//! Chains of `qcast`, `dcast` and `scast`, in which a cast often undoes the one before it.

use passfuzz_engine::dialects::quant::{DCAST, Parameters, QCAST, SCAST, Uniform, copies};

use crate::prelude::*;

/// For programs whose other ops do not take quantized types.
pub(super) const ANY_CASTS: &[Production] = productions! {
    2, [QCAST] => |g, _| chain(g, &Casts::MLIR, false);
    1, [copies::QCAST] => |g, _| chain(g, &Casts::COPIES, false);
};

pub(super) const EXACT_CASTS: &[Production] = productions! {
    3, [SCAST] => |g, _| chain(g, &Casts { qcast: &copies::QCAST, ..Casts::MLIR }, true);
    1, [copies::SCAST] => |g, _| chain(g, &Casts::COPIES, true);
};

struct Casts {
    qcast: &'static OpDef,
    /// The `qcast` back to the type that a `dcast` has just left.
    round_trip: &'static OpDef,
    dcast: &'static OpDef,
    scast: &'static OpDef,
}

impl Casts {
    const MLIR: Self = Self { qcast: &QCAST, round_trip: &QCAST, dcast: &DCAST, scast: &SCAST };
    const COPIES: Self = Self {
        qcast: &copies::QCAST,
        round_trip: &copies::QCAST,
        dcast: &copies::DCAST,
        scast: &copies::SCAST,
    };
}

/// A scalar or a small tensor of floats or of storage integers, or a quantized tensor.
pub(super) fn random_type(g: &mut Generator) -> Type {
    let element = g.choices.pick(&[
        Type::F32,
        Type::F32,
        Type::F64,
        Type::F16,
        Type::I8,
        Type::I8,
        Type::I16,
    ]);
    let shape: Shape =
        (0..g.choices.below(3)).map(|_| g.choices.pick(&[0, 1, 2, 2, 3, 3, 3, 4])).collect();
    let ty = if g.choices.chance(35) { element } else { g.ir.tensor_type(&shape, element) };
    if g.ir.is_tensor(ty) && g.choices.chance(40) { quantized(g, ty) } else { ty }
}

/// A quantized type that `ty`, of floats or of integers, can be cast to.
fn quantized(g: &mut Generator, ty: Type) -> Type {
    let (element, choices) = (g.ir.element_type(ty), &mut g.choices);
    let width = element.int_width().unwrap_or_else(|| choices.pick(&[2, 4, 8, 8, 8, 8, 16, 32]));
    let kinds = [FloatKind::F32, FloatKind::F32, FloatKind::F32, choices.pick(&FloatKind::ALL)];
    let expressed = element.float_kind().unwrap_or_else(|| choices.pick(&kinds));
    let unit = Parameters { scale: 1.0, zero_point: 0 };
    let mut uniform = Uniform::new(width, choices.chance(70), expressed, unit);
    let (least, most) = uniform.limits.clone().into_inner();
    if choices.chance(20) {
        uniform.limits = least + 1..=most - choices.between(0, 1);
    }
    let shape = g.ir.shape(ty).unwrap_or_default();
    let axis = choices.pick_from((0..shape.len()).filter(|&axis| shape[axis] > 0));
    uniform.axis = axis.filter(|_| choices.chance(35));
    let parameters = |_| Parameters {
        scale: choices.pick(&[0.5, 0.25, 1.0, 2.0, 4.0, 0.0625, 0.1, 0.3, 4.0 / 255.0, 100.0]),
        zero_point: match choices.below(4) {
            0 => choices.pick(&[least, most]),
            1 => 0,
            _ => (least / 2 + most / 2 + choices.between(-5, 5)).clamp(least, most),
        },
    };
    uniform.parameters = (0..uniform.axis.map_or(1, |axis| shape[axis])).map(parameters).collect();
    g.ir.with_element_type(ty, uniform.to_type(&g.ir))
}

fn can_be_cast(ir: &Ir, ty: Type) -> bool {
    let element = ir.element_type(ty);
    let is_storage = element.is_signless_int() && matches!(element.int_width(), Some(2..=32));
    is_storage || element.float_kind().is_some() || Uniform::of(ir, ty).is_some()
}

fn chain(g: &mut Generator, casts: &Casts, offers_quantized: bool) -> Option<()> {
    let (mut value, mut last_quantized) = (g.value_where(can_be_cast)?, None);
    // Scalar arithmetic would take a quantized scalar for an integer.
    let offers_quantized = offers_quantized && g.ir.is_tensor(g.ir.type_of(value));
    let mut steps = g.choices.between(1, 5);
    loop {
        let ty = g.ir.type_of(value);
        let uniform = Uniform::of(&g.ir, ty);
        if steps <= 0 && (offers_quantized || uniform.is_none()) {
            return Some(());
        }
        let is_float = g.ir.element_type(ty).float_kind().is_some();
        let (def, result) = match (&uniform, last_quantized.filter(|_| g.choices.chance(65))) {
            (Some(uniform), _) => {
                let (def, element) = g.choices.pick(&[
                    (casts.dcast, Type::float(uniform.expressed)),
                    (casts.scast, Type::int(uniform.width)),
                ]);
                last_quantized = Some(ty);
                (def, g.ir.with_element_type(ty, element))
            }
            (None, Some(same)) => (if is_float { casts.round_trip } else { casts.scast }, same),
            (None, None) => (if is_float { casts.qcast } else { casts.scast }, quantized(g, ty)),
        };
        value = g.emit_value(OpState::new(def).operands(&[value]).result(result))?;
        if !offers_quantized && uniform.is_none() {
            g.scope.pop();
        }
        steps -= 1;
    }
}
