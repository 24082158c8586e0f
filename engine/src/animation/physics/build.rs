//! A ragdoll's bodies and joints.

use glam::{DVec3, Vec3};
use phalanx_simd::collide::{Capsule, capsule_capsule};

use super::link::Link;
use super::{Limb, RagdollSpec};
use crate::animation::error::Result;
use crate::model::Inertial;
use crate::pose::{Pose, PrecisePose};
use crate::shape::Shape;
use crate::world::{BodyHandle, Collider, JointDrive, JointHandle, RigidBody, RigidJoint, World};

/// The weight that torques are measured by, whatever the world's gravity.
const EARTH_GRAVITY: f32 = 9.81;

/// How fast a motor closes an error, in rad/s. It is critically damped.
pub(super) const FREQUENCY: f32 = 60.0;

/// At full strength, a motor could hold this many of its branches level.
const STRONGEST: f32 = 25.0;

/// Limbs whose gap at rest is under this share of their radii never collide. They would fight the limits.
const CLEARANCE: f32 = 0.1;

/// Joints are solved in turn, so a limit on a light, thin limb gives way under a heavy one. Each limb
/// therefore has at least this share of the largest's mass, and a radius of gyration of at least this
/// share of the cube root of the largest's volume. Without them, a wrist that is lain on can bend a radian
/// past its limit.
const LEAST_MASS: f64 = 0.15;
const LEAST_GYRATION: f64 = 0.5;

/// In 1/s. Capsules have no rolling friction, and would rock for a long time.
const SPIN_DAMPING: f32 = 0.5;

/// A limb's socket, and what it has to move.
#[derive(Clone, Copy, Debug)]
pub(super) struct Muscle {
    pub joint: JointHandle,
    /// Of the limb and all that hang from it, about the joint.
    pub inertia: f32,
    /// The torque that would hold those level.
    pub burden: f32,
    /// What it was last asked for.
    pub target: Vec3,
}

impl Muscle {
    /// Strength limits the torque, and with none a stiff damper under that limit is dry friction.
    pub fn drive(&self, strength: f32, friction: f32) -> JointDrive {
        let stiffness = if strength > 0.0 { self.inertia * FREQUENCY * FREQUENCY } else { 0.0 };
        let most = self.burden * (friction + STRONGEST * strength * strength);
        JointDrive::position(stiffness, 2.0 * self.inertia * FREQUENCY).force_range(-most, most)
    }
}

/// Each link's body, at the origin.
pub(super) fn bodies(spec: &RagdollSpec, links: &[Link]) -> Vec<RigidBody> {
    let capsules = Vec::from_iter(links.iter().map(|link| capsule(spec, link)));
    // Its volume, and the squares of its radii of gyration.
    let measure = |shape: &Shape| {
        let solid = shape.mass_properties(1.0);
        solid.map_or((0.0, DVec3::ZERO), |own| (own.mass, own.inertia.diagonal() / own.mass))
    };
    let largest = capsules.iter().map(|(shape, _)| measure(shape).0).fold(0.0, f64::max);
    let least = DVec3::splat(LEAST_GYRATION * libm::cbrt(largest));
    let body = |(shape, frame): (Shape, Pose)| {
        let (volume, gyration) = measure(&shape);
        let mass = spec.density * volume.max(LEAST_MASS * largest) as f32;
        let moments = gyration.max(least * least).as_vec3() * mass;
        let collider = Collider::new(shape).position(frame.position).rotation(frame.rotation);
        RigidBody::dynamic()
            .collider(collider.material(spec.material).groups(spec.groups))
            .inertial(Inertial { mass, frame, moments })
            .damping(0.0, SPIN_DAMPING)
    };
    capsules.into_iter().map(body).collect()
}

fn capsule(spec: &RagdollSpec, link: &Link) -> (Shape, Pose) {
    let Limb { ends, radius, .. } = spec.limbs[link.limb];
    let [start, end] = ends.map(|end| (end - link.origin).as_dvec3() * f64::from(spec.scale));
    let shape = Shape::capsule(radius * spec.scale, (start.distance(end) / 2.0) as f32);
    (shape, PrecisePose::between(start, end).rounded())
}

/// Joins each link but the root to its parent.
pub(super) fn join(
    world: &mut World,
    spec: &RagdollSpec,
    links: &[Link],
    bodies: &[BodyHandle],
) -> Result<Vec<Muscle>> {
    let mut loads = vec![(0.0, 0.0); links.len()];
    for (index, link) in links.iter().enumerate() {
        let (mass, Limb { ends, radius, .. }) =
            (world.body(bodies[index])?.mass(), spec.limbs[link.limb]);
        let spread = 0.4 * radius * radius + ends[0].distance_squared(ends[1]) / 12.0;
        for above in std::iter::successors(Some(index), |&at| (at > 0).then_some(links[at].parent))
        {
            let square = ends[0].midpoint(ends[1]).distance_squared(links[above].origin) + spread;
            let arm = square.sqrt() * spec.scale;
            loads[above].0 += mass * arm * arm;
            loads[above].1 += mass * arm * EARTH_GRAVITY;
        }
    }

    let mut muscles = Vec::new();
    for (index, link) in links.iter().enumerate().skip(1) {
        let limb = &spec.limbs[link.limb];
        let anchor = link.anchor(links, spec.scale);
        let socket = RigidJoint::socket(Vec3::ZERO, Vec3::Z, Vec3::X, limb.limits)
            .local_frames(Pose::new(anchor, link.frame), Pose::new(Vec3::ZERO, link.frame));
        let joint = world.add_joint(bodies[link.parent], bodies[index], socket)?;
        let (inertia, burden) = loads[index];
        let muscle = Muscle { joint, inertia, burden, target: Vec3::ZERO };
        world.joint_mut(joint)?.set_drive(muscle.drive(0.0, spec.joint_friction))?;
        muscles.push(muscle);
        for other in (0..index).filter(|&other| other != link.parent) {
            if are_close(limb, &spec.limbs[links[other].limb]) {
                world.add_joint(bodies[other], bodies[index], RigidJoint::free())?;
            }
        }
    }
    Ok(muscles)
}

fn are_close(one: &Limb, other: &Limb) -> bool {
    let [first, second] = [one, other].map(|&Limb { ends: [start, end], radius, .. }| {
        let (axis, length) = phalanx_simd::Vec3::from(end - start).direction_or(Vec3::Z.into());
        Capsule { center: start.midpoint(end).into(), axis, half_length: length / 2.0, radius }
    });
    let clearance = CLEARANCE * (one.radius + other.radius);
    capsule_capsule(first, second).iter().any(|contact| contact.distance < clearance)
}
