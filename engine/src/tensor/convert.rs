//! Changes of element type and precision.

use super::{Result, Tensor, integer_value, require, shape};
use crate::num::{Float, FloatKind, Int, ScalarType};

/// Converts by value. Anything but zero is `true`, integers wrap, and floats round to nearest.
/// A float becomes an integer by truncation; out of range it saturates, and NaN gives zero.
#[inline]
pub fn convert_element(from: ScalarType, to: ScalarType, bits: u64) -> u64 {
    let wrap = |value: i128| Int::from_signed(to.width(), value).unsigned() as u64;
    let ScalarType::Float(kind) = from else {
        let value = integer_value(from, bits);
        return match to {
            ScalarType::BOOL => u64::from(value != 0),
            ScalarType::Float(kind) => {
                Float::from_int(kind, Int::from_signed(128, value), true).bits()
            }
            _ => wrap(value),
        };
    };
    let value = Float::from_bits(kind, bits).to_f64();
    match to {
        _ if from == to => bits,
        ScalarType::BOOL => u64::from(value != 0.0),
        ScalarType::Float(kind) => Float::from_f64(kind, value).bits(),
        _ if to.is_unsigned() => wrap((value as i128).clamp(0, (1 << to.width()) - 1)),
        _ => wrap((value as i128).clamp(-1 << (to.width() - 1), (1 << (to.width() - 1)) - 1)),
    }
}

/// Rounds to a format with the given field widths, which has no subnormals, and converts back.
pub fn reduce_precision(value: Float, exponent_bits: u32, mantissa_bits: u32) -> Float {
    let kind = value.kind();
    if value.is_nan() {
        // A format with no mantissa has no NaN.
        return if mantissa_bits == 0 { Float::from_f64(kind, f64::INFINITY) } else { value };
    }
    let own_mantissa_bits = kind.precision() - 1;
    let own_exponent_bits = kind.width() - kind.precision();
    let mut bits = value.bits();
    if let Some(dropped @ 1..) = own_mantissa_bits.checked_sub(mantissa_bits) {
        let tie_breaker = bits >> dropped & 1;
        bits = (bits + (1 << (dropped - 1)) - 1 + tie_breaker) >> dropped << dropped;
    }
    let rounded = Float::from_bits(kind, bits);
    if exponent_bits >= own_exponent_bits {
        return rounded;
    }
    let bias = (1 << (exponent_bits.max(1) - 1)) - 1;
    let magnitude = match rounded.to_f64().abs() {
        large if large >= libm::ldexp(1.0, bias + 1) => f64::INFINITY,
        small if small < libm::ldexp(1.0, 1 - bias) => 0.0,
        magnitude => magnitude,
    };
    Float::from_f64(kind, magnitude.copysign(value.to_f64()))
}

impl Tensor {
    /// Applies [`convert_element`] to each element.
    pub fn convert(&self, to: ScalarType) -> Result<Self> {
        require!(to.width() <= 64, "tensors of {to} are not supported");
        if to == self.element {
            return Ok(self.clone());
        }
        let bits = self.bits.iter().map(|&bits| convert_element(self.element, to, bits)).collect();
        Ok(Self { element: to, shape: self.shape.clone(), bits })
    }

    /// Reads the same bits as another type, low bits first. See [`shape::bitcast`].
    pub fn bitcast(&self, to: ScalarType) -> Result<Self> {
        require!(to.width() <= 64, "tensors of {to} are not supported");
        let (from_width, to_width) = (self.element.width(), to.width());
        let shape = shape::bitcast(&self.shape, from_width, to_width)?;
        shape::element_count(&shape)?;
        let bits = if from_width >= to_width {
            let split =
                |&bits: &u64| (0..from_width / to_width).map(move |i| bits >> (i * to_width));
            self.bits.iter().flat_map(split).collect()
        } else {
            let join =
                |parts: &[u64]| parts.iter().rfold(0, |high, part| high << from_width | part);
            self.bits.chunks((to_width / from_width) as usize).map(join).collect()
        };
        Self::new(to, &shape, bits)
    }

    /// Applies [`reduce_precision`] to each element.
    pub fn reduce_precision(&self, exponent_bits: u32, mantissa_bits: u32) -> Result<Self> {
        let kind = self.float_kind()?;
        let reduce = |&bits| {
            reduce_precision(Float::from_bits(kind, bits), exponent_bits, mantissa_bits).bits()
        };
        Ok(self.with_elements(&self.shape, self.bits.iter().map(reduce).collect()))
    }

    /// The format of the elements, or an error if they are integers.
    pub fn float_kind(&self) -> Result<FloatKind> {
        match self.element {
            ScalarType::Float(kind) => Ok(kind),
            other => Err(super::TensorError::Invalid(format!("expected floats, found {other}"))),
        }
    }
}
