//! The narrow phase: from pairs of shapes to their contact manifolds.
//!
//! Pairs of simple shapes are sorted into packs of like kinds, and go through SIMD kernels eight at
//! a time. The rest take the general path one by one.

pub(crate) mod cast;
mod convex;
mod found;
pub(crate) mod general;
mod group;
mod kernels;
mod kind;
mod manifold;
mod terrain;

use phalanx_simd::Backend;

use found::Found;
use kernels::Collide;
pub(crate) use kind::Kind;
pub use manifold::{Manifold, ManifoldPoint, ShapePair};

/// How many pairs are taken at a time: enough to fill most lanes in a mixed scene, and few enough
/// that their manifolds are still in the first-level cache when they are put in order.
const BLOCK: usize = 192;

/// Finds the contacts of pairs of shapes. It holds only scratch space, which later calls reuse.
///
/// A pair's result depends neither on the back end nor on the other pairs.
#[derive(Clone, Debug)]
pub struct NarrowPhase {
    backend: Backend,
    found: Found,
}

impl NarrowPhase {
    /// A narrow phase that runs on `backend`, or on the fastest one if this processor lacks that.
    pub fn new(backend: Backend) -> Self {
        let backend = if backend.is_available() { backend } else { Backend::fastest() };
        Self { backend, found: Found::default() }
    }

    /// Every manifold that has a point nearer than its pair's margin, with the index of its pair,
    /// in the order of the pairs.
    ///
    /// Convex shapes and planes give at most one manifold. When shapes are apart, its least
    /// distance may be less than the true one, but is never more.
    ///
    /// A few hundred pairs a call are enough to fill the lanes, and keep the results in cache.
    pub fn collide(&mut self, pairs: &[ShapePair]) -> &[(u32, Manifold)] {
        let found = &mut self.found;
        found.clear();
        for (first, pairs) in (0..).step_by(BLOCK).zip(pairs.chunks(BLOCK)) {
            self.backend.run(Collide { pairs, slots: found.lend(pairs.len()) });
            for (index, pair) in (first..).zip(pairs) {
                if !found.keep_next(index) && Kind::of(pair) == Kind::General {
                    general::collide(pair, &mut |manifold| found.push(index, manifold));
                }
            }
        }
        found.kept()
    }
}
