//! Why a snapshot was refused.

/// A refused snapshot, which has changed nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SnapshotError {
    /// The bytes are a snapshot of something else, or none at all.
    #[error("the bytes are not a snapshot of a {0}")]
    OtherFormat(&'static str),
    /// A later release wrote it.
    #[error("the snapshot is of version {found}, which is newer than this release's {known}")]
    #[non_exhaustive]
    Newer {
        /// Its format's version.
        found: u32,
        /// The latest that can be read.
        known: u32,
    },
    /// It is shorter than its header says.
    #[error("the snapshot is truncated")]
    Truncated,
    /// Its checksum is wrong, or more bytes follow that.
    #[error("the snapshot has been altered: its checksum is wrong")]
    Altered,
    /// It needs a model that was not given.
    #[error("the snapshot is of another model, {name:?}: {difference}")]
    #[non_exhaustive]
    OtherModel {
        /// That model's name.
        name: String,
        /// How it differs from the nearest that was given.
        difference: String,
    },
    /// Its checksum is right, but no run could have led to what it holds.
    #[error("the snapshot is not valid: {0}")]
    Invalid(String),
}

/// What is wrong with a record. Any of the engine's own checks can give one.
pub(crate) struct Fault(String);

pub(crate) type Checked<T> = Result<T, Fault>;

impl<E: std::error::Error> From<E> for Fault {
    fn from(error: E) -> Self {
        Self(error.to_string())
    }
}

impl Fault {
    pub fn new(rule: &str) -> Self {
        Self(rule.into())
    }

    pub fn refusal(self) -> SnapshotError {
        SnapshotError::Invalid(self.0)
    }
}

pub(crate) fn ensure(holds: bool, rule: &str) -> Checked<()> {
    if holds { Ok(()) } else { Err(Fault::new(rule)) }
}
