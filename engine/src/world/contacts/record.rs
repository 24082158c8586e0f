//! What is kept of each manifold from one step to the next.

use bytemuck::{Pod, Zeroable};
use glam::{Quat, Vec3};
use phalanx_simd::prefetch;

use crate::world::slots::NONE;

/// A manifold as the narrow phase found it, in rows of eight that the solver gathers.
///
/// It stays in use while its bodies are near where they were: the solver corrects each distance for
/// how they have moved since. Keeping manifolds like this is an idea from Erin Catto's Box3D. It
/// saves most of the narrow phase, and steady anchors let tall stacks stand.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub(crate) struct ContactRecord {
    pub points: [Anchor; 4],
    pub normal: Vec3,
    pub friction: f32,
    /// From the first body's centre of mass to the second's, and their rotations, when it was found.
    pub offset: Vec3,
    pub restitution: f32,
    pub rotations: [Quat; 2],
    /// The last substep's, from which the next starts.
    pub warm: Impulses,
    /// The sums over the last step. `twist` holds the least distance at its end instead.
    pub total: Impulses,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Anchor {
    /// From the second body's centre of mass, in the world's axes.
    pub arm: Vec3,
    pub distance: f32,
}

/// On the second body.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Impulses {
    pub normal: [f32; 4],
    pub friction: Vec3,
    pub twist: f32,
}

impl ContactRecord {
    /// Where each part stands among a record's rows.
    pub const ROWS: u32 = 6;
    pub const FRAME_ROW: usize = 2;
    pub const ROTATIONS_ROW: usize = 3;
    pub const WARM_ROW: usize = 4;
    pub const TOTAL_ROW: usize = 5;

    /// The distance of a point that is not there. Nothing closes it, and it keeps sums finite.
    pub const ABSENT: f32 = 1e12;

    /// A record with no points.
    pub fn vacant() -> Self {
        let points = [Anchor { arm: Vec3::ZERO, distance: Self::ABSENT }; 4];
        Self { points, normal: Vec3::Z, rotations: [Quat::IDENTITY; 2], ..Self::zeroed() }
    }

    pub fn point_count(&self) -> usize {
        self.points.iter().take_while(|point| point.distance < Self::ABSENT).count()
    }

    /// Takes over the impulses of a manifold that this one replaces. Each goes to the nearest point,
    /// so their sum is kept however the points have changed.
    pub fn inherit(&mut self, old: &Self) {
        let points = &self.points[..self.point_count()];
        for (from, impulse) in
            old.points.iter().zip(old.warm.normal).filter(|&(_, impulse)| impulse > 0.0)
        {
            let gap = |index: &usize| points[*index].arm.distance_squared(from.arm);
            if let Some(nearest) = (0..points.len()).min_by(|a, b| gap(a).total_cmp(&gap(b))) {
                self.warm.normal[nearest] += impulse;
            }
        }
        self.warm.friction += old.warm.friction;
        self.warm.twist += old.warm.twist;
    }
}

#[derive(Clone, Copy)]
pub(crate) struct ContactLink {
    /// The same pair's next contact.
    pub next: u32,
    pub color: u8,
    pub point_count: u8,
}

/// Every contact. The first is vacant, and stands in wherever a lane has none.
pub(crate) struct Contacts {
    pub records: Vec<ContactRecord>,
    pub links: Vec<ContactLink>,
    free: Vec<u32>,
}

impl Default for Contacts {
    fn default() -> Self {
        let link = ContactLink { next: NONE, color: 0, point_count: 0 };
        Self { records: vec![ContactRecord::vacant()], links: vec![link], free: Vec::new() }
    }
}

impl Contacts {
    /// Makes room for a contact, whose record is still to be written.
    pub fn insert(&mut self, link: ContactLink) -> u32 {
        let index = self.free.pop().unwrap_or_else(|| {
            self.records.push(ContactRecord::vacant());
            self.links.push(link);
            self.links.len() as u32 - 1
        });
        self.links[index as usize] = link;
        index
    }

    pub fn remove(&mut self, index: u32) -> ContactLink {
        self.free.push(index);
        self.links[index as usize]
    }

    /// Has the cache fetch a contact that will soon be read, if there is one.
    #[inline]
    pub fn prefetch(&self, index: u32) {
        if let Some((record, link)) =
            self.records.get(index as usize).zip(self.links.get(index as usize))
        {
            prefetch(record);
            prefetch(link);
        }
    }

    /// One pair's contacts.
    pub fn chain(&self, first: u32) -> impl Iterator<Item = u32> + Clone {
        let present = |index: u32| (index != NONE).then_some(index);
        std::iter::successors(present(first), move |&index| {
            present(self.links[index as usize].next)
        })
    }
}
