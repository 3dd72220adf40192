//! Dense numbers for statics, so that tables about them are plain vectors.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};

/// Takes the next number of a counter when it is first read.
pub(crate) struct Slot(OnceLock<u32>);

impl Slot {
    pub(crate) const fn new() -> Self {
        Self(OnceLock::new())
    }

    #[inline]
    pub(crate) fn index(&self, counter: &AtomicU32) -> usize {
        *self.0.get_or_init(|| counter.fetch_add(1, Ordering::Relaxed)) as usize
    }
}
