//! How passes change the IR: in named steps, each allowed by named guards.

mod blocks;
mod constants;
mod dead;
mod greedy;
mod pattern;
mod rewriter;
mod site;
mod sort;

pub use dead::erase_if_dead;
pub use greedy::Greedy;
pub use pattern::{Folded, Folder, Pattern};
pub use rewriter::{Observer, Rewriter, Unobserved};
#[doc(hidden)]
pub use site::Listed;
pub use site::{Coverage, Site, SiteKind, Tally};
pub use sort::{TopologicalOrder, sort_range};
