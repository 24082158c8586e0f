//! Vertex formats, and what is drawn.

use phalanx::animation::zx::{Context, Format, MOST_VERTICES, MeshHandle};
use phalanx::animation::{BoneMatrix, Skinner, VertexLayout};

use crate::encode::{self, Vertex};
use crate::support::*;

/// Eleven, which is more than a pack of lanes and not a multiple of one.
fn vertices() -> Vec<Vertex> {
    let vertex = |index: u8| Vertex {
        uv: [0.25, f32::from(index) / 16.],
        color: [0.2, 0.4, 0.6],
        normal: [0.6, 0., -0.8],
        ..on_bone(1, [index.into(), 2., 3.])
    };
    (0..11).map(vertex).collect()
}

#[test]
fn strides_are_the_consoles() {
    let bytes = [12, 20, 24, 32, 24, 32, 36, 44, 32, 40, 44, 52, 44, 52, 56, 64];
    assert_eq!(Vec::from_iter((0..16).map(|bits| 4 * format(bits).stride())), bytes);
    assert_eq!((Format::UV | Format::NORMAL | Format::SKINNED).to_bits(), 13);
    assert_eq!([Format::POSITION, Format::COLOR].map(Format::to_bits), [0, 2]);
    assert_refused(Format::from_bits(16), "from 0 to 15, not 16");
}

#[test]
fn every_format_is_drawn_without_its_skinning_fields() {
    let turned = |vertex: Vertex| {
        let position = [-2., vertex.position[0], 13.];
        Vertex { position, normal: [0., 0.6, -0.8], ..vertex }
    };
    let mut zx = Context::new().unwrap();
    zx.set_bones(&[at_height(5.), TURN]).unwrap();
    for bits in 0..16 {
        let moved =
            if bits < 8 { vertices() } else { vertices().into_iter().map(turned).collect() };
        let expected = encode::values(&moved, bits & 7);
        let unpacked = load(&mut zx, &vertices(), bits);
        assert_near(&draw(&mut zx, unpacked), &expected, 1e-6);
        let packed = zx.mesh_from_bytes(&encode::mesh(&vertices(), &[], bits)).unwrap();
        assert_near(&draw(&mut zx, packed), &expected, 1e-4);
        assert_eq!(zx.mesh(packed).unwrap().format().drawn(), format(bits & 7));
    }
}

#[test]
fn each_vertex_follows_its_own_bone_however_many_there_are() {
    let mut zx = Context::new().unwrap();
    // Stretched along x, so that normals are summed apart from positions.
    let bone = |y: u8| BoneMatrix([2., 0., 0., 0., 1., 0., 0., 0., 1., 0., y.into(), 0.]);
    zx.set_bones(&Vec::from_iter((0..20).map(bone))).unwrap();
    for count in 1..=20 {
        let vertex = |bone| Vertex { normal: [0., 0., 1.], ..on_bone(bone, [1., 0., 0.]) };
        let mesh = load(&mut zx, &Vec::from_iter((0..count).map(vertex)), 12);
        let expected = (0..count).flat_map(|y| [2., y.into(), 0., 0., 0., 1.]);
        assert_near(&draw(&mut zx, mesh), &Vec::from_iter(expected), 1e-6);
    }
}

#[test]
fn the_index_word_is_read_as_bits_lowest_first() {
    let mut zx = Context::new().unwrap();
    zx.set_bones(&Vec::from_iter((0..=255_u8).map(|bone| at_height(bone.into())))).unwrap();
    // As floats, these are a signalling NaN, a subnormal and an infinity.
    for (word, height) in [(0x7f80_0201, 32.875), (0x0000_0804, 4.), (0xff80_0000, 47.875)] {
        let vertex = [0., 0., 0., f32::from_bits(word), 0.5, 0.25, 0.125, 0.125];
        let mesh = zx.load_mesh(&vertex, Format::SKINNED).unwrap();
        assert_eq!(draw(&mut zx, mesh), [0., height, 0.]);
    }
}

#[test]
fn weights_are_scaled_to_sum_to_one_and_unused_bones_are_passed_over() {
    let mut zx = Context::new().unwrap();
    let weighted = |weights| Vertex { bones: [1, 0, 200, 255], weights, ..Vertex::default() };
    let mesh = load(&mut zx, &[weighted([3., 1., 0., 0.]), weighted([0.; 4])], 8);
    zx.set_bones(&[at_height(0.), at_height(4.)]).unwrap();
    assert_eq!(zx.mesh(mesh).unwrap().bone_count(), 2);
    assert_eq!(draw(&mut zx, mesh), [0., 3., 0., 0., 4., 0.]);
}

#[test]
fn a_mesh_keeps_its_indices_and_serves_a_crowd() {
    let mut zx = Context::new().unwrap();
    let values = encode::values(&vertices(), 8);
    let plain = zx.load_mesh(&values, Format::SKINNED).unwrap();
    let indexed = zx.load_mesh_indexed(&values, &[10, 0, 4], Format::SKINNED).unwrap();
    let (plain, indexed) = (zx.mesh(plain).unwrap(), zx.mesh(indexed).unwrap());
    assert!(plain.indices().is_empty());
    assert_eq!(plain.skinned_mesh().mesh().triangles, [[0, 1, 2], [3, 4, 5], [6, 7, 8]]);
    assert_eq!((indexed.indices(), indexed.vertex_count()), (&[10, 0, 4][..], 11));
    assert_eq!(indexed.skinned_mesh().mesh().triangles, [[10, 0, 4]]);

    let (palettes, mut out) = ([TURN, BoneMatrix::IDENTITY, TURN, TURN], [0.; 66]);
    let mut skinner = Skinner::new(VertexLayout::POSITIONS).unwrap();
    skinner.skin(indexed.skinned_mesh(), &palettes, &mut out).unwrap();
    assert_eq!([&out[..3], &out[33..36]], [[0., 2., 3.], [-2., 0., 13.]]);
}

#[test]
fn a_buffer_may_be_long_but_not_short() {
    let mut zx = Context::new().unwrap();
    for bits in [0, 8] {
        let (mesh, mut out) = (load(&mut zx, &[on_bone(0, [1., 2., 3.])], bits), [7.; 4]);
        assert_refused(zx.draw_mesh(mesh, &mut out[..2]), "a length of 3, not 2");
        assert_eq!(out, [7.; 4]);
        zx.draw_mesh(mesh, &mut out).unwrap();
        assert_eq!(out, [1., 2., 3., 7.]);
    }
}

#[test]
fn a_bad_mesh_is_refused_and_takes_no_handle() {
    let (mut zx, plain) = (Context::new().unwrap(), Format::POSITION);
    assert_refused(zx.load_mesh(&[], plain), "number of vertices");
    assert_refused(zx.load_mesh(&vec![0.; 3 * MOST_VERTICES + 3], plain), "not 4194305");
    assert_refused(zx.load_mesh(&[0.; 12], format(13)), "a multiple of 13 in format 13, not 12");
    assert_refused(zx.load_mesh(&[0., 0., 0., 0., f32::NAN], Format::UV), "UV of vertex 0");
    let negative = [0., 0., 0., 0., 2., -1., 0., 0.];
    assert_refused(zx.load_mesh(&negative, Format::SKINNED), "a weight of vertex 0");
    assert_refused(zx.load_mesh_indexed(&[0.; 9], &[], plain), "indices must be positive");
    assert_refused(zx.load_mesh_indexed(&[0.; 9], &[0, 1], plain), "a multiple of 3");
    assert_refused(zx.load_mesh_indexed(&[0.; 9], &[0, 1, 3], plain), "triangle 0 is 3");
    for handle in [0, 1, u32::MAX].map(MeshHandle::from_bits) {
        assert_refused(zx.draw_mesh(handle, &mut [0.; 9]), "no mesh with the handle");
    }
    assert_eq!(zx.load_mesh(&[0.; 9], plain).unwrap().to_bits(), 1);
}
