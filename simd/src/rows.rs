//! Moving vectors between lanes and the two ways in which they are stored: packs, and [`Quad`]s.

use crate::{Lanes, Pack, Quad, Vec3};

/// One [`Quad`] in each lane.
#[derive(Clone, Copy, Debug, Default)]
pub struct Row<L> {
    /// The first three values.
    pub vector: Vec3<L>,
    /// The last.
    pub extra: L,
}

impl<L: Lanes> Row<L> {
    /// A vector, and one more value.
    #[inline(always)]
    pub fn new(vector: Vec3<L>, extra: L) -> Self {
        Self { vector, extra }
    }

    /// The same row in every lane.
    #[inline(always)]
    pub fn splat(row: &Quad) -> Self {
        Self::new(Vec3::splat(row.vector().into()), L::splat(row.extra()))
    }

    /// Reads one of the [`PARTS`](Lanes::PARTS) of eight rows, each of which `row` gives.
    #[inline(always)]
    pub fn read(part: usize, row: impl Fn(usize) -> Quad) -> Self {
        let [x, y, z, extra] = L::from_quads(part, row);
        Self::new(Vec3::new(x, y, z), extra)
    }

    /// The reverse of [`read`](Self::read). The rows are handed over in order.
    #[inline(always)]
    pub fn write(self, part: usize, put: impl FnMut(usize, Quad)) {
        L::to_quads([self.vector.x, self.vector.y, self.vector.z, self.extra], part, put);
    }

    /// Reads one part of eight rows that stand together.
    #[inline(always)]
    pub fn load(rows: &[Quad; Pack::WIDTH], part: usize) -> Self {
        Self::read(part, |lane| rows[lane])
    }

    /// The reverse of [`load`](Self::load).
    #[inline(always)]
    pub fn store(self, rows: &mut [Quad; Pack::WIDTH], part: usize) {
        self.write(part, |lane, row| rows[lane] = row);
    }
}

impl<L: Lanes> Vec3<L> {
    /// Reads one of the [`PARTS`](Lanes::PARTS) of eight vectors.
    #[inline(always)]
    pub fn load(packs: &Vec3<Pack>, part: usize) -> Self {
        Self::new(L::load(&packs.x, part), L::load(&packs.y, part), L::load(&packs.z, part))
    }

    /// The reverse of [`load`](Self::load).
    #[inline(always)]
    pub fn store(self, packs: &mut Vec3<Pack>, part: usize) {
        self.x.store(&mut packs.x, part);
        self.y.store(&mut packs.y, part);
        self.z.store(&mut packs.z, part);
    }
}

impl Vec3<Pack> {
    /// One of the eight vectors.
    #[inline(always)]
    pub fn lane(&self, lane: usize) -> glam::Vec3 {
        Vec3::<f32>::load(self, lane).into()
    }

    /// Replaces one of the eight vectors.
    #[inline(always)]
    pub fn set_lane(&mut self, lane: usize, vector: glam::Vec3) {
        Vec3::from(vector).store(self, lane);
    }
}
