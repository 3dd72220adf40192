//! Lowers structured control flow to blocks and branches.
//!
//! Outer ops go first, so that each op is in a region that may have several blocks when its turn
//! comes. One inside a single-block region of another dialect stays.

use crate::dialects::arith::{Builder, IntPredicate, Operator};
use crate::dialects::cf::{self, jump, splice_region};
use crate::dialects::scf::*;
use crate::prelude::*;
use crate::rewrite::Site;

pub(super) static PASS: Pass = Pass {
    groups: &["scf-to-cf", "splice"],
    is_local: true,
    ..Pass::new("convert-scf-to-cf", "lowers scf ops to branches", run)
};

/// Where an op stood: at the end of `head`, with its results as the arguments of `rest`.
#[derive(Clone, Copy)]
struct Gap {
    op: Op,
    head: Block,
    rest: Block,
}

/// Places the regions of the op, and describes the branch that replaces it.
type Lowering = fn(&mut Rewriter, Gap) -> OpState;

static LOWERINGS: [(&OpDef, &Site, Lowering); 5] = [
    (&IF, step!("scf-to-cf.if", "lowers an scf.if"), lower_if),
    (&INDEX_SWITCH, step!("scf-to-cf.index-switch", "lowers an scf.index_switch"), lower_switch),
    (
        &EXECUTE_REGION,
        step!("scf-to-cf.execute-region", "lowers an scf.execute_region"),
        lower_region,
    ),
    (&FOR, step!("scf-to-cf.for", "lowers an scf.for"), lower_for),
    (&WHILE, step!("scf-to-cf.while", "lowers an scf.while"), lower_while),
];

fn run(rewriter: &mut Rewriter, scope: Op, _: &PassOptions) -> PassResult {
    // The reverse of a post-order has outer ops first, and goes through each block upwards.
    for op in rewriter.post_order(scope).into_iter().rev() {
        let Some(&(_, step, lower)) = LOWERINGS.iter().find(|entry| rewriter.is(op, entry.0))
        else {
            continue;
        };
        let Some(head) = cf::may_split(rewriter, op).and(rewriter.parent_block(op)) else {
            continue;
        };
        let rest = cf::split_at(rewriter, op);
        let branch = lower(rewriter, Gap { op, head, rest });
        rewriter.erase(op);
        rewriter.create(Position::End(head), branch);
        rewriter.commit(step)?;
    }
    Ok(())
}

/// Places regions that each yield the op's results, and gives their first blocks.
fn place_alternatives(rewriter: &mut Rewriter, Gap { op, head, rest }: Gap) -> List<Block> {
    let regions = List::from(rewriter.regions(op)).into_iter().rev();
    let mut entries: List<_> =
        regions.map(|region| splice_region(rewriter, region, head, &YIELD, rest)).collect();
    entries.reverse();
    entries
}

fn branch_on(condition: Value) -> OpState {
    OpState::new(&cf::COND_BR).operands(&[condition])
}

fn lower_if(rewriter: &mut Rewriter, gap: Gap) -> OpState {
    let entries = place_alternatives(rewriter, gap);
    branch_on(rewriter.operand(gap.op, 0)).successor(entries[0], &[]).successor(entries[1], &[])
}

fn lower_switch(rewriter: &mut Rewriter, gap: Gap) -> OpState {
    let selector = rewriter.operand(gap.op, 0);
    let flag = Builder::before(rewriter, gap.op).resize(selector, Type::I64, true);
    let cases =
        switch_cases(rewriter, gap.op).iter().map(|&case| Int::from_signed(64, case.into()));
    let values = cf::case_values_attr(rewriter, Type::I64, &cases.collect::<Vec<_>>());
    let switch = OpState::new(&cf::SWITCH).operands(&[flag]).attr("case_values", values);
    place_alternatives(rewriter, gap).into_iter().fold(switch, |state, to| state.successor(to, &[]))
}

fn lower_region(rewriter: &mut Rewriter, gap: Gap) -> OpState {
    jump(place_alternatives(rewriter, gap)[0], &[])
}

fn lower_for(rewriter: &mut Rewriter, Gap { op, head, rest }: Gap) -> OpState {
    let [lower, upper, step] = [0, 1, 2].map(|index| rewriter.operand(op, index));
    // The block keeps the counter and the carried values, and becomes the test.
    let test = rewriter.body(op, 0);
    let (arguments, exit) = (List::from(rewriter.arguments(test)), rewriter.terminator(test));
    let next = Builder::before(rewriter, exit).binary(Operator::Add, arguments[0], step);
    rewriter.set_operands(exit, &[&[next], rewriter.operands(exit)].concat());
    splice_region(rewriter, rewriter.region(op, 0), head, &YIELD, test);

    let first = rewriter.first_op(test).expect("the body ends in a jump");
    let is_below = if counts_signed(rewriter, op) { IntPredicate::Slt } else { IntPredicate::Ult };
    let goes_on = Builder::before(rewriter, first).compare(is_below, arguments[0], upper);
    let body = rewriter.split_block(first);
    let branch = branch_on(goes_on).successor(body, &[]).successor(rest, &arguments[1..]);
    rewriter.create(Position::End(test), branch);
    jump(test, &[&[lower], &rewriter.operands(op)[FOR_BOUNDS..]].concat())
}

fn lower_while(rewriter: &mut Rewriter, Gap { op, head, rest }: Gap) -> OpState {
    let before = rewriter.body(op, 0);
    let after = splice_region(rewriter, rewriter.region(op, 1), head, &YIELD, before);
    rewriter.move_block_after(before, head);
    let exit = rewriter.terminator(before);
    let forwarded = &rewriter.operands(exit)[1..];
    let branch =
        branch_on(rewriter.operand(exit, 0)).successor(after, forwarded).successor(rest, forwarded);
    rewriter.replace_with_new(exit, branch);
    jump(before, rewriter.operands(op))
}
