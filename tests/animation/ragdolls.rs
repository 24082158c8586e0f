//! Ragdolls that fall, and that follow clips.

use phalanx::animation::{BoneMatrix, BonePose, Ragdoll, RagdollSpec, RootMotion, Y_UP};
use phalanx::glam::{Quat, Vec3};
use phalanx::{BodyKind, Pose, QueryFilter, Ray, World};
use phalanx_scenes::{Recipe, SceneWorld, Simulation};

use crate::support::{
    assert_close, assert_near, assert_same_on_any_threads_and_back_end, on_floor, run_for,
    weightless,
};
use crate::{assert_says, assert_turned, character, composed, sampled};

fn standing_at(position: Vec3) -> Pose {
    Pose::new(position, Y_UP)
}

fn spec() -> RagdollSpec {
    RagdollSpec::from_character(&character()).unwrap()
}

fn read(ragdoll: &mut Ragdoll, world: &World, blend: f32, animated: &[BonePose]) -> Vec<BonePose> {
    let mut pose = animated.to_vec();
    ragdoll.read(world, blend, &mut pose).unwrap();
    pose
}

fn widest_angle(one: &[BonePose], other: &[BonePose]) -> f32 {
    let angle = |(one, other): (&BonePose, &BonePose)| one.rotation.angle_between(other.rotation);
    one.iter().zip(other).take(17).map(angle).fold(0.0, f32::max)
}

#[test]
fn a_hundred_ragdolls_come_to_rest_on_stairs_within_their_limits_and_with_their_skins_on() {
    let scene = Recipe::named("ragdolls").unwrap().scene(1.0);
    let mut settings = SceneWorld::settings();
    settings.sleeping = true;
    let mut scene = SceneWorld::new(&scene, settings).unwrap();
    run_for(&mut scene.world, 20.0);
    scene.step();
    let (world, cast) = (&scene.world, scene.cast.as_ref().unwrap());
    assert_eq!((cast.ragdolls.len(), scene.diverged), (100, 0));
    let is_awake =
        |body: &phalanx::BodyRef| body.kind() == BodyKind::Dynamic && !body.is_sleeping();
    assert_eq!(world.bodies().filter(is_awake).count(), 0);
    assert!(scene.limit_excess() < 0.035, "{} rad", scene.limit_excess());
    let gap = world.joints().map(|joint| joint.gap()).fold(0.0, f32::max);
    assert!(gap < 0.01, "{gap} m");

    let mesh = cast.character.parts()[0].mesh.mesh();
    for ((_, ragdoll), skin) in cast.ragdolls.iter().zip(cast.vertices.chunks(mesh.positions.len()))
    {
        let origins = ragdoll.bodies().map(|(_, body)| world.body(body).unwrap().pose());
        let (frames, rest): (Vec<Pose>, _) =
            (origins.collect(), ragdoll.skeleton().rest_matrices());
        for (vertex, &[position, _]) in skin.iter().enumerate().step_by(7) {
            // A vertex that has one bone is where that bone's body carries it.
            let Some(only) = mesh.weights[vertex].iter().position(|&weight| weight == 1.0) else {
                continue;
            };
            let bone = usize::from(mesh.joints[vertex][only]);
            let Some(limb) = ragdoll.bodies().position(|(own, _)| own == bone) else { continue };
            let offset = mesh.positions[vertex] - rest[bone].translation();
            assert_close(position, frames[limb].position + frames[limb].rotation * offset, 1e-4);
        }
        let down = Ray::new(frames[0].position, Vec3::NEG_Z);
        let floor = QueryFilter::default().excluding(ragdoll.bodies().next().unwrap().1);
        assert!(world.cast_ray(down, floor).unwrap().unwrap().distance < 0.7);
    }
}

#[test]
fn the_scenes_of_figures_are_the_same_on_any_threads_and_back_end() {
    assert_same_on_any_threads_and_back_end(|backend, threads| {
        let mut settings = SceneWorld::settings();
        settings.backend = Some(backend);
        let hash = |(name, scale)| {
            let mut scene =
                SceneWorld::new(&Recipe::named(name).unwrap().scene(scale), settings).unwrap();
            run_for(&mut scene.world, 1.0);
            scene.step();
            scene.state_hash()
        };
        scenes::pool(threads).install(|| [("ragdolls", 0.1), ("crowd", 0.02)].map(hash).to_vec())
    });
}

#[test]
fn a_ragdoll_weighs_what_a_person_does_and_reads_back_the_pose_that_it_was_made_in() {
    let (character, mut world) = (character(), weightless());
    let stride = sampled(character.clips()[1].at(0.2));
    let placement = Pose::new(Vec3::new(3.0, -2.0, 1.0), Quat::from_rotation_z(1.0) * Y_UP);
    let mut ragdoll = Ragdoll::new(&mut world, &spec(), placement, &stride).unwrap();
    assert!(widest_angle(&read(&mut ragdoll, &world, 1.0, &stride), &stride) < 1e-3);
    assert_near(world.bodies().map(|body| body.mass()).sum(), 70.0, 25.0);
    // Nothing overlaps, or is beyond a limit.
    run_for(&mut world, 0.5);
    let pose = read(&mut ragdoll, &world, 1.0, &character.skeleton().rest_pose());
    let [actual, expected] = [pose, stride].map(|pose| composed(character.skeleton(), &pose));
    for (bone, _) in ragdoll.bodies() {
        assert_close(actual[bone].translation(), expected[bone].translation(), 1e-3);
        assert_turned(actual[bone].to_pose().rotation, expected[bone].to_pose().rotation, 5e-3);
    }
}

#[test]
fn a_blend_goes_from_the_animated_pose_to_the_fallen_one() {
    let (mut world, rest) = (on_floor(), character().skeleton().rest_pose());
    let leaning = Pose::new(Vec3::Z * 0.1, Quat::from_rotation_x(0.2) * Y_UP);
    let mut ragdoll = Ragdoll::new(&mut world, &spec(), leaning, &rest).unwrap();
    run_for(&mut world, 3.0);
    let [none, half, all] = [0.0, 0.5, 1.0].map(|blend| read(&mut ragdoll, &world, blend, &rest));
    assert!(ragdoll.placement().transform_point(all[0].translation).z < 0.45);
    for bone in 0..17 {
        assert_eq!(none[bone], rest[bone]);
        assert_turned(
            half[bone].rotation,
            rest[bone].rotation.slerp(all[bone].rotation, 0.5),
            1e-3,
        );
        assert_close(
            half[bone].translation,
            rest[bone].translation.midpoint(all[bone].translation),
            1e-5,
        );
    }
}

#[test]
fn a_carried_ragdoll_follows_a_clip_by_its_motors_and_drops_when_it_is_let_go() {
    for (clip, tolerance) in [(0, 0.15), (1, 0.25)] {
        let clip = character().clips()[clip].with_root_motion(RootMotion::new(0, Vec3::Y)).unwrap();
        let (mut world, start) = (on_floor(), standing_at(Vec3::Z * 0.3));
        let step = world.settings().timestep;
        let mut ragdoll = Ragdoll::new(&mut world, &spec(), start, &sampled(clip.at(0.0))).unwrap();
        while world.time() < 3.0 {
            let time = world.time() + f64::from(step);
            let travel = clip.travel(0.0, time).unwrap().position;
            let (pose, placement) =
                (sampled(clip.looped(time)), standing_at(start.position + Y_UP * travel));
            ragdoll.follow(&mut world, &pose, 1.0).unwrap();
            ragdoll.carry(&mut world, placement, &pose, step).unwrap();
            world.step();
            let actual = read(&mut ragdoll, &world, 1.0, &pose);
            assert_close(actual[0].translation, pose[0].translation, 1e-3);
            let error = widest_angle(&actual, &pose);
            assert!(time < 0.5 || error < tolerance, "{error} rad at {time} s in {clip:?}");
        }
        ragdoll.follow(&mut world, &sampled(clip.at(0.0)), 0.0).unwrap();
        ragdoll.release(&mut world).unwrap();
        let hips = ragdoll.bodies().next().unwrap().1;
        assert!(world.body(hips).unwrap().linear_velocity().y < -1.0);
        run_for(&mut world, 3.0);
        assert!(world.body(hips).unwrap().pose().position.z < 0.45);
    }
}

#[test]
fn a_weak_arm_hangs_where_a_strong_one_is_held_up() {
    let wave = sampled(character().clips()[3].at(0.0));
    let [weak, strong] = [0.05, 0.3].map(|strength| {
        let (mut world, placement) = (on_floor(), standing_at(Vec3::Z));
        let mut ragdoll = Ragdoll::new(&mut world, &spec(), placement, &wave).unwrap();
        ragdoll.carry(&mut world, placement, &wave, 1e3).unwrap();
        ragdoll.follow(&mut world, &wave, strength).unwrap();
        run_for(&mut world, 3.0);
        widest_angle(&read(&mut ragdoll, &world, 1.0, &wave), &wave)
    });
    assert!(weak > 0.5 && strong < 0.1, "{weak} and {strong} rad");
}

#[test]
fn a_bare_skeleton_in_centimetres_makes_a_ragdoll_of_the_right_size() {
    let mut bones = character().skeleton().bones().to_vec();
    bones.iter_mut().for_each(|bone| bone.rest.translation *= 100.0);
    let skeleton = phalanx::animation::Skeleton::new(bones).unwrap();
    let mut spec = RagdollSpec::from_skeleton(&skeleton, 0).unwrap();
    spec.scale = 0.01;
    let (mut world, rest) = (on_floor(), skeleton.rest_pose());
    let leaning = Pose::new(Vec3::Z, Quat::from_rotation_x(1.0) * Y_UP);
    let mut ragdoll = Ragdoll::new(&mut world, &spec, leaning, &rest).unwrap();
    run_for(&mut world, 6.0);
    assert!(world.bodies().all(|body| body.linear_velocity().length() < 0.01));
    let matrices = composed(&skeleton, &read(&mut ragdoll, &world, 1.0, &rest));
    let place = |bone: usize| BoneMatrix::translation(ragdoll.placement() * matrices[bone]);
    assert!((0..17).all(|bone| (-0.1..0.6).contains(&place(bone).z)));
    assert_near(place(11).distance(place(12)), rest[12].translation.length() / 100.0, 5e-3);
}

#[test]
fn a_ragdoll_that_is_refused_leaves_nothing_in_the_world() {
    let (mut world, rest) = (weightless(), character().skeleton().rest_pose());
    let mut refuse = |spoil: fn(&mut RagdollSpec), words: &[&str]| {
        let mut spec = spec();
        spoil(&mut spec);
        assert_says(Ragdoll::new(&mut world, &spec, Pose::IDENTITY, &rest), words);
        assert_eq!((world.body_count(), world.joints().count()), (0, 0));
    };
    refuse(|spec| spec.limbs[9].limits[1].z = 4.0, &["limits", "2.6 radians"]);
    refuse(|spec| spec.limbs[5].radius = 0.0, &["limb 5", "radius"]);
    refuse(|spec| spec.limbs[5].bone = 99, &["limb 5", "is 99"]);
    refuse(|spec| spec.limbs[5].bone = 0, &["limb 5", "of its own"]);
    refuse(|spec| spec.limbs[5].parent = Some(17), &["parent of limb 5", "17"]);
    refuse(|spec| spec.limbs[0].parent = Some(12), &["hips", "its own ancestor"]);
    refuse(|spec| spec.scale = -1.0, &["scale"]);

    let mut ragdoll = Ragdoll::new(&mut world, &spec(), Pose::IDENTITY, &rest).unwrap();
    assert_says(ragdoll.follow(&mut world, &rest, 2.0), &["strength"]);
    assert_says(ragdoll.follow(&mut world, &rest[1..], 1.0), &["pose", "18"]);
    assert_says(ragdoll.carry(&mut world, Pose::IDENTITY, &rest, 0.0), &["time"]);
    world.remove_body(ragdoll.bodies().last().unwrap().1).unwrap();
    assert_says(ragdoll.read(&world, 1.0, &mut rest.clone()), &["removed"]);
    assert_says(ragdoll.release(&mut world), &["removed"]);
    ragdoll.remove(&mut world);
    assert_eq!(world.body_count(), 0);
}
