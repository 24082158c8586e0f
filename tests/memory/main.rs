//! What a batch, a crowd and a refused file ask of the allocator.
//!
//! The allocator serves the whole process, the test harness included, so a second test running
//! beside the first would spoil its counts. Hence there is one test, whose parts run in turn.

mod refusals;

use std::alloc::System;

use cap::Cap;
use phalanx::animation::{BoneMatrix, Character, Layer, Poses, RootMotion, Skinner, VertexLayout};
use phalanx::glam::Vec3;
use phalanx::{Batch, BatchError, Field, Model, Rollout};
use scenes::{HOLD, Player, all_models, bundled, pool};

#[global_allocator]
static ALLOCATOR: Cap<System> = Cap::new(System, usize::MAX);

const MEGABYTE: usize = 1 << 20;

#[test]
fn loaders_batches_and_crowds_are_frugal_with_memory() {
    refusals::input_past_a_limit_is_refused_in_little_memory();
    a_frame_of_a_crowd_allocates_nothing();
    a_warm_batch_allocates_nothing();
    many_robots_fit_in_little_memory();
    a_batch_that_does_not_fit_is_refused();
}

fn a_frame_of_a_crowd_allocates_nothing() {
    const COUNT: usize = 301;

    let character = Character::from_file(scenes::root().join("assets/character.glb")).unwrap();
    let (skeleton, part) = (character.skeleton(), &character.parts()[0]);
    let walk = character.clips()[0].with_root_motion(RootMotion::new(0, Vec3::Y)).unwrap();
    let [mut poses, other] = [(); 2].map(|()| Poses::new(skeleton, COUNT).unwrap());
    let mut skinner = Skinner::new(VertexLayout::TANGENTS).unwrap();
    let mut palettes = vec![BoneMatrix::IDENTITY; COUNT * part.skin.joint_count()];
    let (mut vertices, mut pose) =
        (vec![0.0; COUNT * 10 * part.mesh.vertex_count()], skeleton.rest_pose());
    let mut frame = |time: f64| {
        poses.sample(&[walk.looped(time); COUNT]).unwrap();
        poses.place(7, walk.travel(0.0, time).unwrap()).unwrap();
        poses.mix(&[Layer::new(&other, 0.0)]).unwrap();
        poses.blend(Layer::new(&other, 0.5)).unwrap();
        poses.add(Layer::new(&other, 0.5), &other).unwrap();
        poses.get(0, &mut pose).unwrap();
        poses.set(1, &pose).unwrap();
        poses.palettes(&part.skin, &mut palettes).unwrap();
        skinner.skin(&part.mesh, &palettes, &mut vertices).unwrap();
    };
    for threads in [1, 2] {
        let pool = pool(threads);
        pool.broadcast(|_| rayon::yield_now());
        pool.install(|| {
            frame(0.0);
            let before = ALLOCATOR.total_allocated();
            (1..5).for_each(|count| frame(0.3 * f64::from(count)));
            assert_eq!(ALLOCATOR.total_allocated(), before, "on {threads} threads");
        });
    }
}

fn a_warm_batch_allocates_nothing() {
    for threads in [1, 2] {
        let pool = pool(threads);
        // A thread allocates when it first looks for work.
        pool.broadcast(|_| rayon::yield_now());
        for model in all_models() {
            let bytes = pool.install(|| bytes_allocated_when_warm(&model));
            assert_eq!(bytes, 0, "{} on {threads} threads", model.name());
        }
    }
}

/// Makes each call once, and then counts over an episode, in which contacts come and go.
fn bytes_allocated_when_warm(model: &Model) -> usize {
    let worlds = 27;
    let mut batch = Batch::new(model, worlds).unwrap();
    let mut player = Player::new(model, 0..worlds as u64);
    player.nudge(&mut batch);
    let controls: Vec<_> = (0..30).map(|_| player.controls(1)).collect();
    let mask: Vec<_> = (0..worlds).map(|world| world == 3).collect();
    let body = model.body_ids().next_back().unwrap();
    let mut rows = vec![0.0; worlds * Field::total_len(Field::ALL, model)];
    let mut jacobians = vec![0.0; worlds * 6 * model.dof_count()];

    let mut make_each_call = |controls: &[f32]| {
        batch.set(Field::Ctrl, controls).unwrap();
        batch.step(HOLD);
        batch.rollout(Rollout::new(1, controls).hold(HOLD)).unwrap();
        batch.read(Field::ALL, &mut rows).unwrap();
        batch.jacobian(body, Vec3::X, &mut jacobians).unwrap();
        batch.rollout(Rollout::new(1, controls).record(Field::ALL, &mut rows)).unwrap();
        batch.reset_where(&mask).unwrap();
        batch.set_where(&mask, Field::Ctrl, controls).unwrap();
        assert_eq!(batch.diverged().count(), 0);
    };
    make_each_call(&controls[0]);
    let before = ALLOCATOR.total_allocated();
    for controls in &controls[1..] {
        make_each_call(controls);
    }
    ALLOCATOR.total_allocated() - before
}

fn many_robots_fit_in_little_memory() {
    for name in ["quadruped", "humanoid"] {
        let mut batch = Batch::new(&bundled(name), 65_536).unwrap();
        batch.step(1);
        let peak = ALLOCATOR.max_allocated() / MEGABYTE;
        assert!(peak < 300, "65,536 of the {name} take {peak} MB");
    }
}

fn a_batch_that_does_not_fit_is_refused() {
    let model = bundled("quadruped");
    for megabytes in 1.. {
        ALLOCATOR.set_limit(ALLOCATOR.allocated() + megabytes * MEGABYTE).unwrap();
        let outcome = Batch::new(&model, 65_536);
        ALLOCATOR.set_limit(usize::MAX).unwrap();
        let Err(error) = outcome else { return assert!(megabytes > 1, "nothing was refused") };
        assert!(matches!(error, BatchError::OutOfMemory { worlds: 65_536, .. }), "{error}");
    }
}
