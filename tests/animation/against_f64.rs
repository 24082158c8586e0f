//! Properties of random rigs, on every back end.

use std::array::from_fn;

use fastrand::Rng;
use phalanx::Backend;
use phalanx::animation::{
    Bone, BoneMatrix, BonePose, Clip, Interpolation, Layer, Mesh, Poses, Property, Skeleton, Skin,
    SkinnedMesh, Skinner, Track, VertexLayout,
};
use phalanx::glam::{Affine3A, DMat4, Mat4, Quat, Vec3};
use proptest::prelude::*;

use crate::reference::{self, vector};
use crate::support::assert_same_on_any_threads_and_back_end;
use crate::{assert_turned, skinned};

fn point(random: &mut Rng) -> Vec3 {
    Vec3::from_array(from_fn(|_| 2.0 * random.f32() - 1.0))
}

fn rotation(random: &mut Rng) -> Quat {
    Quat::from_vec4(point(random).extend(2.0 * random.f32() - 1.0)).normalize()
}

fn pose(random: &mut Rng) -> BonePose {
    BonePose::new(point(random), rotation(random), 1.0 + point(random) * 0.2)
}

/// A forest whose bones are shuffled, so parents come on either side of their children.
fn skeleton(random: &mut Rng, count: usize) -> Skeleton {
    let mut order: Vec<usize> = (0..count).collect();
    random.shuffle(&mut order);
    let mut bones = vec![Bone::new("", None, BonePose::IDENTITY); count];
    for (rank, &bone) in order.iter().enumerate() {
        let parent = (rank > 0 && random.u8(..8) > 0).then(|| order[random.usize(..rank)]);
        bones[bone] = Bone::new("", parent, pose(random));
    }
    Skeleton::new(bones).unwrap()
}

/// Each has times and an interpolation of its own.
fn tracks(random: &mut Rng, bones: usize) -> Vec<Track> {
    let mut tracks = Vec::new();
    let properties = [Property::Translation, Property::Rotation, Property::Scale];
    for (bone, property) in (0..bones).flat_map(|bone| properties.map(|own| (bone, own))) {
        let kinds = [Interpolation::Step, Interpolation::Linear, Interpolation::Cubic];
        let Some(&kind) = kinds.get(random.usize(..4)) else { continue };
        let (mut times, mut values, mut time) = (Vec::new(), Vec::new(), 0.0);
        let mut turn = rotation(random);
        for _ in 0..random.usize(1..6) {
            time += 0.05 + 0.4 * random.f32();
            times.push(time);
            // A spline between opposite signs passes near zero, where its direction is ill defined.
            turn = match kind {
                Interpolation::Cubic => turn * Quat::from_scaled_axis(point(random)),
                _ => rotation(random),
            };
            let value = match property {
                Property::Rotation => turn.to_array().to_vec(),
                Property::Scale => pose(random).scale.to_array().to_vec(),
                _ => point(random).to_array().to_vec(),
            };
            let rates = if kind == Interpolation::Cubic { value.len() } else { 0 };
            values.extend((0..rates).map(|_| random.f32() - 0.5));
            values.extend(value);
            values.extend((0..rates).map(|_| random.f32() - 0.5));
        }
        tracks.push(Track::new(bone, property, &times, &values).interpolation(kind));
    }
    tracks
}

fn mesh(random: &mut Rng, vertices: usize, joints: usize) -> Mesh {
    let (mut mesh, sets) = (Mesh::default(), random.usize(1..3));
    for _ in 0..vertices {
        mesh.positions.push(point(random));
        mesh.normals.push(rotation(random) * Vec3::Z);
        mesh.tangents.push((rotation(random) * Vec3::Z).extend(-1.0));
        for _ in 0..sets {
            mesh.joints.push(from_fn(|_| random.u16(..joints as u16)));
            mesh.weights.push(from_fn(|at| {
                if at == 1 || random.bool() { 0.1 + random.f32() } else { 0.0 }
            }));
        }
    }
    mesh
}

proptest! {
    #[test]
    fn slerp_follows_the_shorter_arc_however_near_or_opposite_the_ends(
        seed: u64,
        power in -9.0_f32..0.8,
        is_negated: bool,
        share in 0.0_f32..=1.0,
    ) {
        let mut random = Rng::with_seed(seed);
        let from = rotation(&mut random);
        let turn = Quat::from_axis_angle(rotation(&mut random) * Vec3::Z, 10_f32.powf(power));
        let to = (from * turn).normalize() * if is_negated { -1.0 } else { 1.0 };
        // Half a turn apart, both arcs are as short.
        prop_assume!(from.dot(to).abs() > 1e-5);
        let [start, end] = [from, to].map(|own| BonePose::new(Vec3::ZERO, own, Vec3::ONE));
        let expected = reference::slerp(from.as_dquat().into(), to.as_dquat().into(), share.into());
        assert_turned(start.slerp(end, share).rotation, Quat::from_vec4(expected.as_vec4()), 2e-6);
        assert_turned(start.slerp(BonePose { rotation: -from, ..start }, share).rotation, from, 1e-6);
    }

    #[test]
    fn matrices_go_to_and_from_glam_and_poses(seed: u64, signs in 0..8_usize, flat in 0..6_usize) {
        let BonePose { translation, rotation, mut scale } = pose(&mut Rng::with_seed(seed));
        for axis in 0..3 {
            scale[axis] *= if axis == flat { 0.0 } else { [1.0, -1.0][signs >> axis & 1] };
        }
        let expected = Mat4::from_scale_rotation_translation(scale, rotation, translation);
        let matrix = BoneMatrix::from(BonePose::new(translation, rotation, scale));
        prop_assert!(Mat4::from(matrix).abs_diff_eq(expected, 1e-6));
        prop_assert_eq!(&matrix.0[9..], translation.as_ref());
        prop_assert_eq!(BoneMatrix::from(Affine3A::from(matrix)), matrix);
        prop_assert_eq!(BoneMatrix::from(Mat4::from(matrix)), matrix);
        prop_assert!(Mat4::from(BoneMatrix::from(matrix.to_pose())).abs_diff_eq(expected, 2e-6));
    }

    #[test]
    fn the_bind_pose_leaves_a_mesh_as_it_is(seed: u64, bones in 1..30_usize, count in 1..11_usize) {
        let mut random = Rng::with_seed(seed);
        let skin = Skin::at_rest(&skeleton(&mut random, bones)).unwrap();
        let mesh = mesh(&mut random, 13, bones);
        let mut palettes = vec![BoneMatrix([0.0; 12]); count * bones];
        Poses::new(skin.skeleton(), count).unwrap().palettes(&skin, &mut palettes).unwrap();
        for &matrix in &palettes {
            prop_assert!(Mat4::from(matrix).abs_diff_eq(Mat4::IDENTITY, 2e-5));
        }
        let out = skinned(VertexLayout::NORMALS, &SkinnedMesh::new(mesh.clone(), bones).unwrap(), &palettes);
        for (vertex, out) in (0..13).cycle().zip(out.chunks(6)) {
            prop_assert!(Vec3::from_slice(out).distance(mesh.positions[vertex]) < 5e-5);
            prop_assert!(Vec3::from_slice(&out[3..]).distance(mesh.normals[vertex]) < 5e-5);
        }
    }

    #[test]
    fn sampling_and_composing_match_f64(seed: u64, bones in 1..20_usize, count in 1..11_usize) {
        let mut random = Rng::with_seed(seed);
        let (skeleton, tracks) = (skeleton(&mut random, bones), tracks(&mut random, bones));
        let clip = Clip::new("", &skeleton, tracks.clone()).unwrap();
        let mut times: Vec<f32> = (0..count).map(|_| 3.0 * random.f32() - 0.3).collect();
        times[0] = tracks.first().map_or(0.0, |track| track.times[track.times.len() / 2]);
        let playheads: Vec<_> = times.iter().map(|&time| clip.at(time.into())).collect();
        for backend in Backend::available() {
            let mut poses = Poses::new(&skeleton, count).unwrap().with_backend(backend).unwrap();
            let mut matrices = vec![BoneMatrix::IDENTITY; count * bones];
            poses.sample(&playheads).unwrap();
            poses.model_matrices(&mut matrices).unwrap();
            for (index, &matrix) in matrices.iter().enumerate() {
                let time = times[index / bones].into();
                let expected = reference::model_matrix(&skeleton, &tracks, index % bones, time);
                prop_assert!(Mat4::from(matrix).as_dmat4().abs_diff_eq(expected, 3e-5));
            }
        }
    }

    #[test]
    fn skinning_matches_f64(seed: u64, vertices in 1..30_usize, count in 1..19_usize) {
        let (mut random, joints) = (Rng::with_seed(seed), 5);
        let mesh = mesh(&mut random, vertices, joints);
        // Turns of under a right angle keep a blend from collapsing.
        let palettes = Vec::from_iter((0..count * joints).map(|_| {
            let turn = Quat::from_scaled_axis(point(&mut random) * 0.8);
            BoneMatrix::from(BonePose::new(point(&mut random), turn, Vec3::splat(0.5 + random.f32())))
        }));
        let precise: Vec<DMat4> = palettes.iter().map(|&own| Mat4::from(own).as_dmat4()).collect();
        let baked = SkinnedMesh::new(mesh.clone(), joints).unwrap();
        for backend in Backend::available() {
            let mut out = vec![0.0; count * vertices * 10];
            let mut skinner = Skinner::new(VertexLayout::TANGENTS).unwrap().with_backend(backend).unwrap();
            skinner.skin(&baked, &palettes, &mut out).unwrap();
            for (index, out) in out.chunks(10).enumerate() {
                let (palette, at) = (&precise[index / vertices * joints..], index % vertices);
                let matrix = reference::blended(&mesh, palette, at);
                let turned = |own: Vec3| matrix.transform_vector3(own.as_dvec3()).normalize();
                let position = matrix.transform_point3(mesh.positions[at].as_dvec3());
                prop_assert!(vector(out).distance(position) < 2e-6);
                prop_assert!(vector(&out[3..]).distance(turned(mesh.normals[at])) < 2e-6);
                prop_assert!(vector(&out[6..]).distance(turned(mesh.tangents[at].truncate())) < 2e-6);
                prop_assert_eq!(out[9], -1.0);
            }
        }
    }
}

/// The bits of a whole frame's vertices, for these members of a crowd.
fn frame(backend: Backend, members: std::ops::Range<usize>, vertices: usize) -> Vec<u64> {
    let (mut random, bones, count) = (Rng::with_seed(7), 21, members.len());
    let skeleton = skeleton(&mut random, bones);
    let clips = [(); 2].map(|()| Clip::new("", &skeleton, tracks(&mut random, bones)).unwrap());
    let mesh = SkinnedMesh::new(mesh(&mut random, vertices, bones), bones).unwrap();
    let [mut poses, other, third] = [0.03, 0.07, 0.11].map(|pace| {
        let mut poses = Poses::new(&skeleton, count).unwrap().with_backend(backend).unwrap();
        let playhead = |member: usize| clips[member % 2].looped(member as f64 * pace);
        poses.sample(&members.clone().map(playhead).collect::<Vec<_>>()).unwrap();
        poses
    });
    poses.mix(&[Layer::new(&other, 0.2), Layer::new(&third, 0.5)]).unwrap();
    poses.blend(Layer::new(&other, 0.4)).unwrap();
    poses.add(Layer::new(&third, 0.3), &other).unwrap();
    // Its palette is not skewed, as its neighbours' are.
    if members.contains(&3) {
        poses.set(3 - members.start, &skeleton.rest_pose()).unwrap();
    }
    let (mut palettes, mut out) =
        (vec![BoneMatrix::IDENTITY; count * bones], vec![0.0; count * vertices * 10]);
    poses.palettes(&Skin::at_rest(&skeleton).unwrap(), &mut palettes).unwrap();
    let mut skinner = Skinner::new(VertexLayout::TANGENTS).unwrap().with_backend(backend).unwrap();
    skinner.skin(&mesh, &palettes, &mut out).unwrap();
    out.iter().map(|value| value.to_bits().into()).collect()
}

#[test]
fn a_crowd_has_the_same_bits_on_any_threads_and_back_end() {
    assert_same_on_any_threads_and_back_end(|backend, threads| {
        let many_and_large = || [frame(backend, 0..500, 3), frame(backend, 0..9, 17_000)].concat();
        scenes::pool(threads).install(many_and_large)
    });
}

#[test]
fn a_character_has_the_same_bits_alone_as_in_a_crowd() {
    let crowd = frame(Backend::fastest(), 0..19, 27);
    for (member, expected) in crowd.chunks(27 * 10).enumerate() {
        assert_eq!(frame(Backend::fastest(), member..member + 1, 27), expected, "{member}");
    }
}
