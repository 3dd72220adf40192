//! IEEE floats of the four supported formats.
//!
//! Arithmetic is done in `f64` and rounded to the format. For `+ - * /` and square root that equals
//! rounding once, because `f64` has more than twice the precision of each narrower format.

use std::fmt;

use half::{bf16, f16};
use rustc_apfloat::{Float as _, FloatConvert, Round, ieee};

use super::Int;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatKind {
    F16,
    BF16,
    F32,
    F64,
}

impl FloatKind {
    pub const ALL: [Self; 4] = [Self::F16, Self::BF16, Self::F32, Self::F64];

    pub const fn name(self) -> &'static str {
        ["f16", "bf16", "f32", "f64"][self as usize]
    }

    pub const fn width(self) -> u32 {
        [16, 16, 32, 64][self as usize]
    }

    /// Significand bits, the implicit one included.
    pub const fn precision(self) -> u32 {
        [11, 8, 24, 53][self as usize]
    }

    const fn sign_bit(self) -> u64 {
        1 << (self.width() - 1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rounding {
    NearestEven,
    Down,
    Up,
    TowardZero,
    NearestAway,
}

/// A float as its bits, so `==` tells the zeros apart and holds for identical NaNs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Float {
    bits: u64,
    kind: FloatKind,
}

impl Float {
    #[inline]
    pub const fn from_bits(kind: FloatKind, bits: u64) -> Self {
        Self { bits: bits & (u64::MAX >> (64 - kind.width())), kind }
    }

    /// Rounds to nearest, ties to even. Every NaN becomes the positive quiet one, whatever the host.
    #[inline]
    pub fn from_f64(kind: FloatKind, value: f64) -> Self {
        let value = if value.is_nan() { f64::NAN } else { value };
        let bits = match kind {
            FloatKind::F64 => value.to_bits(),
            FloatKind::F32 => (value as f32).to_bits().into(),
            FloatKind::F16 => f16::from_f32(round_to_odd(value)).to_bits().into(),
            FloatKind::BF16 => bf16::from_f32(round_to_odd(value)).to_bits().into(),
        };
        Self { bits, kind }
    }

    pub fn from_f64_rounded(kind: FloatKind, value: f64, rounding: Rounding) -> Self {
        fn narrow<T: rustc_apfloat::Float>(value: f64, round: Round) -> u64
        where
            ieee::Double: FloatConvert<T>,
        {
            let wide = ieee::Double::from_bits(value.to_bits().into());
            wide.convert_r(round, &mut false).value.to_bits() as u64
        }
        let round = match rounding {
            Rounding::NearestEven => return Self::from_f64(kind, value),
            Rounding::Down => Round::TowardNegative,
            Rounding::Up => Round::TowardPositive,
            Rounding::TowardZero => Round::TowardZero,
            Rounding::NearestAway => Round::NearestTiesToAway,
        };
        let bits = match kind {
            FloatKind::F16 => narrow::<ieee::Half>(value, round),
            FloatKind::BF16 => narrow::<ieee::BFloat>(value, round),
            FloatKind::F32 => narrow::<ieee::Single>(value, round),
            FloatKind::F64 => value.to_bits(),
        };
        Self { bits, kind }
    }

    /// The float nearest to an integer read as signed or unsigned.
    pub fn from_int(kind: FloatKind, int: Int, signed: bool) -> Self {
        let negative = signed && int.is_negative();
        let mut magnitude = if negative { int.signed().unsigned_abs() } else { int.unsigned() };
        if kind != FloatKind::F64 {
            // Fold the bits that `f64` would round away into a sticky one, so only one rounding counts.
            let excess = (128 - magnitude.leading_zeros()).saturating_sub(53);
            let sticky = u128::from(magnitude.trailing_zeros() < excess);
            magnitude = (magnitude >> excess | sticky) << excess;
        }
        Self::from_f64(kind, if negative { -(magnitude as f64) } else { magnitude as f64 })
    }

    /// Rounds towards zero; `None` for NaN and for results outside the integer type.
    pub fn to_int(self, width: u32, signed: bool) -> Option<Int> {
        let whole = self.to_f64().trunc();
        let limit = libm::ldexp(1.0, (width - u32::from(signed)) as i32);
        if signed {
            (whole >= -limit && whole < limit).then(|| Int::from_signed(width, whole as i128))
        } else {
            (whole >= 0.0 && whole < limit).then(|| Int::new(width, whole as u128))
        }
    }

    #[inline]
    pub fn to_f64(self) -> f64 {
        match self.kind {
            FloatKind::F64 => f64::from_bits(self.bits),
            FloatKind::F32 => f32::from_bits(self.bits as u32).into(),
            FloatKind::F16 => f16::from_bits(self.bits as u16).to_f64(),
            FloatKind::BF16 => bf16::from_bits(self.bits as u16).to_f64(),
        }
    }

    #[inline]
    pub const fn kind(self) -> FloatKind {
        self.kind
    }

    #[inline]
    pub const fn bits(self) -> u64 {
        self.bits
    }

    #[inline]
    pub fn is_nan(self) -> bool {
        self.to_f64().is_nan()
    }

    #[inline]
    pub const fn is_zero(self) -> bool {
        self.bits & !self.kind.sign_bit() == 0
    }

    #[inline]
    pub const fn is_sign_negative(self) -> bool {
        self.bits & self.kind.sign_bit() != 0
    }

    #[inline]
    pub const fn negated(self) -> Self {
        Self { bits: self.bits ^ self.kind.sign_bit(), kind: self.kind }
    }

    /// Applies `op` in `f64` and rounds to this format.
    #[inline]
    pub fn combine(self, other: Self, op: impl FnOnce(f64, f64) -> f64) -> Self {
        Self::from_f64(self.kind, op(self.to_f64(), other.to_f64()))
    }

    /// `self * factor + term`, rounded once.
    pub fn multiply_add(self, factor: Self, term: Self) -> Self {
        fn fused<T: rustc_apfloat::Float>(floats: [Float; 3]) -> u64 {
            let [a, b, c] = floats.map(|float| T::from_bits(float.bits.into()));
            a.mul_add(b, c).value.to_bits() as u64
        }
        let bits = match self.kind {
            FloatKind::F16 => fused::<ieee::Half>,
            FloatKind::BF16 => fused::<ieee::BFloat>,
            FloatKind::F32 => fused::<ieee::Single>,
            FloatKind::F64 => fused::<ieee::Double>,
        }([self, factor, term]);
        Self::from_f64(self.kind, Self { bits, ..self }.to_f64())
    }

    /// IEEE 754 `maximum`: NaN wins, and +0 is above -0.
    pub fn maximum(a: f64, b: f64) -> f64 {
        if a.is_nan() || b.is_nan() { f64::NAN } else { std::cmp::max_by(a, b, f64::total_cmp) }
    }

    /// IEEE 754 `minimum`: NaN wins, and -0 is below +0.
    pub fn minimum(a: f64, b: f64) -> f64 {
        -Self::maximum(-a, -b)
    }

    /// IEEE 754 `maximumNumber`: a number wins over NaN, and +0 is above -0.
    pub fn maximum_number(a: f64, b: f64) -> f64 {
        if a.is_nan() || b.is_nan() { a.max(b) } else { Self::maximum(a, b) }
    }

    /// IEEE 754 `minimumNumber`: a number wins over NaN, and -0 is below +0.
    pub fn minimum_number(a: f64, b: f64) -> f64 {
        -Self::maximum_number(-a, -b)
    }

    /// Whether MLIR, which reads a literal as `f64` and then rounds, gets this value from `text`.
    fn is_spelled_by(self, text: &str) -> bool {
        text.parse().is_ok_and(|value| Self::from_f64(self.kind, value) == self)
    }

    /// The literal that mlir-opt prints where six decimals are enough, such as `1.500000e+00`.
    pub fn to_scientific(self) -> String {
        let text = format!("{:.6e}", self.to_f64());
        match text.split_once('e').filter(|_| self.is_spelled_by(&text)) {
            Some((digits, exponent)) => match exponent.strip_prefix('-') {
                Some(exponent) => format!("{digits}e-{exponent:0>2}"),
                None => format!("{digits}e+{exponent:0>2}"),
            },
            None => self.to_string(),
        }
    }
}

/// Narrows so that a second rounding, to at most 22 bits, is as good as a single one.
#[inline]
fn round_to_odd(value: f64) -> f32 {
    let nearest = value as f32;
    if !nearest.is_finite() || f64::from(nearest) == value {
        return nearest;
    }
    let overshot = f64::from(nearest).abs() > value.abs();
    f32::from_bits((nearest.to_bits() - u32::from(overshot)) | 1)
}

/// A short MLIR literal: decimal with a point, or the bits in hex if the value is not finite.
impl fmt::Display for Float {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let value = self.to_f64();
        if !value.is_finite() {
            return write!(f, "0x{:01$X}", self.bits, self.kind.width() as usize / 4);
        }
        let short = Some(format!("{:?}", value as f32))
            .filter(|text| self.kind != FloatKind::F64 && self.is_spelled_by(text));
        let text = short.unwrap_or_else(|| format!("{value:?}"));
        match text.split_once('e').filter(|_| !text.contains('.')) {
            Some((digits, exponent)) => write!(f, "{digits}.0e{exponent}"),
            None => f.write_str(&text),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn reference<T: rustc_apfloat::Float>(value: f64) -> u64
    where
        ieee::Double: FloatConvert<T>,
    {
        ieee::Double::from_bits(value.to_bits().into()).convert(&mut false).value.to_bits() as u64
    }

    proptest! {
        #[test]
        fn narrowing_rounds_once(high: u32, sticky in 0..2u64, scale in -140..130i32) {
            // Few leading bits and one far below them: the values that double rounding gets wrong.
            let bits = 1f64.to_bits() | u64::from(high & 0x7FF) << 41 | sticky;
            let value = libm::ldexp(f64::from_bits(bits), scale);
            let narrow = |kind| Float::from_f64(kind, value).bits();
            prop_assert_eq!(narrow(FloatKind::F16), reference::<ieee::Half>(value));
            prop_assert_eq!(narrow(FloatKind::BF16), reference::<ieee::BFloat>(value));
        }

        #[test]
        fn integers_round_once(high: u32, shift in 0..96u32, low in 0..2u128) {
            let value = u128::from(high >> 7) << shift | low;
            let float = Float::from_int(FloatKind::F32, Int::new(128, value), false);
            prop_assert_eq!(float.bits(), u64::from((value as f32).to_bits()));
        }

        #[test]
        fn finite_literals_read_back(bits: u64, kind in 0..4usize) {
            let float = Float::from_bits(FloatKind::ALL[kind], bits);
            if float.to_f64().is_finite() {
                prop_assert!(float.is_spelled_by(&float.to_string()));
                prop_assert!(float.is_spelled_by(&float.to_scientific()));
                prop_assert!(float.to_string().contains('.'));
            }
        }
    }

    #[test]
    fn conversion_to_integers_stops_at_the_range() {
        let convert = |value, signed| Float::from_f64(FloatKind::F32, value).to_int(8, signed);
        assert_eq!(convert(-128.9, true), Some(Int::signed_min(8)));
        assert_eq!(convert(128.0, true), None);
        assert_eq!(convert(-0.9, false), Some(Int::zero(8)));
        assert_eq!(convert(-1.0, false), None);
        assert_eq!(convert(f64::NAN, true), None);
    }
}
