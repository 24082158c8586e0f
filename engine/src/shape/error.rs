//! Why a shape is refused.

use glam::Vec3;

/// Why a shape is not valid.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ShapeError {
    /// A size is zero, negative, infinite or NaN.
    #[error("the {shape}'s {what} must be positive and finite, not {value}")]
    #[non_exhaustive]
    Size {
        /// The kind of shape.
        shape: &'static str,
        /// Which of its sizes.
        what: &'static str,
        /// What was given.
        value: f32,
    },
    /// A point or a height is infinite or NaN.
    #[error("{what} {index} is not finite")]
    #[non_exhaustive]
    NotFinite {
        /// What the list holds.
        what: &'static str,
        /// The place in the list.
        index: usize,
    },
    /// A list is longer than the shape allows.
    #[error("past the limit of {limit} {what}")]
    #[non_exhaustive]
    TooMany {
        /// What the list holds.
        what: &'static str,
        /// The most that are allowed.
        limit: usize,
    },
    /// A hull's points lie in one plane, or nearly so.
    #[error("the points of a convex hull must enclose a volume")]
    Flat,
    /// A heightfield has no cells, or not one height for each row and column.
    #[error("{heights} heights do not fill {rows} rows and {columns} columns, of at least 2 each")]
    #[non_exhaustive]
    Grid {
        /// The number of rows.
        rows: usize,
        /// The number of columns.
        columns: usize,
        /// The number of heights.
        heights: usize,
    },
    /// A mesh's triangle names a vertex that the mesh lacks.
    #[error("triangle {triangle} uses vertex {vertex}, which does not exist")]
    #[non_exhaustive]
    MissingVertex {
        /// The triangle's index.
        triangle: usize,
        /// The index that it holds.
        vertex: u32,
    },
    /// None of a mesh's triangles has an area.
    #[error("a triangle mesh needs a triangle that has an area")]
    NoTriangles,
}

type Checked = Result<(), ShapeError>;

pub(super) fn require_positive(shape: &'static str, what: &'static str, value: f32) -> Checked {
    let is_valid = value > 0.0 && value.is_finite();
    if is_valid { Ok(()) } else { Err(ShapeError::Size { shape, what, value }) }
}

pub(super) fn require_at_most(limit: usize, what: &'static str, count: usize) -> Checked {
    if count <= limit { Ok(()) } else { Err(ShapeError::TooMany { what, limit }) }
}

pub(super) fn require_finite(what: &'static str, points: &[Vec3]) -> Checked {
    let fault = points.iter().position(|point| !point.is_finite());
    fault.map_or(Ok(()), |index| Err(ShapeError::NotFinite { what, index }))
}
