//! The things on a stage, each parted into what stays the same and what moves.

use std::borrow::Cow;
use std::ptr;
use std::sync::Arc;

use phalanx::animation::{BoneMatrix, BonePose, Mesh, SkinnedMesh};
use phalanx::glam::Vec3;
use phalanx::{Material, Pose};

use super::flipbook::Page;
use crate::{Figure, Floor, Origin, Palette, Particles, Piece, Prop, Role, Sheet, Skinned, Stage};

/// Anything that is recorded.
pub enum Subject<'a> {
    Floor(Cow<'a, Floor>),
    Prop(Cow<'a, Prop>),
    Figure(Cow<'a, Figure>),
    Skinned(Cow<'a, Skinned>),
    Sheet(Cow<'a, Sheet>),
    Particles(Cow<'a, Particles>),
}

/// What a subject is known by in the next frame.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Identity {
    Floor(Arc<str>),
    Prop(Origin),
    Figure(Origin),
    /// By the address of its mesh.
    Skinned(usize),
    Sheet(Origin),
    Particles(Origin),
}

/// A subject, and all of it that can move, in one frame. Every number is finite.
pub struct Glimpse<'a> {
    pub subject: Subject<'a>,
    /// Its own on the stage, and then each of its bones' or joints'. Rotations have unit length.
    pub poses: Vec<BonePose>,
    /// The morph weights of each of its skinned meshes.
    pub weights: Vec<Vec<f32>>,
    /// For something whose every vertex moves.
    pub page: Option<Page>,
}

pub fn all_on(stage: &Stage) -> impl Iterator<Item = Subject<'_>> {
    let props = stage.props.iter().filter(|prop| prop.role != Role::Marker);
    (stage.floors.iter().map(Cow::Borrowed).map(Subject::Floor))
        .chain(props.map(Cow::Borrowed).map(Subject::Prop))
        .chain(stage.figures.iter().map(Cow::Borrowed).map(Subject::Figure))
        .chain(stage.skinned.iter().map(Cow::Borrowed).map(Subject::Skinned))
        .chain(stage.sheets.iter().map(Cow::Borrowed).map(Subject::Sheet))
        .chain(stage.particles.iter().map(Cow::Borrowed).map(Subject::Particles))
}

impl<'a> Subject<'a> {
    pub fn identity(&self) -> Identity {
        match self {
            Self::Floor(floor) => Identity::Floor(Arc::clone(&floor.name)),
            Self::Prop(prop) => Identity::Prop(prop.origin),
            Self::Figure(figure) => Identity::Figure(figure.origin),
            Self::Skinned(skinned) => Identity::Skinned(address(skinned.mesh().mesh())),
            Self::Sheet(sheet) => Identity::Sheet(sheet.origin),
            Self::Particles(particles) => Identity::Particles(particles.origin),
        }
    }

    /// `None` if it is not finite, or has nothing to show.
    pub fn glimpse(self) -> Option<Glimpse<'a>> {
        let (mut poses, mut weights, mut page) = (vec![BonePose::IDENTITY], Vec::new(), None);
        let weights_of = |mesh: &SkinnedMesh| mesh.morph_weights().to_vec();
        match &self {
            Self::Floor(floor) => poses[0] = stretched(floor.pose, Vec3::ONE)?,
            Self::Prop(prop) => poses[0] = stretched(prop.pose, prop.scale)?,
            Self::Figure(figure) => {
                poses[0] = decomposed(figure.placement)?;
                for &pose in figure.pose() {
                    poses.push(sound(pose)?);
                }
                weights.extend(figure.meshes().iter().map(weights_of));
            }
            Self::Skinned(skinned) => {
                let (joints, inverse_binds) = halves(skinned.palette());
                inverse_binds.iter().all(|matrix| matrix.is_finite()).then_some(())?;
                for &joint in joints {
                    poses.push(decomposed(joint)?);
                }
                weights.push(weights_of(skinned.mesh()));
            }
            Self::Sheet(sheet) => page = Some(Page::of_surface(sheet.mesh())?),
            Self::Particles(particles) => page = Some(Page::of_points(&particles.positions)?),
        }
        Some(Glimpse { subject: self, poses, weights, page })
    }

    /// Whether one of the same identity differs from it only in what a [`Glimpse`] holds.
    pub fn looks_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Floor(one), Self::Floor(other)) => {
                (one.extent, one.tile) == (other.extent, other.tile)
                    && is_same_material(&one.material, &other.material)
            }
            (Self::Prop(one), Self::Prop(other)) => is_same_outfit(&one.pieces, &other.pieces),
            (Self::Figure(one), Self::Figure(other)) => {
                Arc::ptr_eq(one.character(), other.character())
            }
            (Self::Skinned(one), Self::Skinned(other)) => {
                one.mesh().joint_count() == other.mesh().joint_count()
                    && halves(one.palette()).1 == halves(other.palette()).1
                    && is_same_material(&one.material, &other.material)
            }
            (Self::Sheet(one), Self::Sheet(other)) => {
                one.mesh().positions.len() == other.mesh().positions.len()
                    && one.mesh().triangles == other.mesh().triangles
                    && is_same_material(&one.material, &other.material)
            }
            (Self::Particles(one), Self::Particles(other)) => {
                is_same_material(&one.material, &other.material)
            }
            _ => false,
        }
    }

    /// A copy, which keeps its meshes and materials alive, and so keeps their addresses theirs.
    pub fn into_owned(self) -> Subject<'static> {
        fn owned<T: Clone>(thing: Cow<T>) -> Cow<'static, T> {
            Cow::Owned(thing.into_owned())
        }
        match self {
            Self::Floor(floor) => Subject::Floor(owned(floor)),
            Self::Prop(prop) => Subject::Prop(owned(prop)),
            Self::Figure(figure) => Subject::Figure(owned(figure)),
            Self::Skinned(skinned) => Subject::Skinned(owned(skinned)),
            Self::Sheet(sheet) => Subject::Sheet(owned(sheet)),
            Self::Particles(particles) => Subject::Particles(owned(particles)),
        }
    }
}

pub fn address<T: ?Sized>(thing: &T) -> usize {
    ptr::from_ref(thing).addr()
}

/// A palette's joints, and its inverse binds, of which a raw one has none.
pub fn halves(palette: &Palette) -> (&[BoneMatrix], &[BoneMatrix]) {
    match palette {
        Palette::Raw(matrices) => (matrices, &[]),
        Palette::Bound { joints, inverse_binds } => (joints, inverse_binds),
    }
}

/// `None` if it is not finite.
pub fn stretched(pose: Pose, scale: Vec3) -> Option<BonePose> {
    sound(BonePose::new(pose.position, pose.rotation, scale))
}

fn decomposed(matrix: BoneMatrix) -> Option<BonePose> {
    matrix.is_finite().then(|| matrix.to_pose()).and_then(sound)
}

fn sound(BonePose { translation, rotation, scale }: BonePose) -> Option<BonePose> {
    let rotation = rotation.as_dquat().normalize().as_quat();
    let is_finite = translation.is_finite() && rotation.is_finite() && scale.is_finite();
    is_finite.then_some(BonePose { translation, rotation, scale })
}

/// Pieces that are made afresh for each frame are told by their contents.
fn is_same_outfit(one: &[Piece], other: &[Piece]) -> bool {
    let is_same_piece = |(one, other): (&Piece, &Piece)| {
        stretched(one.pose, one.scale) == stretched(other.pose, other.scale)
            && is_same_material(&one.material, &other.material)
            && is_same_mesh(one.mesh(), other.mesh())
    };
    ptr::eq(one, other) || (one.len() == other.len() && one.iter().zip(other).all(is_same_piece))
}

fn is_same_mesh(one: &Mesh, other: &Mesh) -> bool {
    ptr::eq(one, other) || one == other
}

fn is_same_material(one: &Material, other: &Material) -> bool {
    ptr::eq(one, other) || one == other
}
