//! Two's complement integers of 1 to 128 bits.

use std::ops::{BitAnd, BitOr, BitXor, Not};

/// An integer of a fixed width, with no sign of its own. Bits above the width are always zero.
///
/// Both operands of a binary method must have the same width.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
// Without the packing, the alignment of `u128` would make every interpreter value 48 bytes.
#[repr(Rust, packed(8))]
pub struct Int {
    bits: u128,
    width: u32,
}

impl Int {
    pub const MAX_WIDTH: u32 = 128;

    /// Keeps the low `width` bits of `bits`.
    #[inline]
    pub const fn new(width: u32, bits: u128) -> Self {
        debug_assert!(width >= 1 && width <= Self::MAX_WIDTH);
        Self { bits: bits & (u128::MAX >> (128 - width)), width }
    }

    #[inline]
    pub const fn from_signed(width: u32, value: i128) -> Self {
        Self::new(width, value as u128)
    }

    #[inline]
    pub const fn from_bool(value: bool) -> Self {
        Self { bits: value as u128, width: 1 }
    }

    #[inline]
    pub const fn zero(width: u32) -> Self {
        Self { bits: 0, width }
    }

    #[inline]
    pub const fn one(width: u32) -> Self {
        Self { bits: 1, width }
    }

    #[inline]
    pub const fn all_ones(width: u32) -> Self {
        Self::new(width, u128::MAX)
    }

    #[inline]
    pub const fn signed_min(width: u32) -> Self {
        Self { bits: 1 << (width - 1), width }
    }

    #[inline]
    pub const fn signed_max(width: u32) -> Self {
        Self { bits: (1 << (width - 1)) - 1, width }
    }

    #[inline]
    pub const fn width(self) -> u32 {
        self.width
    }

    #[inline]
    pub const fn unsigned(self) -> u128 {
        self.bits
    }

    #[inline]
    pub const fn signed(self) -> i128 {
        let spare = 128 - self.width;
        ((self.bits << spare) as i128) >> spare
    }

    #[inline]
    pub const fn is_zero(self) -> bool {
        self.bits == 0
    }

    /// Whether only the lowest bit is set. In `i1` that is also -1.
    #[inline]
    pub const fn is_one(self) -> bool {
        self.bits == 1
    }

    #[inline]
    pub fn is_all_ones(self) -> bool {
        self == Self::all_ones(self.width)
    }

    #[inline]
    pub fn is_signed_min(self) -> bool {
        self == Self::signed_min(self.width)
    }

    #[inline]
    pub const fn is_negative(self) -> bool {
        self.bits >> (self.width - 1) != 0
    }

    #[inline]
    const fn with(self, bits: u128) -> Self {
        Self::new(self.width, bits)
    }

    /// Truncates, or extends with zeros.
    #[inline]
    pub const fn resize_unsigned(self, width: u32) -> Self {
        Self::new(width, self.bits)
    }

    /// Truncates, or extends with the sign bit.
    #[inline]
    pub const fn resize_signed(self, width: u32) -> Self {
        Self::from_signed(width, self.signed())
    }

    #[inline]
    pub const fn wrapping_add(self, other: Self) -> Self {
        self.with(self.bits.wrapping_add(other.bits))
    }

    #[inline]
    pub const fn wrapping_sub(self, other: Self) -> Self {
        self.with(self.bits.wrapping_sub(other.bits))
    }

    #[inline]
    pub const fn wrapping_mul(self, other: Self) -> Self {
        self.with(self.bits.wrapping_mul(other.bits))
    }

    #[inline]
    pub const fn wrapping_neg(self) -> Self {
        self.with(self.bits.wrapping_neg())
    }

    /// `value` at `width` bits, if it can be read back as signed.
    #[inline]
    pub fn fit_signed(width: u32, value: i128) -> Option<Self> {
        Some(Self::from_signed(width, value)).filter(|int| int.signed() == value)
    }

    /// `value` at `width` bits, if it can be read back as unsigned.
    #[inline]
    pub fn fit_unsigned(width: u32, value: u128) -> Option<Self> {
        Some(Self::new(width, value)).filter(|int| int.unsigned() == value)
    }

    /// Applies a checked operation such as `i128::checked_add`; `None` if the result does not fit.
    #[inline]
    pub fn checked_signed(self, other: Self, op: fn(i128, i128) -> Option<i128>) -> Option<Self> {
        Self::fit_signed(self.width, op(self.signed(), other.signed())?)
    }

    /// Applies a checked operation such as `u128::checked_add`; `None` if the result does not fit.
    #[inline]
    pub fn checked_unsigned(self, other: Self, op: fn(u128, u128) -> Option<u128>) -> Option<Self> {
        Self::fit_unsigned(self.width, op(self.bits, other.bits)?)
    }

    /// The signed quotient rounded towards zero; `None` for a zero divisor and for MIN / -1.
    pub fn div_signed(self, other: Self) -> Option<Self> {
        self.checked_signed(other, i128::checked_div)
    }

    /// The signed quotient rounded up; `None` as for [`Self::div_signed`].
    pub fn div_ceil_signed(self, other: Self) -> Option<Self> {
        self.checked_signed(other, |a, b| {
            Some(a.checked_div(b)? + i128::from(a % b != 0 && (a < 0) == (b < 0)))
        })
    }

    /// The signed quotient rounded down; `None` as for [`Self::div_signed`].
    pub fn div_floor_signed(self, other: Self) -> Option<Self> {
        self.checked_signed(other, |a, b| {
            Some(a.checked_div(b)? - i128::from(a % b != 0 && (a < 0) != (b < 0)))
        })
    }

    /// The remainder with the sign of the dividend; `None` for a zero divisor. MIN % -1 is 0.
    pub fn rem_signed(self, other: Self) -> Option<Self> {
        self.checked_signed(other, |a, b| (b != 0).then(|| a.wrapping_rem(b)))
    }

    pub fn div_unsigned(self, other: Self) -> Option<Self> {
        self.checked_unsigned(other, u128::checked_div)
    }

    pub fn div_ceil_unsigned(self, other: Self) -> Option<Self> {
        self.checked_unsigned(other, |a, b| (b != 0).then(|| a.div_ceil(b)))
    }

    pub fn rem_unsigned(self, other: Self) -> Option<Self> {
        self.checked_unsigned(other, u128::checked_rem)
    }

    /// The high half of the double-width unsigned product.
    pub fn mul_high_unsigned(self, other: Self) -> Self {
        let (low, high) = self.unsigned().carrying_mul(other.unsigned(), 0);
        self.with(high << (128 - self.width) | low.unbounded_shr(self.width))
    }

    /// The high half of the double-width signed product.
    pub fn mul_high_signed(self, other: Self) -> Self {
        let correction = |a: Self, b: Self| if a.is_negative() { b } else { Self::zero(b.width) };
        self.mul_high_unsigned(other)
            .wrapping_sub(correction(self, other))
            .wrapping_sub(correction(other, self))
    }

    #[inline]
    fn shift_amount(self) -> Option<u32> {
        (self.unsigned() < u128::from(self.width)).then_some(self.bits as u32)
    }

    /// `None` if `amount`, read as unsigned, is not below the width. So too for the right shifts.
    #[inline]
    pub fn shift_left(self, amount: Self) -> Option<Self> {
        Some(self.with(self.bits << amount.shift_amount()?))
    }

    #[inline]
    pub fn shift_right_unsigned(self, amount: Self) -> Option<Self> {
        Some(self.with(self.bits >> amount.shift_amount()?))
    }

    #[inline]
    pub fn shift_right_signed(self, amount: Self) -> Option<Self> {
        Some(self.with((self.signed() >> amount.shift_amount()?) as u128))
    }

    #[inline]
    pub fn max_signed(self, other: Self) -> Self {
        if self.signed() >= other.signed() { self } else { other }
    }

    #[inline]
    pub fn min_signed(self, other: Self) -> Self {
        if self.signed() <= other.signed() { self } else { other }
    }

    #[inline]
    pub fn max_unsigned(self, other: Self) -> Self {
        if self.unsigned() >= other.unsigned() { self } else { other }
    }

    #[inline]
    pub fn min_unsigned(self, other: Self) -> Self {
        if self.unsigned() <= other.unsigned() { self } else { other }
    }
}

macro_rules! bitwise {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for Int {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                Self { bits: self.unsigned().$method(other.unsigned()), width: self.width }
            }
        }
    )*};
}

bitwise!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl Not for Int {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        self.with(!self.bits)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn five_bit_arithmetic_matches_real_numbers() {
        let int = |value: i128| Int::from_signed(5, value);
        for (a, b) in (-16..16).flat_map(|a| (-16..16).map(move |b| (a, b))) {
            let (x, y) = (int(a), int(b));
            let exact = a as f64 / b as f64;
            let defined = b != 0 && (a, b) != (-16, -1);
            let rounded = |value: f64| defined.then(|| int(value as i128));
            assert_eq!(x.div_signed(y), rounded(exact.trunc()));
            assert_eq!(x.div_ceil_signed(y), rounded(exact.ceil()));
            assert_eq!(x.div_floor_signed(y), rounded(exact.floor()));
            assert_eq!(x.mul_high_signed(y), int((a * b) >> 5));
            assert_eq!(x.mul_high_unsigned(y), int(((a & 31) * (b & 31)) >> 5));
        }
    }

    #[test]
    fn the_widest_integers_do_not_overflow_the_host() {
        let (min, minus_one) = (Int::signed_min(128), Int::all_ones(128));
        assert_eq!(min.div_signed(minus_one), None);
        assert_eq!(min.rem_signed(minus_one), Some(Int::zero(128)));
        assert_eq!(min.mul_high_signed(min), Int::new(128, 1 << 126));
        assert_eq!(minus_one.mul_high_unsigned(minus_one), Int::from_signed(128, -2));
        assert_eq!(minus_one.shift_left(Int::new(128, 128)), None);
    }
}
