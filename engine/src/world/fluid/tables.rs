//! A fluid's columns. An entity is a pack of eight particles, and lanes past the last are NaN.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use phalanx_simd::{Pack, Quad};

use crate::columns::Columns;

/// Each particle's position, and then its rank by age as the bits of a `u32`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Places(pub [Quad; Pack::WIDTH]);

/// Each particle's velocity, and then its density.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Flows(pub [Quad; Pack::WIDTH]);

/// The [`Places`], once a substep has sorted them by cell.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Sorted(pub [Quad; Pack::WIDTH]);

/// All that the force pass needs of each sorted particle.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Neighbours(pub [Neighbour; Pack::WIDTH]);

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub(super) struct Neighbour {
    /// Its position, and its pressure.
    pub place: Quad,
    /// Its velocity, and the reciprocal of its density.
    pub flow: Quad,
}

pub(super) const VACANT: Quad = Quad([f32::NAN; 4]);

pub(super) fn place(position: Vec3, rank: u32) -> Quad {
    Quad::new(position, f32::from_bits(rank))
}

pub(super) fn rank(place: &Quad) -> usize {
    place.extra().to_bits() as usize
}

/// A column of packs as a row for each particle.
pub(super) fn rows<T: Pod, R: Pod>(packs: &[T]) -> &[R] {
    bytemuck::cast_slice(packs)
}

pub(super) fn rows_mut<T: Pod>(packs: &mut [T]) -> &mut [Quad] {
    bytemuck::cast_slice_mut(packs)
}

pub(super) fn add_packs(columns: &mut Columns, count: usize) {
    let vacant = [VACANT; Pack::WIDTH];
    let pack = (Places(vacant), Flows(vacant), Sorted(vacant), Neighbours::zeroed());
    columns.extend(std::iter::repeat_n(pack, count));
}
