//! A small world with one of everything in it, which keeps changing.

use phalanx::animation::{Bone, BonePose, Limb, Ragdoll, RagdollSpec, Skeleton};
use phalanx::glam::{Quat, Vec2, Vec3, vec3};
use phalanx::{
    Aabb, Backend, BodyHandle, BodyKind, Collider, ContactMaterial, ConvexHull, Elasticity,
    Emitter, Field, FluidSettings, HeightInterpolation, Heightfield, JointDrive, JointHandle, Pose,
    RigidBody, RigidJoint, RigidSensor, SensorHandle, Shape, SoftBody, SoftConstraint,
    TriangleMesh, World, WorldSettings,
};
use scenes::snapshots::crane;

/// Bodies are told apart by their user data.
pub const CRATE: u64 = 1;
pub const DOOR: u64 = 2;
pub const PADDLE: u64 = 3;
pub const WEIGHT: u64 = 4;
const VISITOR: u64 = 5;

pub struct Yard {
    pub world: World,
    pub ragdoll: Ragdoll,
    pub sensors: Vec<SensorHandle>,
}

impl Yard {
    pub fn new() -> Self {
        let mut settings = WorldSettings::game();
        (settings.substeps, settings.soft_timestep, settings.sleep_delay) = (2, 0.005, 0.1);
        settings.soft_refinement = 2;
        let mut world = World::new(settings).unwrap();
        add_scenery(&mut world);
        let sensors = add_machines(&mut world);
        add_particles(&mut world);
        world.spawn(&crane(), Pose::new(vec3(0.0, 3.0, 0.0), Quat::IDENTITY)).unwrap();
        Self { ragdoll: add_ragdoll(&mut world), world, sensors }
    }

    pub fn after(steps: usize) -> Self {
        let mut yard = Self::new();
        (0..steps).for_each(|step| drop(yard.play(step)));
        yard
    }

    /// A copy that has been through bytes.
    pub fn resumed(&self, backend: Option<Backend>) -> Self {
        let mut settings = WorldSettings::default();
        settings.backend = backend;
        let mut world = World::new(settings).unwrap();
        let bytes = self.world.snapshot().to_bytes();
        world.restore(&World::read_snapshot(&bytes, &[crane()]).unwrap()).unwrap();
        let ragdoll = Ragdoll::from_bytes(&self.ragdoll.to_bytes()).unwrap();
        Self { world, ragdoll, sensors: self.sensors.clone() }
    }

    /// Takes a step, and then makes changes that are left pending. Returns all that can be seen.
    pub fn play(&mut self, step: usize) -> String {
        let events = Vec::from_iter(self.world.drain_events());
        self.world.step();
        self.world.advance(1e-4).unwrap();
        self.churn(step);
        format!("{events:?} {}", self.describe())
    }

    pub fn describe(&mut self) -> String {
        let world = &self.world;
        let bodies = world.bodies().map(|body| {
            let forces = Vec::from_iter(body.contacts().map(|it| (it.other, it.force + 0.0)));
            let colliders = Vec::from_iter(body.colliders());
            (body.handle(), body.is_sleeping(), body.interpolated_pose(), colliders, forces)
        });
        let joints =
            world.joints().map(|it| (it.handle(), it.position(), it.reaction_force() + 0.0));
        let robots = world.instances().map(|it| (it.handle(), it.get(Field::Sensordata)));
        let sheets = world.soft_bodies().map(|it| (it.handle(), it.interpolated_positions()));
        let readings = self.sensors.iter().map(|&sensor| world.sensor(sensor));
        let mut pose = self.ragdoll.skeleton().rest_pose();
        self.ragdoll.read(world, 1.0, &mut pose).unwrap();
        let lists = (Vec::from_iter(bodies), Vec::from_iter(joints), Vec::from_iter(robots));
        let rest = (Vec::from_iter(sheets), Vec::from_iter(readings), pose);
        format!("{} {} {lists:?} {rest:?}", world.state_hash(), world.time())
    }

    fn churn(&mut self, step: usize) {
        let (world, phase) = (&mut self.world, (step % 10) as f32 / 10.0);
        let mut pose = self.ragdoll.skeleton().rest_pose();
        pose[1].rotation = Quat::from_xyzw(0.2 * phase, 0.0, 0.0, 1.0).normalize();
        self.ragdoll.follow(world, &pose, if step < 30 { 0.5 } else { 0.0 }).unwrap();
        let robot = world.instances().last().unwrap().handle();
        world.instance_mut(robot).unwrap().set_controls(&[phase, -0.3]).unwrap();
        if step % 6 == 3 {
            let place =
                [vec3(0.0, 0.0, 0.6), vec3(2.0, 0.0, 0.5), vec3(4.1, 0.1, 0.7)][step / 6 % 3];
            let visitor = Collider::new(Shape::sphere(0.08)).report_contacts();
            let visitor = RigidBody::dynamic().position(place).collider(visitor).user_data(VISITOR);
            world.add_body(visitor.linear_velocity(Vec3::NEG_Z * 2.0)).unwrap();
        }
        if step % 14 == 13 {
            world.remove_body(find(world, VISITOR)).unwrap();
        }
        let sheet = world.soft_bodies().next().unwrap().handle();
        match step {
            5 => world.joint_mut(hinge(world)).unwrap().set_control(0.7).unwrap(),
            20 => world.soft_body_mut(sheet).unwrap().release(0).unwrap(),
            22 => {
                world.instance_mut(robot).unwrap().set(Field::MocapPos, &[0.0, 1.0, 1.0]).unwrap()
            }
            25 | 50 => {
                world.body_mut(find(world, CRATE)).unwrap().apply_force(Vec3::X * 90.0).unwrap()
            }
            28 => world.instance_mut(robot).unwrap().set(Field::EqActive, &[0.0]).unwrap(),
            33 => world.body_mut(find(world, PADDLE)).unwrap().set_kind(BodyKind::Dynamic).unwrap(),
            36 => {
                world.spawn(&crane(), Pose::new(vec3(2.0, 3.0, 0.0), Quat::IDENTITY)).unwrap();
                world.despawn(robot).unwrap();
            }
            40 => world.remove_body(find(world, WEIGHT)).unwrap(),
            44 => drop(world.add_soft_body(SoftBody::cube(vec3(2.0, 0.0, 0.1), 0.15, 2, 2.0, 1e3))),
            47 => world.remove_body(find(world, DOOR)).unwrap(),
            _ => {}
        }
    }
}

pub fn find(world: &World, tag: u64) -> BodyHandle {
    world.bodies().find(|body| body.user_data() == tag).unwrap().handle()
}

pub fn hinge(world: &World) -> JointHandle {
    world.joints().find(|joint| joint.bodies().1 == find(world, DOOR)).unwrap().handle()
}

fn add_scenery(world: &mut World) {
    let heights = vec![0.0, 0.05, 0.0, 0.1];
    let ground = Heightfield::new(2, 2, Vec2::ONE, heights, HeightInterpolation::Bilinear).unwrap();
    let corners = [vec3(-0.5, -0.5, 0.0), vec3(0.5, -0.5, 0.1), vec3(0.0, 0.5, 0.1)];
    let ramp = TriangleMesh::new(&corners, &[[0, 1, 2]]).unwrap();
    let scenery = RigidBody::fixed()
        .collider(Shape::Plane)
        .collider(Collider::new(Shape::Heightfield(ground)).position(vec3(0.0, -2.0, 0.01)))
        .collider(Collider::new(Shape::Mesh(ramp)).position(vec3(2.0, -2.0, 0.01)))
        .collider(Collider::new(Shape::sphere(0.15)).position(Vec3::Z * 0.45).trigger());
    world.add_body(scenery).unwrap();

    let points = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z, Vec3::splat(0.1)].map(|point| point * 0.2);
    let rock = Shape::Hull(ConvexHull::new(&points).unwrap());
    for x in [0.0, 2.0] {
        let rock = Collider::new(rock.clone()).material(ContactMaterial::new(0.7, 0.3));
        world.add_body(RigidBody::dynamic().position(vec3(x, -2.0, 0.12)).collider(rock)).unwrap();
    }
    let cube = RigidBody::dynamic().collider(Shape::cuboid(Vec3::splat(0.1)));
    let gone = world.add_body(cube.clone()).unwrap();
    world.add_body(cube.clone().position(Vec3::Z * 0.1).user_data(CRATE)).unwrap();
    world.add_body(cube.position(vec3(-2.0, 0.0, 0.1))).unwrap();
    world.remove_body(gone).unwrap();
}

fn add_machines(world: &mut World) -> Vec<SensorHandle> {
    let paddle = RigidBody::kinematic().collider(Shape::capsule(0.05, 0.1)).user_data(PADDLE);
    world.add_body(paddle.position(vec3(-2.5, 0.0, 0.16)).linear_velocity(Vec3::X)).unwrap();
    let door = RigidBody::dynamic().collider(Shape::cylinder(0.1, 0.1)).damping(0.1, 0.2);
    let door = world.add_body(door.position(vec3(-2.0, 2.0, 1.0)).user_data(DOOR)).unwrap();
    let joint = RigidJoint::revolute(vec3(-2.3, 2.0, 1.0), Vec3::Z).limits(-1.0, 0.5);
    let joint = world.add_joint(None, door, joint.drive(JointDrive::position(50.0, 5.0))).unwrap();
    let sensors =
        [RigidSensor::JointPosition(joint), RigidSensor::Accelerometer(door, Pose::IDENTITY)];
    sensors.into_iter().map(|sensor| world.add_sensor(sensor).unwrap()).collect()
}

fn add_particles(world: &mut World) {
    let sheet = SoftBody::cloth(vec3(4.0, 0.0, 0.4), Vec2::splat(0.3), [3, 3], 0.1, f32::INFINITY)
        .elasticity(SoftConstraint::Bend, Elasticity::new(0.1, 0.02))
        .wind(Vec3::Y)
        .self_collision();
    let sheet = world.add_soft_body(sheet.pin([0, 2, 6])).unwrap();
    let weight = RigidBody::dynamic().position(vec3(4.3, 0.3, 0.37)).collider(Shape::sphere(0.02));
    let weight = world.add_body(weight.user_data(WEIGHT)).unwrap();
    world.soft_body_mut(sheet).unwrap().attach(8, weight).unwrap();
    let corners = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z].map(|corner| corner * 0.15);
    let jelly = SoftBody::from_tetrahedra(&corners, &[[0, 1, 2, 3]], 0.2, 300.0)
        .elasticity(SoftConstraint::Volume, Elasticity::new(1e-4, 0.01));
    world.add_soft_body(jelly.position(vec3(1.8, -0.1, 0.25))).unwrap();

    let mut water = FluidSettings::with_spacing(0.1);
    (water.gas_constant, water.most_particles) = (40.0, 30);
    water.tank = Some(Aabb::new(vec3(1.7, -0.2, 0.0), vec3(2.3, 0.2, 1.0)));
    let water = world.add_fluid(water).unwrap();
    let mut water = world.fluid_mut(water).unwrap();
    water.fill(Aabb::new(vec3(1.8, -0.1, 0.0), vec3(2.2, 0.1, 0.1)), Vec3::ZERO).unwrap();
    water.set_emitters(&[Emitter::new(vec3(2.2, 0.0, 0.4), Vec3::NEG_Z * 1.3, 0.06)]).unwrap();
    water.set_drains(&[Aabb::new(vec3(2.18, -0.2, 0.0), vec3(2.3, 0.2, 0.08))]).unwrap();
}

fn add_ragdoll(world: &mut World) -> Ragdoll {
    let turn = Quat::from_xyzw(0.1, 0.2, 0.3, 0.9);
    let bones = [
        Bone::new("hip", None, BonePose::IDENTITY),
        Bone::new("knee", Some(0), BonePose::new(Vec3::X * 0.3, turn, Vec3::ONE)),
    ];
    let skeleton = Skeleton::new(bones).unwrap();
    let limb = |bone: usize| {
        Limb::new(bone, [0.05, 0.25].map(|x| Vec3::X * (x + 0.3 * bone as f32)), 0.05)
    };
    let spec = RagdollSpec::new(&skeleton, vec![limb(0), limb(1)]);
    let placement = Pose::new(vec3(-2.0, -2.0, 0.1), Quat::IDENTITY);
    Ragdoll::new(world, &spec, placement, &skeleton.rest_pose()).unwrap()
}
