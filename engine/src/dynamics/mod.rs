//! Joint-space dynamics for one pack of worlds, one world to a lane.

// The inner loops are a few iterations long. Zipped iterators over wide types spend more than that
// on setting up, since they divide to find their lengths; indexing slices of one length does not.
#![allow(clippy::needless_range_loop)]

mod articulated;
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
mod stage;
mod state;
mod stepper;
mod worker;

pub(crate) use constraints::Pressing;
pub(crate) use field::Source;
pub use field::{Field, UnknownField};
pub(crate) use guest::{Guest, Memory};
pub use mechanism::solver::Solver;
pub(crate) use mechanism::{Mechanism, Role};
pub(crate) use parameters::{Section, Sections};
pub use sensing::Scanner;
pub use stage::Stage;
pub(crate) use state::Columns;
pub(crate) use worker::{Listed, Request, Runner, Worker, new_paired_runner, new_worker};
