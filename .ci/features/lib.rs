//! Cargo builds the engine again whenever a feature of one of its dependencies changes, and that takes
//! minutes. The builds of `.ci/run` all depend on this empty crate, so they share one.
//!
//! If the log shows `Compiling phalanx` again, `cargo tree -e features` tells what is missing here.
