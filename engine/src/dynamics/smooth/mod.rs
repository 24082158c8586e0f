//! The dynamics without constraints: `M a = passive + actuation + applied − bias`.

mod actuation;
mod bias;
mod drag;
mod loads;
mod mass;
mod path;
mod route;
mod springs;
mod support;
mod tendons;
mod wrap;

pub(crate) use actuation::{Actuation, Drives};
pub(crate) use bias::Wrenches;
pub(crate) use loads::Loads;
pub(crate) use mass::Mass;
pub(crate) use route::follow;
pub(crate) use springs::Springs;
pub(crate) use support::Support;
pub(crate) use tendons::{Lengths, Tendons};
