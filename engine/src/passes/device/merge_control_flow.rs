//! Merges the `tf.IfRegion` ops of a block that test the same value, inside clusters.
//!
//! Each merge is planned on the block as the merges before it left it. Two merges that are each
//! legal on the original block can together make a cycle.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::{Dependences, Gathered, Gathering, SideEffects};
use crate::dialects::{builtin, tf, tf_device, tpu};
use crate::prelude::*;

pub(super) static PASS: Pass = Pass {
    anchor: Some(&builtin::MODULE),
    groups: &["merge-if", "motion"],
    ..Pass::new("tf-merge-control-flow", "merges conditionals on one value inside clusters", run)
};

/// How many edges the searches in one block may follow, and how many more each conditional adds.
/// Each condition may need a search of the whole block, which is quadratic if there are thousands.
const SEARCH_BUDGET: usize = 1 << 22;
const BUDGET_PER_CONDITIONAL: usize = 64;

fn run(rewriter: &mut Rewriter, module: Op, _: &PassOptions) -> PassResult {
    let mut effects = SideEffects::new(tpu::role);
    // Outer blocks come first: a merge puts the conditionals of several branches into one block.
    let mut pending = vec![(rewriter.body(module, 0), false)];
    while let Some((block, is_in_cluster)) = pending.pop() {
        if is_in_cluster && rewriter.is_sequential(block) {
            merge_in_block(rewriter, &mut effects, block)?;
        }
        for op in rewriter.ops(block) {
            let is_in_cluster = is_in_cluster || rewriter.is(op, &tf_device::CLUSTER);
            pending.extend(rewriter.child_blocks(op).map(|inner| (inner, is_in_cluster)));
        }
    }
    Ok(())
}

fn merge_in_block(rewriter: &mut Rewriter, effects: &mut SideEffects, block: Block) -> PassResult {
    let groups = by_condition(rewriter, block);
    if groups.is_empty() {
        return Ok(());
    }
    let mut dependences = Dependences::of(rewriter, effects, block);
    let mut budget = SEARCH_BUDGET;
    for mut group in groups {
        rewriter.sort_by_position(&mut group);
        let mut rest = &group[..];
        while rest.len() > 1 {
            let run = longest_run(rewriter, &dependences, rest, &mut budget);
            rest = &rest[run.members.len()..];
            if run.members.len() > 1 {
                run.apply(rewriter);
                dependences.fuse(&run.members, merge(rewriter, &run.members));
                rewriter.commit(step!("merge-if.merge", "merges a run of conditionals"))?;
            }
        }
    }
    Ok(())
}

/// The sets of two or more conditionals that always take the same branch.
fn by_condition(rewriter: &Rewriter, block: Block) -> Vec<List<Op>> {
    // A replicated op tests the value of each replica, and any other that of the first.
    let key = |op| (rewriter.operand(op, 0), rewriter.attr(op, tpu::REPLICATION_INFO));
    let (mut groups, mut positions) = (Vec::<List<Op>>::new(), FxHashMap::default());
    for op in rewriter.ops(block).filter(|&op| rewriter.is(op, &tf::IF_REGION)) {
        let joins_newest = groups.last().and_then(|newest| {
            let is_same = key(newest[0]) == key(op);
            guard!(rewriter, "merge-if.other-condition", "both test the same value", is_same)
        });
        let position = match joins_newest {
            Some(()) => groups.len() - 1,
            None => *positions.entry(key(op)).or_insert_with(|| {
                groups.push(List::new());
                groups.len() - 1
            }),
        };
        groups[position].push(op);
    }
    groups.retain(|group| group.len() > 1);
    groups
}

/// The first of `candidates`, and as many of the next as can join it.
fn longest_run(
    rewriter: &Rewriter,
    dependences: &Dependences,
    candidates: &[Op],
    budget: &mut usize,
) -> Gathered {
    let mut gathering = Gathering::new(rewriter, dependences);
    candidates.iter().try_for_each(|&next| {
        *budget += BUDGET_PER_CONDITIONAL;
        gathering.advance(next, budget).then_some(())?;
        let obstacles = gathering.obstacles(next);
        guard!(
            rewriter,
            "merge-if.data-between",
            "it uses no result of an op that must follow an earlier conditional",
            !obstacles.data,
        )?;
        guard!(
            rewriter,
            "merge-if.conflict-between",
            "it conflicts with no op that must follow an earlier conditional",
            !obstacles.conflict,
        )?;
        gathering.add(next);
        Some(())
    });
    gathering.finish()
}

/// Replaces adjacent conditionals with one.
fn merge(rewriter: &mut Rewriter, members: &[Op]) -> Op {
    let kept = bypass_inner_uses(rewriter, members);
    let (first, others) = (members[0], &members[1..]);
    let is_kept: FxHashSet<_> = kept.iter().copied().collect();
    let mut state = rewriter.state_of(first);
    state.results = rewriter.types_of(&kept);
    state
        .other_attrs
        .retain(|(name, value)| others.iter().all(|&op| rewriter.attr(op, name) == Some(*value)));
    let is_stateless = members.iter().all(|&op| tf::flag(rewriter, op, "is_stateless"));
    state.properties.fill(None);
    state.set_attr("is_stateless", Some(rewriter.bool_attr(is_stateless)));
    for branch in 0..2 {
        let (region, block) = rewriter.create_region_with_block(&[]);
        let mut yielded = List::new();
        for &member in members {
            let values =
                rewriter.inline_block(rewriter.body(member, branch), Position::End(block), &[]);
            let pairs = rewriter.results(member).zip(values);
            yielded.extend(pairs.filter(|(result, _)| is_kept.contains(result)).map(|pair| pair.1));
        }
        rewriter.create(Position::End(block), OpState::new(&tf::YIELD).operands(&yielded));
        state.regions.push(region);
    }
    let merged = rewriter.create(Position::Before(first), state);
    for (old, new) in kept.into_iter().zip(rewriter.results(merged)) {
        rewriter.replace_uses(old, new);
    }
    members.iter().for_each(|&member| rewriter.erase(member));
    merged
}

/// Lets each branch use what the same branch of an earlier member yields, in place of that member's
/// result. Gives the results that are still used, or that make the island around them wait.
fn bypass_inner_uses(rewriter: &mut Rewriter, members: &[Op]) -> Vec<Value> {
    let branches = |branch| members.iter().map(|&op| rewriter.body(op, branch)).collect();
    let branches: [FxHashSet<Block>; 2] = [0, 1].map(branches);
    let mut kept = Vec::new();
    for &member in members {
        for (index, result) in rewriter.results(member).enumerate() {
            for (branch, blocks) in branches.iter().enumerate() {
                let is_inside = |ir: &Ir, usage: Use| {
                    let mut around = ir.ancestors(usage.op).filter_map(|op| ir.parent_block(op));
                    around.any(|block| blocks.contains(&block))
                };
                if rewriter.uses(result).any(|usage| is_inside(rewriter, usage)) {
                    let exit = rewriter.terminator(rewriter.body(member, branch));
                    let (yielded, ty) = (rewriter.operand(exit, index), rewriter.type_of(result));
                    let value = tf::cast_to(rewriter, Position::Before(exit), yielded, ty);
                    rewriter.replace_uses_if(result, value, is_inside);
                }
            }
            let mut exits = rewriter.child_blocks(member).map(|block| rewriter.terminator(block));
            let is_edge = exits.any(|exit| rewriter.is_graph_edge(rewriter.operand(exit, index)));
            kept.extend((is_edge || rewriter.is_used(result)).then_some(result));
        }
    }
    kept
}
