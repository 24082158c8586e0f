//! One pack's rows of the batch's tables, read and written in place.

use std::ops::Deref;

use phalanx_simd::{Lanes, Pack, Quat, Vec3};

/// Something for each column that the dynamics use.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Columns<T> {
    pub positions: T,
    pub velocities: T,
    pub controls: T,
    /// Warm multipliers of limits and frictionless contacts.
    pub row_multipliers: T,
    /// Warm multipliers of contacts with friction.
    pub pyramid_multipliers: T,
}

impl<T> Columns<T> {
    pub fn map<U>(self, mut function: impl FnMut(T) -> U) -> Columns<U> {
        Columns {
            positions: function(self.positions),
            velocities: function(self.velocities),
            controls: function(self.controls),
            row_multipliers: function(self.row_multipliers),
            pyramid_multipliers: function(self.pyramid_multipliers),
        }
    }

    pub fn zip<U>(self, other: Columns<U>) -> Columns<(T, U)> {
        Columns {
            positions: (self.positions, other.positions),
            velocities: (self.velocities, other.velocities),
            controls: (self.controls, other.controls),
            row_multipliers: (self.row_multipliers, other.row_multipliers),
            pyramid_multipliers: (self.pyramid_multipliers, other.pyramid_multipliers),
        }
    }

    pub fn by_ref(&self) -> Columns<&T> {
        Columns {
            positions: &self.positions,
            velocities: &self.velocities,
            controls: &self.controls,
            row_multipliers: &self.row_multipliers,
            pyramid_multipliers: &self.pyramid_multipliers,
        }
    }

    pub fn by_mut(&mut self) -> Columns<&mut T> {
        Columns {
            positions: &mut self.positions,
            velocities: &mut self.velocities,
            controls: &mut self.controls,
            row_multipliers: &mut self.row_multipliers,
            pyramid_multipliers: &mut self.pyramid_multipliers,
        }
    }
}

/// The lanes of a run of packs that a back end works on: all eight, or one part of them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Column<S> {
    packs: S,
    part: usize,
}

pub(crate) type ColumnRef<'a> = Column<&'a [Pack]>;
pub(crate) type ColumnMut<'a> = Column<&'a mut [Pack]>;
pub(crate) type State<'a> = Columns<ColumnRef<'a>>;
pub(crate) type StateMut<'a> = Columns<ColumnMut<'a>>;

impl<S: Deref<Target = [Pack]>> Column<S> {
    pub fn new(packs: S, part: usize) -> Self {
        Self { packs, part }
    }

    #[inline(always)]
    pub fn shared(&self) -> ColumnRef<'_> {
        Column { packs: &self.packs, part: self.part }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.packs.len()
    }

    #[inline(always)]
    pub fn get<L: Lanes>(&self, index: usize) -> L {
        L::load(&self.packs[index], self.part)
    }

    #[inline(always)]
    pub fn vector<L: Lanes>(&self, first: usize) -> Vec3<L> {
        Vec3::new(self.get(first), self.get(first + 1), self.get(first + 2))
    }

    /// Reads a quaternion that is stored w first, and normalises it.
    #[inline(always)]
    pub fn rotation<L: Lanes>(&self, first: usize) -> Quat<L> {
        Quat { scalar: self.get(first), vector: self.vector(first + 1) }.normalize()
    }
}

impl ColumnMut<'_> {
    /// A copy to keep in a local. Behind a reference, its length is read again after every store.
    #[inline(always)]
    pub fn reborrow(&mut self) -> ColumnMut<'_> {
        Column { packs: self.packs, part: self.part }
    }

    #[inline(always)]
    pub fn set<L: Lanes>(&mut self, index: usize, value: L) {
        value.store(&mut self.packs[index], self.part);
    }

    #[inline(always)]
    pub fn set_vector<L: Lanes>(&mut self, first: usize, vector: Vec3<L>) {
        for axis in 0..3 {
            self.set(first + axis, vector[axis]);
        }
    }

    #[inline(always)]
    pub fn set_rotation<L: Lanes>(&mut self, first: usize, rotation: Quat<L>) {
        self.set(first, rotation.scalar);
        self.set_vector(first + 1, rotation.vector);
    }
}

impl StateMut<'_> {
    #[inline(always)]
    pub fn shared(&self) -> State<'_> {
        self.by_ref().map(Column::shared)
    }
}
