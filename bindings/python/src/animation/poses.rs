//! The poses of a crowd.

use numpy::{PyReadonlyArray1, PyReadwriteArray1};
use phalanx::animation::{self, AnimationError, Bone, BoneMask, BoneMatrix, BonePose, Layer};
use phalanx::glam::{Quat, Vec4};
use pyo3::prelude::*;

use super::{Clip, Skeleton, Skin, bone_pose, items, pose_row};
use crate::refused;
use crate::threads::Threads;
use crate::values::Floats;

type Indices<'py> = PyReadonlyArray1<'py, u32>;

/// Poses, a weight for each character, and a factor for each bone.
type Given<'py> = (PyRef<'py, Poses>, Floats<'py>, Option<Floats<'py>>);

/// What a [`Layer`] borrows.
struct Held<'a> {
    poses: &'a animation::Poses,
    weights: &'a [f32],
    mask: Option<BoneMask>,
}

impl<'a> Held<'a> {
    fn new((given, weights, mask): &'a Given) -> PyResult<Self> {
        let poses = &given.poses;
        let mask = mask.as_ref().map(|mask| mask.as_slice()).transpose()?;
        let mask = mask.map(|factors| BoneMask::new(poses.skeleton(), factors));
        Ok(Self { poses, weights: weights.as_slice()?, mask: mask.transpose().map_err(refused)? })
    }

    fn layer(&self) -> Layer<'_> {
        let layer = match self.weights {
            &[weight] => Layer::new(self.poses, weight),
            weights => Layer::each(self.poses, weights),
        };
        self.mask.as_ref().map_or(layer, |mask| layer.masked(mask))
    }
}

/// The calls on many characters stop at the first bad index, so the Python half checks those first.
#[pyclass(module = "phalanx._native")]
pub struct Poses {
    pub poses: animation::Poses,
    threads: Threads,
}

#[pymethods]
impl Poses {
    #[new]
    fn new(python: Python, skeleton: &Skeleton, count: usize, threads: usize) -> PyResult<Self> {
        let poses = python.detach(|| animation::Poses::new(&skeleton.0, count)).map_err(refused)?;
        Ok(Self { poses, threads: Threads(threads) })
    }

    /// The clips are dealt out in turn, so one will serve for all.
    fn sample(
        &mut self,
        python: Python,
        clips: Vec<Py<Clip>>,
        times: PyReadonlyArray1<f64>,
        loops: PyReadonlyArray1<bool>,
    ) -> PyResult<()> {
        let moments = times.as_slice()?.iter().zip(loops.as_slice()?).zip(clips.iter().cycle());
        let playheads = moments.map(|((&time, &loops), clip)| clip.get().playhead((time, loops)));
        self.run(python, |poses| poses.sample(&Vec::from_iter(playheads)))
    }

    fn reset(&mut self, python: Python) {
        python.detach(|| self.poses.reset());
    }

    fn blend(&mut self, python: Python, layer: Given) -> PyResult<()> {
        let held = Held::new(&layer)?;
        self.run(python, |poses| poses.blend(held.layer()))
    }

    fn mix(&mut self, python: Python, layers: Vec<Given>) -> PyResult<()> {
        let held = layers.iter().map(Held::new).collect::<PyResult<Vec<_>>>()?;
        self.run(python, |poses| poses.mix(&Vec::from_iter(held.iter().map(Held::layer))))
    }

    fn add(&mut self, python: Python, layer: Given, reference: &Poses) -> PyResult<()> {
        let held = Held::new(&layer)?;
        self.run(python, |poses| poses.add(held.layer(), &reference.poses))
    }

    fn get(
        &self,
        python: Python,
        characters: Indices,
        mut out: PyReadwriteArray1<f32>,
    ) -> PyResult<()> {
        let (characters, out) = (characters.as_slice()?, out.as_slice_mut()?.as_chunks_mut().0);
        python.detach(|| {
            let mut pose = self.poses.skeleton().rest_pose();
            for (&character, rows) in characters.iter().zip(out.chunks_mut(pose.len())) {
                self.poses.get(character as usize, &mut pose).map_err(refused)?;
                rows.iter_mut().zip(&pose).for_each(|(row, bone)| *row = pose_row(bone));
            }
            Ok(())
        })
    }

    /// The poses are dealt out in turn, so one will serve for all.
    fn set(&mut self, python: Python, characters: Indices, values: Floats) -> PyResult<()> {
        let (characters, rows) = (characters.as_slice()?, items(&values)?);
        self.run(python, |poses| {
            let bones: Vec<BonePose> = rows.iter().map(bone_pose).collect();
            let given = bones.chunks(poses.skeleton().bones().len());
            // So that a bad pose late in the list leaves the earlier characters as they were.
            let mut trial = animation::Poses::new(poses.skeleton(), 1)?;
            given.clone().try_for_each(|pose| trial.set(0, pose))?;
            let mut pairs = characters.iter().zip(given.cycle());
            pairs.try_for_each(|(&character, pose)| poses.set(character as usize, pose))
        })
    }

    fn placements(&self, characters: Indices, mut out: PyReadwriteArray1<f32>) -> PyResult<()> {
        let rows = out.as_slice_mut()?.as_chunks_mut().0;
        for (&character, row) in characters.as_slice()?.iter().zip(rows) {
            *row = self.poses.placement(character as usize).map_err(refused)?.0;
        }
        Ok(())
    }

    fn set_placements(&mut self, characters: Indices, matrices: Floats) -> PyResult<()> {
        self.replace_placements(characters.as_slice()?, items(&matrices)?)
    }

    /// Each row is a pose, in the frame of the character's placement if it `is_relative`.
    fn place(&mut self, characters: Indices, rows: Floats, is_relative: bool) -> PyResult<()> {
        let (characters, mut matrices) = (characters.as_slice()?, Vec::new());
        for (&character, row) in characters.iter().zip(items(&rows)?) {
            let pose = bone_pose(row);
            let Some(rotation) = Vec4::from(pose.rotation).try_normalize() else {
                let cause = "must be finite, and not zero";
                return Err(refused(format_args!("character {character}'s quaternion {cause}")));
            };
            let rotation = Quat::from_vec4(rotation);
            let matrix = BoneMatrix::from(BonePose { rotation, ..pose });
            let before = self.poses.placement(character as usize).map_err(refused)?;
            matrices.push(if is_relative { before * matrix } else { matrix });
        }
        self.replace_placements(characters, &matrices)
    }

    /// Writes palettes, or with no skin the bones' own matrices.
    fn compose(
        &mut self,
        python: Python,
        skin: Option<&Skin>,
        mut out: PyReadwriteArray1<f32>,
    ) -> PyResult<()> {
        let out = bytemuck::try_cast_slice_mut(out.as_slice_mut()?).map_err(refused)?;
        self.run(python, |poses| match skin {
            Some(skin) => poses.palettes(&skin.0, out),
            None => poses.model_matrices(out),
        })
    }
}

impl Poses {
    /// One character's pose, if they share a skeleton with `what` is to use it.
    pub fn pose_for(
        &self,
        what: &'static str,
        skeleton: &animation::Skeleton,
        character: usize,
    ) -> PyResult<Vec<BonePose>> {
        let build = |bone: &Bone| (bone.parent, bone.rest);
        if !skeleton.bones().iter().map(build).eq(self.poses.skeleton().bones().iter().map(build)) {
            return Err(refused(AnimationError::OtherSkeleton(what)));
        }
        let mut pose = skeleton.rest_pose();
        self.poses.get(character, &mut pose).map_err(refused)?;
        Ok(pose)
    }

    fn run(
        &mut self,
        python: Python,
        work: impl FnOnce(&mut animation::Poses) -> Result<(), AnimationError> + Send,
    ) -> PyResult<()> {
        self.threads.run(python, || work(&mut self.poses))?.map_err(refused)
    }

    fn replace_placements(&mut self, characters: &[u32], matrices: &[BoneMatrix]) -> PyResult<()> {
        let mut pairs = characters.iter().zip(matrices);
        if let Some((character, _)) = pairs.clone().find(|(_, matrix)| !matrix.is_finite()) {
            return Err(refused(format_args!("character {character}'s placement must be finite")));
        }
        pairs
            .try_for_each(|(&character, &matrix)| self.poses.place(character as usize, matrix))
            .map_err(refused)
    }
}
