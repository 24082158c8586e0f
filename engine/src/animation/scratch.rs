//! Working memory for each thread, kept from frame to frame.

use std::sync::{Mutex, PoisonError};

use phalanx_simd::Pack;

/// Eight matrices, as [`Affine`](phalanx_simd::Affine) stores them.
pub(super) type MatrixPack = [Pack; 12];

#[derive(Default)]
pub(super) struct Scratch(Vec<Mutex<Vec<MatrixPack>>>);

impl Scratch {
    /// Gives each thread of the current pool room for `length` packs, or with a single task, one.
    pub fn reserve(&mut self, length: usize, is_single_task: bool) {
        let threads = if is_single_task { 1 } else { rayon::current_num_threads() };
        self.0.resize_with(threads.max(self.0.len()), Mutex::default);
        for slab in &mut self.0 {
            let slab = slab.get_mut().unwrap_or_else(PoisonError::into_inner);
            slab.resize(length.max(slab.len()), MatrixPack::default());
        }
    }

    /// Lends this thread's room. `work` must not call rayon, which could start another task here.
    pub fn with<R>(&self, work: impl FnOnce(&mut [MatrixPack]) -> R) -> R {
        let slab = &self.0[rayon::current_thread_index().unwrap_or(0) % self.0.len()];
        work(&mut slab.lock().unwrap_or_else(PoisonError::into_inner))
    }
}
