//! Tests of the narrow phase through the public API.

#[cfg(feature = "parry")]
mod against_parry;
mod dispatch;
mod support;
