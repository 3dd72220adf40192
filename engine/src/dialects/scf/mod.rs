//! Structured control flow.

mod ops;
mod syntax;

pub use ops::*;
pub use syntax::{parse_assignments, print_assignments};

use crate::{Dialect, Registry};

static DIALECT: Dialect = Dialect::new("scf", &[OPS]);

pub(super) fn register(registry: &mut Registry) {
    registry.add_dialect(&DIALECT);
}
