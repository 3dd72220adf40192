//! What TensorFlow's ops mean.
//!
//! Static types may say little, so each op checks the shapes of its operands when it runs.

/// Gives ops their meaning, with one `OP, ... => |node| tensor;` each.
macro_rules! value_ops {
    ($semantics:ident; $($($op:path),+ => $compute:expr;)*) => {$(
        for def in [$(&$op),+] {
            $semantics.op(def, |machine, op| $crate::dialects::tf::Node::run(machine, op, |node| {
                let compute: fn(&mut $crate::dialects::tf::Node) -> $crate::dialects::tf::Computed = $compute;
                let tensor = compute(node)?;
                node.give([tensor])
            }));
        }
    )*};
}
pub(crate) use value_ops;

/// As [`value_ops`], for functions that set the results themselves.
macro_rules! node_ops {
    ($semantics:ident; $($($op:path),+ => $run:expr;)*) => {$(
        for def in [$(&$op),+] {
            $semantics.op(def, |machine, op| $crate::dialects::tf::Node::run(machine, op, $run));
        }
    )*};
}

/// Makes the op fail with a formatted message unless the condition holds.
macro_rules! demand {
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err($crate::dialects::tf::Fault::error(format!($($message)+)));
        }
    };
}

mod control;
mod math;
mod network;
mod node;
mod normalization;
mod resources;
mod shaping;
mod slicing;
mod strings;
mod tensor_array;

pub(crate) use control::run_region_loop;
pub(crate) use math::{arithmetic, clamp, comparison};
pub(crate) use network::softmax;
pub use node::{Computed, Fault, Node};
pub use resources::{Handle, Resources, read_variable, write_variable};
pub use strings::Strings;

use crate::Semantics;

pub(super) fn register(semantics: &mut Semantics) {
    math::register(semantics);
    shaping::register(semantics);
    slicing::register(semantics);
    network::register(semantics);
    normalization::register(semantics);
    strings::register(semantics);
    resources::register(semantics);
    tensor_array::register(semantics);
    control::register(semantics);
}
