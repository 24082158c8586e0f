//! Contacts, friction and joint limits, as warm-started XPBD rows.
//!
//! Each constraint is linearised into a row with Jacobian `J`, compliance `R` and bias `b`. With
//! `M = Uᵀ U`, its whitened direction is `z = U⁻ᵀ Jᵀ`, and the multipliers `λ` solve
//!
//! ```text
//! u = U⁻ᵀ f_smooth + Σ z λ          0 ≤ λ  ⊥  z·u + b + R λ ≥ 0          a = U⁻¹ u
//! ```
//!
//! Rows are compacted lane by lane: a world's first active constraint takes the first slot,
//! whichever it is. So the cost follows the busiest world of a pack, not the union of all eight.

mod blocks;
mod collision;
mod contacts;
mod layout;
mod limits;
mod newton;
mod path;
mod rows;
mod softness;
mod solver;
mod sweeps;
mod warm_start;
mod weights;

pub(crate) use collision::{Colliders, Collision};
pub(crate) use contacts::ContactLaws;
pub(crate) use limits::Limits;
pub(crate) use rows::{RowCounts, Rows};
pub use solver::Solver;
pub(crate) use warm_start::warm_lengths;
pub(crate) use weights::InverseWeights;
