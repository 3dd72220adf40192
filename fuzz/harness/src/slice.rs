//! Taking some functions out of a module, with all that they need.

use passfuzz_engine::analysis::{SymbolTable, referenced_symbols};
use passfuzz_engine::ir::{Attr, Ir, Mapping, Position};
use rustc_hash::FxHashSet;

/// A valid module, ready to be sliced many times.
pub(crate) struct Slicer<'a> {
    ir: &'a Ir,
    symbols: SymbolTable,
}

impl<'a> Slicer<'a> {
    pub fn new(ir: &'a Ir) -> Self {
        Self { ir, symbols: SymbolTable::of(ir, ir.root()) }
    }

    /// A module with the same attributes, and the symbols that `names` lead to.
    pub fn slice(&self, names: &[Attr]) -> Ir {
        let ir = self.ir;
        let mut slice = Ir::with_context(ir.context().clone(), 0);
        let root = slice.root();
        ir.attrs(ir.root()).for_each(|(name, value)| slice.set_attr(root, name, Some(value)));
        let (mut pending, mut seen) = (names.to_vec(), FxHashSet::default());
        while let Some(name) = pending.pop() {
            // An op that uses a value of the module itself cannot be copied out.
            let op = self.symbols.get(name).filter(|_| seen.insert(name));
            let Some(op) = op.filter(|&op| ir.inputs(op).next().is_none()) else { continue };
            slice.import_op(ir, op, Position::End(slice.body(root, 0)), &mut Mapping::default());
            let inside = std::iter::once(op).chain(ir.descendants(op));
            pending.extend(inside.flat_map(|op| referenced_symbols(ir, op)));
        }
        slice
    }
}
