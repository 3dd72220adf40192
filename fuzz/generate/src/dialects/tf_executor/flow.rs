//! Conditionals and loops that are made of nodes.

use passfuzz_engine::dialects::tf;
use passfuzz_engine::dialects::tf_executor::*;

use super::builder::{Builder, Entrance, History, Scope, Scoped};
use crate::prelude::*;

/// The most iterations of any loop.
const MOST_TRIPS: i64 = 3;

/// How the nodes after a conditional come to follow the effects in it.
#[derive(Clone, Copy, PartialEq)]
enum Join {
    /// What each branch gives to the first Merge waits for them.
    Data,
    /// The first Merge has their controls as operands, dead ones too.
    MergeControls,
    Trigger,
}

impl Builder<'_, '_> {
    /// A scalar that picks a branch and is live exactly here, with the number of branches.
    fn selector(&mut self) -> (Value, usize) {
        let (value, count) = match self.g.choices.below(10) {
            0 | 1 => (self.value(self.scalar(Type::I32)), self.g.choices.pick(&[1, 2, 3, 3])),
            2..=5 => (self.value(self.scalar(Type::I1)), 2),
            _ => {
                let island = self.island_of(Self::comparison);
                ((self.g.ir.result(island, 0), self.frame_depth()), 2)
            }
        };
        (self.localize(value, &[]), count)
    }

    /// Puts the histories back to `before`. Gives those that had changed, and their new controls.
    fn rewind(&mut self, before: &[History]) -> (List<usize>, List<Value>) {
        let changed: List<_> =
            (0..before.len()).filter(|&h| self.histories[h] != before[h]).collect();
        let mut controls = self.pending(changed.iter().copied());
        controls
            .retain(|control| !changed.iter().any(|&h| before[h].all().any(|old| old == *control)));
        self.histories = before.to_vec();
        (changed, controls)
    }

    pub fn conditional(&mut self) {
        if !self.g.may_nest() {
            return;
        }
        let ((selector, count), before) = (self.selector(), self.histories.clone());
        let (mut branches, mut touched, mut types) = (Vec::new(), List::new(), List::new());
        for side in 0..count {
            self.open(Entrance::Branch { selector, count, side });
            self.some_statements();
            let scope: Scope = self.scopes.pop().expect("the branch is open");
            let unused = self.g.unused(&scope.values).into_iter().rev().take(2);
            types.extend(unused.map(|value| self.type_of(value)));
            let (changed, effects) = self.rewind(&before);
            touched.extend(changed);
            branches.push((scope, effects));
        }
        types.truncate(3);
        types.extend(types.is_empty().then(|| self.g.any_type()));

        let join =
            self.g.choices.pick(&[Join::Data, Join::Data, Join::MergeControls, Join::Trigger]);
        let mut merges = vec![OpState::new(&MERGE); types.len()];
        let mut loose = List::new();
        for (scope, mut effects) in branches {
            if join != Join::Data {
                loose.append(&mut effects);
            }
            self.scopes.push(scope);
            for (merge, &ty) in merges.iter_mut().zip(&types) {
                let value = self.value(ty);
                merge.operands.push(self.localize(value, &std::mem::take(&mut effects)));
            }
            self.scopes.pop();
        }
        let trigger = (join == Join::Trigger && !loose.is_empty()).then(|| self.trigger(&loose));
        if trigger.is_none() {
            merges[0].operands.extend(loose);
        }
        let merges: List<_> =
            merges.into_iter().zip(types).map(|(merge, ty)| self.merge(merge, ty)).collect();
        let done = self.control(trigger.unwrap_or(merges[0]));
        touched.into_iter().for_each(|history| self.histories[history].writes.push(done));
    }

    /// Adds a Merge, whose index is seldom offered.
    fn merge(&mut self, state: OpState, ty: Type) -> Op {
        let (merge, depth) = (self.node(state, &[ty, self.scalar(Type::I32)]), self.depth());
        self.offer(merge, depth);
        if self.g.choices.chance(80) {
            self.scopes[depth].values.pop();
        }
        merge
    }

    /// A number of iterations, live exactly here.
    pub fn trip_count(&mut self) -> Scoped {
        let counter = self.scalar(Type::I32);
        if self.g.choices.chance(60) {
            let count = self.g.choices.pick(&[0, 1, 2, 2, MOST_TRIPS, MOST_TRIPS]);
            return self.constant(counter, Some(count));
        }
        let wanted = self.value(counter);
        (self.with_constant(&tf::MINIMUM, wanted, MOST_TRIPS, Type::I32), self.depth())
    }

    /// A loop that counts down. Its counter waits for the effects before it and in each iteration.
    pub fn node_loop(&mut self) {
        if !self.g.may_nest() {
            return;
        }
        let frame = self.g.fresh_symbol("loop");
        let mut initial = vec![self.trip_count()];
        initial.extend((0..self.g.choices.below(3)).map(|_| self.any_value()));
        let initial: List<_> = initial.into_iter().map(|value| self.localize(value, &[])).collect();
        let quiet = vec![History::default(); self.histories.len()];
        let before = std::mem::replace(&mut self.histories, quiet.clone());

        self.open(Entrance::Frame(frame));
        let (header, mut ends) = (self.depth(), Vec::new());
        for &value in &initial {
            let (ty, token) = (self.type_of(value), self.g.ir.custom_type(&TOKEN, &[]));
            let (entered, source) =
                (self.enter(value, frame, false), self.node(OpState::new(&SOURCE), &[ty, token]));
            let merge = self
                .merge(OpState::new(&MERGE).operands(&[entered, self.g.ir.result(source, 0)]), ty);
            ends.push((source, merge));
        }
        self.scopes[header].pivot = Some(self.control(ends[0].1));
        let verdict =
            self.with_constant(&tf::GREATER, (self.g.ir.result(ends[0].1, 0), header), 0, Type::I1);
        let marked =
            self.node(OpState::new(&LOOP_COND).operands(&[verdict]), &[self.type_of(verdict)]);
        let selector = self.g.ir.result(marked, 0);
        let switches: List<_> =
            ends.iter().map(|end| self.switch(self.g.ir.result(end.1, 0), selector, 2)).collect();

        self.open(Entrance::Branch { selector, count: 2, side: 1 });
        self.scopes[header + 1]
            .values
            .extend(switches.iter().map(|&switch| self.g.ir.result(switch, 1)));
        self.some_statements();
        let (touched, mut effects) = self.rewind(&quiet);
        let mut next: List<_> =
            initial[1..].iter().map(|&value| self.value(self.type_of(value))).collect();
        let counted = self.with_constant(
            &tf::SUB,
            (self.g.ir.result(switches[0], 1), header + 1),
            1,
            Type::I32,
        );
        next.insert(0, (counted, header + 1));
        for (&(source, _), value) in ends.iter().zip(next) {
            let sent = [self.g.ir.result(source, 1), self.localize(value, &[])];
            self.add(OpState::new(&SINK).operands(&sent).operands(&std::mem::take(&mut effects)));
        }
        self.scopes.truncate(header);

        self.histories = before;
        let mut exits = List::new();
        for switch in switches {
            let last = self.g.ir.result(switch, 0);
            exits.push(self.node(OpState::new(&EXIT).operands(&[last]), &[self.type_of(last)]));
        }
        exits.iter().for_each(|&exit| self.offer(exit, header - 1));
        let awaited = [&initial[..1], &self.pending(touched.iter().copied())].concat();
        if let Some(enter) = self.g.ir.defining_op(self.g.ir.operand(ends[0].1, 0)) {
            self.g.ir.set_operands(enter, &awaited);
        }
        let done = History::written(self.control(exits[0]));
        touched.into_iter().for_each(|history| self.histories[history] = done.clone());
    }
}
