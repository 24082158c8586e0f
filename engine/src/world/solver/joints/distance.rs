//! A pack of distance joints: the length `q` of the gap between two anchors stays in a range.
//!
//! ```text
//! q = |d|          q̇ = n·(v₂ + ω₂ × r₂ − v₁ − ω₁ × r₁)          n = d / q
//! ```
//!
//! Each end of the range is a [block](super::block)'s compliant row that can only push inwards. With `u`
//! the rate that there would be without the impulse `p`, and `w = J M⁻¹ Jᵀ`:
//!
//! ```text
//! p = (clamp(u, −a(q − low), a(high − q)) − u) / (w + α̃)          a(room) = room / h, or s room / h if < 0
//! ```
//!
//! Room counts in full, so a slack rope does nothing until the substep in which it would be taut. Where
//! the two ends are one there is never any room, and the damper acts both ways.

use phalanx_simd::{Force, Lanes, Motion, Quat, Vec3};

use super::block::travel;
use super::firmness::{COMPLIANT_MEMORY, give, rigid_memory, trust};
use super::row::{Mounted, Row, Stance};
use crate::world::joints::JointRecord;
use crate::world::solver::context::{Context, Rows, Yield, scatter_vectors};
use crate::world::solver::friction::reciprocal;
use crate::world::solver::schedule::ConstraintSeats;

/// The most that the gap or an arm may turn in a substep, in radians, with the row fully trusted.
const TRUSTED_TURN: f32 = 0.5;

/// A shorter arm than this, in metres, counts as this long. So a wheel that hangs by its hub may spin
/// at any speed.
const SHORT_ARM: f32 = 1e-3;

/// The greatest `k h² w` that is left explicit, where `k` is the stiffness that tension gives sideways.
const STEADY_SWAY: f32 = 0.3;

#[derive(Clone, Copy, Default)]
pub(super) struct Distances<L> {
    seats: ConstraintSeats,
    /// The first row of each lane's record.
    records: Rows,
    /// When the step began: the joints, and the bodies' rotations.
    start: Stance<L>,
    rotations: [Quat<L>; 2],
    range: [L; 2],
    /// `s / h` and `α̃`.
    push_rate: L,
    softness: L,
    trust: L,
    arms: [Vec3<L>; 2],
    yields: [Yield<L>; 2],
    row: Row<L>,
    /// What a unit of impulse adds to each body's velocity, and to `q̇`.
    responses: [Motion<L>; 2],
    response: L,
    /// The least and the greatest `q̇` that the next substep allows.
    allowed: [L; 2],
    impulse: L,
}

impl<L: Lanes> Distances<L> {
    pub fn seat(&mut self, seats: &ConstraintSeats) {
        self.seats = *seats;
        self.records = seats.seats.items.map(|joint| joint * JointRecord::ROWS);
    }

    #[inline(always)]
    pub fn read(&mut self, context: &Context) {
        let mounted = Mounted::<L>::gather(context, &self.seats, &self.records);
        (self.start, self.rotations) = (mounted.start, mounted.rotations);
        (self.push_rate, self.softness) = give(mounted.compliance, mounted.damping, context);

        [self.impulse, ..] = L::gather(&context.joints[JointRecord::STATE_ROW..], &self.records);
        let [low, high, ..] = L::gather(&context.joints[JointRecord::FREEDOM_ROW..], &self.records);
        // A rope's ends must be able to pass through each other, which the row would take for a length
        // below zero.
        self.range = [L::select(low.greater(L::zero()), low, L::splat(f32::NEG_INFINITY)), high];
    }

    /// Finds the row where the bodies are at `elapsed`, and what the substep from there allows.
    #[inline(always)]
    pub fn linearize(&mut self, context: &Context, elapsed: f32) {
        let moved = [
            context.displacement::<L>(&self.seats, 0, elapsed),
            context.displacement::<L>(&self.seats, 1, elapsed),
        ];
        let now = self.start.shifted(moved);
        let (direction, length) = now.gap.direction_or(Vec3::splat(Vec3::Z));
        (self.arms, self.row) = (now.arms, Row::pushing(length, direction, now.arms));
        self.yields = [
            context.yielding(&self.seats.bodies[0], moved[0].rotation * self.rotations[0]),
            context.yielding(&self.seats.bodies[1], moved[1].rotation * self.rotations[1]),
        ];
        self.responses = self.responses_to(&self.row);
        self.response = self.row.rate(&self.responses);
        self.look_ahead(context, &now);
    }

    /// A swing lengthens the gap by more than `q̇` tells, so that much less is allowed.
    #[inline(always)]
    fn look_ahead(&mut self, context: &Context, now: &Stance<L>) {
        let velocities = context.velocities(&self.seats);
        let heading =
            now.shifted([travel(velocities[0], context.span), travel(velocities[1], context.span)]);
        let curving =
            (heading.gap.length() - self.row.value) * context.rate - self.row.rate(&velocities);
        let [below, above] = self.rooms();
        let error = (-below.min(above)).only(self.is_rigid());
        self.trust = trust(error, &velocities, context).min(foresight(now, &heading));
        let (curving, push_rate) = (curving * self.trust, self.push_rate * self.trust);
        self.allowed = [
            -self.approach(context, below, push_rate) - curving,
            self.approach(context, above, push_rate) - curving,
        ];
    }

    #[inline(always)]
    pub fn recall(&mut self, context: &Context) {
        let memory =
            L::select(self.is_rigid(), L::splat(rigid_memory(context)), L::splat(COMPLIANT_MEMORY));
        self.impulse = self.impulse * (memory * self.trust);
        let velocities = context.velocities(&self.seats);
        context.set_velocities(&self.seats, pushed(velocities, self.responses, self.impulse));
    }

    #[inline(always)]
    pub fn steer(&mut self, context: &Context) {
        let velocities = context.velocities(&self.seats);
        let change = self.correction(&velocities, self.allowed);
        self.impulse += change;
        let velocities = self.steadied(context, pushed(velocities, self.responses, change));
        context.set_velocities(&self.seats, velocities);
    }

    /// A tension `T` holds the anchors in line with the stiffness `k = T / q`, which the row applies
    /// explicitly. A short line or a light body would shake ever harder, so the excess damps their sway.
    #[inline(always)]
    fn steadied(&self, context: &Context, velocities: [Motion<L>; 2]) -> [Motion<L>; 2] {
        let ([first, second], along) = (velocities, self.row.direction);
        let parting = (second.linear + second.angular.cross(self.arms[1]))
            - (first.linear + first.angular.cross(self.arms[0]));
        let (across, speed) = (parting - along * parting.dot(along)).direction_or(Vec3::zero());
        let sway = Row::pushing(L::zero(), across, self.arms);
        let responses = self.responses_to(&sway);
        let response = sway.rate(&responses);
        // `k h² w` and its bound, each times `q`.
        let (load, most) =
            (self.impulse.abs() * response * context.span, self.row.value * STEADY_SWAY);
        let impulse = (most / load - L::one()) * speed / response;
        pushed(velocities, responses, impulse.only(load.greater(most)))
    }

    /// Stops a rigid joint from leaving its range, or from being flung back into it. A spring may be.
    #[inline(always)]
    pub fn settle(&mut self, context: &Context) {
        let (velocities, [below, above]) = (context.velocities(&self.seats), self.rooms());
        let allowed =
            [-self.approach(context, below, L::zero()), self.approach(context, above, L::zero())];
        let change = self.correction(&velocities, allowed).only(self.is_rigid());
        self.impulse += change;
        context.set_velocities(&self.seats, pushed(velocities, self.responses, change));
    }

    #[inline(always)]
    pub fn write(&mut self, context: &Context) {
        let (records, lanes) = (&self.records, self.seats.seats.taken);
        // A body that has diverged is frozen, and must not live on in its joints.
        let is_sound = self.impulse.abs().less(L::splat(f32::INFINITY));
        let mut state = [L::zero(); 8];
        state[0] = self.impulse.only(is_sound);
        L::scatter(state, &context.joints[JointRecord::STATE_ROW..], records, lanes);

        let force = (self.row.direction * (self.impulse * context.rate)).only(is_sound);
        let row = [(force, L::zero()), (Vec3::zero(), L::zero())];
        scatter_vectors(row, &context.joints[JointRecord::REACTION_ROW..], records, lanes);
    }

    #[inline(always)]
    fn is_rigid(&self) -> L::Mask {
        self.softness.equal(L::zero())
    }

    /// How far the length is above the least, and below the greatest.
    #[inline(always)]
    fn rooms(&self) -> [L; 2] {
        [self.row.value - self.range[0], self.range[1] - self.row.value]
    }

    /// `a(room)`, where `push_rate` stands for `s / h`.
    #[inline(always)]
    fn approach(&self, context: &Context, room: L, push_rate: L) -> L {
        let is_slack = room.greater(L::zero()) & self.range[0].less(self.range[1]);
        room * L::select(is_slack, L::splat(context.rate), push_rate)
    }

    /// `Δp`.
    #[inline(always)]
    fn correction(&self, velocities: &[Motion<L>; 2], [least, greatest]: [L; 2]) -> L {
        let free = self.row.rate(velocities) - self.response * self.impulse;
        let mass = reciprocal(self.response + self.softness);
        (free.clamp(least, greatest) - free) * mass - self.impulse
    }

    /// `M⁻¹ Jᵀ`.
    #[inline(always)]
    fn responses_to(&self, &Row { direction, levers, .. }: &Row<L>) -> [Motion<L>; 2] {
        [
            -self.yields[0].to(Force { angular: levers[0], linear: direction }),
            self.yields[1].to(Force { angular: levers[1], linear: direction }),
        ]
    }
}

#[inline(always)]
fn pushed<L: Lanes>(velocities: [Motion<L>; 2], by: [Motion<L>; 2], impulse: L) -> [Motion<L>; 2] {
    [velocities[0] + by[0] * impulse, velocities[1] + by[1] * impulse]
}

/// How far one row can be trusted through a substep, from 0 to 1. Once the gap or an arm has turned
/// far, an impulse along the old direction would add energy in place of closing the joint.
#[inline(always)]
fn foresight<L: Lanes>(now: &Stance<L>, heading: &Stance<L>) -> L {
    let mut turn = squared_turn(now.gap, heading.gap, f32::MIN_POSITIVE);
    for side in 0..2 {
        turn = turn.max(squared_turn(now.arms[side], heading.arms[side], SHORT_ARM * SHORT_ARM));
    }
    let most = L::splat(TRUSTED_TURN * TRUSTED_TURN);
    most / turn.max(most)
}

#[inline(always)]
fn squared_turn<L: Lanes>(from: Vec3<L>, to: Vec3<L>, least_square: f32) -> L {
    (to - from).length_squared() / from.length_squared().max(L::splat(least_square))
}
