//! The operations that every back end provides.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx2_rows;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod packed;
mod portable;
mod scalar;

use std::fmt::Debug;
use std::ops::{Add, AddAssign, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Sub, SubAssign};

#[cfg(target_arch = "x86_64")]
pub(crate) use avx2::Avx2;
#[cfg(target_arch = "x86_64")]
pub(crate) use avx512::Avx512;
pub use packed::Lanes;
pub(crate) use portable::Portable;

use crate::Pack;

/// Several `f32` values, worked on together. No lane's result depends on another lane.
///
/// There is no fused multiply-add and no approximate reciprocal, because they round differently
/// from one processor to the next.
pub trait Wide:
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

    /// A value for each lane, to be reached one by one.
    type Array: Copy + Default + Send + AsRef<[f32]> + AsMut<[f32]>;

    /// How many lanes there are.
    const WIDTH: usize;

    /// Calls `body` in a function of its own that is compiled for this back end's instructions.
    ///
    /// Only code that is inlined into `body` gets those instructions. Anything else stays correct,
    /// but pays a call for each operation. [`vectorize!`](crate::vectorize) marks the closure.
    fn vectorize<R>(body: impl FnOnce() -> R) -> R;

    /// The same value in every lane.
    fn splat(value: f32) -> Self;

    /// The reverse of [`to_array`](Self::to_array).
    fn from_array(values: &Self::Array) -> Self;

    /// Its lanes, in order.
    fn to_array(self) -> Self::Array;

    /// Reads a row of a table. Lanes that are narrower than a [`Pack`] read one `part` of it. Those that
    /// are twice as wide take the table as two, one after the other, and read that row of each.
    fn load_row(table: &[Pack], row: usize, part: usize) -> Self;

    /// The reverse of [`load_row`](Self::load_row).
    fn store_row(self, table: &mut [Pack], row: usize, part: usize);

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

    /// The value in one lane.
    #[inline(always)]
    fn lane(self, index: usize) -> f32 {
        self.to_array().as_ref()[index % Self::WIDTH]
    }

    /// Applies a scalar function to each lane in turn. This is for rare paths.
    #[inline(always)]
    fn map(self, function: impl Fn(f32) -> f32) -> Self {
        let mut values = self.to_array();
        for value in values.as_mut() {
            *value = function(*value);
        }
        Self::from_array(&values)
    }
}

/// The result of comparing [`Wide`] values.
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
    /// How many lanes there are.
    const WIDTH: usize;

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
            let lane = (bits != 0).then_some(bits.trailing_zeros() as usize % Self::WIDTH);
            bits &= bits.wrapping_sub(1);
            lane
        })
    }
}

/// Evaluates an expression inside [`Wide::vectorize`] for the given lanes type.
#[macro_export]
macro_rules! vectorize {
    ($lanes:ty, $body:expr) => {
        <$lanes as $crate::Wide>::vectorize(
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

/// Implements the methods of [`Wide`] that follow from those of [`Lanes`].
macro_rules! rows_of_packs {
    () => {
        #[inline(always)]
        fn load_row(table: &[Pack], row: usize, part: usize) -> Self {
            Self::load(&table[row], part)
        }

        #[inline(always)]
        fn store_row(self, table: &mut [Pack], row: usize, part: usize) {
            self.store(&mut table[row], part);
        }
    };
}
use rows_of_packs;

/// Implements operators by intrinsics, which `$call` makes safe to call.
#[cfg(target_arch = "x86_64")]
macro_rules! intrinsic_operators {
    ($call:ident, $type:ty: $($operator:ident $method:ident $intrinsic:ident),*) => {$(
        impl $operator for $type {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self($call!($intrinsic(self.0, other.0)))
            }
        }
    )*};
}
#[cfg(target_arch = "x86_64")]
use intrinsic_operators;
