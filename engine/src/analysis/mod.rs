//! Facts about a module that passes share. None is kept up to date across edits.

mod dominance;
mod effects;
mod symbols;

pub use dominance::{Dominance, reverse_post_order};
pub use effects::{has_no_effects, is_removable, is_speculatable};
pub use symbols::{SymbolTable, referenced_symbols};
