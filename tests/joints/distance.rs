//! Rods, ropes and springs between two anchors.

use std::f32::consts::TAU;

use phalanx::glam::{Quat, Vec3};
use phalanx::{
    Backend, BodyHandle, JointDrive, JointHandle, Pose, RigidBody, RigidJoint, World, WorldSettings,
};

use super::{GRAVITY, assert_near, bob, largest_gap, restless, run};

const WEIGHT: f32 = 2.0 * GRAVITY;

/// A bob at `place`, which is tied to the origin.
struct Tied {
    world: World,
    body: BodyHandle,
    joint: JointHandle,
}

impl Tied {
    fn new(
        settings: WorldSettings,
        place: Vec3,
        adjust: impl Fn(RigidJoint) -> RigidJoint,
    ) -> Self {
        let mut world = restless(settings);
        let body = bob(&mut world, place);
        let joint = adjust(RigidJoint::distance(Vec3::ZERO, place));
        Self { joint: world.add_joint(None, body, joint).unwrap(), world, body }
    }

    fn place(&self) -> Vec3 {
        self.world.body(self.body).unwrap().pose().position
    }

    fn velocity(&self) -> Vec3 {
        self.world.body(self.body).unwrap().linear_velocity()
    }

    fn length(&self) -> f32 {
        self.world.joint(self.joint).unwrap().position()
    }

    fn reaction(&self) -> Vec3 {
        self.world.joint(self.joint).unwrap().reaction_force()
    }

    fn launch(&mut self, velocity: Vec3) {
        self.world.body_mut(self.body).unwrap().set_velocity(velocity, Vec3::ZERO).unwrap();
    }
}

fn weightless() -> WorldSettings {
    let mut settings = WorldSettings::game();
    settings.gravity = Vec3::ZERO;
    settings
}

#[test]
fn a_pendulum_on_a_rod_or_a_rope_keeps_its_period_and_its_swing() {
    for least in [1.0, 0.0] {
        let start = Quat::from_rotation_y(0.1) * Vec3::NEG_Z;
        let mut bob = Tied::new(WorldSettings::game(), start, |joint| joint.limits(least, 1.0));
        let period = TAU / GRAVITY.sqrt() * (1.0 + 0.01 / 16.0);
        run(&mut bob.world, 2.25 * period);
        let phase = TAU * bob.world.time() as f32 / period;
        assert_near(bob.place().x, -0.1 * phase.cos(), 1e-3);
        assert_near(bob.velocity().x, 0.1 * GRAVITY.sqrt(), 2e-3);
        assert_near(bob.length(), 1.0, 1e-4);
    }
}

#[test]
fn a_rope_pulls_with_three_times_the_weight_at_the_bottom_of_a_swing_from_level() {
    let mut bob = Tied::new(WorldSettings::default(), Vec3::X, |joint| joint.limits(0.0, 1.0));
    // A quarter of the period is K(sin 45°) √(l / g).
    run(&mut bob.world, 1.8541 / GRAVITY.sqrt());
    assert_near(bob.velocity().x, -(2.0 * GRAVITY).sqrt(), 0.01);
    assert_near(bob.reaction().z, 3.0 * WEIGHT, 0.01 * WEIGHT);
}

#[test]
fn a_slack_rope_does_nothing_even_as_its_ends_pass_through_each_other() {
    for (compliance, damping) in [(0.0, 0.0), (1e-2, 1e3)] {
        let rope =
            |joint: RigidJoint| joint.limits(0.0, 1.0).compliance(compliance).damping(damping);
        let mut tied = Tied::new(WorldSettings::game(), Vec3::Z * 0.5, rope);
        let loose = bob(&mut tied.world, Vec3::Z * 0.5);
        run(&mut tied.world, 0.5);
        assert!(tied.place().z < -0.7);
        assert_eq!(tied.place(), tied.world.body(loose).unwrap().pose().position);
        assert_eq!((tied.reaction(), largest_gap(&tied.world)), (Vec3::ZERO, 0.0));
    }
}

#[test]
fn a_length_stops_dead_at_either_limit_and_bears_the_weight() {
    for (start, end) in [(-1.0, -1.5), (1.0, 0.5)] {
        let mut bob = Tied::new(WorldSettings::game(), Vec3::Z * start, |it| it.limits(0.5, 1.5));
        for _ in 0..30 {
            bob.world.step();
            assert!(largest_gap(&bob.world) < 1e-4);
        }
        assert_near(bob.place().z, end, 1e-4);
        assert_near(bob.velocity().z, 0.0, 1e-3);
        assert_near(bob.reaction().z, WEIGHT, 0.02);
    }
}

#[test]
fn a_spring_sags_by_its_load_times_its_compliance_at_any_substep_count() {
    for (least, substeps) in [(1.0, 1), (1.0, 8), (0.0, 1), (0.0, 8)] {
        let mut settings = WorldSettings::game();
        settings.substeps = substeps;
        let spring = |joint: RigidJoint| joint.limits(least, 1.0).compliance(2e-3).damping(60.0);
        let mut bob = Tied::new(settings, Vec3::NEG_Z, spring);
        run(&mut bob.world, 1.0);
        assert_near(bob.length(), 1.0 + WEIGHT * 2e-3, 1e-4);
        assert_near(largest_gap(&bob.world), WEIGHT * 2e-3, 1e-4);
    }
}

#[test]
fn a_damped_spring_rings_down_as_it_is_both_stretched_and_pressed() {
    // k = 50 N/m and c = 4 N·s/m, so it decays at c / 2m = 1 /s and rings at √(k/m − 1).
    let mut bob = Tied::new(weightless(), Vec3::X, |joint| joint.compliance(0.02).damping(4.0));
    bob.launch(Vec3::X);
    for tenth in 1..=15 {
        run(&mut bob.world, 0.1);
        let (time, rate) = (0.1 * tenth as f32, 24.0_f32.sqrt());
        assert_near(bob.length(), 1.0 + (-time).exp() * (rate * time).sin() / rate, 4e-3);
    }
}

#[test]
fn a_rope_that_snaps_taut_off_centre_shares_momentum_and_spin() {
    let mut world = restless(weightless());
    let (still, thrown) = (bob(&mut world, Vec3::ZERO), bob(&mut world, Vec3::new(1.0, 0.02, 0.0)));
    let rope = RigidJoint::distance(Vec3::ZERO, Vec3::X).limits(0.0, 1.0);
    let rope = world.add_joint(still, thrown, rope).unwrap();
    world.body_mut(thrown).unwrap().set_velocity(Vec3::X * 0.01, Vec3::ZERO).unwrap();
    assert_near(world.joint(rope).unwrap().velocity(), 0.01, 1e-7);
    world.step();
    // The impulse is v / (1/m + 1/m + r²/I).
    let impulse = 0.01 / (0.5 + 0.5 + 0.02 * 0.02 / 0.002);
    let [still, thrown] = [still, thrown].map(|body| world.body(body).unwrap());
    assert_near(still.linear_velocity().x, impulse / 2.0, 3e-5);
    assert_near(still.linear_velocity().x + thrown.linear_velocity().x, 0.01, 1e-7);
    assert_near(thrown.angular_velocity().z, -impulse * 0.02 / 0.002, 1e-3);
}

#[test]
fn a_rod_keeps_the_length_that_its_frames_give_and_follows_a_kinematic_body() {
    let mut world = restless(WorldSettings::game());
    let crane = world.add_body(RigidBody::kinematic().linear_velocity(Vec3::Z)).unwrap();
    let load = bob(&mut world, Vec3::NEG_Z);
    let hook = Pose::new(Vec3::Z, Quat::IDENTITY);
    let rod = RigidJoint::distance(Vec3::ZERO, Vec3::ZERO).local_frames(hook, Pose::IDENTITY);
    let rod = world.add_joint(crane, load, rod).unwrap();
    assert_eq!(world.joint(rod).unwrap().limits(), Some([2.0, 2.0]));
    run(&mut world, 0.5);
    assert_near(world.body(load).unwrap().pose().position.z, -0.5, 1e-4);
}

#[test]
fn a_rope_that_starts_too_long_draws_its_load_in_without_throwing_it() {
    let mut bob = Tied::new(weightless(), Vec3::X * 3.0, |joint| joint.limits(0.0, 1.0));
    run(&mut bob.world, 0.5);
    assert_near(bob.length(), 1.0, 1e-3);
    assert_near(bob.velocity().length(), 0.0, 1e-3);
}

#[test]
fn a_body_that_is_flung_on_a_short_tether_gains_no_energy() {
    for (length, arm) in [1e-7, 1e-3, 0.05, 0.5].into_iter().flat_map(|it| [(it, 0.0), (it, 0.1)]) {
        for (least, compliance) in [(0.0, 0.0), (length, 0.0), (0.0, 1e-5), (length, 1e-5)] {
            let mut world = restless(weightless());
            let body = bob(&mut world, Vec3::X * (length + arm));
            let tether = RigidJoint::distance(Vec3::ZERO, Vec3::X * length).limits(least, length);
            world.add_joint(None, body, tether.compliance(compliance)).unwrap();
            world.body_mut(body).unwrap().set_velocity(Vec3::Y * 10.0, Vec3::ZERO).unwrap();
            for _ in 0..30 {
                world.step();
                let body = world.body(body).unwrap();
                let energy = body.linear_velocity().length_squared()
                    + 0.001 * body.angular_velocity().length_squared();
                assert!(energy < 105.0, "{energy} J on {least} to {length} m, {arm} m off centre");
            }
        }
    }
}

#[test]
fn impossible_distances_are_refused_by_name_and_change_nothing() {
    let mut world = restless(WorldSettings::game());
    let body = bob(&mut world, Vec3::X);
    let (rod, before) = (RigidJoint::distance(Vec3::ZERO, Vec3::X), world.snapshot().to_bytes());
    for (joint, cause) in [
        (RigidJoint::distance(Vec3::X, Vec3::X), "lengths"),
        (RigidJoint::distance(Vec3::NAN, Vec3::X), "anchor"),
        (RigidJoint::distance(Vec3::MIN, Vec3::MAX), "lengths"),
        (rod.limits(-1.0, 1.0), "lengths"),
        (rod.limits(2.0, 1.0), "lengths"),
        (rod.limits(0.0, f32::NAN), "lengths"),
        (rod.cone(Vec3::Z, 1.0), "cone"),
        (rod.drive(JointDrive::motor()), "drive"),
    ] {
        let message = world.add_joint(None, body, joint).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert!(world.snapshot().to_bytes() == before);
}

/// Eleven beads on rods, ropes and springs, which fall from level.
fn necklace(backend: Backend) -> World {
    let mut settings = WorldSettings::game();
    settings.backend = Some(backend);
    let (mut world, mut last) = (restless(settings), None);
    for link in 0..11 {
        let [start, end] = [link, link + 1].map(|count| Vec3::X * 0.2 * count as f32);
        let (body, rod) = (bob(&mut world, end), RigidJoint::distance(start, end));
        let kinds = [rod, rod.limits(0.0, 0.2), rod.compliance(1e-5).damping(500.0)];
        world.add_joint(last.replace(body), body, kinds[link % 3]).unwrap();
    }
    world
}

#[test]
fn a_chain_of_distances_holds_together_and_gains_no_energy() {
    let mut world = necklace(Backend::fastest());
    for _ in 0..180 {
        world.step();
        let energies = world
            .bodies()
            .map(|body| body.linear_velocity().length_squared() + WEIGHT * body.pose().position.z);
        assert!(energies.sum::<f32>() < 0.1 && largest_gap(&world) < 0.05);
    }
}

#[test]
fn distances_give_the_same_bits_on_any_back_end_and_after_a_snapshot() {
    let mut world = necklace(Backend::fastest());
    run(&mut world, 0.2);
    let bytes = world.snapshot().to_bytes();
    run(&mut world, 0.2);
    for backend in Backend::available() {
        let mut other = necklace(backend);
        other.restore(&World::read_snapshot(&bytes, &[]).unwrap()).unwrap();
        run(&mut other, 0.2);
        assert_eq!(other.state_hash(), world.state_hash(), "{backend:?}");
    }
}
