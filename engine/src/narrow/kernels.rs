//! Sorting pairs into lanes by kind, and running a kernel whenever its lanes are full.

use std::array::from_fn;

use phalanx_simd::collide::{
    box_box, capsule_box, capsule_capsule_manifold, plane_box_face, plane_capsule, plane_cylinder,
    plane_sphere, sphere_box, sphere_capsule_manifold, sphere_cylinder, sphere_sphere,
};
use phalanx_simd::{Kernel, Lanes, Pack, vectorize};

use super::ShapePair;
use super::found::Slot;
use super::group::Group;
use super::kind::Kind;

/// Writes each pair's manifold to its slot. Pairs that are apart or have no kernel get no points.
///
/// Sorting all the pairs before running any kernel took twice as long for spheres: reading pairs,
/// computing and writing manifolds then wait for each other.
pub(super) struct Collide<'a> {
    pub pairs: &'a [ShapePair<'a>],
    pub slots: &'a mut [Slot],
}

impl Kernel for Collide<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Self { pairs, slots } = self;
        let mut queues = [Queue::default(); Kind::KERNELS];
        for (first, run) in (0..).step_by(L::WIDTH).zip(pairs.chunks(L::WIDTH)) {
            let mut kinds = [Kind::General; Pack::WIDTH];
            for (kind, pair) in kinds.iter_mut().zip(run) {
                *kind = Kind::of(pair);
            }
            // Like pairs tend to come in runs, which need no queue.
            if kinds == [kinds[0]; Pack::WIDTH] && kinds[0] != Kind::General {
                run_kernel::<L>(kinds[0], pairs, &from_fn(|lane| first + lane as u32), slots);
                continue;
            }
            for (place, &kind) in (first..).zip(&kinds[..run.len()]) {
                let Some(queue) = queues.get_mut(kind as usize) else {
                    slots[place as usize].1.count = 0;
                    continue;
                };
                queue.places[queue.length] = place;
                queue.length += 1;
                if queue.length == L::WIDTH {
                    queue.length = 0;
                    run_kernel::<L>(kind, pairs, &queue.places, slots);
                }
            }
        }
        for Queue { places, length } in &mut queues {
            if *length > 0 {
                // Spare lanes repeat a pair, and so write the same manifold again.
                let first = places[0];
                places[*length..].fill(first);
                run_kernel::<L>(Kind::of(&pairs[first as usize]), pairs, places, slots);
            }
        }
    }
}

/// The places of the pairs of one kind that wait for their kernel.
#[derive(Clone, Copy, Default)]
struct Queue {
    places: [u32; Pack::WIDTH],
    length: usize,
}

/// Collides the pairs at `places`, which are all of this kind.
fn run_kernel<L: Lanes>(
    kind: Kind,
    pairs: &[ShapePair],
    places: &[u32; Pack::WIDTH],
    slots: &mut [Slot],
) {
    // Each kernel is a function of its own, which loads only what it uses.
    macro_rules! kernels {
        (|$first:ident, $second:ident| $($kind:ident => $contacts:expr,)*) => {
            match kind {
                $(Kind::$kind => vectorize!(L, {
                    let group = Group::<L>::new(Kind::$kind, pairs, places);
                    let [$first, $second] = group.sides();
                    group.unpack($contacts, slots);
                }),)*
                Kind::General => unreachable!("such pairs are not queued"),
            }
        };
    }
    kernels! { |a, b|
        PlaneSphere => plane_sphere(a.plane(), b.sphere()),
        PlaneCapsule => plane_capsule(a.plane(), b.capsule()),
        PlaneCylinder => plane_cylinder(a.plane(), b.cylinder()),
        PlaneBox => plane_box_face(a.plane(), b.cuboid()),
        SphereSphere => sphere_sphere(a.sphere(), b.sphere()),
        SphereCapsule => sphere_capsule_manifold(a.sphere(), b.capsule()),
        SphereCylinder => sphere_cylinder(a.sphere(), b.cylinder()),
        SphereBox => sphere_box(a.sphere(), b.cuboid()),
        CapsuleCapsule => capsule_capsule_manifold(a.capsule(), b.capsule()),
        CapsuleBox => capsule_box(a.capsule(), b.cuboid()),
        BoxBox => box_box(a.cuboid(), b.cuboid(), a.margin()),
    }
}
