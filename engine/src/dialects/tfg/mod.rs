//! TensorFlow graphs as a GraphDef holds them: nodes in any order, named after their kernels.
//!
//! A `tfg.func` has a control token after each block argument. Its `function_type` and `arg_attrs`
//! leave these out here, so that it is called like any function; the generic form has them.

mod nodes;
mod ops;
mod syntax;

pub use nodes::*;
pub use ops::*;

use crate::prelude::*;

/// `!tf_type.control`.
pub static CONTROL: Syntax = Syntax::bare("tf_type.control");
/// `#tf_type.version<...>`: the producer, the least consumer, and an array of bad consumers.
pub static VERSION: Syntax =
    Syntax { name: "tf_type.version", parse: syntax::parse_version, print: syntax::print_version };

/// The attribute that holds the device that a node asks for.
pub const DEVICE: &str = "_mlir_device";

static DIALECT: Dialect = Dialect {
    fallback: Some(&NODE),
    types: &[&CONTROL],
    attrs: &[&VERSION],
    ..Dialect::new("tfg", &[OPS])
};

pub(super) fn register(registry: &mut Registry) {
    registry.add_dialect(&DIALECT);
}
