//! Descriptions of an op's attributes, and of a dialect's own attributes and types.

use crate::ir::{Attr, AttrData, Context, List, Type};
use crate::text::{ParseResult, Parser, Printer};

/// A set of named cases, or of flags.
pub struct EnumDef {
    /// `arith.overflow` for `#arith.overflow<nsw>`, or `index cmp_predicate` for
    /// `#index<cmp_predicate eq>`.
    pub name: &'static str,
    /// Case `i` has the value `i`; flag `i` has the value `1 << i`.
    pub cases: &'static [&'static str],
    pub is_flags: bool,
    /// The word for all flags at once.
    pub all: Option<&'static str>,
    /// The integer type that holds it in generic form, if it has no attribute syntax of its own.
    pub stored_as: Option<Type>,
}

impl EnumDef {
    pub const fn new(name: &'static str, cases: &'static [&'static str]) -> Self {
        Self { name, cases, is_flags: false, all: None, stored_as: None }
    }

    pub const fn flags(name: &'static str, cases: &'static [&'static str]) -> Self {
        Self { is_flags: true, ..Self::new(name, cases) }
    }

    /// One more than the largest value.
    pub const fn limit(&self) -> u32 {
        if self.is_flags { 1 << self.cases.len() } else { self.cases.len() as u32 }
    }
}

/// The text form of a dialect's own type or attribute, whose parameters are attributes.
pub struct Syntax {
    /// What follows the `!` or `#`, such as `tf_type.resource`.
    pub name: &'static str,
    /// Reads what follows the name, angle brackets included.
    pub parse: fn(&mut Parser) -> ParseResult<List<Attr>>,
    pub print: fn(&mut Printer, &[Attr]),
}

impl Syntax {
    /// A type or attribute that is only its name.
    pub const fn bare(name: &'static str) -> Self {
        Self { name, parse: |_| Ok(List::new()), print: |_, _| {} }
    }
}

/// What an attribute of an op may hold, which also decides how `$name` spells it in a format.
#[derive(Clone, Copy)]
pub enum AttrKind {
    Any,
    /// Spelled by the keywords of its optional group alone.
    Unit,
    /// Spelled without its type.
    Int(Type),
    String,
    Symbol,
    /// `array<T: 1, 2>`, spelled `[1, 2]`.
    DenseArray(Type),
    /// A case is spelled as its word, and flags as `<a, b>`.
    Enum(&'static EnumDef),
    /// Whatever passes the test, with the words that an error uses for that.
    Is(&'static str, fn(&Context, Attr) -> bool),
    /// Anything, in a spelling of its own.
    Spelled(fn(&mut Parser) -> ParseResult<Attr>, fn(&mut Printer, Attr)),
}

impl AttrKind {
    #[inline]
    pub(crate) fn accepts(self, context: &Context, attr: Attr) -> bool {
        match (self, context.attr_data(attr)) {
            (Self::Any | Self::Spelled(..), _)
            | (Self::Unit, AttrData::Unit)
            | (Self::String, AttrData::String(_))
            | (Self::Symbol, AttrData::Symbol(_)) => true,
            (Self::Int(wanted), AttrData::Int(ty, _))
            | (Self::DenseArray(wanted), AttrData::DenseArray(ty, _)) => wanted == *ty,
            (Self::Enum(wanted), AttrData::Enum(def, _)) => wanted == *def,
            (Self::Enum(def), AttrData::Int(ty, value)) => {
                def.stored_as == Some(*ty) && value.unsigned() < def.limit().into()
            }
            (Self::Is(_, test), _) => test(context, attr),
            _ => false,
        }
    }

    pub(crate) fn describe(self) -> &'static str {
        match self {
            Self::Any | Self::Spelled(..) => "an attribute",
            Self::Unit => "a unit attribute",
            Self::Int(_) => "an integer of the declared type",
            Self::String => "a string",
            Self::Symbol => "a symbol reference",
            Self::DenseArray(_) => "a dense array of the declared type",
            Self::Enum(def) => def.name,
            Self::Is(what, _) => what,
        }
    }
}

/// An attribute that an op declares: a property, in MLIR's terms.
#[derive(Clone, Copy)]
pub struct AttrSpec {
    pub name: &'static str,
    pub kind: AttrKind,
    pub is_required: bool,
}

pub const fn required(name: &'static str, kind: AttrKind) -> AttrSpec {
    AttrSpec { name, kind, is_required: true }
}

/// Optional flags are absent when none is set: the parser drops an explicit `none`.
pub const fn optional(name: &'static str, kind: AttrKind) -> AttrSpec {
    AttrSpec { name, kind, is_required: false }
}
