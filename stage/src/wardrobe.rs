//! What a world's bodies wear.

use std::sync::Arc;

use phalanx::{BodyHandle, Material, Pose, Shape};
use rustc_hash::FxHashMap;

use crate::Piece;
use crate::looks::Looks;

/// What is kept of a world's bodies from frame to frame.
#[derive(Default)]
pub(crate) struct Wardrobe {
    pub looks: Looks,
    /// By body, and by whether they are of its backdrop.
    pub outfits: FxHashMap<(BodyHandle, bool), Outfit>,
    /// How many have been given a colour.
    pub painted: usize,
}

/// A collider's shape and its pose in its body, with the material that was chosen for it.
pub(crate) type Garment = (Shape, Pose, Option<Arc<Material>>);

pub(crate) struct Outfit {
    /// What it was made for.
    pub garments: Vec<Garment>,
    /// What the stage has given those with no material, if there have been any.
    pub paint: Option<Arc<Material>>,
    pub pieces: Arc<[Piece]>,
}

impl Outfit {
    /// Materials are known by their addresses.
    pub fn is_made_of(&self, garments: &[Garment]) -> bool {
        fn mark((shape, pose, material): &Garment) -> (&Shape, &Pose, Option<*const Material>) {
            (shape, pose, material.as_ref().map(Arc::as_ptr))
        }
        self.garments.iter().map(mark).eq(garments.iter().map(mark))
    }
}

impl Wardrobe {
    pub fn forget_unworn(&mut self) {
        self.outfits.retain(|_, outfit| Arc::strong_count(&outfit.pieces) > 1);
    }
}
