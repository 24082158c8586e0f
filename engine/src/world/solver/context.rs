//! What every kernel of a step shares: its constants, and the tables' rows.

use phalanx_simd::{Force, Lanes, Motion, Pack, Quat, SharedPack, Symmetric3, Vec3};

use super::schedule::ConstraintSeats;
use crate::world::WorldSettings;
use crate::world::joints::JointInfo;
use crate::world::slots::Slots;

pub(super) struct Context<'a> {
    pub settings: &'a WorldSettings,
    /// The length of a substep, and its reciprocal.
    pub span: f32,
    pub rate: f32,
    /// The bodies' columns, as [`tables`](crate::world::body::tables) describes them.
    pub placements: &'a [SharedPack],
    pub previous: &'a [SharedPack],
    pub displacements: &'a [SharedPack],
    pub velocities: &'a [SharedPack],
    pub mobilities: &'a [SharedPack],
    pub massiveness: &'a [SharedPack],
    pub loads: &'a [SharedPack],
    /// The rows of every [`ContactRecord`](crate::world::contacts::ContactRecord).
    pub contacts: &'a [SharedPack],
    /// The rows of every [`JointRecord`](crate::world::joints::JointRecord).
    pub joints: &'a [SharedPack],
    pub joint_infos: &'a Slots<JointInfo>,
}

pub(super) type Rows = [u32; Pack::WIDTH];

/// A row that holds a translation, a number and a rotation: a placement or a displacement.
#[derive(Clone, Copy)]
pub(super) struct Shift<L> {
    pub translation: Vec3<L>,
    pub extra: L,
    pub rotation: Quat<L>,
}

impl<L: Lanes> Shift<L> {
    #[inline(always)]
    pub fn gather(column: &[SharedPack], rows: &Rows) -> Self {
        let [x, y, z, extra, i, j, k, scalar] = L::gather(column, rows);
        Self {
            translation: Vec3::new(x, y, z),
            extra,
            rotation: Quat { vector: Vec3::new(i, j, k), scalar },
        }
    }

    #[inline(always)]
    pub fn scatter(self, column: &[SharedPack], rows: &Rows, lanes: u8) {
        let Self { translation: Vec3 { x, y, z }, extra, rotation: Quat { vector, scalar } } = self;
        L::scatter([x, y, z, extra, vector.x, vector.y, vector.z, scalar], column, rows, lanes);
    }

    /// After `span` more seconds at `velocity`.
    #[inline(always)]
    pub fn advanced(self, velocity: Motion<L>, span: f32) -> Self {
        let turn = Quat::from_scaled_axis(velocity.angular * L::splat(span));
        Self {
            translation: self.translation + velocity.linear * L::splat(span),
            extra: self.extra,
            rotation: turn * self.rotation,
        }
    }
}

/// A row that holds two vectors, each followed by a number.
#[inline(always)]
pub(super) fn gather_vectors<L: Lanes>(column: &[SharedPack], rows: &Rows) -> [(Vec3<L>, L); 2] {
    let [a, b, c, d, e, f, g, h] = L::gather(column, rows);
    [(Vec3::new(a, b, c), d), (Vec3::new(e, f, g), h)]
}

#[inline(always)]
pub(super) fn scatter_vectors<L: Lanes>(
    [(first, d), (second, h)]: [(Vec3<L>, L); 2],
    column: &[SharedPack],
    rows: &Rows,
    lanes: u8,
) {
    L::scatter(
        [first.x, first.y, first.z, d, second.x, second.y, second.z, h],
        column,
        rows,
        lanes,
    );
}

/// A row that holds a symmetric tensor and two numbers.
#[inline(always)]
pub(super) fn gather_tensor<L: Lanes>(column: &[SharedPack], rows: &Rows) -> (Symmetric3<L>, L, L) {
    let [xx, yy, zz, xy, xz, yz, first, second] = L::gather(column, rows);
    (Symmetric3 { diagonal: Vec3::new(xx, yy, zz), upper: Vec3::new(xy, xz, yz) }, first, second)
}

/// How a body yields to an impulse about its centre of mass, in the world's axes.
#[derive(Clone, Copy, Default)]
pub(super) struct Yield<L> {
    pub inverse_mass: L,
    pub inverse_inertia: Symmetric3<L>,
}

impl<L: Lanes> Yield<L> {
    /// The change in velocity.
    #[inline(always)]
    pub fn to(&self, impulse: Force<L>) -> Motion<L> {
        Motion {
            angular: self.inverse_inertia * impulse.angular,
            linear: impulse.linear * self.inverse_mass,
        }
    }
}

impl Context<'_> {
    /// Whether no substep starts at `elapsed`.
    #[inline(always)]
    pub fn is_over(&self, elapsed: f32) -> bool {
        elapsed + 0.5 * self.span > self.settings.timestep
    }

    #[inline(always)]
    pub fn velocity<L: Lanes>(&self, bodies: &Rows) -> Motion<L> {
        let [(linear, _), (angular, _)] = gather_vectors(self.velocities, bodies);
        Motion { angular, linear }
    }

    #[inline(always)]
    pub fn set_velocity<L: Lanes>(&self, bodies: &Rows, lanes: u8, velocity: Motion<L>) {
        let row = [(velocity.linear, L::zero()), (velocity.angular, L::zero())];
        scatter_vectors(row, self.velocities, bodies, lanes);
    }

    /// The velocities of each constraint's two bodies.
    #[inline(always)]
    pub fn velocities<L: Lanes>(&self, seats: &ConstraintSeats) -> [Motion<L>; 2] {
        [self.velocity(&seats.bodies[0]), self.velocity(&seats.bodies[1])]
    }

    /// Writes back those of dynamic bodies. The others may be in use on other threads.
    #[inline(always)]
    pub fn set_velocities<L: Lanes>(&self, seats: &ConstraintSeats, velocities: [Motion<L>; 2]) {
        self.set_velocity(&seats.bodies[0], seats.dynamic[0], velocities[0]);
        self.set_velocity(&seats.bodies[1], seats.dynamic[1], velocities[1]);
    }

    /// How one side's bodies yield, when they are turned by `rotation`.
    #[inline(always)]
    pub fn yielding<L: Lanes>(&self, bodies: &Rows, rotation: Quat<L>) -> Yield<L> {
        let (inverse_inertia, inverse_mass, _) = gather_tensor::<L>(self.mobilities, bodies);
        Yield { inverse_mass, inverse_inertia: inverse_inertia.rotated(rotation.to_mat3()) }
    }

    /// How far one side's bodies have moved, `elapsed` seconds into the step.
    ///
    /// Several groups can share a kinematic body and be at different substeps, so its row is left
    /// alone, and its displacement follows from its velocity.
    #[inline(always)]
    pub fn displacement<L: Lanes>(
        &self,
        seats: &ConstraintSeats,
        side: usize,
        elapsed: f32,
    ) -> Shift<L> {
        let bodies = &seats.bodies[side];
        let stored = Shift::gather(self.displacements, bodies);
        if !seats.has_kinematic {
            return stored;
        }
        let (_, inverse_mass, _) = gather_tensor::<L>(self.mobilities, bodies);
        let is_driven = inverse_mass.equal(L::zero());
        let driven = stored.advanced(self.velocity(bodies), elapsed);
        // A static body must come out exactly as it would in a pack with no kinematic one.
        let turns =
            is_driven & self.velocity::<L>(bodies).angular.length_squared().greater(L::zero());
        Shift {
            translation: Vec3::select(is_driven, driven.translation, stored.translation),
            extra: stored.extra,
            rotation: Quat::select(turns, driven.rotation, stored.rotation),
        }
    }
}
