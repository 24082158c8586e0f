//! How a limb's body and its socket stand to its bone.

use glam::{DMat3, DQuat, DVec3, Quat, Vec3};

use crate::animation::BoneMatrix;
use crate::pose::{Pose, PrecisePose};
use crate::world::socket_angles;

/// A limb in the tree of limbs. At rest its body is at the bone's origin, with the model's axes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    pub limb: usize,
    pub bone: usize,
    /// The root is its own.
    pub parent: usize,
    pub origin: Vec3,
    /// The socket's axes.
    pub frame: Quat,
    /// The bone's frame in the body's, in the model's units, and the reverse.
    pub offset: BoneMatrix,
    pub body_in_bone: BoneMatrix,
}

impl Link {
    /// `middle` is that of the limb's capsule, and `rest` its bone's matrix.
    pub fn new(limb: usize, bone: usize, parent: usize, middle: Vec3, rest: BoneMatrix) -> Self {
        let origin = rest.translation();
        let z = (middle - origin).as_dvec3().normalize_or(DVec3::Z);
        let y = z.cross(if z.x.abs() < 0.9 { DVec3::X } else { DVec3::Y }).normalize();
        let frame = DQuat::from_mat3(&DMat3::from_cols(y.cross(z), y, z)).as_quat();
        let mut offset = rest;
        offset.0[9..].fill(0.0);
        Self { limb, bone, parent, origin, frame, offset, body_in_bone: offset.inverse() }
    }

    /// Where its body is in the model's frame, given each bone's matrix and the metres in a unit.
    pub fn body(&self, models: &[BoneMatrix], scale: f32) -> PrecisePose {
        let pose = (models[self.bone] * self.body_in_bone).to_pose();
        Pose::new(pose.translation * scale, pose.rotation).precise()
    }

    /// Where its socket is on its parent's body.
    pub fn anchor(&self, links: &[Self], scale: f32) -> Vec3 {
        (self.origin - links[self.parent].origin) * scale
    }

    /// Its socket's angles, given each bone's matrix.
    pub fn angles(&self, links: &[Self], models: &[BoneMatrix]) -> Vec3 {
        let [first, second] = [&links[self.parent], self]
            .map(|link| link.body(models, 1.0).rotation * self.frame.as_dquat());
        socket_angles((first.conjugate() * second).as_quat())
    }
}

/// Where each link's body is in the model's frame, turned as its bone is, and with no joint open.
pub(super) fn jointed(links: &[Link], models: &[BoneMatrix], scale: f32) -> Vec<PrecisePose> {
    let mut frames = Vec::from_iter(links.iter().map(|link| link.body(models, scale)));
    for (index, link) in links.iter().enumerate().skip(1) {
        let (parent, anchor) = (frames[link.parent], link.anchor(links, scale).as_dvec3());
        frames[index].position = parent.position + parent.rotation * anchor;
    }
    frames
}
