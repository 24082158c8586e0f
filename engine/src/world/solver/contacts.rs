//! Contacts, one manifold to a lane.
//!
//! XPBD's update for a point with the gap `C`, written for the impulse `p = λ/h`. The constraint is
//! taken where the bodies are heading, so that its value is `C + h Jv`:
//!
//! ```text
//! Δp = −(Jv + C/h + α̃ p) / (w + α̃)          p ≥ 0
//! ```
//!
//! An open gap counts in full and has no compliance. Of an overlap only the share `baumgarte`
//! counts, up to the push-out speed, and relaxation then takes back the velocity that this gave.

use phalanx_simd::{Force, Lanes, Mask, Motion, Quat, Vec3};

use super::Constraints;
use super::context::{Context, Rows, Shift, Yield, gather_vectors};
use super::friction::{Friction, reciprocal};
use super::schedule::ConstraintSeats;
use crate::world::contacts::ContactRecord;

/// `α̃ / w` while overlapping. A little compliance shares the load among redundant points, and keeps
/// the last substep's impulses from ringing in a tall stack.
const SOFTNESS: f32 = 0.06;

/// A warm start is at most this many times the last, plus what this acceleration, in m/s², would
/// take. A steady load is reached within a few steps. An impact is not repeated, which one
/// iteration could not undo: a box that was dropped on a lighter one would bounce.
const WARM_GROWTH: f32 = 1.2;
const WARM_ACCELERATION: f32 = 20.0;

/// A manifold's points are gone over again while one of them changes the bodies' speed by more than
/// this, in m/s. In one pass the first point takes too much of an impact, and starts a spin.
const IMPACT_SPEED: f32 = 0.02;
const IMPACT_ROUNDS: usize = 8;

/// A point that is this far from touching counts half towards the centre of friction, in metres.
const FRICTION_REACH: f32 = 0.001;

/// Passes over a manifold's points in a bounce, so that a flat landing does not start a spin.
const BOUNCE_ROUNDS: usize = 6;

#[derive(Clone, Copy, Default)]
pub(super) struct ContactPack<L> {
    seats: ConstraintSeats,
    /// The first row of each lane's record.
    rows: Rows,
    /// The most points that a lane has. The others' extra points are too far away to matter.
    point_count: usize,
    yields: [Yield<L>; 2],
    normal: Vec3<L>,
    friction: Friction<L>,
    total_friction: Vec3<L>,
    /// The sum of the impulses that the substep started from, and what any sum may start from.
    warmth: L,
    free_warmth: L,
    /// The change in an impulse that calls for another pass. It is infinite for a single point.
    impact: L,
    points: [Point<L>; 4],
    restitution: L,
    /// Each point's `Jv` before the step.
    approach: [L; 4],
}

#[derive(Clone, Copy, Default)]
struct Point<L> {
    /// Each body's arm across the normal.
    levers: [Vec3<L>; 2],
    mass: L,
    /// The gap with no displacement, and with the present one.
    base_gap: L,
    gap: L,
    /// How far it is from the centre of friction.
    radius: L,
    /// In this substep, and summed over the step.
    impulse: L,
    total: L,
}

impl<L: Lanes> Point<L> {
    /// `J` times the bodies' velocities, or times their displacements.
    #[inline(always)]
    fn opening(&self, normal: Vec3<L>, [first, second]: &[Motion<L>; 2]) -> L {
        normal.dot(second.linear - first.linear)
            + (self.levers[1].dot(second.angular) - self.levers[0].dot(first.angular))
    }

    #[inline(always)]
    fn push(
        &self,
        normal: Vec3<L>,
        impulse: L,
        yields: &[Yield<L>; 2],
        velocities: &mut [Motion<L>; 2],
    ) {
        // The responses do not depend on the impulse, so they are ready by the time that it is.
        velocities[0] -= yields[0].to(Force { angular: self.levers[0], linear: normal }) * impulse;
        velocities[1] += yields[1].to(Force { angular: self.levers[1], linear: normal }) * impulse;
    }
}

/// A displacement as a small motion.
#[inline(always)]
fn twist_of<L: Lanes>(translation: Vec3<L>, rotation: Quat<L>) -> Motion<L> {
    Motion { angular: rotation.vector + rotation.vector, linear: translation }
}

impl<L: Lanes> Constraints for ContactPack<L> {
    fn seat(&mut self, seats: &ConstraintSeats) {
        self.seats = *seats;
        self.rows = seats.seats.items.map(|contact| contact * ContactRecord::ROWS);
        self.point_count = 4 - usize::from(seats.kind);
    }

    #[inline(always)]
    fn prepare(&mut self, context: &Context) {
        let [first, second] = &self.seats.bodies;
        let placed = [
            Shift::<L>::gather(context.placements, first),
            Shift::gather(context.placements, second),
        ];
        self.yields = [
            context.yielding(first, placed[0].rotation),
            context.yielding(second, placed[1].rotation),
        ];
        let [(normal, friction), (offset, restitution)] =
            gather_vectors::<L>(&context.contacts[ContactRecord::FRAME_ROW..], &self.rows);
        (self.normal, self.restitution, self.total_friction) = (normal, restitution, Vec3::zero());

        // How the bodies have moved since the manifold was found.
        let [(vector, scalar), (other_vector, other_scalar)] =
            gather_vectors::<L>(&context.contacts[ContactRecord::ROTATIONS_ROW..], &self.rows);
        let then = [Quat { vector, scalar }, Quat { vector: other_vector, scalar: other_scalar }];
        let since = [
            twist_of(offset, placed[0].rotation * then[0].conjugate()),
            twist_of(
                placed[1].translation - placed[0].translation,
                placed[1].rotation * then[1].conjugate(),
            ),
        ];
        let center = self.prepare_points(context, offset, &since);

        let [a, b, c, d, x, y, z, twist] =
            L::gather(&context.contacts[ContactRecord::WARM_ROW..], &self.rows);
        for (point, impulse) in self.points.iter_mut().zip([a, b, c, d]) {
            (point.impulse, point.total) = (impulse, L::zero());
        }
        self.warmth = a + b + c + d;
        let inverse_mass = self.yields[0].inverse_mass + self.yields[1].inverse_mass;
        self.free_warmth = reciprocal(inverse_mass) * (WARM_ACCELERATION * context.span);
        let has_several = self.points[1].base_gap.less(L::splat(0.5 * ContactRecord::ABSENT))
            & Mask::splat(self.point_count > 1);
        self.impact = L::select(
            has_several,
            reciprocal(inverse_mass) * IMPACT_SPEED,
            L::splat(f32::INFINITY),
        );
        let warm = (Vec3::new(x, y, z), twist);
        self.friction =
            Friction::new(friction, normal, [center + offset, center], &self.yields, warm);
        if restitution.greater(L::zero()).any() {
            let velocities = context.velocities(&self.seats);
            for (approach, point) in self.approach.iter_mut().zip(&self.points[..self.point_count])
            {
                *approach = point.opening(normal, &velocities);
            }
        }
    }

    #[inline(always)]
    fn warm_start(&mut self, context: &Context) {
        let mut wrenches = self.friction.wrenches(self.normal);
        for point in &self.points[..self.point_count] {
            for side in 0..2 {
                wrenches[side] +=
                    Force { angular: point.levers[side], linear: self.normal } * point.impulse;
            }
        }
        let [first, second] = context.velocities(&self.seats);
        let velocities =
            [first - self.yields[0].to(wrenches[0]), second + self.yields[1].to(wrenches[1])];
        context.set_velocities(&self.seats, velocities);
    }

    #[inline(always)]
    fn solve(&mut self, context: &Context, _elapsed: f32) {
        let settings = context.settings;
        self.press(context, settings.baumgarte * context.rate, 1.0 / (1.0 + SOFTNESS));
    }

    #[inline(always)]
    fn relax(&mut self, context: &Context, elapsed: f32) {
        let moved = self.displacements(context, elapsed);
        for point in &mut self.points[..self.point_count] {
            point.gap = point.base_gap + point.opening(self.normal, &moved);
        }
        let pressure = self.press(context, 0.0, 1.0);
        self.total_friction += self.friction.impulse();

        self.warmth = pressure.min(self.warmth * WARM_GROWTH + self.free_warmth);
        let kept = L::select(self.warmth.less(pressure), self.warmth / pressure, L::one());
        for point in &mut self.points[..self.point_count] {
            point.total += point.impulse;
            point.impulse = point.impulse * kept;
        }
        self.friction.scale(kept);
    }

    #[inline(always)]
    fn finish(&mut self, context: &Context) {
        let (mut warm, mut total) = ([L::zero(); 4], [L::zero(); 4]);
        let mut least_gap = L::splat(ContactRecord::ABSENT);
        for (index, point) in self.points[..self.point_count].iter().enumerate() {
            (warm[index], total[index]) = (point.impulse, point.total);
            least_gap = least_gap.min(point.gap);
        }
        let rows = [
            (ContactRecord::WARM_ROW, warm, self.friction.impulse(), self.friction.twist),
            (ContactRecord::TOTAL_ROW, total, self.total_friction, least_gap),
        ];
        for (row, [a, b, c, d], Vec3 { x, y, z }, last) in rows {
            L::scatter(
                [a, b, c, d, x, y, z, last],
                &context.contacts[row..],
                &self.rows,
                self.seats.seats.taken,
            );
        }
    }
}

impl<L: Lanes> ContactPack<L> {
    /// Sets up each point, and returns the centre of friction from the second body's centre of mass.
    #[inline(always)]
    fn prepare_points(
        &mut self,
        context: &Context,
        offset: Vec3<L>,
        since: &[Motion<L>; 2],
    ) -> Vec3<L> {
        let (normal, yields, remainders) =
            (self.normal, &self.yields, self.displacements(context, 0.0));
        let mut anchors = [(Vec3::zero(), L::zero()); 4];
        for row in 0..self.point_count.div_ceil(2) {
            [anchors[2 * row], anchors[2 * row + 1]] =
                gather_vectors(&context.contacts[row..], &self.rows);
        }
        let points = &mut self.points[..self.point_count];
        let (mut center, mut weights) = (Vec3::zero(), L::zero());
        for (point, &(arm, distance)) in points.iter_mut().zip(&anchors) {
            point.levers = [(arm + offset).cross(normal), arm.cross(normal)];
            let mut response = yields[0].inverse_mass + yields[1].inverse_mass;
            for side in 0..2 {
                response +=
                    point.levers[side].dot(yields[side].inverse_inertia * point.levers[side]);
            }
            point.mass = reciprocal(response);
            point.base_gap = distance + point.opening(normal, since);
            point.gap = point.base_gap + point.opening(normal, &remainders);

            let far = point.gap.max(L::zero()) * FRICTION_REACH.recip();
            let weight = (L::one() / (L::one() + far * far))
                .only(distance.less(L::splat(ContactRecord::ABSENT)));
            (center, weights) = (center + arm * weight, weights + weight);
        }
        center = center * reciprocal(weights);
        for (point, &(arm, _)) in points.iter_mut().zip(&anchors) {
            point.radius = (arm - center).cross(normal).length();
        }
        center
    }

    #[inline(always)]
    fn displacements(&self, context: &Context, elapsed: f32) -> [Motion<L>; 2] {
        let first = context.displacement::<L>(&self.seats, 0, elapsed);
        let second = context.displacement::<L>(&self.seats, 1, elapsed);
        [twist_of(first.translation, first.rotation), twist_of(second.translation, second.rotation)]
    }

    /// One pass over the points and then friction. An overlap is pushed out at `push_rate` times its
    /// depth, and `firmness` is `w / (w + α̃)`. Returns the sum of the points' impulses.
    #[inline(always)]
    fn press(&mut self, context: &Context, push_rate: f32, firmness: f32) -> L {
        let mut velocities = context.velocities(&self.seats);
        let fastest_push = L::splat(-context.settings.push_out_speed);
        let mut unsettled = L::Mask::splat(true);
        for _ in 0..IMPACT_ROUNDS {
            let mut largest_change = L::zero();
            for point in &mut self.points[..self.point_count] {
                let is_open = point.gap.greater(L::zero());
                let push_out = (point.gap * push_rate).max(fastest_push);
                let bias = L::select(is_open, point.gap * context.rate, push_out);
                let firmness = L::select(is_open, L::one(), L::splat(firmness));
                let speed = point.opening(self.normal, &velocities);
                let impulse =
                    ((point.impulse - point.mass * (speed + bias)) * firmness).max(L::zero());
                let change = (impulse - point.impulse).only(unsettled);
                point.push(self.normal, change, &self.yields, &mut velocities);
                point.impulse += change;
                largest_change = largest_change.max(change.abs());
            }
            unsettled = largest_change.greater(self.impact);
            if !unsettled.any() {
                break;
            }
        }
        let (mut pressure, mut leverage) = (L::zero(), L::zero());
        for point in &self.points[..self.point_count] {
            (pressure, leverage) =
                (pressure + point.impulse, leverage + point.impulse * point.radius);
        }
        self.friction.solve(self.normal, (pressure, leverage), &self.yields, &mut velocities);
        context.set_velocities(&self.seats, velocities);
        pressure
    }

    /// Gives points that struck in this step their share of the speed that they came with.
    #[inline(always)]
    pub fn restitution(&mut self, context: &Context) {
        let is_bouncy = self.restitution.greater(L::zero());
        if !is_bouncy.any() {
            return;
        }
        let mut velocities = context.velocities(&self.seats);
        let points = &mut self.points[..self.point_count];
        let mut struck = [L::Mask::splat(false); 4];
        for (index, point) in points.iter().enumerate() {
            let was_fast = self.approach[index].less(L::splat(-context.settings.bounce_speed));
            struck[index] = is_bouncy & was_fast & point.total.greater(L::zero());
        }
        for _ in 0..BOUNCE_ROUNDS {
            for (index, point) in points.iter_mut().enumerate() {
                let shortfall = point.opening(self.normal, &velocities)
                    + self.restitution * self.approach[index];
                let change = (-point.mass * shortfall).max(-point.total).only(struck[index]);
                point.push(self.normal, change, &self.yields, &mut velocities);
                point.total += change;
                // They are parting, so the next step has no use for what stopped them.
                point.impulse = point.impulse.only(!struck[index]);
            }
        }
        context.set_velocities(&self.seats, velocities);
    }
}
