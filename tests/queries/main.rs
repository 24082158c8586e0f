//! Tests of a world's ray casts, shape casts and overlaps.

mod brute_force;
mod requests;
