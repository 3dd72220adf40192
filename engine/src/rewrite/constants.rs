//! Making, merging and hoisting constants. None leaves an isolated op or enters a graph region.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use crate::prelude::*;

impl Ir {
    /// Whether the ops of `block` run in order, as opposed to being nodes of a graph.
    #[inline]
    pub fn is_sequential(&self, block: Block) -> bool {
        self.parent_region(block).is_some_and(|region| self.region_kind(region) == RegionKind::Cfg)
    }
}

/// Replaces `op` with constants, if it has a folder and all its operands are constants.
#[inline]
pub(super) fn fold(rewriter: &mut Rewriter, op: Op) -> Result<bool, PassError> {
    let Some(folder) = rewriter.registry().folder(rewriter.def(op)) else { return Ok(false) };
    let Some(states) = folded_states(rewriter, op, folder) else { return Ok(false) };
    let create = |state| rewriter.create_value(Position::Before(op), state);
    let values: List<_> = states.into_iter().map(create).collect();
    rewriter.replace_op(op, &values);
    rewriter.commit(folder.step).map(|()| true)
}

fn folded_states(rewriter: &Rewriter, op: Op, folder: &Folder) -> Option<Vec<OpState>> {
    let operands = rewriter.operands(op).iter().map(|&value| rewriter.constant(value));
    let operands: List<Attr> = operands.collect::<Option<_>>()?;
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

/// Leaves one of each constant among `ops`, which are in order, at the top of its home.
pub(super) fn gather_constants(rewriter: &mut Rewriter, ops: &[Op]) -> PassResult {
    let mut known = FxHashMap::<_, Op>::default();
    let mut last_placed = FxHashMap::<Block, Op>::default();
    for &op in ops {
        if !rewriter.has_trait(op, Traits::CONSTANT) || !rewriter.has_used_results(op) {
            continue;
        }
        let Some(home) = rewriter.parent_block(op).and_then(|block| home_of(rewriter, block))
        else {
            continue;
        };
        let (name, ty) = (rewriter.def(op).name, rewriter.type_of(rewriter.result(op, 0)));
        match known.entry((home, name, ty, rewriter.properties(op)[0], rewriter.other_attrs(op))) {
            Entry::Occupied(twin)
                if rewriter.properties(*twin.get()) == rewriter.properties(op) =>
            {
                rewriter.replace_op(op, &[rewriter.result(*twin.get(), 0)]);
            }
            entry => {
                entry.or_insert(op);
                let above = last_placed.insert(home, op);
                if above.map_or(rewriter.first_op(home), |above| rewriter.next_op(above))
                    != Some(op)
                {
                    rewriter.move_op(op, above.map_or(Position::Start(home), Position::After));
                }
            }
        }
    }
    rewriter.commit_if_edited(step!("greedy.constants", "merges and hoists constants"))
}
