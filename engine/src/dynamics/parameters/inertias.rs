//! The inertias of bodies, and of the links that they are fused into.

use phalanx_simd::{Frame, Inertia, Mat3, Symmetric3, Vec3, Wide};

use super::{Parameters, Section};
use crate::dynamics::skeleton::{Landmarks, Skeleton};
use crate::dynamics::state::vector_at;

impl<L: Wide> Parameters<L> {
    /// A body's inertia about `point`, when its principal axes and its centre are as given.
    #[inline(always)]
    pub fn body_inertia(
        &self,
        body: usize,
        axes: Mat3<L>,
        center: Vec3<L>,
        point: Vec3<L>,
    ) -> Inertia<L> {
        let principal =
            Inertia::principal(self[Section::Masses][body], self.vector(Section::Moments, body));
        principal.rotated(axes).about(point - center)
    }

    /// A body's centre of mass, in its link's frame.
    #[inline(always)]
    pub fn center_in_link(&self, landmarks: &Landmarks, body: usize) -> Vec3<L> {
        Frame::splat(&landmarks.bodies[body].frame)
            .transform_point(self.vector(Section::Centers, body))
    }

    #[inline(always)]
    pub fn link_inertia(&self, link: usize) -> Inertia<L> {
        let values = &self[Section::LinkInertias][10 * link..][..10];
        let rotational = Symmetric3 { diagonal: vector_at(values, 0), upper: vector_at(values, 3) };
        Inertia { rotational, moment: vector_at(values, 6), mass: values[9] }
    }

    #[inline(always)]
    pub fn fuse_bodies(&mut self, skeleton: &Skeleton, landmarks: &Landmarks) {
        self[Section::LinkInertias].clear();
        self[Section::LinkInertias].resize(10 * skeleton.links.len(), L::zero());
        for (body, mount) in landmarks.inertials.iter().enumerate() {
            let (axes, center) =
                (Mat3::splat(mount.frame.axes), self.center_in_link(landmarks, body));
            let Inertia { rotational, moment, mass } =
                self.body_inertia(body, axes, center, Vec3::zero());
            let parts = [rotational.diagonal, rotational.upper, moment].map(Vec3::to_array);
            let sums = &mut self[Section::LinkInertias][10 * mount.link..];
            for (sum, &part) in sums.iter_mut().zip(parts.as_flattened().iter().chain([&mass])) {
                *sum += part;
            }
        }
    }
}
