//! How hard a joint pushes back, and how much of its last impulse it starts from. The symbols are those
//! of [`block`](super::block).

use phalanx_simd::{Lanes, Mask, Motion};

use crate::world::solver::context::Context;

/// The share of a rigid joint's error that one substep removes.
pub(super) const PUSH: f32 = 0.3;

/// The share of its last impulse that a compliant joint starts from. It pushes out all of its error
/// and is never relaxed, so by the rule below it must forget a third.
pub(super) const COMPLIANT_MEMORY: f32 = 0.6;

/// The share of its last impulse that a rigid joint starts from.
///
/// An impulse that remembers errors for ever is an integrator. Where the iterations are far from
/// converging, as in a long chain or at a light link, it sets the bodies ringing. With `n` iterations
/// and one relaxation, the ringing dies away only if more than `n s / (n + 1 + 2 n s)` is forgotten.
#[inline(always)]
pub(super) fn rigid_memory(context: &Context) -> f32 {
    const SAFETY: f32 = 1.2;

    let rounds = context.settings.contact_iterations as f32;
    1.0 - SAFETY * rounds * PUSH / (rounds + 1.0 + 2.0 * rounds * PUSH)
}

/// `s / h` and `α̃`.
#[inline(always)]
pub(super) fn give<L: Lanes>(compliance: L, damping: L, context: &Context) -> (L, L) {
    let rate = context.rate;
    let share = L::one() / (L::one() + compliance * damping * rate);
    let push_rate = L::select(compliance.greater(L::zero()), share, L::splat(PUSH)) * rate;
    (push_rate, compliance * share * (rate * rate))
}

/// The share of its bias and its last impulse that a joint with this greatest `error` may use.
///
/// Joints that cannot all be met stay far open, and push hard against each other. Once that spins their
/// bodies, those impulses act along rows that have turned away, and would add energy without bound.
#[inline(always)]
pub(super) fn trust<L: Lanes>(error: L, [first, second]: &[Motion<L>; 2], context: &Context) -> L {
    /// In metres or radians.
    const FAR_OPEN: f32 = 0.1;
    /// Radians in a substep.
    const TRUSTED_TURN: f32 = 0.1;

    let is_open = error.greater(L::splat(FAR_OPEN));
    if !is_open.any() {
        return L::one();
    }
    let (spin, most) = (
        first.angular.length_squared().max(second.angular.length_squared()),
        TRUSTED_TURN * context.rate,
    );
    L::select(is_open, (L::splat(most * most) / spin).min(L::one()), L::one())
}
