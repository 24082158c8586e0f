//! Instruction counts on the fastest back end: `cargo bench -p phalanx-benches --bench count`.
//!
//! `benches/count` runs this against the baseline. A count is for eight
//! worlds or characters, or for all the pairs. Each function returns its input, so that dropping it is
//! not counted.

// The harness's macros make public items without documentation.
#![allow(missing_docs)]

mod robots;

use iai_callgrind::{library_benchmark, library_benchmark_group, main};
use phalanx::bench::{Pass, Probe, Stage, Task};
use phalanx::{Backend, World};
use phalanx_benches::{AnimationKernel, PairKernel, Pairs, Troupe, primed, scaled, scene};
use robots::robot;

/// Defines a benchmark of every task for the bundled robot that has this name.
macro_rules! count_tasks {
    ($robot:ident) => {
        #[library_benchmark]
        #[bench::kinematics(probe(stringify!($robot)), Task::Stage(Stage::Kinematics))]
        #[bench::velocities(probe(stringify!($robot)), Task::Stage(Stage::Velocities))]
        #[bench::inertia(probe(stringify!($robot)), Task::Stage(Stage::Inertia))]
        #[bench::bias(probe(stringify!($robot)), Task::Stage(Stage::Bias))]
        #[bench::forces(probe(stringify!($robot)), Task::Stage(Stage::Forces))]
        #[bench::collision(probe(stringify!($robot)), Task::Stage(Stage::Collision))]
        #[bench::rows(probe(stringify!($robot)), Task::Stage(Stage::Rows))]
        #[bench::solve(probe(stringify!($robot)), Task::Stage(Stage::Solve))]
        #[bench::integration(probe(stringify!($robot)), Task::Integration)]
        #[bench::step(probe(stringify!($robot)), Task::Step)]
        fn $robot(mut probe: Probe, task: Task) -> Probe {
            probe.run(task);
            probe
        }
    };
}

fn probe(name: &str) -> Probe {
    robot(name, Backend::fastest())
}

count_tasks!(quadruped);
count_tasks!(humanoid);

#[library_benchmark]
#[bench::plane_sphere(Pairs::random(), PairKernel::PlaneSphere, Backend::fastest())]
#[bench::plane_capsule(Pairs::random(), PairKernel::PlaneCapsule, Backend::fastest())]
#[bench::plane_cylinder(Pairs::random(), PairKernel::PlaneCylinder, Backend::fastest())]
#[bench::plane_box(Pairs::random(), PairKernel::PlaneBox, Backend::fastest())]
#[bench::sphere_sphere(Pairs::random(), PairKernel::SphereSphere, Backend::fastest())]
#[bench::sphere_capsule(Pairs::random(), PairKernel::SphereCapsule, Backend::fastest())]
#[bench::sphere_cylinder(Pairs::random(), PairKernel::SphereCylinder, Backend::fastest())]
#[bench::capsule_capsule(Pairs::random(), PairKernel::CapsuleCapsule, Backend::fastest())]
#[bench::capsule_cylinder(Pairs::random(), PairKernel::CapsuleCylinder, Backend::fastest())]
#[bench::plane_box_face(Pairs::random(), PairKernel::PlaneBoxFace, Backend::fastest())]
#[bench::sphere_capsule_manifold(
    Pairs::random(),
    PairKernel::SphereCapsuleManifold,
    Backend::fastest()
)]
#[bench::sphere_box(Pairs::random(), PairKernel::SphereBox, Backend::fastest())]
#[bench::capsule_capsule_manifold(
    Pairs::random(),
    PairKernel::CapsuleCapsuleManifold,
    Backend::fastest()
)]
#[bench::capsule_box(Pairs::random(), PairKernel::CapsuleBox, Backend::fastest())]
#[bench::box_box(Pairs::random(), PairKernel::BoxBox, Backend::fastest())]
fn collide(pairs: Pairs, kernel: PairKernel, backend: Backend) -> Pairs {
    pairs.collide(kernel, backend);
    pairs
}

#[library_benchmark]
#[bench::pyramid(scene("pyramid", Backend::fastest()))]
#[bench::pile(scene("pile", Backend::fastest()))]
#[bench::chains(scene("chains", Backend::fastest()))]
#[bench::ragdolls(scene("ragdolls", Backend::fastest()))]
// A smaller sheet has too few tiles to be bundled.
#[bench::cloth_drape(scaled("cloth_drape", 0.5, Backend::fastest()))]
#[bench::soft_cubes(scene("soft_cubes", Backend::fastest()))]
fn step(mut world: World) -> World {
    world.step();
    world
}

#[library_benchmark]
#[bench::sort(primed("dam_break", Backend::fastest()), Pass::Sort)]
#[bench::density(primed("dam_break", Backend::fastest()), Pass::Density)]
#[bench::forces(primed("dam_break", Backend::fastest()), Pass::Forces)]
#[bench::integration(primed("dam_break", Backend::fastest()), Pass::Integration)]
#[bench::motion(primed("cloth_drape", Backend::fastest()), Pass::Motion)]
#[bench::distances(primed("cloth_drape", Backend::fastest()), Pass::Constraints)]
#[bench::volumes(primed("soft_cubes", Backend::fastest()), Pass::Constraints)]
#[bench::crowd(primed("flood", Backend::fastest()), Pass::Crowd)]
fn particles(mut world: World, pass: Pass) -> World {
    pass.run(&mut world);
    world
}

#[library_benchmark]
#[bench::sample(Troupe::new(Backend::fastest()), AnimationKernel::Sample)]
#[bench::blend(Troupe::new(Backend::fastest()), AnimationKernel::Blend)]
#[bench::mix(Troupe::new(Backend::fastest()), AnimationKernel::Mix)]
#[bench::add(Troupe::new(Backend::fastest()), AnimationKernel::Add)]
#[bench::compose(Troupe::new(Backend::fastest()), AnimationKernel::Compose)]
#[bench::skin_crowd(Troupe::new(Backend::fastest()), AnimationKernel::SkinCrowd)]
#[bench::skin_one(Troupe::new(Backend::fastest()), AnimationKernel::SkinOne)]
fn animate(mut troupe: Troupe, kernel: AnimationKernel) -> Troupe {
    troupe.run(kernel);
    troupe
}

library_benchmark_group!(name = animation; benchmarks = animate);
library_benchmark_group!(name = world; benchmarks = step, particles);
library_benchmark_group!(name = stages; benchmarks = quadruped, humanoid);
library_benchmark_group!(name = collision; benchmarks = collide);
main!(library_benchmark_groups = stages, collision, world, animation);
