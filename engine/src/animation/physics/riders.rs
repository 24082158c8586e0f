//! Bones that are fixed to rigid bodies, and the local poses that this gives them.

use glam::Vec3;

use crate::animation::error::Result;
use crate::animation::{BoneMatrix, BonePose, Skeleton};
use crate::pose::Pose;

/// A bone's seat on a body.
#[derive(Clone, Copy, Debug)]
pub(super) struct Seat {
    pub body: usize,
    /// The bone's frame in the body's.
    pub offset: BoneMatrix,
}

/// A bone with no seat keeps its local pose, so it goes with the nearest seated bone above it. If there
/// is none it goes with the `root`, since vertices that were left behind would tear the skin.
#[derive(Clone, Debug)]
pub(super) struct Riders {
    pub skeleton: Skeleton,
    /// By bone.
    seats: Vec<Option<Seat>>,
    root: (usize, Seat),
    /// Scratch: by bone, in the model's frame.
    models: Vec<BoneMatrix>,
}

impl Riders {
    /// The first of `seated` is the root, and has no other above it.
    pub fn new(skeleton: &Skeleton, seated: &[(usize, Seat)]) -> Self {
        let mut seats = vec![None; skeleton.bones().len()];
        seated.iter().for_each(|&(bone, seat)| seats[bone] = Some(seat));
        Self {
            skeleton: skeleton.clone(),
            seats,
            root: seated[0],
            models: skeleton.rest_matrices(),
        }
    }

    /// Each bone's matrix in a pose.
    pub fn compose(&mut self, pose: &[BonePose]) -> Result<&[BoneMatrix]> {
        self.skeleton.compose(pose, &mut self.models)?;
        Ok(&self.models)
    }

    /// Moves a pose by a share of the way to where the bodies have it. Scales stay as they are.
    pub fn follow(
        &mut self,
        placement: BoneMatrix,
        body: impl Fn(usize) -> Pose,
        share: f32,
        pose: &mut [BonePose],
    ) -> Result<()> {
        // In `f64`, since the placement and the bodies may both be far from the origin.
        let to_model = placement.precise().inverse();
        let seated = |seat: Seat| {
            let frame = BoneMatrix::from(body(seat.body)).precise();
            BoneMatrix::rounded(to_model * frame * seat.offset.precise())
        };
        let root = self.root.0;
        let from = rigid(self.compose(pose)?[root].to_pose());
        if share == 0.0 {
            return Ok(());
        }
        let to = rigid(seated(self.root.1).to_pose());
        let back = BoneMatrix::from(from).inverse();
        let [carried, partly] = [to, from.slerp(to, share)].map(|end| BoneMatrix::from(end) * back);

        for bone in self.skeleton.parents_first() {
            let (own, parent) = (pose[bone], self.skeleton.bones()[bone].parent);
            let parent = parent.map(|parent| self.models[parent]);
            let local = |matrix: BoneMatrix| match matrix.is_finite() {
                true => BonePose { scale: own.scale, ..matrix.to_pose_like(own.scale) },
                false => own,
            };
            let whole = match (self.seats[bone], parent) {
                (Some(seat), Some(parent)) => local(parent.inverse() * seated(seat)),
                (Some(seat), None) => local(seated(seat)),
                (None, Some(_)) => own,
                (None, None) => local(carried * own.into()),
            };
            self.models[bone] = parent.map_or(whole.into(), |parent| parent * whole.into());
            pose[bone] = match (self.seats[bone], parent) {
                (Some(_), _) => own.slerp(whole, share),
                (None, Some(_)) => own,
                (None, None) => local(partly * own.into()),
            };
        }
        Ok(())
    }
}

fn rigid(pose: BonePose) -> BonePose {
    BonePose { scale: Vec3::ONE, ..pose }
}
