//! The numbers that a quantized value can be, and an op that moves a value as far as rounding to
//! them may. The `bounded` contract puts that op into its own copy of the old program.

use passfuzz_engine::define::OpDef;
use passfuzz_engine::tensor::Tensor;

use crate::freedom::FloatSet;
use crate::prelude::*;

/// Quantizers differ in what they make of a range that is narrower than this.
const NARROWEST: f64 = 0.99e-5;

/// Half a step, and room for the `f32` arithmetic that decides where the middle is.
pub(super) const HALF_STEP: f64 = 0.501;

/// How many roundings of the expressed type, at the far end of `i8`, may decide a tie.
const ROUNDINGS: f64 = 4.0 * 256.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Grid {
    /// The multiples of `step`, from about `first` times it to about `last` times it.
    Even {
        step: f64,
        first: f64,
        last: f64,
    },
    /// Any grid of `i8` that spans the value's own elements, as a constant may get.
    Own,
    Unknown,
}

impl Grid {
    /// The 256 numbers for an activation with this range. They include 0.
    pub fn spanning([least, greatest]: [f64; 2]) -> Self {
        let width = greatest.max(0.0) - least.min(0.0);
        let (step, is_usable) = (width / 255.0, least <= greatest && width.is_finite());
        let first = least.min(0.0) / step;
        if is_usable && width >= NARROWEST {
            Self::Even { step, first, last: first + 255.0 }
        } else {
            Self::Unknown
        }
    }

    /// The 255 numbers for weights whose largest magnitude is this.
    pub fn symmetric(magnitude: f64) -> Self {
        let is_usable = magnitude.is_finite() && magnitude >= NARROWEST;
        if is_usable {
            Self::Even { step: magnitude / 127.0, first: -127.0, last: 127.0 }
        } else {
            Self::Unknown
        }
    }

    pub fn endless(step: f64) -> Self {
        Self::Even { step, first: f64::NEG_INFINITY, last: f64::INFINITY }
    }

    pub fn step(self) -> Option<f64> {
        if let Self::Even { step, .. } = self { Some(step) } else { None }
    }
}

/// What may become of a value.
#[derive(Clone, Copy)]
pub(super) struct Rounding {
    pub grid: Grid,
    /// If given, the value is clamped and may then be this many steps off. Otherwise it is rounded.
    pub reach: Option<f64>,
    /// Whether it may also stay as it is.
    pub is_optional: bool,
}

pub(super) static ROUND: OpDef = OpDef::new("bounded.round", "may round its operand to a grid");

impl Rounding {
    /// Describes the op that applies it to `value`.
    pub fn op(self, ir: &Ir, value: Value) -> OpState {
        let [step, first, last] = match self.grid {
            Grid::Even { step, first, last } => [step, first, last],
            Grid::Own => [0.0; 3],
            Grid::Unknown => [f64::NAN; 3],
        };
        let numbers = [step, first, last, self.reach.unwrap_or(f64::NAN), self.is_optional.into()];
        let words = ir.dense_array_attr(Type::F64, &numbers.map(|number| number.to_bits() as i64));
        OpState::new(&ROUND).operands(&[value]).attr("how", words).result(ir.type_of(value))
    }

    fn of(ir: &Ir, op: Op) -> Option<Self> {
        let words: [i64; 5] = ir.as_dense_array(ir.attr(op, "how")?)?.try_into().ok()?;
        let [step, first, last, reach, is_optional] = words.map(|word| f64::from_bits(word as u64));
        Some(Self {
            grid: match step {
                0.0 => Grid::Own,
                _ if step.is_nan() => Grid::Unknown,
                _ => Grid::Even { step, first, last },
            },
            reach: (!reach.is_nan()).then_some(reach),
            is_optional: is_optional != 0.0,
        })
    }

    /// Rounding is monotonic, so the ends of a set bound it all. A tie may go either way.
    fn apply(self, values: FloatSet, kind: FloatKind) -> FloatSet {
        let (Grid::Even { step, first, last }, false) = (self.grid, values.nan) else {
            return FloatSet::ANY;
        };
        let precision = libm::ldexp(1.0, -(kind.precision() as i32));
        let end = |value: f64, side: f64| {
            let nearest = |steps: f64| side * (side * steps + 0.5 + ROUNDINGS * precision).floor();
            let steps = (value / step).max(nearest(first)).min(nearest(last));
            let steps = self.reach.map_or_else(|| nearest(steps), |reach| steps + side * reach);
            // The scale, which may be subnormal, and the product are rounded to the expressed type.
            let scale_error = (Float::from_f64(kind, step).to_f64() - step).abs();
            let error = steps.abs() * (scale_error + 3.0 * precision * step);
            Float::from_f64(kind, steps * step + side * error).to_f64()
        };
        let moved = FloatSet::only(end(values.low, -1.0)).with(end(values.high, 1.0));
        let moved = moved.flushed(kind, Tracking::Relaxed);
        if self.is_optional { moved.union(values) } else { moved }
    }
}

pub(super) fn run_round(machine: &mut Machine, op: Op) -> Step {
    let x = machine.tensor(op, 0)?;
    let (Some(mut rounding), ScalarType::Float(kind)) = (Rounding::of(machine.ir, op), x.element())
    else {
        return machine.unsupported_types(op);
    };
    if rounding.grid == Grid::Own {
        let all = (0..x.nominal().len()).fold(FloatSet::ZEROS, |all, at| all.union(x.values(at)));
        let coarsest = Grid::symmetric(all.magnitude().max(NARROWEST)).step().filter(|_| !all.nan);
        rounding.grid = coarsest.map_or(Grid::Unknown, Grid::endless);
        rounding.reach = Some(HALF_STEP);
    }
    let sets: Vec<_> =
        (0..x.nominal().len()).map(|at| rounding.apply(x.values(at), kind)).collect();
    let nearest = |(at, set): (usize, &FloatSet)| x.nominal().number(at).max(set.low).min(set.high);
    let nominal: Vec<_> = sets.iter().enumerate().map(nearest).collect();
    let nominal = Tensor::from_floats(x.element(), x.shape(), &nominal).or_stop(op)?;
    machine.give(op, TensorValue::within(nominal, |at| sets[at]).into())
}
