//! Contacts, limits, dry friction and equalities, as MuJoCo's soft constraints.
//!
//! Each constraint has a Jacobian `J`, a compliance `R`, a bias `b`, and a set `Ω` of the forces that
//! it can give: any, only pushes, those up to some size, or those in a cone. With its *slack* `s`:
//!
//! ```text
//! M a = f_smooth + Σ Jᵀ f          s = J a + b          f = the force in Ω nearest to −s / R
//! ```
//!
//! `f` is linear in `s` piece by piece, or nearly so in a cone. The solver guesses each constraint's
//! piece, solves the linear system that results, and corrects the guesses.

mod cone;
mod contacts;
mod newton;
mod rows;
mod step;
mod system;
mod tug;
mod warm_start;

pub(crate) use contacts::{Contacts, Pressing};
pub(crate) use newton::Constraints;
pub(crate) use rows::RowSpec;
pub(crate) use system::MassForm;
pub(crate) use tug::Tug;
