//! Many short lists in one allocation.

/// A list of numbers for each of a run of keys.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Lists {
    items: Vec<u32>,
    /// Where each list starts, and where the last one ends.
    starts: Vec<u32>,
}

impl Lists {
    /// Files each `(key, item)` under its key, in the order given.
    pub fn new(keys: usize, entries: impl Iterator<Item = (u32, u32)> + Clone) -> Self {
        let mut starts = vec![0; keys + 1];
        entries.clone().for_each(|(key, _)| starts[key as usize + 1] += 1);
        (0..keys).for_each(|key| starts[key + 1] += starts[key]);
        let (mut items, mut next) = (vec![0; starts[keys] as usize], starts.clone());
        for (key, item) in entries {
            items[next[key as usize] as usize] = item;
            next[key as usize] += 1;
        }
        Self { items, starts }
    }

    #[inline]
    pub fn of(&self, key: u32) -> &[u32] {
        &self.items[self.starts[key as usize] as usize..self.starts[key as usize + 1] as usize]
    }
}
