//! Reading an [`Ir`].

use std::iter::successors;
use std::ops::Range;

use super::storage::{NO_OFFSET, OP_RESULT};
use super::{Attr, Block, EntityRef, Ir, List, Op, Region, Type, Value, ValueRange, short_list};
use crate::define::{OpDef, Traits};
use crate::num::{Float, Int};
use crate::{Diagnostic, Violation};

/// Where a value comes from, and its position there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Definition {
    Result(Op, usize),
    Argument(Block, usize),
}

/// Operand `index` of `op`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Use {
    pub op: Op,
    pub index: usize,
}

struct Descendants<'a> {
    ir: &'a Ir,
    next: Option<Op>,
    /// The next op to visit in each other open block, innermost last.
    postponed: smallvec::SmallVec<[Op; 8]>,
}

impl Descendants<'_> {
    #[inline]
    fn enter(&mut self, op: Op) {
        for &region in self.ir.regions(op).iter().rev() {
            let mut block = self.ir.regions[region].last;
            while let Some(data) = block.map(|block| &self.ir.blocks[block]) {
                if let Some(later) = data.first.and_then(|first| self.next.replace(first)) {
                    self.postponed.push(later);
                }
                block = data.previous;
            }
        }
    }
}

impl Iterator for Descendants<'_> {
    type Item = Op;

    #[inline]
    fn next(&mut self) -> Option<Op> {
        let op = self.next.or_else(|| self.postponed.pop())?;
        self.next = self.ir.next_op(op);
        if !self.ir.ops[op].regions.is_empty() {
            self.enter(op);
        }
        Some(op)
    }
}

/// Ops.
impl Ir {
    #[inline]
    pub fn def(&self, op: Op) -> &'static OpDef {
        self.ops[op].def
    }

    #[inline]
    pub fn is(&self, op: Op, def: &'static OpDef) -> bool {
        self.def(op) == def
    }

    #[inline]
    pub fn has_trait(&self, op: Op, traits: Traits) -> bool {
        self.def(op).traits.contains(traits)
    }

    /// The name as it is written, which for an unknown or aliased op is not that of its definition.
    #[inline]
    pub fn name(&self, op: Op) -> &str {
        let data = &self.ops[op];
        data.name.and_then(|name| self.as_str(name)).unwrap_or(data.def.name)
    }

    /// All operands: the op's own, then those passed to each successor.
    #[inline]
    pub fn operands(&self, op: Op) -> &[Value] {
        &self.operands[self.ops[op].operands.range()]
    }

    #[inline]
    pub fn operand(&self, op: Op, index: usize) -> Value {
        self.operands(op)[index]
    }

    /// The operands that are not passed to a successor.
    #[inline]
    pub fn own_operands(&self, op: Op) -> &[Value] {
        if self.ops[op].edges.is_empty() {
            return self.operands(op);
        }
        let passed: usize = self.successor_edges(op).map(|(_, count)| count).sum();
        &self.operands(op)[..self.operands(op).len() - passed]
    }

    #[inline]
    pub fn results(&self, op: Op) -> ValueRange {
        let span = self.ops[op].results;
        ValueRange(span.start..span.start + span.len)
    }

    #[inline]
    pub fn result(&self, op: Op, index: usize) -> Value {
        self.results(op).get(index).expect("the op has that result")
    }

    pub fn operand_types(&self, op: Op) -> List<Type> {
        self.types_of(self.operands(op))
    }

    pub fn result_types(&self, op: Op) -> List<Type> {
        short_list(self.results(op).map(|value| self.type_of(value)))
    }

    /// One slot for each attribute that the op's definition declares, in that order.
    #[inline]
    pub fn properties(&self, op: Op) -> &[Option<Attr>] {
        let data = &self.ops[op];
        &self.properties[data.properties as usize..][..data.def.attrs.len()]
    }

    /// The attributes that the op's definition does not declare, as a dictionary.
    #[inline]
    pub fn other_attrs(&self, op: Op) -> Option<Attr> {
        self.ops[op].other_attrs
    }

    /// An attribute by name, declared or not.
    #[inline]
    pub fn attr(&self, op: Op, name: &str) -> Option<Attr> {
        match self.def(op).attr_index(name) {
            Some(index) => self.properties(op)[index],
            None => self.dict_get(self.other_attrs(op)?, name),
        }
    }

    /// The value of an enum or flags attribute; 0 if it is absent.
    #[inline]
    pub fn enum_value(&self, op: Op, name: &str) -> u32 {
        self.attr(op, name).and_then(|attr| self.as_enum(attr)).unwrap_or(0)
    }

    pub fn string_value(&self, op: Op, name: &str) -> Option<&str> {
        self.as_str(self.attr(op, name)?)
    }

    /// Every attribute with its name: the declared ones, then the others.
    pub fn attrs(&self, op: Op) -> impl Iterator<Item = (&str, Attr)> {
        let declared = self.def(op).attrs.iter().zip(self.properties(op));
        let others = self.other_attrs(op).and_then(|dict| self.as_dict(dict)).unwrap_or_default();
        declared
            .filter_map(|(spec, value)| Some((spec.name, (*value)?)))
            .chain(others.iter().filter_map(|&(name, value)| Some((self.as_str(name)?, value))))
    }

    #[inline]
    pub fn regions(&self, op: Op) -> &[Region] {
        self.ops[op].regions.as_slice(&self.region_lists)
    }

    #[inline]
    pub fn region(&self, op: Op, index: usize) -> Region {
        self.regions(op)[index]
    }

    /// The entry block of a region that is known not to be empty.
    #[inline]
    pub fn body(&self, op: Op, region: usize) -> Block {
        self.entry_block(self.region(op, region)).expect("the region has a block")
    }

    #[inline]
    fn successor_edges(&self, op: Op) -> impl ExactSizeIterator<Item = (Block, usize)> {
        let edges = self.ops[op].edges.as_slice(&self.edge_lists).iter();
        edges.map(|&edge| (self.edges[edge].target, self.edges[edge].operand_count as usize))
    }

    #[inline]
    pub fn successors(&self, op: Op) -> impl ExactSizeIterator<Item = Block> {
        self.successor_edges(op).map(|(block, _)| block)
    }

    /// Each successor, with the positions of the operands that are passed to it.
    pub fn successor_ranges(&self, op: Op) -> impl Iterator<Item = (Block, Range<usize>)> {
        self.successor_edges(op).scan(self.own_operands(op).len(), |start, (block, count)| {
            *start += count;
            Some((block, *start - count..*start))
        })
    }

    /// A successor and the values passed to it.
    pub fn successor(&self, op: Op, index: usize) -> (Block, &[Value]) {
        let (block, range) = self.successor_ranges(op).nth(index).expect("the successor exists");
        (block, &self.operands(op)[range])
    }

    /// Where the op starts in the text that it was parsed from.
    pub fn offset(&self, op: Op) -> Option<u32> {
        Some(self.ops[op].offset).filter(|&offset| offset != NO_OFFSET)
    }

    /// The op's `loc(...)`, if the parser was asked to keep it.
    pub fn location(&self, op: Op) -> Option<Attr> {
        self.locations[op]
    }

    /// An error at `op`, in MLIR's wording: `'arith.addi' op MESSAGE`.
    pub fn error(&self, op: Op, message: impl std::fmt::Display) -> Diagnostic {
        Diagnostic {
            violation: Violation::Invalid,
            offset: self.ancestors(op).find_map(|op| self.offset(op)),
            message: format!("'{}' op {message}", self.name(op)).into(),
        }
    }
}

/// Values.
impl Ir {
    #[inline]
    pub fn type_of(&self, value: Value) -> Type {
        self.values[value].ty
    }

    pub fn types_of(&self, values: &[Value]) -> List<Type> {
        short_list(values.iter().map(|&value| self.type_of(value)))
    }

    #[inline]
    pub fn definition(&self, value: Value) -> Definition {
        let data = &self.values[value];
        if data.argument == OP_RESULT {
            let op = Op::new(data.owner as usize);
            Definition::Result(op, value.index().wrapping_sub(self.ops[op].results.start as usize))
        } else {
            Definition::Argument(Block::new(data.owner as usize), data.argument as usize)
        }
    }

    #[inline]
    pub fn defining_op(&self, value: Value) -> Option<Op> {
        let data = &self.values[value];
        (data.argument == OP_RESULT).then(|| Op::new(data.owner as usize))
    }

    /// The op that defines `value`, if it is a `def`.
    #[inline]
    pub fn defined_by(&self, value: Value, def: &'static OpDef) -> Option<Op> {
        self.defining_op(value).filter(|&op| self.is(op, def))
    }

    /// The block that holds the definition; `None` if that was erased.
    #[inline]
    pub fn defining_block(&self, value: Value) -> Option<Block> {
        match self.definition(value) {
            Definition::Result(op, index) => {
                self.parent_block(op).filter(|_| index < self.results(op).len())
            }
            Definition::Argument(block, index) => {
                (self.arguments(block).get(index) == Some(&value)).then_some(block)
            }
        }
    }

    /// Whether `value` is defined in a region of `op`, at any depth.
    pub fn is_defined_inside(&self, value: Value, op: Op) -> bool {
        let owner = self.defining_block(value).and_then(|block| self.block_owner(block));
        owner.is_some_and(|owner| self.encloses(op, owner))
    }

    /// The attribute that a constant op gives `value`.
    #[inline]
    pub fn constant(&self, value: Value) -> Option<Attr> {
        let op = self.defining_op(value).filter(|&op| self.has_trait(op, Traits::CONSTANT))?;
        self.properties(op)[0]
    }

    #[inline]
    pub fn constant_int(&self, value: Value) -> Option<Int> {
        self.as_int(self.constant(value)?)
    }

    pub fn constant_float(&self, value: Value) -> Option<Float> {
        self.as_float(self.constant(value)?)
    }

    /// The uses of `value`, the most recently added first.
    #[inline]
    pub fn uses(&self, value: Value) -> impl Iterator<Item = Use> {
        successors(self.values[value].first_use, |&slot| self.links[slot].next).map(|slot| {
            let op = self.links[slot].user;
            Use { op, index: slot.index() - self.ops[op].operands.start as usize }
        })
    }

    /// The op of each use, so an op may occur twice.
    #[inline]
    pub fn users(&self, value: Value) -> impl Iterator<Item = Op> {
        self.uses(value).map(|usage| usage.op)
    }

    #[inline]
    pub fn is_used(&self, value: Value) -> bool {
        self.values[value].first_use.is_some()
    }

    #[inline]
    pub fn has_one_use(&self, value: Value) -> bool {
        self.values[value].first_use.is_some_and(|slot| self.links[slot].next.is_none())
    }

    #[inline]
    pub fn has_used_results(&self, op: Op) -> bool {
        self.results(op).any(|value| self.is_used(value))
    }

    /// The operands of `op` and of the ops inside it that are defined outside it, with repeats.
    pub fn inputs(&self, op: Op) -> impl Iterator<Item = Value> {
        let nested = self.descendants(op).flat_map(|inner| self.operands(inner));
        let captured = nested.filter(move |&&value| !self.is_defined_inside(value, op));
        self.operands(op).iter().chain(captured).copied()
    }
}

/// Nesting and order.
impl Ir {
    /// `None` for the root, and for an op that was erased or is detached.
    #[inline]
    pub fn parent_block(&self, op: Op) -> Option<Block> {
        self.ops[op].block
    }

    /// Whether the op is still in a block. Erasing an op also takes out the ops inside it.
    #[inline]
    pub fn is_attached(&self, op: Op) -> bool {
        self.parent_block(op).is_some()
    }

    #[inline]
    pub fn parent_region(&self, block: Block) -> Option<Region> {
        self.blocks[block].region
    }

    #[inline]
    pub fn region_owner(&self, region: Region) -> Option<Op> {
        self.regions[region].owner
    }

    #[inline]
    pub fn block_owner(&self, block: Block) -> Option<Op> {
        self.region_owner(self.parent_region(block)?)
    }

    #[inline]
    pub fn parent_op(&self, op: Op) -> Option<Op> {
        self.block_owner(self.parent_block(op)?)
    }

    /// `op`, its parent, and so on outwards.
    pub fn ancestors(&self, op: Op) -> impl Iterator<Item = Op> {
        successors(Some(op), |&op| self.parent_op(op))
    }

    /// Whether `inner` is `outer` or lies inside it.
    pub fn encloses(&self, outer: Op, inner: Op) -> bool {
        self.ancestors(inner).any(|op| op == outer)
    }

    /// The op directly in `block` that is `op` or holds it.
    pub fn ancestor_in(&self, block: Block, op: Op) -> Option<Op> {
        self.ancestors(op).find(|&op| self.parent_block(op) == Some(block))
    }

    /// Whether `first` is above `second`, in constant time. They must share a block.
    #[inline]
    pub fn is_before(&self, first: Op, second: Op) -> bool {
        debug_assert_eq!(self.parent_block(first), self.parent_block(second));
        self.ops[first].order < self.ops[second].order
    }

    #[inline]
    pub fn next_op(&self, op: Op) -> Option<Op> {
        self.ops[op].next
    }

    #[inline]
    pub fn previous_op(&self, op: Op) -> Option<Op> {
        self.ops[op].previous
    }

    #[inline]
    pub fn first_op(&self, block: Block) -> Option<Op> {
        self.blocks[block].first
    }

    #[inline]
    pub fn last_op(&self, block: Block) -> Option<Op> {
        self.blocks[block].last
    }

    /// The last op of a block that is known to have one.
    #[inline]
    pub fn terminator(&self, block: Block) -> Op {
        self.last_op(block).expect("the block has a terminator")
    }

    #[inline]
    pub fn ops(&self, block: Block) -> impl Iterator<Item = Op> {
        successors(self.first_op(block), |&op| self.next_op(op))
    }

    /// The ops directly in the root module.
    pub fn top_level_ops(&self) -> impl Iterator<Item = Op> {
        self.ops(self.body(self.root(), 0))
    }

    #[inline]
    pub fn arguments(&self, block: Block) -> &[Value] {
        self.blocks[block].arguments.as_slice(&self.argument_lists)
    }

    /// How many branches lead here; one op may count twice.
    pub fn incoming_edges(&self, block: Block) -> usize {
        self.blocks[block].incoming_edges as usize
    }

    /// The blocks that the last op of `block` may branch to.
    pub fn block_successors(&self, block: Block) -> impl Iterator<Item = Block> {
        self.last_op(block).into_iter().flat_map(|op| self.successors(op))
    }

    #[inline]
    pub fn entry_block(&self, region: Region) -> Option<Block> {
        self.regions[region].first
    }

    #[inline]
    pub fn next_block(&self, block: Block) -> Option<Block> {
        self.blocks[block].next
    }

    #[inline]
    pub fn blocks(&self, region: Region) -> impl Iterator<Item = Block> {
        successors(self.entry_block(region), |&block| self.next_block(block))
    }

    /// The only block of `region`, if it has exactly one.
    #[inline]
    pub fn single_block(&self, region: Region) -> Option<Block> {
        self.entry_block(region).filter(|&block| self.next_block(block).is_none())
    }

    /// The blocks of all regions of `op`.
    pub fn child_blocks(&self, op: Op) -> impl Iterator<Item = Block> {
        self.regions(op).iter().flat_map(|&region| self.blocks(region))
    }

    /// The ops inside `op` at any depth, in text order.
    #[inline]
    pub fn descendants(&self, op: Op) -> impl Iterator<Item = Op> {
        let mut walk = Descendants { ir: self, next: None, postponed: Default::default() };
        walk.enter(op);
        walk
    }

    /// Every op of the module but the root, in text order.
    pub fn all_ops(&self) -> impl Iterator<Item = Op> {
        self.descendants(self.root())
    }

    /// The ops inside `op`, each after the ops inside itself.
    pub fn post_order(&self, op: Op) -> Vec<Op> {
        fn visit(ir: &Ir, op: Op, order: &mut Vec<Op>) {
            for inner in ir.child_blocks(op).flat_map(|block| ir.ops(block)) {
                visit(ir, inner, order);
                order.push(inner);
            }
        }
        let mut order = Vec::new();
        visit(self, op, &mut order);
        order
    }
}
