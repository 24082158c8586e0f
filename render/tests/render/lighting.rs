use phalanx::glam::Vec3;
use phalanx::{Material, Shape};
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
