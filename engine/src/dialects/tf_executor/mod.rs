//! TensorFlow's concurrent dataflow graphs, whose nodes are islands of sequential code and the
//! primitives of control flow.
//!
//! A node takes its data operands before its control operands, and gives its control token last.

mod canonicalize;
mod graph;
mod ops;
mod syntax;
mod verify;

pub use graph::*;
pub use ops::*;

use crate::prelude::*;

/// `!tf_executor.control`: says that a node has run, or that it is dead.
pub static CONTROL: Syntax = Syntax::bare("tf_executor.control");
/// `!tf_executor.token`: pairs the two ends of a loop's back edge.
pub static TOKEN: Syntax = Syntax::bare("tf_executor.token");

/// The attribute that holds a node's name.
pub const NODE_NAME: &str = "_mlir_name";

static DIALECT: Dialect =
    Dialect { types: &[&CONTROL, &TOKEN], ..Dialect::new("tf_executor", &[OPS]) };

pub(super) fn register(registry: &mut Registry) {
    registry.add_dialect(&DIALECT);
    registry.add_patterns(canonicalize::PATTERNS);
}
