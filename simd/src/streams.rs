//! Eight runs of plain values that rows are written to, with one check of their bounds for all.

use std::marker::PhantomData;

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

    /// The rest of one slice from each of eight places. They may overlap, and then either lane
    /// may win.
    ///
    /// # Panics
    ///
    /// If a place is past the end.
    #[inline(always)]
    pub fn within(slice: &'a mut [f32], places: [usize; Pack::WIDTH]) -> Self {
        let length = slice[places.into_iter().max().unwrap_or(0)..].len();
        let first = slice.as_mut_ptr();
        Self { starts: places.map(|place| first.wrapping_add(place)), length, borrow: PhantomData }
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

    /// Has the cache fetch four lines from an offset of one lane's stream. They may be past its end.
    #[inline(always)]
    #[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
    pub fn prefetch(&self, lane: usize, offset: usize) {
        #[cfg(target_arch = "x86_64")]
        for line in 0..4 {
            use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
            let address = self.starts[lane].wrapping_add(offset).wrapping_byte_add(64 * line);
            // SAFETY: every x86-64 processor has SSE, and a prefetch faults at no address.
            unsafe { _mm_prefetch::<_MM_HINT_T0>(address.cast()) };
        }
    }

    /// What writes `N` values at an offset of a lane's stream.
    #[inline(always)]
    fn writer<const N: usize>(&mut self, offset: usize) -> impl Fn(usize, &[f32; N]) {
        assert!(offset <= self.length && N <= self.length - offset, "a row must fit its stream");
        // SAFETY: each stream has `N` values from the offset, which are borrowed mutably.
        move |lane, row| unsafe { self.starts[lane].add(offset).cast::<[f32; N]>().write(*row) }
    }
}
