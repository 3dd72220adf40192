//! Attributes and attribute dictionaries.

use std::borrow::Cow;

use super::{ParseResult, Parser};
use crate::define::{AttrKind, EnumDef};
use crate::did_you_mean;
use crate::ir::{Attr, AttrData, List, OpState, Type};
use crate::num::ScalarType;

/// Builtin attributes that are carried along as text.
const OPAQUE_ATTRS: [&str; 5] = ["loc", "affine_set", "strided", "sparse", "dense_resource"];

impl<'a> Parser<'a> {
    pub fn attr(&mut self) -> ParseResult<Attr> {
        self.attr_of_type(None)
    }

    /// An attribute; a number or `dense<...>` that has no type after it gets `implied`.
    pub fn attr_of_type(&mut self, implied: Option<Type>) -> ParseResult<Attr> {
        self.nested(|parser| {
            let data = match parser.byte(0) {
                b'-' | b'0'..=b'9' => parser.number(implied)?,
                b'"' => parser.string_attr()?,
                b'@' => parser.symbol_reference()?,
                b'[' => AttrData::Array(parser.delimited("[", "]", Self::attr)?),
                b'{' => return parser.dictionary(),
                b'#' => return parser.dialect_attr(),
                _ => return parser.keyword_attr(implied),
            };
            Ok(parser.ir.intern_attr(data))
        })
    }

    fn keyword_attr(&mut self, implied: Option<Type>) -> ParseResult<Attr> {
        let word = self.peek_word();
        let data = match word {
            "true" | "false" => AttrData::Int(Type::I1, self.int_of_type(Type::I1)?),
            "unit" => self.word().map(|_| AttrData::Unit)?,
            "dense" => return self.dense(implied),
            "array" => self.dense_array()?,
            "affine_map" => AttrData::AffineMap(Box::new(self.affine_map()?)),
            "distinct" => {
                let numbered = word.len() + self.bracketed_length(word.len())?;
                AttrData::Opaque(self.opaque_text(numbered)?, None)
            }
            "loc" => AttrData::Opaque(self.opaque_text(word.len())?, None),
            _ if OPAQUE_ATTRS.contains(&word) => self.opaque_attr(word.len())?,
            _ if self.at_type() => AttrData::Type(self.ty()?),
            _ => return Err(self.expected("an attribute")),
        };
        Ok(self.ir.intern_attr(data))
    }

    /// `: TYPE` if that comes next.
    pub(super) fn colon_type(&mut self) -> ParseResult<Option<Type>> {
        if self.eat(":") { self.ty().map(Some) } else { Ok(None) }
    }

    fn opaque_attr(&mut self, name_length: usize) -> ParseResult<AttrData> {
        Ok(AttrData::Opaque(self.opaque_text(name_length)?, self.colon_type()?))
    }

    fn number(&mut self, implied: Option<Type>) -> ParseResult<AttrData> {
        let literal = self.literal()?;
        let default = if literal.has_point() { Type::F64 } else { Type::I64 };
        let ty = self.colon_type()?.or(implied).unwrap_or(default);
        Ok(match ty.as_scalar() {
            Some(ScalarType::Float(kind)) => AttrData::Float(self.literal_as_float(literal, kind)?),
            Some(scalar) => AttrData::Int(ty, self.literal_as_int(literal, scalar)?),
            None => AttrData::Opaque(literal.text().into(), Some(ty)),
        })
    }

    fn string_attr(&mut self) -> ParseResult<AttrData> {
        let quoted = &self.rest()[..self.string_length(0)?];
        let bytes = self.string()?;
        Ok(match self.colon_type()? {
            Some(ty) => AttrData::Opaque(quoted.into(), Some(ty)),
            None => AttrData::String(bytes.into()),
        })
    }

    fn symbol_reference(&mut self) -> ParseResult<AttrData> {
        let mut path = List::from_slice(&[self.symbol_name()?]);
        while self.eat("::") {
            path.push(self.symbol_name()?);
        }
        Ok(AttrData::Symbol(path))
    }

    fn dialect_attr(&mut self) -> ParseResult<Attr> {
        if let Some(attr) = self.alias()? {
            return Ok(attr);
        }
        let (start, name) = (self.position, self.peek_sigil_name());
        self.advance(name.len());
        if let Some(syntax) = self.find_syntax(&name[1..], |dialect| dialect.attrs) {
            let parameters = (syntax.parse)(self)?;
            return Ok(self.ir.custom_attr(syntax, &parameters));
        }
        if self.eat("<") {
            let mnemonic = self.peek_word();
            let is_named = |def: &&&EnumDef| {
                def.name == &name[1..] || def.name.split_once(' ') == Some((&name[1..], mnemonic))
            };
            if let Some(def) = self.registry.dialects().iter().flat_map(|d| d.enums).find(is_named)
            {
                self.advance(if def.name.contains(' ') { mnemonic.len() } else { 0 });
                let value = self.enum_words(def)?;
                return self.expect(">").map(|()| self.ir.enum_attr(def, value));
            }
        }
        self.position = start;
        let data = self.opaque_attr(name.len())?;
        Ok(self.ir.intern_attr(data))
    }

    /// A case of `def`, or its flags with commas between them.
    pub fn enum_words(&mut self, def: &'static EnumDef) -> ParseResult<u32> {
        let word = |parser: &mut Self| {
            let word = parser.peek_word();
            let value = match def.cases.iter().position(|case| *case == word) {
                Some(index) if def.is_flags => 1 << index,
                Some(index) => index as u32,
                None if def.is_flags && word == "none" => 0,
                None if def.all == Some(word) => def.limit() - 1,
                None => {
                    let mut error = parser.expected(&format!("one of {}", def.cases.join(", ")));
                    error.message =
                        format!("{error}{}", did_you_mean(word, def.cases.iter().copied())).into();
                    return Err(error);
                }
            };
            parser.advance(word.len());
            Ok(value)
        };
        if def.is_flags {
            Ok(self.separated(word)?.iter().fold(0, |all, flag| all | flag))
        } else {
            word(self)
        }
    }

    /// An attribute in the short spelling of its kind.
    pub fn attr_of_kind(&mut self, kind: AttrKind) -> ParseResult<Attr> {
        let data = match kind {
            AttrKind::Unit => AttrData::Unit,
            AttrKind::Int(ty) => AttrData::Int(ty, self.int_of_type(ty)?),
            AttrKind::String => AttrData::String(self.string()?.into()),
            AttrKind::Symbol => self.symbol_reference()?,
            AttrKind::DenseArray(ty) => {
                let values = self.delimited("[", "]", |parser| parser.array_element(ty))?;
                AttrData::DenseArray(ty, values[..].into())
            }
            AttrKind::Enum(def) if self.byte(0) != b'#' => {
                let is_bracketed = def.is_flags && self.eat("<");
                let value = self.enum_words(def)?;
                if is_bracketed {
                    self.expect(">")?;
                }
                return Ok(self.ir.enum_attr(def, value));
            }
            AttrKind::Spelled(parse, _) => return parse(self),
            _ => return self.attr(),
        };
        Ok(self.ir.intern_attr(data))
    }

    /// `{name = value, flag}`: each name with its value.
    fn entries(&mut self) -> ParseResult<List<(Cow<'a, str>, Attr)>> {
        let start = self.position;
        let mut entries = self.delimited("{", "}", |parser| {
            let name = parser.word_or_string()?;
            Ok((name, if parser.eat("=") { parser.attr()? } else { parser.ir.unit_attr() }))
        })?;
        entries.sort_unstable();
        match entries.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            Some(pair) => {
                Err(self.error_at(start, format!("the attribute '{}' is given twice", pair[0].0)))
            }
            None => Ok(entries),
        }
    }

    /// `{name = value, ...}`.
    pub fn dictionary(&mut self) -> ParseResult<Attr> {
        let entries = self.entries()?.into_iter();
        Ok(self
            .ir
            .dict_attr(entries.map(|(name, value)| (self.ir.string_attr(&*name), value)).collect()))
    }

    /// Adds `{name = value, ...}` to an op, if that comes next.
    #[inline]
    pub fn attr_dict(&mut self, state: &mut OpState) -> ParseResult<()> {
        if self.peek("{") && !self.peek("{-#") { self.add_entries(state) } else { Ok(()) }
    }

    fn add_entries(&mut self, state: &mut OpState) -> ParseResult<()> {
        let had_others = !state.other_attrs.is_empty();
        for (name, value) in self.entries()? {
            match state.def.attr_index(&name) {
                Some(index) => state.properties[index] = Some(value),
                None if had_others => state.set_attr(name.into_owned(), Some(value)),
                None => state.other_attrs.push((name.into_owned().into(), value)),
            }
        }
        Ok(())
    }

    /// Adds `attributes {name = value, ...}` to an op, if that comes next.
    pub fn keyword_attr_dict(&mut self, state: &mut OpState) -> ParseResult<()> {
        if self.eat("attributes") { self.add_entries(state) } else { Ok(()) }
    }
}
