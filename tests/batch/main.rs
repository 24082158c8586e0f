//! Tests of batches of worlds.

mod contacts;
mod determinism;
mod endurance;
mod errors;
mod extremes;
mod forces;
mod jacobians;
mod motion;
mod recorded;
mod state;
mod support;
