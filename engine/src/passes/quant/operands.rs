//! How the operands of a composite call are stored as integers.

use std::ops::RangeInclusive;

use super::ranges::{NARROWEST_RANGE, Ranges, spanning};
use crate::dialects::quant::Parameters;
use crate::prelude::*;
use crate::tensor::Tensor;

/// The operands of a composite are an activation, weights, and perhaps a bias.
const WEIGHTS: usize = 1;
const BIAS: usize = 2;

/// The most steps that an `i8` can be from its zero point.
const MOST_STEPS: f64 = 255.0;

pub(super) struct Operand {
    pub parameters: Parameters,
    /// The stored integers, if the operand is a constant.
    pub constant: Option<Attr>,
}

/// `None` unless each operand of `call` has a range or is a constant, as a bias must be.
pub(super) fn plan(rewriter: &Rewriter, ranges: &Ranges, call: Op) -> Option<List<Operand>> {
    let (mut planned, operands) = (List::<Operand>::new(), rewriter.operands(call));
    for (index, &value) in operands.iter().enumerate() {
        let constant = || Floats::of(rewriter, value);
        planned.push(match (index, ranges.get(value)) {
            (..BIAS, Some(parameters)) => Operand { parameters, constant: None },
            (WEIGHTS, None) => constant()?.as_weights(rewriter)?,
            (..BIAS, None) => constant()?.as_activation(rewriter)?,
            (BIAS, _) => {
                let scale = planned[0].parameters.scale * planned[WEIGHTS].parameters.scale;
                constant()?.stored(rewriter, Parameters { scale, zero_point: 0 }, Type::I32, I32)?
            }
            _ => return None,
        });
    }
    let parameters = planned.iter().map(|operand| operand.parameters);
    parameters.clone().all(|each| (each.scale as f32).is_normal()).then_some(())?;
    let bias = operands.get(BIAS).and_then(|&bias| Floats::of(rewriter, bias));
    let bias_steps = bias.map_or(0.0, |bias| bias.magnitude() / planned[BIAS].parameters.scale);
    let products = most_terms(rewriter, call)? as f64 * MOST_STEPS * MOST_STEPS;
    guard!(
        rewriter,
        "quantize.fits-i32",
        "the sum of the products and the bias cannot overflow i32",
        products + bias_steps < i32::MAX.into()
    )?;
    Some(planned)
}

/// A bound on how many products are summed, from the shape of the weights: the larger side of a
/// matrix, or for a filter all but its output channels.
fn most_terms(ir: &Ir, call: Op) -> Option<i64> {
    let shape = ir.static_shape(ir.type_of(*ir.operands(call).get(WEIGHTS)?))?;
    let (&last, leading) = shape.split_last()?;
    Some(leading.iter().fold(1i64, |count, &size| count.saturating_mul(size)).max(last))
}

const I32: RangeInclusive<i64> = i32::MIN as i64..=i32::MAX as i64;

/// A constant whose elements are all finite.
struct Floats(Tensor);

impl Floats {
    fn of(ir: &Ir, value: Value) -> Option<Self> {
        let floats = Self(ir.to_tensor(ir.constant(value)?).ok()?);
        let are_finite = floats.numbers().all(f64::is_finite);
        are_finite.then_some(floats)
    }

    fn numbers(&self) -> impl Iterator<Item = f64> {
        (0..self.0.len()).map(|position| self.0.number(position))
    }

    fn magnitude(&self) -> f64 {
        self.numbers().map(f64::abs).fold(0.0, f64::max)
    }

    /// Weights are symmetric around zero.
    fn as_weights(&self, ir: &Ir) -> Option<Operand> {
        let magnitude = Some(self.magnitude()).filter(|&most| most >= NARROWEST_RANGE)?;
        let parameters = Parameters { scale: magnitude / 127.0, zero_point: 0 };
        self.stored(ir, parameters, Type::I8, -127..=127)
    }

    fn as_activation(&self, ir: &Ir) -> Option<Operand> {
        let range = [self.numbers().fold(0.0, f64::min), self.numbers().fold(0.0, f64::max)];
        self.stored(ir, spanning(range)?, Type::I8, -128..=127)
    }

    /// Rounds half away from zero.
    fn stored(
        &self,
        ir: &Ir,
        parameters: Parameters,
        element: Type,
        limits: RangeInclusive<i64>,
    ) -> Option<Operand> {
        let store = |number: f64| {
            let steps = (number / parameters.scale).round() as i64;
            steps.saturating_add(parameters.zero_point).clamp(*limits.start(), *limits.end())
        };
        let integers: Vec<_> = self.numbers().map(store).collect();
        let tensor = Tensor::from_ints(element.as_scalar()?, self.0.shape(), &integers).ok()?;
        Some(Operand { parameters, constant: Some(ir.tensor_attr(&tensor)) })
    }
}
