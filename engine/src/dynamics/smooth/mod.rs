//! The dynamics without constraints: `M a = passive + actuation − bias`.

mod actuation;
mod bias;
mod drag;
mod factor;
mod mass;
mod springs;

pub(crate) use actuation::Drives;
pub(crate) use bias::Wrenches;
pub(crate) use drag::{Drag, DragBox};
pub(crate) use factor::{Factor, Sparsity};
pub(crate) use mass::Mass;
pub(crate) use springs::Springs;
