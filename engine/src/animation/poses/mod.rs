//! The local poses of a crowd, and what is done to all of them at once.

mod blend;
mod compose;
mod layer;

use std::fmt;

pub use layer::{BoneMask, Layer};
use phalanx_simd::{Backend, Kernel, Lanes, Pack};
use rayon::prelude::*;

use super::error::{Result, all_finite, has_length, in_range, require, room};
use super::scratch::Scratch;
use super::skeleton::PosePack;
use super::{BoneMatrix, BonePose, Playhead, Skeleton};
use crate::backend::choose_backend;
use crate::columns::Columns;

/// About how many bones one task takes: some tens of microseconds of work.
const BONES_OF_A_TASK: usize = 4096;

/// The most bones of all the characters together: 10 GiB.
const MOST_BONES: usize = 1 << 28;

/// A pose for each of any number of characters that share a skeleton, and where each stands.
///
/// Once each call has been made, no call allocates.
pub struct Poses {
    skeleton: Skeleton,
    count: usize,
    backend: Backend,
    /// Each character's [`PosePack`]s in turn, and in another archetype its placement.
    table: Columns,
    scratch: Scratch,
}

impl Poses {
    /// So many characters, at rest at the origin.
    ///
    /// # Errors
    ///
    /// If they have over 2²⁸ bones in all, or `PHALANX_SIMD` names a back end that cannot be used.
    pub fn new(skeleton: &Skeleton, count: usize) -> Result<Self> {
        let (skeleton, backend) = (skeleton.clone(), choose_backend(None)?);
        let table = filled(&skeleton, count, &[], &[])?;
        Ok(Self { skeleton, count, backend, table, scratch: Scratch::default() })
    }

    /// Drops characters from the end, or adds some there at rest at the origin. It copies them all.
    ///
    /// # Errors
    ///
    /// If they would have over 2²⁸ bones in all.
    pub fn resize(&mut self, count: usize) -> Result<()> {
        let table = filled(&self.skeleton, count, &self.table.get(), &self.table.get())?;
        (self.table, self.count) = (table, count);
        Ok(())
    }

    /// Runs on another back end.
    ///
    /// # Errors
    ///
    /// If this processor cannot run it.
    pub fn with_backend(self, backend: Backend) -> Result<Self> {
        Ok(Self { backend: choose_backend(Some(backend))?, ..self })
    }

    /// The skeleton that they share.
    pub fn skeleton(&self) -> &Skeleton {
        &self.skeleton
    }

    /// How many characters there are.
    pub fn character_count(&self) -> usize {
        self.count
    }

    /// Poses each character as its playhead has it. They may be in different clips.
    ///
    /// # Errors
    ///
    /// If there is not one playhead for each, a clip is of another skeleton, or a time is not finite.
    pub fn sample(&mut self, playheads: &[Playhead]) -> Result<()> {
        has_length("the playheads", playheads.len(), self.count)?;
        playheads.iter().try_for_each(|playhead| playhead.check(&self.skeleton))?;
        self.update(playheads);
        Ok(())
    }

    /// Puts every character in the rest pose.
    pub fn reset(&mut self) {
        let rest = self.skeleton.rest_packs();
        let mut packs = self.table.get_mut::<PosePack>();
        packs.chunks_mut(rest.len()).for_each(|pose| pose.copy_from_slice(rest));
    }

    /// Reads one character's local pose of each bone.
    ///
    /// # Errors
    ///
    /// If there is no such character, or the buffer is short.
    pub fn get(&self, character: usize, pose: &mut [BonePose]) -> Result<()> {
        let first = self.first_pack(character)?;
        let pose = room("the buffer for a pose", pose, self.skeleton.bones().len())?;
        let packs = self.table.get::<PosePack>();
        for (bone, out) in pose.iter_mut().enumerate() {
            let (pack, lane) = self.skeleton.seat(bone);
            *out = packs[first + pack].lane(lane);
        }
        Ok(())
    }

    /// Replaces one character's local pose of each bone.
    ///
    /// # Errors
    ///
    /// If there is no such character, or the pose has the wrong length or is not finite.
    pub fn set(&mut self, character: usize, pose: &[BonePose]) -> Result<()> {
        let first = self.first_pack(character)?;
        self.skeleton.check_pose(pose)?;
        let mut packs = self.table.get_mut::<PosePack>();
        for (bone, own) in pose.iter().enumerate() {
            let (pack, lane) = self.skeleton.seat(bone);
            packs[first + pack].set_lane(lane, own.normalized());
        }
        Ok(())
    }

    /// Where a character's model frame is. Its matrices and palettes include this.
    ///
    /// # Errors
    ///
    /// If there is no such character.
    pub fn placement(&self, character: usize) -> Result<BoneMatrix> {
        self.first_pack(character).map(|_| self.table.get::<BoneMatrix>()[character])
    }

    /// Changes a character's [`placement`](Self::placement).
    ///
    /// # Errors
    ///
    /// If there is no such character, or the matrix is not finite.
    pub fn place(&mut self, character: usize, placement: impl Into<BoneMatrix>) -> Result<()> {
        let placement = placement.into();
        self.first_pack(character)?;
        all_finite("a placement's value", &placement.0, 1)?;
        self.table.get_mut::<BoneMatrix>()[character] = placement;
        Ok(())
    }

    fn first_pack(&self, character: usize) -> Result<usize> {
        Ok(in_range("the character", character, self.count)? * self.skeleton.rest_packs().len())
    }

    fn characters_of_a_task(&self) -> usize {
        BONES_OF_A_TASK.div_ceil(self.skeleton.bones().len())
    }

    /// Changes each character's pose.
    fn update(&mut self, change: &(impl Change + ?Sized)) {
        let (length, run) = (self.skeleton.rest_packs().len(), self.characters_of_a_task());
        let (backend, mut packs) = (self.backend, self.table.get_mut::<PosePack>());
        packs.par_chunks_mut(run * length).enumerate().for_each(|(task, poses)| {
            backend.run(Update { change, first: task * run, length, poses });
        });
    }
}

/// A table for so many characters, which begins with these packs and placements.
fn filled(
    skeleton: &Skeleton,
    count: usize,
    packs: &[PosePack],
    placements: &[BoneMatrix],
) -> Result<Columns> {
    let rest = skeleton.rest_packs();
    let most = MOST_BONES / (rest.len() * Pack::WIDTH);
    require(count <= most, "the number of characters", format_args!("at most {most}"), count)?;
    let mut table = Columns::default();
    table.extend(
        (0..count * rest.len()).map(|at| (*packs.get(at).unwrap_or(&rest[at % rest.len()]),)),
    );
    table.extend((0..count).map(|at| (placements.get(at).copied().unwrap_or_default(),)));
    Ok(table)
}

impl Clone for Poses {
    fn clone(&self) -> Self {
        let table = filled(&self.skeleton, self.count, &self.table.get(), &self.table.get());
        let table = table.expect("there are as many characters as there were");
        Self { skeleton: self.skeleton.clone(), table, scratch: Scratch::default(), ..*self }
    }
}

impl fmt::Debug for Poses {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Poses of {} characters on a {:?}", self.count, self.skeleton)
    }
}

/// A kernel over one character's pose, with a bone in each lane.
trait Change: Sync {
    fn apply<L: Lanes>(&self, character: usize, pose: &mut [PosePack]);
}

impl Change for [Playhead<'_>] {
    #[inline(always)]
    fn apply<L: Lanes>(&self, character: usize, pose: &mut [PosePack]) {
        self[character].sample::<L>(pose);
    }
}

struct Update<'a, C: ?Sized> {
    change: &'a C,
    first: usize,
    /// Of one character's packs.
    length: usize,
    poses: &'a mut [PosePack],
}

impl<C: Change + ?Sized> Kernel for Update<'_, C> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        for (character, pose) in (self.first..).zip(self.poses.chunks_exact_mut(self.length)) {
            self.change.apply::<L>(character, pose);
        }
    }
}
