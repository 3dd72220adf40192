//! Named places in passes (steps and guards), and counts of how often each was reached.

use std::cell::Cell;
use std::sync::atomic::AtomicU32;

use crate::define::Slot;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SiteKind {
    /// A rewrite, declared by [`step!`](crate::step).
    Step,
    /// A condition that makes a rewrite legal, declared by [`guard!`](crate::guard).
    Guard,
}

/// A step or a guard. Its name is `GROUP.WHAT`, and a pass lists the groups that it can reach.
pub struct Site {
    pub kind: SiteKind,
    pub name: &'static str,
    pub about: &'static str,
    slot: Slot,
}

#[doc(hidden)]
pub struct Listed(pub &'static Site);

inventory::collect!(Listed);

impl Site {
    #[doc(hidden)]
    pub const fn new(kind: SiteKind, name: &'static str, about: &'static str) -> Self {
        Self { kind, name, about, slot: Slot::new() }
    }

    /// Every site of one kind in this program, a user's own too, sorted by name.
    pub fn all(kind: SiteKind) -> Vec<&'static Self> {
        let sites = inventory::iter::<Listed>().map(|listed| listed.0);
        let mut sites: Vec<_> = sites.filter(|site| site.kind == kind).collect();
        sites.sort_by_key(|site| site.name);
        sites
    }

    /// The part of the name before the first dot.
    pub fn group(&self) -> &'static str {
        self.name.split_once('.').map_or(self.name, |(group, _)| group)
    }

    #[inline]
    fn index(&self) -> usize {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        self.slot.index(&COUNT)
    }
}

#[doc(hidden)]
#[macro_export]
macro_rules! site {
    ($kind:ident, $name:literal, $about:literal) => {{
        use $crate::rewrite::{Listed, Site, SiteKind};
        static SITE: Site = Site::new(SiteKind::$kind, $name, $about);
        $crate::inventory::submit!(Listed(&SITE));
        &SITE
    }};
}

/// Names a rewrite, for [`Rewriter::commit`](crate::rewrite::Rewriter::commit):
/// `rewriter.commit(step!("licm.hoist", "moves an invariant op above its loop"))?`.
#[macro_export]
macro_rules! step {
    ($name:literal, $about:literal $(,)?) => {
        $crate::site!(Step, $name, $about)
    };
}

/// States a condition without which a rewrite would be wrong, and gives `Some(())` if it holds:
/// `guard!(rewriter, "licm.may-trap", "the op is safe to run when the loop is not", safe)?`.
///
/// With the guard switched off it always gives `Some(())`, so the code after it must not panic
/// when the condition is false: it should go on to make the wrong rewrite.
#[macro_export]
macro_rules! guard {
    ($rewriter:expr, $name:literal, $about:literal, $holds:expr $(,)?) => {
        $rewriter.guard($crate::site!(Guard, $name, $about), $holds)
    };
}

/// How often a step fired or a guard held, and how often a guard's condition was false.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub passed: u64,
    pub refused: u64,
}

/// The tallies of all sites over some runs, and the guard that is switched off in them.
#[derive(Clone)]
pub struct Coverage {
    tallies: Vec<Cell<Tally>>,
    pub disabled: Option<&'static Site>,
}

impl Coverage {
    pub fn new(disabled: Option<&'static Site>) -> Self {
        Self { tallies: inventory::iter::<Listed>().map(|_| Cell::default()).collect(), disabled }
    }

    #[inline]
    pub(super) fn record(&self, site: &'static Site, passed: bool) {
        self.tallies[site.index()].update(|tally| Tally {
            passed: tally.passed + u64::from(passed),
            refused: tally.refused + u64::from(!passed),
        });
    }

    pub fn tally(&self, site: &'static Site) -> Tally {
        self.tallies[site.index()].get()
    }

    pub fn merge(&mut self, other: &Self) {
        for (mine, theirs) in self.tallies.iter_mut().zip(&other.tallies) {
            mine.get_mut().passed += theirs.get().passed;
            mine.get_mut().refused += theirs.get().refused;
        }
    }
}

impl Default for Coverage {
    fn default() -> Self {
        Self::new(None)
    }
}
