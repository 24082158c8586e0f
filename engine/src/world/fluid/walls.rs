//! How solids push on a fluid's particles, and the integration that follows.
//!
//! A wall pushes back with the pressure that fluid would have there, which floats a body. A penalty spring
//! holds off particles that have no pressure, and a stop keeps the fastest from crossing the surface.
//! The push is implicit in the speed of approach, so it is stable however light the body is.

use phalanx_simd::{Lanes, Pack, Row, Vec3};

use super::laws::{Laws, Wall};
use super::tables::{Flows, Places, Sorted};
use crate::world::particles::{Meeting, Movers, Obstacles, Substep, Survey, Tally};

/// A particle is stopped this share of a spacing short of a surface.
const STOP: f32 = 0.05;

/// A particle counts as under the surface once its pressure is that of this depth, in spacings.
const SHALLOWEST: f32 = 0.1;

pub(super) struct Walls<'a> {
    pub laws: &'a Laws,
    pub obstacles: &'a Obstacles,
    pub substep: Substep,
}

/// A particle beside a wall.
struct Touch<L> {
    normal: Vec3<L>,
    distance: L,
    /// The particle's velocity, less the wall's.
    velocity: Vec3<L>,
    density: L,
    /// How much of the wall counts, beside the others.
    share: L,
    friction: f32,
    /// How much that velocity changes for each unit of the particle's own: one, if the wall is fixed.
    give: L,
}

impl Walls<'_> {
    /// The change in the particle's velocity.
    #[inline(always)]
    fn response<L: Lanes>(&self, touch: Touch<L>) -> Vec3<L> {
        let Touch { normal, distance, velocity, density, share, give, .. } = touch;
        let (settings, spacing, span) = (&self.laws.settings, self.laws.spacing, self.substep.span);
        let (Wall { push, bearing: [across, along], drag }, pressure) =
            (self.laws.wall(distance), self.laws.pressure(density));
        let depth = (L::splat(spacing / 2.0) - distance).clamp(L::zero(), L::splat(spacing / 2.0));
        let (push, drag) = (push * share, drag * share);
        let (gravity, head) = (Vec3::splat(self.substep.gravity.into()), pressure / density);
        // Spray, and fluid in free fall, have no pressure and so no gradient.
        let shallowest =
            (self.substep.gravity.length() * spacing * SHALLOWEST).max(f32::MIN_POSITIVE);
        let (wetness, falling) =
            ((head * shallowest.recip()).min(L::one()) * share, gravity.dot(normal));
        let borne = (normal * falling - gravity) * (along * wetness * span);
        let acceleration =
            push * head - across * wetness * falling + depth * share * settings.wall_stiffness;

        let of_pressure = push * push * (0.5 * settings.gas_constant * span);
        let of_penalty = share * (settings.wall_stiffness * span + settings.wall_damping);
        let resistance = (of_pressure.only(pressure.greater(L::zero()))
            + of_penalty.only(depth.greater(L::zero())))
            * span;
        let parting = velocity.dot(normal);
        let soft = (acceleration * span - resistance * parting) / (L::one() + resistance * give);
        let least = ((L::splat(STOP * spacing) - distance) * self.substep.rate)
            .min(L::splat(self.substep.push_out_speed));
        let along_normal = soft.max((least - parting) / give).max(L::zero());

        let grip = drag * (touch.friction * span);
        normal * along_normal + borne
            - (velocity - normal * parting) * (grip / (L::one() + grip * give))
    }

    /// Pushes a pack and a body apart, if the body yields.
    pub fn exchange(
        &self,
        (meeting, shares): (&Meeting, &Pack),
        places: &Sorted,
        flows: &mut Flows,
        movers: &mut Movers,
    ) {
        let obstacle = &self.obstacles.list[meeting.obstacle as usize];
        if !obstacle.place.yields {
            return;
        }
        let (mover, mass) = (&mut movers.list[obstacle.mover], self.laws.settings.particle_mass);
        let center = mover.center(self.obstacles.origin);
        for (lane, normal, distance) in meeting.surface.lanes() {
            let (arm, flow) = (places.0[lane].vector() - center, &mut flows.0[lane]);
            let change = glam::Vec3::from(self.response(Touch {
                normal: normal.into(),
                distance,
                velocity: (flow.vector() - mover.velocity.at(arm)).into(),
                density: flow.extra(),
                share: shares.0[lane],
                friction: obstacle.friction,
                give: 1.0 + mass * mover.inverse_mass_along(arm, normal),
            }));
            flow.set_vector(flow.vector() + change);
            mover.push(arm, -change * mass);
        }
    }

    /// Lets the walls that do not yield have the last word, and then `x += h v`.
    #[inline(always)]
    pub fn integrate<L: Lanes>(
        &self,
        first: usize,
        (mut meetings, mut shares): (&[Meeting], &[Pack]),
        sorted: &[Sorted],
        places: &mut [Places],
        flows: &mut [Flows],
    ) -> Survey {
        let mut tally = Tally::<L>::new();
        for (pack, ((Places(places), Flows(flows)), Sorted(sorted))) in
            (first..).zip(places.iter_mut().zip(flows).zip(sorted))
        {
            let own = Meeting::take_front(&mut meetings, pack);
            let own = own.iter().zip(shares.split_off(..own.len()).unwrap_or_default());
            for part in 0..L::PARTS {
                let (mut place, mut flow) = (Row::<L>::load(sorted, part), Row::load(flows, part));
                for meeting in own.clone() {
                    flow.vector += self.fixed_response(meeting, part, place.vector, flow);
                }
                // Adding zero turns −0 into 0. Which a sum gives can depend on a pack's other lanes.
                flow.vector += Vec3::zero();
                place.vector += flow.vector * L::splat(self.substep.span);
                tally.add(place.vector, flow.vector);
                place.store(places, part);
                flow.store(flows, part);
            }
        }
        tally.finish()
    }

    #[inline(always)]
    fn fixed_response<L: Lanes>(
        &self,
        (meeting, shares): (&Meeting, &Pack),
        part: usize,
        position: Vec3<L>,
        flow: Row<L>,
    ) -> Vec3<L> {
        let obstacle = &self.obstacles.list[meeting.obstacle as usize];
        if obstacle.place.yields {
            return Vec3::zero();
        }
        let (normal, distance) = meeting.surface.load(part);
        let velocity = flow.vector - obstacle.velocity_at(position);
        let (density, share, friction) = (flow.extra, L::load(shares, part), obstacle.friction);
        self.response(Touch {
            normal,
            distance,
            velocity,
            density,
            share,
            friction,
            give: L::one(),
        })
    }
}
