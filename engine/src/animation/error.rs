//! Why a request was refused, and the checks that inputs go through.

use std::fmt::Display;
use std::path::Path;

use crate::backend::BackendError;
use crate::world::WorldError;

/// A refused request, which has changed nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum AnimationError {
    /// A bone's parents lead back to it.
    #[error("bone {bone} ({name:?}) is its own ancestor")]
    #[non_exhaustive]
    Cycle {
        /// One of the bones in the cycle.
        bone: usize,
        /// Its name.
        name: String,
    },
    /// An index is past the end of what it counts.
    #[error("{what} is {index}, which is out of range: there are {count}")]
    #[non_exhaustive]
    OutOfRange {
        /// Which index.
        what: String,
        /// What was given.
        index: usize,
        /// It must be less than this.
        count: usize,
    },
    /// A list or a buffer has the wrong length.
    #[error("{what} must have a length of {needed}, not {given}")]
    #[non_exhaustive]
    Length {
        /// Which list.
        what: String,
        /// What it must have. A buffer for results may be longer.
        needed: usize,
        /// What it has.
        given: usize,
    },
    /// A value is not one that is allowed.
    #[error("{what} must be {rule}, not {value}")]
    #[non_exhaustive]
    Invalid {
        /// Which value.
        what: String,
        /// What is allowed.
        rule: String,
        /// What was given.
        value: String,
    },
    /// Two things that were used together were made for skeletons that differ.
    #[error("the {0} is of another skeleton")]
    OtherSkeleton(&'static str),
    /// Nothing has this name, id or handle.
    #[error("there is no {what} {id:?}")]
    #[non_exhaustive]
    Unknown {
        /// What was sought.
        what: &'static str,
        /// What it was sought by.
        id: String,
    },
    /// A file cannot be read, or is not valid.
    #[error("{place}: {cause}")]
    #[non_exhaustive]
    File {
        /// The file, and the element in it.
        place: String,
        /// What is wrong there.
        cause: String,
    },
    /// The world refused a part of a ragdoll.
    #[error(transparent)]
    World(#[from] WorldError),
    /// The back end is unknown, or this processor cannot run it.
    #[error(transparent)]
    Backend(#[from] BackendError),
}

impl AnimationError {
    /// A fault at some place in a file.
    pub(super) fn at(place: impl Display, cause: impl Display) -> Self {
        Self::File { place: place.to_string(), cause: cause.to_string() }
    }

    pub(super) fn in_file(path: &Path, cause: impl Display) -> Self {
        Self::at(path.display(), cause)
    }
}

pub(super) type Result<T> = std::result::Result<T, AnimationError>;

pub(super) fn require(
    holds: bool,
    what: impl Display,
    rule: impl Display,
    value: impl Display,
) -> Result<()> {
    if holds {
        return Ok(());
    }
    let (what, rule, value) = (what.to_string(), rule.to_string(), value.to_string());
    Err(AnimationError::Invalid { what, rule, value })
}

pub(super) fn in_range(what: impl Display, index: usize, count: usize) -> Result<usize> {
    if index < count {
        return Ok(index);
    }
    Err(AnimationError::OutOfRange { what: what.to_string(), index, count })
}

pub(super) fn has_length(what: impl Display, given: usize, needed: usize) -> Result<()> {
    if given == needed {
        return Ok(());
    }
    Err(AnimationError::Length { what: what.to_string(), needed, given })
}

/// The start of a buffer for results.
pub(super) fn room<'a, T>(what: &str, buffer: &'a mut [T], needed: usize) -> Result<&'a mut [T]> {
    has_length(what, buffer.len().min(needed), needed)?;
    Ok(&mut buffer[..needed])
}

/// `width` values make an item, which the error names by its index.
pub(super) fn all_finite(what: impl Display, values: &[f32], width: usize) -> Result<()> {
    let Some(at) = values.iter().position(|value| !value.is_finite()) else { return Ok(()) };
    require(false, format_args!("{what} {}", at / width), "finite", values[at])
}

pub(super) fn share(what: impl Display, value: f32) -> Result<()> {
    require((0.0..=1.0).contains(&value), what, "from 0 to 1", value)
}
