//! The looks that have been chosen for the things in a world.

use std::sync::Arc;

use phalanx::{BodyHandle, ColliderHandle, FluidHandle, Material, SoftBodyHandle};
use rustc_hash::FxHashMap;

/// How something in a world is shown. Without one, what moves is brightly coloured, a fixed body is grey,
/// and a fluid is blue.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Look {
    /// Not at all.
    Hidden,
    /// In this material.
    Actor(Arc<Material>),
    /// The same, but a camera does not frame it, and it is not picked.
    Backdrop(Arc<Material>),
}

/// What can be given a [`Look`]. Each of these handles converts to one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Wearer {
    /// Each of a body's colliders that has no look of its own.
    Body(BodyHandle),
    /// One collider.
    Collider(ColliderHandle),
    /// Cloth, a rope or a soft solid.
    SoftBody(SoftBodyHandle),
    /// A fluid. The outline of its tank is hidden with it, or is a backdrop with it.
    Fluid(FluidHandle),
}

macro_rules! wearers {
    ($($Variant:ident($Handle:ty)),*) => {$(
        impl From<$Handle> for Wearer {
            fn from(handle: $Handle) -> Self {
                Self::$Variant(handle)
            }
        }
    )*};
}

wearers!(Body(BodyHandle), Collider(ColliderHandle), SoftBody(SoftBodyHandle), Fluid(FluidHandle));

#[derive(Default)]
pub(crate) struct Looks(pub FxHashMap<Wearer, Look>);

/// How something that is not hidden is shown.
#[derive(Clone, Default)]
pub(crate) struct Dress {
    /// `None` leaves the choice to the stage.
    pub material: Option<Arc<Material>>,
    pub is_backdrop: bool,
}

impl Looks {
    /// By the first of `wearers` that has a look. It is `None` if that is hidden.
    pub fn dress(&self, wearers: &[Wearer]) -> Option<Dress> {
        let (material, is_backdrop) = match wearers.iter().find_map(|wearer| self.0.get(wearer)) {
            None => return Some(Dress::default()),
            Some(Look::Hidden) => return None,
            Some(Look::Actor(material)) => (material, false),
            Some(Look::Backdrop(material)) => (material, true),
        };
        Some(Dress { material: Some(Arc::clone(material)), is_backdrop })
    }
}
