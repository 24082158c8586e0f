//! Primitives of unit radius.

use std::f32::consts::{FRAC_PI_2, TAU};

use phalanx::animation::Mesh;
use phalanx::glam::{Vec2, Vec3};

use super::{push_face, push_vertex};

/// Around a circle. Its sides then fall short of it by half a percent.
const SECTORS: u32 = 32;

/// A point of an outline that is turned about z, and its normal, each as a radius and a height.
type Ring = (Vec2, Vec2);

pub fn capsule(half_length: f32) -> Mesh {
    const BANDS: i32 = SECTORS as i32 / 4;

    let ring = |band: i32, height: f32| {
        let normal = match band.abs() {
            BANDS => Vec2::Y * band.signum() as f32,
            _ => Vec2::from_angle(FRAC_PI_2 * band as f32 / BANDS as f32),
        };
        (normal + Vec2::Y * height, normal)
    };
    let lower = (-BANDS..=0).map(|band| ring(band, -half_length));
    let upper = (i32::from(half_length == 0.0)..=BANDS).map(|band| ring(band, half_length));
    turned(&[&Vec::from_iter(lower.chain(upper))])
}

pub fn cylinder() -> Mesh {
    let side = [(Vec2::new(1.0, -1.0), Vec2::X), (Vec2::ONE, Vec2::X)];
    turned(&[&BASE, &side, &[(Vec2::ONE, Vec2::Y), (Vec2::Y, Vec2::Y)]])
}

pub fn cone() -> Mesh {
    let normal = Vec2::new(2.0, 1.0).normalize();
    turned(&[&BASE, &[(Vec2::new(1.0, -1.0), normal), (Vec2::Y, normal)]])
}

const BASE: [Ring; 2] = [(Vec2::NEG_Y, Vec2::NEG_Y), (Vec2::new(1.0, -1.0), Vec2::NEG_Y)];

pub fn cube() -> Mesh {
    let mut mesh = Mesh::default();
    for axis in 0..3 {
        for sign in [1.0, -1.0] {
            let [normal, across, up] = [0, 1, 2].map(|step| Vec3::AXES[(axis + step) % 3]);
            let (normal, across) = (normal * sign, across * sign);
            let corners = [-across - up, across - up, across + up, up - across];
            push_face(&mut mesh, &corners.map(|corner| normal + corner), normal);
        }
    }
    mesh
}

/// Each outline is smooth, and goes from the bottom up.
fn turned(outlines: &[&[Ring]]) -> Mesh {
    let mut mesh = Mesh::default();
    for outline in outlines {
        let first = mesh.positions.len() as u32;
        for &(point, normal) in *outline {
            for sector in 0..SECTORS {
                let outward = Vec2::from_angle(TAU * sector as f32 / SECTORS as f32);
                let turn = |planar: Vec2| (outward * planar.x).extend(planar.y);
                push_vertex(&mut mesh, turn(point), turn(normal));
            }
        }
        for (band, rings) in (0..).zip(outline.windows(2)) {
            let at = |up: u32, sector: u32| first + (band + up) * SECTORS + sector % SECTORS;
            for sector in 0..SECTORS {
                let [a, b, c, d] =
                    [at(0, sector), at(0, sector + 1), at(1, sector + 1), at(1, sector)];
                // A ring of no radius is a pole, at which one of the two has no area.
                mesh.triangles.extend((rings[0].0.x > 0.0).then_some([a, b, c]));
                mesh.triangles.extend((rings[1].0.x > 0.0).then_some([a, c, d]));
            }
        }
    }
    mesh
}
