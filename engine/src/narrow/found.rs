//! The list of manifolds, which the kernels write in place.

use std::ops::Range;

use glam::Vec3;

use super::Manifold;

/// A manifold, and the index of its pair.
pub(super) type Slot = (u32, Manifold);

/// Kernels finish pairs out of order, so each pair of a block is lent a slot past the end of the
/// list. Those slots are then read in order, and the ones that have points close up.
///
/// Slots outlive a call, so that a manifold with one point costs only that much to write.
#[derive(Clone, Debug, Default)]
pub(super) struct Found {
    slots: Vec<Slot>,
    kept: usize,
    unread: Range<usize>,
}

impl Found {
    pub fn clear(&mut self) {
        self.kept = 0;
    }

    pub fn kept(&self) -> &[Slot] {
        &self.slots[..self.kept]
    }

    /// Slots for the next `count` pairs. They hold stale manifolds, which must be overwritten.
    pub fn lend(&mut self, count: usize) -> &mut [Slot] {
        self.unread = self.kept..self.kept + count;
        self.reach(self.unread.end);
        &mut self.slots[self.unread.clone()]
    }

    /// Reads the next lent slot. If it has points, keeps it as pair `index`'s and returns true.
    #[inline(always)]
    pub fn keep_next(&mut self, index: u32) -> bool {
        let slot = self.unread.start;
        self.unread.start += 1;
        if self.slots[slot].1.count == 0 {
            return false;
        }
        self.slots[slot].0 = index;
        if slot != self.kept {
            self.slots[self.kept] = self.slots[slot];
        }
        self.kept += 1;
        true
    }

    /// Keeps a manifold that no kernel wrote. If need be, the unread slots move up for it.
    pub fn push(&mut self, index: u32, manifold: Manifold) {
        if self.kept == self.unread.start {
            let Range { start, end } = self.unread;
            self.reach(end + 1);
            self.slots.copy_within(start..end, start + 1);
            self.unread = start + 1..end + 1;
        }
        self.slots[self.kept] = (index, manifold);
        self.kept += 1;
    }

    fn reach(&mut self, length: usize) {
        if self.slots.len() < length {
            self.slots.resize(length, (0, Manifold::new(Vec3::ZERO)));
        }
    }
}
