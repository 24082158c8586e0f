//! The medium's resistance to each body, which it sees as the box with the same inertia.
//!
//! Along each principal axis, `force = −(viscous + quadratic |v|) v`, and likewise for torque.

use std::f32::consts::PI;

use phalanx_simd::{Force, Mat3, Motion, Stiffness, Symmetric3, Vec3, Wide};

use crate::dynamics::Mechanism;
use crate::dynamics::kinematics::Kinematics;
use crate::dynamics::link_laws::LinkLaw;
use crate::dynamics::parameters::{Parameters, Section};
use crate::dynamics::state::vector_at;
use crate::model::{Medium, Model};

/// Lighter bodies have no box to speak of.
const LEAST_MASS: f32 = 1e-15;

impl<L: Wide> Parameters<L> {
    /// With half-extents `r`, their mean `s`, viscosity `β` and density `ρ`:
    ///
    /// ```text
    /// viscous:    6π β s for force      8π β s³ for torque
    /// quadratic:  2 ρ rⱼ rₖ for force   ½ ρ rᵢ (rⱼ⁴ + rₖ⁴) for torque
    /// ```
    #[inline(always)]
    pub fn find_drags(&mut self, model: &Model) {
        let Medium { density, viscosity, .. } = model.options().medium;
        let bodies = if density == 0.0 && viscosity == 0.0 { 0 } else { model.bodies().len() };
        self[Section::Drags].clear();
        for body in 0..bodies {
            let (mass, moments) =
                (self[Section::Masses][body], self.vector(Section::Moments, body));
            let turns = [(0, 1, 2), (1, 2, 0), (2, 0, 1)];
            let r = turns.map(|(i, j, k)| {
                let square = (moments[j] + moments[k] - moments[i]).max(L::zero()) * 1.5 / mass;
                square.sqrt().only(!mass.less(L::splat(LEAST_MASS)))
            });
            let (mean, fourths) = ((r[0] + r[1] + r[2]) * (1.0 / 3.0), r.map(|r| r * r * (r * r)));
            let drags = &mut self[Section::Drags];
            drags.extend([
                mean * mean * mean * (8.0 * PI * viscosity),
                mean * (6.0 * PI * viscosity),
            ]);
            drags.extend(turns.map(|(i, j, k)| r[i] * (fourths[j] + fourths[k]) * (0.5 * density)));
            drags.extend(turns.map(|(_, j, k)| r[j] * r[k] * (2.0 * density)));
        }
    }

    /// The bodies that the medium resists.
    #[inline(always)]
    pub fn dragged_bodies<'a>(
        &self,
        mechanism: &'a Mechanism,
    ) -> impl Iterator<Item = usize> + use<'a, L> {
        let is_jointed = |&body: &usize| {
            mechanism.landmarks.bodies[body].link >= mechanism.skeleton.first_jointed
        };
        (0..self[Section::Drags].len() / 8).filter(is_jointed)
    }

    /// The drag on a body, and how it grows with the body's velocity.
    #[inline(always)]
    pub fn drag(
        &self,
        mechanism: &Mechanism,
        kinematics: &Kinematics<L>,
        body: usize,
    ) -> LinkLaw<L> {
        let (mount, drags) =
            (&mechanism.landmarks.inertials[body], &self[Section::Drags][8 * body..][..8]);
        let link_axes = kinematics.frames[mount.link].axes;
        let arm = link_axes * self.center_in_link(&mechanism.landmarks, body);
        let axes = link_axes * Mat3::splat(mount.frame.axes);
        let Motion { angular, linear } = kinematics.velocities[mount.link].about(arm);
        let wind = Vec3::splat(mechanism.model.options().medium.wind.into());
        let (torque, turning) = resistance(axes, angular, drags[0], vector_at(drags, 2));
        let (force, sliding) = resistance(axes, linear - wind, drags[1], vector_at(drags, 5));
        let mut stiffness = Stiffness::of_point(sliding, -arm);
        stiffness.angular += turning;
        LinkLaw { force: Force { angular: torque, linear: force }.about(-arm), stiffness }
    }
}

/// A force or a torque, and minus its derivative.
#[inline(always)]
fn resistance<L: Wide>(
    axes: Mat3<L>,
    velocity: Vec3<L>,
    viscous: L,
    quadratic: Vec3<L>,
) -> (Vec3<L>, Symmetric3<L>) {
    let velocity = axes.transpose() * velocity;
    let growing = quadratic.scale(velocity.abs());
    let rates = Vec3::new(viscous, viscous, viscous) + growing;
    let slope = Symmetric3 { diagonal: rates + growing, upper: Vec3::zero() };
    (-(axes * rates.scale(velocity)), slope.rotated(axes))
}
