//! Spreading a list over rayon's threads, with a result that does not depend on how many there are.

use rayon::prelude::*;

/// Maps each chunk of `items`, and returns the results in order. One chunk stays on this thread.
pub(super) fn map_chunks<T: Sync, R: Send>(
    items: &[T],
    chunk_length: usize,
    map: impl Fn(&[T]) -> R + Send + Sync,
) -> Vec<R> {
    if items.len() <= chunk_length || rayon::current_num_threads() == 1 {
        items.chunks(chunk_length).map(map).collect()
    } else {
        items.par_chunks(chunk_length).map(map).collect()
    }
}
