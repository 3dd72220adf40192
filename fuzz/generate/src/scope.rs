//! Choosing operands, and what is known about them.

use passfuzz_engine::ir::{Ir, List, Type, Value};
use passfuzz_engine::num::Int;
use passfuzz_oracle::{Machine, Val};

use crate::{Generator, LANES, Lanes};

/// How far back operands are looked for. It keeps the cost of a statement constant.
const WINDOW: usize = 48;

impl Generator<'_> {
    /// The inputs that reach this place, by number.
    pub fn lanes(&self) -> impl Iterator<Item = usize> + use<> {
        let active = self.active;
        (0..LANES).filter(move |lane| active >> lane & 1 != 0)
    }

    /// An interpreter at the current state of one input.
    pub fn machine(&mut self, lane: usize) -> Machine<'_> {
        Machine::new(&self.ir, self.settings.semantics, &mut self.states[lane])
    }

    /// What `value` holds on an input that reaches this place.
    pub fn known(&self, value: Value, lane: usize) -> Option<&Val> {
        self.states[lane].value(value)
    }

    pub fn known_int(&self, value: Value, lane: usize) -> Option<Int> {
        self.known(value, lane)?.as_int()
    }

    /// What `value` holds on a random one of the inputs that reach this place.
    pub fn sample(&mut self, value: Value) -> Option<&Val> {
        let lane = self.choices.pick_from(self.lanes())?;
        self.known(value, lane)
    }

    /// Those of the inputs that reach this place for which `test` holds.
    pub fn lanes_where(&self, test: impl Fn(usize) -> bool) -> Lanes {
        self.lanes().filter(|&lane| test(lane)).fold(0, |lanes, lane| lanes | 1 << lane)
    }

    /// Whether `value` is a plain integer that passes `test` on each input that reaches this place.
    pub fn is_always(&self, value: Value, test: impl Fn(Int) -> bool) -> bool {
        self.lanes().all(|lane| self.known_int(value, lane).is_some_and(&test))
    }

    /// Makes `value` the likeliest next operand.
    pub fn favour(&mut self, value: Value) {
        self.scope.push(value);
    }

    /// A value in scope that passes `test`. Recent ones are favoured, and unused ones most of all, so
    /// that ops form chains and little is dead.
    pub fn existing(&mut self, test: impl Fn(&Self, Value) -> bool) -> Option<Value> {
        let (wants_unused, skip) =
            (self.choices.chance(65), self.choices.pick(&[0, 0, 0, 1, 1, 2, 3, 5, 9, 20]));
        // The oldest values are the arguments, which should not be forgotten in a long function.
        let (old, recent) = self.scope.split_at(self.scope.len().saturating_sub(WINDOW));
        let candidates = recent.iter().rev().chain(old.iter().take(4)).copied();
        let (mut chosen, mut seen) = (None, 0);
        for value in candidates.filter(|&value| test(self, value)) {
            if wants_unused && !self.ir.is_used(value) {
                return Some(value);
            } else if seen <= skip {
                chosen = Some(value);
            } else if !wants_unused || seen > 8 {
                break;
            }
            seen += 1;
        }
        chosen
    }

    /// A value of a type that passes `test`: one in scope, or a new one of this program's types.
    pub fn value_where(&mut self, test: impl Fn(&Ir, Type) -> bool) -> Option<Value> {
        self.existing(|g, value| test(&g.ir, g.ir.type_of(value))).or_else(|| {
            let ty = self
                .choices
                .pick_from(self.types.iter().copied().filter(|&ty| test(&self.ir, ty)))?;
            self.leaf(ty)
        })
    }

    pub fn any_value(&mut self) -> Option<Value> {
        self.value_where(|_, _| true)
    }

    /// A value of type `ty`: one in scope, or sometimes a new leaf.
    pub fn value(&mut self, ty: Type) -> Option<Value> {
        let of_type = |g: &Self, value| g.ir.type_of(value) == ty;
        if self.choices.chance(10) {
            self.leaf(ty).or_else(|| self.existing(of_type))
        } else {
            self.existing(of_type).or_else(|| self.leaf(ty))
        }
    }

    pub fn values(&mut self, types: &[Type]) -> Option<List<Value>> {
        types.iter().map(|&ty| self.value(ty)).collect()
    }

    /// Up to `most` values of any type.
    pub fn some_values(&mut self, most: usize) -> List<Value> {
        (0..self.choices.below(most + 1)).filter_map(|_| self.any_value()).collect()
    }

    /// A new value of type `ty` that depends on nothing, usually a constant.
    pub fn leaf(&mut self, ty: Type) -> Option<Value> {
        (self.settings.profile.leaf)(self, ty)
    }

    /// Those of `values` that nothing uses yet, other than the arguments of a region. A few are skipped,
    /// to leave some dead code.
    pub fn unused(&mut self, values: &[Value]) -> Vec<Value> {
        let ir = &self.ir;
        let is_entry = |block| {
            ir.parent_region(block).and_then(|region| ir.entry_block(region)) == Some(block)
        };
        let is_computed = |value| {
            ir.defining_op(value).is_some() || !ir.defining_block(value).is_none_or(is_entry)
        };
        let is_unused = |&value: &Value| !ir.is_used(value) && is_computed(value);
        let mut unused: Vec<_> = values.iter().copied().filter(is_unused).collect();
        unused.sort_unstable();
        unused.dedup();
        unused.retain(|_| self.choices.chance(92));
        unused
    }
}
