//! Rigid things, floors and the times of frames.

use std::io;

use phalanx::glam::{Affine3A, Quat, Vec3};
use phalanx::{Aabb, Batch, BodyId, Field, Material, Model, Pose};
use phalanx_stage::{Floor, Origin, Owner, RecordError, Recording, Role, Stage};

use crate::support::{File, assert_near, prop};

const ARM: &str = r#"
<mujoco>
  <worldbody>
    <site name="hook" pos="0 0 2"/>
    <body name="upper" pos="0 0 1">
      <joint type="ball"/><geom name="upper" type="capsule" fromto="0 0 0 .4 .2 0" size=".03"/>
      <body pos=".4 .2 0">
        <joint axis="1 0 0"/><geom type="box" pos="0 .1 0" size=".1 .1 .02"/><site name="tip"/>
      </body>
    </body>
  </worldbody>
  <tendon><spatial name="cord"><site site="hook"/><site site="tip"/></spatial></tendon>
</mujoco>"#;

#[test]
fn bodies_and_tendons_play_back_where_they_were() {
    let model = Model::from_xml(ARM).unwrap();
    let (mut batch, mut states) = (Batch::new(&model, 2).unwrap(), Vec::new());
    let file = File::record("arms", 6, |_, stage| {
        stage.add_batch(&batch, 2);
        states.push((batch.get(Field::Xpos), batch.get(Field::Xquat)));
        batch.step(50);
    });
    let mut stage = Stage::new();
    stage.add_batch(&batch, 2);
    // The world's own body stands at the origin of its plot.
    let setting = Origin::Link(Owner::World(1), BodyId::WORLD);
    let plot = stage.props.iter().find(|prop| prop.origin == setting).unwrap().pose.position;
    for (frame, (xpos, xquat)) in states.iter().enumerate() {
        let at = |name| file.frame_at(file.child("world 1", name), frame as f64);
        for (row, name) in [(4, "upper"), (5, "body 2")] {
            let [w, x, y, z] = xquat.as_chunks().0[row];
            let position = Vec3::from(xpos.as_chunks().0[row]) + plot;
            let due = Affine3A::from_rotation_translation(Quat::from_xyzw(x, y, z, w), position);
            assert!(at(name).abs_diff_eq(due, 1e-5), "{name} in frame {frame}");
        }
        let ends = [-1.0, 1.0].map(|end| at("cord part 0").transform_point3(Vec3::Z * end));
        assert_near(&ends, &[plot + 2.0 * Vec3::Z, at("body 2").translation.into()]);
    }
    // Both worlds share the sites' ball, the capsule, the box and the rod.
    assert_eq!(file.count("meshes"), 4);
}

#[test]
fn any_name_survives() {
    let names = ["l'épaule \"gauche\"", r"back\slash\n", "🦿 脚", "line\nbreak\0"];
    let file = File::record("names", 1, |_, stage| {
        for (id, name) in (0..).zip(names) {
            let mut material = Material::default();
            material.name = name.into();
            stage.props.push(prop(id, name, Vec3::X * id as f32, material));
        }
    });
    for (index, name) in names.into_iter().enumerate() {
        assert_eq!(file.frame_at(file.node(name), 0.0).translation.x, index as f32);
        assert_eq!(file.json["materials"][index]["name"], name);
    }
}

#[test]
fn only_what_changes_is_animated_and_markers_are_left_out() {
    let file = File::record("still", 4, |frame, stage| {
        stage.props.push(prop(0, "still", Vec3::ONE, Material::default()));
        stage.props.push(prop(1, "late", Vec3::X * f32::from(frame / 3), Material::default()));
        stage.props.push(prop(2, "marker", Vec3::ZERO, Material::default()));
        stage.props[2].role = Role::Marker;
    });
    assert!(file.channels_of("still").is_empty());
    assert!(matches!(file.channels_of("late")[..], [("translation", _)]));
    let travel = |seconds| file.frame_at(file.node("late"), seconds).translation.x;
    assert_eq!([0.0, 2.0, 2.5, 3.0].map(travel), [0.0, 0.0, 0.5, 1.0]);
    assert_eq!(file.count("meshes"), 2);
}

#[test]
fn neighbouring_rotations_are_in_one_hemisphere() {
    let file = File::record("spin", 8, |frame, stage| {
        let sign = if frame % 3 == 0 { 2.0 } else { -1.0 };
        stage.props.push(prop(0, "top", Vec3::ZERO, Material::default()));
        stage.props[0].pose.rotation = Quat::from_rotation_z(frame.into()) * sign;
    });
    let keys = file.floats(&file.channels_of("top")[0].1["output"]);
    let turns = Vec::from_iter(keys.chunks(4).map(Quat::from_slice));
    assert_eq!(turns.len(), 8);
    assert!(turns.windows(2).all(|pair| (pair[0].dot(pair[1]) - 0.5_f32.cos()).abs() < 1e-6));
}

#[test]
fn what_is_absent_or_not_finite_is_hidden_and_never_slides() {
    let places = [None, Some(1.0), Some(f32::NAN), Some(5.0), Some(6.0), None];
    let file = File::record("blink", 6, |frame, stage| {
        let place = places[usize::from(frame)];
        stage.props.extend(place.map(|x| prop(0, "ghost", Vec3::X * x, Material::default())));
    });
    let seen = |seconds| {
        let frame = file.frame_at(file.node("ghost"), seconds);
        (frame.matrix3.determinant() != 0.0).then_some(frame.translation.x)
    };
    let times = [0.0, 0.9, 1.0, 1.9, 2.0, 2.9, 3.0, 3.5, 4.9, 5.0];
    let due = [None, None, Some(1.0), Some(1.0), None, None, Some(5.0), Some(5.5), Some(6.0), None];
    assert_eq!(times.map(seen), due);
    assert_eq!(file.json["nodes"][file.node("ghost")]["scale"], serde_json::json!([0.0, 0.0, 0.0]));
}

#[test]
fn a_thing_that_changes_its_look_has_a_node_for_each() {
    let file = File::record("repaint", 4, |frame, stage| {
        let mut material = Material::default();
        material.metallic = f32::from(frame % 2);
        stage.props.push(prop(0, ["dull", "shiny"][usize::from(frame % 2)], Vec3::ZERO, material));
    });
    assert_eq!(file.count("materials"), 2);
    let is_seen = |name, seconds| file.frame_at(file.node(name), seconds).matrix3.x_axis.x > 0.5;
    assert_eq!([0.0, 1.0, 2.0, 3.0].map(|at| is_seen("dull", at)), [true, false, true, false]);
    assert_eq!([0.0, 1.0, 2.0, 3.0].map(|at| is_seen("shiny", at)), [false, true, false, true]);
}

#[test]
fn a_floor_lies_under_the_whole_run_and_not_far_beyond() {
    let file = File::record("floor", 3, |frame, stage| {
        stage.floors.push(Floor::checkered(Pose::new(Vec3::NEG_Z, Quat::IDENTITY)));
        stage.props.push(prop(0, "walker", Vec3::X * 10.0 * f32::from(frame), Material::default()));
    });
    let vertices = file.vertices_at(0.0);
    assert_eq!(vertices.len(), 4 + 3);
    let Aabb { min, max } = Aabb::around(vertices[..4].iter().copied());
    assert!((-10.0..0.0).contains(&min.x) && (21.0..31.0).contains(&max.x), "{min} {max}");
    assert!((min.z + 1.0).abs() < 1e-5 && (max.z + 1.0).abs() < 1e-5);
}

#[test]
fn a_recording_of_nothing_is_a_file_all_the_same() {
    assert_eq!(File::record("no_frames", 0, |_, _| {}).count("nodes"), 1);
    assert_eq!(File::record("no_things", 2, |_, _| {}).count("buffers"), 0);
}

#[test]
fn times_must_rise_as_f32s() {
    let (stage, mut recording) = (Stage::new(), Recording::new());
    let mut accepts = |seconds| match recording.capture(seconds, &stage) {
        Err(RecordError::Time { .. }) => false,
        outcome => outcome.map(|()| true).unwrap(),
    };
    assert_eq!([-1.0, f64::NAN, 1e39].map(&mut accepts), [false; 3]);
    assert_eq!([1.0, 1.0, 0.5, 1.0 + 1e-9, 2.0].map(accepts), [true, false, false, false, true]);
}

#[test]
fn a_writer_that_fails_is_reported() {
    let outcome = Recording::new().write_glb(&mut [0; 30][..]);
    assert!(matches!(outcome, Err(RecordError::Io(why)) if why.kind() == io::ErrorKind::WriteZero));
}

#[test]
fn too_large_a_recording_is_refused_before_its_memory_is_taken() {
    let crowd = |x| {
        let mut stage = Stage::new();
        stage.props.extend((0..4000).map(|id| prop(id, "", Vec3::X * x, Material::default())));
        stage
    };
    let (mut recording, empty) = (Recording::new(), Stage::new());
    recording.capture(0.0, &crowd(0.0)).unwrap();
    recording.capture(1.0, &crowd(1.0)).unwrap();
    (2..100_000).for_each(|frame| recording.capture(frame.into(), &empty).unwrap());
    // On its return, each would need a key of 12 bytes for every frame that it missed.
    assert!(matches!(recording.capture(1e5, &crowd(2.0)), Err(RecordError::TooLarge { .. })));
    recording.capture(1e5, &empty).unwrap();
}
