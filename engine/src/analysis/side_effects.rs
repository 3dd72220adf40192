//! Which ops conflict, from their declared effects and those of their regions and callees.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{Aliasing, Resource, Role, Roles};
use crate::define::{Effect, Effects};
use crate::ir::{Ir, Op};

/// Regions and calls that nest deeper than this count as unknown, which bounds the stack.
const MAX_DEPTH: usize = 512;

/// All that some ops may touch.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Footprint {
    /// Each resource, and whether it is written. A host transfer writes [`Resource::Host`].
    pub accesses: BTreeMap<Resource, bool>,
    /// Whether there is an unknown effect, or an access through a handle that may name anything.
    pub is_unknown: bool,
}

impl Footprint {
    /// Whether the ops commute with all others. Allocation does.
    pub fn is_empty(&self) -> bool {
        !self.is_unknown && self.accesses.is_empty()
    }

    /// Whether the order between the two may be observed.
    pub fn conflicts_with(&self, other: &Self) -> bool {
        if self.is_unknown || other.is_unknown {
            return !self.is_empty() && !other.is_empty();
        }
        let (few, many) = (&self.accesses, &other.accesses);
        let (few, many) = if few.len() <= many.len() { (few, many) } else { (many, few) };
        few.iter().any(|(resource, writes)| many.get(resource).is_some_and(|too| writes | too))
    }

    pub fn include(&mut self, other: &Self) {
        self.is_unknown |= other.is_unknown;
        other.accesses.iter().for_each(|(&resource, &writes)| self.touch(resource, writes));
    }

    fn touch(&mut self, resource: Resource, writes: bool) {
        *self.accesses.entry(resource).or_default() |= writes;
    }
}

/// Computes footprints. One serves a whole pass, as long as that adds no function or call.
pub struct SideEffects {
    pub aliasing: Aliasing,
    /// `None` while it is being computed, so that recursion counts as unknown.
    functions: FxHashMap<Op, Option<Footprint>>,
}

impl SideEffects {
    pub fn new(roles: Roles) -> Self {
        Self { aliasing: Aliasing::new(roles), functions: FxHashMap::default() }
    }

    pub fn of(&mut self, ir: &Ir, op: Op) -> Footprint {
        self.of_all(ir, [op])
    }

    pub fn of_all(&mut self, ir: &Ir, ops: impl IntoIterator<Item = Op>) -> Footprint {
        let mut footprint = Footprint::default();
        ops.into_iter().for_each(|op| self.add(ir, op, 0, &mut footprint));
        footprint
    }

    pub fn conflict(&mut self, ir: &Ir, first: Op, second: Op) -> bool {
        self.of(ir, first).conflicts_with(&self.of(ir, second))
    }

    fn add(&mut self, ir: &Ir, op: Op, depth: usize, footprint: &mut Footprint) {
        match ir.def(op).effects {
            Effects::None => {}
            Effects::Listed(effects) => {
                effects.iter().for_each(|&effect| self.add_effect(ir, op, effect, footprint));
            }
            _ if depth == MAX_DEPTH => footprint.is_unknown = true,
            Effects::Recursive => self.add_children(ir, op, depth, footprint),
            Effects::Unknown => {
                let role = (self.aliasing.roles)(ir, op);
                let is_call = matches!(role, Role::Calls(_) | Role::Loops { .. });
                let callees = is_call.then(|| self.aliasing.callees(ir, op)).flatten();
                footprint.is_unknown |= callees.is_none() && role != Role::Marks;
                for callee in callees.into_iter().flatten() {
                    self.add_function(ir, callee, depth, footprint);
                }
            }
        }
    }

    fn add_children(&mut self, ir: &Ir, op: Op, depth: usize, footprint: &mut Footprint) {
        for inner in ir.child_blocks(op).flat_map(|block| ir.ops(block)) {
            self.add(ir, inner, depth + 1, footprint);
        }
    }

    fn add_function(&mut self, ir: &Ir, function: Op, depth: usize, footprint: &mut Footprint) {
        match self.functions.get(&function) {
            Some(Some(known)) => footprint.include(known),
            Some(None) => footprint.is_unknown = true,
            None => {
                self.functions.insert(function, None);
                let mut own = Footprint::default();
                self.add_children(ir, function, depth, &mut own);
                footprint.include(&own);
                self.functions.insert(function, Some(own));
            }
        }
    }

    fn add_effect(&mut self, ir: &Ir, op: Op, effect: Effect, footprint: &mut Footprint) {
        let (operand, writes) = match effect {
            Effect::Read(operand) => (operand, false),
            Effect::Write(operand) => (operand, true),
            Effect::Transfer => return footprint.touch(Resource::Host, true),
            Effect::Allocate => return,
        };
        match self.aliasing.resources(ir, ir.operand(op, operand)) {
            Some(resources) => resources.iter().for_each(|&found| footprint.touch(found, writes)),
            None => footprint.is_unknown = true,
        }
    }
}
