//! Ties sensors to what they measure, and lays out `sensordata`.

use super::{Compiler, not_negative};
use crate::model::error::{Label, Result};
use crate::model::spec::SensorSpec;
use crate::model::{
    ActuatorId, BodyId, GeomId, JointId, JointKind, Object, ObjectKind, Quantity, Sensor, SiteId,
    TendonId,
};

impl Compiler<'_> {
    pub(super) fn add_sensors(&mut self) -> Result<()> {
        for (index, spec) in self.description.sensors.iter().enumerate() {
            self.model.names.sensors.insert(&spec.label, index)?;
            self.model.sensors.push(self.sensor(spec)?);
        }
        Ok(())
    }

    fn sensor(&self, spec: &SensorSpec) -> Result<Sensor> {
        use ObjectKind::{Body, Geom, Inertial, Site};
        use Quantity::{
            BallRotation, BallVelocity, FrameRotation, FrameXAxis, FrameYAxis, FrameZAxis,
        };

        let SensorSpec { label, quantity, object: (kind, name), .. } = spec;
        let is_frame = |kind: ObjectKind| matches!(kind, Body | Inertial | Geom | Site);
        let is_fit = quantity.object_kind().map_or(is_frame(*kind), |wanted| wanted == *kind);
        label.require(is_fit, "this quantity cannot be measured on that kind of element")?;
        let can_refer = |(kind, _): &(_, _)| quantity.takes_reference() && is_frame(*kind);
        let cause =
            "only a frame's position, orientation or velocity can be relative, and to a frame";
        label.require(spec.reference.as_ref().is_none_or(can_refer), cause)?;

        let object = self.object(&spec.object, label)?;
        match (object, quantity) {
            (Object::Joint(joint), BallRotation | BallVelocity) => {
                let is_ball = self.model.joints[joint.index()].kind == JointKind::Ball;
                label.require(is_ball, "the joint must be a ball")?;
            }
            (Object::Joint(_), _) => drop(self.scalar_joint(name, label)?),
            _ => {}
        }
        let [cutoff] = not_negative(label, "the cutoff", [spec.cutoff])?;
        let is_unit =
            matches!(quantity, BallRotation | FrameRotation | FrameXAxis | FrameYAxis | FrameZAxis);
        label.require(cutoff == 0.0 || !is_unit, "an axis or a quaternion cannot have a cutoff")?;
        let start = self.model.sensors.last().map_or(0, |sensor| sensor.values.end);
        Ok(Sensor {
            name: label.name.clone(),
            quantity: *quantity,
            object,
            reference: spec
                .reference
                .as_ref()
                .map(|named| self.object(named, label))
                .transpose()?,
            cutoff: (cutoff > 0.0).then_some(cutoff),
            values: start..start + quantity.width(),
        })
    }

    fn object(&self, (kind, name): &(ObjectKind, String), label: &Label) -> Result<Object> {
        let names = &self.model.names;
        Ok(match kind {
            ObjectKind::Body => Object::Body(BodyId(names.bodies.resolve("body", name, label)?)),
            ObjectKind::Inertial => {
                Object::Inertial(BodyId(names.bodies.resolve("body", name, label)?))
            }
            ObjectKind::Geom => Object::Geom(GeomId(names.geoms.resolve("geom", name, label)?)),
            ObjectKind::Site => Object::Site(SiteId(names.sites.resolve("site", name, label)?)),
            ObjectKind::Joint => {
                Object::Joint(JointId(names.joints.resolve("joint", name, label)?))
            }
            ObjectKind::Tendon => {
                Object::Tendon(TendonId(names.tendons.resolve("tendon", name, label)?))
            }
            ObjectKind::Actuator => {
                Object::Actuator(ActuatorId(names.actuators.resolve("actuator", name, label)?))
            }
        })
    }
}
