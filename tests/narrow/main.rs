//! Tests of the narrow phase through the public API.

#[cfg(feature = "parry")]
mod against_parry;
mod dispatch;
mod found_by_fuzzing;
mod support;
