//! A hierarchy of bones, and the order in which kernels go through it.

use std::fmt;
use std::sync::Arc;

use phalanx_simd::Pack;
use xxhash_rust::xxh3::Xxh3;

use super::error::{AnimationError, Result, has_length, in_range, require, room};
use super::{BoneMatrix, BonePose};

/// One bone of a [`Skeleton`], which names it by its index.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bone {
    /// It may be empty, and need not be unique.
    pub name: String,
    /// It may come before or after this bone.
    pub parent: Option<usize>,
    /// Its pose when no clip moves it.
    pub rest: BonePose,
}

impl Bone {
    /// A bone from its parts.
    pub fn new(name: impl Into<String>, parent: Option<usize>, rest: BonePose) -> Self {
        Self { name: name.into(), parent, rest }
    }
}

/// The local poses of eight slots, as [`Transform`](phalanx_simd::Transform) stores them.
#[derive(Clone, Copy)]
pub(super) struct PosePack(pub [Pack; 10]);

impl PosePack {
    pub fn lane(&self, lane: usize) -> BonePose {
        BonePose::from_array(self.0.each_ref().map(|pack| pack.0[lane]))
    }

    pub fn set_lane(&mut self, lane: usize, pose: BonePose) {
        self.0.iter_mut().zip(pose.to_array()).for_each(|(pack, value)| pack.0[lane] = value);
    }
}

/// Bones in one tree or several. It never changes, and is cheap to clone.
///
/// Clips, skins and masks fit any skeleton with the same parents and rest poses as their own.
#[derive(Clone)]
pub struct Skeleton(Arc<Hierarchy>);

/// Poses are stored by slot: the bones, in an order that has each parent before its children.
struct Hierarchy {
    bones: Vec<Bone>,
    /// By slot.
    order: Vec<u16>,
    /// By slot: one more than the parent's, or zero.
    parents: Vec<u16>,
    /// By bone.
    slots: Vec<u16>,
    rest: Vec<PosePack>,
    fingerprint: u64,
}

impl Skeleton {
    /// The most bones that one can have.
    pub const MOST_BONES: usize = u16::MAX as usize;

    /// A skeleton of these bones, in any order.
    ///
    /// # Errors
    ///
    /// If there are none or too many, a parent is out of range, the parents form a cycle, or a rest
    /// pose is not finite.
    pub fn new(bones: impl IntoIterator<Item = Bone>) -> Result<Self> {
        Self::with_rests(bones.into_iter().collect(), BonePose::normalized)
    }

    /// `tidy` is applied to each rest pose. Normalising a stored one again could change its bits.
    pub(super) fn with_rests(mut bones: Vec<Bone>, tidy: fn(BonePose) -> BonePose) -> Result<Self> {
        let (count, mut hash) = (bones.len(), Xxh3::new());
        let rule = format_args!("from 1 to {}", Self::MOST_BONES);
        require((1..=Self::MOST_BONES).contains(&count), "the number of bones", rule, count)?;
        for (index, Bone { name, parent, rest }) in bones.iter_mut().enumerate() {
            if let Some(parent) = *parent {
                in_range(format_args!("the parent of bone {index} ({name:?})"), parent, count)?;
            }
            rest.check(format_args!("the pose of bone {index} ({name:?})"))?;
            *rest = tidy(*rest);
            hash.update(&parent.unwrap_or(index).to_le_bytes());
            hash.update(bytemuck::bytes_of(&rest.to_array()));
        }

        let order = parents_first(&bones)?;
        let mut slots = vec![0; count];
        let blank = PosePack(BonePose::IDENTITY.to_array().map(Pack::splat));
        let mut rest = vec![blank; count.div_ceil(Pack::WIDTH)];
        for (slot, &bone) in order.iter().enumerate() {
            slots[usize::from(bone)] = slot as u16;
            rest[slot / Pack::WIDTH].set_lane(slot % Pack::WIDTH, bones[usize::from(bone)].rest);
        }
        let parent = |&bone: &u16| bones[usize::from(bone)].parent.map_or(0, |up| slots[up] + 1);
        let parents = order.iter().map(parent).collect();
        let fingerprint = hash.digest();
        Ok(Self(Arc::new(Hierarchy { bones, order, parents, slots, rest, fingerprint })))
    }

    /// Its bones, in the order that they were given.
    pub fn bones(&self) -> &[Bone] {
        &self.0.bones
    }

    /// The first bone with this name.
    ///
    /// # Errors
    ///
    /// If there is none.
    pub fn bone_named(&self, name: &str) -> Result<usize> {
        let found = self.bones().iter().position(|bone| bone.name == name);
        found.ok_or_else(|| AnimationError::Unknown { what: "bone", id: name.to_owned() })
    }

    /// Each bone's rest pose.
    pub fn rest_pose(&self) -> Vec<BonePose> {
        self.bones().iter().map(|bone| bone.rest).collect()
    }

    /// Each bone's matrix in the model's frame, at rest.
    pub fn rest_matrices(&self) -> Vec<BoneMatrix> {
        let mut matrices = vec![BoneMatrix::IDENTITY; self.bones().len()];
        self.compose_with(|bone| self.bones()[bone].rest, &mut matrices);
        matrices
    }

    /// Turns one local pose for each bone into its matrix in the model's frame.
    /// [`Poses`](super::Poses) does this for a crowd.
    ///
    /// # Errors
    ///
    /// If the pose has the wrong length or is not finite, or the buffer is short.
    pub fn compose(&self, pose: &[BonePose], matrices: &mut [BoneMatrix]) -> Result<()> {
        self.check_pose(pose)?;
        let matrices = room("the buffer of matrices", matrices, pose.len())?;
        self.compose_with(|bone| pose[bone].normalized(), matrices);
        Ok(())
    }

    fn compose_with(&self, pose: impl Fn(usize) -> BonePose, out: &mut [BoneMatrix]) {
        for bone in self.parents_first() {
            let local = BoneMatrix::from(pose(bone));
            out[bone] = self.bones()[bone].parent.map_or(local, |parent| out[parent] * local);
        }
    }

    pub(super) fn parents_first(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.0.order.iter().map(|&bone| usize::from(bone))
    }

    /// From the bone's parent up to its root.
    pub(super) fn ancestors(&self, bone: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.bones()[bone].parent, |&above| self.bones()[above].parent)
    }

    pub(super) fn slot(&self, bone: usize) -> usize {
        self.0.slots[bone].into()
    }

    /// The pack that holds a bone's pose, and its lane there.
    pub(super) fn seat(&self, bone: usize) -> (usize, usize) {
        (self.slot(bone) / Pack::WIDTH, self.slot(bone) % Pack::WIDTH)
    }

    /// By slot: one more than its parent's slot, or zero for a root.
    pub(super) fn parent_slots(&self) -> &[u16] {
        &self.0.parents
    }

    pub(super) fn rest_packs(&self) -> &[PosePack] {
        &self.0.rest
    }

    pub(super) fn check_bone(&self, what: impl fmt::Display, bone: usize) -> Result<usize> {
        in_range(what, bone, self.bones().len())
    }

    pub(super) fn check_pose(&self, pose: &[BonePose]) -> Result<()> {
        has_length("a pose", pose.len(), self.bones().len())?;
        let check =
            |(bone, own): (usize, &BonePose)| own.check(format_args!("the pose of bone {bone}"));
        pose.iter().enumerate().try_for_each(check)
    }

    /// Refuses a clip, a skin or the like whose skeleton is `other`.
    pub(super) fn check_fit(&self, what: &'static str, other: &Self) -> Result<()> {
        let fits =
            self.0.fingerprint == other.0.fingerprint && self.bones().len() == other.bones().len();
        if fits { Ok(()) } else { Err(AnimationError::OtherSkeleton(what)) }
    }
}

impl fmt::Debug for Skeleton {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Skeleton of {} bones", self.bones().len())
    }
}

/// The bones in their own order, but for each ancestor that has to be moved ahead.
fn parents_first(bones: &[Bone]) -> Result<Vec<u16>> {
    let (mut order, mut reached_from) = (Vec::new(), vec![None; bones.len()]);
    for start in 0..bones.len() {
        let (first, mut next) = (order.len(), Some(start));
        while let Some(bone) = next {
            match reached_from[bone] {
                Some(earlier) if earlier == start => {
                    return Err(AnimationError::Cycle { bone, name: bones[bone].name.clone() });
                }
                Some(_) => break,
                None => reached_from[bone] = Some(start),
            }
            order.push(bone as u16);
            next = bones[bone].parent;
        }
        order[first..].reverse();
    }
    Ok(order)
}
