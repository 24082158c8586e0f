//! The force pass: pressure, viscosity and gravity.
//!
//! `aᵢ = g + Σⱼ m (−(Pᵢ + Pⱼ) ∇W + μ (vⱼ − vᵢ) ∇²W) / (ρᵢ ρⱼ)`
//!
//! Each pair's terms are equal and opposite. The pressures are summed and not averaged: `Σ ∇W` is
//! zero, so their mean would give half the gradient, and still water would need twice its pressure.

use phalanx_simd::smoothing::{Spiky, Viscous};
use phalanx_simd::{Lanes, Row, Vec3};

use super::density::Lists;
use super::laws::Laws;
use super::tables::{Flows, Neighbour, Neighbours, rows};
use crate::world::particles::Substep;

/// Particles that are nearer than this, in smoothing radii, have no direction between them.
const COINCIDENT: f32 = 1e-6;

pub(super) struct Forces<'a> {
    pub laws: &'a Laws,
    pub neighbours: &'a [Neighbours],
    pub substep: Substep,
}

impl Forces<'_> {
    /// Writes the sorted particles' new velocities, with their densities.
    #[inline(always)]
    pub fn run<L: Lanes>(&self, first: usize, flows: &mut [Flows], lists: &Lists) {
        let (Substep { span, gravity, .. }, mut lists) = (self.substep, lists.iter());
        for (Flows(flows), Neighbours(own)) in flows.iter_mut().zip(&self.neighbours[first..]) {
            for (part, list) in (0..L::PARTS).zip(&mut lists) {
                let place = Row::<L>::read(part, |lane| own[lane].place);
                let Row { vector: velocity, extra: volume } =
                    Row::read(part, |lane| own[lane].flow);
                let force = self.sum(place, velocity, list);
                let velocity =
                    velocity + force * (volume * span) + Vec3::splat((gravity * span).into());
                Row::new(velocity, L::one() / volume).store(flows, part);
            }
        }
    }

    /// For each unit of volume.
    #[inline(always)]
    fn sum<L: Lanes>(&self, place: Row<L>, velocity: Vec3<L>, list: &[u32]) -> Vec3<L> {
        let neighbours: &[Neighbour] = rows(self.neighbours);
        let (mut pressure, mut viscous) = (Vec3::zero(), Vec3::zero());
        for &other in list {
            let other = &neighbours[other as usize];
            let (other_place, other_flow) = (Row::splat(&other.place), Row::splat(&other.flow));
            let away = place.vector - other_place.vector;
            let distance = self.laws.square_reach(away).sqrt();
            let push =
                (place.extra + other_place.extra) * other_flow.extra * Spiky::shape(distance);
            pressure += away * (push / distance.max(L::splat(COINCIDENT)));
            viscous +=
                (other_flow.vector - velocity) * (other_flow.extra * Viscous::shape(distance));
        }
        pressure * L::splat(self.laws.pressure_factor)
            + viscous * L::splat(self.laws.viscous_factor)
    }
}
