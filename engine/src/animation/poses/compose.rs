//! From local poses to matrices, with a character in each lane.
//!
//! ```text
//! model = parent's model · local          palette = model · inverse bind
//! ```

use phalanx_simd::{Affine, Kernel, Lanes, Pack, Quad, Transform};
use rayon::prelude::*;

use super::Poses;
use crate::animation::error::{Result, room};
use crate::animation::scratch::MatrixPack;
use crate::animation::skeleton::PosePack;
use crate::animation::{BoneMatrix, Skeleton, Skin};

/// How many bones are transposed at once.
const QUAD: usize = 4;

impl Poses {
    /// Writes each character's matrix of each bone, in the frame that it is placed in.
    ///
    /// # Errors
    ///
    /// If the buffer is short.
    pub fn model_matrices(&mut self, matrices: &mut [BoneMatrix]) -> Result<()> {
        self.compose(None, matrices)
    }

    /// Writes each character's palette: for each of the skin's joints, the matrix that moves vertices.
    ///
    /// # Errors
    ///
    /// If the skin is of another skeleton, or the buffer is short.
    pub fn palettes(&mut self, skin: &Skin, palettes: &mut [BoneMatrix]) -> Result<()> {
        self.skeleton.check_fit("skin", skin.skeleton())?;
        self.compose(Some(skin), palettes)
    }

    fn compose(&mut self, skin: Option<&Skin>, out: &mut [BoneMatrix]) -> Result<()> {
        let width = skin.map_or(self.skeleton.bones().len(), Skin::joint_count);
        let out = room("the buffer of matrices", out, self.count * width)?;
        let length = self.skeleton.rest_packs().len();
        let run = self.characters_of_a_task().next_multiple_of(Pack::WIDTH);
        self.scratch.reserve(1 + self.skeleton.bones().len(), self.count <= run);

        let (packs, placements) = (self.table.get::<PosePack>(), self.table.get::<BoneMatrix>());
        let inputs = packs.par_chunks(run * length).zip(placements.par_chunks(run));
        inputs.zip(out.par_chunks_mut(run * width)).for_each(|((poses, placements), out)| {
            let inputs = poses.chunks(Pack::WIDTH * length).zip(placements.chunks(Pack::WIDTH));
            self.scratch.with(|models| {
                for ((poses, placements), out) in inputs.zip(out.chunks_mut(Pack::WIDTH * width)) {
                    let skeleton = &self.skeleton;
                    self.backend.run(Group { skeleton, skin, poses, placements, models, out });
                }
            });
        });
        Ok(())
    }
}

/// Up to eight characters.
struct Group<'a> {
    skeleton: &'a Skeleton,
    skin: Option<&'a Skin>,
    poses: &'a [PosePack],
    placements: &'a [BoneMatrix],
    /// The placements, and then each slot's matrices.
    models: &'a mut [MatrixPack],
    out: &'a mut [BoneMatrix],
}

impl Kernel for Group<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(mut self) {
        for part in 0..self.placements.len().div_ceil(L::WIDTH) {
            self.descend::<L>(part);
            self.write::<L>(part);
        }
    }
}

impl Group<'_> {
    /// Lanes with no character repeat the last.
    #[inline(always)]
    fn descend<L: Lanes>(&mut self, part: usize) {
        let (last, length) = (self.placements.len() - 1, self.skeleton.rest_packs().len());
        let placements = Affine::<L>::read(part, |lane| &self.placements[lane.min(last)].0);
        placements.store(&mut self.models[0], part);

        for (quad, parents) in self.skeleton.parent_slots().chunks(QUAD).enumerate() {
            let packs: [&PosePack; Pack::WIDTH] =
                std::array::from_fn(|lane| &self.poses[lane.min(last) * length + quad / 2]);
            let mut locals = [[L::zero(); 10]; QUAD];
            for number in 0..10 {
                let half = |lane: usize| Quad(packs[lane].0[number].0.as_chunks().0[quad % 2]);
                for (local, value) in locals.iter_mut().zip(L::from_quads(part, half)) {
                    local[number] = value;
                }
            }
            for (bone, &parent) in parents.iter().enumerate() {
                let parent = Affine::load(&self.models[usize::from(parent)], part);
                let model = parent * Transform::from_array(locals[bone]).to_affine();
                model.store(&mut self.models[1 + QUAD * quad + bone], part);
            }
        }
    }

    #[inline(always)]
    fn write<L: Lanes>(&mut self, part: usize) {
        let width = self.out.len() / self.placements.len();
        for index in 0..width {
            let bone = self.skin.map_or(index, |skin| skin.bones()[index]);
            let mut matrix = Affine::<L>::load(&self.models[1 + self.skeleton.slot(bone)], part);
            if let Some(skin) = self.skin {
                matrix = matrix * Affine::splat(skin.inverse_binds()[index].affine());
            }
            matrix.write(part, |lane, third, Quad(values)| {
                if let Some(out) = self.out.get_mut(lane * width + index) {
                    out.0.as_chunks_mut().0[third] = values;
                }
            });
        }
    }
}
