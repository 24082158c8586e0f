//! One pack's rows of the batch's tables, read and written in place.

use std::ops::Deref;

use phalanx_simd::{Pack, Quat, Vec3, Wide};

macro_rules! columns {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// Something for each column that the dynamics use.
        #[derive(Clone, Copy, Debug, Default)]
        pub(crate) struct Columns<T> {
            $($(#[$doc])* pub $name: T,)*
        }

        impl<T> Columns<T> {
            pub fn map<U>(self, mut function: impl FnMut(T) -> U) -> Columns<U> {
                Columns { $($name: function(self.$name)),* }
            }

            pub fn zip<U>(self, other: Columns<U>) -> Columns<(T, U)> {
                Columns { $($name: (self.$name, other.$name)),* }
            }

            pub fn by_ref(&self) -> Columns<&T> {
                Columns { $($name: &self.$name),* }
            }

            pub fn by_mut(&mut self) -> Columns<&mut T> {
                Columns { $($name: &mut self.$name),* }
            }
        }
    };
}

columns! {
    positions,
    velocities,
    controls,
    activations,
    /// What the solver last found out about each constraint.
    warm_starts,
    /// Those sections of the parameters that differ from world to world, one after another.
    parameters,
}

/// The lanes of a run of packs that a back end works on: all eight, one part of them, or the sixteen of
/// two packs whose rows stand one after the other.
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
    pub fn len<L: Wide>(&self) -> usize {
        self.packs.len() / L::WIDTH.div_ceil(Pack::WIDTH)
    }

    #[inline(always)]
    pub fn get<L: Wide>(&self, index: usize) -> L {
        L::load_row(&self.packs, index, self.part)
    }

    #[inline(always)]
    pub fn vector<L: Wide>(&self, first: usize) -> Vec3<L> {
        Vec3::new(self.get(first), self.get(first + 1), self.get(first + 2))
    }

    /// Reads a quaternion that is stored w first, and normalises it.
    #[inline(always)]
    pub fn rotation<L: Wide>(&self, first: usize) -> Quat<L> {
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
    pub fn set<L: Wide>(&mut self, index: usize, value: L) {
        value.store_row(self.packs, index, self.part);
    }

    /// Zeroes the first rows.
    #[inline(always)]
    pub fn clear<L: Wide>(&mut self, count: usize) {
        if L::WIDTH < Pack::WIDTH {
            return (0..count).for_each(|index| self.set(index, L::zero()));
        }
        let len = self.len::<L>();
        for pack in 0..L::WIDTH / Pack::WIDTH {
            self.packs[pack * len..][..count].fill(Pack::default());
        }
    }

    #[inline(always)]
    pub fn overwrite<L: Wide>(&mut self, index: usize, new: L, lanes: L::Mask) {
        let mut value = self.get(index);
        overwrite(&mut value, new, lanes);
        self.set(index, value);
    }

    #[inline(always)]
    pub fn set_vector<L: Wide>(&mut self, first: usize, vector: Vec3<L>) {
        for axis in 0..3 {
            self.set(first + axis, vector[axis]);
        }
    }

    #[inline(always)]
    pub fn set_rotation<L: Wide>(&mut self, first: usize, rotation: Quat<L>) {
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

#[inline(always)]
pub(crate) fn vector_at<L: Wide>(values: &[L], first: usize) -> Vec3<L> {
    Vec3::new(values[first], values[first + 1], values[first + 2])
}

/// Writes `new` in some lanes. A select would compile to a masked store, which takes some processors
/// twenty times as long.
#[inline(always)]
pub(crate) fn overwrite<L: Wide>(old: &mut L, new: L, lanes: L::Mask) {
    *old = new.only(lanes) + old.only(!lanes);
}

/// A vector's lanes, to be [picked](pick) one by one.
#[inline(always)]
pub(crate) fn spread<L: Wide>(vector: Vec3<L>) -> [L::Array; 3] {
    [vector.x.to_array(), vector.y.to_array(), vector.z.to_array()]
}

#[inline(always)]
pub(crate) fn pick<const N: usize>(arrays: &[impl AsRef<[f32]>; N], lane: usize) -> [f32; N] {
    arrays.each_ref().map(|array| array.as_ref()[lane])
}
