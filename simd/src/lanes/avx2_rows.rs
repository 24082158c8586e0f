//! Gathering and scattering rows by transposing 8×8 blocks in registers.

use std::arch::asm;
use std::arch::x86_64::{
    __m256, _mm256_cmpeq_epi32, _mm256_max_epu32, _mm256_movemask_epi8, _mm256_permute2f128_ps,
    _mm256_set_m128, _mm256_set1_epi32, _mm256_shuffle_ps, _mm256_unpackhi_ps, _mm256_unpacklo_ps,
};

use crate::{Quad, SharedPack};

/// Eight of a table's rows. One comparison has shown that they are all within it.
#[derive(Clone, Copy)]
pub(super) struct Chosen<'a> {
    table: &'a [SharedPack],
    indices: &'a [u32; 8],
}

impl<'a> Chosen<'a> {
    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn new(table: &'a [SharedPack], indices: &'a [u32; 8]) -> Self {
        let end = _mm256_set1_epi32(u32::try_from(table.len()).unwrap_or(u32::MAX).cast_signed());
        let given = bytemuck::cast(*indices);
        let past = _mm256_cmpeq_epi32(_mm256_max_epu32(given, end), given);
        assert!(_mm256_movemask_epi8(past) == 0, "a row's index is out of bounds");
        Self { table, indices }
    }

    /// The four columns that start `BYTES` into each row.
    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn columns<const BYTES: usize>(self) -> [__m256; 4] {
        transpose_halves([
            self.halves::<BYTES>(0),
            self.halves::<BYTES>(1),
            self.halves::<BYTES>(2),
            self.halves::<BYTES>(3),
        ])
    }

    /// Half of one lane's row, beside the same half of the row four lanes on.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn halves<const BYTES: usize>(self, lane: usize) -> __m256 {
        const { assert!(BYTES == 0 || BYTES == 16) };
        let halves;
        // SAFETY: both addresses are aligned halves of rows within the table. An aligned vector load reads each
        // 32-bit element atomically, so this acts as eight relaxed loads, for which there is no intrinsic.
        unsafe {
            asm!(
                "vmovaps {halves:x}, [{table} + {low} + {bytes}]",
                "vinsertf128 {halves:y}, {halves:y}, [{table} + {high} + {bytes}], 1",
                halves = out(ymm_reg) halves,
                table = in(reg) self.table.as_ptr(),
                low = in(reg) self.offset(lane),
                high = in(reg) self.offset(lane + 4),
                bytes = const BYTES,
                options(nostack, preserves_flags, readonly),
            );
        }
        halves
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn store(self, lane: usize, values: __m256) {
        // SAFETY: the address is an aligned row of atomics within the table, which may be written through a
        // shared reference. An aligned vector store acts as eight relaxed stores.
        unsafe {
            asm!(
                "vmovaps [{table} + {offset}], {values}",
                table = in(reg) self.table.as_ptr(),
                offset = in(reg) self.offset(lane),
                values = in(ymm_reg) values,
                options(nostack, preserves_flags),
            );
        }
    }

    #[inline(always)]
    fn offset(self, lane: usize) -> usize {
        self.indices[lane] as usize * size_of::<SharedPack>()
    }
}

/// Rows `i` and `i + 4`, from the transposed halves of their columns.
#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn join_halves(first: __m256, second: __m256) -> [__m256; 2] {
    [_mm256_permute2f128_ps::<0x20>(first, second), _mm256_permute2f128_ps::<0x31>(first, second)]
}

/// Transposes the 4×4 block in the low halves, and the one in the high halves.
#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn transpose_halves([a, b, c, d]: [__m256; 4]) -> [__m256; 4] {
    let (low_ab, high_ab) = (_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b));
    let (low_cd, high_cd) = (_mm256_unpacklo_ps(c, d), _mm256_unpackhi_ps(c, d));
    [
        _mm256_shuffle_ps::<0x44>(low_ab, low_cd),
        _mm256_shuffle_ps::<0xEE>(low_ab, low_cd),
        _mm256_shuffle_ps::<0x44>(high_ab, high_cd),
        _mm256_shuffle_ps::<0xEE>(high_ab, high_cd),
    ]
}

#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn side_by_side(low: Quad, high: Quad) -> __m256 {
    _mm256_set_m128(bytemuck::cast(high), bytemuck::cast(low))
}
