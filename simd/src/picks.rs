//! Rows that a pack gathers and scatters, with one check of their bounds for all.

use crate::{Lanes, Pack, Quad, Row};

/// `N` rows for each of eight lanes.
#[derive(Clone, Copy, Debug)]
pub struct Picks<const N: usize> {
    /// In bytes, so that an address is one addition. Each is that of a row before `end`.
    offsets: [[u32; Pack::WIDTH]; N],
    end: u32,
}

impl<const N: usize> Picks<N> {
    /// From each lane's indices.
    ///
    /// # Panics
    ///
    /// If an index is 2²⁸ or more.
    pub fn new(lanes: [[u32; N]; Pack::WIDTH]) -> Self {
        let last = lanes.as_flattened().iter().copied().max().unwrap_or(0);
        assert!(last <= u32::MAX / ROW_SIZE, "a row's offset must fit 32 bits");
        let offsets = std::array::from_fn(|pick| lanes.map(|lane| lane[pick] * ROW_SIZE));
        Self { offsets, end: last + 1 }
    }

    /// One lane's indices.
    #[inline(always)]
    pub fn lane(&self, lane: usize) -> [usize; N] {
        std::array::from_fn(|pick| (self.offsets[pick][lane] / ROW_SIZE) as usize)
    }

    /// Reads one of the [`PARTS`](Lanes::PARTS) of one of the `N` picks.
    ///
    /// # Panics
    ///
    /// If any index is out of bounds.
    #[inline(always)]
    pub fn gather<L: Lanes>(&self, rows: &[Quad], pick: usize, part: usize) -> Row<L> {
        let first = rows[..self.end as usize].as_ptr();
        // SAFETY: the offset is that of a row before `end`, and the slice has that many.
        Row::read(part, |lane| unsafe { *first.byte_add(self.offsets[pick][lane] as usize) })
    }

    /// The reverse of [`gather`](Self::gather). Of two lanes with one index, the later wins.
    ///
    /// # Panics
    ///
    /// If any index is out of bounds.
    #[inline(always)]
    pub fn scatter<L: Lanes>(&self, values: Row<L>, rows: &mut [Quad], pick: usize, part: usize) {
        let first = rows[..self.end as usize].as_mut_ptr();
        values.write(part, |lane, row| {
            // SAFETY: as in `gather`, and the slice is borrowed mutably.
            unsafe { *first.byte_add(self.offsets[pick][lane] as usize) = row };
        });
    }

    /// The same picks from rows that have a [`Pack`] for each value.
    ///
    /// # Panics
    ///
    /// If any index is out of bounds.
    #[inline(always)]
    pub fn among<'a>(&'a self, rows: &'a mut [Row<Pack>]) -> Picked<'a, N> {
        Picked { picks: self, rows: &mut rows[..self.end as usize] }
    }
}

/// Rows that are long enough for their [`Picks`].
#[derive(Debug)]
pub struct Picked<'a, const N: usize> {
    picks: &'a Picks<N>,
    rows: &'a mut [Row<Pack>],
}

impl<const N: usize> Picked<'_, N> {
    /// One of a lane's `N` rows.
    #[inline(always)]
    pub fn row(&mut self, pick: usize, lane: usize) -> &mut Row<Pack> {
        const SCALE: usize = size_of::<Row<Pack>>() / ROW_SIZE as usize;
        let offset = self.picks.offsets[pick][lane] as usize * SCALE;
        // SAFETY: scaled, the offset is that of a row before `end`. The slice has that many, and is borrowed mutably.
        unsafe { &mut *self.rows.as_mut_ptr().byte_add(offset) }
    }
}

const ROW_SIZE: u32 = size_of::<Quad>() as u32;
