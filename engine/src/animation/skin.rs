//! Which bones a mesh is bound to, and how they stood then.

use std::sync::Arc;

use super::error::{Result, all_finite, require};
use super::{BoneMatrix, Skeleton};

/// The joints that a mesh's vertices name: for each, a bone and its inverse bind matrix.
///
/// A palette has a matrix for each joint: the bone's, times that inverse. It is cheap to clone.
#[derive(Clone, Debug)]
pub struct Skin {
    name: Arc<str>,
    skeleton: Skeleton,
    bones: Arc<[usize]>,
    inverse_binds: Arc<[BoneMatrix]>,
}

impl Skin {
    /// A skin of these bones, each with the matrix that takes the mesh into its frame.
    ///
    /// # Errors
    ///
    /// If there are none or too many, a bone is out of range, or a matrix is not finite.
    pub fn new(
        name: &str,
        skeleton: &Skeleton,
        joints: impl IntoIterator<Item = (usize, BoneMatrix)>,
    ) -> Result<Self> {
        let (bones, inverse_binds): (Vec<_>, Vec<_>) = joints.into_iter().unzip();
        check_joint_count(bones.len())?;
        for (joint, &bone) in bones.iter().enumerate() {
            skeleton.check_bone(format_args!("the bone of joint {joint}"), bone)?;
        }
        all_finite("the inverse bind matrix of joint", bytemuck::cast_slice(&inverse_binds), 12)?;
        let (bones, inverse_binds) = (bones.into(), inverse_binds.into());
        Ok(Self { name: name.into(), skeleton: skeleton.clone(), bones, inverse_binds })
    }

    /// A skin whose joints are all the bones, bound in their rest pose.
    ///
    /// # Errors
    ///
    /// If a bone is scaled to nothing at rest.
    pub fn at_rest(skeleton: &Skeleton) -> Result<Self> {
        let inverses = skeleton.rest_matrices().into_iter().map(BoneMatrix::inverse);
        Self::new("", skeleton, inverses.enumerate())
    }

    /// It may be empty.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The skeleton that its bones are in.
    pub fn skeleton(&self) -> &Skeleton {
        &self.skeleton
    }

    /// The length of a palette.
    pub fn joint_count(&self) -> usize {
        self.bones.len()
    }

    /// Each joint's bone.
    pub fn bones(&self) -> &[usize] {
        &self.bones
    }

    /// Each joint's inverse bind matrix.
    pub fn inverse_binds(&self) -> &[BoneMatrix] {
        &self.inverse_binds
    }
}

pub(super) fn check_joint_count(count: usize) -> Result<()> {
    let rule = format_args!("from 1 to {}", Skeleton::MOST_BONES);
    require((1..=Skeleton::MOST_BONES).contains(&count), "the number of joints", rule, count)
}
