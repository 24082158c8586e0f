//! Sixteen lanes in AVX-512, which needs no build flags. They span two packs.
//!
//! These types cannot be named outside the crate, and inside it only [`Backend::run_paired`] names them,
//! after it has checked the processor. So wherever this code runs, AVX-512 F and DQ are present.
//!
//! [`Backend::run_paired`]: crate::Backend::run_paired

use std::arch::x86_64::{
    __m512, __mmask16, _CMP_EQ_OQ, _CMP_LT_OQ, _kand_mask16, _kor_mask16, _kxor_mask16,
    _mm512_abs_ps, _mm512_add_ps, _mm512_castps256_ps512, _mm512_cmp_ps_mask, _mm512_div_ps,
    _mm512_extractf32x8_ps, _mm512_insertf32x8, _mm512_mask_blend_ps, _mm512_maskz_mov_ps,
    _mm512_max_ps, _mm512_min_ps, _mm512_mul_ps, _mm512_set1_ps, _mm512_sqrt_ps, _mm512_sub_ps,
    _mm512_xor_ps,
};
use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Sub};

use bytemuck::cast;

use super::{Mask, Wide, derived_operators, intrinsic_operators};
use crate::Pack;

#[derive(Clone, Copy, Debug)]
pub struct Avx512(__m512);

#[derive(Clone, Copy, Debug)]
pub struct Avx512Mask(__mmask16);

/// Makes a call whose only requirement is that the processor has AVX-512 F and DQ.
macro_rules! avx512 {
    ($call:expr) => {
        // SAFETY: see the module's documentation.
        unsafe { $call }
    };
}

intrinsic_operators!(avx512, Avx512:
    Add add _mm512_add_ps, Sub sub _mm512_sub_ps, Mul mul _mm512_mul_ps, Div div _mm512_div_ps);
intrinsic_operators!(avx512, Avx512Mask:
    BitAnd bitand _kand_mask16, BitOr bitor _kor_mask16, BitXor bitxor _kxor_mask16);
derived_operators!(Avx512);

impl Default for Avx512 {
    #[inline(always)]
    fn default() -> Self {
        Self(bytemuck::Zeroable::zeroed())
    }
}

impl Neg for Avx512 {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        let sign_bit = Self::splat(-0.0);
        Self(avx512!(_mm512_xor_ps(self.0, sign_bit.0)))
    }
}

impl Not for Avx512Mask {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl Wide for Avx512 {
    type Mask = Avx512Mask;
    type Array = [f32; 16];

    const WIDTH: usize = 16;

    #[inline(always)]
    fn vectorize<R>(body: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx512f,avx512dq")]
        #[inline(never)]
        fn with_avx512<R>(body: impl FnOnce() -> R) -> R {
            body()
        }
        // SAFETY: see the module's documentation.
        unsafe { with_avx512(body) }
    }

    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self(avx512!(_mm512_set1_ps(value)))
    }

    #[inline(always)]
    fn from_array(values: &[f32; 16]) -> Self {
        Self(cast(*values))
    }

    #[inline(always)]
    fn to_array(self) -> [f32; 16] {
        cast(self.0)
    }

    #[inline(always)]
    fn load_row(table: &[Pack], row: usize, _part: usize) -> Self {
        let half = table.len() / 2;
        let (low, high) = (table[..half][row], table[half..][..half][row]);
        Self(avx512!(_mm512_insertf32x8::<1>(_mm512_castps256_ps512(cast(low)), cast(high))))
    }

    #[inline(always)]
    fn store_row(self, table: &mut [Pack], row: usize, _part: usize) {
        let half = table.len() / 2;
        table[..half][row] = cast(avx512!(_mm512_extractf32x8_ps::<0>(self.0)));
        table[half..][..half][row] = cast(avx512!(_mm512_extractf32x8_ps::<1>(self.0)));
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(avx512!(_mm512_sqrt_ps(self.0)))
    }

    #[inline(always)]
    fn abs(self) -> Self {
        Self(avx512!(_mm512_abs_ps(self.0)))
    }

    #[inline(always)]
    fn less(self, other: Self) -> Avx512Mask {
        Avx512Mask(avx512!(_mm512_cmp_ps_mask::<_CMP_LT_OQ>(self.0, other.0)))
    }

    #[inline(always)]
    fn equal(self, other: Self) -> Avx512Mask {
        Avx512Mask(avx512!(_mm512_cmp_ps_mask::<_CMP_EQ_OQ>(self.0, other.0)))
    }

    #[inline(always)]
    fn select(mask: Avx512Mask, chosen: Self, otherwise: Self) -> Self {
        Self(avx512!(_mm512_mask_blend_ps(mask.0, otherwise.0, chosen.0)))
    }

    #[inline(always)]
    fn only(self, mask: Avx512Mask) -> Self {
        Self(avx512!(_mm512_maskz_mov_ps(mask.0, self.0)))
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Self(avx512!(_mm512_min_ps(self.0, other.0)))
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        Self(avx512!(_mm512_max_ps(self.0, other.0)))
    }
}

impl Mask for Avx512Mask {
    const WIDTH: usize = 16;

    #[inline(always)]
    fn splat(value: bool) -> Self {
        Self(if value { u16::MAX } else { 0 })
    }

    #[inline(always)]
    fn bits(self) -> u32 {
        self.0.into()
    }
}
