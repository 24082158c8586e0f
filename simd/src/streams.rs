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

    /// The rest of one slice from each of eight places. Where they overlap, the later lane wins.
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
        const { assert!(N <= 4) };
        assert!(offset <= self.length && N <= self.length - offset, "a row must fit its stream");
        rows.write(part, |lane, Quad(row)| {
            // SAFETY: the stream has `N` values from the offset, which are borrowed mutably, and so
            // are not the row's.
            unsafe { self.starts[lane].add(offset).copy_from_nonoverlapping(row.as_ptr(), N) };
        });
    }
}
