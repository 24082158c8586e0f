use phalanx::glam::{Vec3, Vec4};
use phalanx::{Aabb, Material, Shape};
use phalanx_render::{Camera, Follower, RenderError};
use phalanx_stage::Stage;

use crate::support::*;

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
fn the_camera_aims_inside_even_a_wide_flat_box() {
    let (mut camera, slab) = (Camera::default(), Aabb::new(Vec3::ZERO, Vec3::new(50.0, 50.0, 1.0)));
    camera.frame(slab, 1.5);
    assert!(slab.contains(&Aabb::new(camera.target, camera.target)), "{camera:?}");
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

#[test]
fn a_followed_subject_stays_inside_and_a_reset_is_seen_closely_again() {
    let (mut follower, unit) = (Follower::default(), Aabb::new(Vec3::NEG_ONE, Vec3::ONE));
    let first = follower.follow(Some(unit));
    for subject in
        [unit.translated(Vec3::X * 0.1), unit.translated(Vec3::Y * 50.0), unit.grown(30.0)]
    {
        assert!(follower.follow(Some(subject)).grown(1e-4).contains(&subject));
    }
    assert_eq!([follower.follow(Some(unit)), follower.follow(None)], [first; 2]);
}
