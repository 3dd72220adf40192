//! Making, merging and hoisting constants. None leaves an isolated op or enters a graph region.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Site;
use crate::prelude::*;

/// Replaces `op` with constants if all its operands are, and gives the step for that.
#[inline]
pub(super) fn fold(rewriter: &mut Rewriter, op: Op) -> Option<&'static Site> {
    let folder = rewriter.registry().folder(rewriter.def(op))?;
    let states = folded_states(rewriter, op, folder)?;
    let create = |state| rewriter.create_value(Position::Before(op), state);
    let values: List<_> = states.into_iter().map(create).collect();
    rewriter.replace_op(op, &values);
    Some(folder.step)
}

fn folded_states(rewriter: &Rewriter, op: Op, folder: &Folder) -> Option<SmallVec<[OpState; 1]>> {
    let mut operands = List::new();
    for &value in rewriter.operands(op) {
        operands.push(rewriter.constant(value)?);
    }
    rewriter.parent_block(op).filter(|&block| rewriter.is_sequential(block))?;
    let folded = (folder.fold)(rewriter, op, &operands)?;
    let describe = |(value, result)| {
        rewriter.registry().constant(rewriter, rewriter.def(op), value, rewriter.type_of(result))
    };
    folded.into_iter().zip(rewriter.results(op)).map(describe).collect()
}

/// The outermost entry block that a constant in `block` may move to.
fn home_of(ir: &Ir, mut block: Block) -> Option<Block> {
    if !ir.is_sequential(block) {
        return None;
    }
    loop {
        let owner = ir.block_owner(block)?;
        let is_closed =
            ir.has_trait(owner, Traits::ISOLATED) || ir.has_trait(owner, Traits::UNKNOWN);
        match ir.parent_block(owner) {
            Some(outer) if !is_closed && ir.is_sequential(outer) => block = outer,
            _ => return ir.entry_block(ir.parent_region(block)?),
        }
    }
}

/// The one op for each constant in each home.
#[derive(Default)]
pub(super) struct ConstantPool(FxHashMap<(Block, Type, Option<Attr>, Option<Attr>), Op>);

impl ConstantPool {
    /// Starts afresh from `ops`, which are in order, and leaves one of each constant among them at
    /// the top of its home.
    pub(super) fn gather(&mut self, rewriter: &mut Rewriter, ops: &[Op]) -> PassResult {
        self.0.clear();
        self.0.shrink_to(ops.len());
        self.0.reserve(ops.len() / 8);
        let mut last_placed = FxHashMap::<Block, Op>::default();
        for &op in ops {
            let Some(home) = self.merge(rewriter, op) else { continue };
            let above = last_placed.insert(home, op);
            if above.map_or(rewriter.first_op(home), |above| rewriter.next_op(above)) != Some(op) {
                rewriter.move_op(op, above.map_or(Position::Start(home), Position::After));
            }
        }
        rewriter.commit_if_edited(step!("greedy.constants", "merges and hoists constants"))
    }

    /// Merges or hoists a new op if it is a constant.
    pub(super) fn adopt(&mut self, rewriter: &mut Rewriter, op: Op) {
        if let Some(home) = self.merge(rewriter, op) {
            rewriter.move_op(op, Position::Start(home));
        }
    }

    /// Replaces a constant that is known. Records one that is not, and gives its home.
    #[inline]
    fn merge(&mut self, rewriter: &mut Rewriter, op: Op) -> Option<Block> {
        if !rewriter.has_trait(op, Traits::CONSTANT) || !rewriter.has_used_results(op) {
            return None;
        }
        let home = home_of(rewriter, rewriter.parent_block(op)?)?;
        let ty = rewriter.type_of(rewriter.result(op, 0));
        let key = (home, ty, rewriter.properties(op)[0], rewriter.other_attrs(op));
        let twin = *self.0.entry(key).or_insert(op);
        // Patterns may have erased, moved or changed the twin since it was recorded.
        let is_usable = twin != op
            && rewriter.parent_block(twin) == Some(home)
            && rewriter.properties(twin) == rewriter.properties(op)
            && rewriter.type_of(rewriter.result(twin, 0)) == ty
            && rewriter.is_before(twin, rewriter.ancestor_in(home, op)?)
            && (rewriter.name(twin) == rewriter.name(op) || ty.as_scalar().is_some());
        if is_usable {
            rewriter.replace_op(op, &[rewriter.result(twin, 0)]);
            return None;
        }
        self.0.insert(key, op);
        Some(home)
    }
}
