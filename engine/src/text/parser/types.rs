//! Types.

use super::{ParseResult, Parser};
use crate::define::Syntax;
use crate::ir::{DYNAMIC, List, Shape, Type, TypeData};
use crate::num::{FloatKind, Int, ScalarType, Signedness};

/// Builtin types that are carried along as text, besides wide integers and other float formats.
const OPAQUE_TYPES: [&str; 6] = ["none", "memref", "complex", "tf32", "f80", "f128"];

/// The types of the inputs and of the results.
pub(super) type Signature = (List<Type>, List<Type>);

/// The width and signedness that a word such as `si8` names.
fn integer_type(word: &str) -> Option<(u32, Signedness)> {
    let (sign, digits) = match word.as_bytes() {
        [b'i', ..] => (Signedness::Signless, &word[1..]),
        [b's', b'i', ..] => (Signedness::Signed, &word[2..]),
        [b'u', b'i', ..] => (Signedness::Unsigned, &word[2..]),
        _ => return None,
    };
    Some((digits.parse().ok()?, sign))
}

#[inline]
fn scalar_type(word: &str) -> Option<Type> {
    match integer_type(word) {
        Some((width @ 1..=Int::MAX_WIDTH, sign)) => {
            Some(Type::scalar(ScalarType::Int(width as u8, sign)))
        }
        _ if word == "index" => Some(Type::INDEX),
        _ => FloatKind::ALL.into_iter().find(|kind| kind.name() == word).map(Type::float),
    }
}

fn is_opaque_type(word: &str) -> bool {
    let is_small_float = ["f4E", "f6E", "f8E"].iter().any(|prefix| word.starts_with(prefix));
    OPAQUE_TYPES.contains(&word) || is_small_float || integer_type(word).is_some()
}

impl Parser<'_> {
    /// Whether a type comes next.
    pub fn at_type(&self) -> bool {
        let word = self.peek_word();
        matches!(self.byte(0), b'!' | b'(')
            || matches!(word, "tensor" | "vector" | "tuple")
            || scalar_type(word).is_some()
            || is_opaque_type(word)
    }

    #[inline]
    pub fn ty(&mut self) -> ParseResult<Type> {
        if self.text.as_bytes()[self.position..].starts_with(b"tensor<") {
            return self.nested(Self::remembered_tensor_type);
        }
        let word = self.peek_word();
        match scalar_type(word) {
            Some(ty) => {
                self.advance(word.len());
                Ok(ty)
            }
            None => self.nested(|parser| parser.compound_type(word)),
        }
    }

    fn remembered_tensor_type(&mut self) -> ParseResult<Type> {
        let rest = self.rest().as_bytes();
        let length = memchr::memchr(b'>', &rest[..rest.len().min(64)]).unwrap_or(0);
        if let Some(&ty) = self.plain_tensors.get(&rest[..length]) {
            self.advance(length + 1);
            return Ok(ty);
        }
        let ty = self.compound_type("tensor")?;
        let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"?*".contains(byte);
        if rest.get("tensor<".len()..length).is_some_and(|inner| inner.iter().all(is_plain)) {
            self.plain_tensors.insert(&rest[..length], ty);
        }
        Ok(ty)
    }

    fn compound_type(&mut self, word: &str) -> ParseResult<Type> {
        let data = match word {
            "tensor" => self.tensor_type()?,
            "vector" => self.vector_type()?,
            "tuple" => {
                self.advance(word.len());
                TypeData::Tuple(self.delimited("<", ">", Self::ty)?)
            }
            _ if is_opaque_type(word) => TypeData::Opaque(self.opaque_text(word.len())?),
            _ if self.peek("(") => {
                let (inputs, results) = self.function_type()?;
                TypeData::Function { inputs, results }
            }
            _ if self.peek("!") => {
                if let Some(ty) = self.alias()?.and_then(|alias| self.ir.as_type(alias)) {
                    return Ok(ty);
                }
                let name = self.peek_sigil_name();
                match self.find_syntax(&name[1..], |dialect| dialect.types) {
                    Some(syntax) => {
                        self.advance(name.len());
                        TypeData::Custom(syntax, (syntax.parse)(self)?)
                    }
                    None => TypeData::Opaque(self.opaque_text(name.len())?),
                }
            }
            _ => return Err(self.expected("a type")),
        };
        Ok(self.ir.intern_type(data))
    }

    pub(super) fn find_syntax(
        &self,
        name: &str,
        list: fn(&crate::Dialect) -> &'static [&'static Syntax],
    ) -> Option<&'static Syntax> {
        let mut all = self.registry.dialects().iter().flat_map(|dialect| list(dialect));
        all.find(|syntax| syntax.name == name).copied()
    }

    fn tensor_type(&mut self) -> ParseResult<TypeData> {
        self.expect("tensor")?;
        self.expect("<")?;
        let shape = if self.eat("*") {
            self.dimension_separator().map(|()| None)?
        } else {
            Some(self.dimensions()?)
        };
        let element = self.ty()?;
        let encoding = if self.eat(",") { Some(self.attr()?) } else { None };
        self.expect(">").map(|()| TypeData::Tensor { shape, element, encoding })
    }

    fn vector_type(&mut self) -> ParseResult<TypeData> {
        let start = self.position;
        self.expect("vector")?;
        self.expect("<")?;
        let shape = self.dimensions()?;
        if self.peek("[") {
            self.position = start;
            return self.opaque_text("vector".len()).map(TypeData::Opaque);
        }
        let element = self.ty()?;
        self.expect(">").map(|()| TypeData::Vector { shape, element })
    }

    /// A size or `?`, if one comes next.
    pub fn dimension(&mut self) -> ParseResult<Option<i64>> {
        if self.eat("?") {
            return Ok(Some(DYNAMIC));
        }
        let length = self.run_end(0, |byte| byte.is_ascii_digit());
        if length == 0 {
            return Ok(None);
        }
        let size =
            self.rest()[..length].parse().map_err(|_| self.error("this size is too large"))?;
        self.advance(length);
        Ok(Some(size))
    }

    /// The `x` after a dimension.
    pub fn dimension_separator(&mut self) -> ParseResult<()> {
        if self.byte(0) != b'x' {
            return Err(self.expected("'x'"));
        }
        self.advance(1);
        Ok(())
    }

    /// The `2x?x` of a shaped type.
    fn dimensions(&mut self) -> ParseResult<Shape> {
        let mut shape = Shape::new();
        while let Some(size) = self.dimension()? {
            shape.push(size);
            // The rank is how deep a constant of this type nests.
            self.reach_depth(shape.len())?;
            self.dimension_separator()?;
        }
        Ok(shape)
    }

    /// One or more types with commas between them.
    pub fn types(&mut self) -> ParseResult<List<Type>> {
        self.separated(Self::ty)
    }

    /// One type, or any number in parentheses.
    pub fn result_types(&mut self) -> ParseResult<List<Type>> {
        if self.peek("(") {
            self.delimited("(", ")", Self::ty)
        } else {
            Ok(List::from_slice(&[self.ty()?]))
        }
    }

    /// `-> TYPES` if that comes next.
    pub fn arrow_types(&mut self) -> ParseResult<List<Type>> {
        if self.eat("->") { self.result_types() } else { Ok(List::new()) }
    }

    /// As [`Self::function_type`]. Most lines of a program end in one of a few signatures.
    pub(super) fn remembered_signature(&mut self) -> ParseResult<Signature> {
        let (start, rest) = (self.position, self.rest().as_bytes());
        let length = memchr::memchr(b'\n', &rest[..rest.len().min(256)]).unwrap_or(0);
        let key = (self.depth, &rest[..length]);
        if let Some((inputs, results)) = self.signatures.get(&key) {
            let signature = (List::from_slice(inputs), List::from_slice(results));
            self.advance(length);
            return Ok(signature);
        }
        let signature = self.function_type()?;
        if rest[..self.position - start].trim_ascii_end() == key.1.trim_ascii_end()
            && !key.1.contains(&b'/')
        {
            self.signatures.insert(key, signature.clone());
        }
        Ok(signature)
    }

    /// `(INPUTS) -> RESULTS`.
    pub fn function_type(&mut self) -> ParseResult<(List<Type>, List<Type>)> {
        let inputs = self.delimited("(", ")", Self::ty)?;
        self.expect("->")?;
        Ok((inputs, self.result_types()?))
    }
}
