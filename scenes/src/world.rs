//! Scenes in Phalanx's own `World`.

use glam::{Quat, Vec3};
use phalanx::{
    BodyHandle, Collider, CollisionGroups, ContactMaterial, RigidBody, RigidJoint, Shape, World,
    WorldError, WorldSettings,
};

use crate::{Body, FRICTION, GRAVITY, Pose, Scene, Simulation, Solid, TIMESTEP};

/// A world that holds a scene.
#[derive(Debug)]
pub struct SceneWorld {
    /// The world.
    pub world: World,
    /// A handle for each of [`Scene::bodies`].
    pub bodies: Vec<BodyHandle>,
}

impl SceneWorld {
    /// What the scenes are measured with: the `game` preset, with sleeping off.
    pub fn settings() -> WorldSettings {
        let mut settings = WorldSettings::game();
        (settings.timestep, settings.gravity, settings.sleeping) = (TIMESTEP, GRAVITY, false);
        settings
    }

    /// Builds the scene in a new world.
    ///
    /// # Errors
    ///
    /// If the world refuses the settings or a part of the scene.
    pub fn new(scene: &Scene, settings: WorldSettings) -> Result<Self, WorldError> {
        let mut world = World::new(settings)?;
        let groups =
            if scene.has_collisions { CollisionGroups::ALL } else { CollisionGroups::NONE };
        let added = scene.bodies.iter().map(|body| world.add_body(rigid_body(body, groups)));
        let bodies = added.collect::<Result<Vec<_>, _>>()?;
        for joint in &scene.joints {
            let [first, second] = joint.anchors.map(|at| phalanx::Pose::new(at, Quat::IDENTITY));
            let ball = RigidJoint::ball(Vec3::ZERO).local_frames(first, second);
            world.add_joint(bodies[joint.bodies[0]], bodies[joint.bodies[1]], ball)?;
        }
        Ok(Self { world, bodies })
    }
}

impl Simulation for SceneWorld {
    fn step(&mut self) {
        self.world.step();
    }

    fn poses(&self) -> Vec<Pose> {
        let pose = |&handle: &BodyHandle| {
            let pose = self.world.body(handle).expect("the scene's bodies are kept").pose();
            Pose { position: pose.position, rotation: pose.rotation }
        };
        self.bodies.iter().map(pose).collect()
    }
}

fn rigid_body(body: &Body, groups: CollisionGroups) -> RigidBody {
    let shape = match body.solid {
        Solid::Sphere { radius } => Shape::sphere(radius),
        Solid::Capsule { radius, half_length } => Shape::capsule(radius, half_length),
        Solid::Cuboid { half_extents } => Shape::cuboid(half_extents),
    };
    let collider =
        Collider::new(shape).material(ContactMaterial::new(FRICTION, 0.0)).groups(groups);
    let unplaced = match body.density {
        Some(density) => RigidBody::dynamic().collider(collider.density(density)),
        None => RigidBody::fixed().collider(collider),
    };
    unplaced.position(body.pose.position).rotation(body.pose.rotation)
}
