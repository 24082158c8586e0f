//! Fresh manifolds for pairs that nearly touch, against parry3d.
//!
//! Both sides start from two shapes, two rotations and an offset. Phalanx's time includes sorting
//! the pairs into lanes and writing the manifolds out. Neither side keeps its results: parry3d
//! overwrites one manifold, and Phalanx one call's worth. A second figure has Phalanx keep them all.

use std::array::from_fn;
use std::hint::black_box;
use std::time::Instant;

use fastrand::Rng;
use parry3d::math::{Pose, Rotation, Vector};
use parry3d::query::{Contact, ContactManifold, DefaultQueryDispatcher, PersistentQueryDispatcher};
use parry3d::shape::SharedShape;
use phalanx::bench::{NarrowPhase, ShapePair};
use phalanx::glam::{Quat, Vec3};
use phalanx::{Backend, Shape};
use serde_json::json;

const PAIRS: usize = 100_000;

/// How many pairs Phalanx is given at a time, as one task of a step would be.
const PAIRS_A_CALL: usize = 512;

/// Pairs draw their shapes from this many of each kind, as the bodies of a scene do.
const SIZES: usize = 1024;

/// In metres. Pairs are placed from this deep to this far apart, so that nearly all have a manifold.
const MARGIN: f32 = 0.02;

/// Two distances agree if they are within this, in metres.
const AGREEMENT: f32 = 1e-3;

/// Makes the same shape for both sides.
type Maker = fn(&mut Rng) -> (Shape, SharedShape);

pub fn compare(quick: bool) {
    let cases: [(&str, [Maker; 2]); 5] = [
        ("sphere-sphere", [sphere, sphere]),
        ("sphere-box", [sphere, cuboid]),
        ("capsule-capsule", [capsule, capsule]),
        ("box-capsule", [cuboid, capsule]),
        ("box-box", [cuboid, cuboid]),
    ];
    for (case, makers) in cases {
        let mut random = Rng::with_seed(0);
        let shapes = makers.map(|make| (0..SIZES).map(|_| make(&mut random)).collect::<Vec<_>>());
        let (ours, theirs): (Vec<_>, Vec<_>) =
            (0..PAIRS).map(|_| near_touching(&shapes, &mut random)).unzip();

        let mut narrow_phase = NarrowPhase::new(Backend::fastest());
        let mut manifold = ContactManifold::new();
        let [mut our_time, mut in_one_call, mut their_time] = [f64::INFINITY; 3];
        for _ in 0..if quick { 3 } else { 30 } {
            for (time, count) in [(&mut our_time, PAIRS_A_CALL), (&mut in_one_call, PAIRS)] {
                *time = time.min(nanoseconds_a_pair(|| {
                    for pairs in ours.chunks(count) {
                        black_box(narrow_phase.collide(pairs));
                    }
                }));
            }
            their_time = their_time.min(nanoseconds_a_pair(|| {
                for pair in &theirs {
                    pair.collide(MARGIN, black_box(&mut manifold));
                }
            }));
        }

        let [agreement, agreement_with_query] = agreements(&ours, &theirs);
        let measurements = json!({
            "case": case,
            "nanoseconds": our_time,
            "nanoseconds_in_one_call": in_one_call,
            "peer_nanoseconds": their_time,
            "agreement": agreement,
            "agreement_with_query": agreement_with_query,
        });
        println!("{measurements}");
    }
}

fn nanoseconds_a_pair(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e9 / PAIRS as f64
}

/// The share of the pairs whose least distance agrees with parry3d's manifold, and with its slower
/// query for the nearest points. Each of those is wrong for some pairs. No points count as the margin.
fn agreements(ours: &[ShapePair], theirs: &[PeerPair]) -> [f64; 2] {
    let mut our_distances = vec![MARGIN; PAIRS];
    for (index, manifold) in NarrowPhase::new(Backend::fastest()).collide(ours) {
        let distances = manifold.points().iter().map(|point| point.distance);
        our_distances[*index as usize] = distances.fold(MARGIN, f32::min);
    }
    let (mut counts, mut total) = ([0; 2], 0);
    for (our_distance, pair) in our_distances.into_iter().zip(theirs) {
        let mut manifold = ContactManifold::new();
        pair.collide(MARGIN, &mut manifold);
        let their_distance = manifold.points.iter().map(|point| point.dist).fold(MARGIN, f32::min);
        let Some(nearest) = pair.nearest() else { continue };
        total += 1;
        for (count, distance) in counts.iter_mut().zip([their_distance, nearest.dist.min(MARGIN)]) {
            *count += u32::from((distance - our_distance).abs() < AGREEMENT);
        }
    }
    counts.map(|count| f64::from(count) / f64::from(total))
}

struct PeerPair<'a> {
    shapes: [&'a dyn parry3d::shape::Shape; 2],
    rotations: [Rotation; 2],
    offset: Vector,
}

impl PeerPair<'_> {
    /// The second shape's pose in the first's frame.
    fn relative_pose(&self) -> Pose {
        let undo = self.rotations[0].inverse();
        Pose::from_parts(undo * self.offset, undo * self.rotations[1])
    }

    /// In the first shape's frame. The query gives up on a few pairs.
    fn nearest(&self) -> Option<Contact> {
        let [first, second] = self.shapes;
        let contact = parry3d::query::contact(
            &Pose::IDENTITY,
            first,
            &self.relative_pose(),
            second,
            f32::MAX,
        );
        contact.ok().flatten()
    }

    fn collide(&self, margin: f32, manifold: &mut ContactManifold<(), ()>) {
        let [first, second] = self.shapes;
        manifold.clear();
        DefaultQueryDispatcher
            .contact_manifold_convex_convex(
                &self.relative_pose(),
                first,
                second,
                None,
                None,
                margin,
                manifold,
            )
            .expect("both shapes are convex");
    }
}

/// Two shapes at random rotations, set well apart and then brought together along the line between
/// their nearest points.
fn near_touching<'a>(
    shapes: &'a [Vec<(Shape, SharedShape)>; 2],
    random: &mut Rng,
) -> (ShapePair<'a>, PeerPair<'a>) {
    let [first, second] = shapes.each_ref().map(|shapes| &shapes[random.usize(..SIZES)]);
    let [a, b, heading] =
        from_fn(|_| Quat::from_array(from_fn(|_| random.f32() - 0.5)).normalize());
    let mut theirs = PeerPair {
        shapes: [&*first.1.0, &*second.1.0],
        rotations: [a, b].map(|rotation| Rotation::from_array(rotation.to_array())),
        offset: Vector::ZERO,
    };
    let reach: f32 =
        theirs.shapes.iter().map(|shape| shape.compute_local_bounding_sphere().radius).sum();
    theirs.offset = Vector::from_array((heading * Vec3::Z * (reach + MARGIN)).to_array());
    let Some(nearest) = theirs.nearest() else { return near_touching(shapes, random) };
    let gap = MARGIN * (2.0 * random.f32() - 1.0);
    theirs.offset += theirs.rotations[0] * nearest.normal1 * (gap - nearest.dist);

    let offset = Vec3::from_array(theirs.offset.to_array());
    (ShapePair { shapes: [&first.0, &second.0], rotations: [a, b], offset, margin: MARGIN }, theirs)
}

fn size(random: &mut Rng) -> f32 {
    0.2 + 0.4 * random.f32()
}

fn sphere(random: &mut Rng) -> (Shape, SharedShape) {
    let radius = size(random);
    (Shape::sphere(radius), SharedShape::ball(radius))
}

fn capsule(random: &mut Rng) -> (Shape, SharedShape) {
    let (radius, half_length) = (size(random) / 2.0, size(random));
    (Shape::capsule(radius, half_length), SharedShape::capsule_z(half_length, radius))
}

fn cuboid(random: &mut Rng) -> (Shape, SharedShape) {
    let [x, y, z] = from_fn(|_| size(random));
    (Shape::cuboid(Vec3::new(x, y, z)), SharedShape::cuboid(x, y, z))
}
