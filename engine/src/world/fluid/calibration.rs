//! What the smoothing kernels read on a cubic lattice, which ties a spacing to a density.

use phalanx_simd::smoothing::{Poly6, Spiky};

/// The spacing, as a share of the smoothing radius, at which the sums are still sound and affordable.
const SPACINGS: [f32; 2] = [1.0 / 8.0, 1.0 / 1.5];

/// What a cubic lattice of unit masses reads, for `h = 1`.
pub(super) fn lattice_density(spacing: f32) -> f32 {
    steps(spacing).map(|layer| layer_density(spacing, layer)).sum()
}

/// The part of that which comes from one layer. The particle's own is layer zero.
pub(super) fn layer_density(spacing: f32, layer: i32) -> f32 {
    layer_sum(spacing, layer, Poly6::shape) * Poly6::FACTOR
}

/// `−Σ r W′ / 3` over that lattice.
pub(super) fn lattice_gradient(spacing: f32) -> f32 {
    let term = |square: f32| square.sqrt() * Spiky::shape(square.sqrt());
    steps(spacing).map(|layer| layer_sum(spacing, layer, term)).sum::<f32>() * Spiky::FACTOR / 3.0
}

/// Of a function of the squared distance.
fn layer_sum(spacing: f32, layer: i32, term: impl Fn(f32) -> f32) -> f32 {
    let mut sum = 0.0;
    for x in steps(spacing) {
        for y in steps(spacing) {
            sum += term((x * x + y * y + layer * layer) as f32 * spacing * spacing);
        }
    }
    sum
}

/// Those that a particle reaches along one axis.
fn steps(spacing: f32) -> std::ops::RangeInclusive<i32> {
    let reach = spacing.recip() as i32;
    -reach..=reach
}

/// The inverse of [`lattice_density`], unless that is outside [`SPACINGS`].
pub(super) fn lattice_spacing(density: f32) -> Option<f32> {
    let [mut low, mut high] = SPACINGS;
    if !(lattice_density(high) * 0.999..=lattice_density(low) * 1.001).contains(&density) {
        return None;
    }
    for _ in 0..f32::MANTISSA_DIGITS {
        let middle = low.midpoint(high);
        if lattice_density(middle) > density { low = middle } else { high = middle }
    }
    Some(high)
}
