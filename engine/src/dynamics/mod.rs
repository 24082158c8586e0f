//! Joint-space dynamics for one pack of worlds, one world to a lane.

// The inner loops are a few iterations long. Zipped iterators over wide types spend more than that
// on setting up, since they divide to find their lengths; indexing slices of one length does not.
#![allow(clippy::needless_range_loop)]

mod collision;
mod constraints;
mod field;
mod guest;
mod integration;
mod kinematics;
mod link_laws;
mod mechanism;
mod parameters;
mod pipeline;
mod sensing;
mod skeleton;
mod skyline;
mod smooth;
mod state;
mod worker;

pub use constraints::Solver;
pub(crate) use field::Source;
pub use field::{Field, UnknownField};
pub(crate) use guest::{Guest, Memory};
pub(crate) use mechanism::{Mechanism, Role};
pub(crate) use parameters::{Section, Sections};
pub use pipeline::Stage;
pub(crate) use sensing::Pressing;
pub use sensing::Scanner;
pub(crate) use state::Columns;
pub(crate) use worker::{Request, Worker, new_worker};
