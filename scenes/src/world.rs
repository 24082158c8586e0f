//! Scenes in Phalanx's own `World`.

use glam::{Quat, Vec3};
use phalanx::{
    Aabb, BodyHandle, Collider, CollisionGroups, ContactMaterial, Elasticity, Event, FluidSettings,
    Model, RigidBody, RigidJoint, Shape, SoftConstraint, World, WorldError, WorldSettings,
};

use crate::{
    Body, Cast, FRICTION, Fluid, Form, GRAVITY, Pose, Region, Scene, Simulation, SoftBody, Solid,
    TIMESTEP,
};

/// A world that holds a scene.
#[derive(Debug)]
pub struct SceneWorld {
    /// The world.
    pub world: World,
    /// A handle for each of [`Scene::bodies`].
    pub bodies: Vec<BodyHandle>,
    /// Its figures, if it has any.
    pub cast: Option<Cast>,
    /// How often [`Simulation::step`] has seen a rigid body, a soft body or a fluid diverge.
    pub diverged: usize,
}

impl SceneWorld {
    /// What the scenes are measured with: the `game` preset, with sleeping off.
    pub fn settings() -> WorldSettings {
        let mut settings = WorldSettings::game();
        (settings.timestep, settings.gravity, settings.sleeping) = (TIMESTEP, GRAVITY, false);
        settings
    }

    /// A hash of the world's state, and of the figures' palettes.
    pub fn state_hash(&self) -> u64 {
        let world = self.world.state_hash();
        let palettes = self.cast.as_ref().map(|cast| bytemuck::cast_slice(&cast.palettes));
        palettes.map_or(world, |bytes| xxhash_rust::xxh3::xxh3_64_with_seed(bytes, world))
    }

    /// Builds the scene in a new world.
    ///
    /// # Errors
    ///
    /// If the world refuses the settings or a part of the scene.
    ///
    /// # Panics
    ///
    /// If a robot's MJCF or a figure is not valid.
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
        for robot in &scene.robots {
            let model = Model::from_xml(robot.mjcf).expect("a scene's models are valid");
            world.spawn(&model, phalanx::Pose::new(robot.position, Quat::IDENTITY))?;
        }
        for body in &scene.soft_bodies {
            world.add_soft_body(soft_body(body))?;
        }
        scene.fluid.iter().try_for_each(|fluid| pour(fluid, &mut world))?;
        let cast = (!scene.figures.is_empty()).then(|| Cast::new(&scene.figures, &mut world));
        let cast = cast.transpose().expect("a scene's figures are valid");
        Ok(Self { world, bodies, cast, diverged: 0 })
    }
}

impl Simulation for SceneWorld {
    fn step(&mut self) {
        self.world.step();
        if let Some(cast) = &mut self.cast {
            cast.update(&self.world).expect("the scene's ragdolls are kept");
        }
        let is_divergence = |event: &Event| {
            matches!(
                event,
                Event::Diverged(_) | Event::SoftBodyDiverged(_) | Event::FluidDiverged(_)
            )
        };
        self.diverged += self.world.drain_events().filter(is_divergence).count();
    }

    fn poses(&self) -> Vec<Pose> {
        let pose = |&handle: &BodyHandle| {
            let pose = self.world.body(handle).expect("the scene's bodies are kept").pose();
            Pose { position: pose.position, rotation: pose.rotation }
        };
        self.bodies.iter().map(pose).collect()
    }

    fn particles(&self) -> Vec<Vec3> {
        let soft = self.world.soft_bodies().flat_map(|body| body.positions());
        let fluid = self.world.fluids().flat_map(|fluid| fluid.particles());
        soft.chain(fluid.map(|particle| particle.position)).collect()
    }

    fn vertices(&self) -> Vec<Vec3> {
        self.cast.iter().flat_map(|cast| &cast.vertices).map(|&[position, _]| position).collect()
    }

    fn limit_excess(&self) -> f32 {
        self.cast.as_ref().map_or(0.0, |cast| cast.limit_excess(&self.world))
    }

    /// The kernel is poly6, but these count the walls, as the peers' do.
    fn own_densities(&self) -> Option<Vec<f32>> {
        let fluid = self.world.fluids().next()?;
        let (particles, rest) = (fluid.particles(), fluid.settings().rest_density);
        Some(particles.iter().map(|particle| particle.density / rest).collect())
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

fn soft_body(body: &SoftBody) -> phalanx::SoftBody {
    let (mass, stiffness) = (body.mass, body.compliance.recip());
    let formed = match body.form {
        Form::Sheet { corner, size, resolution, shear_compliance, bend_compliance, is_pinned } => {
            let [across, along] = resolution;
            let corners = [0, across - 1, across * (along - 1), across * along - 1];
            phalanx::SoftBody::cloth(corner, size, resolution, mass, stiffness)
                .elasticity(SoftConstraint::Shear, Elasticity::new(shear_compliance, 0.0))
                .elasticity(SoftConstraint::Bend, Elasticity::new(bend_compliance, 0.0))
                .pin(corners.into_iter().filter(|_| is_pinned))
        }
        Form::Cube { center, size, resolution } => {
            phalanx::SoftBody::cube(center, size, resolution, mass, stiffness)
        }
    };
    formed.thickness(body.thickness).friction(FRICTION)
}

fn pour(fluid: &Fluid, world: &mut World) -> Result<(), WorldError> {
    let bounds = |region: Region| Aabb::new(region.min, region.max);
    let mut settings = FluidSettings::default();
    (settings.rest_density, settings.tank) = (fluid.density, Some(bounds(fluid.tank)));
    let handle = world.add_fluid(settings.spaced(fluid.spacing))?;
    for &block in &fluid.blocks {
        world.fluid_mut(handle)?.fill(bounds(block), Vec3::ZERO)?;
    }
    Ok(())
}
