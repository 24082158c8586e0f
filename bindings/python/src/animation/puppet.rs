//! Skeletons that follow robots.

use numpy::PyReadonlyArray1;
use phalanx::animation::{self, BoneMatrix, BonePose};
use phalanx::glam::{Quat, Vec3, Vec4};
use pyo3::prelude::*;

use super::{NewFloats, Poses, Skeleton, flat};
use crate::model::Model;
use crate::refused;
use crate::values::{Floats, Place, pose};

#[pyclass(module = "phalanx._native")]
pub struct Puppet(animation::Puppet);

#[pymethods]
impl Puppet {
    /// Each pair is a bone and a body. With no list, they are paired by name.
    #[new]
    fn new(
        skeleton: &Skeleton,
        model: &Model,
        pairs: Option<Vec<(usize, usize)>>,
        place: Place,
        scale: f32,
    ) -> PyResult<Self> {
        let (skeleton, model, place) = (&skeleton.0, &model.model, pose(place));
        // A quaternion of zero becomes NaN, which the engine refuses.
        let rotation = Quat::from_vec4(Vec4::from(place.rotation).normalize());
        let placement =
            BoneMatrix::from(BonePose::new(place.position, rotation, Vec3::splat(scale)));
        let Some(pairs) = pairs else {
            return animation::Puppet::by_name(skeleton, model, placement)
                .map(Self)
                .map_err(refused);
        };
        let bodies = Vec::from_iter(model.body_ids());
        let pairs = pairs.into_iter().map(|(bone, body)| Some((bone, *bodies.get(body)?)));
        let pairs: Option<Vec<_>> = pairs.collect();
        let pairs = pairs.ok_or_else(|| refused("a body is out of range"))?;
        animation::Puppet::new(skeleton, model, placement, pairs).map(Self).map_err(refused)
    }

    #[staticmethod]
    fn skeleton_of(model: &Model) -> PyResult<Skeleton> {
        animation::Puppet::skeleton_of(&model.model).map(Skeleton).map_err(refused)
    }

    fn placement<'py>(&self, python: Python<'py>) -> NewFloats<'py> {
        flat(python, &[self.0.placement()])
    }

    /// `xpos` and `xquat` have a row for each of the characters.
    fn read(
        &mut self,
        python: Python,
        poses: &mut Poses,
        characters: PyReadonlyArray1<u32>,
        xpos: Floats,
        xquat: Floats,
    ) -> PyResult<()> {
        let (characters, xpos, xquat) =
            (characters.as_slice()?, xpos.as_slice()?, xquat.as_slice()?);
        python.detach(|| {
            // All are found before any is written, since a world may have diverged.
            let mut found = Vec::new();
            for (row, &character) in characters.iter().enumerate() {
                let character = character as usize;
                let mut own = poses.pose_for("puppet", self.0.skeleton(), character)?;
                let [xpos, xquat] = [xpos, xquat].map(|rows| {
                    let width = rows.len() / characters.len();
                    &rows[row * width..][..width]
                });
                let outcome = self.0.read(xpos, xquat, &mut own);
                outcome.map_err(|cause| refused(format_args!("character {character}: {cause}")))?;
                found.push((character, own));
            }
            for (character, own) in found {
                poses.poses.set(character, &own).map_err(refused)?;
                poses.poses.place(character, self.0.placement()).map_err(refused)?;
            }
            Ok(())
        })
    }
}
