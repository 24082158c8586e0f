//! The two kinds of block.

use phalanx_simd::{Lanes, Vec3};

/// How a block's `N` multipliers make a force along its three directions.
pub(super) trait Layout<const N: usize> {
    /// How many constraints share a block.
    const PLACES: usize;

    /// Which constraint a multiplier belongs to.
    #[inline(always)]
    fn place_of(multiplier: usize) -> usize {
        multiplier * Self::PLACES / N
    }

    /// How much each multiplier's row sees of a vector along the directions.
    fn onto_rows<L: Lanes>(vector: Vec3<L>) -> [L; N];

    /// The transpose of [`Self::onto_rows`].
    fn force<L: Lanes>(multipliers: [L; N]) -> Vec3<L>;

    /// About the largest response among a constraint's rows, from the three directions' own.
    fn largest_response<L: Lanes>(diagonal: Vec3<L>, place: usize) -> L;

    /// The force of one unit of one multiplier.
    #[inline(always)]
    fn row(multiplier: usize) -> Vec3<f32> {
        let mut multipliers = [0.0; N];
        multipliers[multiplier] = 1.0;
        Self::force(multipliers)
    }
}

/// Three separate rows.
pub(super) struct Triple;

impl Layout<3> for Triple {
    const PLACES: usize = 3;

    #[inline(always)]
    fn onto_rows<L: Lanes>(vector: Vec3<L>) -> [L; 3] {
        vector.to_array()
    }

    #[inline(always)]
    fn force<L: Lanes>([x, y, z]: [L; 3]) -> Vec3<L> {
        Vec3::new(x, y, z)
    }

    #[inline(always)]
    fn largest_response<L: Lanes>(diagonal: Vec3<L>, place: usize) -> L {
        diagonal[place]
    }
}

/// The four edges `normal ± tangent` of a friction pyramid.
pub(super) struct Pyramid;

impl Layout<4> for Pyramid {
    const PLACES: usize = 1;

    #[inline(always)]
    fn onto_rows<L: Lanes>(Vec3 { x: normal, y: first, z: second }: Vec3<L>) -> [L; 4] {
        [normal + first, normal - first, normal + second, normal - second]
    }

    #[inline(always)]
    fn force<L: Lanes>([a, b, c, d]: [L; 4]) -> Vec3<L> {
        Vec3::new((a + b) + (c + d), a - b, c - d)
    }

    /// A wheel on a fixed axle has no response along its normal, but its edges do.
    #[inline(always)]
    fn largest_response<L: Lanes>(diagonal: Vec3<L>, _place: usize) -> L {
        diagonal.x + diagonal.y.max(diagonal.z)
    }
}
