//! Robots of MuJoCo Menagerie, unedited. The expected figures are MuJoCo 4.2's.

use std::path::PathBuf;

use phalanx::{Batch, Field, Model, Pose, World, WorldSettings};

use crate::support::*;

fn find(path: &str) -> PathBuf {
    let folders = std::env::var_os("MENAGERIE").expect("MENAGERIE lists the robots' folders");
    std::env::split_paths(&folders)
        .map(|folder| folder.join(path))
        .find(|path| path.exists())
        .expect(path)
}

fn at_first_keyframe(model: &Model) -> Batch {
    let mut batch = Batch::new(model, 1).unwrap();
    batch.reset_to(model.keyframe_ids().next().unwrap()).unwrap();
    batch
}

#[test]
fn legged_robots_hold_their_first_keyframes() {
    // The last one has begun to fall by then.
    for (path, seconds, height) in [
        ("unitree_go1/scene.xml", 5.0, 0.2649),
        ("unitree_g1/scene.xml", 5.0, 0.7916),
        ("unitree_g1/scene_mjx.xml", 0.992, 0.6872),
    ] {
        let mut batch = at_first_keyframe(&Model::from_file(find(path)).unwrap());
        run_for(&mut batch, seconds);
        assert_all_near(&batch.get(Field::Qpos)[2..3], &[height], 1e-3, path);
    }
}

#[test]
fn the_panda_picks_up_a_cube_and_holds_it_for_ten_seconds() {
    let folder = find("franka_emika_panda").display().to_string();
    let model = load(&format!(
        r#"<include file="{folder}/scene.xml"/><compiler meshdir="{folder}/assets"/>
           <worldbody><body name="cube" pos="0.5 0 0.02"><freejoint/><geom type="box" size="0.02 0.02 0.02"/></body></worldbody>"#
    ));
    let mut batch = at_first_keyframe(&model);
    let home = batch.get(Field::Ctrl);
    let mut controls = home.clone();
    let down = [0.0, 0.47, 0.0, -2.36, 0.0, 2.83, home[6]];
    for (arm, grip) in [(&down[..], 255.0), (&down[..], 0.0), (&home[..7], 0.0)] {
        let (start, end) = (controls.clone(), [arm, &[grip]].concat());
        for tick in 1..=100_u8 {
            let share = (f32::from(tick) / 75.0).min(1.0);
            controls =
                start.iter().zip(&end).map(|(from, to)| from + (to - from) * share).collect();
            batch.set(Field::Ctrl, &controls).unwrap();
            run_for(&mut batch, 0.02);
        }
    }
    let cube =
        |batch: &Batch| vector(&batch.get(Field::Xpos), model.body_id("cube").unwrap().index());
    assert_within(cube(&batch).z, 0.499, 0.01);
    run_for(&mut batch, 10.0);
    assert_within(cube(&batch).z, 0.486, 0.01);
}

#[test]
fn a_gripper_that_is_spawned_into_a_world_holds_its_cube() {
    let model = Model::from_file(find("robotiq_2f85_v4/scene.xml")).unwrap();
    let mut world = World::new(WorldSettings::for_model(&model)).unwrap();
    let handle = world.spawn(&model, Pose::IDENTITY).unwrap();
    world.instance_mut(handle).unwrap().set_controls(&[255.0]).unwrap();
    (0..2500).for_each(|_| world.step());
    let positions = world.instance(handle).unwrap().positions();
    // Empty, the gripper would close to 0.82, and the cube would swing from its cord.
    assert!((0.35..0.6).contains(&positions[0]), "{positions:?}");
    assert_within(positions[8], 0.147, 0.02);
}
