//! How several walls share the space around a particle.
//!
//! Each wall stands in for the fluid that is missing behind it, and none of that may be counted twice:
//! not where two walls meet, nor where they coincide, as a tank's floor and the ground often do.

use phalanx_simd::{Lanes, Pack};

use super::laws::Laws;
use crate::world::particles::Meeting;

/// A wall is flush with another if it stands out by less than this share of a spacing.
const FLUSH: f32 = 0.01;

/// Returns the density that a pack's walls add, and notes the share of its push that each one gives.
///
/// With `fᵢ` of the space behind the `i`th, they leave `Π (1 − fᵢ)`, which is near enough if they are
/// square to each other. A wall's share is the derivative of that.
#[inline(always)]
pub(super) fn weigh<L: Lanes>(
    laws: &Laws,
    walls: &[Meeting],
    shares: &mut [Pack],
    part: usize,
) -> L {
    let rest_density = laws.settings.rest_density;
    let mut left = L::one();
    for (index, share) in shares.iter_mut().enumerate() {
        let exposed = exposure::<L>(walls, index, part, FLUSH * laws.spacing);
        let distance = L::load(&walls[index].surface.distance, part);
        let filled = laws.wall_density(distance) * rest_density.recip();
        let own = L::one() - filled * exposed;
        (exposed / own).store(share, part);
        left = left * own;
    }
    for share in shares {
        (L::load(share, part) * left).store(share, part);
    }
    (L::one() - left) * rest_density
}

/// How much of one wall the nearer ones leave: all if it is square to them, and none if it is parallel
/// or its nearest point is behind them.
#[inline(always)]
fn exposure<L: Lanes>(walls: &[Meeting], index: usize, part: usize, tolerance: f32) -> L {
    let ((normal, distance), mut exposed) = (walls[index].surface.load::<L>(part), L::one());
    for (other, wall) in walls.iter().enumerate().filter(|&(other, _)| other != index) {
        let (other_normal, other_distance) = wall.surface.load::<L>(part);
        let is_nearer = if other < index {
            !distance.less(other_distance)
        } else {
            other_distance.less(distance)
        };
        let cosine = normal.dot(other_normal).clamp(L::zero(), L::one());
        let stands_out = (other_distance - distance * cosine).greater(L::splat(tolerance));
        exposed = L::select(is_nearer, exposed * (L::one() - cosine).only(stands_out), exposed);
    }
    exposed
}
