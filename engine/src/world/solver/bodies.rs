//! The stages that treat each body by itself.

use phalanx_simd::{Lanes, Mask, Mat3, Motion, Quat, Symmetric3, Vec3};

use super::context::{Context, Rows, Shift, gather_tensor, gather_vectors, scatter_vectors};
use super::schedule::{BodySeats, Seats};

/// The most that a body turns in a substep, in radians. Beyond it Euler's equations cannot be solved.
const MOST_TURN: f32 = 1.5;

/// Fixed-point rounds of the implicit midpoint rule for those equations.
const GYROSCOPIC_ROUNDS: usize = 3;

#[inline(always)]
pub(super) fn set_course<L: Lanes>(context: &Context, pack: &mut BodySeats) {
    let velocity = context.velocity::<L>(&pack.seats.items).linear;
    let course = velocity * L::splat(context.settings.timestep);
    for (value, stored) in course.to_array().into_iter().zip(&mut pack.course) {
        value.store(stored, 0);
    }
}

/// `v += h (g + F/m)` and `I ω̇ = τ − ω × I ω`, and then implicit damping.
#[inline(always)]
pub(super) fn forces<L: Lanes>(context: &Context, seats: &Seats) {
    let (rows, span) = (&seats.items, L::splat(context.span));
    let (inertia, _, gravity_scale) = gather_tensor::<L>(context.massiveness, rows);
    let (inverse_inertia, inverse_mass, _) = gather_tensor::<L>(context.mobilities, rows);
    let [(force, linear_damping), (torque, angular_damping)] =
        gather_vectors::<L>(context.loads, rows);
    let Motion { mut angular, mut linear } = context.velocity::<L>(rows);

    let gravity = Vec3::splat(context.settings.gravity.into()) * gravity_scale;
    linear += (gravity + force * inverse_mass) * span;

    // Most packs need few of these terms, and each is a long chain of dependent operations.
    let is_twisted = !is_zero(torque);
    if is_twisted.any() {
        let axes = axes::<L>(context, rows);
        let gain = axes * (inverse_inertia * (axes.transpose() * torque)) * span;
        angular = Vec3::select(is_twisted, angular + gain, angular);
    }
    let most_speed = L::splat(MOST_TURN * context.rate);
    let is_too_fast = angular.length_squared().greater(most_speed * most_speed);
    if is_too_fast.any() {
        angular = Vec3::select(is_too_fast, angular * (most_speed / angular.length()), angular);
    }
    let precesses = !is_isotropic(inertia);
    if precesses.any() {
        let axes = axes::<L>(context, rows);
        let change = precession(axes.transpose() * angular, inertia, inverse_inertia, span);
        angular = Vec3::select(precesses, angular + axes * change, angular);
    }

    let velocity = Motion {
        angular: angular * (L::one() / (L::one() + span * angular_damping)),
        linear: linear * (L::one() / (L::one() + span * linear_damping)),
    };
    let velocity = quarantine(context, seats, velocity);
    context.set_velocity(rows, seats.taken, velocity);
}

/// The bodies' own axes, as they stand in this substep.
#[inline(always)]
fn axes<L: Lanes>(context: &Context, rows: &Rows) -> Mat3<L> {
    let turn = Shift::<L>::gather(context.displacements, rows).rotation;
    (turn * Shift::gather(context.placements, rows).rotation).to_mat3()
}

/// Whether it is the same about every axis, as a ball's or a cube's is.
#[inline(always)]
fn is_isotropic<L: Lanes>(Symmetric3 { diagonal, upper }: Symmetric3<L>) -> L::Mask {
    diagonal.x.equal(diagonal.y) & diagonal.x.equal(diagonal.z) & is_zero(upper)
}

#[inline(always)]
fn is_zero<L: Lanes>(Vec3 { x, y, z }: Vec3<L>) -> L::Mask {
    (x.abs() + y.abs() + z.abs()).equal(L::zero())
}

/// How a free body's spin changes in its own axes. The midpoint rule keeps both the energy and the
/// size of the angular momentum, where an explicit step gains them and an implicit one loses them.
#[inline(always)]
fn precession<L: Lanes>(
    spin: Vec3<L>,
    inertia: Symmetric3<L>,
    inverse_inertia: Symmetric3<L>,
    span: L,
) -> Vec3<L> {
    let mut change = Vec3::zero();
    for _ in 0..GYROSCOPIC_ROUNDS {
        let midway = spin + change * L::splat(0.5);
        change = inverse_inertia * (inertia * midway).cross(midway) * span;
    }
    // The rounds fall short for the fastest spins, and must never add energy then.
    let next = spin + change;
    let (before, after) = (spin.dot(inertia * spin), next.dot(inertia * next));
    let gained = after.greater(before * 1.000_001);
    if !gained.any() {
        return change;
    }
    Vec3::select(gained, next * (before / after).sqrt() - spin, change)
}

/// `x += h v`, with the velocities that the constraints have left.
#[inline(always)]
pub(super) fn integration<L: Lanes>(context: &Context, seats: &Seats) {
    let displacement = Shift::<L>::gather(context.displacements, &seats.items);
    let advanced = displacement.advanced(context.velocity(&seats.items), context.span);
    advanced.scatter(context.displacements, &seats.items, seats.taken);
}

/// Stops the lanes whose velocity is not finite and marks them, before a constraint can spread it.
#[inline(always)]
fn quarantine<L: Lanes>(context: &Context, seats: &Seats, velocity: Motion<L>) -> Motion<L> {
    let is_sound = is_finite(velocity.linear.length_squared() + velocity.angular.length_squared());
    if (!is_sound).any() {
        let displacement = Shift::<L>::gather(context.displacements, &seats.items);
        let marked =
            Shift { extra: L::select(is_sound, displacement.extra, L::one()), ..displacement };
        marked.scatter(context.displacements, &seats.items, seats.taken);
    }
    velocity.only(is_sound)
}

#[inline(always)]
fn is_finite<L: Lanes>(value: L) -> L::Mask {
    value.abs().less(L::splat(f32::INFINITY))
}

/// Ends the step: moves each placement by its displacement, clears its load, and times its rest.
/// Returns whether any body has diverged.
#[inline(always)]
pub(super) fn finish<L: Lanes>(context: &Context, pack: &mut BodySeats) -> bool {
    let (rows, lanes, settings) = (&pack.seats.items, pack.seats.taken, context.settings);
    let old = Shift::<L>::gather(context.placements, rows);
    let moved = Shift::<L>::gather(context.displacements, rows);
    let velocity = context.velocity::<L>(rows);
    let position = old.translation + moved.translation;
    let rotation = (moved.rotation * old.rotation).renormalize();
    let travel = position - old.translation;

    // Being pushed out of an overlap leaves no velocity, but is not rest.
    let (_, _, radius) = gather_tensor::<L>(context.mobilities, rows);
    let speed = velocity.linear.length() + velocity.angular.length() * radius;
    let drift = (travel.length() + moved.rotation.vector.length() * (radius + radius))
        * settings.timestep.recip();
    let rests = speed.max(drift).less(L::splat(settings.sleep_speed));
    let rest_time = (old.extra + L::splat(settings.timestep)).only(rests);

    // At millions of radians in a substep, sine and cosine no longer give a unit quaternion.
    let is_unit = (rotation.length_squared() - L::one()).abs().less(L::splat(5e-4));
    let is_sound = is_finite(speed + drift) & moved.extra.equal(L::zero()) & is_unit;
    // Falling short of the course is safe.
    let [x, y, z] = &pack.course;
    let course = Vec3::new(L::load(x, 0), L::load(y, 0), L::load(z, 0));
    let straying = (travel - course).length().min(travel.length());
    pack.strayed = (straying.greater(L::load(&pack.leeway, 0)) & is_sound).bits() as u8 & lanes;

    // Adding zero turns −0 into 0. Which of the two a sum gives can depend on a pack's other lanes.
    let placement = Shift {
        translation: Vec3::select(is_sound, position, old.translation) + Vec3::zero(),
        extra: L::select(is_sound, rest_time, -L::one()),
        rotation: Quat::select(is_sound, rotation, old.rotation) + Quat::default(),
    };
    let remainder = (moved.translation - travel).only(is_sound);
    old.scatter(context.previous, rows, lanes);
    placement.scatter(context.placements, rows, lanes);
    Shift { translation: remainder, extra: L::zero(), rotation: Quat::identity() }.scatter(
        context.displacements,
        rows,
        lanes,
    );
    context.set_velocity(rows, lanes, velocity.only(is_sound) + Motion::default());

    let [(_, linear_damping), (_, angular_damping)] = gather_vectors::<L>(context.loads, rows);
    scatter_vectors(
        [(Vec3::zero(), linear_damping), (Vec3::zero(), angular_damping)],
        context.loads,
        rows,
        lanes,
    );
    (!is_sound).bits() & u32::from(lanes) != 0
}
