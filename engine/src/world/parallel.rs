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

/// Works on each task. A single one stays on this thread.
pub(super) fn for_each<T: Send>(tasks: impl Iterator<Item = T>, work: impl Fn(T) + Send + Sync) {
    if matches!(tasks.size_hint().1, Some(0 | 1)) || rayon::current_num_threads() == 1 {
        return tasks.for_each(work);
    }
    match Vec::from_iter(tasks) {
        tasks if tasks.len() > 1 => tasks.into_par_iter().for_each(work),
        tasks => tasks.into_iter().for_each(work),
    }
}

/// Splits `count` items off the front.
pub(super) fn take_front<'a, T>(items: &mut &'a mut [T], count: usize) -> &'a mut [T] {
    items.split_off_mut(..count).expect("the schedule and the packs agree")
}
