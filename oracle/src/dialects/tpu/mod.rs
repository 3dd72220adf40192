//! TPU replication, program keys and the host.

mod host;
mod program_key;
mod replication;
mod training;

pub use host::Token;

use crate::Semantics;

pub(super) fn register(semantics: &mut Semantics) {
    host::register(semantics);
    // Replication comes first, so that a replicated embedding op runs for each replica.
    replication::register(semantics);
    program_key::register(semantics);
    training::register(semantics);
}
