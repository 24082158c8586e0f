//! The description of a ragdoll, which is found from a character and can then be edited.

use glam::Vec3;

use super::fit::{self, Capsule};
use super::link::Link;
use crate::animation::error::{AnimationError, Result, require};
use crate::animation::{Bone, BonePose, Character, Clip, Part, Poses, Skeleton};
use crate::world::{CollisionGroups, ContactMaterial, WIDEST_ANGLE};

/// How far a joint swings and twists each way, in radians, unless clips take it further.
const LIMITS: Vec3 = Vec3::new(0.6, 0.6, 0.4);

/// The room that a joint is left beyond the furthest that a clip takes it.
const MARGIN: f32 = 0.1;

/// Clips are looked at this often, but no more than [`MOST_SAMPLES`] times each.
const SAMPLES_A_SECOND: f32 = 30.0;
const MOST_SAMPLES: usize = 256;

/// A vertex shapes the limb of each joint that has this share of its greatest weight.
const STRONG: f32 = 0.6;

/// With no mesh, a bone's radius is this share of its length, up to [`THICKEST`] of the figure.
const THICKNESS: f32 = 0.25;
const THICKEST: f32 = 0.035;

/// A capsule on a bone, and the joint at the bone's origin that holds it to the limb above.
///
/// Places and lengths are in the model's frame and units, at rest.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Limb {
    /// Its index in the skeleton.
    pub bone: usize,
    /// The bone of the limb that it hangs from. With `None` that is the nearest limb above its own bone.
    pub parent: Option<usize>,
    /// The centres of the capsule's caps.
    pub ends: [Vec3; 2],
    /// The capsule's.
    pub radius: f32,
    /// The least and the greatest of its socket's [angles](crate::JointRef::angles), which are zero at
    /// rest. The socket's z runs from the joint through the capsule's middle, and its x is the nearest
    /// direction to the model's x, or for a limb that lies along that, to its y.
    pub limits: [Vec3; 2],
}

impl Limb {
    /// One that swings 0.6 radians each way, and twists 0.4.
    pub fn new(bone: usize, ends: [Vec3; 2], radius: f32) -> Self {
        Self { bone, parent: None, ends, radius, limits: [-LIMITS, LIMITS] }
    }
}

/// What [`Ragdoll::new`](super::Ragdoll::new) builds, and checks.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RagdollSpec {
    /// The skeleton that its limbs are on.
    pub skeleton: Skeleton,
    /// The first that has no parent is the root, and any others that have none hang from that.
    pub limbs: Vec<Limb>,
    /// The metres in one of the model's units. It starts at 1.
    pub scale: f32,
    /// In kg/m³. It starts as water's.
    pub density: f32,
    /// A limp joint's dry friction, as a share of the torque that would hold its branch level.
    pub joint_friction: f32,
    /// Its surface.
    pub material: ContactMaterial,
    /// What it collides with, its own limbs included.
    pub groups: CollisionGroups,
}

impl RagdollSpec {
    /// One of these limbs.
    pub fn new(skeleton: &Skeleton, limbs: Vec<Limb>) -> Self {
        Self {
            skeleton: skeleton.clone(),
            limbs,
            scale: 1.0,
            density: 1000.0,
            joint_friction: 0.1,
            material: ContactMaterial::new(0.8, 0.0),
            groups: CollisionGroups::ALL,
        }
    }

    /// Limbs that run from each bone of a branch to its children. Short bones are part of their parents'.
    ///
    /// # Errors
    ///
    /// If the bone is out of range, or its branch has no length.
    pub fn from_skeleton(skeleton: &Skeleton, root: usize) -> Result<Self> {
        let places = fit::origins(skeleton);
        let mut is_in_branch = vec![false; places.len()];
        is_in_branch[skeleton.check_bone("the root", root)?] = true;
        let mut segments = Vec::new();
        for bone in skeleton.parents_first() {
            if let Some(parent) = skeleton.bones()[bone].parent.filter(|&up| is_in_branch[up]) {
                is_in_branch[bone] = true;
                segments.push((parent, [places[parent], places[bone]]));
            }
        }
        let size = fit::span(segments.iter().flat_map(|(_, ends)| ends));
        let mut clouds = vec![Vec::new(); places.len()];
        for (bone, [start, end]) in segments {
            let (direction, length) = (end - start).normalize_and_length();
            let radius = (THICKNESS * length).min(THICKEST * size);
            let (x, y) = direction.any_orthonormal_pair();
            clouds[bone].extend(
                [x, y, -x, -y].iter().flat_map(|&out| [start + out * radius, end + out * radius]),
            );
        }
        Self::around(skeleton, clouds)
    }

    /// Limbs that fill a character's skin, with limits that [allow](Self::allow) all its clips. Small
    /// bones, such as fingers, are part of their parents'. If no part is skinned, all of them count.
    ///
    /// # Errors
    ///
    /// If its meshes have no size.
    pub fn from_character(character: &Character) -> Result<Self> {
        let rest = character.skeleton().rest_matrices();
        let mut clouds = vec![Vec::new(); rest.len()];
        let has_skin = character.parts().iter().any(|part| part.is_skinned);
        for Part { mesh, skin, .. } in
            character.parts().iter().filter(|part| part.is_skinned == has_skin)
        {
            for (vertex, &position) in mesh.mesh().positions.iter().enumerate() {
                let influences = mesh.mesh().influences(vertex);
                let greatest = influences.clone().map(|(_, weight)| weight).fold(0.0, f32::max);
                for (joint, _) in influences.filter(|&(_, weight)| weight >= STRONG * greatest) {
                    let (bone, bind) = (
                        skin.bones()[usize::from(joint)],
                        skin.inverse_binds()[usize::from(joint)],
                    );
                    clouds[bone].push(rest[bone].transform_point(bind.transform_point(position)));
                }
            }
        }
        let mut spec = Self::around(character.skeleton(), clouds)?;
        character.clips().iter().try_for_each(|clip| spec.allow(clip))?;
        Ok(spec)
    }

    /// Widens the limits to take in a clip's poses, as far as a socket can go.
    ///
    /// # Errors
    ///
    /// If the clip is of another skeleton, or the limbs are not valid.
    pub fn allow(&mut self, clip: &Clip) -> Result<()> {
        let links = self.links()?;
        let (mut poses, mut models) =
            (Poses::new(&self.skeleton, 1)?, self.skeleton.rest_matrices());
        let samples = ((clip.duration() * SAMPLES_A_SECOND) as usize).clamp(1, MOST_SAMPLES);
        for sample in 0..=samples {
            poses
                .sample(&[clip.at(f64::from(clip.duration()) * sample as f64 / samples as f64)])?;
            poses.model_matrices(&mut models)?;
            for link in &links[1..] {
                let angles = link.angles(&links, &models);
                let [low, high] = &mut self.limbs[link.limb].limits;
                (*low, *high) = (low.min(angles - MARGIN), high.max(angles + MARGIN));
            }
        }
        for Limb { limits, .. } in &mut self.limbs {
            let reach = limits[0].abs().max(limits[1].abs());
            let factor = |angle: f32| (0.999 * WIDEST_ANGLE / angle).min(1.0);
            let swing = factor(reach.truncate().length());
            *limits = limits.map(|angles| angles * Vec3::new(swing, swing, factor(reach.z)));
        }
        Ok(())
    }

    fn around(skeleton: &Skeleton, clouds: Vec<Vec<Vec3>>) -> Result<Self> {
        let capsules = fit::capsules(skeleton, clouds);
        require(!capsules.is_empty(), "what a ragdoll is fitted to", "of some size", "empty")?;
        let parents = fit::adoptions(skeleton, &capsules);
        let limb = |((bone, Capsule { ends, radius }), parent)| Limb {
            parent,
            ..Limb::new(bone, ends, radius)
        };
        let spec = Self::new(skeleton, capsules.into_iter().zip(parents).map(limb).collect());
        spec.links().map(|_| spec)
    }

    /// Its limbs, checked, with the root first and each after its parent.
    pub(super) fn links(&self) -> Result<Vec<Link>> {
        require(!self.limbs.is_empty(), "the number of a ragdoll's limbs", "positive", 0)?;
        let rest = self.skeleton.rest_matrices();
        let mut limb_of = vec![None; rest.len()];
        for (index, Limb { bone, ends, radius, .. }) in self.limbs.iter().enumerate() {
            self.skeleton.check_bone(format_args!("the bone of limb {index}"), *bone)?;
            let (what, is_alone) =
                (format_args!("limb {index}"), limb_of[*bone].replace(index).is_none());
            require(is_alone, what, "on a bone of its own", format_args!("on bone {bone} too"))?;
            let is_solid =
                ends.iter().all(|end| end.is_finite()) && radius.is_finite() && *radius > 0.0;
            let value = format_args!("{} to {}, radius {radius}", ends[0], ends[1]);
            require(is_solid, what, "finite, with a positive radius", value)?;
            require(
                rest[*bone].inverse().is_finite(),
                what,
                "on a bone that has volume",
                "a flat one",
            )?;
        }
        let tree = self.tree(&limb_of)?;
        let link = |index: usize| {
            let Limb { bone, ends: [start, end], .. } = self.limbs[index];
            let parent = tree.slot(tree.bones()[index].parent.unwrap_or(index));
            Link::new(index, bone, parent, start.midpoint(end), rest[bone])
        };
        Ok(tree.parents_first().map(link).collect())
    }

    /// A skeleton whose bones stand for the limbs. `limb_of` has each bone's, if it has one.
    fn tree(&self, limb_of: &[Option<usize>]) -> Result<Skeleton> {
        let (mut root, mut limbs) = (None, Vec::new());
        for (index, &Limb { bone, parent, .. }) in self.limbs.iter().enumerate() {
            let named = parent.and_then(|parent| *limb_of.get(parent)?);
            let (what, value) = (format_args!("the parent of limb {index}"), parent.unwrap_or(0));
            require(named.is_some() == parent.is_some(), what, "the bone of a limb", value)?;
            let parent =
                named.or_else(|| self.skeleton.ancestors(bone).find_map(|above| limb_of[above]));
            let parent =
                parent.or_else(|| Some(*root.get_or_insert(index)).filter(|&root| root != index));
            limbs.push(Bone::new(&self.skeleton.bones()[bone].name, parent, BonePose::IDENTITY));
        }
        Skeleton::new(limbs).map_err(|error| match error {
            AnimationError::Cycle { bone, name } => {
                AnimationError::Cycle { bone: self.limbs[bone].bone, name }
            }
            other => other,
        })
    }
}
