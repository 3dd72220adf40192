//! Creating, changing and erasing ops, blocks and values.
//!
//! No edit checks that the result is valid: that is for the verifier, so that a wrong rewrite
//! becomes a finding and not a panic.

use cranelift_entity::EntityList;

use super::handle::OperandSlot;
use super::storage::{EdgeData, NO_OFFSET, OP_RESULT, OpData, Span, UseLink, ValueData};
use super::{
    Attr, Block, EntityRef, Ir, List, Op, OpState, Position, Region, Type, Use, Value, ValueRange,
    short_list,
};

/// Creation.
impl Ir {
    #[inline]
    pub fn create(&mut self, position: Position, state: OpState) -> Op {
        let op = self.create_detached(state);
        self.move_op(op, position);
        op
    }

    /// Creates an op with one result, and returns that.
    #[inline]
    pub fn create_value(&mut self, position: Position, state: OpState) -> Value {
        let op = self.create(position, state);
        self.result(op, 0)
    }

    /// Creates an op that is in no block until [`Self::move_op`] places it.
    pub fn create_detached(&mut self, state: OpState) -> Op {
        let op = self.ops.next_key();
        let other_attrs = (!state.other_attrs.is_empty()).then(|| {
            let entries = state.other_attrs.iter();
            self.dict_attr(
                entries.map(|(name, value)| (self.string_attr(&**name), *value)).collect(),
            )
        });
        let data = OpData {
            def: state.def,
            block: None,
            previous: None,
            next: None,
            order: 0,
            operands: self.push_operands(op, &state.operands),
            results: self.push_results(op, &state.results),
            properties: self.properties.len() as u32,
            other_attrs,
            name: state.name,
            regions: EntityList::from_slice(&state.regions, &mut self.region_lists),
            edges: EntityList::new(),
            offset: state.offset.unwrap_or(NO_OFFSET),
        };
        self.ops.push(data);
        state.properties.iter().for_each(|&value| self.properties.push(value));
        for &region in &state.regions {
            self.regions[region].owner = Some(op);
        }
        for &(target, count) in &state.successors {
            let edge = self.edges.push(EdgeData { target, operand_count: count as u32 });
            self.ops[op].edges.push(edge, &mut self.edge_lists);
            self.blocks[target].incoming_edges += 1;
        }
        self.revision += 1;
        op
    }

    /// The description of `op` without its regions, as a start for a changed copy.
    pub fn state_of(&self, op: Op) -> OpState {
        let others = self.attrs(op).filter(|(name, _)| self.def(op).attr_index(name).is_none());
        OpState {
            def: self.def(op),
            operands: self.operands(op).into(),
            results: self.result_types(op),
            properties: self.properties(op).into(),
            other_attrs: others.map(|(name, value)| (name.to_owned().into(), value)).collect(),
            regions: List::new(),
            successors: self.successor_ranges(op).map(|(to, range)| (to, range.len())).collect(),
            name: self.ops[op].name,
            offset: self.offset(op),
        }
    }

    /// Creates a region that is empty and, until an [`OpState`] lists it, has no owner.
    pub fn create_region(&mut self) -> Region {
        self.regions.push(Default::default())
    }

    /// Creates a block that is in no region yet.
    pub fn create_block(&mut self, argument_types: &[Type]) -> Block {
        let block = self.blocks.push(Default::default());
        for &ty in argument_types {
            self.add_argument(block, ty);
        }
        block
    }

    pub fn create_region_with_block(&mut self, argument_types: &[Type]) -> (Region, Block) {
        let (region, block) = (self.create_region(), self.create_block(argument_types));
        self.append_block(region, block);
        (region, block)
    }

    pub fn add_argument(&mut self, block: Block, ty: Type) -> Value {
        let (owner, argument) = (block.index() as u32, self.arguments(block).len() as u32);
        let value = self.values.push(ValueData { ty, first_use: None, owner, argument });
        self.blocks[block].arguments.push(value, &mut self.argument_lists);
        self.revision += 1;
        value
    }

    #[inline]
    fn push_results(&mut self, op: Op, types: &[Type]) -> Span {
        let span = Span::new(self.values.len(), types.len());
        for &ty in types {
            let owner = op.index() as u32;
            self.values.push(ValueData { ty, first_use: None, owner, argument: OP_RESULT });
        }
        span
    }

    #[inline]
    fn push_operands(&mut self, user: Op, values: &[Value]) -> Span {
        let span = Span::new(self.operands.len(), values.len());
        for &value in values {
            self.operands.push(value);
            let slot = self.links.push(UseLink { user, previous: None, next: None });
            self.link_use(slot, value);
        }
        span
    }
}

/// Use lists.
impl Ir {
    #[inline]
    pub(super) fn touch(&mut self, op: Op) {
        self.revision += 1;
        if let Some(journal) = &mut self.journal {
            journal.push(op);
        }
    }

    #[inline]
    fn link_use(&mut self, slot: OperandSlot, value: Value) {
        self.operands[slot.index()] = value;
        let next = self.values[value].first_use.replace(slot);
        (self.links[slot].previous, self.links[slot].next) = (None, next);
        if let Some(next) = next {
            self.links[next].previous = Some(slot);
        }
    }

    #[inline]
    fn unlink_use(&mut self, slot: OperandSlot) {
        let (value, UseLink { previous, next, .. }) =
            (self.operands[slot.index()], self.links[slot]);
        match previous {
            Some(previous) => self.links[previous].next = next,
            None => self.values[value].first_use = next,
        }
        if let Some(next) = next {
            self.links[next].previous = previous;
        }
        // With no use left a definition may be dead, and with one it may fuse into its user.
        if self.journal.is_some() && (!self.is_used(value) || self.has_one_use(value)) {
            let owner = || self.block_owner(self.defining_block(value)?);
            if let Some(op) = self.defining_op(value).or_else(owner) {
                self.touch(op);
            }
        }
    }

    fn unlink_operands(&mut self, op: Op) {
        for index in self.ops[op].operands.range() {
            self.unlink_use(OperandSlot::new(index));
        }
    }

    #[inline]
    fn redirect(&mut self, slot: OperandSlot, value: Value) {
        self.unlink_use(slot);
        self.link_use(slot, value);
        self.touch(self.links[slot].user);
    }

    pub fn set_operand(&mut self, op: Op, index: usize, value: Value) {
        let slot = self.ops[op].operands.range().nth(index).expect("the op has that operand");
        self.redirect(OperandSlot::new(slot), value);
    }

    /// Replaces the whole operand list. To change what a successor gets use [`Self::set_successor`].
    pub fn set_operands(&mut self, op: Op, values: &[Value]) {
        self.unlink_operands(op);
        let old = self.ops[op].operands;
        if values.len() <= old.len as usize {
            self.ops[op].operands.len = values.len() as u32;
            for (slot, &value) in old.range().zip(values) {
                self.link_use(OperandSlot::new(slot), value);
            }
        } else {
            self.ops[op].operands = self.push_operands(op, values);
        }
        self.touch(op);
    }

    /// Removes the operands for whose position `keep` is false, those passed to successors too.
    pub fn retain_operands(&mut self, op: Op, keep: impl Fn(usize) -> bool) {
        let ranges: List<_> = self.successor_ranges(op).map(|(_, range)| range).collect();
        for (&edge, range) in self.ops[op].edges.as_slice(&self.edge_lists).iter().zip(ranges) {
            self.edges[edge].operand_count = range.filter(|&index| keep(index)).count() as u32;
        }
        let operands = self.operands(op).iter().enumerate();
        let kept: List<_> = operands.filter(|(index, _)| keep(*index)).map(|(_, &v)| v).collect();
        self.set_operands(op, &kept);
    }

    pub fn set_successor(&mut self, op: Op, index: usize, target: Block, arguments: &[Value]) {
        let (old, range) = self.successor_ranges(op).nth(index).expect("the successor exists");
        let mut operands = self.operands(op).to_vec();
        operands.splice(range, arguments.iter().copied());
        let edge = self.ops[op].edges.as_slice(&self.edge_lists)[index];
        self.edges[edge] = EdgeData { target, operand_count: arguments.len() as u32 };
        self.blocks[old].incoming_edges -= 1;
        self.blocks[target].incoming_edges += 1;
        self.set_operands(op, &operands);
    }

    pub fn replace_uses(&mut self, old: Value, new: Value) {
        while let Some(slot) = self.values[old].first_use.filter(|_| old != new) {
            self.redirect(slot, new);
        }
    }

    pub fn replace_uses_if(&mut self, old: Value, new: Value, chosen: impl Fn(&Ir, Use) -> bool) {
        for usage in short_list(self.uses(old).filter(|&usage| chosen(self, usage))) {
            self.set_operand(usage.op, usage.index, new);
        }
    }
}

/// Changes in place.
impl Ir {
    /// Sets an attribute, or removes it if `value` is `None`.
    pub fn set_attr(&mut self, op: Op, name: &str, value: Option<Attr>) {
        match self.def(op).attr_index(name) {
            Some(index) => self.properties[self.ops[op].properties as usize + index] = value,
            None => {
                let name = self.string_attr(name);
                let old = self.other_attrs(op).and_then(|dict| self.as_dict(dict));
                let others =
                    old.unwrap_or_default().iter().copied().filter(|entry| entry.0 != name);
                let entries: Vec<_> = others.chain(value.map(|value| (name, value))).collect();
                self.ops[op].other_attrs = (!entries.is_empty()).then(|| self.dict_attr(entries));
            }
        }
        self.touch(op);
    }

    pub fn set_type(&mut self, value: Value, ty: Type) {
        self.values[value].ty = ty;
        self.revision += 1;
    }

    pub(crate) fn set_location(&mut self, op: Op, location: Attr) {
        self.locations[op] = Some(location);
    }

    /// Gives `op` the results for whose position `keep` is true, then new ones of type `added`.
    ///
    /// Uses of kept results follow, but **every result gets a new handle**; they are returned.
    pub fn change_results(
        &mut self,
        op: Op,
        keep: impl Fn(usize) -> bool,
        added: &[Type],
    ) -> ValueRange {
        let results = self.results(op).enumerate();
        let kept: List<_> = results.filter(|(index, _)| keep(*index)).map(|(_, v)| v).collect();
        let mut types = self.types_of(&kept);
        types.extend_from_slice(added);
        self.ops[op].results = self.push_results(op, &types);
        for (old, new) in kept.into_iter().zip(self.results(op)) {
            self.replace_uses(old, new);
        }
        self.touch(op);
        self.results(op)
    }

    /// Removes the arguments for whose position `keep` is false. Branches are not adjusted.
    pub fn retain_arguments(&mut self, block: Block, keep: impl Fn(usize) -> bool) {
        let arguments = self.arguments(block).iter().enumerate();
        let kept: List<_> = arguments.filter(|(index, _)| keep(*index)).map(|(_, &v)| v).collect();
        for (index, &value) in kept.iter().enumerate() {
            self.values[value].argument = index as u32;
        }
        self.blocks[block].arguments.clear(&mut self.argument_lists);
        self.blocks[block].arguments.extend(kept, &mut self.argument_lists);
        self.revision += 1;
    }
}

/// Erasure.
impl Ir {
    /// Erases `op` and everything inside it. Uses of its results that remain are left dangling.
    pub fn erase(&mut self, op: Op) {
        for index in 0..self.regions(op).len() {
            while let Some(block) = self.entry_block(self.region(op, index)) {
                self.erase_block(block);
            }
        }
        self.unlink_operands(op);
        self.ops[op].operands.len = 0;
        for &edge in self.ops[op].edges.take().as_slice(&self.edge_lists) {
            self.blocks[self.edges[edge].target].incoming_edges -= 1;
        }
        self.detach(op);
    }

    pub fn erase_block(&mut self, block: Block) {
        while let Some(op) = self.last_op(block) {
            self.erase(op);
        }
        self.detach_block(block);
    }

    /// Replaces the results of `op` with `values`, and erases it.
    pub fn replace_op(&mut self, op: Op, values: &[Value]) {
        debug_assert_eq!(self.results(op).len(), values.len());
        for (old, &new) in self.results(op).zip(values) {
            self.replace_uses(old, new);
        }
        self.erase(op);
    }

    /// Creates an op in the place of `op`, which it replaces result for result.
    pub fn replace_with_new(&mut self, op: Op, mut state: OpState) -> Op {
        state.offset = state.offset.or(self.offset(op));
        let new = self.create(Position::Before(op), state);
        self.replace_op(op, &self.results(new).to_list());
        new
    }

    /// Moves the ops of `block` to `position` with `arguments` for its own, and erases the block.
    /// Its terminator is dropped, and the operands of that are returned.
    pub fn inline_block(
        &mut self,
        block: Block,
        position: Position,
        arguments: &[Value],
    ) -> List<Value> {
        for (index, &value) in arguments.iter().enumerate() {
            self.replace_uses(self.arguments(block)[index], value);
        }
        let terminator = self.terminator(block);
        let yielded = List::from_slice(self.operands(terminator));
        self.erase(terminator);
        self.move_ops(block, position);
        self.detach_block(block);
        yielded
    }
}
