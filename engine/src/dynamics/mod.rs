//! Joint-space dynamics for one pack of worlds, one world to a lane.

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
pub(crate) use state::Columns;
pub(crate) use worker::{Worker, new_worker};
