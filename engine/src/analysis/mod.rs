//! Facts about a module that passes share. None follows edits unless it says so.

mod aliasing;
mod dominance;
mod effects;
mod motion;
mod side_effects;
mod symbols;

pub use aliasing::{Aliasing, Resource, Role, Roles};
pub use dominance::{Dominance, reverse_post_order};
pub use effects::{has_no_effects, is_removable, is_speculatable};
pub use motion::{Dependences, Gathered, Gathering, Obstacles};
pub use side_effects::{Footprint, SideEffects};
pub use symbols::{SymbolTable, referenced_symbols};
