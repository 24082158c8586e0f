//! Threads that go through a solve together.
//!
//! A step of a large island has a hundred phases of a few microseconds, which is too fine for a task
//! each. So every member of a team runs the whole program, and in each phase claims blocks of work
//! until all are done. No member waits for another to arrive, only for a block that another has
//! begun, so the program finishes however many threads turn up.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// A block has at most this many packs, so that a slow member's share can be taken over.
const MOST_PACKS: usize = 16;

/// And at least this many, or handing it out would cost more than it saves.
const FEWEST_PACKS: usize = 2;

/// How many times a member looks for the phase's end before it takes others' blocks, and before it
/// lets other threads have its core.
const PATIENCE: u32 = 10;
const SPINS_BEFORE_YIELDING: u32 = 20_000;

/// Some packs, on a cache line of their own.
#[repr(align(64))]
pub(super) struct Block<'a, T> {
    /// The last phase in which it was claimed.
    phase: AtomicUsize,
    /// Never contended: the claim has already decided who gets it.
    packs: Mutex<&'a mut [T]>,
}

impl<'a, T> Block<'a, T> {
    fn packs(&self) -> MutexGuard<'_, &'a mut [T]> {
        self.packs.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Divides packs that can be worked on at the same time evenly among a team of `size`.
pub(super) fn blocks<T>(packs: &mut [T], size: usize) -> impl Iterator<Item = Block<'_, T>> {
    let count = if size == 1 { 1 } else { size * packs.len().div_ceil(size * MOST_PACKS).max(1) };
    let length = packs.len().div_ceil(count).max(FEWEST_PACKS);
    packs
        .chunks_mut(length)
        .map(|packs| Block { phase: AtomicUsize::new(0), packs: Mutex::new(packs) })
}

#[derive(Default)]
#[repr(align(64))]
struct Team {
    /// How many blocks have been finished, over all phases.
    finished: AtomicUsize,
    has_panicked: AtomicBool,
}

pub(super) struct Member<'a> {
    team: &'a Team,
    rank: usize,
    size: usize,
    phase: usize,
    /// The team's count of finished blocks at the end of the present phase.
    due: usize,
    /// Whether it had to take another's block last time, so that there is no point in waiting.
    is_alone: bool,
}

/// Runs `program` on `size` threads of the current pool, as one team.
pub(super) fn gather(size: usize, program: impl Fn(&mut Member) + Sync) {
    let team = &Team::default();
    let join = &|rank| program(&mut Member { team, rank, size, phase: 0, due: 0, is_alone: false });
    if size == 1 {
        return join(0);
    }
    rayon::scope(|scope| {
        (1..size).for_each(|rank| scope.spawn(move |_| join(rank)));
        join(0);
    });
}

impl Member<'_> {
    /// One phase: returns when `work` has been done on every block, by this member or another.
    pub fn share<T>(&mut self, blocks: &[Block<T>], work: impl Fn(&mut [T])) {
        if self.size == 1 {
            return blocks.iter().for_each(|block| work(&mut block.packs()));
        }
        self.phase += 1;
        self.due += blocks.len();
        let boundary = |rank: usize| (rank * blocks.len()).div_ceil(self.size);
        let (start, end) = (boundary(self.rank), boundary(self.rank + 1));
        // A member has the same blocks in every phase, so they stay in its cache.
        self.work_on(blocks[start..end].iter(), &work);
        if self.is_alone || !self.wait(PATIENCE) {
            let others = blocks[..start].iter().rev().chain(blocks[end..].iter().rev());
            self.is_alone = self.work_on(others, &work);
        }
        while !self.wait(SPINS_BEFORE_YIELDING) {
            assert!(!self.team.has_panicked.load(Relaxed), "another thread of the solver panicked");
            std::thread::yield_now();
        }
    }

    /// Returns whether any of the blocks was still to be claimed.
    fn work_on<'b, 'p: 'b, T: 'p>(
        &self,
        blocks: impl Iterator<Item = &'b Block<'p, T>>,
        work: &impl Fn(&mut [T]),
    ) -> bool {
        let mut count = 0;
        for block in blocks {
            if block.phase.load(Relaxed) < self.phase
                && block.phase.fetch_max(self.phase, Relaxed) < self.phase
            {
                work(&mut block.packs());
                count += 1;
            }
        }
        if count > 0 {
            self.team.finished.fetch_add(count, Release);
        }
        count > 0
    }

    fn wait(&self, spins: u32) -> bool {
        (0..spins).any(|_| {
            let is_over = self.team.finished.load(Acquire) >= self.due;
            if !is_over {
                std::hint::spin_loop();
            }
            is_over
        })
    }
}

impl Drop for Member<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.team.has_panicked.store(true, Relaxed);
        }
    }
}
