//! Functions of one element, or of two matching elements.
//!
//! Every function gives a value for every input. Where dialects leave the result open, such as
//! for a division by zero, it is the one that XLA gives, and [`Binary::is_defined`] says so.

use std::cmp::Ordering;

use super::{Result, Tensor, convert_element, integer_value, is_float, require, shape};
use crate::num::{Float, FloatKind, Int, ScalarType};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unary {
    Abs,
    Negate,
    /// -1, 0 or 1. A float zero or NaN is unchanged.
    Sign,
    Not,
    Popcount,
    CountLeadingZeros,
    Ceil,
    Floor,
    RoundEven,
    RoundAway,
    Sqrt,
    Rsqrt,
    Cbrt,
    Exp,
    Exp2,
    Expm1,
    Log,
    Log2,
    Log1p,
    /// The sigmoid, `1 / (1 + exp(-x))`.
    Logistic,
    Sin,
    Cos,
    Tan,
    Tanh,
}

impl Unary {
    pub fn accepts(self, element: ScalarType) -> bool {
        match self {
            Self::Abs | Self::Negate | Self::Sign => true,
            Self::Not | Self::Popcount | Self::CountLeadingZeros => !is_float(element),
            _ => is_float(element),
        }
    }

    /// The result's bits. An element type that the function does not accept is left unchanged.
    #[inline]
    pub fn apply(self, element: ScalarType, bits: u64) -> u64 {
        if let ScalarType::Float(kind) = element {
            return self.on_float(Float::from_bits(kind, bits)).bits();
        }
        let value = integer_value(element, bits);
        let result = match self {
            Self::Abs => value.abs(),
            Self::Negate => -value,
            Self::Sign => value.signum(),
            Self::Not => !value,
            Self::Popcount => bits.count_ones().into(),
            Self::CountLeadingZeros => (bits.leading_zeros() - (64 - element.width())).into(),
            _ => value,
        };
        wrap(element, result)
    }

    #[inline]
    pub fn on_float(self, float: Float) -> Float {
        let round = |value| Float::from_f64(float.kind(), value);
        let x = float.to_f64();
        round(match self {
            Self::Negate => return float.negated(),
            Self::Abs if float.is_sign_negative() => return float.negated(),
            Self::Sign if x != 0.0 && !x.is_nan() => x.signum(),
            Self::Abs | Self::Sign | Self::Not | Self::Popcount | Self::CountLeadingZeros => {
                return float;
            }
            Self::Ceil => x.ceil(),
            Self::Floor => x.floor(),
            Self::RoundEven => x.round_ties_even(),
            Self::RoundAway => x.round(),
            Self::Sqrt => x.sqrt(),
            Self::Rsqrt => 1.0 / x.sqrt(),
            Self::Cbrt => libm::cbrt(x),
            Self::Exp => libm::exp(x),
            Self::Exp2 => libm::exp2(x),
            Self::Log2 => libm::log2(x),
            Self::Expm1 => libm::expm1(x),
            Self::Log => libm::log(x),
            Self::Log1p => libm::log1p(x),
            // Rounds at each step, as StableHLO's specification and XLA's expansion do.
            Self::Logistic => 1.0 / round(1.0 + round(libm::exp(-x)).to_f64()).to_f64(),
            Self::Sin => libm::sin(x),
            Self::Cos => libm::cos(x),
            Self::Tan => libm::tan(x),
            Self::Tanh => libm::tanh(x),
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    /// On `i1` this is `or`.
    Add,
    Subtract,
    Multiply,
    /// Integers round towards zero.
    Divide,
    /// Has the sign of the dividend.
    Remainder,
    FloorDivide,
    /// Has the sign of the divisor.
    FloorModulo,
    Power,
    Atan2,
    /// NaN wins, and +0 is above -0.
    Maximum,
    Minimum,
    And,
    Or,
    Xor,
    /// Shifts by the width or more move every bit out.
    ShiftLeft,
    ShiftRightArithmetic,
    ShiftRightLogical,
}

impl Binary {
    pub fn accepts(self, element: ScalarType) -> bool {
        match self {
            Self::Atan2 => is_float(element),
            Self::And | Self::Or | Self::Xor => !is_float(element),
            Self::ShiftLeft | Self::ShiftRightArithmetic | Self::ShiftRightLogical => {
                !is_float(element)
            }
            _ => true,
        }
    }

    pub fn is_division(self) -> bool {
        matches!(self, Self::Divide | Self::Remainder | Self::FloorDivide | Self::FloorModulo)
    }

    /// False for an integer division by zero, or of the least value by -1.
    #[inline]
    pub fn is_defined(self, element: ScalarType, a: u64, b: u64) -> bool {
        let overflows = || integer_value(element, b) == -1 && a == 1 << (element.width() - 1);
        !self.is_division() || is_float(element) || (b != 0 && !overflows())
    }

    /// The element that leaves any other unchanged, for the functions that reductions use.
    pub fn identity(self, element: ScalarType) -> Option<u64> {
        let wide = ScalarType::Float(FloatKind::F64);
        let number = |value: f64| convert_element(wide, element, value.to_bits());
        Some(match self {
            Self::Add => number(-0.0),
            Self::Multiply if is_float(element) => number(1.0),
            Self::Multiply => 1,
            Self::Maximum if element.is_unsigned() => 0,
            Self::Maximum => number(f64::NEG_INFINITY),
            Self::Minimum => number(f64::INFINITY),
            Self::And => wrap(element, -1),
            Self::Or | Self::Xor => 0,
            _ => return None,
        })
    }

    /// The result's bits. An element type that the function does not accept gives `a`.
    #[inline]
    pub fn apply(self, element: ScalarType, a: u64, b: u64) -> u64 {
        match element {
            ScalarType::Float(kind) => {
                self.on_floats(Float::from_bits(kind, a), Float::from_bits(kind, b)).bits()
            }
            _ => wrap(element, self.on_integers(element, a, b)),
        }
    }

    #[inline]
    pub fn on_floats(self, a: Float, b: Float) -> Float {
        a.combine(b, |x, y| match self {
            Self::Add => x + y,
            Self::Subtract => x - y,
            Self::Multiply => x * y,
            Self::Divide => x / y,
            Self::Remainder => libm::fmod(x, y),
            Self::FloorDivide => Float::from_f64(a.kind(), x / y).to_f64().floor(),
            Self::FloorModulo => match libm::fmod(x, y) {
                rest if rest != 0.0 && (rest < 0.0) != (y < 0.0) => rest + y,
                rest => rest,
            },
            Self::Power => libm::pow(x, y),
            Self::Atan2 => libm::atan2(x, y),
            Self::Maximum => Float::maximum(x, y),
            Self::Minimum => Float::minimum(x, y),
            _ => x,
        })
    }

    #[inline]
    fn on_integers(self, element: ScalarType, a: u64, b: u64) -> i128 {
        let (x, y) = (integer_value(element, a), integer_value(element, b));
        let shift = b.min(64) as u32;
        let rounds_up = || x % y != 0 && (x < 0) != (y < 0);
        match self {
            Self::Add if element == ScalarType::BOOL => x | y,
            Self::Add => x + y,
            Self::Subtract => x - y,
            Self::Multiply => x.wrapping_mul(y),
            Self::Divide | Self::FloorDivide if y == 0 => -1,
            Self::Remainder | Self::FloorModulo if y == 0 => x,
            Self::Divide => x / y,
            Self::Remainder => x % y,
            Self::FloorDivide => x / y - i128::from(rounds_up()),
            Self::FloorModulo => x % y + if rounds_up() { y } else { 0 },
            Self::Power if y < 0 && x.abs() != 1 => 0,
            Self::Power => wrapping_power(x, y.unsigned_abs()),
            Self::Maximum => x.max(y),
            Self::Minimum => x.min(y),
            Self::And => x & y,
            Self::Or => x | y,
            Self::Xor => x ^ y,
            Self::ShiftLeft => x << shift,
            Self::ShiftRightArithmetic => Int::new(element.width(), a.into()).signed() >> shift,
            Self::ShiftRightLogical => i128::from(a) >> shift,
            Self::Atan2 => x,
        }
    }
}

#[inline]
fn wrap(element: ScalarType, value: i128) -> u64 {
    value as u64 & u64::MAX >> (64 - element.width())
}

fn wrapping_power(mut base: i128, mut exponent: u128) -> i128 {
    let mut result = 1i128;
    while exponent != 0 {
        if exponent & 1 == 1 {
            result = result.wrapping_mul(base);
        }
        (base, exponent) = (base.wrapping_mul(base), exponent >> 1);
    }
    result
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl Comparison {
    /// Whether it holds of operands in this order. `None`, for a NaN, satisfies only `NotEqual`.
    #[inline]
    pub fn holds(self, order: Option<Ordering>) -> bool {
        order.map_or(self == Self::NotEqual, |order| match self {
            Self::Equal => order.is_eq(),
            Self::NotEqual => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::LessOrEqual => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::GreaterOrEqual => order.is_ge(),
        })
    }

    /// The comparison that gives the same answer with the operands exchanged.
    pub fn swapped(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::LessOrEqual => Self::GreaterOrEqual,
            Self::Greater => Self::Less,
            Self::GreaterOrEqual => Self::LessOrEqual,
            symmetric => symmetric,
        }
    }

    /// With `total_order`, floats are ordered -NaN, -inf, ..., -0, +0, ..., inf, NaN.
    #[inline]
    pub fn apply(self, element: ScalarType, a: u64, b: u64, total_order: bool) -> bool {
        self.holds(match element {
            ScalarType::Float(kind) => {
                let (a, b) = (Float::from_bits(kind, a), Float::from_bits(kind, b));
                if total_order {
                    Some(a.ordinal().cmp(&b.ordinal()))
                } else {
                    a.to_f64().partial_cmp(&b.to_f64())
                }
            }
            _ => Some(integer_value(element, a).cmp(&integer_value(element, b))),
        })
    }
}

impl Float {
    /// The place in the total order: +0 is at 0, -0 at -1, and neighbours differ by one.
    #[inline]
    pub fn ordinal(self) -> i64 {
        if self.is_sign_negative() { !(self.negated().bits() as i64) } else { self.bits() as i64 }
    }

    /// The inverse of [`Self::ordinal`].
    #[inline]
    pub fn from_ordinal(kind: FloatKind, ordinal: i64) -> Self {
        if ordinal < 0 {
            Self::from_bits(kind, !ordinal as u64).negated()
        } else {
            Self::from_bits(kind, ordinal as u64)
        }
    }
}

impl Tensor {
    pub fn unary(&self, op: Unary) -> Result<Self> {
        let element = self.element;
        require!(op.accepts(element), "{op:?} is not defined on {element}");
        let bits = self.bits.iter().map(|&bits| op.apply(element, bits));
        Ok(self.with_elements(&self.shape, bits.collect()))
    }

    /// The operands broadcast as in NumPy.
    pub fn binary(&self, op: Binary, rhs: &Self) -> Result<Self> {
        let element = self.element;
        require!(op.accepts(element), "{op:?} is not defined on {element}");
        self.zip(rhs, element, |a, b| op.apply(element, a, b))
    }

    /// The operands broadcast as in NumPy. See [`Comparison::apply`].
    pub fn compare(&self, comparison: Comparison, rhs: &Self, total_order: bool) -> Result<Self> {
        self.zip(rhs, ScalarType::BOOL, |a, b| {
            comparison.apply(self.element, a, b, total_order).into()
        })
    }

    /// `self * factor + term`, rounded once. All three must have one shape and type.
    pub fn multiply_add(&self, factor: &Self, term: &Self) -> Result<Self> {
        let (kind, all) = (self.float_kind()?, [self, factor, term]);
        all.iter().try_for_each(|other| self.check_same_element(other))?;
        require!(all.iter().all(|other| other.shape == self.shape), "the operands differ in shape");
        let fused = |at: usize| {
            let [a, b, c] = all.map(|tensor| Float::from_bits(kind, tensor.bits[at]));
            a.multiply_add(b, c).bits()
        };
        Ok(self.with_elements(&self.shape, (0..self.len()).map(fused).collect()))
    }

    /// Chooses by this tensor of `i1`. All three broadcast as in NumPy.
    pub fn select(&self, on_true: &Self, on_false: &Self) -> Result<Self> {
        require!(self.element == ScalarType::BOOL, "expected i1, found {}", self.element);
        on_true.check_same_element(on_false)?;
        let shape =
            shape::broadcast(&self.shape, &shape::broadcast(&on_true.shape, &on_false.shape)?)?;
        let arms = [on_false.broadcast_to(&shape)?, on_true.broadcast_to(&shape)?];
        let choices = self.broadcast_to(&shape)?;
        let chosen = choices.bits.iter().enumerate().map(|(at, &arm)| arms[arm as usize].bits[at]);
        Ok(on_true.with_elements(&shape, chosen.collect()))
    }

    fn zip(&self, rhs: &Self, element: ScalarType, op: impl Fn(u64, u64) -> u64) -> Result<Self> {
        self.check_same_element(rhs)?;
        let shape = shape::broadcast(&self.shape, &rhs.shape)?;
        if let [b] = rhs.bits[..] {
            return Ok(Self {
                element,
                shape,
                bits: self.bits.iter().map(|&a| op(a, b)).collect(),
            });
        }
        let (lhs, rhs) = (self.broadcast_to(&shape)?, rhs.broadcast_to(&shape)?);
        let bits = lhs.bits.iter().zip(&rhs.bits).map(|(&a, &b)| op(a, b)).collect();
        Ok(Self { element, shape, bits })
    }
}
