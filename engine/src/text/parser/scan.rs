//! Tokens: punctuation, words, strings and lists.

use std::borrow::Cow;

use super::{ParseResult, Parser};
use crate::Diagnostic;
use crate::ir::{Attr, List};
use crate::text::{is_identifier_part, is_identifier_start};

impl<'a> Parser<'a> {
    /// The text from the next token on.
    #[inline]
    pub fn rest(&self) -> &'a str {
        &self.text[self.position..]
    }

    /// The byte `ahead` places past the start of the next token; 0 past the end.
    #[inline]
    pub fn byte(&self, ahead: usize) -> u8 {
        self.text.as_bytes().get(self.position + ahead).copied().unwrap_or(0)
    }

    pub(super) fn at_end(&self) -> bool {
        self.position == self.text.len()
    }

    pub(crate) fn expect_end(&self) -> ParseResult<()> {
        if self.at_end() { Ok(()) } else { Err(self.expected("nothing more")) }
    }

    /// Moves past `bytes` bytes, and the space and comments after them.
    #[inline]
    pub fn advance(&mut self, bytes: usize) {
        self.position += bytes;
        loop {
            match self.byte(0) {
                b' ' | b'\n' | b'\t' | b'\r' => self.position += 1,
                b'/' if self.byte(1) == b'/' => {
                    let rest = self.rest().as_bytes();
                    self.position += memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
                }
                _ => return,
            }
        }
    }

    /// The end of the run of bytes that pass `test`, which starts `start` bytes ahead.
    #[inline]
    pub(super) fn run_end(&self, start: usize, test: impl Fn(u8) -> bool) -> usize {
        let rest = self.text.as_bytes().get(self.position + start..).unwrap_or_default();
        start + rest.iter().position(|&byte| !test(byte)).unwrap_or(rest.len())
    }

    /// Whether `token`, punctuation or a whole word, comes next.
    #[inline]
    pub fn peek(&self, token: &str) -> bool {
        let token = token.as_bytes();
        self.byte(0) == token[0]
            && (token.len() == 1 || self.text.as_bytes()[self.position..].starts_with(token))
            && !(is_identifier_part(token[token.len() - 1])
                && is_identifier_part(self.byte(token.len())))
    }

    /// Moves past `token` if it comes next.
    #[inline]
    pub fn eat(&mut self, token: &str) -> bool {
        let found = self.peek(token);
        if found {
            self.advance(token.len());
        }
        found
    }

    #[inline]
    pub fn expect(&mut self, token: &str) -> ParseResult<()> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("'{token}'"))) }
    }

    /// An error that says what should have come next, and what did.
    #[cold]
    pub fn expected(&self, what: &str) -> Diagnostic {
        let found = match (self.peek_word(), self.rest().chars().next()) {
            (_, None) => "the end of the input".to_owned(),
            ("", Some(other)) if other.is_ascii_graphic() => format!("'{other}'"),
            ("", Some(other)) => format!("'{}' (U+{:04X})", other.escape_debug(), other as u32),
            (word, _) => format!("'{}'", &word[..word.len().min(40)]),
        };
        self.error(format!("expected {what}, but found {found}"))
    }

    /// The identifier that comes next; empty if there is none.
    #[inline]
    pub fn peek_word(&self) -> &'a str {
        let length =
            if is_identifier_start(self.byte(0)) { self.run_end(1, is_identifier_part) } else { 0 };
        &self.text[self.position..self.position + length]
    }

    pub fn word(&mut self) -> ParseResult<&'a str> {
        let word = self.peek_word();
        if word.is_empty() {
            return Err(self.expected("a name"));
        }
        self.advance(word.len());
        Ok(word)
    }

    /// The length of the string literal that starts `start` bytes ahead, quotes included.
    pub(super) fn string_length(&self, start: usize) -> ParseResult<usize> {
        let bytes = &self.text.as_bytes()[self.position + start..];
        let mut end = 1;
        loop {
            let found = bytes.get(end..).and_then(|rest| memchr::memchr3(b'"', b'\\', b'\n', rest));
            match found.map(|at| (bytes[end + at], end + at)) {
                Some((b'"', at)) => return Ok(at + 1),
                Some((b'\\', at)) => end = at + 2,
                _ => {
                    return Err(self.error_at(self.position + start, "this string is never closed"));
                }
            }
        }
    }

    /// A string literal, with its escapes resolved.
    pub fn string(&mut self) -> ParseResult<Vec<u8>> {
        if self.byte(0) != b'"' {
            return Err(self.expected("a string"));
        }
        let length = self.string_length(0)?;
        let mut rest = &self.rest().as_bytes()[1..length - 1];
        let mut bytes = Vec::with_capacity(rest.len());
        while let Some(at) = memchr::memchr(b'\\', rest) {
            bytes.extend_from_slice(&rest[..at]);
            let (byte, used) = match rest[at + 1..] {
                [b'n', ..] => (Some(b'\n'), 2),
                [b't', ..] => (Some(b'\t'), 2),
                [plain @ (b'"' | b'\\'), ..] => (Some(plain), 2),
                [high, low, ..] => (hex_byte(high, low), 3),
                _ => (None, 0),
            };
            bytes.push(byte.ok_or_else(|| self.error("this string has an unknown escape"))?);
            rest = &rest[at + used..];
        }
        bytes.extend_from_slice(rest);
        self.advance(length);
        Ok(bytes)
    }

    /// An identifier, or a string literal that is valid text.
    pub(super) fn word_or_string(&mut self) -> ParseResult<Cow<'a, str>> {
        if self.byte(0) != b'"' {
            return self.word().map(Cow::Borrowed);
        }
        let (start, length) = (self.position, self.run_end(1, is_identifier_part));
        if length > 1 && self.byte(length) == b'"' {
            let plain = &self.rest()[1..length];
            self.advance(length + 1);
            return Ok(plain.into());
        }
        let text =
            String::from_utf8(self.string()?).ok().filter(|text| !text.is_empty()).map(Cow::Owned);
        text.ok_or_else(|| self.error_at(start, "a name must be UTF-8 text, and not empty"))
    }

    /// `@name`, as a string attribute.
    pub fn symbol_name(&mut self) -> ParseResult<Attr> {
        self.expect("@")?;
        let name = if self.byte(0) == b'"' { self.string()? } else { self.word()?.into() };
        Ok(self.ir.string_attr(name))
    }

    /// One or more items with commas between them.
    #[inline]
    pub fn separated<T>(
        &mut self,
        mut item: impl FnMut(&mut Self) -> ParseResult<T>,
    ) -> ParseResult<List<T>> {
        let mut items = List::new();
        loop {
            items.push(item(self)?);
            if !self.eat(",") {
                return Ok(items);
            }
        }
    }

    /// Any number of items with commas between them, inside `open` and `close`.
    #[inline]
    pub fn delimited<T>(
        &mut self,
        open: &str,
        close: &str,
        item: impl FnMut(&mut Self) -> ParseResult<T>,
    ) -> ParseResult<List<T>> {
        self.expect(open)?;
        let items = if self.peek(close) { List::new() } else { self.separated(item)? };
        self.expect(close).map(|()| items)
    }

    /// The length of the bracketed text that starts `start` bytes ahead.
    pub(super) fn bracketed_length(&self, start: usize) -> ParseResult<usize> {
        let (mut closers, mut end) = (smallvec::SmallVec::<[u8; 16]>::new(), start);
        loop {
            match self.byte(end) {
                b'"' => end += self.string_length(end)? - 1,
                // Arrows, and the comparisons of an `affine_set`, close and open nothing.
                b'-' if self.byte(end + 1) == b'>' => end += 1,
                b'>' | b'<' if self.byte(end + 1) == b'=' && closers.last() == Some(&b')') => {}
                b'(' => closers.push(b')'),
                open @ (b'<' | b'[' | b'{') => closers.push(open + 2),
                close @ (b')' | b'>' | b']' | b'}') if closers.pop() != Some(close) => {
                    return Err(self.error_at(self.position + end, "this bracket has no partner"));
                }
                0 if self.position + end >= self.text.len() => {
                    return Err(
                        self.error_at(self.position + start, "this bracket is never closed")
                    );
                }
                _ => {}
            }
            end += 1;
            if closers.is_empty() {
                return Ok(end - start);
            }
        }
    }
}

pub(super) fn hex_byte(high: u8, low: u8) -> Option<u8> {
    let digit = |byte| char::from(byte).to_digit(16);
    Some((digit(high)? << 4 | digit(low)?) as u8)
}
