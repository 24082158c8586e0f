//! Spatial algebra against the mechanics of point masses, in `f64`.

use glam::{DMat3, DQuat, DVec3};
use phalanx_simd::{Force, Inertia, Motion, Stiffness, Symmetric3, Vec3};
use proptest::prelude::*;

use crate::support::{
    Narrow, assert_matrix, assert_near, assert_vector, direction, rotation, vector,
};

/// For sums of a few products of values near one.
const ROUND_OFF: f64 = 1e-5;

/// A mass at a position.
type Particle = (f64, DVec3);

fn particles() -> impl Strategy<Value = [Particle; 4]> {
    proptest::array::uniform4((0.05..1.0, vector(1.0)))
}

/// A rigid body's velocity: its spin, and the velocity of its particle at the origin.
#[derive(Clone, Copy, Debug)]
struct Flow {
    spin: DVec3,
    drift: DVec3,
}

fn flow() -> impl Strategy<Value = Flow> {
    (vector(1.0), vector(1.0)).prop_map(|(spin, drift)| Flow { spin, drift })
}

impl Flow {
    fn at(self, point: DVec3) -> DVec3 {
        self.drift + self.spin.cross(point)
    }

    fn narrow(self) -> Motion<f32> {
        Motion { angular: self.spin.narrow(), linear: self.drift.narrow() }
    }
}

/// The inertia about the origin, as the crate's own operations put it together.
fn assemble(particles: [Particle; 4]) -> Inertia<f32> {
    particles.into_iter().fold(Inertia::default(), |sum, (mass, position)| {
        sum + Inertia::principal(mass as f32, Vec3::zero()).about((-position).narrow())
    })
}

fn outer_square(v: DVec3) -> DMat3 {
    DMat3::from_cols(v * v.x, v * v.y, v * v.z)
}

/// Checks an inertia about the origin against its definition.
#[track_caller]
fn assert_inertia(actual: Inertia<f32>, particles: [Particle; 4]) {
    let tensor = particles.map(|(m, r)| (DMat3::IDENTITY * r.dot(r) - outer_square(r)) * m);
    assert_matrix(actual.rotational.to_mat3(), tensor.iter().sum(), ROUND_OFF);
    assert_vector(actual.moment, particles.iter().map(|(m, r)| m * r).sum(), ROUND_OFF);
    assert_near(actual.mass, particles.iter().map(|(m, _)| m).sum(), ROUND_OFF);
}

/// A force that acts at a point, about the origin.
fn wrench(force: DVec3, point: DVec3) -> Force<f32> {
    Force { angular: point.cross(force).narrow(), linear: force.narrow() }
}

proptest! {
    #[test]
    fn an_inertia_is_the_sum_over_its_particles(particles in particles()) {
        assert_inertia(assemble(particles), particles);
    }

    #[test]
    fn an_inertia_moves_to_another_point(particles in particles(), point in vector(1.0)) {
        let moved = assemble(particles).about(point.narrow());
        assert_inertia(moved, particles.map(|(mass, position)| (mass, position - point)));
    }

    #[test]
    fn an_inertia_turns_with_its_particles(particles in particles(), turn in rotation()) {
        let turned = assemble(particles).rotated(DMat3::from_quat(turn).narrow());
        assert_inertia(turned, particles.map(|(mass, position)| (mass, turn * position)));
    }

    #[test]
    fn momentum_is_the_sum_over_the_particles(particles in particles(), flow in flow()) {
        let momentum = assemble(particles) * flow.narrow();
        let linear = particles.map(|(mass, position)| mass * flow.at(position));
        let angular = particles.map(|(mass, position)| position.cross(mass * flow.at(position)));
        assert_vector(momentum.linear, linear.iter().sum(), ROUND_OFF);
        assert_vector(momentum.angular, angular.iter().sum(), ROUND_OFF);
    }

    #[test]
    fn a_motion_about_a_point_holds_that_points_velocity(flow in flow(), point in vector(1.0)) {
        let moved = flow.narrow().about(point.narrow());
        assert_vector(moved.linear, flow.at(point), ROUND_OFF);
        assert_vector(moved.angular, flow.spin, ROUND_OFF);
    }

    #[test]
    fn a_turn_swings_points_about_its_line(
        axis in direction(), through in vector(1.0), point in vector(1.0),
    ) {
        let velocity = Motion::turn(axis.narrow(), through.narrow()).about(point.narrow()).linear;
        assert_vector(velocity, axis.cross(point - through), ROUND_OFF);
    }

    #[test]
    fn a_force_has_the_moment_of_its_arm(
        force in vector(1.0), point in vector(1.0), pivot in vector(1.0),
    ) {
        let moved = wrench(force, point).about(pivot.narrow());
        assert_vector(moved.angular, (point - pivot).cross(force), ROUND_OFF);
        assert_vector(moved.linear, force, ROUND_OFF);
    }

    #[test]
    fn power_is_force_times_the_velocity_where_it_acts(
        flow in flow(), force in vector(1.0), point in vector(1.0),
    ) {
        assert_near(flow.narrow().dot(wrench(force, point)), force.dot(flow.at(point)), ROUND_OFF);
    }

    #[test]
    fn the_cross_product_is_the_rate_of_a_carried_motion(carrier in flow(), carried in flow()) {
        let after = |time: f64| {
            let turn = DQuat::from_scaled_axis(carrier.spin * time);
            let origin_came_from = turn.inverse() * (-carrier.drift * time);
            Flow { spin: turn * carried.spin, drift: turn * carried.at(origin_came_from) }
        };
        let (earlier, later) = (after(-1e-5), after(1e-5));
        let rate = carrier.narrow().cross(carried.narrow());
        assert_vector(rate.angular, (later.spin - earlier.spin) / 2e-5, ROUND_OFF);
        assert_vector(rate.linear, (later.drift - earlier.drift) / 2e-5, ROUND_OFF);
    }

    #[test]
    fn a_spring_at_a_point_resists_that_points_motion_along_it(
        axis in direction(), point in vector(1.0), pivot in vector(1.0), flow in flow(),
    ) {
        let spring = Symmetric3::outer_square(axis.narrow());
        let mut stiffness = Stiffness::of_point(spring, (pivot - point).narrow());
        stiffness.move_by((-pivot).narrow());
        let (felt, force) = (stiffness * flow.narrow(), axis * axis.dot(flow.at(point)));
        assert_vector(felt.linear, force, ROUND_OFF);
        assert_vector(felt.angular, point.cross(force), ROUND_OFF);
    }

    #[test]
    fn a_crossed_tensor_gives_the_motion_of_a_pushed_point(
        axes in proptest::array::uniform3(vector(1.0)), arm in vector(1.0), push in vector(1.0),
    ) {
        let [x, y, z] = axes.map(|axis| Symmetric3::outer_square(axis.narrow()));
        let spin: DVec3 = axes.iter().map(|&axis| axis * axis.dot(arm.cross(push))).sum();
        assert_vector((x + y + z).crossed(arm.narrow()) * push.narrow(), spin.cross(arm), ROUND_OFF);
    }

    #[test]
    fn an_outer_square_projects_onto_its_vector(v in vector(1.0), w in vector(1.0)) {
        assert_vector(Symmetric3::outer_square(v.narrow()) * w.narrow(), v * v.dot(w), ROUND_OFF);
    }
}
