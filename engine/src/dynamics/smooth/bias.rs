//! Gravity, Coriolis and centrifugal forces, by the recursive Newton–Euler algorithm.
//!
//! It works with each link's classical acceleration rather than the spatial one. Linear velocity
//! then never enters, so a fast robot is simulated as precisely as a slow one.

use phalanx_simd::{Force, Motion, Vec3, Wide};

use crate::dynamics::kinematics::{Kinematics, Links};
use crate::dynamics::skeleton::Skeleton;
use crate::model::JointKind;

/// Forces on links, on their way to becoming forces on degrees of freedom.
pub(crate) struct Wrenches<L> {
    /// About each link's origin.
    pub on_links: Vec<Force<L>>,
    /// Each link's acceleration when no joint accelerates, less the gravity that it was given.
    pub accelerations: Vec<Motion<L>>,
}

impl<L: Wide> Wrenches<L> {
    pub fn new(skeleton: &Skeleton) -> Self {
        let links = skeleton.links.len();
        Self {
            on_links: vec![Force::default(); links],
            accelerations: vec![Motion::default(); links],
        }
    }

    /// Finds the force that each link needs if no joint is to accelerate. With the arm `d`, and the
    /// parent's values marked `p`:
    ///
    /// ```text
    /// α = αp + ωp × ω      a = ap + αp × d + ωp × (ωp × d)     (+ 2 ωp × axis q̇, on a slide)
    /// force = I (α, a) + ω × I (ω, 0)
    /// ```
    ///
    /// Trees that fall freely get `falling_gravity` in place of `gravity`.
    #[inline(always)]
    pub fn hold_links(
        &mut self,
        skeleton: &Skeleton,
        kinematics: &Kinematics<L>,
        gravity: Vec3<L>,
        falling_gravity: Vec3<L>,
    ) {
        let links = &skeleton.links[..];
        let Links { arms, inertias, velocities, .. } = kinematics.links(links.len());
        let accelerations = &mut self.accelerations[..links.len()];
        let on_links = &mut self.on_links[..links.len()];
        accelerations[..skeleton.first_jointed].fill(Motion::slide(-gravity));
        for index in skeleton.first_jointed..links.len() {
            let (link, arm) = (&links[index], arms[index]);
            let (parent, velocity) = (&velocities[link.mount.link], &velocities[index]);
            let mut acceleration = accelerations[link.mount.link];
            if link.is_swung {
                acceleration.angular += parent.angular.cross(velocity.angular);
            }
            if link.has_arm {
                acceleration.linear += accelerations[link.mount.link].angular.cross(arm);
                let mut swing = parent.angular.cross(arm);
                if link.kind == JointKind::Slide {
                    let sliding = velocity.linear - parent.linear - swing;
                    swing += sliding + sliding;
                }
                acceleration.linear += parent.angular.cross(swing);
            } else if link.kind == JointKind::Free {
                acceleration.linear = -falling_gravity;
            }
            accelerations[index] = acceleration;

            on_links[index] = if link.has_body {
                let (inertia, spin) = (inertias[index], velocity.angular);
                let Force { angular, linear } = inertia.turning(spin);
                inertia * acceleration
                    + Force { angular: spin.cross(angular), linear: spin.cross(linear) }
            } else {
                Force::default()
            };
        }
    }

    /// Gives each entry of `Jᵀ on_links` to `take`.
    #[inline(always)]
    pub fn project(
        &mut self,
        skeleton: &Skeleton,
        kinematics: &Kinematics<L>,
        take: impl FnMut(usize, L),
    ) {
        kinematics.project(skeleton, &mut self.on_links, take);
    }
}
