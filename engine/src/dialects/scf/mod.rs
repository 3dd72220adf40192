//! Structured control flow.

mod branches;
mod loops;
mod ops;
mod slots;
mod syntax;

pub use ops::*;
pub use syntax::{parse_assignments, print_assignments};

use crate::{Dialect, Registry};

static DIALECT: Dialect = Dialect::new("scf", &[OPS]);

pub(super) fn register(registry: &mut Registry) {
    registry.add_dialect(&DIALECT);
    for patterns in [branches::PATTERNS, loops::PATTERNS, slots::PATTERNS] {
        registry.add_patterns(patterns);
    }
}
