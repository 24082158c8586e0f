//! Keeping things on the GPU for as long as they are drawn.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::error::Result;

pub struct Cache<K, V>(FxHashMap<K, Entry<V>>);

struct Entry<V> {
    value: V,
    is_used: bool,
}

impl<K: Eq + Hash, V> Cache<K, V> {
    pub fn get_or_make(&mut self, key: K, make: impl FnOnce() -> Result<V>) -> Result<&V> {
        use std::collections::hash_map::Entry::{Occupied, Vacant};

        let entry = match self.0.entry(key) {
            Occupied(kept) => kept.into_mut(),
            Vacant(place) => place.insert(Entry { value: make()?, is_used: true }),
        };
        entry.is_used = true;
        Ok(&entry.value)
    }

    /// Drops what has not been asked for since the last sweep.
    pub fn sweep(&mut self) {
        self.0.retain(|_, entry| std::mem::take(&mut entry.is_used));
    }
}

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

/// A key for shared data. Whoever keeps it must keep a share too, or other data could take its place.
pub fn address<T>(data: &T) -> usize {
    std::ptr::from_ref(data).addr()
}
