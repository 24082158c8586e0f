//! Where the links are and how they move.
//!
//! Everything here is in the world's axes. A link's velocity and inertia are about its own origin:
//! about a shared point, a small link's inertia would be lost in the parallel-axis terms.

use phalanx_simd::{Force, Frame, Inertia, Mat3, Motion, Pack, Quat, Vec3, Wide};

use super::parameters::{Parameters, Section};
use super::skeleton::{Dof, GROUND, Link, Skeleton};
use super::state::{Column, ColumnRef, vector_at};
use crate::model::{JointKind, Model};

pub(crate) type Tree<'a, L> = (&'a Skeleton, &'a Kinematics<L>);

pub(crate) struct Kinematics<L> {
    /// Each link's frame. Positions are measured from the skeleton's origin link.
    pub frames: Vec<Frame<L>>,
    /// Each link's orientation in its parent's frame.
    turned: Vec<Quat<L>>,
    /// From each link's parent to the link.
    pub arms: Vec<Vec3<L>>,
    /// From each link's [pivot](Link::is_swung) to the link.
    pub levers: Vec<Vec3<L>>,
    /// The motion that a unit speed of each degree of freedom causes, about its link's pivot.
    pub dof_motions: Vec<Motion<L>>,
    /// Each link's own inertia.
    pub inertias: Vec<Inertia<L>>,
    /// Each link's velocity.
    pub velocities: Vec<Motion<L>>,
}

/// The arrays with an entry for each link, cut to one length so that one bounds check serves all.
pub(crate) struct Links<'a, L> {
    pub frames: &'a [Frame<L>],
    pub arms: &'a [Vec3<L>],
    pub inertias: &'a [Inertia<L>],
    pub velocities: &'a [Motion<L>],
}

impl Kinematics<f32> {
    /// With the links placed as the model describes them.
    pub fn at_reference(model: &Model, skeleton: &Skeleton) -> Self {
        let positions =
            Vec::from_iter(model.reference_positions().iter().copied().map(Pack::splat));
        let mut kinematics = Self::new(skeleton);
        kinematics.place_links(skeleton, Column::new(&positions, 0), &Parameters::given(model));
        kinematics
    }
}

impl<L: Wide> Kinematics<L> {
    pub fn new(skeleton: &Skeleton) -> Self {
        let links = skeleton.links.len();
        Self {
            frames: vec![Frame::identity(); links],
            turned: skeleton
                .links
                .iter()
                .map(|link| Quat::splat(link.mount.frame.rotation))
                .collect(),
            arms: vec![Vec3::zero(); links],
            levers: vec![Vec3::zero(); links],
            dof_motions: vec![Motion::default(); skeleton.dofs.len()],
            inertias: vec![Inertia::default(); links],
            velocities: vec![Motion::default(); links],
        }
    }

    #[inline(always)]
    pub fn links(&self, count: usize) -> Links<'_, L> {
        Links {
            frames: &self.frames[..count],
            arms: &self.arms[..count],
            inertias: &self.inertias[..count],
            velocities: &self.velocities[..count],
        }
    }

    /// Turns a position that is measured from the origin link into one in the world.
    #[inline(always)]
    pub fn in_world(&self, position: Vec3<L>) -> Vec3<L> {
        position - self.frames[GROUND].position
    }

    /// The velocity of a link about a point.
    #[inline(always)]
    pub fn velocity_at(&self, link: usize, point: Vec3<L>) -> Motion<L> {
        self.velocities[link].about(point - self.frames[link].position)
    }

    /// The acceleration of a link's particle at a point, given that of its origin.
    #[inline(always)]
    pub fn acceleration_at(
        &self,
        link: usize,
        acceleration: Motion<L>,
        point: Vec3<L>,
    ) -> Motion<L> {
        let (arm, spin) = (point - self.frames[link].position, self.velocities[link].angular);
        acceleration.about(arm) + Motion::slide(spin.cross(spin.cross(arm)))
    }

    /// From a link's pivot to a point.
    #[inline(always)]
    pub fn reach(&self, link: usize, point: Vec3<L>) -> Vec3<L> {
        point - self.frames[link].position + self.levers[link]
    }

    /// Adds to each degree of freedom's entry what it feels of a wrench on a link, about `point`.
    #[inline(always)]
    pub fn transmit(
        &self,
        skeleton: &Skeleton,
        link: usize,
        point: Vec3<L>,
        wrench: Force<L>,
        sums: &mut [L],
    ) {
        let wrench = wrench.about(-self.reach(link, point));
        for dof in skeleton.dofs_moving(link) {
            sums[dof] += self.dof_motions[dof].dot(wrench);
        }
    }

    /// Finds `frames`, `arms`, `levers` and `dof_motions`.
    #[inline(always)]
    pub fn place_links(
        &mut self,
        skeleton: &Skeleton,
        positions: ColumnRef,
        parameters: &Parameters<L>,
    ) {
        let links = &skeleton.links[..];
        let (frames, arms) = (&mut self.frames[..links.len()], &mut self.arms[..links.len()]);
        let (turned, dof_motions) = (&mut self.turned[..links.len()], &mut self.dof_motions[..]);
        // Apart from the chain of frames, these long polynomials overlap with each other.
        for (link, turned) in links.iter().zip(&mut *turned) {
            if link.kind == JointKind::Hinge {
                *turned =
                    Quat::splat(link.mount.frame.rotation).turned_about_z(link.travel(positions));
            } else if link.kind == JointKind::Ball {
                *turned = Quat::splat(link.mount.frame.rotation)
                    * positions.rotation(link.first_coordinate);
            }
        }
        frames[GROUND].position = Vec3::zero();
        for mocap in 0..skeleton.first_jointed - 1 {
            let parts = &parameters[Section::MocapRotations][4 * mocap..][..4];
            let rotation = Quat { scalar: parts[0], vector: vector_at(parts, 1) }.normalize();
            frames[1 + mocap] =
                Frame::new(parameters.vector(Section::MocapPositions, mocap), rotation);
        }
        let levers = &mut self.levers[..links.len()];
        for index in skeleton.first_jointed..links.len() {
            let link = &links[index];
            let parent = &frames[link.mount.link];
            let (arm, rotation, axes) = relative_to(parent, link, turned[index], positions);
            let mut position = parent.position + arm;
            if index == skeleton.origin_link {
                for earlier in &mut frames[..index] {
                    earlier.position -= position;
                }
                position = Vec3::zero();
            }
            arms[index] = arm;
            frames[index] = Frame { position, rotation, axes };
            if link.is_swung {
                levers[index] = levers[link.mount.link] + arm;
            }
            joint_motions(link.kind, levers[index], axes, &mut dof_motions[link.dofs.clone()]);
        }
    }

    /// Finds `inertias`, from the frames.
    #[inline(always)]
    pub fn orient_inertias(&mut self, skeleton: &Skeleton, parameters: &Parameters<L>) {
        for index in skeleton.first_jointed..skeleton.links.len() {
            if skeleton.links[index].has_body {
                self.inertias[index] =
                    parameters.link_inertia(index).rotated(self.frames[index].axes);
            }
        }
    }

    /// Finds `velocities`, from the frames.
    #[inline(always)]
    pub fn move_links(&mut self, skeleton: &Skeleton, speeds: ColumnRef) {
        let mut velocities = std::mem::take(&mut self.velocities);
        self.carry(
            skeleton,
            #[inline(always)]
            |dof| speeds.get(dof),
            &mut velocities,
        );
        self.velocities = velocities;
    }

    /// `J` times a rate for each degree of freedom: each jointed link's motion, about its origin.
    #[inline(always)]
    pub fn carry(&self, skeleton: &Skeleton, rate: impl Fn(usize) -> L, motions: &mut [Motion<L>]) {
        let links = &skeleton.links[..];
        let (frames, arms) = (&self.frames[..links.len()], &self.arms[..links.len()]);
        let motions = &mut motions[..links.len()];
        for index in skeleton.first_jointed..links.len() {
            let link = &links[index];
            let mut motion = motions[link.mount.link];
            if link.has_arm {
                motion = motion.about(arms[index]);
            }
            let (axes, first) = (&frames[index].axes, link.dofs.start);
            match link.kind {
                JointKind::Hinge => motion.angular += axes.z * rate(first),
                JointKind::Slide => motion.linear += axes.z * rate(first),
                JointKind::Ball | JointKind::Free => {
                    let turns = link.dofs.end - 3;
                    motion.angular +=
                        *axes * Vec3::new(rate(turns), rate(turns + 1), rate(turns + 2));
                    if link.kind == JointKind::Free {
                        motion.linear = Vec3::new(rate(first), rate(first + 1), rate(first + 2));
                    }
                }
            }
            motions[index] = motion;
        }
    }

    /// Gives each entry of `Jᵀ on_links` to `take`, handing each link's force on to its parent.
    #[inline(always)]
    pub fn project(
        &self,
        skeleton: &Skeleton,
        on_links: &mut [Force<L>],
        mut take: impl FnMut(usize, L),
    ) {
        let links = &skeleton.links[..];
        let Links { frames, arms, .. } = self.links(links.len());
        let on_links = &mut on_links[..links.len()];
        for index in (skeleton.first_jointed..links.len()).rev() {
            let (link, axes, wrench) = (&links[index], &frames[index].axes, on_links[index]);
            if link.mount.link >= skeleton.first_jointed {
                on_links[link.mount.link] +=
                    if link.has_arm { wrench.about(-arms[index]) } else { wrench };
            }
            match link.kind {
                JointKind::Hinge => take(link.dofs.start, axes.z.dot(wrench.angular)),
                JointKind::Slide => take(link.dofs.start, axes.z.dot(wrench.linear)),
                JointKind::Ball | JointKind::Free => {
                    let torque = axes.transpose() * wrench.angular;
                    for axis in 0..3 {
                        take(link.dofs.end - 3 + axis, torque[axis]);
                        if link.kind == JointKind::Free {
                            take(link.dofs.start + axis, wrench.linear[axis]);
                        }
                    }
                }
            }
        }
    }
}

impl Dof {
    /// Gives `take` what it feels of each of some wrenches about its pivot, with that wrench's place.
    #[inline(always)]
    pub fn feel_each<'a, L: Wide, P>(
        &self,
        motion: Motion<L>,
        wrenches: impl Iterator<Item = (P, &'a Force<L>)>,
        mut take: impl FnMut(P, L),
    ) {
        // A tree's first joints have the longest lists, and half of their motion is zero.
        if !self.turns {
            for (place, wrench) in wrenches {
                take(place, motion.linear.dot(wrench.linear));
            }
        } else if !self.is_swung {
            for (place, wrench) in wrenches {
                take(place, motion.angular.dot(wrench.angular));
            }
        } else {
            for (place, wrench) in wrenches {
                take(place, motion.dot(*wrench));
            }
        }
    }
}

impl Link {
    /// How far a hinge or slide is from its reference position.
    #[inline(always)]
    fn travel<L: Wide>(&self, positions: ColumnRef) -> L {
        positions.get::<L>(self.first_coordinate) - L::splat(self.reference)
    }
}

/// A link's offset from its parent, and its orientation in both forms.
#[inline(always)]
fn relative_to<L: Wide>(
    parent: &Frame<L>,
    link: &Link,
    turned: Quat<L>,
    positions: ColumnRef,
) -> (Vec3<L>, Quat<L>, Mat3<L>) {
    let first = link.first_coordinate;
    if link.kind == JointKind::Free {
        let rotation = positions.rotation(first + 3);
        return (positions.vector(first), rotation, rotation.to_mat3());
    }
    let mut arm = parent.axes * Vec3::splat(link.mount.frame.position);
    let rotation = (parent.rotation * turned).renormalize();
    let axes = rotation.to_mat3();
    if link.kind == JointKind::Slide {
        arm += axes.z * link.travel::<L>(positions);
    }
    (arm, rotation, axes)
}

/// Writes the motion of each of a joint's degrees of freedom, about the point that `anchor` is
/// measured from.
#[inline(always)]
fn joint_motions<L: Wide>(kind: JointKind, anchor: Vec3<L>, axes: Mat3<L>, out: &mut [Motion<L>]) {
    match kind {
        JointKind::Hinge => out[0] = Motion::turn(axes.z, anchor),
        JointKind::Slide => out[0] = Motion::slide(axes.z),
        JointKind::Ball | JointKind::Free => {
            let (slides, turns) = out.split_at_mut(out.len() - 3);
            for (motion, axis) in slides.iter_mut().zip(Mat3::identity().columns()) {
                *motion = Motion::slide(axis);
            }
            for (motion, axis) in turns.iter_mut().zip(axes.columns()) {
                *motion = Motion::turn(axis, anchor);
            }
        }
    }
}
