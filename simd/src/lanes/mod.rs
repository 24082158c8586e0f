//! The operations that every back end provides.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx2_rows;
mod portable;
mod scalar;

use std::fmt::Debug;
use std::ops::{Add, AddAssign, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Sub, SubAssign};

#[cfg(target_arch = "x86_64")]
pub(crate) use avx2::Avx2;
pub(crate) use portable::Portable;

use crate::{Pack, Quad, SharedPack};

/// Several `f32` values, worked on together. No lane's result depends on another lane.
///
/// There is no fused multiply-add and no approximate reciprocal, because they round differently
/// from one processor to the next.
pub trait Lanes:
    Copy
    + Debug
    + Default
    + Send
    + Sync
    + 'static
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Mul<f32, Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + AddAssign
    + SubAssign
{
    /// One truth value for each lane.
    type Mask: Mask;

    /// How many lanes there are.
    const WIDTH: usize;

    /// How many of these it takes to cover a [`Pack`].
    const PARTS: usize = Pack::WIDTH / Self::WIDTH;

    /// Calls `body` in a function of its own that is compiled for this back end's instructions.
    ///
    /// Only code that is inlined into `body` gets those instructions. Anything else stays correct,
    /// but pays a call for each operation. [`vectorize!`](crate::vectorize) marks the closure.
    fn vectorize<R>(body: impl FnOnce() -> R) -> R;

    /// The same value in every lane.
    fn splat(value: f32) -> Self;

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
    /// If such a lane's index is out of bounds.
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

    /// The square root.
    fn sqrt(self) -> Self;

    /// The magnitude.
    fn abs(self) -> Self;

    /// Where `self < other`. Like every comparison, it is false for NaN.
    fn less(self, other: Self) -> Self::Mask;

    /// Where `self == other`.
    fn equal(self, other: Self) -> Self::Mask;

    /// `chosen` where the mask is set, and `otherwise` elsewhere.
    fn select(mask: Self::Mask, chosen: Self, otherwise: Self) -> Self;

    /// `self` where the mask is set, and zero elsewhere, even in place of NaN.
    #[inline(always)]
    fn only(self, mask: Self::Mask) -> Self {
        Self::select(mask, self, Self::zero())
    }

    /// The smaller value; `other` if they are equal or either is NaN.
    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Self::select(self.less(other), self, other)
    }

    /// The larger value; `other` if they are equal or either is NaN.
    #[inline(always)]
    fn max(self, other: Self) -> Self {
        Self::select(self.greater(other), self, other)
    }

    /// The nearest value from `low` to `high`. NaN stays NaN.
    #[inline(always)]
    fn clamp(self, low: Self, high: Self) -> Self {
        high.min(low.max(self))
    }

    /// Where `self > other`.
    #[inline(always)]
    fn greater(self, other: Self) -> Self::Mask {
        other.less(self)
    }

    /// Zero in every lane.
    #[inline(always)]
    fn zero() -> Self {
        Self::splat(0.0)
    }

    /// One in every lane.
    #[inline(always)]
    fn one() -> Self {
        Self::splat(1.0)
    }

    /// −1 where `self` is negative, and 1 elsewhere, at either zero too.
    #[inline(always)]
    fn sign(self) -> Self {
        Self::select(self.less(Self::zero()), Self::splat(-1.0), Self::one())
    }

    /// The nearest whole number, for magnitudes below 2²².
    #[inline(always)]
    fn round(self) -> Self {
        // Around 1.5·2²³ the spacing of `f32` is exactly one.
        let shift = Self::splat(12_582_912.0);
        (self + shift) - shift
    }

    /// The lanes, as the first values of a pack.
    #[inline(always)]
    fn to_pack(self) -> Pack {
        let mut pack = Pack::default();
        self.store(&mut pack, 0);
        pack
    }

    /// The value in one lane.
    #[inline(always)]
    fn lane(self, index: usize) -> f32 {
        self.to_pack().0[index % Pack::WIDTH]
    }

    /// Applies a scalar function to each lane in turn. This is for rare paths.
    #[inline(always)]
    fn map(self, function: impl Fn(f32) -> f32) -> Self {
        let mut pack = self.to_pack();
        for value in &mut pack.0[..Self::WIDTH] {
            *value = function(*value);
        }
        Self::load(&pack, 0)
    }
}

/// The result of comparing [`Lanes`].
pub trait Mask:
    Copy
    + Debug
    + Send
    + Sync
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
{
    /// The same truth in every lane.
    fn splat(value: bool) -> Self;

    /// One bit for each lane, the first lane lowest.
    fn bits(self) -> u32;

    /// Whether any lane is set. Branch on this only to skip work that would change no lane.
    #[inline(always)]
    fn any(self) -> bool {
        self.bits() != 0
    }

    /// The lanes that are set, in order.
    #[inline(always)]
    fn lanes(self) -> impl Iterator<Item = usize> {
        let mut bits = self.bits();
        std::iter::from_fn(move || {
            let lane = (bits != 0).then_some(bits.trailing_zeros() as usize % Pack::WIDTH);
            bits &= bits.wrapping_sub(1);
            lane
        })
    }
}

/// Evaluates an expression inside [`Lanes::vectorize`] for the given lanes type.
#[macro_export]
macro_rules! vectorize {
    ($lanes:ty, $body:expr) => {
        <$lanes as $crate::Lanes>::vectorize(
            #[inline(always)]
            || $body,
        )
    };
}

/// Implements the operators that follow from `+`, `-` and `*` on a wide type.
macro_rules! derived_operators {
    ($lanes:ty) => {
        impl std::ops::Mul<f32> for $lanes {
            type Output = Self;

            #[inline(always)]
            fn mul(self, factor: f32) -> Self {
                self * Self::splat(factor)
            }
        }

        impl std::ops::AddAssign for $lanes {
            #[inline(always)]
            fn add_assign(&mut self, other: Self) {
                *self = *self + other;
            }
        }

        impl std::ops::SubAssign for $lanes {
            #[inline(always)]
            fn sub_assign(&mut self, other: Self) {
                *self = *self - other;
            }
        }
    };
}
use derived_operators;
