//! Simplifying calls.

use super::{CALL, CALL_INDIRECT, CONSTANT};
use crate::prelude::*;

patterns! {
    "func.direct-call", "calls a known function by name", [CALL_INDIRECT] => direct_call;
}

fn direct_call(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let callee = rewriter.defined_by(rewriter.operand(op, 0), &CONSTANT)?;
    let call = OpState::new(&CALL)
        .attr("callee", rewriter.attr(callee, "value"))
        .attr("arg_attrs", rewriter.attr(op, "arg_attrs"))
        .attr("res_attrs", rewriter.attr(op, "res_attrs"))
        .operands(&rewriter.operands(op)[1..])
        .results(&rewriter.result_types(op));
    rewriter.replace_with_new(op, call);
    Some(())
}
