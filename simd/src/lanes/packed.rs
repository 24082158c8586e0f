//! What lanes that fit a [`Pack`] can do beside arithmetic.

use super::Wide;
use crate::{Pack, Quad, SharedPack};

/// [`Wide`] values that are no wider than a [`Pack`], and so can be stored in one, and transposed.
pub trait Lanes: Wide {
    /// How many of these it takes to cover a [`Pack`].
    const PARTS: usize = Pack::WIDTH / Self::WIDTH;

    /// Reads one of the pack's [`PARTS`](Self::PARTS).
    fn load(pack: &Pack, part: usize) -> Self;

    /// Writes one of the pack's [`PARTS`](Self::PARTS).
    fn store(self, pack: &mut Pack, part: usize);

    /// Reads the same part of several packs.
    #[inline(always)]
    fn load_each<const N: usize>(packs: &[Pack; N], part: usize) -> [Self; N] {
        let mut values = [Self::zero(); N];
        for index in 0..N {
            values[index] = Self::load(&packs[index], part);
        }
        values
    }

    /// The reverse of [`load_each`](Self::load_each).
    #[inline(always)]
    fn store_each<const N: usize>(values: [Self; N], packs: &mut [Pack; N], part: usize) {
        for index in 0..N {
            values[index].store(&mut packs[index], part);
        }
    }

    /// Reads the row `indices[lane]` into each lane, and returns the rows' eight columns.
    ///
    /// # Panics
    ///
    /// If a lane's index is out of bounds.
    #[inline(always)]
    fn gather(rows: &[SharedPack], indices: &[u32; Pack::WIDTH]) -> [Self; Pack::WIDTH] {
        let mut columns = [Pack::default(); Pack::WIDTH];
        for (lane, &index) in indices[..Self::WIDTH].iter().enumerate() {
            for (column, value) in columns.iter_mut().zip(rows[index as usize].get().0) {
                column.0[lane] = value;
            }
        }
        columns.map(|column| Self::load(&column, 0))
    }

    /// The reverse of [`gather`](Self::gather), for the lanes whose bit is set in `lanes`.
    ///
    /// # Panics
    ///
    /// If such a lane's index is out of bounds. It may also if another's is.
    #[inline(always)]
    fn scatter(
        columns: [Self; Pack::WIDTH],
        rows: &[SharedPack],
        indices: &[u32; Pack::WIDTH],
        lanes: u8,
    ) {
        for lane in (0..Self::WIDTH).filter(|lane| lanes >> lane & 1 == 1) {
            rows[indices[lane] as usize].set(Pack(columns.map(|column| column.lane(lane))));
        }
    }

    /// Transposes one part of eight rows into four columns. See [`Row`](crate::Row).
    fn from_quads(part: usize, row: impl Fn(usize) -> Quad) -> [Self; 4];

    /// The reverse of [`from_quads`](Self::from_quads). The rows are handed over in order.
    fn to_quads(columns: [Self; 4], part: usize, put: impl FnMut(usize, Quad));

    /// Transposes eight columns into one part of eight rows, which are handed over in any order.
    #[inline(always)]
    fn to_packs(
        [a, b, c, d, e, f, g, h]: [Self; 8],
        part: usize,
        mut put: impl FnMut(usize, Pack),
    ) {
        let mut fronts = [Quad::default(); Pack::WIDTH];
        Self::to_quads([a, b, c, d], part, |lane, front| fronts[lane] = front);
        Self::to_quads([e, f, g, h], part, |lane, back| {
            put(lane, bytemuck::cast([fronts[lane], back]))
        });
    }

    /// The lanes, as the first values of a pack.
    #[inline(always)]
    fn to_pack(self) -> Pack {
        let mut pack = Pack::default();
        self.store(&mut pack, 0);
        pack
    }
}
