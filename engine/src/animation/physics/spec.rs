//! The description of a ragdoll, which is found from a character and can then be edited.

use glam::Vec3;

use super::fit::{self, Capsule};
use super::link::Link;
use crate::animation::error::{Result, require};
use crate::animation::{Character, Clip, Poses, Skeleton};
use crate::world::{CollisionGroups, ContactMaterial, WIDEST_ANGLE};

/// How far a joint swings and twists each way, in radians, unless clips take it further.
const LIMITS: Vec3 = Vec3::new(0.6, 0.6, 0.4);

/// The room that a joint is left beyond the furthest that a clip takes it.
const MARGIN: f32 = 0.1;

/// Clips are looked at this often, but no more than [`MOST_SAMPLES`] times each.
const SAMPLES_A_SECOND: f32 = 30.0;
const MOST_SAMPLES: usize = 256;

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
        Self { bone, ends, radius, limits: [-LIMITS, LIMITS] }
    }
}

/// What [`Ragdoll::new`](super::Ragdoll::new) builds, and checks.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RagdollSpec {
    /// The skeleton that its limbs are on.
    pub skeleton: Skeleton,
    /// Each hangs from the nearest limb above its bone. The first that has none is the root, and any
    /// others hang from that.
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
        let places: Vec<Vec3> =
            skeleton.rest_matrices().iter().map(|bone| bone.translation()).collect();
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
    /// bones, such as fingers, are part of their parents'.
    ///
    /// # Errors
    ///
    /// If it has no skinned mesh of any size.
    pub fn from_character(character: &Character) -> Result<Self> {
        let mut clouds = vec![Vec::new(); character.skeleton().bones().len()];
        let mut positions = character.surface(None)?.positions.into_iter();
        for part in character.parts().iter().filter(|part| part.is_skinned) {
            for (vertex, position) in (0..part.mesh.vertex_count()).zip(&mut positions) {
                let influences = part.mesh.mesh().influences(vertex);
                let strongest = influences.max_by(|one, other| one.1.total_cmp(&other.1));
                let joint = strongest.map_or(0, |(joint, _)| usize::from(joint));
                clouds[part.skin.bones()[joint]].push(position);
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
        let limb = |(bone, Capsule { ends, radius })| Limb::new(bone, ends, radius);
        let spec =
            Self::new(skeleton, fit::capsules(skeleton, clouds).into_iter().map(limb).collect());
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
        let is_top =
            |limb: &&Limb| self.skeleton.ancestors(limb.bone).all(|up| limb_of[up].is_none());
        let root = self.limbs.iter().find(is_top).map_or(0, |limb| limb.bone);

        // For each bone, the link that it goes with.
        let (mut links, mut link_of) = (Vec::new(), vec![0; rest.len()]);
        for bone in
            [root].into_iter().chain(self.skeleton.parents_first().filter(|&bone| bone != root))
        {
            link_of[bone] = self.skeleton.bones()[bone].parent.map_or(0, |up| link_of[up]);
            if let Some(limb) = limb_of[bone] {
                let parent = std::mem::replace(&mut link_of[bone], links.len());
                let [start, end] = self.limbs[limb].ends;
                links.push(Link::new(limb, bone, parent, start.midpoint(end), rest[bone]));
            }
        }
        Ok(links)
    }
}
