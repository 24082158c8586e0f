//! Where the links are and how they move.
//!
//! Everything here is in the world's axes. A link's velocity and inertia are about its own origin:
//! about a shared point, a small link's inertia would be lost in the parallel-axis terms.

use phalanx_simd::{Frame, Inertia, Lanes, Mat3, Motion, Quat, Vec3};

use super::skeleton::{GROUND, Link, Skeleton};
use super::state::ColumnRef;
use crate::model::JointKind;

pub(crate) struct Kinematics<L> {
    /// Each link's frame. Positions are measured from the skeleton's origin link.
    pub frames: Vec<Frame<L>>,
    /// Each link's orientation in its parent's frame.
    turned: Vec<Quat<L>>,
    /// From each link's parent to the link.
    pub arms: Vec<Vec3<L>>,
    /// The motion that a unit speed of each degree of freedom causes, about the origin.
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

impl<L: Lanes> Kinematics<L> {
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

    /// Finds `frames`, `arms` and `dof_motions`.
    #[inline(always)]
    pub fn place_links(&mut self, skeleton: &Skeleton, positions: ColumnRef) {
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
        for index in 1..links.len() {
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
            joint_motions(link.kind, position, axes, &mut dof_motions[link.dofs.clone()]);
        }
    }

    /// Finds `inertias`, from the frames.
    #[inline(always)]
    pub fn orient_inertias(&mut self, skeleton: &Skeleton) {
        for ((link, frame), out) in skeleton.links.iter().zip(&self.frames).zip(&mut self.inertias)
        {
            if let Some(inertia) = link.inertia {
                *out = Inertia::splat(inertia).rotated(frame.axes);
            }
        }
    }

    /// Finds `velocities`, from the frames.
    #[inline(always)]
    pub fn move_links(&mut self, skeleton: &Skeleton, speeds: ColumnRef) {
        let links = &skeleton.links[..];
        let (frames, arms) = (&self.frames[..links.len()], &self.arms[..links.len()]);
        let velocities = &mut self.velocities[..links.len()];
        for index in 1..links.len() {
            let link = &links[index];
            let mut velocity = velocities[link.mount.link].about(arms[index]);
            let (axes, first) = (&frames[index].axes, link.dofs.start);
            match link.kind {
                JointKind::Hinge => velocity.angular += axes.z * speeds.get::<L>(first),
                JointKind::Slide => velocity.linear += axes.z * speeds.get::<L>(first),
                JointKind::Ball => velocity.angular += *axes * speeds.vector(first),
                JointKind::Free => {
                    velocity.linear = speeds.vector(first);
                    velocity.angular = *axes * speeds.vector(first + 3);
                }
            }
            velocities[index] = velocity;
        }
    }
}

impl Link {
    /// How far a hinge or slide is from its reference position.
    #[inline(always)]
    fn travel<L: Lanes>(&self, positions: ColumnRef) -> L {
        positions.get::<L>(self.first_coordinate) - L::splat(self.reference)
    }
}

/// A link's offset from its parent, and its orientation in both forms.
#[inline(always)]
fn relative_to<L: Lanes>(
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

/// Writes the motion of each of a joint's degrees of freedom, about the origin.
#[inline(always)]
fn joint_motions<L: Lanes>(kind: JointKind, anchor: Vec3<L>, axes: Mat3<L>, out: &mut [Motion<L>]) {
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
