//! Which fields a vertex has.

use std::ops::BitOr;

use crate::animation::VertexLayout;
use crate::animation::error::{Result, require};

/// The fields of a vertex beside its position. Join them with `|`.
///
/// They come in the order position, UV, colour, normal, bone indices and weights.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Format(u32);

impl Format {
    /// Only the position's three values, which every format has.
    pub const POSITION: Self = Self(0);
    /// Two values.
    pub const UV: Self = Self(1);
    /// Three: red, green and blue.
    pub const COLOR: Self = Self(2);
    /// Three.
    pub const NORMAL: Self = Self(4);
    /// Five: a word whose bytes are four bone indices, lowest first, and then their weights. Make
    /// the word with [`f32::from_bits`], and do no arithmetic on it.
    pub const SKINNED: Self = Self(8);

    /// The format of the console's flags.
    ///
    /// # Errors
    ///
    /// If they are over 15.
    pub fn from_bits(bits: u32) -> Result<Self> {
        require(bits < 16, "a vertex format", "from 0 to 15", bits)?;
        Ok(Self(bits))
    }

    /// The console's flags.
    pub const fn to_bits(self) -> u32 {
        self.0
    }

    /// Whether it has all the fields of `other`.
    pub const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// The format that a mesh of this one is drawn in: the same, without bone indices and weights.
    #[must_use]
    pub const fn drawn(self) -> Self {
        Self(self.0 & !Self::SKINNED.0)
    }

    /// How many `f32`s a vertex has.
    pub const fn stride(self) -> usize {
        3 + self.width(Self::UV, 2)
            + self.width(Self::COLOR, 3)
            + self.width(Self::NORMAL, 3)
            + self.width(Self::SKINNED, 5)
    }

    /// How many bytes a vertex has in a file.
    pub(super) const fn packed_size(self) -> usize {
        8 + self.width(Self::UV, 4)
            + self.width(Self::COLOR, 4)
            + self.width(Self::NORMAL, 4)
            + self.width(Self::SKINNED, 8)
    }

    /// Where skinning writes in a drawn vertex, whose last field is the normal.
    pub(super) const fn layout(self) -> VertexLayout {
        let layout = VertexLayout::new(self.drawn().stride(), 0);
        if self.contains(Self::NORMAL) { layout.normal(layout.stride() - 3) } else { layout }
    }

    const fn width(self, field: Self, width: usize) -> usize {
        if self.contains(field) { width } else { 0 }
    }
}

impl BitOr for Format {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
