//! The dynamics without constraints: `M a = passive + actuation + applied − bias`.

mod actuation;
mod bias;
mod drag;
mod mass;
mod path;
mod route;
mod tendons;
mod wrap;

pub(crate) use actuation::Actuation;
pub(crate) use bias::Wrenches;
pub(crate) use mass::Mass;
pub(crate) use route::follow;
pub(crate) use tendons::Lengths;
