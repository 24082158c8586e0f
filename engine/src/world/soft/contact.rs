//! The law of a contact between a particle and anything else.

use phalanx_simd::{Lanes, Vec3 as Wide};

use crate::world::particles::Substep;

/// The change in a relative velocity that leaves it parting no slower than `least` along the normal,
/// with Coulomb's friction.
#[inline(always)]
pub(super) fn stop<L: Lanes>(
    velocity: Wide<L>,
    normal: Wide<L>,
    least: L,
    friction: f32,
) -> Wide<L> {
    let parting = velocity.dot(normal);
    let (push, sliding) = ((least - parting).max(L::zero()), velocity - normal * parting);
    let grip = push * friction;
    normal * push - sliding * (grip / sliding.length().max(grip).max(L::splat(f32::MIN_POSITIVE)))
}

impl Substep {
    /// The least speed of parting that keeps a gap from closing in this substep, and how far a particle
    /// that overlaps is to be moved out. That move gives it no velocity, so it cannot bounce.
    #[inline(always)]
    pub(super) fn clearance<L: Lanes>(&self, gap: L) -> (L, L) {
        let lift = (-gap).clamp(L::zero(), L::splat(self.push_out_speed * self.span));
        (-gap.max(L::zero()) * self.rate, lift)
    }
}
