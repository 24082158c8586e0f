//! What the primitive constraints are made from, and what they make.

use phalanx_simd::{Lanes, Motion, Quat, Vec3};

use crate::world::solver::context::{Context, Rows, Shift};
use crate::world::solver::schedule::ConstraintSeats;

/// How a joint's two frames stand, in the world's axes.
#[derive(Clone, Copy, Default)]
pub(super) struct Stance<L> {
    /// From each body's centre of mass to its anchor.
    pub arms: [Vec3<L>; 2],
    /// From the first anchor to the second.
    pub gap: Vec3<L>,
    pub frames: [Quat<L>; 2],
}

impl<L: Lanes> Stance<L> {
    /// Once the bodies have moved. The gap takes only differences, which keep their precision.
    #[inline(always)]
    pub fn shifted(&self, [first, second]: [Shift<L>; 2]) -> Self {
        let arms = [first.rotation * self.arms[0], second.rotation * self.arms[1]];
        let swung = (arms[1] - self.arms[1]) - (arms[0] - self.arms[0]);
        Self {
            arms,
            gap: self.gap + (second.translation - first.translation) + swung,
            frames: [first.rotation * self.frames[0], second.rotation * self.frames[1]],
        }
    }

    /// The second frame's rotation in the first.
    #[inline(always)]
    pub fn relative(&self) -> Quat<L> {
        self.frames[0].conjugate() * self.frames[1]
    }
}

/// A pack of joints on their bodies, as the step begins.
#[derive(Clone, Copy)]
pub(super) struct Mounted<L> {
    pub start: Stance<L>,
    /// The bodies'.
    pub rotations: [Quat<L>; 2],
    pub compliance: L,
    pub damping: L,
}

impl<L: Lanes> Mounted<L> {
    /// `records` has the first row of each lane's record.
    #[inline(always)]
    pub fn gather(context: &Context, seats: &ConstraintSeats, records: &Rows) -> Self {
        let [first, second] = &seats.bodies;
        let placed: [Shift<L>; 2] =
            [Shift::gather(context.placements, first), Shift::gather(context.placements, second)];
        let mounts: [Shift<L>; 2] =
            [Shift::gather(context.joints, records), Shift::gather(&context.joints[1..], records)];
        let rotations = [placed[0].rotation, placed[1].rotation];
        let arms = [rotations[0] * mounts[0].translation, rotations[1] * mounts[1].translation];
        let frames = [rotations[0] * mounts[0].rotation, rotations[1] * mounts[1].rotation];
        let gap = (placed[1].translation - placed[0].translation) - arms[0] + arms[1];
        let (compliance, damping) = (mounts[0].extra, mounts[1].extra);
        Self { start: Stance { arms, gap, frames }, rotations, compliance, damping }
    }
}

/// One scalar constraint `C` and its gradient: `Ċ = n·(v₂ − v₁) + l₂·ω₂ − l₁·ω₁`.
#[derive(Clone, Copy, Default)]
pub(super) struct Row<L> {
    pub value: L,
    pub direction: Vec3<L>,
    pub levers: [Vec3<L>; 2],
}

impl<L: Lanes> Row<L> {
    /// A row that only turns the bodies.
    #[inline(always)]
    pub fn turning(value: L, axis: Vec3<L>) -> Self {
        Self { value, direction: Vec3::zero(), levers: [axis, axis] }
    }

    /// A row that pushes at the ends of `arms`.
    #[inline(always)]
    pub fn pushing(value: L, direction: Vec3<L>, arms: [Vec3<L>; 2]) -> Self {
        Self { value, direction, levers: [arms[0].cross(direction), arms[1].cross(direction)] }
    }

    /// `Ċ`.
    #[inline(always)]
    pub fn rate(&self, [first, second]: &[Motion<L>; 2]) -> L {
        self.direction.dot(second.linear - first.linear)
            + (self.levers[1].dot(second.angular) - self.levers[0].dot(first.angular))
    }
}
