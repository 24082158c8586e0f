//! Tendons' lengths and moment arms, and their springs and dampers.

use phalanx_simd::{Force, Vec3, Wide, vectorize};

use super::follow;
use crate::dynamics::Mechanism;
use crate::dynamics::kinematics::Kinematics;
use crate::dynamics::state::State;
use crate::model::Route;

/// What an evaluation finds for each tendon.
pub(crate) struct Lengths<L> {
    pub lengths: Vec<L>,
    pub speeds: Vec<L>,
    /// How fast its passive force falls with its speed.
    pub dampings: Vec<L>,
    /// The force of its spring and damper, towards a greater length.
    pub passive: Vec<L>,
    pub moments: Vec<L>,
    /// Zero for each degree of freedom, between uses.
    dense: Vec<L>,
}

impl<L: Wide> Lengths<L> {
    pub fn new(Mechanism { tendons, skeleton, .. }: &Mechanism) -> Self {
        let zeros = vec![L::zero(); tendons.all.len()];
        Self {
            lengths: zeros.clone(),
            speeds: zeros.clone(),
            passive: zeros.clone(),
            dampings: zeros,
            moments: tendons.moments.iter().copied().map(L::splat).collect(),
            dense: vec![L::zero(); skeleton.dofs.len()],
        }
    }

    /// Finds `lengths`, `moments` and `speeds`.
    #[inline(always)]
    pub fn measure(&mut self, mechanism: &Mechanism, kinematics: &Kinematics<L>, state: &State) {
        let model = &mechanism.model;
        for (index, (tendon, law)) in model.tendons().iter().zip(&mechanism.tendons.all).enumerate()
        {
            let mut length = L::zero();
            match &tendon.route {
                Route::Fixed(joints) => {
                    for &(joint, weight) in joints {
                        length += state.positions.get::<L>(model[joint].first_coordinate) * weight;
                    }
                }
                Route::Spatial(way) => {
                    length = vectorize!(L, {
                        follow(
                            mechanism,
                            kinematics,
                            way,
                            #[inline(always)]
                            |(body, point), linear| {
                                let (skeleton, pull) =
                                    (&mechanism.skeleton, Force { angular: Vec3::zero(), linear });
                                kinematics.transmit(
                                    skeleton,
                                    skeleton.link_of(body),
                                    point,
                                    pull,
                                    &mut self.dense,
                                );
                            },
                        )
                    });
                    law.support.gather(&mut self.dense, &mut self.moments);
                }
            }
            self.lengths[index] = length;
            self.speeds[index] = law.support.speed(&self.moments, state.velocities);
        }
    }

    /// Adds each tendon's `−stiffness · stretch − damping · speed` to the forces.
    #[inline(always)]
    pub fn pull(&mut self, Mechanism { model, tendons, .. }: &Mechanism, forces: &mut [L]) {
        for (index, (tendon, law)) in model.tendons().iter().zip(&tendons.all).enumerate() {
            if tendon.stiffness == 0.0 && tendon.damping == 0.0 {
                continue;
            }
            let (length, [shortest, longest]) = (self.lengths[index], law.slack);
            let stretch = length - length.clamp(L::splat(shortest), L::splat(longest));
            let (spring, damper) =
                (stretch * tendon.stiffness, self.speeds[index] * tendon.damping);
            let is_cable =
                matches!(tendon.route, Route::Spatial(_)) && shortest == 0.0 && longest > 0.0;
            let share = if is_cable { cable_share(spring, damper) } else { L::one() };
            self.dampings[index] = share * share * share * tendon.damping;
            self.passive[index] = -(spring + damper * share);
            law.support.push(&self.moments, self.passive[index], forces);
        }
    }
}

/// How much of its damper's force a cable gives. As in MuJoCo that saturates smoothly, at the spring's
/// force when it shortens and at twice that when it lengthens. So it never pushes, or jerks when taut.
#[inline(always)]
fn cable_share<L: Wide>(spring: L, damper: L) -> L {
    let most = spring + spring.only(damper.greater(L::zero()));
    (most / (most * most + damper * damper).sqrt()).only((most * most).greater(L::zero()))
}
