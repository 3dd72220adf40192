//! How passes change the IR: in named steps, each allowed by named guards.

mod pattern;
mod rewriter;
mod site;

pub use pattern::{Folded, Folder, Pattern};
pub use rewriter::{Observer, Rewriter, Unobserved};
#[doc(hidden)]
pub use site::Listed;
pub use site::{Coverage, Site, SiteKind, Tally};
