//! Gathers contacts into patches by their normals.

use std::ops::{Deref, DerefMut};

use arrayvec::ArrayVec;
use glam::DVec3;

use crate::narrow::convex::{Contact, Patch};

const MOST_PATCHES: usize = 8;

/// The cosine of about 1.8°. Contacts whose normals are nearer than this share the deepest one's.
const SAME_NORMAL: f64 = 0.9995;

/// The patches between a surface and one solid. Of too many, the deepest are kept.
pub(in crate::narrow) struct Groups {
    patches: ArrayVec<Patch, MOST_PATCHES>,
    /// The solid's.
    size: f64,
}

impl Groups {
    pub(super) fn new(size: f64) -> Self {
        Self { patches: ArrayVec::new(), size }
    }

    pub(super) fn of(patch: Patch, size: f64) -> Self {
        Self { patches: [patch].into_iter().collect(), size }
    }

    pub(super) fn nearest(&self) -> Option<&Patch> {
        self.iter().min_by(|a, b| a.distance().total_cmp(&b.distance()))
    }

    /// Whether there is an overlap.
    pub(super) fn pushes(&self) -> bool {
        self.iter().any(|patch| patch.distance() < 0.0)
    }

    /// Whether there is an overlap along about this normal.
    pub(super) fn pushes_along(&self, normal: DVec3) -> bool {
        self.iter().any(|patch| patch.normal.dot(normal) >= SAME_NORMAL && patch.distance() < 0.0)
    }

    pub(super) fn add_all(&mut self, patch: &Patch) {
        patch.contacts.iter().for_each(|&contact| self.add(patch.normal, contact));
    }

    pub(super) fn add(&mut self, normal: DVec3, contact: Contact) {
        if let Some(patch) = self.iter_mut().find(|patch| patch.normal.dot(normal) >= SAME_NORMAL) {
            if contact.distance < patch.distance() {
                patch.normal = normal;
            }
            return patch.add(contact);
        }
        let mut patch = Patch::new(normal, self.size);
        patch.add(contact);
        if !self.patches.is_full() {
            return self.patches.push(patch);
        }
        let furthest = self.iter_mut().max_by(|a, b| a.distance().total_cmp(&b.distance()));
        if let Some(furthest) = furthest.filter(|other| other.distance() > contact.distance) {
            *furthest = patch;
        }
    }
}

impl Deref for Groups {
    type Target = [Patch];

    fn deref(&self) -> &[Patch] {
        &self.patches
    }
}

impl DerefMut for Groups {
    fn deref_mut(&mut self) -> &mut [Patch] {
        &mut self.patches
    }
}
