//! Spreading packs over rayon's threads, each with scratch of its own.

use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use phalanx_simd::Backend;

use crate::dynamics::{Mechanism, Sections, Worker, new_worker};

/// Packs differ in cost, so each thread gets this many tasks to even the load out with.
const TASKS_A_THREAD: usize = 32;

pub(super) struct Crew {
    pub mechanism: Arc<Mechanism>,
    pub backend: Backend,
    /// The sections of the parameters that are columns of the batch.
    pub varying: Sections,
    idle: Mutex<Vec<Box<dyn Worker>>>,
}

impl Crew {
    pub fn new(mechanism: Arc<Mechanism>, backend: Backend, varying: Sections) -> Self {
        Self { mechanism, backend, varying, idle: Mutex::default() }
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
        let threads = if packs > 1 { rayon::current_num_threads().min(packs) } else { 1 };
        self.hire(threads);
        let grain = if threads > 1 { packs.div_ceil(threads * TASKS_A_THREAD) } else { packs };
        halve(0..packs, data, grain, &take, &|packs, mut data| {
            self.with_worker(|worker| {
                packs.for_each(|pack| work(worker, pack, take(&mut data, 1)))
            });
        });
    }

    pub fn with_worker<T>(&self, work: impl FnOnce(&mut dyn Worker) -> T) -> T {
        // Other callers may be reading at the same time, and have taken the idle workers.
        let idle = self.idle().pop();
        let mut worker = idle.unwrap_or_else(|| self.recruit());
        let result = work(&mut *worker);
        self.idle().push(worker);
        result
    }

    /// Makes all the scratch at once, so that a thread which first joins in later need not allocate.
    fn hire(&self, threads: usize) {
        let mut idle = self.idle();
        while idle.len() < threads {
            idle.push(self.recruit());
        }
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Box<dyn Worker>>> {
        // The list is whole even if a holder of the lock panicked.
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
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
