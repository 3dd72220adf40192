//! The tables that intern types and attributes.

use std::hash::{BuildHasher, Hash};
use std::sync::{Arc, Mutex, PoisonError};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::{AttrData, TypeData};

/// Append-only, so entries are added through `&self` while others are borrowed.
pub(super) struct Interner<T> {
    items: boxcar::Vec<T>,
    /// Each item's hash and index. The hash is kept so that growing does not read large constants.
    index: Mutex<HashTable<(u32, u32)>>,
}

impl<T: Hash + Eq> Interner<T> {
    pub(super) fn intern(&self, item: T) -> usize {
        let hash = FxBuildHasher.hash_one(&item) as u32;
        let spread = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        let mut index = self.index.lock().unwrap_or_else(PoisonError::into_inner);
        let is_same = |entry: &(u32, u32)| entry.0 == hash && self.items[entry.1 as usize] == item;
        if let Some(entry) = index.find(spread(hash), is_same) {
            return entry.1 as usize;
        }
        let position = self.items.push(item);
        index.insert_unique(spread(hash), (hash, position as u32), |entry| spread(entry.0));
        position
    }

    #[inline]
    pub(super) fn get(&self, index: usize) -> &T {
        &self.items[index]
    }
}

impl<T> Default for Interner<T> {
    fn default() -> Self {
        Self { items: boxcar::Vec::new(), index: Mutex::new(HashTable::with_capacity(48)) }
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
