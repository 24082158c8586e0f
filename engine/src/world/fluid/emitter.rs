//! Jets of new particles.

use glam::Vec3;
use phalanx_simd::{Lanes, Row, Vec3 as Wide};

use super::tables::{Flows, Sorted};
use crate::shape::Aabb;
use crate::world::error::{Result, finite, positive, require};

/// An emitter's radius, in spacings, and its speed, in spacings a step, are bounded.
pub(super) const MOST_SPACINGS: f32 = 1000.0;

/// A round jet of fluid. It gives `π · radius² · speed` of volume a second, to within a few
/// particles' width of its rim, while there is room at its mouth.
///
/// Just in front of its mouth, all fluid moves along with it. Under water, set it in a wall, or it
/// draws in what is behind it and adds nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Emitter {
    /// The middle of its mouth.
    pub position: Vec3,
    /// The jet's, to which the mouth is square.
    pub velocity: Vec3,
    /// The mouth's.
    pub radius: f32,
}

impl Emitter {
    /// A jet. Its values are checked when it is given to a fluid.
    pub const fn new(position: Vec3, velocity: Vec3, radius: f32) -> Self {
        Self { position, velocity, radius }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Nozzle {
    pub emitter: Emitter,
    /// How far the jet has moved on since its last layer.
    pub travel: f32,
}

impl Nozzle {
    pub fn new(emitter: Emitter, travel: f32, spacing: f32) -> Result<Self> {
        finite("an emitter's position", emitter.position)?;
        positive("an emitter's speed", emitter.velocity.length())?;
        let radius = positive("an emitter's radius", emitter.radius)?;
        require(
            (0.499 * spacing..=MOST_SPACINGS * spacing).contains(&radius),
            "an emitter's radius",
            "from half a spacing to 1,000 spacings",
            radius,
        )?;
        Ok(Self { emitter, travel })
    }
}

/// The cylinder in front of an emitter, in which particles keep its speed.
///
/// Otherwise a layer that slowed would be crowded by the next, whose pressure would slow that in turn.
#[derive(Clone, Copy)]
pub(super) struct Barrel {
    mouth: Vec3,
    direction: Vec3,
    speed: f32,
    radius: f32,
    length: f32,
}

impl Barrel {
    /// It holds every layer that a step's new ones can reach.
    pub fn new(emitter: &Emitter, origin: Vec3, spacing: f32, timestep: f32) -> Self {
        let (direction, speed) = emitter.velocity.normalize_and_length();
        let (radius, length) = (emitter.radius + spacing / 2.0, speed * timestep + 2.5 * spacing);
        let mouth = emitter.position - origin;
        Self { mouth, direction, speed, radius, length }
    }

    pub fn bounds(&self) -> Aabb {
        Aabb::around([self.mouth, self.mouth + self.direction * self.length]).grown(self.radius)
    }

    #[inline(always)]
    pub fn drive<L: Lanes>(&self, places: &[Sorted], flows: &mut [Flows]) {
        let direction = Wide::<L>::splat(self.direction.into());
        for (Sorted(places), Flows(flows)) in places.iter().zip(flows) {
            for part in 0..L::PARTS {
                let offset = Row::<L>::load(places, part).vector - Wide::splat(self.mouth.into());
                let (along, mut flow) = (offset.dot(direction), Row::<L>::load(flows, part));
                let is_within = along.greater(L::zero())
                    & along.less(L::splat(self.length))
                    & (offset - direction * along).length().less(L::splat(self.radius));
                let lag = L::splat(self.speed) - flow.vector.dot(direction);
                flow.vector += direction * lag.only(is_within);
                flow.store(flows, part);
            }
        }
    }
}
