//! Tests of batches of worlds.

mod determinism;
mod recorded;
mod support;
