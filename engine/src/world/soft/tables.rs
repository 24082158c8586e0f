//! A soft body's columns. An entity is a pack of eight particles, or of eight constraints.
//!
//! Constraints pick positions at random, so those are rows. The rest of a particle is only streamed,
//! so it is packed. Lanes past the last particle are NaN.

use bytemuck::{Pod, Zeroable};
use phalanx_simd::{Pack, Picks, Quad, Vec3};

/// Each particle's position, and then its inverse mass. Within a substep, it is where it is heading.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Rows(pub [Quad; Pack::WIDTH]);

/// The [`Rows`] as the last step began.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Previous(pub Rows);

#[derive(Clone, Copy, Default)]
pub(super) struct Motions {
    /// Where the substep began.
    pub start: Vec3<Pack>,
    /// Within a substep, what it was before the constraints.
    pub velocity: Vec3<Pack>,
    /// Zero for a particle that colliders push. One that is pinned or attached has NaN, which is added
    /// to its position to hide it from them.
    pub exemption: Pack,
}

/// What the air gets hold of.
#[derive(Clone, Copy, Default)]
pub(super) struct Sails {
    pub normal: Vec3<Pack>,
    /// The area that resists a flow along the normal.
    pub facing: Pack,
    /// The area that resists any flow.
    pub rubbing: Pack,
}

/// Constraints on `N` particles each. No two share a particle, except that the first lanes may be
/// idle copies of the first that is not: they change nothing, and are written back before it.
#[derive(Clone, Copy)]
pub(super) struct Constraints<const N: usize> {
    /// Rows, counted from the start of the pack's window.
    pub corners: Picks<N>,
    pub idle: usize,
    /// A length, or six times a volume.
    pub rest: Pack,
    /// What the compliance and the masses come to at the present substep. Each kernel says how.
    pub tuning: Pack,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Dampers<const N: usize> {
    /// The damping time over the substep.
    pub ratio: Pack,
    /// The constraint's value as its last solve left it.
    pub last: Pack,
}

/// What [`Constraints::tuning`] and [`Dampers::ratio`] are worked out from.
#[derive(Clone, Copy, Default)]
pub(super) struct Materials<const N: usize> {
    /// It is infinite in idle lanes.
    pub compliance: Pack,
    pub damping: Pack,
    /// What [`Constraints::rest`] is when the body is not easing into a shorter substep.
    pub rest: Pack,
}

pub(super) fn flat(rows: &[Rows]) -> &[Quad] {
    bytemuck::cast_slice(rows)
}

pub(super) fn flat_mut(rows: &mut [Rows]) -> &mut [Quad] {
    bytemuck::cast_slice_mut(rows)
}
