//! Every pair of shapes, and scenes with many of them.

use phalanx::{Batch, Field};

use crate::support::*;

const ASSETS: &str = r#"<asset><hfield name="level" nrow="4" ncol="4" size="1 1 1 1"/>
    <mesh name="frustum" vertex="-.2 -.2 -.1  .2 -.2 -.1  .2 .2 -.1  -.2 .2 -.1  -.1 -.1 .1  .1 -.1 .1  .1 .1 .1  -.1 .1 .1"/></asset>"#;

/// Each reaches 0.1 m up and down from its origin.
const SOLIDS: [&str; 6] = [
    r#"size="0.1""#,
    r#"type="capsule" size="0.1" fromto="-0.05 0 0 0.05 0 0""#,
    r#"type="cylinder" size="0.15 0.1""#,
    r#"type="ellipsoid" size="0.2 0.15 0.1""#,
    r#"type="box" size="0.15 0.12 0.1""#,
    r#"type="mesh" mesh="frustum""#,
];

#[test]
fn every_solid_comes_to_rest_on_every_shape() {
    let grounds = [r#"type="plane" size="1 1 1""#, r#"type="hfield" hfield="level""#];
    let supports =
        SOLIDS.map(|solid| (solid, -0.1)).into_iter().chain(grounds.map(|ground| (ground, 0.0)));
    for (support, height) in supports {
        for solid in SOLIDS {
            let model = load(&format!(
                r#"{ASSETS}<worldbody><body pos="0 0 {height}"><geom {support}/></body>
                   <body pos="0 0 0.12"><joint type="slide"/><geom {solid}/></body></worldbody>"#
            ));
            let mut batch = Batch::new(&model, 1).unwrap();
            run_for(&mut batch, 0.6);
            let what = format!("{solid} on {support}");
            assert_all_near(&batch.get(Field::Qpos), &[-0.0203], 4e-4, &what);
            assert_all_near(&batch.get(Field::Qvel), &[0.0], 1e-4, &what);
        }
    }
}

#[test]
fn a_peak_between_a_boxs_corners_holds_it_up() {
    let model = load(
        r#"<asset><hfield name="peak" nrow="3" ncol="3" elevation="0 0 0 0 1 0 0 0 0" size="1 1 0.5 1"/></asset>
           <worldbody><geom type="hfield" hfield="peak"/>
             <body pos="0.05 0.02 0.62"><joint type="slide"/><geom type="box" size="0.6 0.6 0.1"/></body></worldbody>"#,
    );
    let mut batch = Batch::new(&model, 1).unwrap();
    run_for(&mut batch, 0.6);
    assert_all_near(&batch.get(Field::Qpos), &[-0.02], 1e-3, "the fall");
}

#[test]
fn a_ball_does_not_hop_at_the_seams_of_terrain() {
    let model = load(&format!(
        r#"{ASSETS}<worldbody><geom type="hfield" hfield="level" condim="1"/>
             <body pos="-0.8 -0.5 0.1"><freejoint/><geom size="0.1" condim="1"/></body></worldbody>"#
    ));
    let mut batch = Batch::new(&model, 1).unwrap();
    run_for(&mut batch, 0.5);
    let resting = batch.get(Field::Qpos)[2];
    batch.set(Field::Qvel, &[1.5, 1.0, 0.0, 0.0, 0.0, 0.0]).unwrap();
    for _ in 0..500 {
        batch.step(1);
        assert_all_near(&batch.get(Field::Qpos)[2..3], &[resting], 5e-4, "the height");
    }
    assert_all_near(&batch.get(Field::Qvel)[..2], &[1.5, 1.0], 0.01, "the velocity");
}

#[test]
fn the_broad_phase_misses_no_pair() {
    // Rows of balls are shuffled, far from where the tree was built for, each onto one post.
    let count = 40;
    let place = |index: usize| [(index % 8) as f32, (index / 8) as f32];
    let bodies = String::from_iter((0..count).map(place).map(|[x, y]| {
        let ball = r#"<freejoint/><geom size="0.1" mass="1"/>"#;
        format!(r#"<geom size="0.1" pos="{x} {y} 0"/><body pos="{x} {y} 1">{ball}</body><body pos="{x} {y} 2">{ball}</body>"#)
    }));
    let mut batch = Batch::new(&model("", &bodies, ""), 9).unwrap();
    let mut positions = Vec::new();
    for world in 0..9 {
        let mut seats = Vec::from_iter(0..2 * count);
        fastrand::Rng::with_seed(world).shuffle(&mut seats);
        for seat in seats {
            let [x, y] = place(seat / 2);
            positions.extend([x, y, 0.2 + 0.2 * (seat % 2) as f32, 1.0, 0.0, 0.0, 0.0]);
        }
    }
    batch.set(Field::Qpos, &positions).unwrap();
    run_for(&mut batch, 0.2);
    assert_all_near(&batch.get(Field::Qpos), &positions, 3e-3, "qpos");
}
