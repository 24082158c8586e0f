//! Gathering and scattering rows by transposing 8×8 blocks in registers.

use std::arch::asm;
use std::arch::x86_64::{
    __m256, _mm256_permute2f128_ps, _mm256_set_m128, _mm256_shuffle_ps, _mm256_unpackhi_ps,
    _mm256_unpacklo_ps,
};

use crate::{Quad, SharedPack};

#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn gather_half(rows: [&SharedPack; 8], half: usize) -> [__m256; 4] {
    transpose_halves([
        load_halves(rows[0], rows[4], half),
        load_halves(rows[1], rows[5], half),
        load_halves(rows[2], rows[6], half),
        load_halves(rows[3], rows[7], half),
    ])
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

/// The first or second half of two rows, side by side.
#[inline]
#[target_feature(enable = "avx2")]
fn load_halves(low: &SharedPack, high: &SharedPack, half: usize) -> __m256 {
    let start =
        |row: &SharedPack| std::ptr::from_ref(row).cast::<f32>().wrapping_add(4 * (half % 2));
    let halves;
    // SAFETY: both addresses are aligned halves of live rows. An aligned vector load reads each
    // 32-bit element atomically, so this acts as eight relaxed loads, for which there is no intrinsic.
    unsafe {
        asm!(
            "vmovaps {halves:x}, [{low}]",
            "vinsertf128 {halves:y}, {halves:y}, [{high}], 1",
            halves = out(ymm_reg) halves,
            low = in(reg) start(low),
            high = in(reg) start(high),
            options(nostack, preserves_flags, readonly),
        );
    }
    halves
}

#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn store(row: &SharedPack, values: __m256) {
    // SAFETY: the address is a live, aligned row of atomics, which may be written through a shared
    // reference. An aligned vector store acts as eight relaxed stores.
    unsafe {
        asm!(
            "vmovaps [{row}], {values}",
            row = in(reg) std::ptr::from_ref(row),
            values = in(ymm_reg) values,
            options(nostack, preserves_flags),
        );
    }
}
