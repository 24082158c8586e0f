//! The ZX readers and `load_mesh`: any bytes give an error of one line, or an asset that can be used.

#![no_main]

use phalanx::animation::zx::{Context, Format, MeshHandle, Playback};
use phalanx::animation::{AnimationError, BoneMatrix, BonePose};
use phalanx::glam::Vec3;
use phalanx_fuzz::Draw;

type Outcome = Result<(), AnimationError>;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (mut draw, mut zx) = (Draw(bytes), Context::new().unwrap());
    let bones = [(); 2].map(|()| BonePose::new(draw.vector(), draw.rotation(), Vec3::ONE).into());
    zx.set_bones(&bones.repeat(128)).unwrap();
    let target = [skeleton, packed_mesh, unpacked_mesh, clip][draw.below(4)];
    if let Err(error) = target(&mut zx, draw) {
        let message = error.to_string();
        assert!(!message.is_empty() && !message.contains(['\n', '\r']), "{message:?}");
        assert_eq!(zx.palette(), bones.repeat(128));
    }
});

/// The bytes as they are, or after a header that fits them: a file's length must be exact, which the
/// fuzzer would seldom hit. `header` is given how many whole records there are.
fn file(mut draw: Draw, record: usize, header: impl Fn(usize) -> Vec<u8>) -> Vec<u8> {
    if draw.below(4) == 0 {
        return draw.0.to_vec();
    }
    let records = draw.0.len() / record;
    [&header(records), &draw.0[..records * record]].concat()
}

fn words(words: &[usize]) -> Vec<u8> {
    words.iter().flat_map(|&word| (word as u32).to_le_bytes()).collect()
}

fn indices(draw: &mut Draw) -> Vec<u16> {
    (0..3 * draw.below(3)).map(|_| draw.below(8) as u16).collect()
}

fn skeleton(zx: &mut Context, draw: Draw) -> Outcome {
    let skeleton = zx.skeleton_from_bytes(&file(draw, 48, |bones| words(&[bones, 0])))?;
    zx.skeleton_bind(skeleton).unwrap();
    let inverse_binds = zx.inverse_binds(skeleton).unwrap();
    assert!(inverse_binds.iter().copied().all(BoneMatrix::is_finite));
    assert_eq!(zx.palette().len(), inverse_binds.len());
    Ok(())
}

fn packed_mesh(zx: &mut Context, mut draw: Draw) -> Outcome {
    let (format, indices) = (draw.below(16), indices(&mut draw));
    let size = 8 + 4 * (format & 7).count_ones() as usize + (format & 8);
    let mut bytes = file(draw, size, |vertices| words(&[vertices, indices.len(), format]));
    bytes.extend(indices.iter().flat_map(|index| index.to_le_bytes()));
    let mesh = zx.mesh_from_bytes(&bytes)?;
    // No f16 is large enough to overflow.
    assert!(drawn(zx, mesh).iter().all(|value| value.is_finite()));
    let normals = &zx.mesh(mesh).unwrap().skinned_mesh().mesh().normals;
    assert!(normals.iter().all(|normal| normal.is_normalized()));
    Ok(())
}

fn unpacked_mesh(zx: &mut Context, mut draw: Draw) -> Outcome {
    let (format, indices) = (Format::from_bits(draw.below(17) as u32)?, indices(&mut draw));
    let count = draw.below(12) * format.stride() + draw.below(8) / 7;
    let value = |_| if draw.below(2) == 0 { draw.signed().abs() } else { draw.any_float() };
    let values: Vec<f32> = (0..count).map(value).collect();
    let mesh = match indices.as_slice() {
        [] => zx.load_mesh(&values, format),
        indices => zx.load_mesh_indexed(&values, indices, format),
    }?;
    let vertices = drawn(zx, mesh);
    assert!(format.contains(Format::SKINNED) || vertices == values);
    Ok(())
}

fn drawn(zx: &mut Context, handle: MeshHandle) -> Vec<f32> {
    let mesh = zx.mesh(handle).unwrap();
    assert!(mesh.indices().iter().all(|&index| usize::from(index) < mesh.vertex_count()));
    let mut out = vec![f32::NAN; mesh.vertex_count() * mesh.format().drawn().stride()];
    zx.draw_mesh(handle, &mut out).unwrap();
    out
}

fn clip(zx: &mut Context, mut draw: Draw) -> Outcome {
    let (bones, seconds) = (1 + draw.below(10), draw.any_float().into());
    let frame_rate = if draw.below(2) == 0 { 30.0 } else { draw.any_float() };
    let bytes = file(draw, 16 * bones, |frames| words(&[bones | frames << 16]));
    let clip = zx.clip_from_bytes(&bytes, frame_rate)?;
    zx.sample_clip(clip, seconds, Playback::Looped)?;
    let duration = f64::from(zx.clip(clip).unwrap().duration());
    for playback in [Playback::Clamped, Playback::Looped] {
        for seconds in [seconds, -0.1 * duration, 0.37 * duration, duration] {
            zx.sample_clip(clip, seconds, playback).unwrap();
            assert_eq!(zx.palette().len(), usize::from(bytes[0]));
        }
    }
    Ok(())
}
