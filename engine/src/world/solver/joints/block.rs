//! A pack of joints, each solved as one block.
//!
//! A joint's primitive constraints give it up to six rows, which are solved together. This is
//! XPBD's update, written for the impulse `p = λ/h`, with the compliance `α` and the damping `β`:
//!
//! ```text
//! (J M⁻¹ Jᵀ + α̃) Δp = −(J v + b + α̃ p)          b = (C′ − C) / h − J v + s C / h
//! s = 1 / (1 + α β / h)                          α̃ = s α / h²
//! ```
//!
//! `C′` is the constraint where the bodies are heading, so a joint that swings fast does not open.
//! A rigid joint has a fixed share `s`, and relaxation takes back the velocity that this gave.

use phalanx_simd::{Force, Lanes, Mat3, Motion, Quat, Vec3};

use super::factors::{Factors, MOST_ROWS};
use super::firmness::{COMPLIANT_MEMORY, PUSH, give, rigid_memory, trust};
use super::freedom::Freedom;
use super::limit::Recovery;
use super::row::{Mounted, Row, Stance};
use super::{angular, limit, point, slider, socket, weld};
use crate::world::joints::{JointRecord, Layout, MOST_FREEDOMS};
use crate::world::solver::context::{Context, Rows, Shift, Yield, scatter_vectors};
use crate::world::solver::schedule::ConstraintSeats;

/// A socket's limits bear the weight of limbs, so they push back as the rows that hold do. A lower
/// speed would cap their torque, and leave a light limb pinned beyond them.
const FIRM: Recovery = Recovery { share: PUSH, speed: 30.0 };

/// Passes over the coordinates of a joint that has several.
const FREEDOM_ROUNDS: usize = 2;

#[derive(Clone, Copy, Default)]
pub(super) struct Block<L> {
    pub seats: ConstraintSeats,
    /// The first row of each lane's record.
    records: Rows,
    /// When the step began: the joints, and the bodies' rotations.
    start: Stance<L>,
    rotations: [Quat<L>; 2],
    /// `s / h` and `α̃`.
    push_rate: L,
    softness: L,
    /// See [`trust`].
    pub trust: L,
    pub now: Stance<L>,
    yields: [Yield<L>; 2],
    pub impulses: [L; MOST_ROWS],
    /// The first [`Layout::point_count`] are unused.
    rows: [Row<L>; MOST_ROWS],
    biases: [L; MOST_ROWS],
    pub factors: Factors<L>,
    freedoms: [Freedom<L>; MOST_FREEDOMS],
}

/// Assembles what a joint has besides the point constraint. A hinge's angle continues from the last row's.
#[inline(always)]
fn assemble<L: Lanes>(layout: Layout, stance: &Stance<L>, rows: &mut [Row<L>; MOST_ROWS]) {
    match layout {
        // A distance joint is never a block.
        Layout::Ball | Layout::Distance => {}
        Layout::Cone => rows[3] = limit::swing(stance),
        Layout::Socket => [rows[3], rows[4], rows[5]] = socket::rows(stance),
        Layout::Universal => rows[3] = angular::cross(stance),
        Layout::Revolute => {
            [rows[3], rows[4]] = angular::hinge(stance);
            rows[5] = limit::twist(stance, rows[5].value);
        }
        Layout::Prismatic => {
            [rows[0], rows[1], rows[2]] = weld::rows(stance);
            [rows[3], rows[4], rows[5]] = slider::rows(stance);
        }
        Layout::Fixed => [rows[3], rows[4], rows[5]] = weld::rows(stance),
        // About the world's axes. The compound finds their values.
        Layout::Compound => {
            let axes = Mat3::identity().columns();
            for axis in 0..3 {
                rows[axis + 3] = Row::turning(L::zero(), axes[axis]);
            }
        }
    }
}

/// `C`, by row.
#[inline(always)]
fn values<L: Lanes>(
    layout: Layout,
    stance: &Stance<L>,
    rows: &[Row<L>; MOST_ROWS],
) -> [L; MOST_ROWS] {
    let mut values = leading(stance.gap);
    for row in layout.point_count()..layout.held_count() {
        values[row] = rows[row].value;
    }
    values
}

/// A value for each row, of which the first three are a vector's.
#[inline(always)]
fn leading<L: Lanes>(Vec3 { x, y, z }: Vec3<L>) -> [L; MOST_ROWS] {
    [x, y, z, L::zero(), L::zero(), L::zero()]
}

#[inline(always)]
pub(super) fn travel<L: Lanes>(velocity: Motion<L>, span: f32) -> Shift<L> {
    let Motion { angular, linear } = velocity * L::splat(span);
    Shift { translation: linear, extra: L::zero(), rotation: Quat::from_scaled_axis(angular) }
}

impl<L: Lanes> Block<L> {
    pub fn seat(&mut self, seats: &ConstraintSeats) {
        self.seats = *seats;
        self.records = seats.seats.items.map(|joint| joint * JointRecord::ROWS);
    }

    #[inline(always)]
    pub fn velocities(&self, context: &Context) -> [Motion<L>; 2] {
        context.velocities(&self.seats)
    }

    /// Those of the point constraint. A compound's is at the child's origin, wherever that has slid to.
    #[inline(always)]
    fn arms(&self, layout: Layout) -> [Vec3<L>; 2] {
        let Stance { arms, gap, .. } = self.now;
        if layout == Layout::Compound { [arms[0] + gap, arms[1]] } else { arms }
    }

    /// `J v`.
    #[inline(always)]
    pub fn rates(&self, layout: Layout, velocities: &[Motion<L>; 2]) -> [L; MOST_ROWS] {
        let mut rates = leading(point::rate(self.arms(layout), velocities));
        for row in layout.point_count()..layout.row_count() {
            rates[row] = self.rows[row].rate(velocities);
        }
        rates
    }

    #[inline(always)]
    pub fn read(&mut self, layout: Layout, context: &Context) {
        let mounted = Mounted::<L>::gather(context, &self.seats, &self.records);
        (self.start, self.rotations) = (mounted.start, mounted.rotations);
        (self.push_rate, self.softness) = give(mounted.compliance, mounted.damping, context);

        let [impulses @ .., coordinate, _] =
            L::gather(&context.joints[JointRecord::STATE_ROW..], &self.records);
        (self.impulses, self.rows[MOST_ROWS - 1].value) = (impulses, coordinate);
        for index in 0..layout.freedom_count() {
            let rows = &context.joints[JointRecord::FREEDOM_ROW + index..];
            self.freedoms[index] = Freedom::new(L::gather(rows, &self.records));
        }
    }

    /// Finds the rows, and factorises `J M⁻¹ Jᵀ + α̃`, where the bodies are at `elapsed`.
    #[inline(always)]
    pub fn linearize(&mut self, layout: Layout, context: &Context, elapsed: f32) {
        let moved = [
            context.displacement::<L>(&self.seats, 0, elapsed),
            context.displacement::<L>(&self.seats, 1, elapsed),
        ];
        self.now = self.start.shifted(moved);
        assemble(layout, &self.now, &mut self.rows);
        self.yields = [
            context.yielding(&self.seats.bodies[0], moved[0].rotation * self.rotations[0]),
            context.yielding(&self.seats.bodies[1], moved[1].rotation * self.rotations[1]),
        ];
        let point = point::response(self.arms(layout), &self.yields).to_mat3().columns();
        for row in 0..layout.point_count() {
            for column in 0..=row {
                self.factors.lower[row][column] = point[row].to_array()[column];
            }
        }
        for row in layout.point_count()..layout.row_count() {
            let Row { direction, levers, .. } = self.rows[row];
            let response = [
                -self.yields[0].to(Force { angular: levers[0], linear: direction }),
                self.yields[1].to(Force { angular: levers[1], linear: direction }),
            ];
            self.factors.lower[row] = leading(point::rate(self.arms(layout), &response));
            for column in layout.point_count()..=row {
                self.factors.lower[row][column] = self.rows[column].rate(&response);
            }
        }
        for row in 0..layout.held_count() {
            self.factors.lower[row][row] += self.softness;
        }
        self.factors.factorize(layout.held_count(), layout.row_count());
    }

    /// Finds `b`. This is done between substeps, when the velocities suit the joints. In the middle
    /// of one, a light body can be spinning wildly for want of the impulse that is to come.
    #[inline(always)]
    pub fn look_ahead(&mut self, layout: Layout, context: &Context) {
        let velocities = self.velocities(context);
        let heading = self
            .now
            .shifted([travel(velocities[0], context.span), travel(velocities[1], context.span)]);
        let mut ahead = [Row::default(); MOST_ROWS];
        assemble(layout, &heading, &mut ahead);
        let (now, ahead) =
            (values(layout, &self.now, &self.rows), values(layout, &heading, &ahead));
        let (rates, mut error) = (self.rates(layout, &velocities), L::zero());
        for row in 0..layout.held_count() {
            let curving = (ahead[row] - now[row]) * context.rate - rates[row];
            self.biases[row] = curving + now[row] * self.push_rate;
            error = error.max(now[row].abs());
        }
        // A compliant joint is a spring, and may open as far as it likes.
        self.trust = trust(error.only(self.softness.equal(L::zero())), &velocities, context);
        for index in 0..layout.held_count() {
            self.biases[index] = self.biases[index] * self.trust;
        }
    }

    #[inline(always)]
    pub fn recall(&mut self, layout: Layout, context: &Context) {
        let is_compliant = self.softness.greater(L::zero());
        let memory =
            L::select(is_compliant, L::splat(COMPLIANT_MEMORY), L::splat(rigid_memory(context)))
                * self.trust;
        for row in 0..layout.row_count() {
            self.impulses[row] = self.impulses[row] * memory;
        }
        self.apply(layout, context, self.velocities(context), &self.impulses);
    }

    #[inline(always)]
    pub fn steer(&mut self, layout: Layout, context: &Context) {
        let velocities = self.velocities(context);
        let mut excess = self.rates(layout, &velocities);
        for row in 0..layout.held_count() {
            excess[row] += self.biases[row] + self.softness * self.impulses[row];
        }
        self.correct(layout, context, velocities, excess, true);
    }

    /// Stops a rigid joint from opening or closing. A compliant one is a spring, and may.
    #[inline(always)]
    pub fn settle(&mut self, layout: Layout, context: &Context) {
        let velocities = self.velocities(context);
        let mut excess = self.rates(layout, &velocities);
        for row in 0..layout.held_count() {
            excess[row] = excess[row].only(self.softness.equal(L::zero()));
        }
        self.correct(layout, context, velocities, excess, false);
    }

    /// Applies the impulses that take `excess` off the held rows' rates. For the other rows it is their rates.
    #[inline(always)]
    fn correct(
        &mut self,
        layout: Layout,
        context: &Context,
        velocities: [Motion<L>; 2],
        excess: [L; MOST_ROWS],
        is_steering: bool,
    ) {
        let (held, count) = (layout.held_count(), layout.row_count());
        let mut changes = [L::zero(); MOST_ROWS];
        for row in 0..count {
            changes[row] = -excess[row];
        }
        self.factors.forward(held, count, &mut changes);
        let recovery = if layout == Layout::Socket { FIRM } else { Recovery::gentle(context) };
        let recovery = is_steering.then_some(recovery);
        // What would stop each coordinate, if the others were left alone.
        let alone = changes;
        changes[held..].fill(L::zero());
        for _ in 0..layout.freedom_count().min(FREEDOM_ROUNDS) {
            for row in held..count {
                let (mass, mut stopping) =
                    (self.factors.masses[row], self.impulses[row] + alone[row]);
                for other in held..count {
                    if other != row {
                        let coupling = self.factors.lower[row.max(other)][row.min(other)];
                        stopping -= coupling * mass * changes[other];
                    }
                }
                let (freedom, coordinate) = (&mut self.freedoms[row - held], self.rows[row].value);
                let impulse = freedom.impulse(context, coordinate, mass, -stopping, recovery);
                changes[row] = impulse - self.impulses[row];
            }
        }
        self.factors.backward(held, count, &mut changes);
        self.add(layout, context, velocities, &changes);
    }

    /// Applies further impulses to bodies that have `velocities`.
    #[inline(always)]
    pub fn add(
        &mut self,
        layout: Layout,
        context: &Context,
        velocities: [Motion<L>; 2],
        impulses: &[L; MOST_ROWS],
    ) {
        for row in 0..layout.row_count() {
            self.impulses[row] += impulses[row];
        }
        self.apply(layout, context, velocities, impulses);
    }

    /// `Jᵀ p` on the second body, and its opposite on the first.
    #[inline(always)]
    fn wrenches(&self, layout: Layout, impulses: &[L; MOST_ROWS]) -> [Force<L>; 2] {
        let [mut first, mut second] = match layout.point_count() {
            0 => [Force::default(); 2],
            _ => {
                point::wrenches(self.arms(layout), Vec3::new(impulses[0], impulses[1], impulses[2]))
            }
        };
        for row in layout.point_count()..layout.row_count() {
            let (Row { direction, levers, .. }, impulse) = (self.rows[row], impulses[row]);
            second += Force { angular: levers[1], linear: direction } * impulse;
            first.angular += levers[0] * impulse;
        }
        [Force { linear: second.linear, ..first }, second]
    }

    #[inline(always)]
    fn apply(
        &self,
        layout: Layout,
        context: &Context,
        [first, second]: [Motion<L>; 2],
        impulses: &[L; MOST_ROWS],
    ) {
        let wrenches = self.wrenches(layout, impulses);
        let velocities =
            [first - self.yields[0].to(wrenches[0]), second + self.yields[1].to(wrenches[1])];
        context.set_velocities(&self.seats, velocities);
    }

    #[inline(always)]
    pub fn write(&mut self, layout: Layout, context: &Context) {
        let (records, lanes) = (&self.records, self.seats.seats.taken);
        let mut state = [L::zero(); 8];
        state[..MOST_ROWS].copy_from_slice(&self.impulses);
        state[MOST_ROWS] = self.rows[MOST_ROWS - 1].value;
        // A body that has diverged is frozen, and must not live on in its joints.
        for value in &mut state {
            *value = value.only(value.abs().less(L::splat(f32::INFINITY)));
        }
        L::scatter(state, &context.joints[JointRecord::STATE_ROW..], records, lanes);

        let impulse = self.wrenches(layout, &self.impulses)[1].about(self.now.arms[1]);
        let Force { angular, linear } = impulse * L::splat(context.rate);
        let row = [(linear, L::zero()), (angular, L::zero())];
        scatter_vectors(row, &context.joints[JointRecord::REACTION_ROW..], records, lanes);
    }
}
