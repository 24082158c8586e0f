//! The three file formats.

use phalanx::animation::zx::{MOST_BYTES, Playback, read_clip, read_mesh, read_skeleton};
use phalanx::animation::{AnimationError, BonePose, Property};
use phalanx::glam::{Quat, Vec3, Vec4};

use crate::encode::{self, Vertex};
use crate::support::*;

type Reader = fn(&[u8]) -> Result<(), AnimationError>;

const SKELETON: Reader = |bytes| read_skeleton(bytes).map(drop);
const MESH: Reader = |bytes| read_mesh(bytes).map(drop);
const CLIP: Reader = |bytes| read_clip(bytes, 30., Playback::Looped).map(drop);

fn samples() -> [(Reader, Vec<u8>); 3] {
    [
        (SKELETON, encode::skeleton(&[TURN; 2])),
        (MESH, encode::mesh(&[on_bone(0, [0.; 3]); 3], &[0, 1, 2], 8)),
        (CLIP, encode::clip(&[[BonePose::IDENTITY; 2]; 3])),
    ]
}

fn first_rotation(bytes: &[u8]) -> Quat {
    let clip = read_clip(bytes, 30., Playback::Clamped).unwrap();
    let track = clip.tracks().iter().find(|track| track.property == Property::Rotation);
    Quat::from_slice(&track.unwrap().values)
}

#[test]
fn a_skeleton_keeps_its_matrices() {
    for matrices in [vec![TURN, at_height(-0.1)], vec![TURN; 256]] {
        assert_eq!(read_skeleton(&encode::skeleton(&matrices)).unwrap(), matrices);
    }
}

#[test]
fn a_vertex_written_by_hand_is_read() {
    let bytes: [&[u8]; 8] = [
        &[1, 0, 0, 0, 3, 0, 0, 0, 15, 0, 0, 0],
        // 1, −2, the least subnormal, and a w that is passed over.
        &[0x00, 0x3c, 0x00, 0xc0, 0x01, 0x00, 0xff, 0xff],
        &[0xff, 0xff, 0x33, 0x33],
        &[255, 0, 51, 102],
        // A corner of the square, with the one code that is under −1.
        &[0x00, 0x80, 0xff, 0x7f],
        &[4, 9, 0, 0],
        &[127, 127, 0, 0],
        &[0; 6],
    ];
    let read = read_mesh(&bytes.concat()).unwrap();
    let mesh = read.skinned_mesh().mesh();
    assert_eq!(mesh.positions, [Vec3::new(1., -2., 1. / 16_777_216.)]);
    assert_eq!(mesh.uvs[0].to_array(), [1., 0.2]);
    assert_eq!(mesh.colors, [Vec4::new(1., 0., 0.2, 0.4)]);
    assert_eq!(mesh.normals, [Vec3::NEG_Z]);
    assert_eq!((mesh.joints[0], mesh.weights[0]), ([4, 9, 0, 0], [0.5, 0.5, 0., 0.]));
    assert_eq!((read.indices(), read.bone_count()), (&[0; 3][..], 10));
}

#[test]
fn normals_come_back_in_every_direction() {
    let steps = [-1., -0.3, 0., 0.7, 1.];
    let grid = (0..125).map(|at| Vec3::new(steps[at % 5], steps[at / 5 % 5], steps[at / 25]));
    for normal in grid.filter_map(Vec3::try_normalize) {
        let vertex = Vertex { normal: normal.into(), ..Vertex::default() };
        let mesh = read_mesh(&encode::mesh(&[vertex], &[], 4)).unwrap();
        assert_near(&mesh.skinned_mesh().mesh().normals[0].to_array(), &vertex.normal, 2e-4);
    }
}

#[test]
fn rotations_written_by_hand_are_read() {
    let with = |word: u32| {
        let mut bytes = encode::clip(&[[BonePose::IDENTITY]]);
        bytes[4..8].copy_from_slice(&word.to_le_bytes());
        first_rotation(&bytes).to_array()
    };
    // The codes 873, 367 and 584 stand for 0.5, −0.2 and 0.1, which leave √0.7.
    let (codes, rest) = (873 << 22 | 367 << 12 | 584 << 2, 0.7_f32.sqrt());
    assert_near(&with(codes), &[rest, 0.5, -0.2, 0.1], 1e-3);
    assert_near(&with(codes | 1), &[0.5, rest, -0.2, 0.1], 1e-3);
    assert_near(&with(codes | 2), &[0.5, -0.2, rest, 0.1], 1e-3);
    assert_near(&with(codes | 3), &[0.5, -0.2, 0.1, rest], 1e-3);
    // No exporter writes this one, whose three components are too long together.
    assert_near(&with(u32::MAX), &[0.57735, 0.57735, 0.57735, 0.], 1e-5);
}

#[test]
fn any_rotation_comes_back_to_within_its_ten_bits() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..500 {
        let rotation = Quat::from_array([(); 4].map(|()| random.f32() - 0.5)).normalize();
        let read =
            first_rotation(&encode::clip(&[[BonePose::new(Vec3::ZERO, rotation, Vec3::ONE)]]));
        assert_near(&(read * read.dot(rotation).signum()).to_array(), &rotation.to_array(), 2.1e-3);
    }
}

#[test]
fn a_file_of_any_other_length_is_refused() {
    for (read, mut bytes) in samples() {
        read(&bytes).unwrap();
        let length = bytes.len();
        (0..length).for_each(|cut| assert_refused(read(&bytes[..cut]), "the file's length"));
        bytes.push(0);
        assert_refused(read(&bytes), &format!("{length} bytes, as its header says"));
        bytes.resize(MOST_BYTES + 1, 0);
        assert_refused(read(&bytes), "to 33554432 bytes");
    }
}

#[test]
fn a_bad_value_is_named() {
    let cases: [(usize, usize, &[u8], &str); 14] = [
        (0, 0, &[0], "bones must be from 1 to 256, not 0"),
        (0, 0, &[1, 1], "not 257"),
        (0, 0, &[255; 4], "not 4294967295"),
        (0, 8 + 48, &[255; 4], "bone 1 must be finite"),
        (1, 0, &[255; 4], "the number of vertices"),
        (1, 4, &[255; 4], "the number of indices"),
        (1, 8, &[24], "format must be from 0 to 15, not 24"),
        (1, 12 + 16, &[0, 0x7c], "position of vertex 1 must be finite"),
        (1, 12 + 48, &[3], "triangle 0 is 3"),
        (2, 0, &[0], "the number of bones"),
        (2, 1, &[1], "flags must be 0, not 1"),
        (2, 2, &[0], "the number of frames"),
        (2, 0, &[255, 0, 255, 255], "267382804 bytes"),
        (2, 4 + 5 * 16 + 10, &[0, 0x7e], "bone 1 in frame 2 must be finite"),
    ];
    for (sample, at, patch, cause) in cases {
        let (read, bytes) = &mut samples()[sample];
        bytes[at..][..patch.len()].copy_from_slice(patch);
        assert_refused(read(bytes), cause);
    }
}
