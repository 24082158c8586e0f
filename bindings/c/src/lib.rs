//! Phalanx for C. `include/phalanx.h` is generated from this, and opens with what every call requires.

// Those requirements are the same for every function, and are stated once.
#![allow(clippy::missing_safety_doc)]

mod batch;
mod batch_settings;
mod boundary;
mod contacts;
mod fluid;
mod geometry;
mod model;
mod settings;
mod shape;
mod snapshot;
mod soft;
mod version;
mod world;
mod zx;

pub use batch::*;
pub use batch_settings::*;
pub use boundary::{PhalanxStatus, phalanx_last_error};
pub use contacts::*;
pub use fluid::*;
pub use geometry::*;
pub use model::*;
pub use shape::*;
pub use snapshot::*;
pub use soft::*;
pub use version::*;
pub use world::*;
pub use zx::*;
