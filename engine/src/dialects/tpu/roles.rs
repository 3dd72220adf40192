//! What the ops of TensorFlow programs do with resource handles.

use crate::analysis::Role;
use crate::dialects::tf;
use crate::prelude::*;

/// For [`SideEffects::new`](crate::analysis::SideEffects::new), in a pass on TensorFlow programs.
pub fn role(ir: &Ir, op: Op) -> Role {
    match ir.name(op) {
        "tf.Identity" | "tf.IdentityN" | "tf.Cast" | "tensor.cast" => Role::Forwards,
        "tf.TPUReplicatedInput" => Role::Picks(0..ir.operands(op).len()),
        // A gradient array counts as a part of the array that it belongs to.
        "tf.TPUReplicatedOutput" | "tf.TensorArrayGradV3" => Role::Picks(0..1),
        "tf_executor.Switch"
        | "tf_executor._SwitchN"
        | "tf_executor.Enter"
        | "tf_executor.Exit" => Role::Picks(0..1),
        "tf_executor.graph" | "tf_executor.island" => Role::Yields,
        "tf.TPUReplicateMetadata" => Role::Marks,
        "tf.VarHandleOp" => tf::variable_name(ir, op).map_or(Role::Plain, |(container, name)| {
            Role::Names(ir.array_attr(&[ir.string_attr(container), ir.string_attr(name)]))
        }),
        "func.call"
        | "tf.PartitionedCall"
        | "tf.StatefulPartitionedCall"
        | "tf.LegacyCall"
        | "tf.TPUPartitionedCall" => Role::Calls(0),
        "tf.If" | "tf.Case" => Role::Calls(1),
        "tf.While" => Role::Loops { body: ir.attr(op, "body") },
        _ => Role::Plain,
    }
}
