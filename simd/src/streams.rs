//! Eight runs of plain values that rows are written to, with one check of their bounds for all.

use std::marker::PhantomData;

use crate::prefetch::prefetch_bytes;
use crate::{Lanes, Pack, Quad, Row};

/// A run of values for each lane.
#[derive(Debug)]
pub struct Streams<'a> {
    /// Each is followed by at least `length` values that are borrowed for `'a`.
    starts: [*mut f32; Pack::WIDTH],
    length: usize,
    borrow: PhantomData<&'a mut [f32]>,
}

impl<'a> Streams<'a> {
    /// A slice for each lane. They count as being as long as the shortest.
    #[inline(always)]
    pub fn new(slices: [&'a mut [f32]; Pack::WIDTH]) -> Self {
        let length = slices.iter().map(|slice| slice.len()).min().unwrap_or(0);
        Self { starts: slices.map(|slice| slice.as_mut_ptr()), length, borrow: PhantomData }
    }

    /// The rest of one slice from places that are `stride` apart. The lanes after `last` have its place. The
    /// streams overlap, and where two are written either lane may win.
    ///
    /// # Panics
    ///
    /// If a place is past the end.
    #[inline(always)]
    pub fn within(slice: &'a mut [f32], stride: usize, last: usize) -> Self {
        let (length, first) = (slice[last.saturating_mul(stride)..].len(), slice.as_mut_ptr());
        let starts = std::array::from_fn(|lane| first.wrapping_add(lane.min(last) * stride));
        Self { starts, length, borrow: PhantomData }
    }

    /// Writes the first `N` values of one of the [`PARTS`](Lanes::PARTS) of eight rows, at an offset.
    ///
    /// # Panics
    ///
    /// If they do not fit.
    #[inline(always)]
    pub fn write<L: Lanes, const N: usize>(&mut self, rows: Row<L>, part: usize, offset: usize) {
        let put = self.writer::<N>(offset);
        rows.write(part, |lane, Quad(row)| put(lane, &row.as_chunks().0[0]));
    }

    /// The same for eight columns, which take half as many stores as two rows.
    ///
    /// # Panics
    ///
    /// If they do not fit.
    #[inline(always)]
    pub fn write_columns<L: Lanes>(&mut self, columns: [L; 8], part: usize, offset: usize) {
        let put = self.writer::<8>(offset);
        L::to_packs(columns, part, |lane, Pack(row)| put(lane, &row));
    }

    /// Has the cache fetch 192 bytes from an offset of one lane's stream. They may be past its end.
    #[inline(always)]
    pub fn prefetch(&self, lane: usize, offset: usize) {
        prefetch_bytes(self.starts[lane].wrapping_add(offset).cast(), 192);
    }

    /// What writes `N` values at an offset of a lane's stream.
    #[inline(always)]
    fn writer<const N: usize>(&mut self, offset: usize) -> impl Fn(usize, &[f32; N]) {
        assert!(offset <= self.length && N <= self.length - offset, "a row must fit its stream");
        // SAFETY: each stream has `N` values from the offset, which are borrowed mutably.
        move |lane, row| unsafe { self.starts[lane].add(offset).cast::<[f32; N]>().write(*row) }
    }
}
