//! Symmetric 6×6 matrices that turn a motion into a force.

use std::ops::Mul;

use super::{Force, Inertia, Mat3, Motion, Symmetric3, Vec3, vector_space};
use crate::Wide;

/// A spring, a damper or any other symmetric law, about some reference point:
///
/// ```text
/// torque = angular · ω + coupling · v          force = couplingᵀ · ω + linear · v
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct Stiffness<L> {
    pub angular: Symmetric3<L>,
    pub coupling: Mat3<L>,
    pub linear: Symmetric3<L>,
}

vector_space!(Stiffness { angular: Symmetric3<L>, coupling: Mat3<L>, linear: Symmetric3<L> });

impl<L: Wide> Stiffness<L> {
    /// A law that resists only the translation of one point, about a point `offset` away from that.
    #[inline(always)]
    pub fn of_point(linear: Symmetric3<L>, offset: Vec3<L>) -> Self {
        let coupling = crossed(linear.to_mat3(), offset);
        Self { angular: upper(crossed(coupling.transpose(), offset)), coupling, linear }
    }

    /// Makes it the same law about a point `offset` away.
    #[inline(always)]
    pub fn move_by(&mut self, offset: Vec3<L>) {
        self.angular += upper(crossed(self.coupling.transpose(), offset).transpose());
        self.coupling += crossed(self.linear.to_mat3(), offset);
        self.angular += upper(crossed(self.coupling.transpose(), offset));
    }

    /// Adds a body's resistance to acceleration.
    #[inline(always)]
    pub fn add_inertia(&mut self, Inertia { rotational, moment, mass }: Inertia<L>) {
        self.angular += rotational;
        let Mat3 { x, y, z } = &mut self.coupling;
        (x.y, y.z, z.x) = (x.y + moment.z, y.z + moment.x, z.x + moment.y);
        (y.x, z.y, x.z) = (y.x - moment.z, z.y - moment.x, x.z - moment.y);
        self.linear.diagonal += Vec3::new(mass, mass, mass);
    }

    /// Takes `a bᵀ` off the rows that give torque, for two forces that are parallel.
    #[inline(always)]
    pub fn release_turning(&mut self, a: Force<L>, b: Force<L>) {
        self.angular -= Symmetric3::outer(a.angular, b.angular);
        let Vec3 { x, y, z } = b.linear;
        self.coupling -= Mat3 { x: a.angular * x, y: a.angular * y, z: a.angular * z };
    }

    /// The force of a rotation about the reference point.
    #[inline(always)]
    pub fn turning(self, angular: Vec3<L>) -> Force<L> {
        Force { angular: self.angular * angular, linear: self.coupling.transpose() * angular }
    }

    /// The force of a translation.
    #[inline(always)]
    pub fn sliding(self, linear: Vec3<L>) -> Force<L> {
        Force { angular: self.coupling * linear, linear: self.linear * linear }
    }
}

impl<L: Wide> Mul<Motion<L>> for Stiffness<L> {
    type Output = Force<L>;

    #[inline(always)]
    #[allow(clippy::suspicious_arithmetic_impl)]
    fn mul(self, motion: Motion<L>) -> Force<L> {
        self.turning(motion.angular) + self.sliding(motion.linear)
    }
}

/// Each column, crossed with `vector`.
#[inline(always)]
fn crossed<L: Wide>(Mat3 { x, y, z }: Mat3<L>, vector: Vec3<L>) -> Mat3<L> {
    Mat3 { x: x.cross(vector), y: y.cross(vector), z: z.cross(vector) }
}

/// A matrix that is known to be symmetric.
#[inline(always)]
fn upper<L: Wide>(Mat3 { x, y, z }: Mat3<L>) -> Symmetric3<L> {
    Symmetric3 { diagonal: Vec3::new(x.x, y.y, z.z), upper: Vec3::new(y.x, z.x, z.y) }
}
