//! Attributes and attribute dictionaries.

use super::Printer;
use crate::define::{AttrKind, EnumDef};
use crate::ir::{Attr, AttrData, Op, Type};
use crate::num::{Float, Int, ScalarType};
use crate::text::{is_identifier_part, is_identifier_start};

impl Printer<'_> {
    pub fn attr(&mut self, attr: Attr) -> &mut Self {
        let context = self.context;
        match context.attr_data(attr) {
            AttrData::Unit => self.text("unit"),
            AttrData::Int(Type::I1, value) => self.int(Type::I1, *value),
            AttrData::Int(ty, value) => self.int(*ty, *value).text(" : ").ty(*ty),
            AttrData::Float(value) => {
                self.text(&value.to_scientific()).text(" : ").text(value.kind().name())
            }
            AttrData::String(bytes) => self.string(bytes),
            AttrData::Symbol(path) => {
                self.symbol_name(path[0]);
                path[1..].iter().fold(self, |printer, &name| printer.text("::").symbol_name(name))
            }
            AttrData::Type(ty) => self.ty(*ty),
            AttrData::Array(items) => {
                self.text("[").separated(items, |p, &item| p.array_item(item)).text("]")
            }
            AttrData::Dict(entries) => self.entries(
                entries.iter().filter_map(|&(name, value)| Some((context.as_str(name)?, value))),
            ),
            AttrData::Dense(ty, words) => {
                let shape =
                    if words.len() > 1 { context.shape(*ty).unwrap_or_default() } else { &[] };
                self.text("dense<")
                    .elements(context.element_type(*ty), shape, words)
                    .text("> : ")
                    .ty(*ty)
            }
            AttrData::DenseArray(ty, values) => {
                self.text("array<").ty(*ty).text(if values.is_empty() { "" } else { ": " });
                self.array_elements(*ty, values).text(">")
            }
            AttrData::AffineMap(map) => self.text("affine_map<").display(map).text(">"),
            AttrData::Enum(def, value) => {
                match def.name.split_once(' ') {
                    Some((dialect, mnemonic)) => {
                        self.display(format_args!("#{dialect}<{mnemonic} "))
                    }
                    None => self.text("#").text(def.name).text("<"),
                };
                self.enum_words(def, *value).text(">")
            }
            AttrData::Custom(syntax, parameters) => {
                (syntax.print)(self.text("#").text(syntax.name), parameters);
                self
            }
            AttrData::Opaque(text, None) => self.text(text),
            AttrData::Opaque(text, Some(ty)) => self.text(text).text(" : ").ty(*ty),
        }
    }

    /// In an array, `i64` goes without saying.
    fn array_item(&mut self, attr: Attr) -> &mut Self {
        match self.context.attr_data(attr) {
            AttrData::Int(Type::I64, value) => self.int(Type::I64, *value),
            _ => self.attr(attr),
        }
    }

    /// An integer as a value of `ty`, without the type.
    pub fn int(&mut self, ty: Type, value: Int) -> &mut Self {
        match ty.as_scalar() {
            Some(ScalarType::BOOL) => self.text(if value.is_zero() { "false" } else { "true" }),
            Some(scalar) if scalar.is_unsigned() => self.number(value.unsigned()),
            _ => self.number(value.signed()),
        }
    }

    fn element(&mut self, ty: Type, word: u64) -> &mut Self {
        match ty.float_kind() {
            Some(kind) => self.text(&Float::from_bits(kind, word).to_scientific()),
            None => self.int(ty, Int::new(ty.int_width().unwrap_or(64), word.into())),
        }
    }

    fn elements(&mut self, ty: Type, shape: &[i64], words: &[u64]) -> &mut Self {
        match (shape.split_first(), words) {
            (_, []) => self,
            (None, [word, ..]) => self.element(ty, *word),
            (Some((&size, inner)), _) => {
                let rows = words.chunks((words.len() / size as usize).max(1));
                self.text("[").separated(rows, |p, row| p.elements(ty, inner, row)).text("]")
            }
        }
    }

    fn array_elements(&mut self, ty: Type, values: &[i64]) -> &mut Self {
        self.separated(values, |printer, &value| printer.element(ty, value as u64))
    }

    /// A string literal.
    pub fn string(&mut self, bytes: &[u8]) -> &mut Self {
        self.out.push('"');
        let is_plain = |&byte: &u8| matches!(byte, b' '..=b'~') && byte != b'"' && byte != b'\\';
        if let Some(plain) = str::from_utf8(bytes).ok().filter(|_| bytes.iter().all(is_plain)) {
            return self.text(plain).text("\"");
        }
        for &byte in bytes {
            match byte {
                b'\\' => self.out.push_str("\\\\"),
                b' '..=b'~' if byte != b'"' => self.out.push(byte.into()),
                _ => _ = self.display(format_args!("\\{byte:02X}")),
            }
        }
        self.text("\"")
    }

    fn word_or_string(&mut self, name: &[u8]) -> &mut Self {
        let is_word = name.first().is_some_and(|&first| is_identifier_start(first))
            && name.iter().all(|&byte| is_identifier_part(byte));
        match str::from_utf8(name) {
            Ok(word) if is_word => self.text(word),
            _ => self.string(name),
        }
    }

    /// `@name`, for a string attribute.
    pub fn symbol_name(&mut self, name: Attr) -> &mut Self {
        let name = self.context.as_bytes(name).unwrap_or_default();
        self.text("@").word_or_string(name)
    }

    /// A case of `def`, or its flags with commas between them.
    pub fn enum_words(&mut self, def: &EnumDef, value: u32) -> &mut Self {
        match def.all {
            _ if !def.is_flags => self.text(def.cases[value as usize]),
            _ if value == 0 => self.text("none"),
            Some(all) if value == def.limit() - 1 => self.text(all),
            _ => {
                let set = def.cases.iter().enumerate().filter(|(bit, _)| value >> bit & 1 != 0);
                self.separated(set, |printer, (_, flag)| printer.text(flag))
            }
        }
    }

    /// An attribute in the short spelling of its kind.
    pub fn attr_of_kind(&mut self, kind: AttrKind, attr: Attr) -> &mut Self {
        let context = self.context;
        match (kind, context.attr_data(attr)) {
            (AttrKind::Unit, _) => self,
            (AttrKind::Int(_), AttrData::Int(ty, value)) => self.int(*ty, *value),
            (AttrKind::DenseArray(_), AttrData::DenseArray(ty, values)) => {
                self.text("[").array_elements(*ty, values).text("]")
            }
            (AttrKind::Enum(def), _) if kind.accepts(context, attr) => {
                let (open, close) = if def.is_flags { ("<", ">") } else { ("", "") };
                self.text(open).enum_words(def, context.as_enum(attr).unwrap_or(0)).text(close)
            }
            (AttrKind::Spelled(_, print), _) => {
                print(self, attr);
                self
            }
            _ => self.attr(attr),
        }
    }

    /// `{name = value, flag}`.
    pub fn entries<'n>(&mut self, entries: impl IntoIterator<Item = (&'n str, Attr)>) -> &mut Self {
        self.text("{").separated(entries, |printer, (name, value)| {
            printer.word_or_string(name.as_bytes());
            let is_unit = *printer.context.attr_data(value) == AttrData::Unit;
            if is_unit { printer } else { printer.text(" = ").attr(value) }
        });
        self.text("}")
    }

    /// `prefix`, the entries in order of name, and `suffix`; nothing if there are no entries.
    pub(super) fn sorted_entries(
        &mut self,
        prefix: &str,
        mut entries: Vec<(&str, Attr)>,
        suffix: &str,
    ) -> &mut Self {
        entries.sort_unstable();
        if entries.is_empty() { self } else { self.text(prefix).entries(entries).text(suffix) }
    }

    /// ` {name = value, ...}` with the attributes of `op` that are not in `shown`, if it has any.
    #[inline]
    pub fn attr_dict(&mut self, op: Op, shown: &[&str]) -> &mut Self {
        self.remaining_attrs(" ", op, shown)
    }

    /// As [`Self::attr_dict`], after the keyword `attributes`.
    pub fn keyword_attr_dict(&mut self, op: Op, shown: &[&str]) -> &mut Self {
        self.remaining_attrs(" attributes ", op, shown)
    }

    fn remaining_attrs(&mut self, prefix: &str, op: Op, shown: &[&str]) -> &mut Self {
        let remaining = self.ir().attrs(op).filter(|(name, _)| !shown.contains(name));
        self.sorted_entries(prefix, remaining.collect(), "")
    }
}
