//! The thread pools that batches and worlds work on.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// By process and size. A forked child has none of its parent's threads, and would wait for them for ever.
static POOLS: Mutex<BTreeMap<(u32, usize), &'static ThreadPool>> = Mutex::new(BTreeMap::new());

/// How many threads to work on. Zero is one for each core.
#[derive(Clone, Copy)]
pub struct Threads(pub usize);

impl Threads {
    /// Does `work` with the interpreter's lock released.
    pub fn run<T: Send>(self, python: Python, work: impl FnOnce() -> T + Send) -> PyResult<T> {
        let pool = self.pool()?;
        Ok(python.detach(|| pool.install(work)))
    }

    fn pool(self) -> PyResult<&'static ThreadPool> {
        let (mut pools, key) =
            (POOLS.lock().unwrap_or_else(PoisonError::into_inner), (std::process::id(), self.0));
        if let Some(pool) = pools.get(&key) {
            return Ok(pool);
        }
        let pool = ThreadPoolBuilder::new().num_threads(self.0).build();
        let pool =
            pool.map_err(|error| PyOSError::new_err(format!("cannot start the threads: {error}")))?;
        Ok(pools.entry(key).or_insert(Box::leak(Box::new(pool))))
    }
}
