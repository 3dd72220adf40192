//! Lowers `tf.If` and `tf.While` to blocks, branches and calls.

use super::{call, conform, inputs_of, plain_callees, to_bool};
use crate::dialects::{cf, func, tensor, tf};
use crate::prelude::*;

pub(super) static PASS: Pass = Pass {
    anchor: Some(&func::FUNC),
    groups: &["tf-to-cfg", "tf-flow"],
    ..Pass::new(
        "tf-functional-control-flow-to-cfg",
        "lowers tf.If and tf.While to blocks and calls",
        run,
    )
};

fn run(rewriter: &mut Rewriter, function: Op, _: &PassOptions) -> PassResult {
    let is_lowered = |&op: &Op| {
        (rewriter.is(op, &tf::IF) || rewriter.is(op, &tf::WHILE))
            && guard!(
                rewriter,
                "tf-to-cfg.in-function-body",
                "the op is in a region that may have more blocks",
                rewriter.parent_op(op) == Some(function)
            )
            .is_some()
    };
    let ops: Vec<Op> = rewriter.descendants(function).filter(is_lowered).collect();
    let symbols = rewriter.symbols_around(function);
    // From the bottom up, so that no op is moved to a new block twice.
    for &op in ops.iter().rev() {
        let Some(&[first, second]) = plain_callees(rewriter, op, &symbols).as_deref() else {
            continue;
        };
        if rewriter.is(op, &tf::IF) {
            lower_if(rewriter, op, [first, second]);
            rewriter.commit(step!("tf-to-cfg.if", "makes a diamond of blocks of a tf.If"))?;
        } else {
            lower_while(rewriter, op, first, second);
            rewriter.commit(step!(
                "tf-to-cfg.while",
                "makes a header, a body and an exit of a tf.While"
            ))?;
        }
    }
    Ok(())
}

/// Ends the block of `op` just above it. Gives that block, and the one that now starts with `op`.
fn split(rewriter: &mut Rewriter, op: Op) -> (Block, Block) {
    (rewriter.parent_block(op).expect("the op is in its function"), rewriter.split_block(op))
}

fn block_after(rewriter: &mut Rewriter, anchor: Block, types: &[Type]) -> Block {
    let block = rewriter.create_block(types);
    rewriter.move_block_after(block, anchor);
    block
}

/// Ends `block` with a branch on the truth of `condition`, which passes `values` either way.
fn branch(
    rewriter: &mut Rewriter,
    block: Block,
    condition: Value,
    targets: [Block; 2],
    values: &[Value],
) {
    let end = Position::End(block);
    let truth = to_bool(rewriter, end, condition);
    let bit = rewriter
        .create_value(end, OpState::new(&tensor::EXTRACT).operands(&[truth]).result(Type::I1));
    let state = OpState::new(&cf::COND_BR).operands(&[bit]);
    rewriter.create(end, state.successor(targets[0], values).successor(targets[1], values));
}

fn jump(rewriter: &mut Rewriter, block: Block, target: Block, values: &[Value]) {
    let (end, types) = (Position::End(block), rewriter.types_of(rewriter.arguments(target)));
    let values = conform(rewriter, end, values, &types);
    rewriter.create(end, OpState::new(&cf::BR).successor(target, &values));
}

fn add_arguments(rewriter: &mut Rewriter, block: Block, types: &[Type]) -> List<Value> {
    types.iter().map(|&ty| rewriter.add_argument(block, ty)).collect()
}

fn lower_if(rewriter: &mut Rewriter, op: Op, callees: [Op; 2]) {
    let (operands, types) = (List::from(rewriter.operands(op)), rewriter.result_types(op));
    let (above, join) = split(rewriter, op);
    let results = add_arguments(rewriter, join, &types);
    let mut last = above;
    let arms = callees.map(|callee| {
        last = block_after(rewriter, last, &[]);
        let values = call(rewriter, last, callee, &operands[1..]);
        jump(rewriter, last, join, &values);
        last
    });
    branch(rewriter, above, operands[0], arms, &[]);
    rewriter.replace_op(op, &results);
}

fn lower_while(rewriter: &mut Rewriter, op: Op, condition: Op, step: Op) {
    let (initial, types) = (List::from(rewriter.operands(op)), inputs_of(rewriter, condition));
    let (above, exit) = split(rewriter, op);
    let header = block_after(rewriter, above, &types);
    let body = block_after(rewriter, header, &types);
    let last = add_arguments(rewriter, exit, &types);
    jump(rewriter, above, header, &initial);

    let tested = List::from(rewriter.arguments(header));
    let verdict = call(rewriter, header, condition, &tested)[0];
    branch(rewriter, header, verdict, [body, exit], &tested);

    let carried = List::from(rewriter.arguments(body));
    let next = call(rewriter, body, step, &carried);
    jump(rewriter, body, header, &next);

    let result_types = rewriter.result_types(op);
    let results = conform(rewriter, Position::Before(op), &last, &result_types);
    rewriter.replace_op(op, &results);
}
