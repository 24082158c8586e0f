//! Gravity, Coriolis and centrifugal forces, by the recursive Newton–Euler algorithm.
//!
//! It works with each link's classical acceleration rather than the spatial one. Linear velocity
//! then never enters, so a fast robot is simulated as precisely as a slow one.

use phalanx_simd::{Force, Lanes, Motion, Vec3};

use crate::dynamics::kinematics::Kinematics;
use crate::dynamics::skeleton::{GROUND, Skeleton};
use crate::model::JointKind;

/// Forces on links, on their way to becoming forces on degrees of freedom.
pub(crate) struct Wrenches<L> {
    /// About each link's origin.
    pub on_links: Vec<Force<L>>,
    /// Each link's acceleration when no joint accelerates, less gravity.
    accelerations: Vec<Motion<L>>,
}

impl<L: Lanes> Wrenches<L> {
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
        gravity: Vec3<f32>,
        falling_gravity: Vec3<f32>,
    ) {
        let (accelerations, on_links) = (&mut self.accelerations[..], &mut self.on_links[..]);
        accelerations[GROUND] = Motion::splat(Motion::slide(-gravity));
        for (index, link) in skeleton.links.iter().enumerate().skip(1) {
            let (parent, velocity) =
                (kinematics.velocities[link.mount.link], kinematics.velocities[index]);
            let arm = kinematics.arms[index];
            let mut acceleration = accelerations[link.mount.link];
            if link.mount.link != GROUND {
                acceleration = acceleration.about(arm);
                let mut swing = parent.angular.cross(arm);
                if link.kind == JointKind::Slide {
                    let sliding = velocity.linear - parent.linear - swing;
                    swing += sliding + sliding;
                }
                acceleration.angular += parent.angular.cross(velocity.angular);
                acceleration.linear += parent.angular.cross(swing);
            } else if link.falls_freely {
                acceleration.linear = Vec3::splat(-falling_gravity);
            }
            accelerations[index] = acceleration;

            on_links[index] = if link.inertia.is_some() {
                let (inertia, spin) = (kinematics.inertias[index], velocity.angular);
                let Force { angular, linear } = inertia.turning(spin);
                inertia * acceleration
                    + Force { angular: spin.cross(angular), linear: spin.cross(linear) }
            } else {
                Force::default()
            };
        }
    }

    /// Adds `Jᵀ on_links` to `forces`, handing each link's force on to its parent.
    #[inline(always)]
    pub fn project(&mut self, skeleton: &Skeleton, kinematics: &Kinematics<L>, forces: &mut [L]) {
        let on_links = &mut self.on_links[..];
        for (index, link) in skeleton.links.iter().enumerate().skip(1).rev() {
            let wrench = on_links[index];
            if link.mount.link != GROUND {
                on_links[link.mount.link] += wrench.about(-kinematics.arms[index]);
            }
            for dof in link.dofs.clone() {
                let motion = &kinematics.dof_motions[dof];
                forces[dof] += if skeleton.dofs[dof].turns {
                    motion.angular.dot(wrench.angular)
                } else {
                    motion.linear.dot(wrench.linear)
                };
            }
        }
    }
}
