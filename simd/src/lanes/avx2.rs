//! The AVX2 back end, which needs no build flags.
//!
//! These types cannot be named outside the crate, and inside it only [`Backend::run`] names them,
//! after it has checked the processor. So wherever this code runs, AVX2 is present.
//!
//! [`Backend::run`]: crate::Backend::run

use std::arch::x86_64::{
    __m256, _CMP_EQ_OQ, _CMP_LT_OQ, _mm256_add_ps, _mm256_and_ps, _mm256_andnot_ps,
    _mm256_blendv_ps, _mm256_castps256_ps128, _mm256_cmp_ps, _mm256_div_ps, _mm256_extractf128_ps,
    _mm256_max_ps, _mm256_min_ps, _mm256_movemask_ps, _mm256_mul_ps, _mm256_or_ps, _mm256_set1_ps,
    _mm256_sqrt_ps, _mm256_sub_ps, _mm256_xor_ps,
};
use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Sub};

use super::avx2_rows::{Chosen, join_halves, side_by_side, transpose_halves};
use super::{Lanes, Mask, Wide, derived_operators, intrinsic_operators, rows_of_packs};
use crate::{Pack, Quad, SharedPack};

#[derive(Clone, Copy, Debug)]
pub struct Avx2(__m256);

/// Each lane has all of its bits set, or none.
#[derive(Clone, Copy, Debug)]
pub struct Avx2Mask(__m256);

/// Makes a call whose only requirement is that the processor has AVX2.
macro_rules! avx2 {
    ($call:expr) => {
        // SAFETY: see the module's documentation.
        unsafe { $call }
    };
}

intrinsic_operators!(avx2, Avx2:
    Add add _mm256_add_ps, Sub sub _mm256_sub_ps, Mul mul _mm256_mul_ps, Div div _mm256_div_ps);
intrinsic_operators!(avx2, Avx2Mask:
    BitAnd bitand _mm256_and_ps, BitOr bitor _mm256_or_ps, BitXor bitxor _mm256_xor_ps);
derived_operators!(Avx2);

impl Default for Avx2 {
    #[inline(always)]
    fn default() -> Self {
        Self(bytemuck::Zeroable::zeroed())
    }
}

impl Neg for Avx2 {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        let sign_bit = Self::splat(-0.0);
        Self(avx2!(_mm256_xor_ps(self.0, sign_bit.0)))
    }
}

impl Not for Avx2Mask {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self::splat(true)
    }
}

impl Wide for Avx2 {
    type Mask = Avx2Mask;
    type Array = [f32; 8];

    const WIDTH: usize = 8;

    #[inline(always)]
    fn vectorize<R>(body: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2")]
        #[inline(never)]
        fn with_avx2<R>(body: impl FnOnce() -> R) -> R {
            body()
        }
        // SAFETY: see the module's documentation.
        unsafe { with_avx2(body) }
    }

    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self(avx2!(_mm256_set1_ps(value)))
    }

    #[inline(always)]
    fn from_array(values: &[f32; 8]) -> Self {
        Self(bytemuck::cast(*values))
    }

    #[inline(always)]
    fn to_array(self) -> [f32; 8] {
        bytemuck::cast(self.0)
    }

    rows_of_packs!();

    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(avx2!(_mm256_sqrt_ps(self.0)))
    }

    #[inline(always)]
    fn abs(self) -> Self {
        let sign_bit = Self::splat(-0.0);
        Self(avx2!(_mm256_andnot_ps(sign_bit.0, self.0)))
    }

    #[inline(always)]
    fn less(self, other: Self) -> Avx2Mask {
        Avx2Mask(avx2!(_mm256_cmp_ps::<_CMP_LT_OQ>(self.0, other.0)))
    }

    #[inline(always)]
    fn equal(self, other: Self) -> Avx2Mask {
        Avx2Mask(avx2!(_mm256_cmp_ps::<_CMP_EQ_OQ>(self.0, other.0)))
    }

    #[inline(always)]
    fn select(mask: Avx2Mask, chosen: Self, otherwise: Self) -> Self {
        Self(avx2!(_mm256_blendv_ps(otherwise.0, chosen.0, mask.0)))
    }

    #[inline(always)]
    fn only(self, mask: Avx2Mask) -> Self {
        Self(avx2!(_mm256_and_ps(self.0, mask.0)))
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Self(avx2!(_mm256_min_ps(self.0, other.0)))
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        Self(avx2!(_mm256_max_ps(self.0, other.0)))
    }
}

impl Lanes for Avx2 {
    #[inline(always)]
    fn load(pack: &Pack, _part: usize) -> Self {
        Self(*bytemuck::cast_ref(pack))
    }

    #[inline(always)]
    fn store(self, pack: &mut Pack, _part: usize) {
        *bytemuck::cast_mut(pack) = self.0;
    }

    #[inline(always)]
    fn gather(rows: &[SharedPack], indices: &[u32; 8]) -> [Self; 8] {
        let rows = avx2!(Chosen::new(rows, indices));
        let ([a, b, c, d], [e, f, g, h]) = avx2!((rows.columns::<0>(), rows.columns::<16>()));
        [Self(a), Self(b), Self(c), Self(d), Self(e), Self(f), Self(g), Self(h)]
    }

    #[inline(always)]
    fn scatter(columns: [Self; 8], rows: &[SharedPack], indices: &[u32; 8], lanes: u8) {
        let rows = avx2!(Chosen::new(rows, indices));
        Self::to_packs(
            columns,
            0,
            #[inline(always)]
            |lane, values| {
                if lanes >> lane & 1 == 1 {
                    avx2!(rows.store(lane, bytemuck::cast(values)));
                }
            },
        );
    }

    #[inline(always)]
    fn to_packs(
        [a, b, c, d, e, f, g, h]: [Self; 8],
        _part: usize,
        mut put: impl FnMut(usize, Pack),
    ) {
        let first = avx2!(transpose_halves([a.0, b.0, c.0, d.0]));
        let second = avx2!(transpose_halves([e.0, f.0, g.0, h.0]));
        for low in 0..4 {
            let joined = avx2!(join_halves(first[low], second[low]));
            put(low, bytemuck::cast(joined[0]));
            put(low + 4, bytemuck::cast(joined[1]));
        }
    }

    #[inline(always)]
    fn from_quads(_part: usize, row: impl Fn(usize) -> Quad) -> [Self; 4] {
        let [a, b, c, d] = avx2!(transpose_halves([
            side_by_side(row(0), row(4)),
            side_by_side(row(1), row(5)),
            side_by_side(row(2), row(6)),
            side_by_side(row(3), row(7)),
        ]));
        [Self(a), Self(b), Self(c), Self(d)]
    }

    #[inline(always)]
    fn to_quads([a, b, c, d]: [Self; 4], _part: usize, mut put: impl FnMut(usize, Quad)) {
        let rows = avx2!(transpose_halves([a.0, b.0, c.0, d.0]));
        for (lane, row) in rows.iter().enumerate() {
            put(lane, bytemuck::cast(avx2!(_mm256_castps256_ps128(*row))));
        }
        for (lane, row) in rows.iter().enumerate() {
            put(lane + 4, bytemuck::cast(avx2!(_mm256_extractf128_ps::<1>(*row))));
        }
    }
}

impl Mask for Avx2Mask {
    const WIDTH: usize = 8;

    #[inline(always)]
    fn splat(value: bool) -> Self {
        Self(Avx2::splat(f32::from_bits(if value { u32::MAX } else { 0 })).0)
    }

    #[inline(always)]
    fn bits(self) -> u32 {
        avx2!(_mm256_movemask_ps(self.0)) as u32
    }
}
