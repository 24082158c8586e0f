//! Joint-space dynamics for one pack of worlds, one world to a lane.

// The inner loops are a few iterations long. Zipped iterators over wide types spend more than that
// on setting up, since they divide to find their lengths; indexing slices of one length does not.
#![allow(clippy::needless_range_loop)]

mod constraints;
mod field;
mod integration;
mod kinematics;
mod mechanism;
mod pipeline;
mod report;
mod skeleton;
mod smooth;
mod state;
mod worker;

pub use constraints::Solver;
pub use field::{Field, UnknownField};
pub(crate) use mechanism::Mechanism;
pub use pipeline::Stage;
pub(crate) use smooth::{DragBox, Drives};
pub(crate) use state::Columns;
pub(crate) use worker::{Worker, new_worker};
