//! Phalanx for C. `include/phalanx.h` is generated from this, and opens with what every call requires.

// Those requirements are the same for every function, and are stated once.
#![allow(clippy::missing_safety_doc)]

mod batch;
mod boundary;
mod contents;
mod fluid;
mod model;
mod settings;
mod shape;
mod snapshot;
mod soft;
mod world;
mod zx;

pub use batch::*;
pub use boundary::{PhalanxStatus, phalanx_last_error};
pub use contents::*;
pub use fluid::*;
pub use model::*;
pub use shape::*;
pub use snapshot::*;
pub use soft::*;
pub use world::*;
pub use zx::*;
