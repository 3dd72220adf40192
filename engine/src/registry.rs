//! The dialects and passes that a parser or a pipeline knows.

use rustc_hash::FxHashMap;

use crate::define::{EnumDef, OpDef, OpMap, Syntax};
use crate::ir::{Attr, Ir, OpState, Type};
use crate::pass::Pass;
use crate::rewrite::{Folder, Pattern};

/// A family of ops, types and attributes. Start from [`Dialect::new`] and override fields.
pub struct Dialect {
    pub name: &'static str,
    /// Other prefixes for the same ops. An op keeps the name that it was written with.
    pub aliases: &'static [&'static str],
    /// The `OPS` list of each file of the dialect.
    pub ops: &'static [&'static [&'static OpDef]],
    /// The definition for every other op with this prefix.
    pub fallback: Option<&'static OpDef>,
    pub types: &'static [&'static Syntax],
    pub attrs: &'static [&'static Syntax],
    pub enums: &'static [&'static EnumDef],
    /// Describes an op that gives a constant, if the dialect has one for that value and type.
    pub constant: fn(&Ir, Attr, Type) -> Option<OpState>,
}

impl Dialect {
    pub const fn new(name: &'static str, ops: &'static [&'static [&'static OpDef]]) -> Self {
        Self {
            name,
            aliases: &[],
            ops,
            fallback: None,
            types: &[],
            attrs: &[],
            enums: &[],
            constant: |_, _, _| None,
        }
    }
}

/// Built-in dialects and passes get in through the same methods as a user's own.
#[derive(Clone, Default)]
pub struct Registry {
    dialects: Vec<&'static Dialect>,
    ops: FxHashMap<&'static str, &'static OpDef>,
    passes: Vec<&'static Pass>,
    patterns: OpMap<Vec<&'static Pattern>>,
    folders: OpMap<&'static Folder>,
}

impl Registry {
    /// All built-in dialects and passes.
    pub fn builtin() -> Self {
        let mut registry = Self::default();
        crate::dialects::register(&mut registry);
        crate::passes::register(&mut registry);
        registry
    }

    pub fn add_dialect(&mut self, dialect: &'static Dialect) {
        self.dialects.push(dialect);
        self.ops.extend(dialect.ops.iter().copied().flatten().map(|&def| (def.name, def)));
    }

    pub fn add_pass(&mut self, pass: &'static Pass) {
        self.passes.push(pass);
    }

    /// Adds patterns to `canonicalize`. Those for one op are tried in the order of adding.
    pub fn add_patterns(&mut self, patterns: &'static [Pattern]) {
        for pattern in patterns {
            for root in pattern.roots {
                self.patterns.entry(root).get_or_insert_default().push(pattern);
            }
        }
    }

    /// Adds constant folders, for `canonicalize` and `sccp`.
    pub fn add_folders(&mut self, folders: &'static [Folder]) {
        for folder in folders {
            for root in folder.roots {
                *self.folders.entry(root) = Some(folder);
            }
        }
    }

    pub fn dialects(&self) -> &[&'static Dialect] {
        &self.dialects
    }

    /// The dialect with this name or alias.
    pub fn dialect(&self, prefix: &str) -> Option<&'static Dialect> {
        self.dialects.iter().copied().find(|d| d.name == prefix || d.aliases.contains(&prefix))
    }

    /// Every op, dialect by dialect.
    pub fn ops(&self) -> impl Iterator<Item = &'static OpDef> {
        self.dialects.iter().flat_map(|dialect| dialect.ops).copied().flatten().copied()
    }

    /// The definition for a full op name, through aliases and fallbacks.
    #[inline]
    pub fn op(&self, name: &str) -> Option<&'static OpDef> {
        self.ops.get(name).copied().or_else(|| {
            let (prefix, rest) = name.split_once('.')?;
            let dialect = self.dialect(prefix)?;
            self.ops.get(&*format!("{}.{rest}", dialect.name)).copied().or(dialect.fallback)
        })
    }

    pub fn passes(&self) -> &[&'static Pass] {
        &self.passes
    }

    pub fn pass(&self, name: &str) -> Option<&'static Pass> {
        self.passes.iter().copied().find(|pass| pass.name == name)
    }

    /// The canonicalization patterns, by the op that they start from.
    pub fn patterns(&self) -> &OpMap<Vec<&'static Pattern>> {
        &self.patterns
    }

    #[inline]
    pub fn folder(&self, def: &'static OpDef) -> Option<&'static Folder> {
        self.folders.get(def).copied()
    }

    /// Describes a constant op, from the dialect of `near` if that has one.
    pub fn constant(&self, ir: &Ir, near: &OpDef, value: Attr, ty: Type) -> Option<OpState> {
        let dialects =
            self.dialect(near.dialect()).into_iter().chain(self.dialects.iter().copied());
        dialects.into_iter().find_map(|dialect| (dialect.constant)(ir, value, ty))
    }
}
