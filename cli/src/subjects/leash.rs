//! The spring by which the mouse pulls a rigid body.

use phalanx::Pose;
use phalanx::glam::Vec3;
use phalanx_stage::Stage;

/// In radians a second. What hangs from it sags by g over this squared, which is 7 cm.
const FREQUENCY: f32 = 12.0;

/// What is pulled.
pub struct Load {
    /// The body's own.
    pub mass: f32,
    /// Its least moment of inertia.
    pub moment: f32,
    /// Its centre of mass, on the stage.
    pub center: Vec3,
    /// Of the body with all that is joined to it.
    pub whole_mass: f32,
}

pub struct Leash {
    pub target: Vec3,
    /// Where it is tied, in the body's frame.
    knot: Vec3,
    /// Where that was a step ago.
    last: Vec3,
    stiffness: f32,
    damping: f32,
    timestep: f32,
}

impl Leash {
    /// It is as stiff as will lift the whole load, unless the body is too light for that to be stable.
    pub fn new(body: Pose, point: Vec3, load: &Load, timestep: f32) -> Self {
        let at_knot = (load.mass.recip() + point.distance_squared(load.center) / load.moment)
            .recip()
            .max(0.0);
        let stiffness =
            (load.whole_mass * FREQUENCY * FREQUENCY).min(0.5 * at_knot / (timestep * timestep));
        let damping = (stiffness * load.whole_mass).sqrt().min(0.4 * at_knot / timestep);
        let knot = body.inverse().transform_point(point);
        Self { target: point, knot, last: point, stiffness, damping, timestep }
    }

    /// The force for the next step, and where it acts. There is none on a body that has diverged.
    pub fn pull(&mut self, body: Pose) -> Option<(Vec3, Vec3)> {
        let point = body.transform_point(self.knot);
        let velocity = (point - std::mem::replace(&mut self.last, point)) / self.timestep;
        let force = (self.target - point) * self.stiffness - velocity * self.damping;
        force.is_finite().then_some((force, point))
    }

    pub fn mark(&self, stage: &mut Stage, size: f32) {
        stage.mark_pull(self.last, self.target, size);
    }
}
