//! The stages of an evaluation, by name.

/// One stage of an evaluation of the dynamics. Each needs only those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Stage {
    /// Each link's frame, and each degree of freedom's motion.
    Kinematics,
    /// Each link's velocity, and each tendon's length and speed.
    Velocities,
    /// Each link's inertia, and the mass matrix.
    Inertia,
    /// Gravity, Coriolis and centrifugal forces.
    Bias,
    /// Springs, dampers, drag, actuators and the user's forces.
    Forces,
    /// Contact points.
    Collision,
    /// The equalities, dry friction, limits and contacts that act.
    Rows,
    /// Their forces, and the acceleration that results.
    Solve,
}

impl Stage {
    /// Every stage, in order.
    pub const ALL: &[Self] = &[
        Self::Kinematics,
        Self::Velocities,
        Self::Inertia,
        Self::Bias,
        Self::Forces,
        Self::Collision,
        Self::Rows,
        Self::Solve,
    ];
}
