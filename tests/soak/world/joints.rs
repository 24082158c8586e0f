//! Changes to joints and sensors.

use phalanx::glam::Vec3;
use phalanx::{JointDrive, Pose, RigidJoint, RigidSensor};

use super::{Churn, Dice, Outcome};

/// In metres. Joints that contradict each other or a contact thrash, so these break first.
const BREAKING_GAP: f32 = 0.1;

impl Churn {
    /// A figure's joint takes the whole figure with it.
    pub(super) fn break_joints(&mut self) {
        let world = &mut self.world;
        let gaping = world.joints().filter(|joint| joint.gap() > BREAKING_GAP);
        for joint in Vec::from_iter(gaping.map(|joint| joint.handle())) {
            if self.joints.live().any(|own| own == joint) {
                world.remove_joint(joint).unwrap();
            } else if self.figures.has_ragdoll_with(joint) {
                self.figures.remove_ragdoll(world);
            } else if world.joint(joint).is_ok() {
                self.instances.live().for_each(|instance| world.despawn(instance).unwrap());
            }
            self.breakages += 1;
        }
        self.forget_the_removed();
    }

    pub(super) fn add_joint(&mut self) -> Outcome {
        let dice = &mut self.dice;
        let second = self.bodies.pick(dice).filter(|_| !self.joints.is_full());
        let Some(second) = second else { return Ok(false) };
        let first = self.bodies.pick(dice).filter(|_| !dice.one_in(5));
        let anchor = self.world.body(second)?.center_of_mass() + dice.vector(0.3);
        let mut joint = joint(dice, anchor).collides(dice.one_in(4));
        if dice.one_in(5) {
            joint = joint.compliance(1e-4).damping(100.0);
        }
        if dice.one_in(10) {
            let frame = Pose::new(anchor, dice.rotation());
            let holder =
                first.map_or(Ok(Pose::IDENTITY), |body| self.world.body(body).map(|b| b.pose()))?;
            let [one, other] =
                [holder, self.world.body(second)?.pose()].map(|pose| pose.inverse() * frame);
            joint = joint.local_frames(one, other);
        }
        Ok(self.joints.admit(self.world.add_joint(first, second, joint)?))
    }

    pub(super) fn remove_joint(&mut self) -> Outcome {
        let Some(joint) = self.joints.pick(&mut self.dice) else { return Ok(false) };
        self.world.remove_joint(joint).map(|()| true)
    }

    pub(super) fn drive_joint(&mut self) -> Outcome {
        let dice = &mut self.dice;
        let Some(joint) = self.joints.pick(dice) else { return Ok(false) };
        let mut joint = self.world.joint_mut(joint)?;
        match dice.below(4) {
            0 => joint.set_control(dice.between(-1.0, 1.0))?,
            1 => joint.set_controls(dice.vector(1.0))?,
            2 => joint.set_target(dice.rotation())?,
            _ => joint.set_drive(drive(dice))?,
        }
        Ok(true)
    }

    pub(super) fn add_sensor(&mut self) -> Outcome {
        use RigidSensor::*;
        let dice = &mut self.dice;
        let site = Pose::new(dice.vector(0.2), dice.rotation());
        let sensor = match dice.below(8) {
            0 => self.joints.pick(dice).map(JointPosition),
            1 => self.joints.pick(dice).map(JointVelocity),
            kind => self.bodies.pick(dice).map(|body| match kind {
                2 => Accelerometer(body, site),
                3 => Gyro(body, site),
                4 => FramePosition(body, site),
                5 => FrameRotation(body, site),
                6 => FrameLinearVelocity(body, site),
                _ => FrameAngularVelocity(body, site),
            }),
        };
        let Some(sensor) = sensor.filter(|_| !self.sensors.is_full()) else { return Ok(false) };
        Ok(self.sensors.admit(self.world.add_sensor(sensor)?))
    }

    pub(super) fn remove_sensor(&mut self) -> Outcome {
        let Some(sensor) = self.sensors.pick(&mut self.dice) else { return Ok(false) };
        self.world.remove_sensor(sensor).map(|()| true)
    }
}

fn joint(dice: &mut Dice, anchor: Vec3) -> RigidJoint {
    let axis = dice.direction();
    let across = axis.any_orthonormal_vector();
    let ranges = [dice.vector(0.4) - 0.5, dice.vector(0.4) + 0.5];
    let far = anchor + axis * dice.between(0.2, 1.0);
    match dice.below(12) {
        0 => RigidJoint::free(),
        1 => RigidJoint::fixed(),
        2 => RigidJoint::revolute(anchor, axis),
        3 => RigidJoint::revolute(anchor, axis).limits(-1.0, 0.5).drive(drive(dice)),
        4 => RigidJoint::prismatic(axis),
        5 => RigidJoint::prismatic(axis).limits(-0.5, 0.5).drive(drive(dice)),
        6 => RigidJoint::ball(anchor),
        7 => RigidJoint::ball(anchor).cone(axis, 0.7),
        8 => RigidJoint::socket(anchor, axis, across, ranges).drive(drive(dice)),
        9 => RigidJoint::distance(far, anchor),
        10 => RigidJoint::distance(far, anchor).limits(dice.choose([0.0, 0.15]), 1.2),
        _ => RigidJoint::universal(anchor, axis, across),
    }
}

fn drive(dice: &mut Dice) -> JointDrive {
    let drives =
        [JointDrive::motor(), JointDrive::position(500.0, 50.0), JointDrive::velocity(50.0)];
    dice.choose(drives)
        .gear(dice.between(0.5, 2.0))
        .control_range(-0.8, 0.8)
        .force_range(-200.0, 200.0)
}
