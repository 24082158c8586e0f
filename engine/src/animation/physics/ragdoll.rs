//! A character's bodies in a world.

use glam::Vec3;

use super::RagdollSpec;
use super::build::{self, FREQUENCY, Muscle};
use super::link::{Link, jointed};
use super::riders::{Riders, Seat};
use crate::animation::error::{Result, require, share};
use crate::animation::{BoneMatrix, BonePose, Skeleton};
use crate::pose::{Pose, PrecisePose};
use crate::world::{BodyHandle, BodyKind, JointHandle, World, valid_pose};

/// Ordinary bodies and socket joints in a [`World`], which pose a skeleton, or are driven to its pose.
///
/// It starts limp. Each call must be given the world that it was made in, and fails, with nothing
/// changed, if one of its bodies or joints has been removed.
#[derive(Clone, Debug)]
pub struct Ragdoll {
    pub(super) links: Vec<Link>,
    /// By link.
    pub(super) bodies: Vec<BodyHandle>,
    /// By link, from the second.
    pub(super) muscles: Vec<Muscle>,
    pub(super) riders: Riders,
    pub(super) placement: PrecisePose,
    pub(super) scale: f32,
    pub(super) joint_friction: f32,
    /// The world's time when the motors were last given a pose, if they are on.
    pub(super) followed_at: Option<f64>,
}

impl Ragdoll {
    /// Adds one to a world, in a pose. `placement` is the model's frame there: for a glTF character, a
    /// heading times [`Y_UP`](super::Y_UP). Its limbs keep the lengths that they have at rest.
    ///
    /// # Errors
    ///
    /// If the spec, the placement or the pose is not valid.
    pub fn new(
        world: &mut World,
        spec: &RagdollSpec,
        placement: Pose,
        pose: &[BonePose],
    ) -> Result<Self> {
        let &RagdollSpec { scale, joint_friction, .. } = spec;
        for (what, value) in [("a ragdoll's scale", scale), ("a ragdoll's density", spec.density)] {
            require(value > 0.0 && value.is_finite(), what, "positive and finite", value)?;
        }
        let is_sound = joint_friction >= 0.0 && joint_friction.is_finite();
        require(is_sound, "a ragdoll's joint friction", "finite and not negative", joint_friction)?;
        let placement = valid_pose("a ragdoll's placement", placement)?.precise();
        let links = spec.links()?;
        let mut riders = riders(&spec.skeleton, &links, scale);
        let models = riders.compose(pose)?;

        let mut bodies = Vec::new();
        let mut add = || {
            for (frame, body) in
                jointed(&links, models, scale).into_iter().zip(build::bodies(spec, &links))
            {
                let Pose { position, rotation } = (placement * frame).rounded();
                bodies.push(world.add_body(body.position(position).rotation(rotation))?);
            }
            build::join(world, spec, &links, &bodies)
        };
        let muscles = add().inspect_err(|_| remove_all(world, &bodies))?;
        Ok(Self {
            links,
            bodies,
            muscles,
            riders,
            placement,
            scale,
            joint_friction,
            followed_at: None,
        })
    }

    /// Takes whatever is left of it out of the world.
    pub fn remove(self, world: &mut World) {
        remove_all(world, &self.bodies);
    }

    /// The skeleton that it poses.
    pub fn skeleton(&self) -> &Skeleton {
        &self.riders.skeleton
    }

    /// Each limb's bone and body, the root first.
    pub fn bodies(&self) -> impl ExactSizeIterator<Item = (usize, BodyHandle)> {
        self.links.iter().zip(&self.bodies).map(|(link, &body)| (link.bone, body))
    }

    /// Each limb's bone and socket, but for the root.
    pub fn joints(&self) -> impl ExactSizeIterator<Item = (usize, JointHandle)> {
        self.links[1..].iter().zip(&self.muscles).map(|(link, muscle)| (link.bone, muscle.joint))
    }

    /// The placement that its poses go with: the last that it was given, with its scale.
    pub fn placement(&self) -> BoneMatrix {
        let Pose { position, rotation } = self.placement.rounded();
        BonePose::new(position, rotation, Vec3::splat(self.scale)).into()
    }

    /// Moves a pose towards its bodies'. With a `blend` of 0 the pose stays as it was animated, and
    /// with 1 it is theirs. Bones that are not limbs keep their own pose either way.
    ///
    /// # Errors
    ///
    /// If the pose is not valid, or the blend is not from 0 to 1.
    pub fn read(&mut self, world: &World, blend: f32, pose: &mut [BonePose]) -> Result<()> {
        share("the blend", blend)?;
        self.check_whole(world)?;
        let body =
            |link: usize| world.body(self.bodies[link]).map(|body| body.pose()).unwrap_or_default();
        self.riders.follow(self.placement(), body, blend, pose)
    }

    /// Has its motors turn each joint to a pose. Call it before each step, and they match the pose's
    /// speed too.
    ///
    /// With a `strength` of 0 it is limp, at 0.2 a joint can just hold its branch level, and at 1
    /// it follows a run. The motors do not balance it: see [`carry`](Self::carry).
    ///
    /// # Errors
    ///
    /// If the pose is not valid, or the strength is not from 0 to 1.
    pub fn follow(&mut self, world: &mut World, pose: &[BonePose], strength: f32) -> Result<()> {
        share("the strength", strength)?;
        self.check_whole(world)?;
        let models = self.riders.compose(pose)?;
        // A damper trails a moving target by this long, so the target is put that far ahead. Being
        // held through the step that is to reach it already puts it half a step ahead.
        let lag = 2.0 / FREQUENCY;
        let elapsed = self.followed_at.map_or(0.0, |then| (world.time() - then) as f32);
        let lead = if elapsed > 0.0 { (lag / elapsed - 0.5).max(0.0) } else { 0.0 };
        for (link, muscle) in self.links[1..].iter().zip(&mut self.muscles) {
            let target = link.angles(&self.links, models);
            let change = target - std::mem::replace(&mut muscle.target, target);
            let mut joint = world.joint_mut(muscle.joint)?;
            joint.set_drive(muscle.drive(strength, self.joint_friction))?;
            joint.set_controls(target + change * lead)?;
        }
        self.followed_at = (strength > 0.0).then(|| world.time());
        Ok(())
    }

    /// Moves its root, whatever is in the way, to reach a pose at a placement in so many seconds:
    /// usually one step. The root is kinematic, and keeps that velocity, until it is
    /// [released](Self::release).
    ///
    /// # Errors
    ///
    /// If the placement or the pose is not valid, or the time is not positive.
    pub fn carry(
        &mut self,
        world: &mut World,
        placement: Pose,
        pose: &[BonePose],
        seconds: f32,
    ) -> Result<()> {
        let placement = valid_pose("a ragdoll's placement", placement)?.precise();
        self.check_whole(world)?;
        let goal = placement * self.links[0].body(self.riders.compose(pose)?, self.scale);
        let root = world.body(self.bodies[0])?;
        let (now, center) = (root.pose().precise(), root.center_of_mass().as_dvec3());
        let motion = goal * now.inverse();
        let travel = (motion.position + motion.rotation * center - center).as_vec3();
        let turn = phalanx_simd::Quat::from(motion.rotation.as_quat()).to_scaled_axis();
        let (linear, angular) = (travel / seconds, Vec3::from(turn) / seconds);
        let is_sound = seconds > 0.0 && linear.length().max(angular.length()) < FASTEST_CARRY;
        require(
            is_sound,
            "the time to carry a ragdoll",
            "positive, and enough to get there",
            seconds,
        )?;

        let mut root = world.body_mut(self.bodies[0])?;
        root.set_kind(BodyKind::Kinematic)?;
        root.set_velocity(linear, angular)?;
        self.placement = placement;
        Ok(())
    }

    /// Lets its root go, with the velocity that it has.
    ///
    /// # Errors
    ///
    /// If a part of it has been removed.
    pub fn release(&mut self, world: &mut World) -> Result<()> {
        self.check_whole(world)?;
        Ok(world.body_mut(self.bodies[0])?.set_kind(BodyKind::Dynamic)?)
    }

    fn check_whole(&self, world: &World) -> Result<()> {
        self.bodies.iter().try_for_each(|&body| world.body(body).map(drop))?;
        Ok(self.muscles.iter().try_for_each(|muscle| world.joint(muscle.joint).map(drop))?)
    }
}

/// Seats each link's bone on its body.
pub(super) fn riders(skeleton: &Skeleton, links: &[Link], scale: f32) -> Riders {
    let to_metres = BoneMatrix::from(BonePose { scale: Vec3::splat(scale), ..BonePose::IDENTITY });
    let seat =
        |(body, link): (usize, &Link)| (link.bone, Seat { body, offset: to_metres * link.offset });
    Riders::new(skeleton, &Vec::from_iter(links.iter().enumerate().map(seat)))
}

/// In m/s and rad/s. It is well within what a kinematic body may have.
const FASTEST_CARRY: f32 = 1e6;

fn remove_all(world: &mut World, bodies: &[BodyHandle]) {
    for &body in bodies.iter().rev() {
        // One that is stale has been removed already.
        world.remove_body(body).ok();
    }
}
