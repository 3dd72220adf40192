//! `#name = ...` and `!name = ...`, and text that is carried along with its aliases expanded.

use rustc_hash::FxHashMap;

use super::{ParseResult, Parser};
use crate::ir::{Attr, AttrData};
use crate::text::is_identifier_part;

/// Aliases of aliases can stand for exponentially much text, which printing would have to write.
const MAX_EXPANDED_BYTES: usize = 1 << 26;

#[derive(Clone, Copy)]
struct Alias {
    /// A type is held in a type attribute.
    value: Attr,
    depth: usize,
    expanded_bytes: usize,
}

#[derive(Default)]
pub(super) struct Aliases<'a> {
    /// By name, with its `#` or `!`.
    defined: FxHashMap<&'a str, Alias>,
    /// The deepest nesting, and the text of the aliases used, since the last top-level item began.
    pub deepest: usize,
    pub expanded_bytes: usize,
    /// All text that was copied into opaque types and attributes in place of aliases.
    copied_bytes: usize,
}

impl<'a> Parser<'a> {
    /// The `#name` or `!name` that comes next.
    pub(super) fn peek_sigil_name(&self) -> &'a str {
        &self.rest()[..self.run_end(1, |byte| is_identifier_part(byte) || byte == b'-')]
    }

    pub(super) fn define_alias(&mut self) -> ParseResult<()> {
        let (start, name) = (self.position, self.peek_sigil_name());
        self.advance(name.len());
        self.expect("=")?;
        (self.aliases.deepest, self.aliases.expanded_bytes) = (0, 0);
        let value = if name.starts_with('!') {
            let ty = self.ty()?;
            self.ir.type_attr(ty)
        } else {
            self.attr()?
        };
        if self.aliases.expanded_bytes > MAX_EXPANDED_BYTES {
            return Err(self.error_at(start, "this alias expands to more than the limit of 64 MiB"));
        }
        let expanded_bytes = self.aliases.expanded_bytes + self.position - start;
        let alias = Alias { value, depth: self.aliases.deepest, expanded_bytes };
        match self.aliases.defined.insert(name, alias) {
            Some(_) => Err(self.error_at(start, format!("the alias '{name}' is defined twice"))),
            None => Ok(()),
        }
    }

    /// Reads the name that comes next if it is an alias, and not a dialect's type or attribute.
    pub(super) fn alias(&mut self) -> ParseResult<Option<Attr>> {
        let name = self.peek_sigil_name();
        if name.contains('.') || self.byte(name.len()) == b'<' {
            return Ok(None);
        }
        let undefined = || self.error(format!("the alias '{name}' is not defined"));
        let alias = *self.aliases.defined.get(name).ok_or_else(undefined)?;
        self.reach_depth(self.depth + alias.depth)?;
        self.aliases.expanded_bytes =
            self.aliases.expanded_bytes.saturating_add(alias.expanded_bytes);
        self.advance(name.len());
        Ok(Some(alias.value))
    }

    /// Reads a name of `length` bytes and the brackets right after it, as text.
    pub(super) fn opaque_text(&mut self, length: usize) -> ParseResult<Box<str>> {
        let is_location = self.peek("loc");
        let has_body = self.byte(length) == if is_location { b'(' } else { b'<' };
        let end = length + if has_body { self.bracketed_length(length)? } else { 0 };
        let (source, mut text, mut copied, mut at) = (self.rest(), String::new(), 0, length);
        while at < end {
            let token_end = match self.byte(at) {
                b'"' => at + self.string_length(at)?,
                b'#' | b'!' => self.run_end(at + 1, is_identifier_part),
                _ => at + 1,
            };
            let alias = source.get(at..token_end).and_then(|name| self.aliases.defined.get(name));
            if let Some(alias) = alias.filter(|_| self.byte(token_end) != b'<') {
                self.aliases.copied_bytes += alias.expanded_bytes;
                if self.aliases.copied_bytes > MAX_EXPANDED_BYTES + 64 * self.text.len() {
                    return Err(
                        self.error("aliases expand to more than 64 times the size of the file")
                    );
                }
                self.aliases.expanded_bytes += alias.expanded_bytes;
                text += &source[copied..at];
                text += &match self.ir.attr_data(alias.value) {
                    AttrData::Opaque(inner, _) if is_location && inner.starts_with("loc(") => {
                        inner["loc(".len()..inner.len() - 1].to_owned()
                    }
                    _ => self.ir.show_attr(alias.value),
                };
                copied = token_end;
            }
            at = token_end;
        }
        text += &source[copied..end];
        self.advance(end);
        Ok(text.into())
    }
}
