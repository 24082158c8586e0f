//! Taking a bone's travel over the ground out of a clip, so that it can move the character instead.

use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec3, Vec3};

use super::Clip;
use crate::animation::error::{Result, require};
use crate::animation::skeleton::PosePack;
use crate::animation::{BoneMatrix, BonePose, Skeleton};
use crate::pose::{Pose, PrecisePose, SHORTEST_DIRECTION};

/// Which motion [`Clip::with_root_motion`] takes out.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct RootMotion {
    bone: usize,
    up: Vec3,
    turns: bool,
}

impl RootMotion {
    /// A bone's travel at right angles to `up`, which is in the model's axes. Its bobbing stays.
    pub fn new(bone: usize, up: Vec3) -> Self {
        Self { bone, up, turns: false }
    }

    /// Whether its turning about `up` is taken out too. That suits a bone that stays upright: upside
    /// down, as in a roll, it has no steady heading.
    pub fn turns(self, turns: bool) -> Self {
        Self { turns, ..self }
    }
}

pub(super) struct Extraction {
    motion: RootMotion,
    /// The bone's pose when the clip starts, and its parent's frame in the model's.
    start: BonePose,
    parent: DAffine3,
    /// In the parent's frame.
    up: DVec3,
}

impl Clip {
    /// The clip as it plays on the spot. [`travel`](Self::travel) gives the motion that was taken out.
    ///
    /// The bones above the one that travels are taken to stay as the clip starts them.
    ///
    /// # Errors
    ///
    /// If the bone is out of range or scaled to nothing, or `up` is no direction.
    pub fn with_root_motion(&self, motion: RootMotion) -> Result<Self> {
        let bone = self.skeleton().check_bone("the bone of root motion", motion.bone)?;
        let parent = self.skeleton().ancestors(bone).fold(DAffine3::IDENTITY, |below, above| {
            BoneMatrix::from(self.bone_pose(above, 0.0)).precise() * below
        });
        let up = (parent.matrix3.inverse() * motion.up.as_dvec3()).normalize();
        require(up.is_finite(), "root motion's up", "a direction for the bone", motion.up)?;
        let root = Extraction { motion, start: self.bone_pose(bone, 0.0), parent, up };
        Ok(Self { baked: self.baked.clone(), root: Some(Arc::new(root)) })
    }

    /// How the character moves between two times as the clip repeats, in its own frame at the first.
    /// Multiply its placement by this on the right. With no root motion it does not move.
    ///
    /// # Errors
    ///
    /// If a time is not finite.
    pub fn travel(&self, from: f64, to: f64) -> Result<Pose> {
        for time in [from, to] {
            require(time.is_finite(), "the time in a clip", "finite", time)?;
        }
        let Some(root) = &self.root else { return Ok(Pose::IDENTITY) };
        let moved = |time: f32| root.displacement(self.bone_pose(root.motion.bone, time));
        let ((first, from), (last, to)) = (self.cycle(from), self.cycle(to));
        let cycles = repeated(moved(self.duration()), (last - first) as i64);
        Ok((moved(from).inverse() * cycles * moved(to)).rounded())
    }
}

impl Extraction {
    pub fn hold_in_place(&self, skeleton: &Skeleton, pose: &mut [PosePack]) {
        let (pack, lane) = skeleton.seat(self.motion.bone);
        let bone = pose[pack].lane(lane);
        let (travel, turn) = self.split(bone);
        let translation = (bone.translation.as_dvec3() - travel).as_vec3();
        let rotation = (turn.conjugate() * bone.rotation.as_dquat()).as_quat();
        pose[pack].set_lane(lane, BonePose { translation, rotation, ..bone });
    }

    /// What takes the character on the spot to where the clip has it, in the model's frame.
    fn displacement(&self, bone: BonePose) -> PrecisePose {
        let ((travel, turn), axes) = (self.split(bone), self.parent.matrix3);
        let sine = turn.xyz().dot(self.up) * axes.determinant().signum();
        let rotation = DQuat::from_vec4(((axes * self.up).normalize() * sine).extend(turn.w));
        let pivot = self.parent.transform_point3(self.start.translation.as_dvec3());
        PrecisePose { position: pivot + axes * travel - rotation * pivot, rotation }
    }

    /// The bone's level travel since the start, and its turn about the vertical, in its parent's frame.
    fn split(&self, bone: BonePose) -> (DVec3, DQuat) {
        let travel = bone.translation.as_dvec3() - self.start.translation.as_dvec3();
        let turn = bone.rotation.as_dquat() * self.start.rotation.as_dquat().conjugate();
        let twist = DQuat::from_vec4(turn.xyz().project_onto_normalized(self.up).extend(turn.w));
        let turns = self.motion.turns && twist.length() > SHORTEST_DIRECTION;
        let twist = if turns { twist.normalize() } else { DQuat::IDENTITY };
        (travel.reject_from_normalized(self.up), twist)
    }
}

fn repeated(motion: PrecisePose, times: i64) -> PrecisePose {
    let mut power = if times < 0 { motion.inverse() } else { motion };
    let (mut product, mut times) = (PrecisePose::default(), times.unsigned_abs());
    while times > 0 {
        if times % 2 == 1 {
            product = product * power;
        }
        (power, times) = (power * power, times / 2);
        power.rotation = power.rotation.normalize();
    }
    product
}
