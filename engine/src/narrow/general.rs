//! Pairs that have no SIMD kernel.

use super::{Manifold, ShapePair};

/// Reports the manifolds of a pair that has no kernel. So far there are none.
pub(crate) fn collide(_pair: &ShapePair, _found: &mut impl FnMut(Manifold)) {}
