//! Bones, and the skins that bind meshes to them.

use phalanx::animation::{self, Bone, BoneMatrix};
use pyo3::prelude::*;

use super::{NewFloats, bone_pose, flat, items, pose_row};
use crate::refused;
use crate::values::Floats;

#[pyclass(frozen, module = "phalanx._native")]
pub struct Skeleton(pub animation::Skeleton);

#[pymethods]
impl Skeleton {
    #[new]
    fn new(bones: Vec<(String, Option<usize>)>, rest: Floats) -> PyResult<Self> {
        let bones = bones.into_iter().zip(items(&rest)?);
        let bones = bones.map(|((name, parent), rest)| Bone::new(name, parent, bone_pose(rest)));
        animation::Skeleton::new(bones).map(Self).map_err(refused)
    }

    fn bones(&self) -> Vec<(&str, Option<usize>)> {
        self.0.bones().iter().map(|bone| (&*bone.name, bone.parent)).collect()
    }

    fn rest_pose<'py>(&self, python: Python<'py>) -> NewFloats<'py> {
        flat(python, &Vec::from_iter(self.0.rest_pose().iter().map(pose_row)))
    }

    fn rest_matrices<'py>(&self, python: Python<'py>) -> NewFloats<'py> {
        flat(python, &self.0.rest_matrices())
    }
}

#[pyclass(frozen, module = "phalanx._native")]
pub struct Skin(pub animation::Skin);

#[pymethods]
impl Skin {
    /// With no `inverse_binds`, it is bound at rest.
    #[new]
    fn new(
        name: &str,
        skeleton: &Skeleton,
        bones: Vec<usize>,
        inverse_binds: Option<Floats>,
    ) -> PyResult<Self> {
        let binds: Vec<BoneMatrix> = match &inverse_binds {
            Some(given) => items(given)?.to_vec(),
            None => {
                let rest = skeleton.0.rest_matrices();
                // The engine refuses a bone that is out of range.
                let bind = |&bone: &usize| rest.get(bone).copied().unwrap_or_default().inverse();
                bones.iter().map(bind).collect()
            }
        };
        let joints = bones.into_iter().zip(binds);
        animation::Skin::new(name, &skeleton.0, joints).map(Self).map_err(refused)
    }

    fn name(&self) -> &str {
        self.0.name()
    }

    fn joint_count(&self) -> usize {
        self.0.joint_count()
    }

    fn bones(&self) -> &[usize] {
        self.0.bones()
    }

    fn inverse_binds<'py>(&self, python: Python<'py>) -> NewFloats<'py> {
        flat(python, self.0.inverse_binds())
    }
}
