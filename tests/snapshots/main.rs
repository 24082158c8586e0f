//! Snapshots of worlds and ragdolls, and the bytes of every kind of snapshot.

mod continuing;
mod kept;
mod mutations;
mod refusals;
mod yard;
