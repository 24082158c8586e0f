//! Sensors, which are read at the end of each step.

use glam::Vec3;

use crate::archive::{Checked, PoseRecord, ensure};
use crate::pose::Pose;
use crate::world::World;
use crate::world::error::{Result, WorldError, valid_pose};
use crate::world::handles::{BodyHandle, JointHandle, SensorHandle};
use crate::world::records::{QuantityRecord, SensorRecord};
use crate::world::slots::Key;

/// Something to measure after each step. A [`Pose`] is a site: a frame in the body's own.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum RigidSensor {
    /// A joint's [`position`](crate::JointRef::position): one value.
    JointPosition(JointHandle),
    /// A joint's [`velocity`](crate::JointRef::velocity): one value.
    JointVelocity(JointHandle),
    /// The site's acceleration over the last step, less gravity, in its own axes.
    Accelerometer(BodyHandle, Pose),
    /// The site's angular velocity, in its own axes.
    Gyro(BodyHandle, Pose),
    /// Where the site is.
    FramePosition(BodyHandle, Pose),
    /// How the site is turned: a quaternion, w first as in MuJoCo's `sensordata`.
    FrameRotation(BodyHandle, Pose),
    /// The site's velocity, in the world's axes.
    FrameLinearVelocity(BodyHandle, Pose),
    /// The site's angular velocity, in the world's axes.
    FrameAngularVelocity(BodyHandle, Pose),
}

/// A sensor in a world.
pub(crate) struct Reading {
    sensor: RigidSensor,
    values: Vec<f32>,
    /// An accelerometer's body's linear and angular velocity when the step began.
    before: [Vec3; 2],
}

impl RigidSensor {
    fn site(&mut self) -> Option<(BodyHandle, &mut Pose)> {
        match self {
            Self::JointPosition(_) | Self::JointVelocity(_) => None,
            Self::Accelerometer(body, site)
            | Self::Gyro(body, site)
            | Self::FramePosition(body, site)
            | Self::FrameRotation(body, site)
            | Self::FrameLinearVelocity(body, site)
            | Self::FrameAngularVelocity(body, site) => Some((*body, site)),
        }
    }
}

impl World {
    /// Adds a sensor, and takes its first reading.
    ///
    /// # Errors
    ///
    /// If its handle is stale, or its site is not valid.
    pub fn add_sensor(&mut self, mut sensor: RigidSensor) -> Result<SensorHandle> {
        if let Some((_, site)) = sensor.site() {
            *site = valid_pose("a sensor's site", *site)?;
        }
        let mut reading = Reading { sensor, values: Vec::new(), before: [Vec3::ZERO; 2] };
        reading.begin(self);
        reading.take(self)?;
        let index = self.sensors.insert(reading);
        Ok(SensorHandle(self.sensors.key(index)))
    }

    /// Removes a sensor.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    pub fn remove_sensor(&mut self, handle: SensorHandle) -> Result<()> {
        self.find_sensor(handle).map(|index| drop(self.sensors.remove(index)))
    }

    /// What a sensor read at the end of the last step.
    ///
    /// # Errors
    ///
    /// If the handle is stale, which it is from the first step after what it measures is removed.
    pub fn sensor(&self, handle: SensorHandle) -> Result<&[f32]> {
        Ok(&self.sensors[self.find_sensor(handle)?].values)
    }

    fn find_sensor(&self, handle: SensorHandle) -> Result<u32> {
        self.sensors.find(handle.0).ok_or(WorldError::StaleHandle("sensor"))
    }

    pub(in crate::world) fn arm_sensors(&mut self) {
        let mut sensors = std::mem::take(&mut self.sensors);
        sensors.values_mut().for_each(|reading| reading.begin(self));
        self.sensors = sensors;
    }

    pub(in crate::world) fn sensors(&mut self) {
        let mut sensors = std::mem::take(&mut self.sensors);
        sensors.retain(|reading| reading.take(self).is_ok());
        self.sensors = sensors;
    }
}

impl Reading {
    pub fn stored(&self) -> SensorRecord {
        use QuantityRecord as Stored;
        use RigidSensor::*;

        let quantity = match self.sensor {
            JointPosition(joint) => Stored::JointPosition(joint.0.into()),
            JointVelocity(joint) => Stored::JointVelocity(joint.0.into()),
            Accelerometer(body, site) => Stored::Accelerometer(body.0.into(), PoseRecord::of(site)),
            Gyro(body, site) => Stored::Gyro(body.0.into(), PoseRecord::of(site)),
            FramePosition(body, site) => Stored::FramePosition(body.0.into(), PoseRecord::of(site)),
            FrameRotation(body, site) => Stored::FrameRotation(body.0.into(), PoseRecord::of(site)),
            FrameLinearVelocity(body, site) => {
                Stored::FrameLinearVelocity(body.0.into(), PoseRecord::of(site))
            }
            FrameAngularVelocity(body, site) => {
                Stored::FrameAngularVelocity(body.0.into(), PoseRecord::of(site))
            }
        };
        SensorRecord { quantity, values: self.values.clone() }
    }

    /// Any handle will do, since the next step removes a sensor whose own is stale.
    pub fn restored(record: &SensorRecord) -> Checked<Self> {
        use QuantityRecord as Stored;
        use RigidSensor::*;

        let (joint, body) = (|key| JointHandle(Key::from(key)), |key| BodyHandle(Key::from(key)));
        let (sensor, count) = match record.quantity {
            Stored::JointPosition(key) => (JointPosition(joint(key)), 1),
            Stored::JointVelocity(key) => (JointVelocity(joint(key)), 1),
            Stored::Accelerometer(key, site) => (Accelerometer(body(key), site.restored()?), 3),
            Stored::Gyro(key, site) => (Gyro(body(key), site.restored()?), 3),
            Stored::FramePosition(key, site) => (FramePosition(body(key), site.restored()?), 3),
            Stored::FrameRotation(key, site) => (FrameRotation(body(key), site.restored()?), 4),
            Stored::FrameLinearVelocity(key, site) => {
                (FrameLinearVelocity(body(key), site.restored()?), 3)
            }
            Stored::FrameAngularVelocity(key, site) => {
                (FrameAngularVelocity(body(key), site.restored()?), 3)
            }
        };
        ensure(record.values.len() == count, "a sensor's reading must suit it")?;
        Ok(Self { sensor, values: record.values.clone(), before: [Vec3::ZERO; 2] })
    }

    fn begin(&mut self, world: &World) {
        if let RigidSensor::Accelerometer(body, _) = self.sensor
            && let Ok(body) = world.body(body)
        {
            self.before = [body.linear_velocity(), body.angular_velocity()];
        }
    }

    fn take(&mut self, world: &World) -> Result<()> {
        // The site's body, its arm from the centre of mass, and its rotation.
        let locate = |body, site: Pose| {
            let body = world.body(body)?;
            let rotation = body.pose().rotation;
            let arm = rotation * (site.position - body.info().center);
            Ok::<_, WorldError>((body, arm, rotation * site.rotation))
        };
        let values: &[f32] = match self.sensor {
            RigidSensor::JointPosition(joint) => &[world.joint(joint)?.position()],
            RigidSensor::JointVelocity(joint) => &[world.joint(joint)?.velocity()],
            RigidSensor::Accelerometer(body, site) => {
                let ((body, arm, rotation), settings) = (locate(body, site)?, world.settings());
                let ([linear, angular], spin) = (self.before, body.angular_velocity());
                let change = body.linear_velocity() - linear + (spin - angular).cross(arm);
                let acceleration = change / settings.timestep + spin.cross(spin.cross(arm));
                &(rotation.conjugate() * (acceleration - settings.gravity)).to_array()
            }
            RigidSensor::Gyro(body, site) => {
                let (body, _, rotation) = locate(body, site)?;
                &(rotation.conjugate() * body.angular_velocity()).to_array()
            }
            RigidSensor::FramePosition(body, site) => {
                let (body, arm, _) = locate(body, site)?;
                &(body.center_of_mass() + arm).to_array()
            }
            RigidSensor::FrameRotation(body, site) => {
                let [x, y, z, w] = locate(body, site)?.2.to_array();
                &[w, x, y, z]
            }
            RigidSensor::FrameLinearVelocity(body, site) => {
                let (body, arm, _) = locate(body, site)?;
                &(body.linear_velocity() + body.angular_velocity().cross(arm)).to_array()
            }
            RigidSensor::FrameAngularVelocity(body, _) => {
                &world.body(body)?.angular_velocity().to_array()
            }
        };
        values.clone_into(&mut self.values);
        Ok(())
    }
}
