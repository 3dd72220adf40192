//! What TensorFlow Lite's ops mean.

use passfuzz_engine::dialects::{tf, tfl};
use passfuzz_engine::tensor::{Binary, Comparison};

use super::tf::{
    Computed, Node, arithmetic, clamp, comparison, run_region_loop, softmax, value_ops,
};
use crate::prelude::*;

pub(super) fn register(semantics: &mut Semantics) {
    semantics.exit(&tfl::YIELD);
    semantics.op(&tfl::WHILE, run_region_loop);
    semantics.same_as(&tfl::LOGISTIC, &tf::SIGMOID);
    semantics.same_as(&tfl::TANH, &tf::TANH);
    value_ops! { semantics;
        tfl::SOFTMAX => |node| softmax(node, node.float_attr("beta", 1.0));
        tfl::ADD => |node| activated(node, Binary::Add);
        tfl::SUB => |node| activated(node, Binary::Subtract);
        tfl::MUL => |node| activated(node, Binary::Multiply);
        tfl::LESS => |node| comparison(node, Comparison::Less);
        tfl::GREATER => |node| comparison(node, Comparison::Greater);
    }
}

fn activated(node: &Node, op: Binary) -> Computed {
    let result = arithmetic(node, op)?;
    match node.ir.string_value(node.op, "fused_activation_function") {
        Some("NONE") => Ok(result),
        Some("RELU") => clamp(node, &result, 0.0, None),
        Some("RELU6") => clamp(node, &result, 0.0, Some(6.0)),
        Some("RELU_N1_TO_1") => clamp(node, &result, -1.0, Some(1.0)),
        _ => node.stop(StopKind::Unsupported, "with this activation"),
    }
}
