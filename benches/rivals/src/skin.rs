//! Skinning, and sampling with composing, against plain glam.
//!
//! Both sides renormalise normals, and write the same six values a vertex. The peer is timed as it is
//! built, and compiled for AVX2, and the better time counts.

use std::hint::black_box;
use std::time::Instant;

use phalanx::Backend;
use phalanx::animation::{BoneMatrix, Poses, Skinner, VertexLayout};
use phalanx::glam::Affine3A;
use phalanx_simd::{Kernel, Lanes};
use rayon::{ThreadPool, ThreadPoolBuilder};
use serde_json::json;

use crate::plain_glam::Plain;
use crate::rig::Rig;

const INSTANCES: usize = 100;
const CHARACTERS: usize = 1000;

/// Work is repeated for at least about this many items, so that a pool's waking counts for little.
const LEAST_ITEMS: usize = 4_000_000;

pub fn compare(quick: bool) {
    let rig = Rig::random();
    let pool =
        |threads| ThreadPoolBuilder::new().num_threads(threads).build().expect("threads start");
    let contest = Contest {
        plain: Plain::new(&rig),
        rig,
        pools: [1, 2].map(pool),
        rounds: if quick { 2 } else { 30 },
    };
    contest.skin("crowd", INSTANCES);
    contest.skin("one instance", 1);
    contest.animate("sample and compose");
}

struct Contest {
    rig: Rig,
    plain: Plain,
    pools: [ThreadPool; 2],
    rounds: usize,
}

impl Contest {
    fn skin(&self, case: &str, instances: usize) {
        let (mesh, joints) = (&self.rig.mesh, self.rig.skin.joint_count());
        let mut theirs = vec![Affine3A::IDENTITY; instances * joints];
        let mut models = vec![Affine3A::IDENTITY; joints];
        self.plain.animate(&self.rig.times(instances), &mut models, &mut theirs);
        let ours: Vec<BoneMatrix> = theirs.iter().map(|&matrix| matrix.into()).collect();
        let items = instances * mesh.vertex_count();
        let (mut our_out, mut their_out) = (vec![[0.0; 6]; items], vec![[0.0; 6]; items]);
        let mut skinner = Skinner::new(VertexLayout::NORMALS).expect("the layout is valid");

        let (source, mut copy) = (vec![[1.0_f32; 6]; items], their_out.clone());
        let times = self.race(
            items,
            || skinner.skin(mesh, &ours, our_out.as_flattened_mut()).expect("the buffers fit"),
            #[inline(always)]
            || self.plain.skin(black_box(&theirs), &mut their_out),
            || black_box(&mut copy).copy_from_slice(&source),
        );
        report(case, times, our_out.as_flattened(), their_out.as_flattened());
    }

    fn animate(&self, case: &str) {
        let (Rig { clip, skin, .. }, times) = (&self.rig, self.rig.times(CHARACTERS));
        let items = CHARACTERS * skin.joint_count();
        let mut poses = Poses::new(clip.skeleton(), CHARACTERS).expect("the crowd is small");
        let (mut ours, mut theirs) =
            (vec![BoneMatrix::IDENTITY; items], vec![Affine3A::IDENTITY; items]);
        let (mut playheads, mut models) =
            (Vec::new(), vec![Affine3A::IDENTITY; skin.joint_count()]);

        let (source, mut copy) = (ours.clone(), ours.clone());
        let nanoseconds = self.race(
            items,
            || {
                playheads.clear();
                playheads.extend(times.iter().map(|&time| clip.at(time)));
                poses.sample(&playheads).expect("the clip fits");
                poses.palettes(skin, &mut ours).expect("the buffer fits");
            },
            #[inline(always)]
            || self.plain.animate(black_box(&times), &mut models, &mut theirs),
            || black_box(&mut copy).copy_from_slice(&source),
        );
        let ours: Vec<f32> = ours.iter().flat_map(|matrix| matrix.0).collect();
        let theirs: Vec<f32> = theirs.iter().flat_map(Affine3A::to_cols_array).collect();
        report(case, nanoseconds, &ours, &theirs);
    }

    /// The least nanoseconds for an item: ours on one thread and on two, the peer's, and a copy's.
    fn race(
        &self,
        items: usize,
        mut ours: impl FnMut() + Send,
        mut theirs: impl FnMut(),
        mut copy: impl FnMut(),
    ) -> [f64; 4] {
        let time = |work: &mut dyn FnMut()| {
            let (start, repeats) = (Instant::now(), LEAST_ITEMS.div_ceil(items));
            (0..repeats).for_each(|_| work());
            start.elapsed().as_secs_f64() * 1e9 / (repeats * items) as f64
        };
        let mut least = [f64::INFINITY; 4];
        for _ in 0..self.rounds {
            let [one, two] = self.pools.each_ref().map(|pool| {
                let ours = &mut ours;
                pool.install(move || time(ours))
            });
            let [plain, wide] = [Backend::Portable, Backend::fastest()]
                .map(|backend| time(&mut || backend.run(Compiled(&mut theirs))));
            let round = [one, two, plain.min(wide), time(&mut copy)];
            least = std::array::from_fn(|at| least[at].min(round[at]));
        }
        least
    }
}

/// Plain code, compiled with a back end's instructions.
struct Compiled<'a, F>(&'a mut F);

impl<F: FnMut()> Kernel for Compiled<'_, F> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        (self.0)();
    }
}

fn report(case: &str, [one, two, peer, copy]: [f64; 4], ours: &[f32], theirs: &[f32]) {
    let differences = ours.iter().zip(theirs).map(|(ours, theirs)| (ours - theirs).abs());
    let measurements = json!({
        "case": case,
        "nanoseconds": one,
        "nanoseconds_on_two_threads": two,
        "peer_nanoseconds": peer,
        "copy_nanoseconds": copy,
        "difference": differences.max_by(f32::total_cmp),
    });
    println!("{measurements}");
}
