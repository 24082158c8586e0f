//! A world's sensors, under the names that MJCF has for them.

use phalanx::{BodyHandle, JointHandle, Pose, RigidSensor, SensorHandle};
use pyo3::prelude::*;

use super::World;
use crate::refused;
use crate::values::{Place, chosen, pose};

#[pyfunction]
pub fn add_sensor(world: &mut World, kind: &str, target: u64, site: Place) -> PyResult<u64> {
    let (joint, body, site) =
        (JointHandle::from_bits(target), BodyHandle::from_bits(target), pose(site));
    let kinds = [
        ("jointpos", RigidSensor::JointPosition(joint)),
        ("jointvel", RigidSensor::JointVelocity(joint)),
        ("accelerometer", RigidSensor::Accelerometer(body, site)),
        ("gyro", RigidSensor::Gyro(body, site)),
        ("framepos", RigidSensor::FramePosition(body, site)),
        ("framequat", RigidSensor::FrameRotation(body, site)),
        ("framelinvel", RigidSensor::FrameLinearVelocity(body, site)),
        ("frameangvel", RigidSensor::FrameAngularVelocity(body, site)),
    ];
    let sensor = chosen("a sensor's kind", kind, &kinds)?;
    let is_on_joint =
        matches!(sensor, RigidSensor::JointPosition(_) | RigidSensor::JointVelocity(_));
    if is_on_joint && site != Pose::IDENTITY {
        return Err(refused(format_args!("a {kind} sensor takes no position or quaternion")));
    }
    Ok(world.world.add_sensor(sensor).map_err(refused)?.to_bits())
}

#[pyfunction]
pub fn remove_sensor(world: &mut World, sensor: u64) -> PyResult<()> {
    world.world.remove_sensor(SensorHandle::from_bits(sensor)).map_err(refused)
}

#[pyfunction]
pub fn sensor(world: &World, sensor: u64) -> PyResult<Vec<f32>> {
    Ok(world.world.sensor(SensorHandle::from_bits(sensor)).map_err(refused)?.to_vec())
}
