//! The live heap, read at intervals.

use std::alloc::System;
use std::sync::{Mutex, MutexGuard, PoisonError};

use cap::Cap;

#[global_allocator]
static ALLOCATOR: Cap<System> = Cap::new(System, usize::MAX);

/// How many times a soak reads the heap.
pub const READINGS: u64 = 20;

/// Room for the test harness, which starts and ends other tests' threads meanwhile.
const HARNESS_BYTES: usize = 16 << 10;

pub struct Heap {
    base: usize,
    readings: Vec<usize>,
    _turn: MutexGuard<'static, ()>,
}

impl Heap {
    /// The allocator serves the whole process, so this waits until no other soak is running.
    pub fn alone() -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        Self { base: 0, readings: Vec::with_capacity(READINGS as usize), _turn }
    }

    /// Forgets the readings, and counts from what is live now.
    pub fn restart(&mut self) {
        self.readings.clear();
        self.base = ALLOCATOR.allocated();
    }

    /// In bytes.
    pub fn live(&self) -> usize {
        ALLOCATOR.allocated().saturating_sub(self.base)
    }

    /// Takes a reading, and returns it.
    pub fn read(&mut self) -> usize {
        let live = self.live();
        self.readings.push(live);
        live
    }

    /// Asserts that the second half of the run passed the first's peak by at most so many per cent.
    /// A steady leak would double its share.
    pub fn assert_plateau(&self, per_cent: usize) {
        let (early, late) = self.readings.split_at(self.readings.len() / 2);
        let [early, late] = [early, late].map(|half| half.iter().copied().max().unwrap());
        let most = early + early * per_cent / 100 + HARNESS_BYTES;
        assert!(late <= most, "the heap keeps growing: {:?}", self.readings);
    }
}
