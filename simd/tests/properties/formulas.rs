//! Everything that the crate computes, as functions from numbers to numbers on any back end.

use std::array::from_fn;

use phalanx_simd::collide::{self, Capsule, Contact, Cuboid, Cylinder, Plane, Sphere};
use phalanx_simd::{
    Backend, Frame, Inertia, Kernel, Lanes, Mask, Mat3, Motion, Pack, Quat, Symmetric3, Vec3,
    atan2, sin_cos,
};

/// Enough for two solids: each a centre, a quaternion and three sizes.
pub const INPUTS: usize = 20;

#[derive(Clone, Copy, Debug)]
pub enum Formula {
    /// Each operation of [`Lanes`] and [`Mask`], on the first three inputs.
    Operations,
    Maths,
    Collisions,
}

impl Formula {
    /// The results for each lane, from each lane's inputs.
    pub fn evaluate(self, backend: Backend, lanes: [[f32; INPUTS]; Pack::WIDTH]) -> Vec<Pack> {
        backend.run(Evaluation(self, from_fn(|input| Pack(lanes.map(|lane| lane[input])))))
    }
}

struct Evaluation(Formula, [Pack; INPUTS]);

impl Kernel for Evaluation {
    type Output = Vec<Pack>;

    fn run<L: Lanes>(self) -> Vec<Pack> {
        let mut packs = Vec::new();
        for part in 0..L::PARTS {
            let inputs = self.1.map(|pack| L::load(&pack, part));
            let results = match self.0 {
                Formula::Operations => operations(inputs[0], inputs[1], inputs[2]),
                Formula::Maths => maths(&inputs),
                Formula::Collisions => collisions(&inputs),
            };
            packs.resize(results.len(), Pack::default());
            for (result, pack) in results.into_iter().zip(&mut packs) {
                result.store(pack, part);
            }
        }
        packs
    }
}

fn operations<L: Lanes>(a: L, b: L, c: L) -> Vec<L> {
    let (mut sum, mut difference) = (a, a);
    sum += b;
    difference -= b;
    let mut results = vec![a + b, a - b, a * b, a / b, a * 0.3, -a, a * b + c, sum, difference];
    results.extend([a.sqrt(), a.abs(), a.sign(), a.round(), a.map(f32::floor)]);
    results.extend([a.min(b), a.max(b), a.clamp(b, c), L::zero(), L::one(), L::default()]);
    let (p, q) = (a.less(b), b.greater(c));
    for mask in [p, q, a.equal(b), !p, p & q, p | q, p ^ q, Mask::splat(true), Mask::splat(false)] {
        results.extend([L::select(mask, a, c), c.only(mask), L::one().only(mask)]);
    }
    results
}

fn vector<L: Lanes>(inputs: &[L]) -> Vec3<L> {
    Vec3::new(inputs[0], inputs[1], inputs[2])
}

fn rotation<L: Lanes>(inputs: &[L]) -> Quat<L> {
    Quat { vector: vector(inputs), scalar: inputs[3] }.normalize()
}

fn maths<L: Lanes>(inputs: &[L]) -> Vec<L> {
    let (a, b, c) = (vector(inputs), vector(&inputs[3..]), vector(&inputs[6..]));
    let (p, q, number) = (rotation(&inputs[9..]), rotation(&inputs[13..]), inputs[17]);
    let frame = Frame::new(a, p) * Frame::new(b, q);
    let (motion, other) = (Motion { angular: a, linear: b }, Motion::turn(b, c));
    let inertia = Inertia::principal(number, a).about(b).rotated(frame.axes);
    let (momentum, rate) = ((inertia * motion).about(c), motion.about(c).cross(other));
    let (direction, length) = a.direction_or(b);
    let (sine, cosine) = sin_cos(number * 100.0);

    let mut results = vec![sine, cosine, atan2(a.x, a.y), length, a.dot(b), other.dot(momentum)];
    let mut vectors = vec![a.cross(b), a.scale(b).abs(), direction, p * a, p.to_scaled_axis()];
    vectors.extend([frame.transform_point(c), Symmetric3::outer_square(a) * b]);
    vectors.extend([momentum.angular, momentum.linear, rate.angular, rate.linear]);
    vectors.extend((p.to_mat3().transpose() * frame.axes).columns());
    for q in
        [p * q.conjugate(), p.renormalize(), p.turned_about_z(number), Quat::from_scaled_axis(a)]
    {
        vectors.push(q.vector);
        results.push(q.scalar);
    }
    results.extend(vectors.into_iter().flat_map(Vec3::to_array));
    results
}

fn collisions<L: Lanes>(inputs: &[L]) -> Vec<L> {
    let [(plane, sphere, capsule, _, block), (_, ball, rod, cylinder, cuboid)] =
        [inputs, &inputs[INPUTS / 2..]].map(|inputs| {
            let (center, axes) = (vector(inputs), rotation(&inputs[3..]).to_mat3());
            let half_extents = vector(&inputs[7..]).abs();
            let (radius, half_length) = (half_extents.x, half_extents.z);
            (
                Plane { point: center, normal: axes.z },
                Sphere { center, radius },
                Capsule { center, axis: axes.z, half_length, radius },
                Cylinder { center, axes, half_length, radius },
                Cuboid { center, axes, half_extents },
            )
        });
    let contacts: [&[Contact<L>]; 15] = [
        &collide::plane_sphere(plane, ball),
        &collide::plane_capsule(plane, rod),
        &collide::plane_cylinder(plane, cylinder),
        &collide::plane_box(plane, cuboid),
        &collide::sphere_sphere(sphere, ball),
        &collide::sphere_capsule(sphere, rod),
        &collide::sphere_cylinder(sphere, cylinder),
        &collide::capsule_capsule(capsule, rod),
        &collide::capsule_cylinder(capsule, cylinder),
        &collide::plane_box_face(plane, cuboid),
        &collide::sphere_capsule_manifold(sphere, rod),
        &collide::sphere_box(sphere, cuboid),
        &collide::capsule_capsule_manifold(capsule, rod),
        &collide::capsule_box(capsule, cuboid),
        &collide::box_box(block, cuboid, L::splat(0.5)),
    ];
    let mut results = Vec::new();
    for contact in contacts.concat() {
        let Mat3 { x, y, z } = contact.frame(rod.axis);
        results.push(contact.distance);
        results.extend([contact.point, x, y, z].into_iter().flat_map(Vec3::to_array));
    }
    results
}
