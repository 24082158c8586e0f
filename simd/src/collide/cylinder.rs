//! Spheres and capsules against a cylinder, through the cylinder's signed distance field.

use super::{Capsule, Contact, Cylinder, Sphere};
use crate::{Mask, Vec3, Wide};

/// Halvings of the capsule's segment, which place the nearest point to the precision of `f32`.
const BISECTIONS: usize = 22;

/// A capsule lies on a cap when its normal is within about 5° of the cap's, and square to its own
/// axis within the same. These are the cosine and sine that MuJoCo uses.
const FLAT_COSINE: f32 = 0.996;
const FLAT_SINE: f32 = 0.0888;

/// As in MuJoCo, a capsule that lies on a cap is clipped to a 16-gon with a corner on the x axis.
/// These are the cosines of the first four sides' normals; the rest follow by symmetry.
const SIDE_COSINES: [f32; 4] = [0.980_785_25, 0.831_469_6, 0.555_570_24, 0.195_090_32];

/// One contact, with the nearest point of the cylinder's side, cap or rim.
#[inline(always)]
pub fn sphere_cylinder<L: Wide>(sphere: Sphere<L>, cylinder: Cylinder<L>) -> [Contact<L>; 1] {
    let (outward, height) = distance_field(cylinder, sphere.center);
    [Contact::from_surface(sphere, outward, height)]
}

/// One contact at the nearest points, or two where the capsule lies along a cap.
///
/// If the capsule's segment itself enters the cylinder, the contact is at its deepest point.
#[inline(always)]
pub fn capsule_cylinder<L: Wide>(capsule: Capsule<L>, cylinder: Cylinder<L>) -> [Contact<L>; 2] {
    // The field is convex, so along the segment its slope changes sign once.
    let (mut along, mut stride) = (L::zero(), capsule.half_length);
    for _ in 0..BISECTIONS {
        let (outward, _) = distance_field(cylinder, capsule.sphere_at(along).center);
        let slope = outward.dot(capsule.axis);
        stride = stride * 0.5;
        along += stride.only(slope.less(L::zero())) - stride.only(slope.greater(L::zero()));
    }
    let [nearest] = sphere_cylinder(capsule.sphere_at(along), cylinder);

    let facing = -nearest.normal.dot(cylinder.axes.z);
    let flat = facing.abs().greater(L::splat(FLAT_COSINE))
        & nearest.normal.dot(capsule.axis).abs().less(L::splat(FLAT_SINE));
    let mut contacts = [nearest, Contact::absent()];
    if flat.any() {
        let ends = span_over_cap(capsule, cylinder);
        let flat = flat & ends[0].less(ends[1]);
        let outward = cylinder.axes.z * facing.sign();
        for (contact, end) in contacts.iter_mut().zip(ends) {
            let sphere = capsule.sphere_at(end);
            let height = (sphere.center - cylinder.center).dot(outward) - cylinder.half_length;
            *contact =
                Contact::select(flat, Contact::from_surface(sphere, outward, height), *contact);
        }
    }
    contacts
}

/// The direction away from the nearest point of the surface, and the signed distance to it.
#[inline(always)]
fn distance_field<L: Wide>(cylinder: Cylinder<L>, point: Vec3<L>) -> (Vec3<L>, L) {
    let Cylinder { center, axes, half_length, radius } = cylinder;
    let local = axes.transpose() * (point - center);
    let (radial, from_axis) = (axes.x * local.x + axes.y * local.y).direction_or(axes.x);
    let axial = axes.z * local.z.sign();
    let (past_side, past_cap) = (from_axis - radius, local.z.abs() - half_length);

    let (from_rim, rim_distance) = (radial * past_side + axial * past_cap).direction_or(axial);
    let from_face = Vec3::select(past_cap.greater(past_side), axial, radial);
    let past_rim = past_side.min(past_cap).greater(L::zero());
    (
        Vec3::select(past_rim, from_rim, from_face),
        L::select(past_rim, rim_distance, past_side.max(past_cap)),
    )
}

/// Where the capsule's segment starts and stops being over the cap. If it never is, the start does
/// not come before the stop.
#[inline(always)]
fn span_over_cap<L: Wide>(capsule: Capsule<L>, cylinder: Cylinder<L>) -> [L; 2] {
    let offset = capsule.center - cylinder.center;
    let apothem = cylinder.radius * SIDE_COSINES[0];
    let (mut start, mut stop) = (-capsule.half_length, capsule.half_length);
    for (&cosine, &sine) in SIDE_COSINES.iter().zip(SIDE_COSINES.iter().rev()) {
        for sine in [sine, -sine] {
            // Two opposite sides bound a slab.
            let normal = cylinder.axes.x * L::splat(cosine) + cylinder.axes.y * L::splat(sine);
            let rate = capsule.axis.dot(normal);
            let inverse_rate = rate.sign() / L::splat(1e-6).max(rate.abs());
            let middle = -offset.dot(normal) * inverse_rate;
            let half_width = apothem * inverse_rate.abs();
            start = start.max(middle - half_width);
            stop = stop.min(middle + half_width);
        }
    }
    [start, stop]
}
