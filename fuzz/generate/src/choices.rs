//! Small random decisions.

use rand::{RngCore, SeedableRng};
use rand_xoshiro::SplitMix64;

/// A stream of decisions that depends only on its seed.
#[derive(Clone, Debug)]
pub struct Choices(SplitMix64);

impl Choices {
    pub fn new(seed: u64) -> Self {
        Self(SplitMix64::seed_from_u64(seed))
    }

    /// The stream for item `index` of the sequence that `seed` names.
    pub fn for_item(seed: u64, index: u64) -> Self {
        Self::new(Self::new(Self::new(seed).bits() ^ index).bits())
    }

    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    pub fn fill(&mut self, bytes: &mut [u8]) {
        self.0.fill_bytes(bytes);
    }

    /// A number in `0..bound`; 0 if that is empty.
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.bits()) * bound as u128) >> 64) as usize
    }

    /// A number in `least..=most`.
    #[inline]
    pub fn between(&mut self, least: i64, most: i64) -> i64 {
        least + self.below((most - least + 1) as usize) as i64
    }

    /// True in `percent` of all cases.
    #[inline]
    pub fn chance(&mut self, percent: usize) -> bool {
        self.below(100) < percent
    }

    /// One of `items`, which must not be empty.
    #[inline]
    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    /// One of `items`, if there are any.
    pub fn pick_from<T>(&mut self, items: impl IntoIterator<Item = T>) -> Option<T> {
        items
            .into_iter()
            .zip(1..)
            .filter(|(_, seen)| self.below(*seen) == 0)
            .last()
            .map(|(item, _)| item)
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
