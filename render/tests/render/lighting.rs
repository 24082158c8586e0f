use phalanx::glam::{Vec3, Vec4};
use phalanx::{Aabb, Material, Shape};
use phalanx_render::{Camera, RenderError};
use phalanx_stage::{Origin, Particles, Role, Stage};

use crate::support::*;

/// The sun is high over −y, so what is 2 m up over here has its shadow at about (0.4, 1.0).
const CASTER: Vec3 = Vec3::new(0.0, -0.25, 2.0);

fn is_shaded(stage: &Stage) -> bool {
    let picture = Picture::of(stage);
    picture.at(0.4, 1.0).y < 0.85 * picture.at(-1.5, 1.0).y
}

#[test]
fn the_side_towards_the_sun_is_the_brighter() {
    let mut stage = Stage::new();
    add(&mut stage, &Shape::sphere(1.5), at(0.0, 0.0, 0.0), grey());
    let picture = Picture::of(&stage);
    assert!(picture.at(-0.2, -0.8).y > 1.3 * picture.at(0.3, 1.3).y);
}

#[test]
fn solids_and_particles_cast_shadows_and_markers_do_not() {
    let mut stage = floor_of(grey());
    assert!(!is_shaded(&stage));
    add(&mut stage, &Shape::sphere(0.4), at(CASTER.x, CASTER.y, CASTER.z), grey());
    assert!(is_shaded(&stage));
    stage.props[0].role = Role::Marker;
    assert!(!is_shaded(&stage));
    stage.particles.push(Particles::new(Origin::Other(0), vec![CASTER], 0.4, grey().into()));
    assert!(is_shaded(&stage));
}

#[test]
fn a_floor_does_not_shade_itself() {
    let mut stage = Stage::new();
    add(&mut stage, &Shape::cuboid(Vec3::new(3.0, 3.0, 0.1)), at(0.0, 0.0, 0.0), grey());
    let greens = Vec::from_iter(Picture::of(&stage).0.pixels().iter().map(|pixel| pixel[1]));
    assert!(greens.iter().max().unwrap() - greens.iter().min().unwrap() <= 2);
}

#[test]
fn a_marker_shows_through_what_hides_it() {
    let mut stage = floor_of(grey());
    add(&mut stage, &Shape::sphere(0.5), at(0.0, 0.0, -2.0), Material::colored(RED));
    assert!(!is_red(Picture::of(&stage).at(0.0, 0.0)));
    stage.props[0].role = Role::Marker;
    assert!(is_red(Picture::of(&stage).at(0.0, 0.0)));
}

#[test]
fn a_framed_box_is_whole_and_fills_the_picture_at_any_scale_and_angle() {
    for (scale, azimuth, elevation) in [(1.0, -1.0, 0.4), (1e-3, 2.0, 1.2), (1e3, 0.3, -0.2)] {
        let (mut stage, mut camera, half) =
            (Stage::new(), Camera::default(), Vec3::new(3.0, 1.0, 2.0) * scale);
        let pose = at(9.0 * scale, 0.0, 5.0 * scale);
        add(
            &mut stage,
            &Shape::cuboid(half),
            pose,
            Material::colored(Vec4::new(0.8, 0.0, 0.0, 1.0)),
        );
        (camera.azimuth, camera.elevation) = (azimuth, elevation);
        camera.frame(Aabb::new(-half, half).translated(pose.position), 1.0);
        let picture = Picture::from(&stage, &camera);
        let reds = (0..SIDE * SIDE).filter(|&at| picture.0.pixels()[at as usize][2] < 120);
        let margins = reds.flat_map(|at| [at % SIDE, at / SIDE]).map(|at| at.min(SIDE - 1 - at));
        assert!((2..8).contains(&margins.min().unwrap()), "at a scale of {scale}");
    }
}

#[test]
fn a_bad_size_or_camera_is_an_error_and_the_renderer_goes_on() {
    let (stage, mut camera, mut renderer) = (Stage::new(), overhead(), renderer());
    for size in [[0, 10], [10, 100_000]] {
        assert!(matches!(renderer.picture(&stage, &camera, size), Err(RenderError::Size { .. })));
    }
    assert_eq!(renderer.picture(&stage, &camera, [33, 1]).unwrap().pixels().len(), 33);
    camera.target.x = f32::NAN;
    assert!(matches!(renderer.picture(&stage, &camera, [8, 8]), Err(RenderError::Camera)));
}
