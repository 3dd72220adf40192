//! Bounds on sums and products whose order is free.

use passfuzz_engine::num::{Float, FloatKind};
use passfuzz_engine::tensor::Binary;

use crate::freedom::{FloatSet, Tracking, least_normal};

/// Every value that a sum may have, in any order and with any extra precision along the way.
///
/// If all terms are multiples of one power of two, and their absolute values add up to a number
/// that the format can count to in such steps, no order rounds at all, and the sum is exact.
/// Otherwise each term goes through at most one rounding for each other term.
pub(super) struct Sum {
    kind: FloatKind,
    tracking: Tracking,
    /// The sums of the finite terms' ends and of their magnitudes.
    low: f64,
    high: f64,
    magnitude: f64,
    nonzero_terms: usize,
    /// The weight of the lowest set bit of any term; zero once a term is not one exact number.
    grain: f64,
    /// The sum of the terms that are certainly infinite or NaN.
    nonfinite: f64,
    may_be_nan: bool,
    may_be_negative_zero: bool,
}

impl Sum {
    pub fn new(kind: FloatKind, tracking: Tracking) -> Self {
        Self {
            kind,
            tracking,
            low: 0.0,
            high: 0.0,
            magnitude: 0.0,
            nonzero_terms: 0,
            grain: f64::INFINITY,
            nonfinite: 0.0,
            may_be_nan: false,
            may_be_negative_zero: true,
        }
    }

    #[inline]
    pub fn add(&mut self, term: FloatSet) {
        let term = term.flushed(self.kind, self.tracking);
        self.may_be_nan |= term.nan;
        self.may_be_negative_zero &= term.contains(-0.0);
        if !term.has_numbers() {
            self.nonfinite = f64::NAN;
        } else if term.low == term.high && term.low.is_infinite() {
            self.nonfinite += term.low;
        } else if term.magnitude() != 0.0 {
            self.low += term.low;
            self.high += term.high;
            self.magnitude += term.magnitude();
            self.nonzero_terms += 1;
            self.grain = self.grain.min(if term.low == term.high { grain(term.low) } else { 0.0 });
        }
    }

    /// Adds a product, which a fused multiply-add need not round.
    #[inline]
    pub fn add_product(&mut self, a: FloatSet, b: FloatSet) {
        let (a, b) = (a.flushed(self.kind, self.tracking), b.flushed(self.kind, self.tracking));
        let product = a.binary(Binary::Multiply, b, self.kind, self.tracking);
        self.add(product);
        let (x, y) = (a.magnitude(), b.magnitude());
        if x == 0.0 || y == 0.0 || !(x.is_finite() && y.is_finite()) {
            return;
        }
        // The product's lowest bit before rounding; if rounding lost it, the sum cannot pass as exact.
        self.grain = self.grain.min(grain(x) * grain(y));
        if product.magnitude() == 0.0 {
            self.nonzero_terms += 1;
        } else if product.magnitude().is_infinite() {
            self.magnitude = f64::INFINITY;
        }
    }

    pub fn total(&self) -> FloatSet {
        let round = |value| Float::from_f64(self.kind, value).to_f64();
        let finest = finest_step(self.kind, self.tracking);
        let countable = libm::ldexp(self.grain, self.kind.precision() as i32);
        let error = if self.grain >= finest && self.magnitude < countable {
            0.0
        } else {
            let roundings = self.nonzero_terms + 1;
            relative_error(self.kind, roundings) * self.magnitude + 2.0 * roundings as f64 * finest
        };
        let mut total = if !round(self.magnitude + error).is_finite() {
            return FloatSet::ANY;
        } else if self.nonfinite != 0.0 {
            FloatSet::only(self.nonfinite)
        } else {
            FloatSet::only(round(self.low - error)).with(round(self.high + error))
        };
        if self.may_be_negative_zero || (error > 0.0 && total.contains(0.0)) {
            total = total.with(-0.0);
        }
        total.nan |= self.may_be_nan;
        total.flushed(self.kind, self.tracking)
    }
}

/// Every value that a product of `factors` may have, in any order.
pub(super) fn product(
    factors: impl Iterator<Item = FloatSet>,
    kind: FloatKind,
    tracking: Tracking,
) -> FloatSet {
    let (mut bounds, mut roundings) = (FloatSet::only(1.0), 0);
    // The extremes of any partial product, and the product of the factors' odd parts.
    let (mut largest, mut smallest, mut odd_part) = (1.0f64, 1.0f64, 1.0f64);
    for factor in factors.map(|factor| factor.flushed(kind, tracking)) {
        bounds = bounds.binary(Binary::Multiply, factor, FloatKind::F64, Tracking::Strict);
        roundings += 1;
        let magnitude = factor.magnitude();
        if factor.low == factor.high && magnitude.is_finite() && magnitude != 0.0 {
            odd_part *= magnitude / grain(magnitude);
        } else if factor.low < factor.high {
            odd_part = f64::INFINITY;
        } else {
            continue;
        }
        largest *= magnitude.max(1.0);
        smallest *= if factor.contains(0.0) {
            0.0
        } else {
            factor.low.abs().min(factor.high.abs()).min(1.0)
        };
    }
    let is_exact = odd_part < libm::ldexp(1.0, kind.precision() as i32);
    let error = if is_exact { 0.0 } else { relative_error(kind, roundings) };
    let round = |value| Float::from_f64(kind, value).to_f64();
    if round(largest * (1.0 + error)).is_infinite() || smallest * (1.0 - error) < least_normal(kind)
    {
        return FloatSet::ANY;
    }
    let scaled = |by: f64| bounds.map(|end| round(end * by));
    scaled(1.0 - error).union(scaled(1.0 + error)).flushed(kind, tracking)
}

/// The weight of the lowest set bit of a finite number that is not zero.
#[inline]
fn grain(value: f64) -> f64 {
    let (magnitude, bits) = (value.abs(), value.abs().to_bits());
    let is_power_of_two = bits << 12 == 0;
    if is_power_of_two { magnitude } else { magnitude - f64::from_bits(bits & (bits - 1)) }
}

/// The most that one step can lose near zero.
fn finest_step(kind: FloatKind, tracking: Tracking) -> f64 {
    match tracking {
        Tracking::Relaxed => least_normal(kind),
        _ => Float::from_bits(kind, 1).to_f64(),
    }
}

/// How far `roundings` in a row can move a value, those of our own `f64` arithmetic included.
fn relative_error(kind: FloatKind, roundings: usize) -> f64 {
    let each = libm::ldexp(1.0, -(kind.precision() as i32)) + f64::EPSILON;
    libm::expm1(each * roundings as f64)
}
