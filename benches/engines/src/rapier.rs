//! Scenes in Rapier, with its default solver settings. It runs on the current rayon pool.

use std::f32::consts::TAU;

use phalanx_scenes::glam::{Quat, Vec3};
use phalanx_scenes::{Body, FRICTION, GRAVITY, Pose, Scene, Simulation, SoftBody, Solid, TIMESTEP};
use rapier3d::math::{Rotation, Vector};
use rapier3d::prelude::{
    ColliderBuilder, InteractionGroups, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle,
    SoftBodyBuilder, SoftBodyCellModel, SoftBodyHandle, SphericalJointBuilder, SpringCoefficients,
};

pub struct Rapier {
    world: PhysicsWorld,
    bodies: Vec<RigidBodyHandle>,
    soft_bodies: Vec<SoftBodyHandle>,
}

impl Rapier {
    pub fn new(scene: &Scene, sleeping: bool) -> Self {
        let mut world = PhysicsWorld::new();
        world.gravity = vector(GRAVITY);
        world.integration_parameters.dt = TIMESTEP;
        let groups =
            if scene.has_collisions { InteractionGroups::all() } else { InteractionGroups::none() };
        let add = |body| {
            let collider = collider(body).collision_groups(groups);
            world.insert(rigid_body(body).can_sleep(sleeping), collider).0
        };
        let bodies: Vec<_> = scene.bodies.iter().map(add).collect();
        for joint in &scene.joints {
            let [first, second] = joint.bodies.map(|index| bodies[index]);
            let ball = SphericalJointBuilder::new()
                .local_anchor1(vector(joint.anchors[0]))
                .local_anchor2(vector(joint.anchors[1]))
                .contacts_enabled(false);
            world.insert_impulse_joint(first, second, ball);
        }
        let add = |body| world.insert_soft_body(soft_body(body).can_sleep(sleeping));
        let soft_bodies = scene.soft_bodies.iter().map(add).collect();
        Self { world, bodies, soft_bodies }
    }
}

impl Simulation for Rapier {
    fn step(&mut self) {
        self.world.step();
    }

    fn poses(&self) -> Vec<Pose> {
        let poses = self.bodies.iter().map(|&handle| self.world.bodies[handle].position());
        let converted = poses.map(|pose| Pose {
            position: Vec3::from_array(pose.translation.to_array()),
            rotation: Quat::from_array(pose.rotation.to_array()),
        });
        converted.collect()
    }

    fn particles(&self) -> Vec<Vec3> {
        let bodies = self.soft_bodies.iter().map(|&handle| &self.world.soft_bodies[handle]);
        let positions = bodies.flat_map(|body| body.particle_positions());
        positions.map(|position| Vec3::from_array(position.to_array())).collect()
    }
}

fn rigid_body(body: &Body) -> RigidBodyBuilder {
    let builder = if body.density.is_some() {
        RigidBodyBuilder::dynamic()
    } else {
        RigidBodyBuilder::fixed()
    };
    let rotation = Rotation::from_array(body.pose.rotation.to_array());
    builder.pose(rapier3d::math::Pose::from_parts(vector(body.pose.position), rotation))
}

fn collider(body: &Body) -> ColliderBuilder {
    let builder = match body.solid {
        Solid::Sphere { radius } => ColliderBuilder::ball(radius),
        Solid::Capsule { radius, half_length } => ColliderBuilder::capsule_z(half_length, radius),
        Solid::Cuboid { half_extents: half } => ColliderBuilder::cuboid(half.x, half.y, half.z),
    };
    builder.friction(FRICTION).density(body.density.unwrap_or(0.0))
}

fn soft_body(body: &SoftBody) -> SoftBodyBuilder {
    let edges = body.edges();
    let mut builder = SoftBodyBuilder::new(body.particles().into_iter().map(vector).collect())
        .mass(body.mass)
        .edges(edges.iter().map(|edge| edge.ends).collect())
        .surface(body.triangles())
        .cells(body.tetrahedra())
        .cell_model(SoftBodyCellModel::Volume)
        .softness(SpringCoefficients::joint_defaults())
        .self_contacts(false)
        .particle_radius(body.thickness)
        // The template's shape is replaced by the body's surface.
        .surface_collider(ColliderBuilder::ball(body.thickness).friction(FRICTION));
    let compliant = (0..).zip(edges).filter(|(_, edge)| edge.compliance > 0.0);
    builder.edge_softness =
        compliant.map(|(index, edge)| (index, spring(body, edge.compliance))).collect();
    builder
}

/// Rapier takes the frequency at which an edge's two particles would swing: ω² = 2 / (m compliance).
fn spring(body: &SoftBody, compliance: f32) -> SpringCoefficients<f32> {
    SpringCoefficients::new((2.0 / (body.particle_mass() * compliance)).sqrt() / TAU, 0.0)
}

/// Rapier may be on another version of glam.
fn vector(value: Vec3) -> Vector {
    Vector::from_array(value.to_array())
}
