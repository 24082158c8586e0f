//! A ragdoll as bytes. Its bodies and joints are in its world's snapshot.

use glam::{DQuat, DVec3, Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::Ragdoll;
use super::build::Muscle;
use super::link::Link;
use super::ragdoll::riders;
use crate::animation::{Bone, BoneMatrix, BonePose, Skeleton};
use crate::archive::{Checked, Fault, Format, PoseRecord, SnapshotError, ensure};
use crate::pose::PrecisePose;
use crate::world::{BodyHandle, JointHandle};

const FORMAT: Format = Format { mark: b"PHXRAGDL", version: 1, subject: "ragdoll" };

#[derive(Serialize, Deserialize)]
struct RagdollRecord {
    bones: Vec<BoneRecord>,
    links: Vec<LinkRecord>,
    /// By link, from the second.
    muscles: Vec<MuscleRecord>,
    placement: (DVec3, DQuat),
    scale: f32,
    joint_friction: f32,
    followed_at: Option<f64>,
}

#[derive(Serialize, Deserialize)]
struct BoneRecord {
    name: String,
    parent: Option<u16>,
    rest: PoseRecord,
    scale: Vec3,
}

/// Handles are their slots and generations.
#[derive(Serialize, Deserialize)]
struct LinkRecord {
    body: [u32; 2],
    bone: u16,
    parent: u16,
    origin: Vec3,
    frame: Quat,
    offset: [f32; 12],
}

#[derive(Serialize, Deserialize)]
struct MuscleRecord {
    joint: [u32; 2],
    inertia: f32,
    burden: f32,
    target: Vec3,
}

impl Ragdoll {
    /// Bytes that [`from_bytes`](Self::from_bytes) takes, to be kept beside a snapshot of its world.
    /// They include its skeleton.
    pub fn to_bytes(&self) -> Vec<u8> {
        let bones = self.skeleton().bones().iter().map(|Bone { name, parent, rest }| BoneRecord {
            name: name.clone(),
            parent: parent.map(|parent| parent as u16),
            rest: PoseRecord(rest.translation, rest.rotation),
            scale: rest.scale,
        });
        let links = self.links.iter().zip(&self.bodies).map(|(link, body)| LinkRecord {
            body: body.0.into(),
            bone: link.bone as u16,
            parent: link.parent as u16,
            origin: link.origin,
            frame: link.frame,
            offset: link.offset.0,
        });
        let muscles = self.muscles.iter().map(|&Muscle { joint, inertia, burden, target }| {
            MuscleRecord { joint: joint.0.into(), inertia, burden, target }
        });
        FORMAT.write(&RagdollRecord {
            bones: bones.collect(),
            links: links.collect(),
            muscles: muscles.collect(),
            placement: (self.placement.position, self.placement.rotation),
            scale: self.scale,
            joint_friction: self.joint_friction,
            followed_at: self.followed_at,
        })
    }

    /// The ragdoll that gave these bytes. It works with a world that is restored to the same moment.
    ///
    /// # Errors
    ///
    /// If they are not a ragdoll's, or are truncated, altered, newer than this release or not valid.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, SnapshotError> {
        restored(FORMAT.read(bytes)?).map_err(Fault::refusal)
    }
}

fn restored(record: RagdollRecord) -> Checked<Ragdoll> {
    let RagdollRecord {
        placement: (position, rotation), scale, joint_friction, followed_at, ..
    } = record;
    let bones = record.bones.into_iter().map(|BoneRecord { name, parent, rest, scale }| {
        let rest = rest.restored()?;
        Ok(Bone::new(
            name,
            parent.map(usize::from),
            BonePose::new(rest.position, rest.rotation, scale),
        ))
    });
    let skeleton = Skeleton::with_rests(bones.collect::<Checked<_>>()?, |rest| rest)?;
    let mut links = Vec::new();
    for (index, link) in record.links.iter().enumerate() {
        let (bone, parent, offset) =
            (link.bone.into(), link.parent.into(), BoneMatrix(link.offset));
        PoseRecord(link.origin, link.frame).restored()?;
        let is_sound = bone < skeleton.bones().len() && parent < index.max(1) && offset.is_finite();
        ensure(is_sound, "a limb must have a bone, and come after its parent")?;
        let (origin, frame, body_in_bone) = (link.origin, link.frame, offset.inverse());
        links.push(Link { limb: index, bone, parent, origin, frame, offset, body_in_bone });
    }
    ensure(links.len() == record.muscles.len() + 1, "each limb but the root must have a joint")?;
    let muscles = record.muscles.iter().map(|&MuscleRecord { joint, inertia, burden, target }| {
        Muscle { joint: JointHandle(joint.into()), inertia, burden, target }
    });
    let placement = PrecisePose { position, rotation };
    PoseRecord::of(placement.rounded()).restored()?;
    let is_sound = scale > 0.0 && joint_friction >= 0.0 && (scale + joint_friction).is_finite();
    ensure(is_sound, "a ragdoll's scale and joint friction must be ones that it could be given")?;
    Ok(Ragdoll {
        riders: riders(&skeleton, &links, scale),
        bodies: record.links.iter().map(|link| BodyHandle(link.body.into())).collect(),
        muscles: muscles.collect(),
        links,
        placement,
        scale,
        joint_friction,
        followed_at,
    })
}
