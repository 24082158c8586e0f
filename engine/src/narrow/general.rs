//! The path for pairs that have no SIMD kernel. It takes any two shapes, in either order.

use glam::{DQuat, DVec3, Vec3};

use super::convex::{Convex, Patch, Separation};
use super::{Manifold, ManifoldPoint, ShapePair, terrain};
use crate::pose::PrecisePose;
use crate::shape::Shape;

/// Hands over each of a pair's manifolds.
pub(crate) fn collide(pair: &ShapePair, found: &mut impl FnMut(Manifold)) {
    let frame = Frame::of(pair);
    let (base, other) = (pair.shapes[frame.base], pair.shapes[1 - frame.base]);
    let Some(solid) = Convex::new(other, frame.other) else { return };
    let margin = f64::from(pair.margin);
    let mut report = |patch: &mut Patch| {
        patch.keep_within(margin);
        patch.reduce();
        frame.manifold(patch, pair.margin).map(&mut *found);
    };
    match base {
        Shape::Plane => report(&mut Patch::over_plane(DVec3::ZERO, DVec3::Z, &solid)),
        Shape::Heightfield(field) => {
            terrain::on_heightfield(field, &solid, margin).iter_mut().for_each(report);
        }
        Shape::Mesh(mesh) => terrain::on_mesh(mesh, &solid, margin).iter_mut().for_each(report),
        _ => {
            if let Some(base) = Convex::new(base, PrecisePose::default())
                && let Some(separation) = Separation::between(&base, &solid, margin)
            {
                report(&mut Patch::between(&base, &solid, &separation));
            }
        }
    }
}

/// A unit vector in the first shape's frame, along which the two are further apart than their margin,
/// and their gap along it. `guess` is tried first. Terrain has none.
pub(crate) fn parting(pair: &ShapePair, guess: Vec3) -> Option<(Vec3, f32)> {
    let frame = Frame::of(pair);
    let second = Convex::new(pair.shapes[1], frame.other)?;
    // The slack keeps this from ruling out anything that `collide` would find.
    let limit = f64::from(pair.margin) + 1e-4 * second.size;
    let (normal, gap) = match pair.shapes[0] {
        Shape::Plane => (DVec3::Z, second.extreme(DVec3::NEG_Z).z),
        first => Separation::parting(
            &Convex::new(first, PrecisePose::default())?,
            &second,
            limit,
            guess.as_dvec3(),
        ),
    };
    (gap >= limit).then(|| (normal.as_vec3(), gap as f32))
}

/// The frame in which a pair is collided: that of its base, which is the ground if either is.
struct Frame {
    /// Which of the pair the base is.
    base: usize,
    /// From the first shape's origin to the base's, in world axes.
    origin: DVec3,
    rotation: DQuat,
    /// The other shape's pose in this frame.
    other: PrecisePose,
}

impl Frame {
    fn of(pair: &ShapePair) -> Self {
        let base = usize::from(!pair.shapes[1].is_solid());
        let pose = |index: usize| PrecisePose {
            position: pair.offset.as_dvec3() * index as f64,
            rotation: pair.rotations[index].as_dquat().normalize(),
        };
        let own = pose(base);
        Self {
            base,
            origin: own.position,
            rotation: own.rotation,
            other: own.inverse() * pose(1 - base),
        }
    }

    /// Turns a reduced patch into the pair's terms. `None` if no contact is within the margin.
    fn manifold(&self, patch: &Patch, margin: f32) -> Option<Manifold> {
        let towards_second = if self.base == 0 { patch.normal } else { -patch.normal };
        let mut manifold = Manifold::new((self.rotation * towards_second).as_vec3());
        for contact in patch.contacts.iter().filter(|contact| (contact.distance as f32) < margin) {
            let midway = contact.point + patch.normal * (contact.distance / 2.0);
            let position = (self.origin + self.rotation * midway).as_vec3();
            manifold.push(ManifoldPoint { position, distance: contact.distance as f32 });
        }
        (!manifold.points().is_empty()).then_some(manifold)
    }
}
