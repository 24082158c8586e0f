//! Changes to spawned models and to a ragdoll.

use phalanx::animation::{Character, Ragdoll, RagdollSpec, Y_UP};
use phalanx::glam::Quat;
use phalanx::{Field, JointHandle, Model, Pose, World};

use super::{Churn, Outcome};

pub struct Figures {
    models: Vec<Model>,
    spec: RagdollSpec,
    ragdoll: Option<Ragdoll>,
}

impl Figures {
    pub fn load() -> Self {
        let character = Character::from_file(scenes::root().join("assets/character.glb")).unwrap();
        let spec = RagdollSpec::from_character(&character).unwrap();
        Self { models: scenes::bundled_models(), spec, ragdoll: None }
    }

    pub fn has_ragdoll_with(&self, joint: JointHandle) -> bool {
        self.ragdoll.iter().flat_map(Ragdoll::joints).any(|(_, own)| own == joint)
    }

    /// Whether there was one.
    pub fn remove_ragdoll(&mut self, world: &mut World) -> bool {
        self.ragdoll.take().map(|ragdoll| ragdoll.remove(world)).is_some()
    }
}

impl Churn {
    pub(super) fn spawn(&mut self) -> Outcome {
        if self.instances.is_full() {
            return Ok(false);
        }
        let model = &self.figures.models[self.dice.below(self.figures.models.len())];
        // Its floor lies on the pen's.
        let heading = Quat::from_rotation_z(self.dice.between(-3.0, 3.0));
        let pose = Pose::new(self.dice.place().with_z(0.0), heading);
        Ok(self.instances.admit(self.world.spawn(model, pose)?))
    }

    pub(super) fn despawn(&mut self) -> Outcome {
        let Some(instance) = self.instances.pick(&mut self.dice) else { return Ok(false) };
        self.world.despawn(instance).map(|()| true)
    }

    pub(super) fn change_instance(&mut self) -> Outcome {
        let dice = &mut self.dice;
        let Some(handle) = self.instances.pick(dice) else { return Ok(false) };
        let instance = self.world.instance(handle)?;
        let model = instance.model().clone();
        let limb = model.body_ids().nth(dice.below(model.bodies().len()));
        let limb = limb.and_then(|limb| instance.body(limb));
        let mut draw = |count| Vec::from_iter((0..count).map(|_| dice.between(-1.0, 1.0)));
        let (controls, velocities) = (draw(model.actuators().len()), draw(model.dof_count()));
        let mut instance = self.world.instance_mut(handle)?;
        match (dice.below(10), limb) {
            (0, _) => instance.set_state(model.reference_positions(), &velocities)?,
            (1, _) => instance.set(Field::Qvel, &velocities)?,
            (2, Some((body, _))) => self.world.remove_body(body)?,
            _ => instance.set_controls(&controls)?,
        }
        Ok(true)
    }

    pub(super) fn toggle_ragdoll(&mut self) -> Outcome {
        if self.figures.remove_ragdoll(&mut self.world) {
            return Ok(true);
        }
        // It is as dear to step as all the rest, so it is away most of the time.
        if self.dice.one_in(3) {
            let (spec, placement) = (&self.figures.spec, Pose::new(self.dice.place(), Y_UP));
            let ragdoll =
                Ragdoll::new(&mut self.world, spec, placement, &spec.skeleton.rest_pose());
            self.figures.ragdoll = Some(ragdoll.unwrap());
        }
        Ok(self.figures.ragdoll.is_some())
    }

    pub(super) fn pose_ragdoll(&mut self) -> Outcome {
        let (world, dice) = (&mut self.world, &mut self.dice);
        let Some(ragdoll) = &mut self.figures.ragdoll else { return Ok(false) };
        let mut pose = ragdoll.skeleton().rest_pose();
        match dice.below(4) {
            0 => ragdoll.follow(world, &pose, dice.between(0.0, 1.0)),
            1 => ragdoll.carry(world, Pose::new(dice.place(), Y_UP), &pose, 2.0),
            2 => ragdoll.release(world),
            _ => ragdoll.read(world, 1.0, &mut pose),
        }
        .unwrap();
        assert!(pose.iter().all(|bone| bone.translation.is_finite() && bone.rotation.is_finite()));
        Ok(true)
    }
}
