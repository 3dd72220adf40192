//! Which resources a handle may name.
//!
//! Handles are followed back through regions, loops and calls to where they were made. All calls of
//! a function count together. Different arguments that come from outside the module never alias.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{SymbolTable, referenced_symbols};
use crate::define::{Effect, Effects, Traits};
use crate::ir::{Attr, Definition, Ir, List, Op, Value};

/// Something that effects act on. Different ones never overlap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Resource {
    /// What a caller outside the module passes for this argument.
    Argument(Value),
    /// All that this op ever allocates.
    Allocated(Op),
    Named(Attr),
    /// The other end of all host transfers.
    Host,
}

/// What an op does with handles, beyond its declared effects and links.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Role {
    Plain,
    /// Has no effect. It declares unknown ones only so that it is never erased.
    Marks,
    /// Each result is the operand at the same position.
    Forwards,
    /// Each result that is a handle is one of these operands.
    Picks(Range<usize>),
    /// Each result is what its regions yield at the same position.
    Yields,
    /// Gives a handle of the resource with this name.
    Names(Attr),
    /// Only calls functions that its attributes name, on the operands from this one on.
    Calls(usize),
    /// Calls the functions that it names again and again, on its operands or on what `body` gave.
    Loops {
        body: Option<Attr>,
    },
}

/// Tells the role of any op of a family of dialects.
pub type Roles = fn(&Ir, Op) -> Role;

/// Where a value comes from, one step back.
#[derive(Clone, Default)]
struct Origin {
    resource: Option<Resource>,
    copies: List<Value>,
}

impl Origin {
    fn made(resource: Resource) -> Self {
        Self { resource: Some(resource), copies: List::new() }
    }

    fn copied(copies: impl IntoIterator<Item = Value>) -> Self {
        Self { resource: None, copies: copies.into_iter().collect() }
    }
}

/// Answers lazily and remembers. Answers stay right across edits that keep the meaning.
pub struct Aliasing {
    pub(super) roles: Roles,
    known: FxHashMap<Value, Option<List<Resource>>>,
    linked: FxHashMap<Value, List<Value>>,
    tables: FxHashMap<Op, SymbolTable>,
    /// The ops that name each function.
    callers: Option<FxHashMap<Op, List<Op>>>,
}

impl Aliasing {
    pub fn new(roles: Roles) -> Self {
        let (known, linked, tables) = Default::default();
        Self { roles, known, linked, tables, callers: None }
    }

    /// All that `handle` may name, sorted; `None` if it may name anything.
    pub fn resources(&mut self, ir: &Ir, handle: Value) -> Option<&[Resource]> {
        if !self.known.contains_key(&handle) {
            let found = self.search(ir, handle);
            self.known.insert(handle, found);
        }
        self.known[&handle].as_deref()
    }

    fn search(&mut self, ir: &Ir, handle: Value) -> Option<List<Resource>> {
        let (mut pending, mut seen) = (vec![handle], FxHashSet::default());
        let mut found = List::new();
        while let Some(value) = pending.pop() {
            if let Some(known) = self.known.get(&value) {
                found.extend_from_slice(known.as_ref()?);
            } else if seen.insert(value) {
                let origin = self.origin(ir, value)?;
                found.extend(origin.resource);
                pending.extend(origin.copies);
            }
        }
        found.sort_unstable();
        found.dedup();
        Some(found)
    }

    fn origin(&mut self, ir: &Ir, value: Value) -> Option<Origin> {
        let block = ir.defining_block(value)?;
        match ir.definition(value) {
            Definition::Result(op, index) => self.result_origin(ir, op, index),
            Definition::Argument(_, index) => {
                let owner = ir.block_owner(block)?;
                let is_entry = ir.child_blocks(owner).next() == Some(block);
                if is_entry && ir.has_trait(owner, Traits::FUNCTION) {
                    self.parameter_origin(ir, owner, index)
                } else {
                    self.linked_origin(ir, owner, value)
                }
            }
        }
    }

    fn result_origin(&mut self, ir: &Ir, op: Op, index: usize) -> Option<Origin> {
        let operands = ir.operands(op);
        Some(match (self.roles)(ir, op) {
            Role::Forwards => Origin::copied([*operands.get(index)?]),
            Role::Picks(range) => Origin::copied(operands.get(range)?.iter().copied()),
            Role::Yields => Origin::copied(yielded(ir, op, index)?),
            Role::Names(name) => Origin::made(Resource::Named(name)),
            Role::Calls(_) => {
                let mut origin = Origin::default();
                for callee in self.callees(ir, op)? {
                    origin.copies.extend(yielded(ir, callee, index)?);
                }
                origin
            }
            Role::Loops { body } => Origin::copied(self.carried(ir, op, body?, index)?),
            Role::Plain | Role::Marks => match ir.def(op).effects {
                Effects::Listed(effects) if effects.contains(&Effect::Allocate) => {
                    Origin::made(Resource::Allocated(op))
                }
                _ => self.linked_origin(ir, op, ir.result(op, index))?,
            },
        })
    }

    fn linked_origin(&mut self, ir: &Ir, op: Op, sink: Value) -> Option<Origin> {
        if !self.linked.contains_key(&sink) {
            for link in ir.links(op) {
                let sources = link.sources.iter().map(|source| ir.operand(source.op, source.index));
                self.linked
                    .extend(link.sinks.iter().map(|&sink| (sink, sources.clone().collect())));
            }
        }
        Some(Origin::copied(self.linked.get(&sink)?.clone()))
    }

    fn parameter_origin(&mut self, ir: &Ir, function: Op, index: usize) -> Option<Origin> {
        let callers = self.callers_of(ir, function);
        let mut origin = Origin::default();
        if callers.is_empty() || ir.is_public(function) {
            origin.resource = Some(Resource::Argument(ir.arguments(ir.body(function, 0))[index]));
        }
        for caller in callers {
            match (self.roles)(ir, caller) {
                Role::Calls(first) => origin.copies.push(*ir.operands(caller).get(first + index)?),
                Role::Loops { body } => {
                    origin.copies.extend(self.carried(ir, caller, body?, index)?)
                }
                _ => return None,
            }
        }
        Some(origin)
    }

    /// What slot `index` of a loop over functions may hold.
    fn carried(&mut self, ir: &Ir, op: Op, body: Attr, index: usize) -> Option<List<Value>> {
        let initial = *ir.operands(op).get(index)?;
        let mut values = yielded(ir, self.table(ir, op).get(ir.as_symbol(body)?)?, index)?;
        values.push(initial);
        Some(values)
    }

    fn callers_of(&mut self, ir: &Ir, function: Op) -> List<Op> {
        let callers = self.callers.take().unwrap_or_else(|| {
            let mut callers = FxHashMap::<Op, List<Op>>::default();
            for op in ir.all_ops() {
                for name in referenced_symbols(ir, op) {
                    if let Some(callee) = self.table(ir, op).get(name) {
                        callers.entry(callee).or_default().push(op);
                    }
                }
            }
            callers
        });
        self.callers.insert(callers).get(&function).cloned().unwrap_or_default()
    }

    /// The functions that `op` names; `None` if one is missing or has no body.
    pub(super) fn callees(&mut self, ir: &Ir, op: Op) -> Option<List<Op>> {
        let table = self.table(ir, op);
        let is_defined = |&callee: &Op| {
            ir.has_trait(callee, Traits::FUNCTION) && ir.child_blocks(callee).next().is_some()
        };
        let names = Some(referenced_symbols(ir, op)).filter(|names| !names.is_empty())?;
        names.into_iter().map(|name| table.get(name).filter(is_defined)).collect()
    }

    fn table(&mut self, ir: &Ir, user: Op) -> &SymbolTable {
        let owner = ir.ancestors(user).find(|&op| ir.has_trait(op, Traits::SYMBOL_TABLE));
        let owner = owner.unwrap_or(ir.root());
        self.tables.entry(owner).or_insert_with(|| SymbolTable::of(ir, owner))
    }
}

/// Operand `index` of each terminator that leaves a region of `op`; `None` if there is none.
fn yielded(ir: &Ir, op: Op, index: usize) -> Option<List<Value>> {
    let last_ops = ir.child_blocks(op).filter_map(|block| ir.last_op(block));
    let exits = last_ops.filter(|&last| ir.successors(last).len() == 0);
    let values: Option<List<_>> = exits.map(|exit| ir.operands(exit).get(index).copied()).collect();
    values.filter(|values| !values.is_empty())
}
