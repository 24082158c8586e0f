//! Storage whose indices stay put, and the keys that notice when theirs has been reused.

use std::ops::{Index, IndexMut};

use super::records::SlotsRecord;
use crate::archive::{Checked, ensure};

/// Stands for no index.
pub(crate) const NONE: u32 = u32::MAX;

/// An index, and how many times it had been freed when it was handed out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Key {
    pub index: u32,
    pub generation: u32,
}

pub(crate) struct Slots<T> {
    values: Vec<Option<T>>,
    generations: Vec<u32>,
    free: Vec<u32>,
}

impl<T> Default for Slots<T> {
    fn default() -> Self {
        Self { values: Vec::new(), generations: Vec::new(), free: Vec::new() }
    }
}

impl<T> Slots<T> {
    pub fn insert(&mut self, value: T) -> u32 {
        let index = self.free.pop().unwrap_or_else(|| {
            self.values.push(None);
            self.generations.push(0);
            self.values.len() as u32 - 1
        });
        self.values[index as usize] = Some(value);
        index
    }

    pub fn remove(&mut self, index: u32) -> T {
        let generation = &mut self.generations[index as usize];
        *generation = generation.wrapping_add(1);
        self.free.push(index);
        self.values[index as usize].take().expect("the slot is in use")
    }

    pub fn len(&self) -> usize {
        self.values.len() - self.free.len()
    }

    pub fn key(&self, index: u32) -> Key {
        Key { index, generation: self.generations[index as usize] }
    }

    /// The key's index, unless what it named is gone.
    pub fn find(&self, key: Key) -> Option<u32> {
        (self.get(key.index).is_some() && self.key(key.index) == key).then_some(key.index)
    }

    pub fn get(&self, index: u32) -> Option<&T> {
        self.values.get(index as usize)?.as_ref()
    }

    /// Has the cache fetch a value that will soon be read.
    #[inline]
    pub fn prefetch(&self, index: u32) {
        if let Some(value) = self.values.get(index as usize) {
            phalanx_simd::prefetch(value);
        }
    }

    /// Visits each value, and removes those that are not to be kept.
    pub fn retain(&mut self, mut keep: impl FnMut(&mut T) -> bool) {
        for index in 0..self.values.len() {
            if self.values[index].as_mut().is_some_and(|value| !keep(value)) {
                self.remove(index as u32);
            }
        }
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.values.iter_mut().flatten()
    }

    /// Visits each value, and gives the keys of those for which the visit returns `true`.
    pub fn keys_where(
        &mut self,
        mut visit: impl FnMut(&mut T) -> bool,
    ) -> impl Iterator<Item = Key> {
        let slots = (0..).zip(&mut self.values).zip(&self.generations);
        slots.filter_map(move |((index, value), &generation)| {
            visit(value.as_mut()?).then_some(Key { index, generation })
        })
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, &T)> {
        (0..).zip(&self.values).filter_map(|(index, value)| Some((index, value.as_ref()?)))
    }
}

impl<T> Slots<T> {
    pub fn stored<R>(&self, mut store: impl FnMut(u32, &T) -> R) -> SlotsRecord<R> {
        let values = self.iter().map(|(index, value)| store(index, value)).collect();
        SlotsRecord { generations: self.generations.clone(), free: self.free.clone(), values }
    }

    /// Each index in use, with the record that it was restored from.
    pub fn beside<'a, R>(&self, record: &'a SlotsRecord<R>) -> Vec<(u32, &'a R)> {
        self.iter().map(|(index, _)| index).zip(&record.values).collect()
    }
}

impl<R> SlotsRecord<R> {
    pub fn restored<'a, T>(
        &'a self,
        mut restore: impl FnMut(&'a R) -> Checked<T>,
    ) -> Checked<Slots<T>> {
        let mut is_used = vec![true; self.generations.len()];
        let take = |&index: &u32| is_used.get_mut(index as usize).is_some_and(std::mem::take);
        let is_sound = self.free.iter().all(take)
            && self.free.len() + self.values.len() == self.generations.len();
        ensure(is_sound, "each slot must be either used or free")?;
        let mut records = self.values.iter();
        let values = is_used
            .into_iter()
            .map(|is_used| is_used.then(|| records.next()).flatten().map(&mut restore).transpose());
        let values = values.collect::<Checked<_>>()?;
        Ok(Slots { values, generations: self.generations.clone(), free: self.free.clone() })
    }
}

impl<T> Index<u32> for Slots<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: u32) -> &T {
        self.values[index as usize].as_ref().expect("the slot is in use")
    }
}

impl<T> IndexMut<u32> for Slots<T> {
    #[inline]
    fn index_mut(&mut self, index: u32) -> &mut T {
        self.values[index as usize].as_mut().expect("the slot is in use")
    }
}

/// Removes the entry at `place` from an unordered list. Returns the entry that now stands there, if
/// one does, so that its own record of its place can be put right.
pub(crate) fn unlist(list: &mut Vec<u32>, place: u32) -> Option<u32> {
    list.swap_remove(place as usize);
    list.get(place as usize).copied()
}

/// Adds an entry to an unordered list, and returns its place.
pub(crate) fn enlist(list: &mut Vec<u32>, entry: u32) -> u32 {
    list.push(entry);
    list.len() as u32 - 1
}
