//! The narrow phase: from pairs of shapes to their contact manifolds.
//!
//! Pairs of simple shapes are sorted into packs of like kinds, and go through SIMD kernels eight at
//! a time. The rest take the general path one by one.

mod kernels;
mod manifold;
mod packing;

use glam::Vec3;
use phalanx_simd::Backend;

use kernels::PackContacts;
pub use manifold::{Manifold, ManifoldPoint, ShapePair};
use packing::Packing;

/// Finds the contacts of pairs of shapes. It holds only scratch space, which later calls reuse.
///
/// A pair's result depends neither on the back end nor on the other pairs.
///
/// ```
/// use phalanx::glam::{Quat, Vec3};
/// use phalanx::{Backend, NarrowPhase, Shape, ShapePair};
///
/// let cube = Shape::cuboid(Vec3::splat(0.5));
/// let stacked = ShapePair {
///     shapes: [&cube, &cube],
///     rotations: [Quat::IDENTITY; 2],
///     offset: Vec3::new(0.2, 0.0, 0.99),
///     margin: 0.0,
/// };
/// let mut narrow_phase = NarrowPhase::new(Backend::fastest());
/// let (_, manifold) = narrow_phase.collide(&[stacked])[0];
/// assert_eq!(manifold.normal(), Vec3::Z);
/// assert_eq!(manifold.points().len(), 4);
/// ```
#[derive(Clone, Debug)]
pub struct NarrowPhase {
    backend: Backend,
    contacts: Vec<PackContacts>,
    found: Found,
}

impl NarrowPhase {
    /// A narrow phase that runs on `backend`, or on the fastest one if this processor lacks that.
    pub fn new(backend: Backend) -> Self {
        let backend = if backend.is_available() { backend } else { Backend::fastest() };
        Self { backend, contacts: Vec::new(), found: Found::default() }
    }

    /// Every manifold that has a point nearer than its pair's margin, with the index of its pair,
    /// in the order of the pairs.
    ///
    /// Convex shapes and planes give at most one manifold. When shapes are apart, its least
    /// distance may be less than the true one, but is never more.
    pub fn collide(&mut self, pairs: &[ShapePair]) -> &[(u32, Manifold)] {
        self.found.count = 0;
        let Some(any_pair) = pairs.first() else { return &[] };
        let mut packing = Packing::new(any_pair);
        self.contacts.resize_with(Packing::MOST_PACKS, PackContacts::default);

        for (first, block) in (0..).step_by(Packing::BLOCK).zip(pairs.chunks(Packing::BLOCK)) {
            packing.sort(block);
            kernels::run(self.backend, packing.packs(), &mut self.contacts);
            for ((index, pair), seat) in (first..).zip(block).zip(packing.seats()) {
                if let Some((pack, lane)) = seat {
                    self.found.add(index, |manifold| {
                        self.contacts[pack].unpack(lane, pair.margin, manifold);
                    });
                }
            }
        }
        &self.found.slots[..self.found.count]
    }
}

/// A list whose slots outlive a call, so that a manifold with one point costs only that to write.
#[derive(Clone, Debug, Default)]
struct Found {
    slots: Vec<(u32, Manifold)>,
    count: usize,
}

impl Found {
    /// Keeps the manifold that `write` makes, if it has any points.
    #[inline(always)]
    fn add(&mut self, index: u32, write: impl FnOnce(&mut Manifold)) {
        if self.count == self.slots.len() {
            self.slots.push((0, Manifold::new(Vec3::ZERO)));
        }
        let slot = &mut self.slots[self.count];
        slot.0 = index;
        write(&mut slot.1);
        self.count += usize::from(slot.1.count > 0);
    }
}
