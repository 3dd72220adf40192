//! The one definition of an op.

use std::sync::OnceLock;
use std::sync::atomic::AtomicU32;

use super::{AttrSpec, Port, Slot};
use crate::analysis::SymbolTable;
use crate::ir::{Attr, Ir, List, Op, OpState, Use, Value};
use crate::rewrite::Rewriter;
use crate::text::{Format, ParseResult, Parser, Printer};

/// The outcome of an op's own verifier. The message continues `'dialect.name' op `.
pub type Verified = Result<(), String>;

/// A set of facts about an op that generic code relies on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Traits(u16);

impl Traits {
    pub const NONE: Self = Self(0);
    /// Ends a block.
    pub const TERMINATOR: Self = Self(1);
    /// Its one result is its first declared attribute.
    pub const CONSTANT: Self = Self(1 << 1);
    pub const COMMUTATIVE: Self = Self(1 << 2);
    /// Its regions use no value from outside.
    pub const ISOLATED: Self = Self(1 << 3);
    /// Ops directly inside it are found by their `sym_name`.
    pub const SYMBOL_TABLE: Self = Self(1 << 4);
    /// A named region that can be called, with `sym_name` and `function_type` attributes.
    pub const FUNCTION: Self = Self(1 << 5);
    /// Stands for ops that have no definition of their own; only their names are known.
    pub const UNKNOWN: Self = Self(1 << 6);

    pub const fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline]
    pub const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }
}

/// One thing that an op does besides giving results. A number is the position of an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Read(usize),
    Write(usize),
    /// Makes a fresh resource, so two such ops are never the same.
    Allocate,
    /// Exchanges data with the host.
    Transfer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effects {
    None,
    /// Those of the ops inside it.
    Recursive,
    Listed(&'static [Effect]),
    Unknown,
}

/// The rule for the order of ops in a region.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RegionKind {
    /// Ops run in order, and definitions dominate their uses.
    Cfg,
    /// One block of concurrent nodes, in any order.
    Graph,
    /// One block of concurrent nodes, in topological order.
    SortedGraph,
}

#[derive(Clone, Copy)]
pub struct RegionSpec {
    pub name: &'static str,
    pub kind: RegionKind,
    pub is_single_block: bool,
    pub may_be_empty: bool,
    /// Whether this, the last spec, stands for any number of regions.
    pub is_repeated: bool,
    pub needs_terminator: bool,
    /// The op that must end each block, and that custom syntax may leave out.
    pub terminator: Option<&'static OpDef>,
}

impl RegionSpec {
    /// One or more blocks.
    pub const fn blocks(name: &'static str) -> Self {
        Self {
            name,
            kind: RegionKind::Cfg,
            is_single_block: false,
            may_be_empty: false,
            is_repeated: false,
            needs_terminator: true,
            terminator: None,
        }
    }

    /// One block that ends in `terminator`.
    pub const fn block(name: &'static str, terminator: &'static OpDef) -> Self {
        Self { is_single_block: true, terminator: Some(terminator), ..Self::blocks(name) }
    }

    /// One block of nodes in any order, with no terminator.
    pub const fn graph(name: &'static str) -> Self {
        let single = Self { is_single_block: true, needs_terminator: false, ..Self::blocks(name) };
        single.kind(RegionKind::Graph)
    }

    pub const fn kind(self, kind: RegionKind) -> Self {
        Self { kind, ..self }
    }

    pub const fn or_empty(self) -> Self {
        Self { may_be_empty: true, ..self }
    }

    pub const fn repeated(self) -> Self {
        Self { is_repeated: true, ..self }
    }
}

/// One slot of an op with regions: operands that are forwarded unchanged, and the results and block
/// arguments that receive them. Each sink always holds a value that one of the sources had.
#[derive(Clone, Debug)]
pub struct Link {
    pub sources: List<Use>,
    pub sinks: List<Value>,
}

/// For an op whose generic form has attributes that the IR holds in another way.
#[derive(Clone, Copy)]
pub struct GenericForm {
    /// Takes those attributes out of a parsed op.
    pub absorb: fn(&Ir, &mut OpState) -> Verified,
    /// Computes them for printing.
    pub derive: fn(&Ir, Op) -> Vec<(&'static str, Attr)>,
}

type ParseFn = fn(&mut Parser, &mut OpState) -> ParseResult<()>;
type PrintFn = fn(&mut Printer, Op);

/// Everything that the engine knows about an op. Build one with [`ops!`](crate::ops).
pub struct OpDef {
    pub name: &'static str,
    pub about: &'static str,
    pub operands: &'static [Port],
    pub results: &'static [Port],
    pub attrs: &'static [AttrSpec],
    pub regions: &'static [RegionSpec],
    /// The least and the most successors.
    pub successors: (usize, usize),
    pub traits: Traits,
    pub effects: Effects,
    /// For an op without effects: whether it is also sure to end without undefined behaviour.
    pub speculatable: fn(&Rewriter, Op) -> bool,
    pub links: Option<fn(&Ir, Op) -> Vec<Link>>,
    pub verify: Option<fn(&Ir, Op) -> Verified>,
    pub verify_symbols: Option<fn(&Ir, Op, &SymbolTable) -> Verified>,
    pub generic_form: Option<GenericForm>,
    /// The dialect whose prefix the ops directly inside may leave out.
    pub default_dialect: Option<&'static str>,
    /// Whether an op is printed in its custom syntax, if it has one.
    pub custom_if: fn(&Ir, Op) -> bool,
    pub(crate) format: Option<&'static str>,
    pub(crate) syntax: Option<(ParseFn, PrintFn)>,
    pub(crate) compiled_format: OnceLock<Format>,
    slot: Slot,
}

/// Defines builder methods that set one field.
macro_rules! setters {
    ($($(#[$doc:meta])* $field:ident($($name:ident: $type:ty),*) = $value:expr;)*) => {$(
        $(#[$doc])*
        pub const fn $field(mut self, $($name: $type),*) -> Self {
            self.$field = $value;
            self
        }
    )*};
}

impl OpDef {
    /// An op with no operands or results, unknown effects, and only the generic syntax.
    pub const fn new(name: &'static str, about: &'static str) -> Self {
        Self {
            name,
            about,
            operands: &[],
            results: &[],
            attrs: &[],
            regions: &[],
            successors: (0, 0),
            traits: Traits::NONE,
            effects: Effects::Unknown,
            speculatable: |_, _| false,
            links: None,
            verify: None,
            verify_symbols: None,
            generic_form: None,
            default_dialect: None,
            custom_if: |_, _| true,
            format: None,
            syntax: None,
            compiled_format: OnceLock::new(),
            slot: Slot::new(),
        }
    }

    setters! {
        operands(ports: &'static [Port]) = ports;
        results(ports: &'static [Port]) = ports;
        attrs(specs: &'static [AttrSpec]) = specs;
        regions(specs: &'static [RegionSpec]) = specs;
        successors(least: usize, most: usize) = (least, most);
        effects(effects: Effects) = effects;
        /// The test gets the rewriter so that its conditions can be guards.
        speculatable(test: fn(&Rewriter, Op) -> bool) = test;
        /// Describes the op's slots, for constant propagation, slot removal and the reducer.
        links(links: fn(&Ir, Op) -> Vec<Link>) = Some(links);
        /// Runs once the op and all ops inside it have the declared structure.
        verify(verify: fn(&Ir, Op) -> Verified) = Some(verify);
        /// Runs once the whole symbol table around the op has passed all other checks. It may look
        /// at the attributes and types of the op and of the symbols, but not into their regions.
        verify_symbols(verify: fn(&Ir, Op, &SymbolTable) -> Verified) = Some(verify);
        generic_form(form: GenericForm) = Some(form);
        default_dialect(name: &'static str) = Some(name);
        custom_if(test: fn(&Ir, Op) -> bool) = test;
        /// Declares the custom syntax; see [`Format`].
        format(format: &'static str) = Some(format);
        /// A custom syntax that a format cannot express. Both start after the op's name.
        syntax(parse: ParseFn, print: PrintFn) = Some((parse, print));
    }

    /// Adds to the op's traits.
    pub const fn traits(mut self, traits: Traits) -> Self {
        self.traits = self.traits.and(traits);
        self
    }

    /// No effects, and safe to run anywhere.
    pub const fn pure(self) -> Self {
        self.effects(Effects::None).speculatable(|_, _| true)
    }

    pub const fn terminator(self) -> Self {
        self.traits(Traits::TERMINATOR).pure()
    }

    /// The part of the name before the first dot.
    pub fn dialect(&self) -> &'static str {
        self.name.split_once('.').map_or(self.name, |(dialect, _)| dialect)
    }

    #[inline]
    pub fn attr_index(&self, name: &str) -> Option<usize> {
        self.attrs.iter().position(|spec| spec.name == name)
    }

    /// The spec that governs region `index`.
    #[inline]
    pub fn region_spec(&self, index: usize) -> Option<&'static RegionSpec> {
        self.regions.get(index).or(self.regions.last().filter(|spec| spec.is_repeated))
    }

    #[inline]
    fn index(&self) -> usize {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        self.slot.index(&COUNT)
    }
}

/// A table by op definition, as fast as a vector.
#[derive(Clone)]
pub struct OpMap<T>(Vec<Option<T>>);

impl<T> OpMap<T> {
    #[inline]
    pub fn get(&self, def: &'static OpDef) -> Option<&T> {
        self.0.get(def.index())?.as_ref()
    }

    /// The place for the entry of `def`.
    pub fn entry(&mut self, def: &'static OpDef) -> &mut Option<T> {
        let index = def.index();
        if self.0.len() <= index {
            self.0.resize_with(index + 1, || None);
        }
        &mut self.0[index]
    }
}

impl<T> Default for OpMap<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}
