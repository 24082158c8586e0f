//! Where readings are written.

use phalanx_simd::{Mat3, Pack, Quat, Vec3, Wide};

use crate::dynamics::state::{Column, ColumnMut, ColumnRef};

/// A row of values for each lane, filled from the left.
pub(crate) struct Sheet<'a> {
    cells: ColumnMut<'a>,
    filled: usize,
}

impl<'a> Sheet<'a> {
    pub fn new(cells: &'a mut [Pack], part: usize) -> Self {
        Self { cells: Column::new(cells, part), filled: 0 }
    }

    #[inline(always)]
    pub fn value<L: Wide>(&mut self, value: L) {
        // The sign of a zero can depend on which work the other lanes let be skipped.
        self.cells.set(self.filled, value + L::zero());
        self.filled += 1;
    }

    pub fn skip(&mut self, count: usize) {
        self.filled += count;
    }

    #[inline(always)]
    pub fn values<L: Wide>(&mut self, values: &[L]) {
        for &value in values {
            self.value(value);
        }
    }

    #[inline(always)]
    pub fn column<L: Wide>(&mut self, column: ColumnRef) {
        for index in 0..column.len::<L>() {
            self.value(column.get::<L>(index));
        }
    }

    #[inline(always)]
    pub fn vector<L: Wide>(&mut self, vector: Vec3<L>) {
        self.values(&vector.to_array());
    }

    #[inline(always)]
    pub fn matrix<L: Wide>(&mut self, matrix: Mat3<L>) {
        for row in matrix.transpose().columns() {
            self.vector(row);
        }
    }

    #[inline(always)]
    pub fn rotation<L: Wide>(&mut self, rotation: Quat<L>) {
        self.value(rotation.scalar);
        self.vector(rotation.vector);
    }

    /// A spatial vector, with its angular part first.
    #[inline(always)]
    pub fn spatial<L: Wide>(&mut self, angular: Vec3<L>, linear: Vec3<L>) {
        self.vector(angular);
        self.vector(linear);
    }

    /// Keeps the last `count` values within `most` of zero.
    #[inline(always)]
    pub fn cut_off<L: Wide>(&mut self, count: usize, most: f32) {
        for index in self.filled - count..self.filled {
            self.cells
                .set(index, self.cells.get::<L>(index).clamp(L::splat(-most), L::splat(most)));
        }
    }
}
