//! One large scene. A body, a joint or a spawned model is named by a number that is never zero.

use std::collections::VecDeque;
use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

use phalanx::glam::Vec3;
use phalanx::{
    BodyHandle, BodyKind, BodyMut, Collider, ContactMaterial, InstanceHandle, JointDrive,
    JointHandle, Pose, QueryFilter, Ray, RigidBody, RigidJoint, World, WorldSettings,
};
use rayon::ThreadPool;

use crate::boundary::{
    Outcome, PhalanxStatus, array, buffer, copy_out, field_named, given, guard, pool, text,
};
use crate::{PhalanxModel, PhalanxPose, PhalanxShape};

/// Rigid bodies, joints, soft bodies and fluids that come and go.
pub struct PhalanxWorld {
    pub(crate) world: World,
    /// The engine gives up all its events at once, and C takes them one by one.
    pub(crate) events: VecDeque<(&'static CStr, u64)>,
    pool: ThreadPool,
}

/// In the world's axes.
#[repr(C)]
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub struct PhalanxVector {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

/// Where a body is, and how it moves.
#[repr(C)]
pub struct PhalanxBodyState {
    /// Of its own frame.
    pub pose: PhalanxPose,
    /// Of its centre of mass.
    pub velocity: PhalanxVector,
    /// In rad/s.
    pub angular_velocity: PhalanxVector,
}

/// One of a body's shapes.
#[repr(C)]
pub struct PhalanxCollider {
    /// It must not be null.
    pub shape: *const PhalanxShape,
    /// In the body's frame.
    pub pose: PhalanxPose,
    /// In kg/m³.
    pub density: f32,
    /// Coulomb's coefficient.
    pub friction: f32,
    /// From 0 to 1.
    pub restitution: f32,
}

/// What a ray met.
#[repr(C)]
pub struct PhalanxHit {
    /// Zero if it met nothing. The rest is then zero too.
    pub body: u64,
    /// In metres.
    pub distance: f32,
    /// Out of the body.
    pub normal: PhalanxVector,
}

impl From<PhalanxVector> for Vec3 {
    fn from(PhalanxVector { x, y, z }: PhalanxVector) -> Self {
        Self::new(x, y, z)
    }
}

impl From<Vec3> for PhalanxVector {
    fn from(Vec3 { x, y, z }: Vec3) -> Self {
        Self { x, y, z }
    }
}

pub(crate) fn scene(world: Option<&mut PhalanxWorld>) -> Outcome<&mut World> {
    Ok(&mut given(world, "world")?.world)
}

fn body_of(world: Option<&mut PhalanxWorld>, body: u64) -> Outcome<BodyMut<'_>> {
    Ok(scene(world)?.body_mut(BodyHandle::from_bits(body))?)
}

/// Makes an empty world. A game takes a `timestep` of 1/60 s and 4 `substeps`; a spawned model needs
/// substeps of about 0.5 ms. Zero `threads` is one for each core.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_world_new(
    timestep: f32,
    substeps: u32,
    gravity: PhalanxVector,
    threads: usize,
    out: Option<&mut MaybeUninit<Box<PhalanxWorld>>>,
) -> PhalanxStatus {
    guard(|| {
        let mut settings = WorldSettings::game();
        (settings.timestep, settings.substeps, settings.gravity) =
            (timestep, substeps, gravity.into());
        given(out, "out")?.write(Box::new(PhalanxWorld {
            world: World::new(settings)?,
            events: VecDeque::new(),
            pool: pool(threads)?,
        }));
        Ok(())
    })
}

/// Frees a world, which may be null.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_world_free(world: Option<Box<PhalanxWorld>>) {
    drop(world);
}

/// Advances a world.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_world_step(
    world: Option<&mut PhalanxWorld>,
    steps: usize,
) -> PhalanxStatus {
    guard(|| {
        let PhalanxWorld { world, pool, .. } = given(world, "world")?;
        pool.install(|| (0..steps).for_each(|_| world.step()));
        Ok(())
    })
}

/// Adds a "dynamic", "kinematic" or "static" body at rest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_world_add_body(
    world: Option<&mut PhalanxWorld>,
    kind: *const c_char,
    pose: Option<&PhalanxPose>,
    colliders: *const PhalanxCollider,
    length: usize,
    out: Option<&mut MaybeUninit<u64>>,
) -> PhalanxStatus {
    guard(|| {
        // SAFETY: the header requires this of the caller.
        let (kind, colliders) =
            unsafe { (text(kind, "kind")?, array(colliders, length, "colliders")?) };
        let Pose { position, rotation } = given(pose, "pose")?.into();
        let mut body = RigidBody::new(match kind {
            "dynamic" => BodyKind::Dynamic,
            "kinematic" => BodyKind::Kinematic,
            "static" => BodyKind::Static,
            _ => return Err(format!("no kind of body is named {kind:?}").into()),
        });
        for &PhalanxCollider { shape, ref pose, density, friction, restitution } in colliders {
            // SAFETY: the header requires this of the caller.
            let (shape, pose) =
                (given(unsafe { shape.as_ref() }, "a collider's shape")?, Pose::from(pose));
            let collider =
                Collider::new(shape.0.clone()).position(pose.position).rotation(pose.rotation);
            body = body.collider(
                collider.density(density).material(ContactMaterial::new(friction, restitution)),
            );
        }
        given(out, "out")?
            .write(scene(world)?.add_body(body.position(position).rotation(rotation))?.to_bits());
        Ok(())
    })
}

/// Removes a body with its joints.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_world_remove_body(
    world: Option<&mut PhalanxWorld>,
    body: u64,
) -> PhalanxStatus {
    guard(|| Ok(scene(world)?.remove_body(BodyHandle::from_bits(body))?))
}

/// Writes the state of each of `length` bodies.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_world_get_bodies(
    world: Option<&PhalanxWorld>,
    bodies: *const u64,
    out: *mut MaybeUninit<PhalanxBodyState>,
    length: usize,
) -> PhalanxStatus {
    guard(|| {
        // SAFETY: the header requires this of the caller.
        let (bodies, out) =
            unsafe { (array(bodies, length, "bodies")?, buffer(out, length, "out")?) };
        let world = &given(world, "world")?.world;
        let bodies = bodies.iter().map(|&body| world.body(BodyHandle::from_bits(body)));
        for (body, out) in bodies.collect::<Result<Vec<_>, _>>()?.into_iter().zip(out) {
            let (velocity, angular_velocity) =
                (body.linear_velocity().into(), body.angular_velocity().into());
            out.write(PhalanxBodyState { pose: body.pose().into(), velocity, angular_velocity });
        }
        Ok(())
    })
}

/// Moves a body at once.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_world_set_pose(
    world: Option<&mut PhalanxWorld>,
    body: u64,
    pose: Option<&PhalanxPose>,
) -> PhalanxStatus {
    guard(|| Ok(body_of(world, body)?.set_pose(given(pose, "pose")?.into())?))
}

/// Sets the velocity of a body's centre of mass, and its spin.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_world_set_velocity(
    world: Option<&mut PhalanxWorld>,
    body: u64,
    linear: PhalanxVector,
    angular: PhalanxVector,
) -> PhalanxStatus {
    guard(|| Ok(body_of(world, body)?.set_velocity(linear.into(), angular.into())?))
}

/// Pushes a body at a point of the world, during the next step.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_world_apply_force(
    world: Option<&mut PhalanxWorld>,
    body: u64,
    force: PhalanxVector,
    point: PhalanxVector,
) -> PhalanxStatus {
    guard(|| Ok(body_of(world, body)?.apply_force_at(force.into(), point.into())?))
}

/// Strikes a body at a point of the world.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_world_apply_impulse(
    world: Option<&mut PhalanxWorld>,
    body: u64,
    impulse: PhalanxVector,
    point: PhalanxVector,
) -> PhalanxStatus {
    guard(|| Ok(body_of(world, body)?.apply_impulse_at(impulse.into(), point.into())?))
}

/// Joins two bodies as they stand by a "fixed", "revolute", "prismatic" or "ball" joint. A `first` of zero
/// is the world itself. `limits` is null or two bounds. `drive` is null, or kp and kv: the control is then
/// a position, or a speed if kp is zero, or a force if both are.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_world_add_joint(
    world: Option<&mut PhalanxWorld>,
    kind: *const c_char,
    first: u64,
    second: u64,
    anchor: PhalanxVector,
    axis: PhalanxVector,
    limits: *const f32,
    drive: *const f32,
    out: Option<&mut MaybeUninit<u64>>,
) -> PhalanxStatus {
    guard(|| {
        // SAFETY: the header requires this of the caller.
        let (kind, limits, drive) = unsafe {
            (
                text(kind, "kind")?,
                limits.cast::<[f32; 2]>().as_ref(),
                drive.cast::<[f32; 2]>().as_ref(),
            )
        };
        let mut joint = match kind {
            "fixed" => RigidJoint::fixed(),
            "revolute" => RigidJoint::revolute(anchor.into(), axis.into()),
            "prismatic" => RigidJoint::prismatic(axis.into()),
            "ball" => RigidJoint::ball(anchor.into()),
            _ => return Err(format!("no kind of joint is named {kind:?}").into()),
        };
        joint = limits.map_or(joint, |&[low, high]| joint.limits(low, high));
        joint = drive.map_or(joint, |&[kp, kv]| joint.drive(JointDrive::with_gains(kp, kv)));
        let first = (first != 0).then(|| BodyHandle::from_bits(first));
        given(out, "out")?
            .write(scene(world)?.add_joint(first, BodyHandle::from_bits(second), joint)?.to_bits());
        Ok(())
    })
}

/// Removes a joint.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_world_remove_joint(
    world: Option<&mut PhalanxWorld>,
    joint: u64,
) -> PhalanxStatus {
    guard(|| Ok(scene(world)?.remove_joint(JointHandle::from_bits(joint))?))
}

/// Sets the control of a joint's drive, which holds until it is set again.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_world_set_control(
    world: Option<&mut PhalanxWorld>,
    joint: u64,
    control: f32,
) -> PhalanxStatus {
    guard(|| Ok(scene(world)?.joint_mut(JointHandle::from_bits(joint))?.set_control(control)?))
}

/// A revolute or prismatic joint's position and speed.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_world_get_joint(
    world: Option<&PhalanxWorld>,
    joint: u64,
    position: Option<&mut MaybeUninit<f32>>,
    speed: Option<&mut MaybeUninit<f32>>,
) -> PhalanxStatus {
    guard(|| {
        let (position, speed) = (given(position, "position")?, given(speed, "speed")?);
        let joint = given(world, "world")?.world.joint(JointHandle::from_bits(joint))?;
        position.write(joint.position());
        speed.write(joint.velocity());
        Ok(())
    })
}

/// The first body that a ray meets.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_world_cast_ray(
    world: Option<&PhalanxWorld>,
    origin: PhalanxVector,
    direction: PhalanxVector,
    out: Option<&mut MaybeUninit<PhalanxHit>>,
) -> PhalanxStatus {
    guard(|| {
        let hit = given(world, "world")?
            .world
            .cast_ray(Ray::new(origin.into(), direction.into()), QueryFilter::default())?;
        let (body, distance, normal) =
            hit.map(|hit| (hit.body.to_bits(), hit.distance, hit.normal)).unwrap_or_default();
        given(out, "out")?.write(PhalanxHit { body, distance, normal: normal.into() });
        Ok(())
    })
}

/// Adds a model, with its own world's frame at `pose`.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_world_spawn(
    world: Option<&mut PhalanxWorld>,
    model: Option<&PhalanxModel>,
    pose: Option<&PhalanxPose>,
    out: Option<&mut MaybeUninit<u64>>,
) -> PhalanxStatus {
    guard(|| {
        given(out, "out")?.write(
            scene(world)?.spawn(&given(model, "model")?.0, given(pose, "pose")?.into())?.to_bits(),
        );
        Ok(())
    })
}

/// Removes a spawned model with its bodies.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_world_despawn(
    world: Option<&mut PhalanxWorld>,
    instance: u64,
) -> PhalanxStatus {
    guard(|| Ok(scene(world)?.despawn(InstanceHandle::from_bits(instance))?))
}

/// Writes any field of a spawned model.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_world_get_field(
    world: Option<&PhalanxWorld>,
    instance: u64,
    field: *const c_char,
    out: *mut f32,
    length: usize,
) -> PhalanxStatus {
    guard(|| {
        // SAFETY: the header requires this of the caller.
        let (field, out) = unsafe { (field_named(field)?, buffer(out, length, "out")?) };
        let values =
            given(world, "world")?.world.instance(InstanceHandle::from_bits(instance))?.get(field);
        copy_out(out, &values, field)
    })
}

/// Sets a spawned model's "qpos", "qvel", "ctrl", "act", "mocap_pos", "mocap_quat" or "eq_active".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_world_set_field(
    world: Option<&mut PhalanxWorld>,
    instance: u64,
    field: *const c_char,
    values: *const f32,
    length: usize,
) -> PhalanxStatus {
    guard(|| {
        // SAFETY: the header requires this of the caller.
        let (field, values) = unsafe { (field_named(field)?, array(values, length, "values")?) };
        Ok(scene(world)?.instance_mut(InstanceHandle::from_bits(instance))?.set(field, values)?)
    })
}
