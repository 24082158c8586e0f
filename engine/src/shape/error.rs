//! Why a shape is refused.

/// Why a shape is not valid.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ShapeError {
    /// A size is zero, negative, infinite or NaN.
    #[error("the {shape}'s {what} must be positive and finite, not {value}")]
    Size {
        /// The kind of shape.
        shape: &'static str,
        /// Which of its sizes.
        what: &'static str,
        /// What was given.
        value: f32,
    },
}

impl ShapeError {
    pub(super) fn require_positive(
        shape: &'static str,
        what: &'static str,
        value: f32,
    ) -> Result<(), Self> {
        let is_valid = value > 0.0 && value.is_finite();
        if is_valid { Ok(()) } else { Err(Self::Size { shape, what, value }) }
    }
}
