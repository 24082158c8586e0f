//! Ropes and sheets.

use phalanx::glam::{Quat, Vec2, Vec3};
use phalanx::{Elasticity, Shape, SoftBody, SoftConstraint};

use crate::measures::*;
use crate::support::*;

/// Links of 10 cm that hang from the origin, with 100 g in each particle.
fn chain(links: u32, stiffness: f32) -> SoftBody {
    let points: Vec<_> = (0..=links).map(|at| Vec3::NEG_Z * 0.1 * at as f32).collect();
    SoftBody::rope(&points, 0.1 * (links + 1) as f32, stiffness).pin([0])
}

#[test]
fn a_hanging_chain_stretches_as_its_compliance_says_at_any_substep_count() {
    for substeps in [1, 2, 4, 8, 32] {
        let mut world = world_with(|it| (it.substeps, it.soft_timestep) = (substeps, 1.0));
        let chain = world.add_soft_body(chain(10, 200.0).linear_damping(8.0)).unwrap();
        run_for(&mut world, 5.0);
        // The links carry from one to ten particles.
        let expected = 55.0 * 0.1 * GRAVITY / 200.0;
        assert_near(-points(&world, chain)[10].z - 1.0, expected, 0.03 * expected);
    }
}

#[test]
fn a_damped_link_rings_down_as_a_spring_and_dashpot_does() {
    let (stiffness, damping) = (10.0_f32, 0.02);
    let mut world = world_with(|settings| settings.soft_timestep = 2e-4);
    let elasticity = Elasticity::new(stiffness.recip(), damping);
    let link = chain(1, stiffness).elasticity(SoftConstraint::Structural, elasticity);
    let link = world.add_soft_body(link).unwrap();
    let (sag, decay) = (0.1 * GRAVITY / stiffness, damping * stiffness / (2.0 * 0.1));
    let pace = (stiffness / 0.1 - decay * decay).sqrt();
    watch(&mut world, 2.0, |world| {
        let time = world.time() as f32;
        let swing =
            (-decay * time).exp() * ((pace * time).cos() + decay / pace * (pace * time).sin());
        assert_near(-points(world, link)[1].z - 0.1, sag * (1.0 - swing), 0.02 * sag);
    });
}

#[test]
fn a_sheet_drapes_over_every_solid_without_entering_it() {
    let mesh = mesh_box(Vec3::splat(0.15), false);
    for shape in solids().map(|(shape, _)| shape).into_iter().chain([mesh]) {
        let mut world = world_with(|_| {});
        add_fixed(&mut world, Vec3::ZERO, shape.clone());
        let sheet =
            world.add_soft_body(sheet(0.8, 21, 0.3).friction(1.0).linear_damping(1.0)).unwrap();
        watch(&mut world, 1.5, |world| {
            assert!(points(world, sheet).iter().all(|point| point.length() > 0.165), "{shape:?}");
        });
        let points = points(&world, sheet);
        assert!((0.165..0.22).contains(&points[220].z), "{} on {shape:?}", points[220]);
        assert!(points[0].z < 0.1, "a corner is at {} on {shape:?}", points[0]);
    }
}

#[test]
fn a_hull_has_the_rounded_edges_of_a_box() {
    let [.., (cuboid, _), (hull, _)] = solids();
    let [on_box, on_hull] = [cuboid, hull].map(|shape| {
        let mut world = world_with(|_| {});
        add_fixed(&mut world, Vec3::ZERO, shape);
        let line: Vec<_> = (-10..=10).map(|at| Vec3::new(0.04 * at as f32, 0.0, 0.2)).collect();
        let rope = world.add_soft_body(SoftBody::rope(&line, 0.1, 1e4).thickness(0.04)).unwrap();
        run_for(&mut world, 0.25);
        points(&world, rope)
    });
    on_hull
        .into_iter()
        .zip(on_box)
        .for_each(|(found, expected)| assert_close(found, expected, 1e-3));
}

#[test]
fn a_sheet_slides_as_far_as_its_friction_says() {
    for friction in [0.2_f32, 0.8] {
        let mut world = on_floor();
        let sheet = sheet(0.5, 6, 0.01).thickness(0.01).velocity(Vec3::X * 2.0);
        let sheet = world.add_soft_body(sheet.friction(friction * friction / 0.5)).unwrap();
        run_for(&mut world, 1.5);
        let expected = 2.0 * 2.0 / (2.0 * friction * GRAVITY);
        assert_close(middle(&world, sheet), [expected, 0.0, 0.01], 0.02 * expected);
    }
}

#[test]
fn a_fast_sheet_does_not_pass_a_thin_slab() {
    let mut world = world_with(|_| {});
    add_fixed(&mut world, Vec3::ZERO, Shape::cuboid(Vec3::new(1.0, 1.0, 0.001)));
    let sheet = world.add_soft_body(sheet(0.5, 8, 2.0).velocity(Vec3::NEG_Z * 80.0)).unwrap();
    run_for(&mut world, 0.3);
    assert!(points(&world, sheet).iter().all(|point| (0.0..0.1).contains(&point.z)));
}

#[test]
fn a_sheet_falls_through_air_at_its_terminal_speed() {
    let mut world = world_with(|_| {});
    let corners =
        [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]].map(|at| Vec2::from(at).extend(0.0));
    let plate = SoftBody::from_triangles(&corners, &[[0, 1, 2], [0, 2, 3]], 0.2, 1e4);
    let plate = world.add_soft_body(plate.wind(Vec3::Z * 0.5)).unwrap();
    run_for(&mut world, 2.0);
    // A flat plate's drag coefficient is 1.2, and air weighs 1.2 kg/m³.
    let expected = (0.2 * GRAVITY / (0.5 * 1.2 * 1.2)).sqrt();
    let velocity = world.soft_body(plate).unwrap().velocities()[0];
    assert_close(velocity, [0.0, 0.0, 0.5 - expected], 0.04 * expected);
}

#[test]
fn a_flag_streams_out_in_the_wind_and_hangs_without() {
    let mut world = world_with(|_| {});
    let flag = SoftBody::cloth(Vec3::ZERO, Vec2::new(0.6, 0.4), [13, 9], 0.02, f32::INFINITY);
    let flag = flag.rotation(Quat::from_rotation_x(1.5)).pin((0..9).map(|row| row * 13));
    let flag = world.add_soft_body(flag.wind(Vec3::NEG_Y * 12.0)).unwrap();
    run_for(&mut world, 2.0);
    assert!(middle(&world, flag).y < -0.2, "{}", middle(&world, flag));
    world.soft_body_mut(flag).unwrap().set_wind(Some(Vec3::ZERO)).unwrap();
    run_for(&mut world, 3.0);
    assert!(middle(&world, flag).z < 0.08, "{}", middle(&world, flag));
}

#[test]
fn stiffness_in_bending_holds_a_strip_out() {
    let [limp, stiff] = [Elasticity::SLACK, Elasticity::default()].map(|bend| {
        let mut world = world_with(|settings| settings.soft_timestep = 5e-4);
        let strip = SoftBody::cloth(Vec3::ZERO, Vec2::new(0.1, 0.4), [2, 5], 0.1, f32::INFINITY);
        let strip = strip.elasticity(SoftConstraint::Bend, bend).linear_damping(5.0).pin(0..4);
        let strip = world.add_soft_body(strip).unwrap();
        run_for(&mut world, 3.0);
        -points(&world, strip)[9].z
    });
    assert!(limp > 0.29 && stiff < 0.1, "{limp} and {stiff}");
}

#[test]
fn a_sheet_lands_on_itself_only_with_self_collision() {
    // A strip that is folded over, with its lower half pinned.
    let spine = (0..23).map(|at| match at {
        0..10 => Vec2::new(at as f32, 0.0),
        10..14 => Vec2::new(9.0, at as f32 - 9.0),
        _ => Vec2::new(22.0 - at as f32, 4.0),
    });
    let vertices: Vec<_> =
        spine.flat_map(|at| (0..8).map(move |y| Vec3::new(at.x, y as f32, at.y) * 0.05)).collect();
    let cells = (0..22 * 8).filter(|at| at % 8 != 7);
    let triangles: Vec<_> =
        cells.flat_map(|at| [[at, at + 8, at + 9], [at, at + 9, at + 1]]).collect();
    let folded = SoftBody::from_triangles(&vertices, &triangles, 0.2, f32::INFINITY);
    let folded = folded.pin(0..14 * 8).linear_damping(2.0);
    let [through, on_top] = [folded.clone(), folded.self_collision()].map(|body| {
        let mut world = world_with(|_| {});
        let body = world.add_soft_body(body).unwrap();
        run_for(&mut world, 2.0);
        least(points(&world, body)[14 * 8..].iter().map(|point| point.z))
    });
    assert!(through < -0.1 && on_top > 0.02, "{through} and {on_top}");
}

#[test]
fn back_to_back_triangles_and_split_seams_behave_as_one_sheet() {
    let [a, b, c, d] = [Vec3::ZERO, Vec3::X, Vec3::X + Vec3::Y, Vec3::Y];
    let run = |vertices: &[Vec3], triangles: &[[u32; 3]]| {
        let mut world = world_with(|_| {});
        let body = SoftBody::from_triangles(vertices, triangles, 1.0, 1e3).pin([0, 1]);
        let body = body.elasticity(SoftConstraint::Bend, Elasticity::new(0.01, 0.0));
        let body = world.add_soft_body(body).unwrap();
        let normals = world.soft_body(body).unwrap().normals();
        assert!(normals.iter().all(|normal| normal.z.abs() == 1.0), "{normals:?}");
        run_for(&mut world, 0.5);
        assert_eq!(world.drain_events().count(), 0);
        points(&world, body)
    };
    let plain = run(&[a, b, c, d], &[[0, 1, 2], [0, 2, 3]]);
    assert!(plain[2].z < -0.5);
    assert_eq!(run(&[a, b, c, d], &[[0, 1, 2], [2, 1, 0], [0, 2, 3], [0, 3, 2]]), plain);
    let copied = run(&[a, b, c, d, a, b, c, d], &[[0, 1, 2], [6, 5, 4], [4, 6, 7], [0, 3, 2]]);
    assert_eq!(copied, plain.repeat(2));
}

#[test]
fn a_pin_moves_at_the_velocity_it_is_given_and_falls_once_released() {
    let mut world = world_with(|_| {});
    let chain = world.add_soft_body(chain(3, f32::INFINITY).linear_damping(0.0)).unwrap();
    world.soft_body_mut(chain).unwrap().set_velocity(0, Vec3::X * 3.0).unwrap();
    run_for(&mut world, 1.0);
    assert_close(points(&world, chain)[0], [3.0, 0.0, 0.0], 1e-4);
    assert!(points(&world, chain)[3].distance(Vec3::X * 3.0) < 0.31);
    world.soft_body_mut(chain).unwrap().release(0).unwrap();
    run_for(&mut world, 1.0);
    assert!(points(&world, chain)[0].z < -3.0);
}

#[test]
fn cloth_moves_the_same_far_from_the_origin() {
    let [near, far] = [0.0, 10_000.0].map(|distance| {
        let (mut world, shift) = (world_with(|_| {}), Vec3::new(distance, distance, 0.0));
        add_fixed(&mut world, shift, Shape::sphere(0.2));
        let sheet = world.add_soft_body(sheet(0.8, 17, 0.3).position(shift)).unwrap();
        run_for(&mut world, 0.4);
        points(&world, sheet).into_iter().map(|point| point - shift).collect::<Vec<_>>()
    });
    near.into_iter().zip(far).for_each(|(near, far)| assert_close(far, near, 0.002));
}
