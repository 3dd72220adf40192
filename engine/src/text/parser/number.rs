//! Number literals.

use super::{ParseResult, Parser};
use crate::ir::Type;
use crate::num::{Float, FloatKind, Int, ScalarType, Signedness};

/// A number whose type is not known yet.
#[derive(Clone, Copy)]
pub(super) struct Literal<'a> {
    offset: usize,
    is_negative: bool,
    /// Without the sign.
    digits: &'a str,
}

impl Literal<'_> {
    pub fn has_point(self) -> bool {
        self.digits.contains('.')
    }

    fn magnitude(self) -> Option<u128> {
        match self.digits.strip_prefix("0x") {
            Some(hex) => u128::from_str_radix(hex, 16).ok(),
            None => self.digits.parse().ok(),
        }
    }

    pub fn text(self) -> String {
        format!("{}{}", if self.is_negative { "-" } else { "" }, self.digits)
    }
}

impl<'a> Parser<'a> {
    pub(super) fn literal(&mut self) -> ParseResult<Literal<'a>> {
        let (offset, is_negative) = (self.position, self.eat("-"));
        let digits_end = |start| self.run_end(start, |byte| byte.is_ascii_digit());
        let mut length = digits_end(0);
        if length == 0 {
            return Err(self.expected("a number"));
        } else if self.rest().starts_with("0x") && self.byte(2).is_ascii_hexdigit() {
            length = self.run_end(2, |byte| byte.is_ascii_hexdigit());
        } else if self.byte(length) == b'.' {
            length = digits_end(length + 1);
            let exponent = length + 1 + usize::from(matches!(self.byte(length + 1), b'+' | b'-'));
            if matches!(self.byte(length), b'e' | b'E') && self.byte(exponent).is_ascii_digit() {
                length = digits_end(exponent);
            }
        }
        let digits = &self.rest()[..length];
        self.advance(length);
        Ok(Literal { offset, is_negative, digits })
    }

    pub(super) fn literal_as_int(&self, literal: Literal, ty: ScalarType) -> ParseResult<Int> {
        let width = ty.width();
        let int = literal.magnitude().and_then(|magnitude| match (ty, literal.is_negative) {
            (ScalarType::Int(_, Signedness::Unsigned), true) => None,
            (_, true) => Int::fit_signed(width, 0i128.checked_sub_unsigned(magnitude)?),
            (ScalarType::Int(_, Signedness::Signed), false) => {
                Int::fit_signed(width, magnitude.try_into().ok()?)
            }
            (_, false) => Int::fit_unsigned(width, magnitude),
        });
        let invalid = || format!("{} is not a value of type '{ty}'", literal.text());
        int.ok_or_else(|| self.error_at(literal.offset, invalid()))
    }

    /// MLIR wants a point in a float; we also take a whole number, as a command line would give it.
    pub(super) fn literal_as_float(&self, literal: Literal, kind: FloatKind) -> ParseResult<Float> {
        let float = if literal.digits.starts_with("0x") {
            let bits = literal
                .magnitude()
                .filter(|bits| bits >> kind.width() == 0 && !literal.is_negative);
            bits.map(|bits| Float::from_bits(kind, bits as u64))
        } else {
            let sign = if literal.is_negative { -1.0 } else { 1.0 };
            literal.digits.parse().ok().map(|value: f64| Float::from_f64(kind, sign * value))
        };
        let invalid = || format!("{} is not a value of type '{}'", literal.text(), kind.name());
        float.ok_or_else(|| self.error_at(literal.offset, invalid()))
    }

    /// An integer of the given integer or index type. `true` and `false` count for one bit.
    pub fn int_of_type(&mut self, ty: Type) -> ParseResult<Int> {
        let Some(scalar) = ty.as_scalar().filter(|_| ty.int_width().is_some()) else {
            return Err(self.error(format!("'{}' is no integer type", self.ir.show_type(ty))));
        };
        if scalar.width() == 1 && (self.peek("true") || self.peek("false")) {
            return Ok(Int::from_bool(self.word()? == "true"));
        }
        let literal = self.literal()?;
        self.literal_as_int(literal, scalar)
    }

    /// An integer of 64 bits. Those above `i64::MAX` wrap.
    pub fn integer(&mut self) -> ParseResult<i64> {
        Ok(self.int_of_type(Type::I64)?.signed() as i64)
    }

    pub fn float(&mut self, kind: FloatKind) -> ParseResult<Float> {
        let literal = self.literal()?;
        self.literal_as_float(literal, kind)
    }
}
