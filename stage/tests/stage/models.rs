use std::sync::Arc;

use phalanx::glam::Vec3;
use phalanx::{Batch, Field, Model};
use phalanx_stage::{Origin, Owner, Role, Stage};

use crate::assert_spans;

const BALL: &str = r#"
<mujoco>
  <worldbody>
    <geom type="plane" size="1 1 1"/>
    <body name="ball" pos="0 0 0.5">
      <freejoint/>
      <geom size="0.5" mass="2"/>
      <geom size="3" group="3" contype="0" conaffinity="0" mass="0"/>
      <geom size="3" rgba="1 1 1 0" contype="0" conaffinity="0" mass="0"/>
    </body>
  </worldbody>
</mujoco>"#;

fn staged(worlds: usize, shown: usize) -> (Batch, Stage) {
    let (batch, mut stage) =
        (Batch::new(&Model::from_xml(BALL).unwrap(), worlds).unwrap(), Stage::new());
    stage.add_batch(&batch, shown);
    (batch, stage)
}

#[test]
fn hidden_groups_clear_geoms_and_floors_are_not_framed() {
    let (_, stage) = staged(1, 1);
    assert_spans(stage.bounds().unwrap(), [-0.5, -0.5, 0.0], [0.5, 0.5, 1.0]);
    assert_eq!((&*stage.props[0].name, stage.floors.len()), ("ball", 1));

    let (batch, mut stage) = staged(1, 0);
    stage.set_group(3, true);
    stage.add_batch(&batch, 1);
    assert_spans(stage.bounds().unwrap(), [-3.0, -3.0, -2.5], [3.0, 3.0, 3.5]);
}

#[test]
fn a_grid_leaves_room_for_walls_that_are_planes() {
    let walls = r#"<geom type="plane" size="4 1 1" pos="0 4 0" xyaxes="1 0 0 0 0 1"/><body"#;
    let model = Model::from_xml(&BALL.replace("<body", walls)).unwrap();
    let mut stage = Stage::new();
    stage.add_batch(&Batch::new(&model, 4).unwrap(), 4);
    let plots = Vec::from_iter(stage.props.iter().map(|ball| ball.pose.position));
    assert!(plots[1].x - plots[0].x > 8.0 && plots[2].y - plots[0].y > 4.5);
}

#[test]
fn a_grids_worlds_stand_apart_on_one_floor_and_share_their_pieces() {
    let (_, stage) = staged(20, 7);
    assert_eq!((stage.props.len(), stage.floors.len()), (7, 1));
    for (index, prop) in stage.props.iter().enumerate() {
        assert!(stage.props[..index].iter().all(|other| !other.bounds().overlaps(&prop.bounds())));
        assert!(Arc::ptr_eq(&prop.pieces, &stage.props[0].pieces));
    }
}

#[test]
fn meshes_are_kept_from_frame_to_frame() {
    let (batch, mut stage) = staged(1, 1);
    let first = Arc::as_ptr(stage.props[0].pieces[0].mesh());
    let watcher = Arc::downgrade(stage.props[0].pieces[0].mesh());
    stage.clear();
    stage.add_batch(&batch, 1);
    assert_eq!(first, Arc::as_ptr(stage.props[0].pieces[0].mesh()));
    (0..2).for_each(|_| stage.clear());
    assert!(watcher.upgrade().is_none());
}

#[test]
fn a_world_that_has_diverged_is_left_out() {
    let (mut batch, mut stage) = staged(2, 0);
    batch.set_where(&[true, false], Field::Qvel, &[3e38; 12]).unwrap();
    batch.step(3);
    stage.add_batch(&batch, 2);
    assert_eq!((stage.props.len(), stage.floors.len()), (1, 1));
}

#[test]
fn a_ray_picks_the_nearest_surface() {
    let (batch, stage) = staged(2, 2);
    let pick = stage.pick(Vec3::new(10.0, 0.0, 0.5), Vec3::NEG_X * 3.0).unwrap();
    assert_eq!(pick.origin, Origin::Link(Owner::World(1), batch.model().body_id("ball").unwrap()));
    assert!(pick.point.abs_diff_eq(stage.props[1].pose.position + Vec3::X * 0.5, 1e-4));
    assert_eq!(stage.pick(Vec3::new(10.0, 0.0, 0.5), Vec3::X), None);
    assert_eq!(stage.pick(Vec3::new(10.0, 0.45, 0.95), Vec3::NEG_X), None);
}

#[test]
fn a_contact_is_marked_where_it_is() {
    let (mut batch, mut stage) = staged(1, 0);
    batch.step(100);
    stage.mark_batch_contacts(&batch, 1, 0.01);
    assert!(stage.props.iter().all(|prop| prop.role == Role::Marker) && stage.bounds().is_none());
    assert!(stage.props[0].pose.position.length() < 0.002);
    assert!(stage.props.last().unwrap().pose.position.normalize().z > 0.999);
}
