//! Property tests of the lanes, the maths and the kernels.
//!
//! `backends` shows that every back end gives the one-lane back end's bits, so the other modules
//! need only hold that one against `f64`.

mod backends;
mod collision;
mod degenerate;
mod formulas;
mod lanes;
mod manifolds;
mod particles;
mod rotations;
mod shared;
mod solids;
mod spatial;
mod streams;
mod support;
mod trigonometry;
