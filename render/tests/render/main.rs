//! Tests on pixels. They need a graphics adapter, which may be a software one.

mod camera;
mod lighting;
mod materials;
mod shapes;
mod skinning;
mod support;
