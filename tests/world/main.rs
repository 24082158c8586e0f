//! Tests of a world's bodies, contacts and islands.

mod bodies;
mod collision;
mod determinism;
mod errors;
mod events;
mod friction;
mod motion;
mod sleep;
mod solver;
mod support;
mod terrain;
