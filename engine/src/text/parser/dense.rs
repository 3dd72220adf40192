//! `dense<...>` and `array<...>`.

use super::scan::hex_byte;
use super::{ParseResult, Parser};
use crate::ir::{Attr, AttrData, Shape, Type};
use crate::num::ScalarType;

/// The element types whose values fit a word. Constants of others are carried along as text.
fn word_type(ty: Type) -> Option<ScalarType> {
    ty.as_scalar().filter(|scalar| scalar.width() <= 64)
}

impl Parser<'_> {
    pub(super) fn dense(&mut self, implied: Option<Type>) -> ParseResult<Attr> {
        // The type comes last but decides how to read the elements, so they are passed twice.
        let start = self.position;
        self.expect("dense")?;
        let open = self.position;
        if !self.peek("<") {
            return Err(self.expected("'<'"));
        }
        let length = self.bracketed_length(0)?;
        self.advance(length);
        let ty = self.colon_type()?.or(implied).ok_or_else(|| self.expected("':' and a type"))?;
        let Some(element) = word_type(self.ir.element_type(ty)) else {
            let text = format!("dense{}", &self.text[open..open + length]);
            return Ok(self.ir.intern_attr(AttrData::Opaque(text.into(), Some(ty))));
        };
        let Some((shape, count)) =
            self.ir.static_shape(ty).map(Shape::from).zip(self.ir.element_count(ty))
        else {
            return Err(self.error_at(start, "a dense constant needs a type with a static shape"));
        };
        let end = std::mem::replace(&mut self.position, open);
        self.expect("<")?;
        let mut words = Vec::new();
        match self.byte(0) {
            b'>' if count == 0 => {}
            b'"' => words = self.hex_elements(element, count)?,
            b'[' => self.nested_elements(element, &shape, &mut words)?,
            _ => words.push(self.element(element)?),
        }
        self.expect(">")?;
        self.position = end;
        Ok(self.ir.dense_attr(ty, &words))
    }

    fn element(&mut self, ty: ScalarType) -> ParseResult<u64> {
        match ty {
            ScalarType::Float(kind) => Ok(self.float(kind)?.bits()),
            _ => Ok(self.int_of_type(Type::scalar(ty))?.unsigned() as u64),
        }
    }

    fn nested_elements(
        &mut self,
        ty: ScalarType,
        shape: &[i64],
        words: &mut Vec<u64>,
    ) -> ParseResult<()> {
        let Some((&size, inner)) = shape.split_first() else {
            return self.element(ty).map(|word| words.push(word));
        };
        let start = self.position;
        let count =
            self.delimited("[", "]", |parser| parser.nested_elements(ty, inner, words))?.len();
        if count as i64 != size {
            return Err(self.error_at(
                start,
                format!("this list has {count} items, but the type wants {size}"),
            ));
        }
        Ok(())
    }

    /// `"0x..."`: the little-endian bytes of one element or of all.
    fn hex_elements(&mut self, ty: ScalarType, count: u64) -> ParseResult<Vec<u64>> {
        let (start, text) = (self.position, self.string()?);
        let digits = text.strip_prefix(b"0x").filter(|digits| digits.len() % 2 == 0);
        let bytes: Vec<u8> = digits
            .and_then(|digits| digits.chunks(2).map(|pair| hex_byte(pair[0], pair[1])).collect())
            .ok_or_else(|| self.error_at(start, "expected '0x' and pairs of hex digits"))?;
        let (size, length) = (u64::from(ty.width().div_ceil(8)), bytes.len() as u64);
        // MLIR packs booleans eight to a byte up to version 22.
        if ty.width() == 1 && length == count.div_ceil(8) {
            return Ok((0..count as usize)
                .map(|i| u64::from(bytes[i / 8] >> (i % 8) & 1))
                .collect());
        }
        if length != size && length != count.saturating_mul(size) {
            return Err(self
                .error_at(start, format!("{length} bytes do not make {count} values of '{ty}'")));
        }
        let word =
            |bytes: &[u8]| bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
        let mask = u64::MAX >> (64 - ty.width());
        Ok(bytes.chunks(size as usize).map(|bytes| word(bytes) & mask).collect())
    }

    pub(super) fn array_element(&mut self, ty: Type) -> ParseResult<i64> {
        match word_type(ty) {
            Some(ScalarType::Float(kind)) => Ok(self.float(kind)?.bits() as i64),
            Some(ScalarType::BOOL) => Ok(self.int_of_type(ty)?.unsigned() as i64),
            Some(_) => Ok(self.int_of_type(ty)?.signed() as i64),
            None => Err(self.error("a dense array holds integers or floats of at most 64 bits")),
        }
    }

    pub(super) fn dense_array(&mut self) -> ParseResult<AttrData> {
        self.expect("array")?;
        self.expect("<")?;
        let ty = self.ty()?;
        let values = if self.eat(":") {
            self.separated(|parser| parser.array_element(ty))?
        } else {
            Shape::new()
        };
        self.expect(">").map(|()| AttrData::DenseArray(ty, values[..].into()))
    }
}
