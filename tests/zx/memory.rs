//! What a ZX context asks of the allocator. That serves the whole process, so this test is alone.

use std::alloc::System;

use cap::Cap;
use phalanx::animation::BoneMatrix;
use phalanx::animation::zx::{Context, Format, Playback, SkeletonHandle};

#[global_allocator]
static ALLOCATOR: Cap<System> = Cap::new(System, usize::MAX);

#[test]
fn a_frame_allocates_nothing() {
    let mut zx = Context::new().unwrap();
    let skeleton = zx.load_skeleton(&[BoneMatrix::IDENTITY; 256]).unwrap();
    // Two frames of 20 bones.
    let clip = zx.clip_from_bytes(&[&[20, 0, 2, 0][..], &[0; 640]].concat(), 30.0).unwrap();
    // Enough vertices to be shared among threads.
    let meshes = [7, 8, 15]
        .map(|bits| Format::from_bits(bits).unwrap())
        .map(|format| zx.load_mesh(&vec![0.0; 20_000 * format.stride()], format).unwrap());
    let mut out = vec![0.0; 20_000 * 11];
    let mut frame = |bones: usize| {
        for binding in [skeleton, SkeletonHandle::RAW] {
            zx.skeleton_bind(binding).unwrap();
            zx.sample_clip(clip, bones as f64 / 100.0, Playback::Looped).unwrap();
            zx.set_bones(&[BoneMatrix::IDENTITY; 256][..bones]).unwrap();
            meshes.iter().for_each(|&mesh| zx.draw_mesh(mesh, &mut out).unwrap());
        }
    };

    let pool = scenes::pool(2);
    // A thread allocates when it first looks for work.
    pool.broadcast(|_| rayon::yield_now());
    pool.install(|| {
        frame(1);
        let before = ALLOCATOR.total_allocated();
        (0..=256).step_by(16).for_each(frame);
        assert_eq!(ALLOCATOR.total_allocated() - before, 0);
    });
}
