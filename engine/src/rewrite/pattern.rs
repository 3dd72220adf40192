//! Local rewrites and constant folders.

use super::{Rewriter, Site};
use crate::define::OpDef;
use crate::ir::{Attr, List, Op, Value};

/// A rewrite that starts from one op. Declare them with [`patterns!`](crate::patterns).
pub struct Pattern {
    pub step: &'static Site,
    pub roots: &'static [&'static OpDef],
    /// Rewrites and gives `Some(())`, or gives `None` without having edited anything. The driver
    /// commits the step.
    pub apply: fn(&mut Rewriter, Op) -> Option<()>,
}

impl Rewriter<'_> {
    /// Ends a pattern by replacing the one result of `op` with `value`. It declines if that is the
    /// result itself, as it can be in a graph with a cycle.
    #[must_use]
    pub fn forward(&mut self, op: Op, value: Value) -> Option<()> {
        (self.result(op, 0) != value).then(|| self.replace_op(op, &[value]))
    }
}

/// The constant for each result of an op.
pub type Folded = List<Attr>;

/// Computes an op whose operands are all constants. Declare them with [`folders!`](crate::folders).
pub struct Folder {
    pub step: &'static Site,
    pub roots: &'static [&'static OpDef],
    pub fold: fn(&Rewriter, Op, &[Attr]) -> Option<Folded>,
}

#[doc(hidden)]
#[macro_export]
macro_rules! roots {
    ([$($root:path),+ $(,)?]) => { &[$(&$root),+] };
    ($list:ident) => { $list };
}

/// Declares `PATTERNS`, with one `"group.name", "what it does", [ROOT, ...] => function;` each.
/// The name of a static list of ops can stand for the brackets.
#[macro_export]
macro_rules! patterns {
    ($($name:literal, $about:literal, $roots:tt => $apply:expr;)*) => {
        pub static PATTERNS: &[$crate::rewrite::Pattern] = &[$($crate::rewrite::Pattern {
            step: $crate::step!($name, $about),
            roots: $crate::roots!($roots),
            apply: $apply,
        }),*];
    };
}

/// Declares `FOLDERS`, in the form of [`patterns!`](crate::patterns).
#[macro_export]
macro_rules! folders {
    ($($name:literal, $about:literal, $roots:tt => $fold:expr;)*) => {
        pub static FOLDERS: &[$crate::rewrite::Folder] = &[$($crate::rewrite::Folder {
            step: $crate::step!($name, $about),
            roots: $crate::roots!($roots),
            fold: $fold,
        }),*];
    };
}
