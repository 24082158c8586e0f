//! Why a batch refused a request.

use crate::backend::BackendError;
use crate::dynamics::Field;

/// A refused request, which has changed nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum BatchError {
    /// The number of worlds is zero, or their state would exceed
    /// [`Batch::MOST_BYTES`](crate::Batch::MOST_BYTES).
    #[error("a batch of this model holds from 1 to {most} worlds, not {asked}")]
    #[non_exhaustive]
    WorldCount {
        /// The number asked for.
        asked: usize,
        /// The most that fit.
        most: usize,
    },
    /// The system would not provide the memory.
    #[error("there is not enough memory for {worlds} worlds, which need {bytes} bytes")]
    #[non_exhaustive]
    OutOfMemory {
        /// The number asked for.
        worlds: usize,
        /// What their state needs.
        bytes: u64,
    },
    /// The back end is unknown, or this processor cannot run it.
    #[error(transparent)]
    Backend(#[from] BackendError),
    /// The solver has no iterations, or a tolerance that is negative or not finite.
    #[error("the solver needs at least one iteration, and a finite tolerance that is not negative")]
    Solver,
    /// An array has the wrong number of values.
    #[error("{array} has {found} values, but {worlds} worlds of {each} need {}", worlds.saturating_mul(*each))]
    #[non_exhaustive]
    Length {
        /// Which array.
        array: &'static str,
        /// Its length.
        found: usize,
        /// How many worlds it should describe.
        worlds: usize,
        /// How many values each world has.
        each: usize,
    },
    /// An input holds NaN or an infinity.
    #[error("{array} of world {world} is not finite at index {index}")]
    #[non_exhaustive]
    NotFinite {
        /// Which array.
        array: &'static str,
        /// The first world with such a value.
        world: usize,
        /// Where it stands among that world's values.
        index: usize,
    },
    /// The field follows from the state, so it cannot be set.
    #[error("{0} follows from the state and cannot be set")]
    Derived(Field),
    /// The handle belongs to another model.
    #[error("the model has no body {0}")]
    UnknownBody(usize),
    /// The handle belongs to another model.
    #[error("the model has no keyframe {0}")]
    UnknownKeyframe(usize),
    /// The batch has fewer worlds than this index needs.
    #[error("the batch has no world {0}")]
    UnknownWorld(usize),
    /// A parameter has a value that no model could have.
    #[error("{array} of world {world} must be {rule} at index {index}")]
    #[non_exhaustive]
    Impossible {
        /// Which array.
        array: &'static str,
        /// The first world with such a value.
        world: usize,
        /// Where it stands among that world's values.
        index: usize,
        /// What is allowed.
        rule: &'static str,
    },
    /// The model has more degrees of freedom than [`Batch::MOST_DOFS`](crate::Batch::MOST_DOFS).
    #[error("a batch takes up to {most} degrees of freedom in a world, not {0}", most = crate::Batch::MOST_DOFS)]
    TooManyDofs(usize),
    /// The snapshot was taken from a batch of another model.
    #[error("the snapshot is of another model")]
    OtherModel,
    /// A snapshot has neither one world, nor one for each that is to be restored.
    #[error("a snapshot of {held} worlds cannot be restored into {listed}")]
    #[non_exhaustive]
    SnapshotSize {
        /// How many worlds it holds.
        held: usize,
        /// How many were to be restored.
        listed: usize,
    },
    /// A scanner cannot be used.
    #[error("a scanner must {0}")]
    Scanner(&'static str),
}

/// Checks that an array has `each` values for every world.
pub(super) fn check_length(
    array: &'static str,
    found: usize,
    worlds: usize,
    each: usize,
) -> Result<(), BatchError> {
    if worlds.checked_mul(each) == Some(found) {
        return Ok(());
    }
    Err(BatchError::Length { array, found, worlds, each })
}

/// Checks that one world's input is finite.
pub(super) fn check_finite(
    array: &'static str,
    world: usize,
    row: &[f32],
) -> Result<(), BatchError> {
    // With no early exit, the usual case is vectorised.
    if row.iter().fold(true, |finite, value| finite & value.is_finite()) {
        return Ok(());
    }
    let index = row.iter().take_while(|value| value.is_finite()).count();
    Err(BatchError::NotFinite { array, world, index })
}
