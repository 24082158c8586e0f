//! Models made in Rust.

use phalanx::glam::{Quat, Vec3};
use phalanx::{
    ActuatorSpec, BodySpec, FrictionMixing, GeomSpec, Inertial, Integrator, JointSpec, Model,
    ModelBuilder, ModelErrorKind, Pose, Response, Shape, SiteSpec, Softness, SoftnessMixing,
    TendonSpec,
};

use crate::support::*;

pub const ROBOT: &str = r#"<mujoco model="robot">
  <compiler angle="radian" settotalmass="9.1"/>
  <option timestep="0.004" integrator="RK4" gravity="0 0.1 -9.7" density="1.2" viscosity="0.01"
          wind="0.3 0 0" fricmix="geometric" solmix="series"/>
  <default><default class="leg"><joint axis="0 1 0" damping="0.3"/></default></default>
  <worldbody>
    <geom name="floor" type="plane" size="0 0 1" friction="0.7" solref="-900 -30"/>
    <site name="goal" pos="1 0 0"/>
    <body name="torso" pos="0 0 0.9" quat="0.9 0.1 0.2 0.3" childclass="leg">
      <freejoint/>
      <geom type="box" size="0.1 0.2 0.3" density="700" contype="2" conaffinity="0"/>
      <geom size="0.07" pos="0.1 0 0.3" mass="0.4" condim="1" priority="1" margin="0.01"/>
      <body name="thigh" pos="0 0.1 -0.3">
        <joint name="hip" pos="0 0 0.01" range="-0.7 1.1" ref="0.1" springref="0.2" stiffness="3"
               armature="0.02" margin="0.01" solreflimit="-900 -30" actuatorfrcrange="-8 8"/>
        <geom type="capsule" size="0.03" fromto="0 0 0 0.1 0 -0.4"/>
        <body name="shin">
          <joint name="knee" type="slide" axis="0 0 1"/>
          <inertial pos="0 0 0.1" mass="0.6" diaginertia="0.02 0.03 0.04"/>
          <site name="toe" quat="0 1 0 0"/>
        </body>
      </body>
    </body>
    <body name="bob"><joint name="swivel" type="ball"/><geom size="0.1"/></body>
  </worldbody>
  <contact><exclude body1="bob" body2="world"/></contact>
  <tendon><fixed name="cord"><joint joint="hip" coef="0.1"/><joint joint="knee" coef="-1"/></fixed></tendon>
  <actuator>
    <motor name="drive" joint="swivel" gear="1 2 3" ctrlrange="-1 1"/>
    <position tendon="cord" kp="30" kv="0.7" forcerange="-5 5"/>
    <velocity joint="knee" kv="0.2" gear="1.3"/>
  </actuator>
</mujoco>"#;

fn robot() -> ModelBuilder {
    let response = Response::Direct { stiffness: 900.0, damping: 30.0 };
    let springy = Softness { response, ..Softness::default() };
    let chest = GeomSpec::new(Shape::Box { half_extents: Vec3::new(0.1, 0.2, 0.3) });
    let head = GeomSpec::new(Shape::Sphere { radius: 0.07 }).position(Vec3::new(0.1, 0.0, 0.3));
    let torso = BodySpec::new("torso")
        .position(Vec3::Z * 0.9)
        .rotation(Quat::from_xyzw(0.1, 0.2, 0.3, 0.9))
        .joint(JointSpec::free())
        .geom(chest.density(700.0).collision_masks(2, 0))
        .geom(head.mass(0.4).frictionless().priority(1).margin(0.01));
    let hip = JointSpec::hinge(Vec3::Y).name("hip").anchor(Vec3::Z * 0.01).reference(0.1);
    let hip = hip.range(-0.7, 1.1).margin(0.01).softness(springy).actuator_force_range(-8.0, 8.0);
    let thigh = BodySpec::new("thigh")
        .parent("torso")
        .position(Vec3::new(0.0, 0.1, -0.3))
        .joint(hip.stiffness(3.0).spring_reference(0.2).damping(0.3).armature(0.02))
        .geom(GeomSpec::capsule_between(Vec3::ZERO, Vec3::new(0.1, 0.0, -0.4), 0.03));
    let frame = Pose::new(Vec3::Z * 0.1, Quat::IDENTITY);
    let shin = BodySpec::new("shin")
        .parent("thigh")
        .joint(JointSpec::slide(Vec3::Z).name("knee").damping(0.3))
        .inertial(Inertial { mass: 0.6, frame, moments: Vec3::new(0.02, 0.03, 0.04) })
        .site(SiteSpec::new("toe").rotation(Quat::from_xyzw(1.0, 0.0, 0.0, 0.0)));
    let bob = BodySpec::new("bob").joint(JointSpec::ball().name("swivel")).geom(ball());
    let drive = ActuatorSpec::motor("swivel").name("drive").gears([1.0, 2.0, 3.0, 0.0, 0.0, 0.0]);

    ModelBuilder::new("robot")
        .timestep(0.004)
        .integrator(Integrator::Rk4)
        .gravity(Vec3::new(0.0, 0.1, -9.7))
        .medium(1.2, 0.01)
        .wind(Vec3::X * 0.3)
        .friction_mixing(FrictionMixing::Geometric)
        .softness_mixing(SoftnessMixing::Series)
        .total_mass(9.1)
        .geom(GeomSpec::new(Shape::Plane).name("floor").friction(0.7).softness(springy))
        .site(SiteSpec::new("goal").position(Vec3::X))
        // Not depth first: the builder must sort them.
        .body(torso)
        .body(bob)
        .body(thigh)
        .body(shin)
        .exclude("bob", "world")
        .tendon(TendonSpec::fixed("cord").joint("hip", 0.1).joint("knee", -1.0))
        .actuator(drive.control_range(-1.0, 1.0))
        .actuator(ActuatorSpec::position("cord", 30.0, 0.7).on_tendon().force_range(-5.0, 5.0))
        .actuator(ActuatorSpec::velocity("knee", 0.2).gear(1.3))
}

fn ball() -> GeomSpec {
    GeomSpec::new(Shape::Sphere { radius: 0.1 })
}

#[test]
fn a_hull_has_the_mass_of_its_volume() {
    let hull = phalanx::ConvexHull::new(&[Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z]).unwrap();
    let rock = BodySpec::new("rock").geom(GeomSpec::new(Shape::Hull(hull)).density(6.0));
    let inertial = ModelBuilder::new("rock").body(rock).build().unwrap().bodies()[1].inertial;
    assert_close([inertial.mass], [1.0]);
    assert_close(inertial.frame.position, [0.25; 3]);
}

#[test]
fn the_builder_and_the_loader_make_equal_models() {
    assert_eq!(robot().build().unwrap(), Model::from_xml(ROBOT).unwrap());
    assert_ne!(robot().timestep(0.005).build().unwrap(), Model::from_xml(ROBOT).unwrap());
}

#[test]
fn the_builder_is_checked_like_a_file_and_names_the_body_at_fault() {
    let arm = || BodySpec::new("arm").geom(ball());
    let response = Response::Timed { time_constant: -1.0, damping_ratio: -1.0 };
    let backwards = Softness { response, ..Softness::default() };
    for (body, cause) in [
        (
            arm().joint(JointSpec::hinge(Vec3::ZERO)),
            r#"<body name="arm">: <joint>: the axis is zero"#,
        ),
        (arm().position(Vec3::NAN), "the position must be finite"),
        (arm().geom(ball().density(f32::INFINITY)), "density must be finite"),
        (arm().geom(ball().softness(backwards)), "a timed response must be positive"),
        (arm().joint(JointSpec::slide(Vec3::X).range(1.0, -1.0)), "lower end"),
        (arm().parent("tosro"), r#"did you mean "torso"?"#),
        (arm().parent("arm"), "unknown earlier body"),
        (BodySpec::new("bob"), "repeated"),
    ] {
        assert_fails(robot().body(body).build(), ModelErrorKind::Invalid, cause);
    }
}
