//! MLIR's text format, generic and custom.

mod format;
mod parser;
mod printer;

use std::ops::Range;

pub use format::Format;
pub use parser::{Argument, MAX_NESTING, Name, ParseOptions, ParseResult, Parser};
pub use printer::{PrintOptions, Printer, RegionStyle};

use crate::ir::{Attr, Context, Ir, Type};
use crate::{Diagnostic, Registry};

/// The line that separates the modules of a file.
pub const SPLIT_MARKER: &str = "// -----";

/// Reads a module, without verifying it.
pub fn parse(registry: &Registry, source: &str) -> Result<Ir, Diagnostic> {
    parse_with(registry, source, 0..source.len(), &ParseOptions::default())
}

/// Reads a module from a part of `source`. Offsets count from the start of all of it.
pub fn parse_with(
    registry: &Registry,
    source: &str,
    part: Range<usize>,
    options: &ParseOptions,
) -> Result<Ir, Diagnostic> {
    let mut parser = Parser::new(registry, source, part, options)?;
    parser.module().map(|()| parser.ir)
}

/// Reads a module of functions, and hands those to `take` in modules of a few each. Gives what is
/// left of it; `None` for an error, or if it holds anything but functions.
pub(crate) fn parse_in_pieces<'a>(
    registry: &'a Registry,
    source: &'a str,
    part: Range<usize>,
    options: &'a ParseOptions,
    take: parser::TakePiece<'a>,
) -> Option<Ir> {
    Parser::new(registry, source, part, options).ok()?.module_in_pieces(take)
}

/// Reads one attribute into `context`. A number or `dense<...>` with no type gets `implied`.
pub fn parse_attr(
    registry: &Registry,
    context: &Context,
    source: &str,
    implied: Option<Type>,
) -> Result<Attr, Diagnostic> {
    let options = ParseOptions { context: Some(context.clone()), ..ParseOptions::default() };
    let mut parser = Parser::new(registry, source, 0..source.len(), &options)?;
    let attr = parser.attr_of_type(implied)?;
    parser.expect_end().map(|()| attr)
}

/// The parts of `source` between lines that are [`SPLIT_MARKER`].
pub fn split(source: &str) -> Vec<Range<usize>> {
    let (mut parts, mut start) = (Vec::new(), 0);
    for at in memchr::memmem::find_iter(source.as_bytes(), SPLIT_MARKER) {
        let end = at + SPLIT_MARKER.len();
        // A longer rule, or a banner such as `// -----// IR Dump`, is only a comment.
        if source[end..].chars().next().is_none_or(char::is_whitespace) {
            parts.push(start..at);
            start = at;
        }
    }
    parts.push(start..source.len());
    parts
}

fn is_identifier_start(byte: u8) -> bool {
    byte.is_ascii_alphabetic() || byte == b'_'
}

#[inline]
fn is_identifier_part(byte: u8) -> bool {
    static TABLE: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0u8);
        while byte < 128 {
            table[byte as usize] =
                byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'.');
            byte += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
}
