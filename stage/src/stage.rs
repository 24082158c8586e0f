//! One moment of everything that is to be seen.

use std::sync::Arc;

use phalanx::glam::Vec3;
use phalanx::{Aabb, Material, Shape};

use crate::costume::{Costume, Groups};
use crate::meshes::Tessellator;
use crate::wardrobe::Wardrobe;
use crate::{Figure, Floor, Particles, Piece, Prop, Role, Sheet, Skinned};

/// One moment of everything that is to be seen, with z up.
///
/// It keeps the meshes that it makes, so use one stage for all the frames of a run.
#[derive(Default)]
pub struct Stage {
    /// Rigid things.
    pub props: Vec<Prop>,
    /// Planes.
    pub floors: Vec<Floor>,
    /// Cloth and soft solids.
    pub sheets: Vec<Sheet>,
    /// Fluids and ropes.
    pub particles: Vec<Particles>,
    /// Whole characters.
    pub figures: Vec<Figure>,
    /// Skinned meshes that come with their own palettes.
    pub skinned: Vec<Skinned>,
    pub(crate) tessellator: Tessellator,
    pub(crate) costumes: Vec<Arc<Costume>>,
    pub(crate) groups: Groups,
    pub(crate) wardrobe: Wardrobe,
}

impl Stage {
    /// An empty one.
    pub fn new() -> Self {
        Self::default()
    }

    /// Empties it for the next frame, and forgets the meshes that the last one did not use.
    pub fn clear(&mut self) {
        self.costumes.retain(|costume| costume.is_on_stage());
        self.wardrobe.forget_unworn();
        self.tessellator.forget_unused();
        self.props.clear();
        self.floors.clear();
        self.sheets.clear();
        self.particles.clear();
        self.figures.clear();
        self.skinned.clear();
    }

    /// A shape as a piece of a prop. A plane is a [`Floor`] instead, and gives `None`.
    pub fn piece(&mut self, shape: &Shape, material: Arc<Material>) -> Option<Piece> {
        self.tessellator.piece(shape, material, phalanx::Projection::default())
    }

    /// Its skinned meshes and those of its figures.
    pub fn all_skinned(&self) -> impl Iterator<Item = Skinned> {
        self.figures.iter().flat_map(Figure::skinned).chain(self.skinned.iter().cloned())
    }

    /// A box around what a camera should frame, or `None` if there is nothing. Whatever is not finite is
    /// left out.
    pub fn bounds(&self) -> Option<Aabb> {
        self.boxes(Role::Actor).reduce(|a, b| a.union(&b))
    }

    /// The finite boxes around its actors, or its backdrops.
    pub(crate) fn boxes(&self, role: Role) -> impl Iterator<Item = Aabb> {
        let (around, is_backdrop) =
            (|points: &[Vec3]| Aabb::around(points.iter().copied()), role == Role::Backdrop);
        let props = self.props.iter().filter(move |prop| prop.role == role).map(Prop::bounds);
        let sheets = self.sheets.iter().filter(move |sheet| sheet.is_backdrop == is_backdrop);
        let balls = self.particles.iter().filter(move |all| all.is_backdrop == is_backdrop);
        let skinned = (!is_backdrop).then(|| self.all_skinned()).into_iter().flatten();
        props
            .chain(sheets.map(move |sheet| around(&sheet.mesh().positions)))
            .chain(balls.map(move |all| around(&all.positions).grown(all.radius)))
            .chain(skinned.map(|one| one.bounds()))
            .filter(|one| one.min.is_finite() && one.max.is_finite())
    }
}

impl std::fmt::Debug for Stage {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Stage of {} props and {} figures", self.props.len(), self.figures.len())
    }
}
