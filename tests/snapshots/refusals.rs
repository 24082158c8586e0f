//! Each way in which bytes can be wrong has its own error.

use phalanx::animation::Ragdoll;
use phalanx::glam::Vec3;
use phalanx::{
    Batch, BodySpec, Field, GeomSpec, JointSpec, Model, ModelBuilder, Shape, SnapshotError,
    TriangleMesh, World,
};
use scenes::snapshots::{CRANE, HEADER, crane, exercise, read_world, reseal};

use crate::kept::{busy_batch, kept};
use crate::yard::Yard;

fn read(name: &str, bytes: &[u8], batch: &Batch) -> SnapshotError {
    match name {
        "world-1" => read_world(bytes).unwrap_err(),
        "batch-1" => batch.read_snapshot(bytes).unwrap_err(),
        _ => Ragdoll::from_bytes(bytes).unwrap_err(),
    }
}

/// Calls `check` with each kept file, and with what gives its reader's refusal.
fn for_each_format(check: impl Fn(Vec<u8>, &dyn Fn(&[u8]) -> SnapshotError)) {
    let batch = Batch::new(&crane(), 1).unwrap();
    for name in ["world-1", "batch-1", "ragdoll-1"] {
        check(kept(name), &|bytes| read(name, bytes, &batch));
    }
}

#[test]
fn a_file_that_is_cut_anywhere_is_truncated() {
    for_each_format(|bytes, refusal| {
        for length in
            (0..bytes.len()).filter(|&at| at < 40 || at % 37 == 0 || at + 10 > bytes.len())
        {
            assert_eq!(refusal(&bytes[..length]), SnapshotError::Truncated);
        }
    });
}

#[test]
fn a_changed_bit_or_an_added_byte_is_an_alteration() {
    for_each_format(|bytes, refusal| {
        for place in (HEADER..bytes.len()).rev().step_by(29) {
            let mut altered = bytes.clone();
            altered[place] ^= 1 << (place % 8);
            assert_eq!(refusal(&altered), SnapshotError::Altered);
        }
        assert_eq!(refusal(&[&bytes[..], &[0]].concat()), SnapshotError::Altered);
    });
}

#[test]
fn a_later_version_is_newer() {
    for_each_format(|mut bytes, refusal| {
        bytes[8] = 200;
        reseal(&mut bytes);
        assert!(matches!(refusal(&bytes), SnapshotError::Newer { found: 200, .. }));
    });
}

#[test]
fn other_bytes_are_of_another_format() {
    for_each_format(|_, refusal| {
        assert!(matches!(refusal(CRANE.as_bytes()), SnapshotError::OtherFormat(_)))
    });
    let refusal = read_world(&kept("batch-1")).unwrap_err();
    assert_eq!(refusal.to_string(), "the bytes are not a snapshot of a world");
}

#[test]
fn another_model_is_refused_with_what_differs() {
    for (old, new, difference) in [
        ("model=\"crane\"", "model=\"derrick\"", "no model of that name was given"),
        ("name=\"mast\"", "name=\"jib\"", "its bodies differ"),
        ("mass=\"0.5\"", "mass=\"0.501\"", "its masses differ"),
        ("size=\"0.04\"", "size=\"0.05\"", "its geoms' shapes or poses differ"),
        ("type=\"box\"", "type=\"box\" euler=\"0 0 10\"", "its geoms' shapes or poses differ"),
        ("type=\"box\"", "type=\"ellipsoid\"", "its geoms differ"),
        ("type=\"box\"", "type=\"box\" condim=\"4\"", "its contact pairs differ"),
        (
            "type=\"box\"",
            "type=\"box\" solref=\"0.03 1\"",
            "its contacts' margins or softness differ",
        ),
        ("<option", "<option cone=\"elliptic\"", "its options differ"),
        ("name=\"mast\"", "name=\"mast\" euler=\"0 0 1\"", "its bodies' poses differ"),
        ("axis=\"0 0 1\"", "axis=\"0 0 1\" type=\"slide\"", "its joints differ"),
        ("axis=\"0 0 1\"", "axis=\"0 0 1\" ref=\"5\"", "its joints' reference positions differ"),
        ("coef=\"1\"", "coef=\"2\"", "its tendons' routes differ"),
        (
            "anchor=\"0 0 0.1\"",
            "anchor=\"0 0 0.2\"",
            "its equalities' anchors or polynomials differ",
        ),
        ("kp=\"30\"", "kp=\"30\" ctrlrange=\"-1 1\"", "its actuators' ranges differ"),
        ("dynprm=\"0.1\"", "dynprm=\"0.2\"", "its actuators' time constants differ"),
        ("kp=\"30\"", "kp=\"31\"", "its actuators' gains differ"),
    ] {
        let other = Model::from_xml(&CRANE.replace(old, new)).unwrap();
        let of_batch = Batch::new(&other, 1).unwrap().read_snapshot(&kept("batch-1")).unwrap_err();
        assert_eq!(
            of_batch.to_string(),
            format!("the snapshot is of another model, \"crane\": {difference}")
        );
        assert_eq!(
            World::read_snapshot(&kept("world-1"), std::slice::from_ref(&other)).unwrap_err(),
            of_batch
        );
        assert_eq!(
            World::read_snapshot(&kept("world-1"), &[other, crane()]).unwrap().models(),
            [crane()]
        );
    }
}

#[test]
fn a_model_that_differs_by_round_off_or_in_looks_is_the_same() {
    let text = CRANE.replace("mass=\"0.5\"", "mass=\"0.500001\" rgba=\"1 0 0 1\"");
    let model = Model::from_xml(&text).unwrap();
    Batch::new(&model, 1).unwrap().read_snapshot(&kept("batch-1")).unwrap();
    World::read_snapshot(&kept("world-1"), &[model]).unwrap();
}

#[test]
fn terrains_of_one_size_are_told_apart() {
    let batch = |elevation: &str| {
        let text = format!(
            r#"<mujoco><asset><hfield name="h" nrow="2" ncol="2" size="1 1 1 1" elevation="{elevation}"/></asset>
            <worldbody><geom type="hfield" hfield="h"/><body><freejoint/><geom size="0.1"/></body></worldbody></mujoco>"#
        );
        Batch::new(&Model::from_xml(&text).unwrap(), 1).unwrap()
    };
    let bytes = batch("0 1 0 0").snapshot(&[0]).unwrap().to_bytes();
    batch("0 1 0 0").read_snapshot(&bytes).unwrap();
    let refusal = batch("0 0 1 0").read_snapshot(&bytes).unwrap_err();
    assert!(refusal.to_string().ends_with("its geoms' shapes or poses differ"), "{refusal}");
}

#[test]
fn meshes_with_the_same_vertices_are_told_apart() {
    let batch = |triangles: [[u32; 3]; 2]| {
        let mesh =
            TriangleMesh::new(&[Vec3::ZERO, Vec3::X, Vec3::ONE, Vec3::Y], &triangles).unwrap();
        let ground = ModelBuilder::new("ground").geom(GeomSpec::new(Shape::Mesh(mesh)));
        let ball =
            BodySpec::new("ball").joint(JointSpec::free()).geom(GeomSpec::new(Shape::sphere(0.1)));
        Batch::new(&ground.body(ball).build().unwrap(), 1).unwrap()
    };
    let (ridge, valley) = ([[0, 1, 2], [0, 2, 3]], [[0, 1, 3], [1, 2, 3]]);
    let bytes = batch(ridge).snapshot(&[0]).unwrap().to_bytes();
    batch(ridge).read_snapshot(&bytes).unwrap();
    assert!(matches!(batch(valley).read_snapshot(&bytes), Err(SnapshotError::OtherModel { .. })));
}

#[test]
fn of_two_models_that_match_the_very_same_is_taken() {
    let bytes = Yard::after(1).world.snapshot().to_bytes();
    for (old, new) in [
        ("<jointpos joint=\"slew\"/>", ""),
        ("jointpos joint=\"slew\"", "jointpos joint=\"luff\""),
        ("<accelerometer", "<accelerometer cutoff=\"5\""),
        ("name=\"tip\"", "name=\"tip\" euler=\"0 0 90\""),
        ("mass=\"0.5\"", "mass=\"0.500001\""),
    ] {
        let alike = Model::from_xml(&CRANE.replace(old, new)).unwrap();
        let snapshot = World::read_snapshot(&bytes, &[alike, crane()]).unwrap();
        assert_eq!(snapshot.models(), [crane()], "{new}");
    }
}

/// Replaces the last place where a number stands, and makes the checksum right.
fn forged(mut bytes: Vec<u8>, old: f32, new: f32) -> Vec<u8> {
    let place = bytes.windows(4).rposition(|found| found == old.to_le_bytes()).unwrap();
    bytes[place..place + 4].copy_from_slice(&new.to_le_bytes());
    reseal(&mut bytes);
    bytes
}

#[test]
fn a_parameter_that_could_not_be_set_is_not_valid() {
    for mass in [-1.0, 0.0, f32::NAN, f32::INFINITY] {
        let refusal = exercise(&forged(kept("batch-1"), 0.75, mass)).unwrap_err().to_string();
        assert!(
            refusal.starts_with("the snapshot is not valid: body_mass of world 1"),
            "{refusal}"
        );
    }
}

#[test]
fn a_refused_snapshot_leaves_the_world_as_it_was() {
    let bad = World::read_snapshot(&forged(kept("world-1"), 40.0, -40.0), &[crane()]).unwrap();
    let mut world = Yard::after(1).world;
    let before = world.snapshot().to_bytes();
    assert!(world.restore(&bad).unwrap_err().to_string().contains("gas_constant must be positive"));
    assert!(world.snapshot().to_bytes() == before);
}

#[test]
fn a_batch_with_a_diverged_world_is_not_refused() {
    let mut batch = busy_batch();
    let mut velocities = batch.get(Field::Qvel);
    velocities[0] = 1e30;
    batch.set(Field::Qvel, &velocities).unwrap();
    batch.step(3);
    let mut other = Batch::new(&crane(), 2).unwrap();
    let bytes = batch.snapshot(&[0, 1]).unwrap().to_bytes();
    other.restore(&other.read_snapshot(&bytes).unwrap(), &[0, 1]).unwrap();
    batch.step(5);
    other.step(5);
    assert_eq!(
        (Vec::from_iter(other.diverged()), other.state_hash()),
        (vec![0], batch.state_hash())
    );
}
