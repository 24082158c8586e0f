//! Why a world refused a request, and the checks that inputs go through.

use glam::Vec3;

use crate::backend::BackendError;
use crate::pose::Pose;
use crate::shape::{Aabb, ShapeError};

/// A refused request, which has changed nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum WorldError {
    /// What the handle named has been removed.
    #[error("the {0} has been removed from this world, or was never in it")]
    StaleHandle(&'static str),
    /// A value is not one that is allowed.
    #[error("{what} must be {rule}, not {value}")]
    #[non_exhaustive]
    Invalid {
        /// Which value.
        what: &'static str,
        /// What is allowed.
        rule: &'static str,
        /// What was given.
        value: String,
    },
    /// A part of a soft body's mesh is not valid.
    #[error("{element} {index} {fault}")]
    #[non_exhaustive]
    Mesh {
        /// What kind of part: a vertex, an edge, a triangle or a tetrahedron.
        element: &'static str,
        /// Which of them.
        index: usize,
        /// What is wrong with it.
        fault: String,
    },
    /// A shape is not valid.
    #[error(transparent)]
    Shape(#[from] ShapeError),
    /// Planes, heightfields and meshes enclose no volume, so they cannot be on a dynamic body.
    #[error("a {0} cannot be on a dynamic body")]
    NotSolid(&'static str),
    /// A dynamic body would be left with no mass, or with none of its mass away from some axis.
    #[error(
        "a dynamic body needs mass and inertia: give it a collider with density, or an inertial"
    )]
    NoMass,
    /// The body's kind does not allow this.
    #[error("a {kind} body cannot be given {what}")]
    #[non_exhaustive]
    WrongKind {
        /// The body's kind.
        kind: &'static str,
        /// What was asked for.
        what: &'static str,
    },
    /// The back end is unknown, or this processor cannot run it.
    #[error(transparent)]
    Backend(#[from] BackendError),
}

pub(crate) type Result<T> = std::result::Result<T, WorldError>;

pub(crate) fn require(
    holds: bool,
    what: &'static str,
    rule: &'static str,
    value: impl std::fmt::Display,
) -> Result<()> {
    if holds { Ok(()) } else { Err(WorldError::Invalid { what, rule, value: value.to_string() }) }
}

pub(crate) fn finite(what: &'static str, value: Vec3) -> Result<Vec3> {
    require(value.is_finite(), what, "finite", value).map(|()| value)
}

pub(crate) fn positive(what: &'static str, value: f32) -> Result<f32> {
    require(value > 0.0 && value.is_finite(), what, "positive and finite", value).map(|()| value)
}

pub(crate) fn not_negative(what: &'static str, value: f32) -> Result<f32> {
    require(value >= 0.0 && value.is_finite(), what, "finite and not negative", value)
        .map(|()| value)
}

pub(crate) fn share(what: &'static str, value: f32) -> Result<f32> {
    require((0.0..=1.0).contains(&value), what, "from 0 to 1", value).map(|()| value)
}

/// The pose with its rotation normalised.
pub(crate) fn valid_pose(what: &'static str, pose: Pose) -> Result<Pose> {
    finite(what, pose.position)?;
    let length = pose.rotation.as_dquat().length();
    require(
        length > 1e-6 && length.is_finite(),
        what,
        "a finite rotation, not zero",
        pose.rotation,
    )?;
    Ok(pose.precise().rounded())
}

pub(crate) fn valid_region(what: &'static str, region: Aabb) -> Result<Aabb> {
    let Aabb { min, max } = region;
    let is_valid = (max - min).is_finite() && min.cmplt(max).all();
    let rule = "a finite box whose max is above its min";
    require(is_valid, what, rule, format_args!("from {min} to {max}")).map(|()| region)
}

pub(crate) fn valid_range(what: &'static str, [low, high]: [f32; 2]) -> Result<()> {
    let holds = low <= high && low < f32::INFINITY && high > f32::NEG_INFINITY;
    require(holds, what, "a range from low to high", format_args!("{low} to {high}"))
}
