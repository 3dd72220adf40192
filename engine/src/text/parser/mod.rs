//! The parser. It scans on demand, because what a character means depends on where it stands
//! (`4x?xf32`). Between calls it always rests on the start of a token.

mod affine;
mod alias;
mod attribute;
mod dense;
mod names;
mod number;
mod operation;
mod pieces;
mod scan;
mod types;

use std::ops::Range;

use rustc_hash::FxHashMap;

pub use names::{Argument, Name};
pub(super) use pieces::TakePiece;

use crate::ir::{Context, Ir, Op, Type};
use crate::{Diagnostic, Registry, Violation};

/// How deep regions, types, attributes and affine expressions may nest, all counted together.
pub const MAX_NESTING: usize = 256;

/// Offsets are 32 bits, and so are the handles of what the text holds.
const MAX_SOURCE_BYTES: usize = 1 << 31;

pub type ParseResult<T> = Result<T, Diagnostic>;

#[derive(Clone, Default)]
pub struct ParseOptions {
    /// Intern into this context, so that the result can exchange ops with other modules.
    pub context: Option<Context>,
    /// Refuse ops whose whole dialect is unknown, as mlir-opt does by default.
    pub reject_unknown_dialects: bool,
    /// Keep each op's `loc(...)`.
    pub keep_locations: bool,
}

/// The state of one parse, and the toolbox for an op's custom syntax.
pub struct Parser<'a> {
    /// The module being built.
    pub ir: Ir,
    registry: &'a Registry,
    options: &'a ParseOptions,
    /// The source up to the end of the part being read.
    text: &'a str,
    position: usize,
    depth: usize,
    names: names::Names<'a>,
    aliases: alias::Aliases<'a>,
    default_dialect: &'static str,
    /// The definitions of the op names seen without a dialect prefix, by default dialect.
    short_names: FxHashMap<(&'static str, &'a str), operation::Resolved>,
    /// Where each `loc(...)` starts. They are read last, as their aliases are defined last.
    pending_locations: Vec<(Op, usize)>,
    /// Tensor types by their text, as programs repeat a few of them on every line.
    plain_tensors: FxHashMap<&'a [u8], Type>,
    /// The signatures of ops by their depth and text, for those that end their line.
    signatures: FxHashMap<(usize, &'a [u8]), types::Signature>,
    /// Where top-level functions go, if not into `ir`.
    pieces: Option<pieces::Pieces<'a>>,
    /// Whether one of those was in no `module`.
    has_loose_functions: bool,
}

impl<'a> Parser<'a> {
    pub(super) fn new(
        registry: &'a Registry,
        source: &'a str,
        part: Range<usize>,
        options: &'a ParseOptions,
    ) -> ParseResult<Self> {
        let context = options.context.clone().unwrap_or_default();
        // An op takes about 40 bytes of text.
        let expected_ops = (part.len() / 40).min(1 << 15);
        let mut parser = Self {
            ir: Ir::with_context(context, expected_ops),
            registry,
            options,
            text: &source[..part.end],
            position: part.start,
            depth: 0,
            names: names::Names::default(),
            aliases: alias::Aliases::default(),
            default_dialect: "builtin",
            short_names: FxHashMap::default(),
            pending_locations: Vec::new(),
            plain_tensors: FxHashMap::default(),
            signatures: FxHashMap::default(),
            pieces: None,
            has_loose_functions: false,
        };
        if part.end > MAX_SOURCE_BYTES {
            return Err(parser.error_at(0, "the file is larger than the limit of 2 GiB"));
        }
        parser.advance(if parser.rest().starts_with('\u{feff}') { 3 } else { 0 });
        Ok(parser)
    }

    pub fn registry(&self) -> &'a Registry {
        self.registry
    }

    /// The offset of the next token.
    pub fn position(&self) -> usize {
        self.position
    }

    /// An error at the next token.
    pub fn error(&self, message: impl Into<Box<str>>) -> Diagnostic {
        self.error_at(self.position, message)
    }

    #[cold]
    pub fn error_at(&self, offset: usize, message: impl Into<Box<str>>) -> Diagnostic {
        Diagnostic {
            violation: Violation::Syntax,
            offset: Some(offset as u32),
            message: message.into(),
        }
    }

    /// Runs `read` one level deeper. Every recursion of a parser must pass through here.
    #[inline]
    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> ParseResult<T>) -> ParseResult<T> {
        self.reach_depth(self.depth + 1)?;
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    #[inline]
    fn reach_depth(&mut self, depth: usize) -> ParseResult<()> {
        if depth > MAX_NESTING {
            return Err(self.error(format!("nesting is deeper than the limit of {MAX_NESTING}")));
        }
        self.aliases.deepest = self.aliases.deepest.max(depth);
        Ok(())
    }
}
