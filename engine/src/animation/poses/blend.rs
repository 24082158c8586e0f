//! Cross-fades, weighted means and additive layers.

use phalanx_simd::{Lanes, Quat, Transform, Vec3};

use super::{Change, Layer, Poses};
use crate::animation::error::Result;
use crate::animation::skeleton::PosePack;

impl Poses {
    /// Moves each bone towards the layer's by its weight, as [`BonePose::slerp`] does.
    ///
    /// # Errors
    ///
    /// If the layer is of another skeleton or number of characters, or a weight is not from 0 to 1.
    ///
    /// [`BonePose::slerp`]: crate::animation::BonePose::slerp
    pub fn blend(&mut self, layer: Layer) -> Result<()> {
        layer.check(self)?;
        self.update(&Fade(layer));
        Ok(())
    }

    /// Replaces each bone by the weighted mean of the layers', or where all their weights are zero
    /// leaves it as it is. The mean of rotations is their normalised sum, which can depend on the
    /// layers' order if they are over half a turn apart in all.
    ///
    /// # Errors
    ///
    /// As [`blend`](Self::blend).
    pub fn mix(&mut self, layers: &[Layer]) -> Result<()> {
        layers.iter().try_for_each(|layer| layer.check(self))?;
        self.update(&Mean(layers));
        Ok(())
    }

    /// Adds, by its weight, the way in which the layer differs from `reference`. That is usually the
    /// first frame of the layer's clip, and may be of one character.
    ///
    /// # Errors
    ///
    /// As [`blend`](Self::blend).
    pub fn add(&mut self, layer: Layer, reference: &Poses) -> Result<()> {
        layer.check(self)?;
        Layer::new(reference, 1.0).check(self)?;
        self.update(&Addition { layer, reference });
        Ok(())
    }

    /// A character's packs, or the only character's.
    fn packs(&self, character: usize) -> Packs<'_> {
        let length = self.skeleton.rest_packs().len();
        let first = if self.count == 1 { 0 } else { character * length };
        Packs { column: self.table.get(), first }
    }
}

struct Packs<'a> {
    column: hecs::ArchetypeColumn<'a, PosePack>,
    first: usize,
}

impl Packs<'_> {
    #[inline(always)]
    fn load<L: Lanes>(&self, pack: usize, part: usize) -> Transform<L> {
        Transform::load(&self.column[self.first + pack].0, part)
    }
}

/// Changes the lanes where `change` gives a weight that is not zero, so the rest keep their bits.
#[inline(always)]
fn revise<L: Lanes>(
    pose: &mut [PosePack],
    change: impl Fn(Transform<L>, usize, usize) -> (Transform<L>, L),
) {
    for (pack, PosePack(values)) in pose.iter_mut().enumerate() {
        for part in 0..L::PARTS {
            let old = Transform::load(values, part);
            let (new, weight) = change(old, pack, part);
            Transform::select(weight.greater(L::zero()), new, old).store(values, part);
        }
    }
}

struct Fade<'a>(Layer<'a>);

impl Change for Fade<'_> {
    #[inline(always)]
    fn apply<L: Lanes>(&self, character: usize, pose: &mut [PosePack]) {
        let other = self.0.poses.packs(character);
        revise::<L>(
            pose,
            #[inline(always)]
            |own, pack, part| {
                let weight = self.0.weights(character, pack, part);
                (own.slerp(other.load(pack, part), weight), weight)
            },
        );
    }
}

struct Mean<'a>(&'a [Layer<'a>]);

impl Change for Mean<'_> {
    /// The pose holds the mean of the layers so far, with its rotation still to be normalised.
    #[inline(always)]
    fn apply<L: Lanes>(&self, character: usize, pose: &mut [PosePack]) {
        for (index, layer) in self.0.iter().enumerate() {
            let (other, is_last) = (layer.poses.packs(character), index + 1 == self.0.len());
            revise::<L>(
                pose,
                #[inline(always)]
                |mean, pack, part| {
                    let weight: L = layer.weights(character, pack, part);
                    let mut total = weight;
                    for earlier in &self.0[..index] {
                        total += earlier.weights(character, pack, part);
                    }
                    let (mut next, share) = (other.load(pack, part), weight / total);
                    next.rotation = next.rotation * mean.rotation.dot(next.rotation).sign();
                    let mut mean = mean * (L::one() - share) + next * share;
                    if is_last {
                        mean.rotation = mean.rotation.normalize();
                    }
                    (mean, total)
                },
            );
        }
    }
}

/// With the layer `l`, the reference `r` and the weight `w`:
///
/// ```text
/// t += w (tₗ − tᵣ)          q ← q (qᵣ⁻¹ qₗ)ʷ          s ← s (1 + w (sₗ / sᵣ − 1))
/// ```
struct Addition<'a> {
    layer: Layer<'a>,
    reference: &'a Poses,
}

impl Change for Addition<'_> {
    #[inline(always)]
    fn apply<L: Lanes>(&self, character: usize, pose: &mut [PosePack]) {
        let (layer, reference) =
            (self.layer.poses.packs(character), self.reference.packs(character));
        revise::<L>(
            pose,
            #[inline(always)]
            |own, pack, part| {
                let (to, from) = (layer.load::<L>(pack, part), reference.load::<L>(pack, part));
                let weight = self.layer.weights(character, pack, part);
                let turn = Quat::identity().slerp(from.rotation.conjugate() * to.rotation, weight);
                let mut growth = Vec3::zero();
                for axis in 0..3 {
                    let (to, from) = (to.scale[axis], from.scale[axis]);
                    growth[axis] = ((to - from) / from).only(!from.equal(L::zero()));
                }
                let sum = Transform {
                    translation: own.translation + (to.translation - from.translation) * weight,
                    rotation: (own.rotation * turn).renormalize(),
                    scale: own.scale + own.scale.scale(growth) * weight,
                };
                (sum, weight)
            },
        );
    }
}
