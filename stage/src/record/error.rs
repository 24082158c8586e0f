//! What can go wrong in a recording.

use std::io;

/// Why a frame could not be captured, or a file written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RecordError {
    /// A frame's time cannot be a key of a glTF animation.
    #[error("a frame's time as an f32 must be finite and {}, not {seconds}", rule(*previous))]
    #[non_exhaustive]
    Time {
        /// The time that was given.
        seconds: f64,
        /// That of the frame before.
        previous: Option<f32>,
    },
    /// A `.glb` file gives its length in 32 bits.
    #[error(
        "the recording would pass 4 GiB, the most that a .glb file holds, at {seconds:.2} s; \
         record a shorter time, fewer frames a second or fewer things"
    )]
    #[non_exhaustive]
    TooLarge {
        /// The time of the frame that does not fit.
        seconds: f64,
    },
    /// The writer failed.
    #[error(transparent)]
    Io(#[from] io::Error),
}

fn rule(previous: Option<f32>) -> String {
    previous.map_or("at least 0".into(), |last| format!("later than the last frame's, {last}"))
}
