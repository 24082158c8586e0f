//! A batch of a model's worlds.

use phalanx::glam::Vec3;
use phalanx::{Batch, BatchError, BodyId, Field, KeyframeId, Model, Pose};
use phalanx_render::{Overlays, Subject};
use phalanx_stage::{Origin, Owner, Stage};

use super::Outcome;
use super::leash::{Leash, Load};
use crate::console::divergence;
use crate::controls::{HOLD, RandomControls};

pub struct Robots {
    batch: Batch,
    keyframe: Option<KeyframeId>,
    random: RandomControls,
    is_driven: bool,
    /// The controls when it is not driven.
    rest: Vec<f32>,
    steps: u64,
    held: Option<Held>,
    /// Whether `xfrc_applied` still holds a pull.
    is_loaded: bool,
}

struct Held {
    world: usize,
    body: BodyId,
    /// Of its world, on the stage.
    plot: Vec3,
    leash: Leash,
}

impl Robots {
    pub fn new(
        model: &Model,
        worlds: usize,
        keyframe: Option<KeyframeId>,
        seed: Option<u64>,
    ) -> Result<Self, BatchError> {
        let (batch, random) =
            (Batch::new(model, worlds)?, RandomControls::new(model, seed.unwrap_or(0)));
        let mut robots = Self {
            batch,
            keyframe,
            random,
            is_driven: seed.is_some(),
            rest: Vec::new(),
            steps: 0,
            held: None,
            is_loaded: false,
        };
        robots.restart()?;
        Ok(robots)
    }

    fn restart(&mut self) -> Result<(), BatchError> {
        match self.keyframe {
            Some(keyframe) => self.batch.reset_to(keyframe)?,
            None => self.batch.reset(),
        }
        (self.rest, self.steps) = (self.batch.get(Field::Ctrl), 0);
        Ok(())
    }

    /// A body's frame in its own world.
    fn pose(batch: &Batch, world: usize, body: BodyId) -> Pose {
        let at = world * batch.model().bodies().len() + body.index();
        Pose::from_arrays(
            batch.get(Field::Xpos).as_chunks().0[at],
            batch.get(Field::Xquat).as_chunks().0[at],
        )
    }

    fn apply_pull(&mut self) -> Result<(), BatchError> {
        let model = self.batch.model();
        let mut loads = vec![[Vec3::ZERO; 2]; self.batch.worlds() * model.bodies().len()];
        if let Some(Held { world, body, plot, leash }) = &mut self.held {
            let mut pose = Self::pose(&self.batch, *world, *body);
            pose.position += *plot;
            let center = pose.transform_point(model[*body].inertial.frame.position);
            if let Some((force, point)) = leash.pull(pose) {
                loads[*world * model.bodies().len() + body.index()] =
                    [force, (point - center).cross(force)];
            }
        }
        self.is_loaded = self.held.is_some();
        self.batch.set(Field::XfrcApplied, bytemuck::cast_slice(&loads))
    }
}

/// A body's mass is that of the nearest at or above it that has any, and its whole is its tree's.
fn load_of(model: &Model, body: BodyId, pose: Pose) -> Option<Load> {
    let lineage = |body: BodyId| {
        std::iter::successors(Some(body), |&up| Some(model[up].parent))
            .take_while(|&up| up != BodyId::WORLD)
    };
    lineage(body).find(|&up| model.joints().iter().any(|joint| joint.body == up))?;
    let own = lineage(body).map(|up| model[up].inertial).find(|inertial| inertial.mass > 0.0)?;
    let root = lineage(body).last();
    let tree = model.body_ids().filter(|&other| lineage(other).last() == root);
    Some(Load {
        mass: own.mass,
        moment: own.moments.min_element(),
        center: pose.transform_point(model[body].inertial.frame.position),
        whole_mass: tree.map(|other| model[other].inertial.mass).sum(),
    })
}

impl Subject for Robots {
    fn name(&self) -> String {
        self.batch.model().name().to_owned()
    }

    fn timestep(&self) -> f64 {
        self.batch.model().options().timestep.into()
    }

    fn step(&mut self) -> Outcome {
        if self.is_driven && self.steps.is_multiple_of(HOLD) {
            let mut controls = self.rest.clone();
            self.random.fill(&mut controls, self.steps / HOLD, 1);
            self.batch.set(Field::Ctrl, &controls)?;
        }
        if self.held.is_some() || self.is_loaded {
            self.apply_pull()?;
        }
        self.batch.step(1);
        self.steps += 1;
        Ok(())
    }

    fn reset(&mut self) -> Outcome {
        Ok(self.restart()?)
    }

    fn show(&self, stage: &mut Stage, overlays: Overlays) -> Outcome {
        let (batch, worlds) = (&self.batch, self.batch.worlds());
        stage.add_batch(batch, worlds);
        if overlays.contacts {
            stage.mark_batch_contacts(batch, worlds, overlays.size);
        }
        if overlays.joints {
            stage.mark_batch_joints(batch, worlds, overlays.size);
        }
        self.held.iter().for_each(|held| held.leash.mark(stage, overlays.size));
        Ok(())
    }

    fn grab(&mut self, stage: &Stage, eye: Vec3, direction: Vec3) -> Option<Vec3> {
        let pick = stage.pick(eye, direction)?;
        let Origin::Link(Owner::World(world), body) = pick.origin else { return None };
        let on_stage = stage.props.iter().find(|prop| prop.origin == pick.origin)?.pose;
        let plot = on_stage.position - Self::pose(&self.batch, world, body).position;
        let load = load_of(self.batch.model(), body, on_stage)?;
        let leash = Leash::new(on_stage, pick.point, &load, self.timestep() as f32);
        self.held = Some(Held { world, body, plot, leash });
        Some(pick.point)
    }

    fn pull(&mut self, target: Vec3) {
        self.held.iter_mut().for_each(|held| held.leash.target = target);
    }

    fn release(&mut self) {
        self.held = None;
    }

    fn press(&mut self, key: char) -> Outcome {
        if key == 'n' {
            self.is_driven ^= true;
            self.batch.set(Field::Ctrl, &self.rest)?;
        }
        Ok(())
    }

    fn warning(&self) -> Option<String> {
        divergence(self.batch.diverged(), self.batch.worlds())
    }

    fn status(&self) -> String {
        let (worlds, controls) =
            (self.batch.worlds(), if self.is_driven { "random" } else { "at rest" });
        format!("worlds {worlds}   controls {controls} (N)")
    }
}
