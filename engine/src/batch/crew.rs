//! Spreading packs over rayon's threads, each with scratch of its own.

use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use phalanx_simd::Backend;

use crate::dynamics::{Mechanism, Runner, Sections, Worker, new_paired_runner, new_worker};

/// Packs differ in cost, so each thread gets this many tasks to even the load out with.
const TASKS_A_THREAD: usize = 32;

pub(super) struct Crew {
    pub mechanism: Arc<Mechanism>,
    pub backend: Backend,
    /// The sections of the parameters that are columns of the batch.
    pub varying: Sections,
    workers: Idle<dyn Worker>,
    paired_runners: Idle<dyn Runner>,
}

impl Crew {
    pub fn new(mechanism: Arc<Mechanism>, backend: Backend, varying: Sections) -> Self {
        Self {
            mechanism,
            backend,
            varying,
            workers: Idle(Mutex::default()),
            paired_runners: Idle(Mutex::default()),
        }
    }

    pub fn recruit(&self) -> Box<dyn Worker> {
        new_worker(self.backend, &self.mechanism, self.varying)
    }

    /// Calls `work` once for each of the packs, on the current thread pool.
    ///
    /// `take` splits so many packs' share off the front of `data`, and `work` gets one pack's.
    pub fn spread<D: Send>(
        &self,
        packs: usize,
        data: D,
        take: impl Fn(&mut D, usize) -> D + Sync,
        work: impl Fn(&mut dyn Worker, usize, D) + Sync,
    ) {
        let recruit = || self.recruit();
        self.workers
            .spread(packs, data, &take, &recruit, |worker, pack, data| work(worker, pack, data));
    }

    /// The same for steps, but `work` gets two packs at a time where the back end is quicker so.
    pub fn spread_steps<D: Send>(
        &self,
        packs: usize,
        mut data: D,
        take: impl Fn(&mut D, usize) -> D + Sync,
        work: impl Fn(&mut dyn Runner, Range<usize>, D) + Sync,
    ) {
        // Pairing halves the tasks, so it would leave threads idle in a small batch.
        let is_paired = self.backend == Backend::Avx512
            && packs > 1
            && packs >= 2 * rayon::current_num_threads();
        let pairs = if is_paired { packs / 2 } else { 0 };
        let paired = take(&mut data, 2 * pairs);
        let recruit = || {
            new_paired_runner(self.backend, &self.mechanism, self.varying).expect("it has pairs")
        };
        let take_pairs = |data: &mut D, pairs| take(data, 2 * pairs);
        let in_pairs = || {
            self.paired_runners.spread(
                pairs,
                paired,
                &take_pairs,
                &recruit,
                |runner, pair, data| {
                    work(runner, 2 * pair..2 * pair + 2, data);
                },
            )
        };
        let singly = || {
            self.spread(packs - 2 * pairs, data, &take, |worker, pack, data| {
                work(worker, 2 * pairs + pack..2 * pairs + pack + 1, data);
            })
        };
        if is_paired && packs % 2 == 1 && rayon::current_num_threads() > 1 {
            rayon::join(singly, in_pairs);
        } else {
            in_pairs();
            singly();
        }
    }

    pub fn with_worker<T>(&self, work: impl FnOnce(&mut dyn Worker) -> T) -> T {
        self.workers.with(&|| self.recruit(), |worker| work(worker))
    }
}

/// The workers of one kind that no thread is using.
struct Idle<W: ?Sized>(Mutex<Vec<Box<W>>>);

impl<W: ?Sized + Send> Idle<W> {
    fn spread<D: Send>(
        &self,
        items: usize,
        data: D,
        take: &(impl Fn(&mut D, usize) -> D + Sync),
        recruit: &(impl Fn() -> Box<W> + Sync),
        work: impl Fn(&mut W, usize, D) + Sync,
    ) {
        let threads = if items > 1 { rayon::current_num_threads().min(items) } else { items };
        // All the scratch is made at once, so that a thread which first joins in later need not allocate.
        let mut idle = self.lock();
        while idle.len() < threads {
            idle.push(recruit());
        }
        drop(idle);
        let grain = if threads > 1 { items.div_ceil(threads * TASKS_A_THREAD) } else { items };
        halve(0..items, data, grain, take, &|items, mut data| {
            if !items.is_empty() {
                self.with(recruit, |worker| {
                    items.for_each(|item| work(worker, item, take(&mut data, 1)))
                });
            }
        });
    }

    fn with<T>(&self, recruit: &impl Fn() -> Box<W>, work: impl FnOnce(&mut W) -> T) -> T {
        // Other callers may be reading at the same time, and have taken the idle workers.
        let idle = self.lock().pop();
        let mut worker = idle.unwrap_or_else(recruit);
        let result = work(&mut worker);
        self.lock().push(worker);
        result
    }

    fn lock(&self) -> MutexGuard<'_, Vec<Box<W>>> {
        // The list is whole even if a holder of the lock panicked.
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn halve<D: Send>(
    packs: Range<usize>,
    mut data: D,
    grain: usize,
    take: &(impl Fn(&mut D, usize) -> D + Sync),
    task: &(impl Fn(Range<usize>, D) + Sync),
) {
    if packs.len() <= grain {
        return task(packs, data);
    }
    let middle = packs.start + packs.len() / 2;
    let front = take(&mut data, middle - packs.start);
    rayon::join(
        || halve(packs.start..middle, front, grain, take, task),
        || halve(middle..packs.end, data, grain, take, task),
    );
}

/// Splits the rows of so many packs off the front of an array that has `each` values for a world.
pub(super) fn take_rows<'a>(rows: &mut &'a mut [f32], packs: usize, each: usize) -> &'a mut [f32] {
    let count = rows.len().min(packs * phalanx_simd::Pack::WIDTH * each);
    let front;
    (front, *rows) = std::mem::take(rows).split_at_mut(count);
    front
}
