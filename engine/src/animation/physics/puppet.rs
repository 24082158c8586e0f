//! A skeleton that follows a robot's kinematics.

use glam::Vec3;

use super::riders::{Riders, Seat};
use crate::animation::error::{Result, all_finite, has_length, in_range, require};
use crate::animation::{Bone, BoneMatrix, BonePose, Skeleton};
use crate::model::{BodyId, Model};
use crate::pose::Pose;

/// Poses a skeleton from a robot's `xpos` and `xquat`, from a [`Batch`](crate::Batch) or a
/// [`World`](crate::World), so that a skinned mesh can dress the robot.
#[derive(Clone, Debug)]
pub struct Puppet {
    riders: Riders,
    placement: BoneMatrix,
    body_count: usize,
}

impl Puppet {
    /// Fixes each of these bones to a body, as they stand with the skeleton at rest at `placement`,
    /// and the robot at `qpos0`. Other bones go with the nearest of them above.
    ///
    /// # Errors
    ///
    /// If there are no pairs, a bone or a body is out of range, a bone is given twice, or the
    /// placement flattens or is not finite.
    pub fn new(
        skeleton: &Skeleton,
        model: &Model,
        placement: impl Into<BoneMatrix>,
        pairs: impl IntoIterator<Item = (usize, BodyId)>,
    ) -> Result<Self> {
        let placement = placement.into();
        let (is_sound, rule) = (placement.inverse().is_finite(), "finite, and have an inverse");
        require(is_sound, "the placement", rule, format_args!("{:?}", placement.0))?;
        let (bones, bodies) = (skeleton.rest_matrices(), Self::skeleton_of(model)?.rest_matrices());
        let mut seated = Vec::new();
        for (bone, body) in pairs {
            let body = in_range("a body", body.index(), bodies.len())?;
            let rest = placement.precise() * bones[skeleton.check_bone("a bone", bone)?].precise();
            let offset = BoneMatrix::rounded(bodies[body].precise().inverse() * rest);
            seated.push((bone, Seat { body, offset }));
        }
        require(!seated.is_empty(), "the number of bones with a body", "positive", 0)?;
        seated.sort_by_key(|&(bone, _)| skeleton.slot(bone));
        for pair in seated.windows(2) {
            let what = format_args!("bone {}", pair[0].0);
            require(pair[0].0 != pair[1].0, what, "on one body", "on two")?;
        }
        Ok(Self { riders: Riders::new(skeleton, &seated), placement, body_count: bodies.len() })
    }

    /// The same, for each bone that has the name of a body.
    ///
    /// # Errors
    ///
    /// If none has, or the placement flattens or is not finite.
    pub fn by_name(
        skeleton: &Skeleton,
        model: &Model,
        placement: impl Into<BoneMatrix>,
    ) -> Result<Self> {
        let bones = skeleton.bones().iter().enumerate();
        let pairs = bones.filter_map(|(index, bone)| Some((index, model.body_id(&bone.name)?)));
        Self::new(skeleton, model, placement, pairs)
    }

    /// A skeleton whose bones are a model's bodies, for a mesh that is weighted to those.
    ///
    /// # Errors
    ///
    /// If it has more bodies than a skeleton can have bones.
    pub fn skeleton_of(model: &Model) -> Result<Skeleton> {
        Skeleton::new(model.bodies().iter().enumerate().map(|(index, body)| {
            let rest = BonePose::new(body.pose.position, body.pose.rotation, Vec3::ONE);
            let parent = Some(body.parent.index()).filter(|&parent| parent != index);
            Bone::new(body.name.clone().unwrap_or_default(), parent, rest)
        }))
    }

    /// The skeleton that it poses.
    pub fn skeleton(&self) -> &Skeleton {
        &self.riders.skeleton
    }

    /// The placement that its poses go with.
    pub fn placement(&self) -> BoneMatrix {
        self.placement
    }

    /// Changes a pose to follow one world's arrays, which are laid out as MuJoCo's.
    ///
    /// # Errors
    ///
    /// If a list has the wrong length or is not finite.
    pub fn read(&mut self, xpos: &[f32], xquat: &[f32], pose: &mut [BonePose]) -> Result<()> {
        has_length("xpos", xpos.len(), 3 * self.body_count)?;
        has_length("xquat", xquat.len(), 4 * self.body_count)?;
        all_finite("xpos of body", xpos, 3)?;
        all_finite("xquat of body", xquat, 4)?;
        let body =
            |body: usize| Pose::from_arrays(xpos.as_chunks().0[body], xquat.as_chunks().0[body]);
        self.riders.follow(self.placement, body, 1.0, pose)
    }
}
