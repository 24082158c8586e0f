//! Shapes, and their contacts on the narrow phase's general path.

mod convex;
mod shapes;
mod support;
mod terrain;
