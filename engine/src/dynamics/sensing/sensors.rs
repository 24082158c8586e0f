//! `sensordata`.

use phalanx_simd::{Frame, Mask, Motion, Vec3, Wide, vectorize};

use super::Pressing;
use super::Report;
use super::scanner::Sight;
use crate::dynamics::Stage;
use crate::dynamics::state::{pick, spread};
use crate::model::{
    ActuatorId, BodyId, JointId, Object, Quantity, Sensor, SiteId, TendonId, Transmission,
};
use crate::narrow::cast::distance_to_surface;

/// The last stage that a sensor needs.
pub(crate) fn stage_for(sensor: &Sensor) -> Stage {
    use Quantity::*;
    match sensor.quantity {
        Accelerometer
        | Touch
        | Force
        | Torque
        | FrameLinearAcceleration
        | FrameAngularAcceleration => Stage::Solve,
        JointActuatorForce | TendonActuatorForce | ActuatorLength | ActuatorVelocity
        | ActuatorForce => Stage::Forces,
        _ => Stage::Velocities,
    }
}

impl<L: Wide> Report<'_, L> {
    #[inline(always)]
    pub(super) fn sensors(&mut self) {
        for sensor in self.mechanism.model.sensors() {
            match (sensor.object, sensor.quantity) {
                (Object::Joint(joint), quantity) => self.sense_joint(joint, quantity),
                (Object::Tendon(tendon), quantity) => self.sense_tendon(tendon, quantity),
                (Object::Actuator(actuator), quantity) => self.sense_actuator(actuator, quantity),
                (Object::Site(site), Quantity::Touch) => vectorize!(L, self.sense_touch(site)),
                (Object::Body(body), quantity) if quantity.object_kind().is_some() => {
                    self.sense_subtree(body, quantity)
                }
                _ if sensor.quantity.takes_reference() => vectorize!(L, self.sense_frame(sensor)),
                _ => vectorize!(L, self.sense_instrument(sensor)),
            }
            if let Some(cutoff) = sensor.cutoff {
                self.out.cut_off::<L>(sensor.values.len(), cutoff);
            }
        }
    }

    /// The body that a frame is on, and where the frame is.
    #[inline(always)]
    pub(super) fn locate(&self, object: Object) -> (BodyId, Frame<L>) {
        let (model, landmarks) = (&self.mechanism.model, &self.mechanism.landmarks);
        let (body, mount) = match object {
            Object::Body(body) => (body, &landmarks.bodies[body.index()]),
            Object::Inertial(body) => (body, &landmarks.inertials[body.index()]),
            Object::Geom(geom) => (model[geom].body, &landmarks.geoms[geom.index()]),
            Object::Site(site) => (model[site].body, &landmarks.sites[site.index()]),
            _ => unreachable!("only frames are measured as frames"),
        };
        let mut frame = mount.place(&self.dynamics.kinematics.frames);
        if let Object::Inertial(body) = object {
            frame.position = self.dynamics.center_of(self.mechanism, body.index());
        }
        (body, frame)
    }

    #[inline(always)]
    fn velocity_at(&self, body: BodyId, point: Vec3<L>) -> Motion<L> {
        self.dynamics.kinematics.velocity_at(self.mechanism.skeleton.link_of(body), point)
    }

    #[inline(always)]
    fn sense_joint(&mut self, joint: JointId, quantity: Quantity) {
        let (joint, state) = (&self.mechanism.model[joint], self.state);
        match quantity {
            Quantity::JointPosition => {
                self.out.value(state.positions.get::<L>(joint.first_coordinate))
            }
            Quantity::JointVelocity => self.out.value(state.velocities.get::<L>(joint.first_dof)),
            Quantity::BallRotation => {
                self.out.rotation(state.positions.rotation::<L>(joint.first_coordinate))
            }
            Quantity::BallVelocity => {
                self.out.vector(state.velocities.vector::<L>(joint.first_dof))
            }
            _ => self.out.value(self.dynamics.actuation.on_dofs[joint.first_dof]),
        }
    }

    #[inline(always)]
    fn sense_tendon(&mut self, tendon: TendonId, quantity: Quantity) {
        let mut value = L::zero();
        match quantity {
            Quantity::TendonLength => value = self.dynamics.tendons.lengths[tendon.index()],
            Quantity::TendonVelocity => value = self.dynamics.tendons.speeds[tendon.index()],
            _ => {
                for (actuator, reading) in
                    self.mechanism.model.actuators().iter().zip(&self.dynamics.actuation.readings)
                {
                    if actuator.transmission == Transmission::Tendon(tendon) {
                        value += reading.force;
                    }
                }
            }
        }
        self.out.value(value);
    }

    #[inline(always)]
    fn sense_actuator(&mut self, actuator: ActuatorId, quantity: Quantity) {
        let reading = &self.dynamics.actuation.readings[actuator.index()];
        self.out.value(match quantity {
            Quantity::ActuatorLength => reading.length,
            Quantity::ActuatorVelocity => reading.speed,
            _ => reading.force,
        });
    }

    #[inline(always)]
    fn sense_subtree(&mut self, body: BodyId, quantity: Quantity) {
        self.need_momenta();
        let view = &self.scratch.bodies[body.index()];
        let momentum = view.subtree_momentum.about(view.subtree_center - view.center);
        self.out.vector(match quantity {
            Quantity::SubtreeCenter => self.dynamics.kinematics.in_world(view.subtree_center),
            Quantity::SubtreeVelocity => {
                momentum.linear * (L::one() / view.subtree_mass.max(L::splat(1e-15)))
            }
            _ => momentum.angular,
        });
    }

    /// A frame's position, orientation or velocity, as its reference sees it.
    #[inline(always)]
    fn sense_frame(&mut self, sensor: &Sensor) {
        let (body, frame) = self.locate(sensor.object);
        let (observer, seen_from) =
            self.locate(sensor.reference.unwrap_or(Object::Body(BodyId::WORLD)));
        let velocity =
            self.velocity_at(body, frame.position) - self.velocity_at(observer, frame.position);
        let vector = match sensor.quantity {
            Quantity::FrameRotation => {
                return self.out.rotation(seen_from.rotation.conjugate() * frame.rotation);
            }
            Quantity::FramePosition => frame.position - seen_from.position,
            Quantity::FrameXAxis => frame.axes.x,
            Quantity::FrameYAxis => frame.axes.y,
            Quantity::FrameZAxis => frame.axes.z,
            Quantity::FrameLinearVelocity => velocity.linear,
            _ => velocity.angular,
        };
        self.out.vector(seen_from.axes.transpose() * vector);
    }

    /// What an instrument in a frame reads, or the frame's acceleration.
    #[inline(always)]
    fn sense_instrument(&mut self, sensor: &Sensor) {
        let (body, Frame { position, axes, .. }) = self.locate(sensor.object);
        if stage_for(sensor) == Stage::Solve {
            self.need_reactions();
        }
        let (link, view) =
            (self.mechanism.skeleton.link_of(body), &self.scratch.bodies[body.index()]);
        let acceleration = self.dynamics.kinematics.acceleration_at(
            link,
            self.scratch.accelerations[link],
            position,
        );
        let vector = match sensor.quantity {
            Quantity::FrameLinearAcceleration => return self.out.vector(acceleration.linear),
            Quantity::FrameAngularAcceleration => return self.out.vector(acceleration.angular),
            Quantity::Rangefinder => {
                let distance = self.cast(position, axes.z, &Sight::from_body(body));
                return self.out.value(distance);
            }
            Quantity::Accelerometer => acceleration.linear,
            Quantity::Velocimeter => self.velocity_at(body, position).linear,
            Quantity::Gyro => self.velocity_at(body, position).angular,
            Quantity::Force => view.internal.linear,
            Quantity::Torque => view.internal.about(position - view.center).angular,
            _ => Vec3::splat(self.mechanism.model.options().magnetic_field.into()),
        };
        self.out.vector(axes.transpose() * vector);
    }

    /// A contact counts if it is in the zone, or has sunk out of it along its normal.
    #[inline(always)]
    fn sense_touch(&mut self, site: SiteId) {
        let ((body, frame), zone) =
            (self.locate(Object::Site(site)), &self.mechanism.model[site].shape);
        let mut sum = L::Array::default();
        for Pressing { bodies, point, normal, wrench } in &self.scratch.pressings {
            let Some(side) = bodies.iter().position(|&one| one == Some(body.index())) else {
                continue;
            };
            let (back, pressure) = (frame.axes.transpose(), wrench.linear.dot(*normal));
            let outward = if side == 0 { -*normal } else { *normal };
            let (origin, direction) =
                (spread(back * (*point - frame.position)), spread(back * outward));
            for lane in pressure.greater(L::zero()).lanes() {
                if distance_to_surface(
                    zone,
                    pick(&origin, lane).into(),
                    pick(&direction, lane).into(),
                )
                .is_some()
                {
                    sum.as_mut()[lane] += pressure.lane(lane);
                }
            }
        }
        self.out.value(L::from_array(&sum));
    }
}
