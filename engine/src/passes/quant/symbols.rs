//! Copying functions into a module under new names.

use rustc_hash::FxHashMap;

use crate::prelude::*;

/// The symbols of a module that functions are added to.
pub(super) struct Symbols {
    pub table: SymbolTable,
    end: Position,
    /// For each stem, a number below which no name is free.
    next_numbers: FxHashMap<String, usize>,
}

impl Symbols {
    pub fn of(ir: &Ir, module: Op) -> Self {
        let (table, end) = (SymbolTable::of(ir, module), Position::End(ir.body(module, 0)));
        Self { table, end, next_numbers: FxHashMap::default() }
    }

    /// `STEM_N` with the lowest number that is free, as a string attribute.
    pub fn numbered(&mut self, ir: &Ir, stem: String) -> Attr {
        let next = self.next_numbers.entry(stem.clone()).or_default();
        loop {
            let name = ir.string_attr(format!("{stem}_{next}"));
            *next += 1;
            if self.table.get(name).is_none() {
                return name;
            }
        }
    }

    /// Adds a private copy of `function`, which is in `source` or else in the module itself.
    pub fn add_copy(
        &mut self,
        rewriter: &mut Rewriter,
        source: Option<&Ir>,
        function: Op,
        name: Attr,
    ) -> Op {
        let mapping = &mut Mapping::default();
        let copy = match source {
            Some(source) => rewriter.import_op(source, function, self.end, mapping),
            None => rewriter.clone_op(function, self.end, mapping),
        };
        rewriter.set_attr(copy, "sym_name", Some(name));
        rewriter.set_attr(copy, "sym_visibility", Some(rewriter.string_attr("private")));
        self.table.insert(rewriter, copy);
        copy
    }
}

/// The ops inside `module` whose symbol references it resolves: all but those in nested modules.
pub(super) fn ops_in_scope(ir: &Ir, module: Op) -> Vec<Op> {
    let functions = ir.ops(ir.body(module, 0)).filter(|&op| ir.has_trait(op, Traits::FUNCTION));
    let table_of = |op| ir.ancestors(op).find(|&outer| ir.has_trait(outer, Traits::SYMBOL_TABLE));
    let ops = functions.flat_map(|function| ir.descendants(function));
    ops.filter(|&op| table_of(op) == Some(module)).collect()
}

/// The attributes of `op` that mention a key of `names`, as they are with the new names.
pub(super) fn renamed_attrs(ir: &Ir, op: Op, names: &FxHashMap<Attr, Attr>) -> Vec<(String, Attr)> {
    fn renamed(ir: &Ir, attr: Attr, names: &FxHashMap<Attr, Attr>) -> Attr {
        let all = |items: &[Attr]| items.iter().map(|&item| renamed(ir, item, names)).collect();
        ir.intern_attr(match ir.attr_data(attr) {
            AttrData::Symbol(path) => {
                let mut path = path.clone();
                path[0] = names.get(&path[0]).copied().unwrap_or(path[0]);
                AttrData::Symbol(path)
            }
            AttrData::Array(items) => AttrData::Array(all(items)),
            AttrData::Custom(syntax, items) => AttrData::Custom(syntax, all(items)),
            AttrData::Dict(entries) => AttrData::Dict(
                entries.iter().map(|&(key, value)| (key, renamed(ir, value, names))).collect(),
            ),
            _ => return attr,
        })
    }
    let changed = |(name, old): (&str, Attr)| {
        Some(renamed(ir, old, names)).filter(|&new| new != old).map(|new| (name.to_owned(), new))
    };
    ir.attrs(op).filter_map(changed).collect()
}
