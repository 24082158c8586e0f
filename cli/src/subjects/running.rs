//! A built-in scene.

use phalanx::glam::Vec3;
use phalanx::{BodyHandle, BodyKind, SoftBodyHandle, World, WorldError};
use phalanx_render::{Overlays, Subject};
use phalanx_scenes::{Recipe, Scene, SceneWorld, Simulation, TIMESTEP};
use phalanx_stage::{Origin, Owner, Pick, Stage};

use super::Outcome;
use super::leash::{Leash, Load};
use crate::staging::{hide_setting, show_scene};

pub struct Running {
    name: &'static str,
    scene: Scene,
    built: SceneWorld,
    held: Option<Held>,
}

enum Held {
    Rigid(BodyHandle, Leash),
    /// A pinch of particles, the nearest first, and where that one is to go.
    Soft(SoftBodyHandle, Vec<u32>, Vec3),
}

impl Running {
    pub fn new(recipe: Recipe) -> Result<Self, WorldError> {
        let scene = recipe.scene(1.0);
        let built = SceneWorld::new(&scene, SceneWorld::settings())?;
        Ok(Self { name: recipe.name, scene, built, held: None })
    }
}

impl Held {
    fn new(world: &World, Pick { origin, point, .. }: Pick) -> Option<Self> {
        let handle = match origin {
            Origin::Body(handle) => handle,
            Origin::Link(Owner::Instance(instance), body) => {
                world.instance(instance).ok()?.body(body)?.0
            }
            Origin::SoftBody(handle) => {
                let positions = world.soft_body(handle).ok()?.positions();
                let mut nearest = Vec::from_iter(0..positions.len() as u32);
                nearest.sort_by_key(|&at| positions[at as usize].distance(point).to_bits());
                nearest.truncate(8 + positions.len() / 200);
                return Some(Self::Soft(handle, nearest, point));
            }
            _ => return None,
        };
        let body = world.body(handle).ok().filter(|body| body.kind() == BodyKind::Dynamic)?;
        let inertia = body.inertia();
        let load = Load {
            mass: body.mass(),
            moment: inertia.diagonal().min_element(),
            center: body.center_of_mass(),
            whole_mass: joined_mass(world, handle),
        };
        Some(Self::Rigid(handle, Leash::new(body.pose(), point, &load, TIMESTEP)))
    }

    fn apply(&mut self, world: &mut World) -> Result<(), WorldError> {
        /// The share of the way that a pinch goes in a second, if nothing holds it back.
        const HASTE: f32 = 30.0;

        match self {
            Self::Rigid(handle, leash) => {
                let pull = leash.pull(world.body(*handle)?.pose());
                pull.map_or(Ok(()), |(force, point)| {
                    world.body_mut(*handle)?.apply_force_at(force, point)
                })
            }
            Self::Soft(handle, pinch, target) => {
                let mut body = world.soft_body_mut(*handle)?;
                let velocity = (*target - body.get().positions()[pinch[0] as usize]) * HASTE;
                pinch
                    .iter()
                    .filter(|_| velocity.is_finite())
                    .try_for_each(|&at| body.set_velocity(at, velocity))
            }
        }
    }
}

/// Of a body and all that joints tie to it.
fn joined_mass(world: &World, body: BodyHandle) -> f32 {
    let joints = Vec::from_iter(
        world.joints().filter_map(|joint| Some([joint.bodies().0?, joint.bodies().1])),
    );
    let (mut found, mut next) = (vec![body], 0);
    while let Some(&one) = found.get(next) {
        for &other in joints.iter().filter(|pair| pair.contains(&one)).flatten() {
            found.extend((!found.contains(&other)).then_some(other));
        }
        next += 1;
    }
    found.iter().filter_map(|&one| world.body(one).ok()).map(|one| one.mass()).sum()
}

impl Subject for Running {
    fn name(&self) -> String {
        self.name.to_owned()
    }

    fn timestep(&self) -> f64 {
        TIMESTEP.into()
    }

    fn step(&mut self) -> Outcome {
        self.held.iter_mut().try_for_each(|held| held.apply(&mut self.built.world))?;
        self.built.step();
        Ok(())
    }

    fn reset(&mut self) -> Outcome {
        self.built = SceneWorld::new(&self.scene, SceneWorld::settings())?;
        Ok(())
    }

    fn show(&self, stage: &mut Stage, overlays: Overlays) -> Outcome {
        let (world, size) = (&self.built.world, overlays.size);
        show_scene(&self.scene, &self.built, stage)?;
        if overlays.contacts {
            stage.mark_world_contacts(world, size);
        }
        if overlays.joints {
            stage.mark_world_joints(world, size);
        }
        match &self.held {
            Some(Held::Rigid(_, leash)) => leash.mark(stage, size),
            Some(Held::Soft(handle, pinch, target)) => {
                stage.mark_pull(
                    world.soft_body(*handle)?.positions()[pinch[0] as usize],
                    *target,
                    size,
                );
            }
            None => {}
        }
        Ok(())
    }

    /// On a stage of its own, which has the ragdolls' limbs in place of their figures.
    fn grab(&mut self, _: &Stage, eye: Vec3, direction: Vec3) -> Option<Vec3> {
        let mut solids = Stage::new();
        hide_setting(&self.scene, &self.built, &mut solids);
        solids.add_world(&self.built.world);
        let pick = solids.pick(eye, direction)?;
        self.held = Some(Held::new(&self.built.world, pick)?);
        Some(pick.point)
    }

    fn pull(&mut self, to: Vec3) {
        if let Some(Held::Rigid(_, Leash { target, .. }) | Held::Soft(.., target)) = &mut self.held
        {
            *target = to;
        }
    }

    fn warning(&self) -> Option<String> {
        (self.built.diverged > 0)
            .then(|| format!("{} bodies or fluids diverged", self.built.diverged))
    }

    fn release(&mut self) {
        self.held = None;
    }
}
