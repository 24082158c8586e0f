//! Sheets and particles.

use std::sync::Arc;

use phalanx::glam::{Vec2, Vec3};
use phalanx::{SoftBody, World, WorldSettings};
use phalanx_stage::{Origin, Particles, Sheet};

use crate::support::{File, assert_near, triangle};

#[test]
fn cloth_plays_back_with_the_worlds_vertices_and_normals() {
    let mut world = World::new(WorldSettings::game()).unwrap();
    let cloth = SoftBody::cloth(Vec3::Z, Vec2::ONE, [6, 6], 0.5, 1e4).pin([0, 5]);
    let (cloth, mut states) = (world.add_soft_body(cloth).unwrap(), Vec::new());
    let file = File::record("cloth", 8, |_, stage| {
        stage.add_world(&world);
        let cloth = world.soft_body(cloth).unwrap();
        states.push((cloth.positions(), cloth.normals()));
        (0..4).for_each(|_| world.step());
    });
    for (frame, (positions, _)) in states.iter().enumerate() {
        assert_near(&file.vertices_at(frame as f64), positions);
    }
    let figure = file.at(0.0);
    let mesh = figure.meshes()[0].mesh();
    let normals =
        mesh.normals.iter().zip(&mesh.morph_targets[6].normals).map(|(own, turn)| own + turn);
    assert_near(&Vec::from_iter(normals), &states[7].1);
}

#[test]
fn a_long_run_is_thinned_evenly_and_keeps_both_ends() {
    for (frames, stride) in [(256, 1), (257, 2), (1000, 4), (1023, 8)] {
        let file = File::record(&format!("thinned_{frames}"), frames, |frame, stage| {
            let mut mesh = triangle();
            mesh.positions[0].z = frame.into();
            stage.sheets.push(Sheet::new(Origin::Other(0), mesh, Arc::default()));
        });
        let due = (0..frames - 1).step_by(stride).chain([frames - 1]).map(f32::from);
        assert_eq!(file.floats(&file.channels_of("sheet 0")[0].1["input"]), Vec::from_iter(due));
        for seconds in [0.0, 101.5, f32::from(frames - 1)] {
            assert_near(&file.vertices_at(seconds.into())[..1], &[Vec3::Z * seconds]);
        }
    }
}

#[test]
fn a_sheet_is_hidden_while_it_is_not_finite() {
    let file = File::record("torn", 3, |frame, stage| {
        let mut mesh = triangle();
        mesh.positions[0].z = [0.0, f32::NAN, 2.0][usize::from(frame)];
        stage.sheets.push(Sheet::new(Origin::Other(0), mesh, Arc::default()));
    });
    let is_seen = |name, seconds| file.frame_at(file.node(name), seconds).matrix3.x_axis.x > 0.5;
    assert_eq!([0.5, 1.5, 2.0].map(|at| is_seen("sheet 0", at)), [true, false, false]);
    assert_eq!([0.5, 1.5, 2.0].map(|at| is_seen("sheet 1", at)), [false, false, true]);
}

#[test]
fn particles_may_come_and_go() {
    let points = |frame: u16| {
        let count = [2_u8, 5, 3, 4][usize::from(frame)];
        Vec::from_iter((0..count).map(|point| Vec3::new(point.into(), 1.0, frame.into())))
    };
    let file = File::record("spray", 4, |frame, stage| {
        let mut all = points(frame);
        all.push(Vec3::NAN);
        stage.particles.push(Particles::new(Origin::Other(0), all, 0.25, Arc::default()));
    });
    let primitive = &file.json["meshes"][0]["primitives"][0];
    assert!(primitive["mode"] == 0 && primitive["extras"]["radius"] == 0.25);
    for frame in 0..4 {
        let (ours, due) = (file.vertices_at(f64::from(frame) + 0.5), points(frame));
        assert_near(&ours[..due.len()], &due);
        assert!(ours.iter().all(|point| due.iter().any(|live| live.abs_diff_eq(*point, 1e-5))));
    }
}
