//! The bones that were set, the skeleton that is bound, and the palette that they make.
//!
//! ```text
//! palette = bone · inverse bind          or in raw mode          palette = bone
//! ```

use std::sync::Arc;

use super::MOST_BONES;
use crate::animation::BoneMatrix;
use crate::animation::error::{Result, all_finite, require};

/// Its lists have room for the most bones from the start, so that it never allocates again.
pub(super) struct Bones {
    /// In the model's frame.
    matrices: Vec<BoneMatrix>,
    /// None in raw mode.
    inverse_binds: Option<Arc<[BoneMatrix]>>,
    palette: Vec<BoneMatrix>,
}

impl Bones {
    pub fn new() -> Self {
        let palette = vec![BoneMatrix::IDENTITY; MOST_BONES];
        Self { matrices: Vec::with_capacity(MOST_BONES), inverse_binds: None, palette }
    }

    pub fn bind(&mut self, inverse_binds: Option<Arc<[BoneMatrix]>>) {
        self.inverse_binds = inverse_binds;
        self.refresh();
    }

    pub fn set(&mut self, matrices: &[BoneMatrix]) -> Result<()> {
        let (count, rule) = (matrices.len(), format_args!("at most {MOST_BONES}"));
        require(count <= MOST_BONES, "the number of bones", rule, count)?;
        all_finite("the matrix of bone", bytemuck::cast_slice(matrices), 12)?;
        self.matrices.clear();
        self.matrices.extend_from_slice(matrices);
        self.refresh();
        Ok(())
    }

    pub fn palette(&self) -> &[BoneMatrix] {
        &self.palette
    }

    /// The start of the palette, for a mesh that needs `count` bones.
    pub fn first(&self, count: usize) -> Result<&[BoneMatrix]> {
        let rule = format_args!("at least {count} for this mesh");
        let (bound, given) = (self.bound_count(), self.palette.len());
        require(count <= bound, "the number of bones in the bound skeleton", rule, bound)?;
        require(count <= given, "the number of bones that are set", rule, given)?;
        Ok(&self.palette[..count])
    }

    fn bound_count(&self) -> usize {
        self.inverse_binds.as_ref().map_or(MOST_BONES, |binds| binds.len())
    }

    fn refresh(&mut self) {
        self.palette.clear();
        if self.matrices.is_empty() {
            self.palette.resize(self.bound_count(), BoneMatrix::IDENTITY);
        } else if let Some(binds) = &self.inverse_binds {
            let pairs = self.matrices.iter().zip(binds.iter());
            self.palette.extend(pairs.map(|(&bone, &bind)| bone * bind));
        } else {
            self.palette.extend_from_slice(&self.matrices);
        }
    }
}

pub(super) fn check_bone_count(count: usize) -> Result<()> {
    let rule = format_args!("from 1 to {MOST_BONES}");
    require((1..=MOST_BONES).contains(&count), "the number of bones", rule, count)
}

pub(super) fn check_inverse_binds(matrices: &[BoneMatrix]) -> Result<()> {
    check_bone_count(matrices.len())?;
    all_finite("the inverse bind matrix of bone", bytemuck::cast_slice(matrices), 12)
}
