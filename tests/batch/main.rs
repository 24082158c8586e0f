//! Tests of batches of worlds.

mod contacts;
mod determinism;
mod endurance;
mod errors;
mod extremes;
mod forces;
mod jacobians;
#[cfg(feature = "menagerie")]
mod menagerie;
mod motion;
mod parameters;
mod recorded;
mod sensing;
mod shapes;
mod snapshots;
mod state;
mod support;
mod tendons;
