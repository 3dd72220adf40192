//! Branches between blocks.

mod ops;
mod patterns;
mod splice;
mod syntax;

pub use ops::*;
pub(crate) use patterns::assume;
pub use splice::{jump, may_split, splice_region, split_at};

use crate::{Dialect, Registry};

static DIALECT: Dialect = Dialect::new("cf", &[OPS]);

pub(super) fn register(registry: &mut Registry) {
    registry.add_dialect(&DIALECT);
    registry.add_patterns(patterns::PATTERNS);
}
