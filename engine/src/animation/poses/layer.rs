//! Poses that are to be blended, with their weights by character and by bone.

use phalanx_simd::{Lanes, Pack};

use super::Poses;
use crate::animation::Skeleton;
use crate::animation::error::{Result, has_length, require, share};

/// A factor from 0 to 1 on a [`Layer`]'s weight, for each bone.
#[derive(Clone, Debug)]
pub struct BoneMask {
    skeleton: Skeleton,
    /// By slot.
    factors: Vec<Pack>,
}

impl BoneMask {
    /// A mask with a factor for each bone.
    ///
    /// # Errors
    ///
    /// If there is another number of them, or one is not from 0 to 1.
    pub fn new(skeleton: &Skeleton, factors: &[f32]) -> Result<Self> {
        has_length("a mask", factors.len(), skeleton.bones().len())?;
        let mut packs = vec![Pack::default(); skeleton.rest_packs().len()];
        for (bone, &factor) in factors.iter().enumerate() {
            share(format_args!("the mask of bone {bone}"), factor)?;
            let (pack, lane) = skeleton.seat(bone);
            packs[pack].0[lane] = factor;
        }
        Ok(Self { skeleton: skeleton.clone(), factors: packs })
    }

    /// One that passes a bone and all that hang from it, and nothing else.
    ///
    /// # Errors
    ///
    /// If the bone is out of range.
    pub fn branch(skeleton: &Skeleton, bone: usize) -> Result<Self> {
        let mut factors = vec![0.0; skeleton.bones().len()];
        factors[skeleton.check_bone("the bone", bone)?] = 1.0;
        for below in skeleton.parents_first().filter(|&other| other != bone) {
            factors[below] = skeleton.bones()[below].parent.map_or(0.0, |parent| factors[parent]);
        }
        Self::new(skeleton, &factors)
    }

    /// One that passes what this does not.
    #[must_use]
    pub fn inverted(&self) -> Self {
        let invert = |pack: &Pack| Pack(pack.0.map(|factor| 1.0 - factor));
        Self { skeleton: self.skeleton.clone(), factors: self.factors.iter().map(invert).collect() }
    }
}

/// Poses with a weight from 0 to 1. They are of as many characters as those that they are blended
/// into, or of one, which serves them all.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Layer<'a> {
    pub(super) poses: &'a Poses,
    weight: f32,
    weights: Option<&'a [f32]>,
    mask: Option<&'a BoneMask>,
}

impl<'a> Layer<'a> {
    /// A layer with one weight for every character.
    pub fn new(poses: &'a Poses, weight: f32) -> Self {
        Self { poses, weight, weights: None, mask: None }
    }

    /// A layer with a weight for each character.
    pub fn each(poses: &'a Poses, weights: &'a [f32]) -> Self {
        Self { weights: Some(weights), ..Self::new(poses, 1.0) }
    }

    /// The layer, on only some bones.
    pub fn masked(self, mask: &'a BoneMask) -> Self {
        Self { mask: Some(mask), ..self }
    }

    pub(super) fn check(&self, target: &Poses) -> Result<()> {
        target.skeleton.check_fit("layer", &self.poses.skeleton)?;
        let (count, rule) = (self.poses.count, format_args!("1 or {}", target.count));
        require(count == 1 || count == target.count, "a layer's characters", rule, count)?;
        self.mask.iter().try_for_each(|mask| target.skeleton.check_fit("mask", &mask.skeleton))?;
        let Some(weights) = self.weights else { return share("a layer's weight", self.weight) };
        has_length("a layer's weights", weights.len(), target.count)?;
        let valid = |(at, &weight)| share(format_args!("the weight of character {at}"), weight);
        weights.iter().enumerate().try_for_each(valid)
    }

    /// Its weights on one pack of a character's bones.
    #[inline(always)]
    pub(super) fn weights<L: Lanes>(&self, character: usize, pack: usize, part: usize) -> L {
        let weight = self.weights.map_or(self.weight, |weights| weights[character]);
        match self.mask {
            Some(mask) => L::load(&mask.factors[pack], part) * weight,
            None => L::splat(weight),
        }
    }
}
