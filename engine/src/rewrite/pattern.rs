//! Local rewrites and constant folders.

use super::{Rewriter, Site};
use crate::define::OpDef;
use crate::ir::{Attr, List, Op};

/// A rewrite that starts from one op. Declare them with [`patterns!`](crate::patterns).
pub struct Pattern {
    pub step: &'static Site,
    pub roots: &'static [&'static OpDef],
    /// Rewrites and gives `Some(())`, or gives `None` without having edited anything. The driver
    /// commits the step.
    pub apply: fn(&mut Rewriter, Op) -> Option<()>,
}

/// The constant for each result of an op.
pub type Folded = List<Attr>;

/// Computes an op whose operands are all constants. Declare them with [`folders!`](crate::folders).
pub struct Folder {
    pub step: &'static Site,
    pub roots: &'static [&'static OpDef],
    pub fold: fn(&Rewriter, Op, &[Attr]) -> Option<Folded>,
}

/// Declares `PATTERNS`, with one `"group.name", "what it does", [ROOT, ...] => function;` each.
#[macro_export]
macro_rules! patterns {
    ($($name:literal, $about:literal, [$($root:path),+ $(,)?] => $apply:expr;)*) => {
        pub static PATTERNS: &[$crate::rewrite::Pattern] = &[$($crate::rewrite::Pattern {
            step: $crate::step!($name, $about),
            roots: &[$(&$root),+],
            apply: $apply,
        }),*];
    };
}

/// Declares `FOLDERS`, in the form of [`patterns!`](crate::patterns).
#[macro_export]
macro_rules! folders {
    ($($name:literal, $about:literal, [$($root:path),+ $(,)?] => $fold:expr;)*) => {
        pub static FOLDERS: &[$crate::rewrite::Folder] = &[$($crate::rewrite::Folder {
            step: $crate::step!($name, $about),
            roots: &[$(&$root),+],
            fold: $fold,
        }),*];
    };
}
