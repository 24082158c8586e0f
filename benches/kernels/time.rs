//! Times on every back end: `cargo bench -p phalanx-benches --bench time -- [FILTER]`.
//!
//! Names are `robot/task/backend`, `collide/kernel/backend`, `world/scene/backend`,
//! `particles/pass/scene/backend` and `animation/kernel/backend`, and an element is one world or one
//! pair. The same few are run over and over, so branches are predicted better than in a real batch.

mod robots;

use std::time::{Duration, Instant};

use criterion::{BatchSize, BenchmarkId, Criterion, Throughput};
use phalanx::bench::{Probe, Task};
use phalanx::{Backend, Batch, World};
use phalanx_benches::{AnimationKernel, PASSES, PairKernel, Pairs, Troupe, primed, scene};
use robots::{batch, robot};

/// Steps and integration move the state, so it is put back this often, off the clock.
const RUNS_BETWEEN_REWINDS: u64 = 20;

fn main() {
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1))
        .configure_from_args();
    for name in ["cartpole", "quadruped", "humanoid"] {
        stages(&mut criterion, name);
    }
    collision(&mut criterion);
    world_steps(&mut criterion);
    particle_passes(&mut criterion);
    animation(&mut criterion);
    criterion.final_summary();
}

/// On a single pack, AVX-512 runs AVX2's code.
fn kernel_backends() -> impl Iterator<Item = Backend> {
    Backend::available().filter(|&backend| backend != Backend::Avx512)
}

fn stages(criterion: &mut Criterion, name: &str) {
    let mut group = criterion.benchmark_group(name);
    group.throughput(Throughput::Elements(Probe::WORLDS as u64));
    let mut probes: Vec<_> = kernel_backends().map(|b| (b.name(), robot(name, b))).collect();
    for task in Task::all() {
        for (backend, probe) in &mut probes {
            group.bench_function(BenchmarkId::new(task.name(), backend), |bencher| {
                bencher.iter_custom(|runs| time(probe, task, runs));
            });
        }
    }
    group.throughput(Throughput::Elements(2 * Probe::WORLDS as u64 * RUNS_BETWEEN_REWINDS));
    for backend in Backend::available() {
        group.bench_function(BenchmarkId::new("two_packs", backend.name()), |bencher| {
            let steps = |batch: &mut Batch| batch.step(RUNS_BETWEEN_REWINDS as usize);
            bencher.iter_batched_ref(
                || batch(name, backend, 2 * Probe::WORLDS),
                steps,
                BatchSize::PerIteration,
            );
        });
    }
    group.finish();
}

fn time(probe: &mut Probe, task: Task, runs: u64) -> Duration {
    let mut total = Duration::ZERO;
    for first in (0..runs).step_by(RUNS_BETWEEN_REWINDS as usize) {
        probe.rewind();
        let start = Instant::now();
        for _ in first..runs.min(first + RUNS_BETWEEN_REWINDS) {
            probe.run(task);
        }
        total += start.elapsed();
    }
    total
}

fn collision(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("collide");
    group.throughput(Throughput::Elements(Pairs::COUNT as u64));
    let pairs = Pairs::random();
    for &kernel in PairKernel::ALL {
        for backend in kernel_backends() {
            let id = BenchmarkId::new(format!("{kernel:?}"), backend.name());
            group.bench_function(id, |bencher| bencher.iter(|| pairs.collide(kernel, backend)));
        }
    }
    group.finish();
}

/// Ten steps from the same start.
fn world_steps(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("world");
    group.sample_size(10);
    for name in ["pyramid", "pile", "chains", "ragdolls"] {
        for backend in kernel_backends() {
            group.bench_function(BenchmarkId::new(name, backend.name()), |bencher| {
                let steps = |world: &mut World| (0..10).for_each(|_| world.step());
                bencher.iter_batched_ref(|| scene(name, backend), steps, BatchSize::PerIteration);
            });
        }
    }
    group.finish();
}

fn particle_passes(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("particles");
    for (pass, name) in PASSES {
        for backend in kernel_backends() {
            let mut world = None;
            let id = BenchmarkId::new(format!("{pass:?}/{name}"), backend.name());
            group.bench_function(id, |bencher| {
                let world = world.get_or_insert_with(|| primed(name, backend));
                bencher.iter(|| pass.run(world));
            });
        }
    }
    group.finish();
}

fn animation(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("animation");
    for &kernel in AnimationKernel::ALL {
        for backend in kernel_backends() {
            let mut troupe = Troupe::new(backend);
            let id = BenchmarkId::new(format!("{kernel:?}"), backend.name());
            group.bench_function(id, |bencher| bencher.iter(|| troupe.run(kernel)));
        }
    }
    group.finish();
}
