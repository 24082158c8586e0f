//! Soft bodies and fluids in a `World`, held against mechanics.

mod cloth;
mod coupling;
mod determinism;
mod errors;
mod floating;
mod fluid;
mod measures;
mod solids;
mod sources;
#[allow(dead_code)]
#[path = "../world/support.rs"]
mod support;
