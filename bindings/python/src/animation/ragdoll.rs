//! Ragdolls, and the limbs that they are made of.

use phalanx::animation::{self, AnimationError, Limb, RagdollSpec};
use phalanx::glam::Vec3;
use phalanx::{CollisionGroups, ContactMaterial};
use pyo3::prelude::*;

use super::{Character, Clip, NewFloats, Poses, Skeleton, flat};
use crate::refused;
use crate::threads::Threads;
use crate::values::{Place, pose};
use crate::world::World;

/// Its bone, ends, radius, limits and parent.
type LimbRow = (usize, [[f32; 3]; 2], f32, [[f32; 3]; 2], Option<usize>);

/// Poses, and one of their characters.
type Seat<'py> = (PyRef<'py, Poses>, usize);

/// A `RagdollSpec`'s fields.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Options {
    skeleton: Py<Skeleton>,
    limbs: Vec<LimbRow>,
    scale: f32,
    density: f32,
    joint_friction: f32,
    friction: f32,
    restitution: f32,
    groups: [u32; 2],
}

impl Options {
    fn spec(&self) -> RagdollSpec {
        let limbs = self.limbs.iter().map(|&(bone, ends, radius, limits, parent)| {
            let mut limb = Limb::new(bone, ends.map(Vec3::from), radius);
            (limb.limits, limb.parent) = (limits.map(Vec3::from), parent);
            limb
        });
        let mut spec = RagdollSpec::new(&self.skeleton.get().0, limbs.collect());
        (spec.scale, spec.density) = (self.scale, self.density);
        spec.joint_friction = self.joint_friction;
        spec.material = ContactMaterial::new(self.friction, self.restitution);
        spec.groups = CollisionGroups { member_of: self.groups[0], accepts: self.groups[1] };
        spec
    }
}

#[pyclass(module = "phalanx._native")]
pub struct Ragdoll {
    world: Py<World>,
    /// Until it is removed.
    ragdoll: Option<animation::Ragdoll>,
}

#[pymethods]
impl Ragdoll {
    #[staticmethod]
    fn limbs_of_character(python: Python, character: &Character) -> PyResult<Vec<LimbRow>> {
        limbs(python, || RagdollSpec::from_character(&character.0))
    }

    #[staticmethod]
    fn limbs_of_skeleton(
        python: Python,
        skeleton: &Skeleton,
        root: usize,
    ) -> PyResult<Vec<LimbRow>> {
        limbs(python, || RagdollSpec::from_skeleton(&skeleton.0, root))
    }

    #[staticmethod]
    fn limbs_allowing(python: Python, options: Options, clip: &Clip) -> PyResult<Vec<LimbRow>> {
        let mut spec = options.spec();
        limbs(python, || spec.allow(&clip.0).map(|()| spec))
    }

    /// With no `seat`, it starts at rest.
    #[new]
    fn new(
        python: Python,
        world: Py<World>,
        options: Options,
        place: Place,
        seat: Option<Seat>,
    ) -> PyResult<Self> {
        let spec = options.spec();
        let start = match seat {
            Some((poses, character)) => poses.pose_for("ragdoll", &spec.skeleton, character)?,
            None => spec.skeleton.rest_pose(),
        };
        let added = {
            let world = &mut world.try_borrow_mut(python)?.world;
            animation::Ragdoll::new(world, &spec, pose(place), &start)
        };
        Ok(Self { world, ragdoll: Some(added.map_err(refused)?) })
    }

    /// Its world, and its bytes unless it has been removed.
    fn stored(&self, python: Python) -> (Py<World>, Option<Vec<u8>>) {
        (self.world.clone_ref(python), self.ragdoll.as_ref().map(animation::Ragdoll::to_bytes))
    }

    #[staticmethod]
    fn restored(world: Py<World>, bytes: Option<&[u8]>) -> PyResult<Self> {
        let ragdoll = bytes.map(animation::Ragdoll::from_bytes).transpose().map_err(refused)?;
        Ok(Self { world, ragdoll })
    }

    fn remove(&mut self, python: Python) -> PyResult<()> {
        let world = &mut self.world.try_borrow_mut(python)?.world;
        self.ragdoll.take().ok_or_else(removed)?.remove(world);
        Ok(())
    }

    /// Each with its bone.
    fn bodies(&self) -> PyResult<Vec<(usize, u64)>> {
        let bodies = self.ragdoll.as_ref().ok_or_else(removed)?.bodies();
        Ok(bodies.map(|(bone, body)| (bone, body.to_bits())).collect())
    }

    fn joints(&self) -> PyResult<Vec<u64>> {
        let joints = self.ragdoll.as_ref().ok_or_else(removed)?.joints();
        Ok(joints.map(|(_, joint)| joint.to_bits()).collect())
    }

    fn placement<'py>(&self, python: Python<'py>) -> PyResult<NewFloats<'py>> {
        Ok(flat(python, &[self.ragdoll.as_ref().ok_or_else(removed)?.placement()]))
    }

    fn read(
        &mut self,
        python: Python,
        poses: &mut Poses,
        character: usize,
        blend: f32,
    ) -> PyResult<()> {
        let ragdoll = self.ragdoll.as_mut().ok_or_else(removed)?;
        let mut own = poses.pose_for("ragdoll", ragdoll.skeleton(), character)?;
        ragdoll.read(&self.world.try_borrow(python)?.world, blend, &mut own).map_err(refused)?;
        poses.poses.set(character, &own).map_err(refused)?;
        poses.poses.place(character, ragdoll.placement()).map_err(refused)
    }

    fn follow(&mut self, python: Python, seat: Seat, strength: f32) -> PyResult<()> {
        let ragdoll = self.ragdoll.as_mut().ok_or_else(removed)?;
        let goal = seat.0.pose_for("ragdoll", ragdoll.skeleton(), seat.1)?;
        let world = &mut self.world.try_borrow_mut(python)?.world;
        ragdoll.follow(world, &goal, strength).map_err(refused)
    }

    /// With no `seconds`, it takes one step.
    fn carry(
        &mut self,
        python: Python,
        seat: Seat,
        place: Place,
        seconds: Option<f32>,
    ) -> PyResult<()> {
        let ragdoll = self.ragdoll.as_mut().ok_or_else(removed)?;
        let goal = seat.0.pose_for("ragdoll", ragdoll.skeleton(), seat.1)?;
        let world = &mut self.world.try_borrow_mut(python)?.world;
        let seconds = seconds.unwrap_or(world.settings().timestep);
        ragdoll.carry(world, pose(place), &goal, seconds).map_err(refused)
    }

    fn release(&mut self, python: Python) -> PyResult<()> {
        let world = &mut self.world.try_borrow_mut(python)?.world;
        self.ragdoll.as_mut().ok_or_else(removed)?.release(world).map_err(refused)
    }
}

fn limbs(
    python: Python,
    find: impl FnOnce() -> Result<RagdollSpec, AnimationError> + Send,
) -> PyResult<Vec<LimbRow>> {
    let row = |Limb { bone, ends, radius, limits, parent, .. }| {
        (bone, ends.map(Into::into), radius, limits.map(Into::into), parent)
    };
    Ok(Threads(0).run(python, find)?.map_err(refused)?.limbs.into_iter().map(row).collect())
}

fn removed() -> PyErr {
    refused("the ragdoll has been removed")
}
