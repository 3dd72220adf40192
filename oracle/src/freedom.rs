//! What a program is free to give in place of the value that we computed.
//!
//! A [`FloatSet`] is an interval, with or without NaN. Each operation here returns a set that
//! holds every result that a correct implementation may give for operands in the given sets.
//!
//! The argument is the same throughout. Cut at zero, each operand is at most two intervals of one
//! sign, and on those the basic operations are monotonic in each operand. Rounding is monotonic
//! too, so the results at the corners bound all others, with no slack for rounding.

use passfuzz_engine::num::{Float, FloatKind};
use passfuzz_engine::tensor::{Binary, Comparison, Unary};
use smallvec::SmallVec;

/// How much freedom an operation records.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tracking {
    /// None: the operation makes one legal choice.
    Off,
    /// NaN bits, transcendentals, the order of sums, and results that a dialect leaves open.
    Strict,
    /// Also the sign of zero, flushing of subnormals, and division as a multiplication.
    Relaxed,
}

/// The values that one element may have besides its nominal one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Freedom {
    /// No others, except that a NaN stands for every NaN.
    Exact,
    Within(FloatSet),
    Undecided,
}

impl Freedom {
    /// The simplest freedom that covers `set` and `nominal`.
    pub fn around(nominal: f64, set: FloatSet) -> Self {
        let set = set.with(nominal);
        if set.low == f64::NEG_INFINITY && set.high == f64::INFINITY {
            Self::Undecided
        } else if !set.has_numbers() || set.is_point() {
            Self::Exact
        } else {
            Self::Within(set)
        }
    }

    /// Every value of a float that has this freedom.
    #[inline]
    pub fn values(self, nominal: f64) -> FloatSet {
        match self {
            Self::Exact => FloatSet::only(nominal),
            Self::Within(set) => set,
            Self::Undecided => FloatSet::ANY,
        }
    }
}

/// How many units in the last place a transcendental function may be from our result.
pub const fn transcendental_ulps(kind: FloatKind) -> i64 {
    match kind {
        FloatKind::F16 | FloatKind::BF16 => 4,
        FloatKind::F32 | FloatKind::F64 => 8,
    }
}

pub(crate) fn least_normal(kind: FloatKind) -> f64 {
    match kind {
        FloatKind::F16 => 1.0 / 16384.0,
        FloatKind::BF16 | FloatKind::F32 => f32::MIN_POSITIVE.into(),
        FloatKind::F64 => f64::MIN_POSITIVE,
    }
}

/// The floats from `low` to `high`, where -0 is below +0, and perhaps NaN.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FloatSet {
    pub low: f64,
    pub high: f64,
    pub nan: bool,
}

impl FloatSet {
    pub const EMPTY: Self = Self { low: f64::INFINITY, high: f64::NEG_INFINITY, nan: false };
    pub const ANY: Self = Self { low: f64::NEG_INFINITY, high: f64::INFINITY, nan: true };
    pub const ZEROS: Self = Self { low: -0.0, high: 0.0, nan: false };

    #[inline]
    pub fn only(value: f64) -> Self {
        if value.is_nan() {
            Self { nan: true, ..Self::EMPTY }
        } else {
            Self { low: value, high: value, nan: false }
        }
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self {
            low: std::cmp::min_by(self.low, other.low, f64::total_cmp),
            high: std::cmp::max_by(self.high, other.high, f64::total_cmp),
            nan: self.nan || other.nan,
        }
    }

    #[inline]
    pub fn with(self, value: f64) -> Self {
        self.union(Self::only(value))
    }

    #[inline]
    pub fn contains(self, value: f64) -> bool {
        if value.is_nan() {
            return self.nan;
        }
        self.low.total_cmp(&value).is_le() && value.total_cmp(&self.high).is_le()
    }

    #[inline]
    pub fn has_numbers(self) -> bool {
        self.low <= self.high
    }

    /// Whether it is one number. The two zeros count as one.
    #[inline]
    pub fn is_one_number(self) -> bool {
        self.low == self.high && !self.nan
    }

    /// The largest absolute value of its numbers.
    #[inline]
    pub fn magnitude(self) -> f64 {
        self.low.abs().max(self.high.abs())
    }

    /// Under [`Tracking::Relaxed`], a zero or a subnormal may turn into either zero.
    #[inline]
    pub fn flushed(self, kind: FloatKind, tracking: Tracking) -> Self {
        let normal = least_normal(kind);
        let may_flush = tracking == Tracking::Relaxed && self.low < normal && self.high > -normal;
        if may_flush { self.union(Self::ZEROS) } else { self }
    }

    /// Moves each end outwards by `ulps`, but not across zero. Implementations of transcendental
    /// functions lose subnormal results, so those may be anything up to the least normal number.
    pub fn widened(self, kind: FloatKind, ulps: i64) -> Self {
        if !self.has_numbers() {
            return self;
        }
        let normal = least_normal(kind);
        let step = |magnitude: f64, by: i64| {
            let limit = Float::from_f64(kind, f64::INFINITY).ordinal();
            let ordinal = Float::from_f64(kind, magnitude).ordinal() + by;
            Float::from_ordinal(kind, ordinal.clamp(0, limit)).to_f64()
        };
        let raised = |end: f64| match end.is_sign_negative() {
            false => step(end.max(normal), ulps),
            true => -Some(step(-end, -ulps)).filter(|&rest| rest >= normal).unwrap_or(0.0),
        };
        Self { low: -raised(-self.low), high: raised(self.high), nan: self.nan }
    }

    /// The ends of its negative and its positive part, and NaN if it has that.
    #[inline]
    pub fn corners(self) -> SmallVec<[f64; 5]> {
        let mut corners = SmallVec::new();
        self.for_each_corner(|corner| corners.push(corner));
        corners
    }

    #[inline(always)]
    fn for_each_corner(self, mut visit: impl FnMut(f64)) {
        let spans_zero = self.low.is_sign_negative() && self.high.is_sign_positive();
        let has_numbers = self.has_numbers();
        let corners = [
            (has_numbers, self.low),
            (spans_zero && self.low != 0.0, -0.0),
            (spans_zero && self.high != 0.0, 0.0),
            (has_numbers && self.low.to_bits() != self.high.to_bits(), self.high),
            (self.nan, f64::NAN),
        ];
        for (is_there, corner) in corners {
            if is_there {
                visit(corner);
            }
        }
    }

    /// Whether it holds nothing but its corners.
    fn is_discrete(self) -> bool {
        self.low >= self.high
    }

    #[inline]
    fn is_point(self) -> bool {
        self.low.to_bits() == self.high.to_bits() && !self.nan
    }

    /// The image under a function that is monotonic on each side of zero.
    #[inline]
    pub fn map(self, function: impl Fn(f64) -> f64) -> Self {
        if self.is_point() {
            return Self::only(function(self.low));
        }
        let mut image = Self::EMPTY;
        self.for_each_corner(|corner| image = image.with(function(corner)));
        image
    }

    fn map_pairs(self, other: Self, kind: FloatKind, op: Binary) -> Self {
        let float = |value| Float::from_f64(kind, value);
        let row = |x| other.map(|y| op.on_floats(x, float(y)).to_f64());
        if self.is_point() {
            return row(float(self.low));
        }
        self.corners().into_iter().map(float).map(row).fold(Self::EMPTY, Self::union)
    }

    pub fn unary(self, op: Unary, kind: FloatKind, tracking: Tracking) -> Self {
        let operand = self.flushed(kind, tracking);
        let at_corners = operand.map(|x| op.on_float(Float::from_f64(kind, x)).to_f64());
        let bounds = match op {
            _ if operand.is_discrete() => at_corners,
            // Their slope is at most 1.
            Unary::Sin | Unary::Cos if operand.magnitude().is_finite() => {
                let reach = operand.high - operand.low;
                let round = |end: f64| Float::from_f64(kind, end.clamp(-1.0, 1.0)).to_f64();
                let wide = at_corners.widened(kind, 1);
                wide.with(round(wide.low - reach)).with(round(wide.high + reach))
            }
            Unary::Sin | Unary::Cos | Unary::Tan => Self::ANY,
            Unary::Log1p if operand.contains(-1.0) => at_corners.with(f64::NEG_INFINITY),
            _ => at_corners,
        };
        let ulps = transcendental_ulps(kind);
        if is_transcendental(op) { bounds.widened(kind, ulps) } else { bounds }
            .flushed(kind, tracking)
    }

    pub fn binary(self, op: Binary, other: Self, kind: FloatKind, tracking: Tracking) -> Self {
        let (a, b) = (self.flushed(kind, tracking), other.flushed(kind, tracking));
        let is_discrete = a.is_discrete() && b.is_discrete();
        let at_corners = || a.map_pairs(b, kind, op);
        let bounds = match op {
            Binary::Divide if tracking == Tracking::Relaxed => {
                let reciprocal = Self::only(1.0).map_pairs(b, kind, op).flushed(kind, tracking);
                at_corners().union(a.map_pairs(reciprocal, kind, Binary::Multiply))
            }
            Binary::FloorDivide => a.binary(Binary::Divide, b, kind, tracking).map(f64::floor),
            Binary::Power if is_discrete || a.low > 0.0 => {
                at_corners().widened(kind, transcendental_ulps(kind))
            }
            Binary::Atan2 if is_discrete => at_corners().widened(kind, transcendental_ulps(kind)),
            // A subnormal remainder that is flushed is not moved to the divisor's side.
            Binary::FloorModulo if is_discrete && tracking == Tracking::Relaxed => {
                let rest = a.map_pairs(b, kind, Binary::Remainder);
                if rest.magnitude() < least_normal(kind) {
                    at_corners().with(0.0)
                } else {
                    at_corners()
                }
            }
            Binary::Add | Binary::Subtract | Binary::Multiply | Binary::Divide => at_corners(),
            Binary::Maximum | Binary::Minimum => at_corners(),
            _ if is_discrete => at_corners(),
            _ => Self::ANY,
        };
        bounds.flushed(kind, tracking)
    }

    /// The answer, if it is the same for all members. See [`Comparison::apply`].
    pub fn compare(self, comparison: Comparison, other: Self, total_order: bool) -> Option<bool> {
        // The sign of a NaN is free, and decides its place in the total order.
        if total_order && (self.nan || other.nan) {
            return None;
        }
        let mut answers = [false; 2];
        let mut record = |order| answers[usize::from(comparison.holds(order))] = true;
        if self.nan || other.nan {
            record(None);
        }
        if self.has_numbers() && other.has_numbers() {
            let order = |a: f64, b: f64| {
                if total_order || a != b { a.total_cmp(&b) } else { std::cmp::Ordering::Equal }
            };
            let (least, greatest) = (order(self.low, other.high), order(self.high, other.low));
            record(Some(least));
            record(Some(greatest));
            if least != greatest {
                record(Some(std::cmp::Ordering::Equal));
            }
        }
        (answers[0] != answers[1]).then_some(answers[1])
    }
}

/// Whether implementations may differ in the last places. The rest are correctly rounded.
pub fn is_transcendental(op: Unary) -> bool {
    use Unary::*;
    matches!(
        op,
        Rsqrt | Cbrt | Exp | Exp2 | Expm1 | Log | Log2 | Log1p | Logistic | Sin | Cos | Tan | Tanh
    )
}
