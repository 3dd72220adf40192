//! Finding ops by their `sym_name`.

use rustc_hash::FxHashMap;

use crate::define::Traits;
use crate::ir::{Attr, AttrData, Ir, List, Op, Type};

/// The named ops directly inside a symbol table op.
#[derive(Clone, Debug, Default)]
pub struct SymbolTable {
    by_name: FxHashMap<Attr, Op>,
    duplicate: Option<Op>,
}

impl SymbolTable {
    pub fn of(ir: &Ir, table: Op) -> Self {
        let mut symbols = Self::default();
        for op in ir.child_blocks(table).flat_map(|block| ir.ops(block)) {
            symbols.insert(ir, op);
        }
        symbols
    }

    /// The table that references in `op` are looked up in: its own, or the nearest around it.
    pub fn around(ir: &Ir, op: Op) -> Self {
        let table = ir.ancestors(op).find(|&op| ir.has_trait(op, Traits::SYMBOL_TABLE));
        Self::of(ir, table.unwrap_or(ir.root()))
    }

    /// Records a new op, if it has a name.
    pub fn insert(&mut self, ir: &Ir, op: Op) {
        if ir.symbol_name(op).is_some_and(|name| self.by_name.insert(name, op).is_some()) {
            self.duplicate.get_or_insert(op);
        }
    }

    /// The op whose name is the string attribute `name`.
    pub fn get(&self, name: Attr) -> Option<Op> {
        self.by_name.get(&name).copied()
    }

    /// The op that the symbol reference in attribute `attr` of `user` starts with.
    #[inline]
    pub fn resolve(&self, ir: &Ir, user: Op, attr: &str) -> Option<Op> {
        self.get(ir.as_symbol(ir.attr(user, attr)?)?)
    }

    /// `stem`, or `stem_N` with the lowest number that is free, as a string attribute.
    pub fn fresh_name(&self, ir: &Ir, stem: &str) -> Attr {
        let (mut name, mut number) = (ir.string_attr(stem), 0);
        while self.get(name).is_some() {
            name = ir.string_attr(format!("{stem}_{number}"));
            number += 1;
        }
        name
    }

    pub(crate) fn duplicate(&self) -> Option<Op> {
        self.duplicate
    }
}

/// The names of the symbols that the attributes of `op` mention, at any depth.
pub fn referenced_symbols(ir: &Ir, op: Op) -> List<Attr> {
    fn visit(ir: &Ir, attr: Attr, names: &mut List<Attr>) {
        match ir.attr_data(attr) {
            AttrData::Symbol(path) => names.push(path[0]),
            AttrData::Array(items) | AttrData::Custom(_, items) => {
                items.iter().for_each(|&item| visit(ir, item, names));
            }
            AttrData::Dict(entries) => entries.iter().for_each(|entry| visit(ir, entry.1, names)),
            // Any word after an `@` in text that we do not understand may be a reference.
            AttrData::Opaque(text, _) => names.extend(text.split('@').skip(1).map(|rest| {
                let is_end = |c: char| !c.is_alphanumeric() && !"_$.".contains(c);
                let name = match rest.strip_prefix('"') {
                    Some(quoted) => quoted.split('"').next(),
                    None => rest.split(is_end).next(),
                };
                ir.string_attr(name.unwrap_or_default())
            })),
            _ => {}
        }
    }
    let mut names = List::new();
    for attr in ir.properties(op).iter().chain(&[ir.other_attrs(op)]).flatten() {
        visit(ir, *attr, &mut names);
    }
    names
}

/// Symbols and functions, by the attribute names that all MLIR dialects share.
impl Ir {
    /// The op's `sym_name`, as a string attribute.
    pub fn symbol_name(&self, op: Op) -> Option<Attr> {
        self.attr(op, "sym_name").filter(|&name| self.as_bytes(name).is_some())
    }

    /// Whether the symbol can be used from outside its table.
    pub fn is_public(&self, op: Op) -> bool {
        self.string_value(op, "sym_visibility").is_none_or(|visibility| visibility == "public")
    }

    /// The argument and result types of a function.
    pub fn signature(&self, function: Op) -> Option<(&[Type], &[Type])> {
        self.as_function_type(self.as_type(self.attr(function, "function_type")?)?)
    }

    /// The function that holds `op`.
    pub fn enclosing_function(&self, op: Op) -> Option<Op> {
        self.ancestors(op).skip(1).find(|&op| self.has_trait(op, Traits::FUNCTION))
    }
}
