//! Sensors on a world's bodies and joints.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use phalanx::{BodyHandle, JointHandle, Pose, RigidSensor, SensorHandle};

use super::scene;
use crate::boundary::{PhalanxStatus, buffer, copy_out, given, guard, text};
use crate::{PhalanxPose, PhalanxWorld};

/// Adds a sensor, and takes its first reading. `site` is a frame in the body's own, or null for that itself.
/// A joint's sensor has none.
///
/// | `kind`          | `target` | Its values                                                   |
/// |-----------------|----------|--------------------------------------------------------------|
/// | "jointpos"      | A joint  | Its position                                                 |
/// | "jointvel"      | A joint  | Its velocity                                                 |
/// | "accelerometer" | A body   | Three: the site's acceleration less gravity, in its own axes |
/// | "gyro"          | A body   | Three: the site's angular velocity, in its own axes          |
/// | "framepos"      | A body   | Three: where the site is                                     |
/// | "framequat"     | A body   | Four: how the site is turned                                 |
/// | "framelinvel"   | A body   | Three: the site's velocity, in the world's axes              |
/// | "frameangvel"   | A body   | Three: its angular velocity, in the world's axes             |
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_world_add_sensor(
    world: Option<&mut PhalanxWorld>,
    kind: *const c_char,
    target: u64,
    site: Option<&PhalanxPose>,
    out: Option<&mut MaybeUninit<u64>>,
) -> PhalanxStatus {
    guard(|| {
        let (body, joint) = (BodyHandle::from_bits(target), JointHandle::from_bits(target));
        let frame = site.map_or(Pose::IDENTITY, Pose::from);
        // SAFETY: the header requires this of the caller.
        let sensor = match unsafe { text(kind, "kind") }? {
            kind @ ("jointpos" | "jointvel") if site.is_some() => {
                return Err(format!("a {kind} sensor has no site").into());
            }
            "jointpos" => RigidSensor::JointPosition(joint),
            "jointvel" => RigidSensor::JointVelocity(joint),
            "accelerometer" => RigidSensor::Accelerometer(body, frame),
            "gyro" => RigidSensor::Gyro(body, frame),
            "framepos" => RigidSensor::FramePosition(body, frame),
            "framequat" => RigidSensor::FrameRotation(body, frame),
            "framelinvel" => RigidSensor::FrameLinearVelocity(body, frame),
            "frameangvel" => RigidSensor::FrameAngularVelocity(body, frame),
            other => return Err(format!("no kind of sensor is named {other:?}").into()),
        };
        given(out, "out")?.write(scene(world)?.add_sensor(sensor)?.to_bits());
        Ok(())
    })
}

/// Writes what a sensor read at the end of the last step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phalanx_world_get_sensor(
    world: Option<&PhalanxWorld>,
    sensor: u64,
    out: *mut f32,
    length: usize,
) -> PhalanxStatus {
    guard(|| {
        // SAFETY: the header requires this of the caller.
        let out = unsafe { buffer(out, length, "out") }?;
        let values = given(world, "world")?.world.sensor(SensorHandle::from_bits(sensor))?;
        copy_out(out, values, "the sensor")
    })
}

/// Removes a sensor. One whose body or joint is removed goes by itself, in the next step.
#[unsafe(no_mangle)]
pub extern "C" fn phalanx_world_remove_sensor(
    world: Option<&mut PhalanxWorld>,
    sensor: u64,
) -> PhalanxStatus {
    guard(|| Ok(scene(world)?.remove_sensor(SensorHandle::from_bits(sensor))?))
}
