//! Elementwise operations. Those of several operands broadcast as NumPy does.

use passfuzz_engine::num::{Float, FloatKind, ScalarType};
use passfuzz_engine::tensor::{self, Binary, Comparison, Result, Unary};

use super::{TensorValue, exact_if};
use crate::freedom::{FloatSet, Freedom, Tracking, is_transcendental};

impl TensorValue {
    pub fn unary(&self, op: Unary, tracking: Tracking) -> Result<Self> {
        let nominal = self.nominal.unary(op)?;
        if tracking == Tracking::Off || (self.stays_exact(tracking) && !is_transcendental(op)) {
            return Ok(Self::exact(nominal));
        }
        Ok(match self.element() {
            ScalarType::Float(kind) => {
                Self::within(nominal, |at| self.bounds(at, |x| x.unary(op, kind, tracking)))
            }
            _ => Self::with_freedom(nominal, |at| self.freedom(at)),
        })
    }

    /// An integer division by zero, or of the least value by -1, gives an undecided element. A
    /// dialect in which the first is an error asks [`Self::contains_zero`] beforehand.
    pub fn binary(&self, op: Binary, rhs: &Self, tracking: Tracking) -> Result<Self> {
        let (nominal, element) = (self.nominal.binary(op, &rhs.nominal)?, self.element());
        let is_determinate = match element {
            ScalarType::Float(_) => !matches!(op, Binary::Power | Binary::Atan2),
            _ => !op.is_division(),
        };
        if tracking == Tracking::Off
            || (is_determinate && self.stays_exact(tracking) && rhs.is_exact())
        {
            return Ok(Self::exact(nominal));
        }
        let (lhs, rhs) = (self.broadcast_to(nominal.shape())?, rhs.broadcast_to(nominal.shape())?);
        Ok(match element {
            ScalarType::Float(kind) => Self::within(nominal, |at| {
                lhs.bounds(at, |a| rhs.bounds(at, |b| a.binary(op, b, kind, tracking)))
            }),
            _ => Self::with_freedom(nominal, |at| {
                let is_defined =
                    op.is_defined(element, lhs.nominal.bits()[at], rhs.nominal.bits()[at]);
                exact_if(is_defined && lhs.is_exact_at(at) && rhs.is_exact_at(at))
            }),
        })
    }

    /// Whether some element of an integer tensor is zero; `None` if that is undecided.
    pub fn contains_zero(&self) -> Option<bool> {
        self.decided().map(|tensor| tensor.bits().contains(&0))
    }

    /// Compares as IEEE 754 does: the zeros are equal, and NaN is unordered.
    pub fn compare(&self, comparison: Comparison, rhs: &Self, tracking: Tracking) -> Result<Self> {
        self.compare_by(comparison, rhs, false, tracking)
    }

    /// See [`Comparison::apply`] for `total_order`.
    pub fn compare_by(
        &self,
        comparison: Comparison,
        rhs: &Self,
        total_order: bool,
        tracking: Tracking,
    ) -> Result<Self> {
        let nominal = self.nominal.compare(comparison, &rhs.nominal, total_order)?;
        if tracking == Tracking::Off
            || (self.stays_exact(tracking) && rhs.is_exact() && !total_order)
        {
            return Ok(Self::exact(nominal));
        }
        let (lhs, rhs) = (self.broadcast_to(nominal.shape())?, rhs.broadcast_to(nominal.shape())?);
        Ok(Self::with_freedom(nominal, |at| match self.element() {
            ScalarType::Float(kind) => {
                let [a, b] = [&lhs, &rhs].map(|side| side.values(at).flushed(kind, tracking));
                exact_if(a.compare(comparison, b, total_order).is_some())
            }
            _ => exact_if(lhs.is_exact_at(at) && rhs.is_exact_at(at)),
        }))
    }

    /// Chooses by this tensor of `i1`. Where the choice is undecided, either arm is possible.
    pub fn select(&self, on_true: &Self, on_false: &Self) -> Result<Self> {
        let nominal = self.nominal.select(&on_true.nominal, &on_false.nominal)?;
        if self.is_exact() && on_true.is_exact() && on_false.is_exact() {
            return Ok(Self::exact(nominal));
        }
        let choices = self.broadcast_to(nominal.shape())?;
        let arms =
            [on_false.broadcast_to(nominal.shape())?, on_true.broadcast_to(nominal.shape())?];
        let either = arms[0].or(&arms[1]);
        Ok(Self::with_freedom(nominal, |at| match choices.freedom(at) {
            Freedom::Exact => arms[choices.nominal.bits()[at] as usize].freedom(at),
            _ => either.freedom(at),
        }))
    }

    /// `self * factor + term`, rounded once. An element is undecided unless its operands are exact.
    pub fn multiply_add(&self, factor: &Self, term: &Self) -> Result<Self> {
        let nominal = self.nominal.multiply_add(&factor.nominal, &term.nominal)?;
        let is_exact_at = |at| [self, factor, term].iter().all(|operand| operand.is_exact_at(at));
        Ok(Self::with_freedom(nominal, |at| exact_if(is_exact_at(at))))
    }

    /// `min(max(self, low), high)`.
    pub fn clamp(&self, low: &Self, high: &Self, tracking: Tracking) -> Result<Self> {
        self.binary(Binary::Maximum, low, tracking)?.binary(Binary::Minimum, high, tracking)
    }

    pub fn is_finite(&self, tracking: Tracking) -> Result<Self> {
        let infinity = tensor::Tensor::from_floats(self.element(), &[], &[f64::INFINITY])?;
        self.unary(Unary::Abs, tracking)?.compare(Comparison::Less, &infinity.into(), tracking)
    }

    /// Converts by value. A float that the integer type cannot hold gives an undecided element.
    pub fn convert(&self, to: ScalarType, tracking: Tracking) -> Result<Self> {
        if to == self.element() {
            return Ok(self.clone());
        }
        let nominal = self.nominal.convert(to)?;
        let from = match self.element() {
            ScalarType::Float(from) if tracking != Tracking::Off => from,
            _ => return Ok(Self::from_parts(nominal, self.freedom.clone())),
        };
        let operand = |at| self.values(at).flushed(from, tracking);
        Ok(match to {
            ScalarType::Float(kind) => Self::within(nominal, |at| {
                operand(at).map(|x| Float::from_f64(kind, x).to_f64()).flushed(kind, tracking)
            }),
            ScalarType::BOOL => Self::with_freedom(nominal, |at| {
                exact_if(operand(at).compare(Comparison::Equal, FloatSet::ZEROS, false).is_some())
            }),
            _ => Self::with_freedom(nominal, |at| {
                let FloatSet { low, high, nan } = operand(at);
                let whole =
                    |x| Float::from_f64(FloatKind::F64, x).to_int(to.width(), !to.is_unsigned());
                exact_if(!nan && whole(low).is_some() && whole(low) == whole(high))
            }),
        })
    }

    /// Reads the same bits as another type. The bits of a NaN are undecided.
    pub fn bitcast(&self, to: ScalarType, tracking: Tracking) -> Result<Self> {
        if to == self.element() {
            return Ok(self.clone());
        }
        let nominal = self.nominal.bitcast(to)?;
        if tracking == Tracking::Off {
            return Ok(Self::exact(nominal));
        }
        let (from_width, to_width) = (self.element().width() as usize, to.width() as usize);
        Ok(Self::with_freedom(nominal, |at| {
            let mut sources =
                at * to_width / from_width..((at + 1) * to_width).div_ceil(from_width);
            exact_if(sources.all(|at| self.is_exact_at(at) && !self.nominal.number(at).is_nan()))
        }))
    }

    /// See [`tensor::reduce_precision`].
    pub fn reduce_precision(
        &self,
        exponent_bits: u32,
        mantissa_bits: u32,
        tracking: Tracking,
    ) -> Result<Self> {
        let nominal = self.nominal.reduce_precision(exponent_bits, mantissa_bits)?;
        if tracking == Tracking::Off {
            return Ok(Self::exact(nominal));
        }
        let kind = nominal.float_kind()?;
        let reduce =
            |x| tensor::reduce_precision(Float::from_f64(kind, x), exponent_bits, mantissa_bits);
        Ok(Self::within(nominal, |at| match self.values(at) {
            // Implementations disagree on what a format without NaN makes of one.
            operand if operand.nan && mantissa_bits == 0 => FloatSet::ANY,
            operand => operand.map(|x| reduce(x).to_f64()),
        }))
    }

    /// Whether a correctly rounded operation on this needs no tracking.
    fn stays_exact(&self, tracking: Tracking) -> bool {
        let is_float = matches!(self.element(), ScalarType::Float(_));
        self.is_exact() && !(is_float && tracking == Tracking::Relaxed)
    }

    /// Applies `op` to an element's values. What comes of an undecided element stays undecided,
    /// so that a bound as weak as "not negative" never makes a trial count as conclusive.
    fn bounds(&self, position: usize, op: impl FnOnce(FloatSet) -> FloatSet) -> FloatSet {
        if self.freedom(position) == Freedom::Undecided {
            FloatSet::ANY
        } else {
            op(self.values(position))
        }
    }
}
