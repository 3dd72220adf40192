//! The tables that intern types and attributes.

use std::hash::{BuildHasher, Hash};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::{AttrData, TypeData};

/// Append-only, so entries are added through `&self` while others are borrowed.
pub(super) struct Interner<T> {
    items: boxcar::Vec<T>,
    /// Each item's hash and index. The hash is kept so that growing does not read large constants.
    index: Mutex<HashTable<(u32, u32)>>,
    /// By a part of the hash, the index that was last asked for. Most requests end here, with no lock.
    recent: [AtomicU32; RECENT],
}

const RECENT: usize = 128;

impl<T: Hash + Eq> Interner<T> {
    pub(super) fn intern(&self, item: T) -> usize {
        self.intern_by(item, T::eq, |item| item)
    }

    /// Builds the item only if it is new. Equal items must always come with the same kind of key.
    #[inline]
    pub(super) fn intern_by<K: Hash>(
        &self,
        key: K,
        stands_for: impl Fn(&K, &T) -> bool,
        build: impl FnOnce(K) -> T,
    ) -> usize {
        let hash = FxBuildHasher.hash_one(&key) as u32;
        let recent = &self.recent[hash as usize % RECENT];
        let guess = recent.load(Ordering::Relaxed) as usize;
        if self.items.get(guess).is_some_and(|item| stands_for(&key, item)) {
            return guess;
        }
        let spread = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        let mut index = self.index.lock().unwrap_or_else(PoisonError::into_inner);
        let is_same =
            |entry: &(u32, u32)| entry.0 == hash && stands_for(&key, &self.items[entry.1 as usize]);
        let position =
            index.find(spread(hash), is_same).map(|entry| entry.1).unwrap_or_else(|| {
                let position = self.items.push(build(key)) as u32;
                index.insert_unique(spread(hash), (hash, position), |entry| spread(entry.0));
                position
            });
        recent.store(position, Ordering::Relaxed);
        position as usize
    }

    #[inline]
    pub(super) fn get(&self, index: usize) -> &T {
        &self.items[index]
    }
}

impl<T> Default for Interner<T> {
    fn default() -> Self {
        Self {
            items: boxcar::Vec::new(),
            index: Mutex::new(HashTable::with_capacity(48)),
            recent: [const { AtomicU32::new(u32::MAX) }; RECENT],
        }
    }
}

#[derive(Default)]
pub(super) struct Tables {
    pub(super) types: Interner<TypeData>,
    pub(super) attrs: Interner<AttrData>,
}

/// Gives [`Type`](super::Type) and [`Attr`](super::Attr) handles their meaning. Clones share it.
///
/// A campaign makes one for each program, which is why constants never pile up.
#[derive(Clone, Default)]
pub struct Context(pub(super) Arc<Tables>);

impl Context {
    /// Whether handles of one are valid in the other.
    pub fn is_shared_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}
