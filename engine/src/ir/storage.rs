//! The vectors behind an [`Ir`].

use std::ops::{Deref, Range};

use cranelift_entity::{EntityList, ListPool, PrimaryMap};

use super::handle::{Edge, OperandSlot};
use super::{Attr, Block, Context, Op, OpState, Region, SecondaryMap, Type, Value};
use crate::define::OpDef;
use crate::dialects::builtin;

/// A run of consecutive slots in one of the vectors.
#[derive(Clone, Copy, Default)]
pub(super) struct Span {
    pub start: u32,
    pub len: u32,
}

impl Span {
    pub fn new(start: usize, len: usize) -> Self {
        Self { start: start as u32, len: len as u32 }
    }

    #[inline]
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + self.len as usize
    }
}

#[derive(Clone, Copy)]
pub(super) struct OpData {
    pub def: &'static OpDef,
    pub block: Option<Block>,
    pub previous: Option<Op>,
    pub next: Option<Op>,
    /// Increases along the block, with gaps.
    pub order: u32,
    pub operands: Span,
    pub results: Span,
    /// The first of one slot for each attribute that `def` declares.
    pub properties: u32,
    /// A dictionary of the attributes that `def` does not declare.
    pub other_attrs: Option<Attr>,
    /// The op's name where it is not that of `def`.
    pub name: Option<Attr>,
    pub regions: EntityList<Region>,
    pub edges: EntityList<Edge>,
    pub offset: u32,
}

pub(super) const NO_OFFSET: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) struct ValueData {
    pub ty: Type,
    pub first_use: Option<OperandSlot>,
    /// The index of the defining op or block.
    pub owner: u32,
    /// The position among the block's arguments, or [`OP_RESULT`].
    pub argument: u32,
}

pub(super) const OP_RESULT: u32 = u32::MAX;

/// An operand's place in the use list of its value.
#[derive(Clone, Copy)]
pub(super) struct UseLink {
    pub user: Op,
    pub previous: Option<OperandSlot>,
    pub next: Option<OperandSlot>,
}

#[derive(Clone, Copy)]
pub(super) struct EdgeData {
    pub target: Block,
    pub operand_count: u32,
}

#[derive(Clone, Copy, Default)]
pub(super) struct BlockData {
    pub region: Option<Region>,
    pub previous: Option<Block>,
    pub next: Option<Block>,
    pub first: Option<Op>,
    pub last: Option<Op>,
    pub arguments: EntityList<Value>,
    pub incoming_edges: u32,
}

#[derive(Clone, Copy, Default)]
pub(super) struct RegionData {
    pub owner: Option<Op>,
    pub first: Option<Block>,
    pub last: Option<Block>,
}

/// A module. It dereferences to its [`Context`], and displays as MLIR text.
///
/// Cloning copies a dozen vectors of plain data, and every handle means the same in the clone.
#[derive(Clone)]
pub struct Ir {
    pub(super) context: Context,
    pub(super) ops: PrimaryMap<Op, OpData>,
    pub(super) blocks: PrimaryMap<Block, BlockData>,
    pub(super) regions: PrimaryMap<Region, RegionData>,
    pub(super) values: PrimaryMap<Value, ValueData>,
    pub(super) edges: PrimaryMap<Edge, EdgeData>,
    /// Parallel to `links`, and apart from it so that an op's operands are one slice.
    pub(super) operands: Vec<Value>,
    pub(super) links: PrimaryMap<OperandSlot, UseLink>,
    pub(super) properties: Vec<Option<Attr>>,
    pub(super) argument_lists: ListPool<Value>,
    pub(super) region_lists: ListPool<Region>,
    pub(super) edge_lists: ListPool<Edge>,
    pub(super) locations: SecondaryMap<Op, Option<Attr>>,
    pub(super) root: Option<Op>,
    /// The text of a `{-# ... #-}` section, kept for `dense_resource` attributes.
    pub(crate) file_metadata: Option<Attr>,
    pub(super) revision: u64,
    /// While it is `Some`, the ops that edits have affected.
    pub(crate) journal: Option<Vec<Op>>,
}

impl Ir {
    /// An empty module with a context of its own.
    pub fn new() -> Self {
        Self::with_context(Context::default(), 0)
    }

    /// An empty module with room for about `ops` ops.
    pub fn with_context(context: Context, ops: usize) -> Self {
        let mut ir = Self::without_root(context, ops);
        let (region, _) = ir.create_region_with_block(&[]);
        ir.root = Some(ir.create_detached(OpState::new(&builtin::MODULE).region(region)));
        ir
    }

    pub(super) fn without_root(context: Context, ops: usize) -> Self {
        Self {
            context,
            ops: PrimaryMap::with_capacity(ops),
            blocks: PrimaryMap::with_capacity(ops / 4),
            regions: PrimaryMap::with_capacity(ops / 4),
            values: PrimaryMap::with_capacity(ops + ops / 2),
            edges: PrimaryMap::new(),
            operands: Vec::with_capacity(2 * ops),
            links: PrimaryMap::with_capacity(2 * ops),
            properties: Vec::with_capacity(ops),
            argument_lists: ListPool::new(),
            region_lists: ListPool::new(),
            edge_lists: ListPool::new(),
            locations: SecondaryMap::new(),
            root: None,
            file_metadata: None,
            revision: 0,
            journal: None,
        }
    }

    pub fn context(&self) -> &Context {
        &self.context
    }

    /// The outermost `builtin.module`.
    #[inline]
    pub fn root(&self) -> Op {
        self.root.expect("a module has a root once it is built")
    }

    pub(crate) fn set_root(&mut self, root: Op) {
        self.detach(root);
        self.root = Some(root);
    }

    /// A number that every edit increases.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// An upper bound on the index of a [`Value`], for sizing side tables.
    pub fn value_slots(&self) -> usize {
        self.values.len()
    }

    /// An upper bound on the index of an [`Op`].
    pub fn op_slots(&self) -> usize {
        self.ops.len()
    }

    /// An upper bound on the index of a [`Block`].
    pub fn block_slots(&self) -> usize {
        self.blocks.len()
    }
}

impl Default for Ir {
    fn default() -> Self {
        Self::new()
    }
}

impl Deref for Ir {
    type Target = Context;

    #[inline]
    fn deref(&self) -> &Context {
        &self.context
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_op_fits_one_cache_line() {
        assert_eq!((size_of::<OpData>(), size_of::<ValueData>()), (64, 16));
    }
}
