//! Stand-ins for the rigid bodies that particles can reach.
//!
//! Particles take several short substeps within one of the bodies'. Through those, a mover speeds up
//! as its body's forces and warm start say it will, and yields to each particle's impulse at once.
//! The sum of those impulses then goes to the body, before its joints and contacts are solved.

use glam::{Mat3, Quat, Vec3};
use rustc_hash::FxHashMap;

use crate::world::World;
use crate::world::body::tables::{Displacement, Mobility, Placement, Tables, Velocity};
use crate::world::body::unpacked;

/// A velocity of a body, or a change in it.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Twist {
    pub linear: Vec3,
    pub angular: Vec3,
}

impl Twist {
    fn of(body: u32, tables: &Tables) -> Self {
        let Velocity { linear, angular, .. } = tables.get(body);
        Self { linear, angular }
    }

    fn add(&mut self, other: Self, times: f32) {
        self.linear += other.linear * times;
        self.angular += other.angular * times;
    }

    /// The velocity of the point that is `arm` from the centre of mass.
    pub fn at(&self, arm: Vec3) -> Vec3 {
        self.linear + self.angular.cross(arm)
    }
}

#[derive(Default)]
pub(crate) struct Mover {
    pub body: u32,
    /// The centre of mass is the sum of these, which keeps its precision far from the origin.
    anchor: Vec3,
    shift: Vec3,
    pub rotation: Quat,
    pub velocity: Twist,
    /// Those three as the round began.
    opening: (Vec3, Quat, Twist),
    /// The velocity as the body's substep began.
    start: Twist,
    /// What all but particles add to it in each round.
    share: Twist,
    /// That, and what the particles that have had their turn in this round have added.
    gain: Twist,
    /// What particles have added in this round, and in the earlier ones of the substep.
    kick: Twist,
    kicks: Twist,
    /// Zero unless it is dynamic and awake.
    inverse_mass: f32,
    inverse_inertia: Mat3,
    pub is_moving: bool,
    /// Whether a particle has pushed it in this step.
    pub is_touched: bool,
}

impl Mover {
    pub fn yields(&self) -> bool {
        self.inverse_mass > 0.0
    }

    /// Zero if it does not yield.
    pub fn mass(&self) -> f32 {
        if self.yields() { self.inverse_mass.recip() } else { 0.0 }
    }

    /// Its centre of mass, as seen from `origin`.
    pub fn center(&self, origin: Vec3) -> Vec3 {
        (self.anchor - origin) + self.shift
    }

    /// The inverse of the mass that it seems to have at `arm`, along a unit `direction`.
    pub fn inverse_mass_along(&self, arm: Vec3, direction: Vec3) -> f32 {
        let lever = arm.cross(direction);
        self.inverse_mass + lever.dot(self.inverse_inertia * lever)
    }

    /// Takes an impulse, unless that would make its motion overflow.
    pub fn push(&mut self, arm: Vec3, impulse: Vec3) {
        let angular = self.inverse_inertia * arm.cross(impulse);
        let change = Twist { linear: impulse * self.inverse_mass, angular };
        if (change.linear.length_squared() + angular.length_squared()).is_finite() {
            self.velocity.add(change, 1.0);
            self.kick.add(change, 1.0);
            self.is_touched |= impulse != Vec3::ZERO;
        }
    }

    /// Reads the body, `elapsed` seconds into the step, for so many rounds.
    fn load(&mut self, world: &World, elapsed: f32, rounds: u32) {
        let (info, tables) = (&world.bodies[self.body], &world.tables);
        let (placement, moved): (Placement, Displacement) =
            (tables.get(self.body), tables.get(self.body));
        (self.anchor, self.shift) = (placement.position, moved.translation);
        (self.rotation, self.is_moving) = (placement.rotation, info.is_awake);
        let mut gain = Twist::of(self.body, tables);
        gain.add(self.start, -1.0);
        (self.velocity, self.share) = (self.start, Twist::default());
        self.share.add(gain, (rounds as f32).recip());
        (self.inverse_mass, self.inverse_inertia) = (0.0, Mat3::ZERO);
        if info.is_awake && info.is_dynamic() {
            // Between steps a displacement has no rotation, and may not even have the identity.
            if elapsed > 0.0 {
                self.rotation = moved.rotation * self.rotation;
            }
            let (mobility, axes): (Mobility, _) =
                (tables.get(self.body), Mat3::from_quat(self.rotation));
            self.inverse_mass = mobility.inverse_mass;
            self.inverse_inertia = axes * unpacked(mobility.inverse_inertia) * axes.transpose();
        } else if info.is_awake {
            self.advance(elapsed);
        }
        self.opening = (self.shift, self.rotation, self.velocity);
    }

    fn rewind(&mut self) {
        ((self.shift, self.rotation, self.velocity), self.gain) = (self.opening, self.share);
        self.gain.add(self.kick, 1.0);
    }

    fn advance(&mut self, span: f32) {
        let turn = phalanx_simd::Quat::from_scaled_axis((self.velocity.angular * span).into());
        self.rotation = (turn * phalanx_simd::Quat::from(self.rotation)).normalize().into();
        self.shift += self.velocity.linear * span;
    }
}

#[derive(Default)]
pub(crate) struct Movers {
    pub list: Vec<Mover>,
    by_body: FxHashMap<u32, u32>,
}

impl Movers {
    pub fn clear(&mut self) {
        self.list.clear();
        self.by_body.clear();
    }

    /// The index of a body's mover, which is made if there is none. This is for between steps.
    pub fn of(&mut self, body: u32, world: &World) -> u32 {
        *self.by_body.entry(body).or_insert_with(|| {
            let start = Twist::of(body, &world.tables);
            let mut mover = Mover { body, start, ..Mover::default() };
            mover.load(world, 0.0, 1);
            self.list.push(mover);
            self.list.len() as u32 - 1
        })
    }

    /// Notes the bodies' velocities, before the forces of a substep act.
    pub fn note_start(&mut self, tables: &Tables) {
        self.moving().for_each(|mover| mover.start = Twist::of(mover.body, tables));
    }

    /// Reads the bodies, `elapsed` seconds into the step, for so many rounds.
    pub fn load(&mut self, world: &World, elapsed: f32, rounds: u32) {
        let changing = |mover: &&mut Mover| world.bodies[mover.body].is_awake;
        self.list.iter_mut().filter(changing).for_each(|mover| mover.load(world, elapsed, rounds));
    }

    /// Goes back to the start of the round, for the next particles' turn.
    pub fn rewind(&mut self) {
        self.moving().for_each(Mover::rewind);
    }

    /// Begins one of `count` equal parts of the round.
    pub fn accelerate(&mut self, count: u32) {
        self.moving().for_each(|mover| mover.velocity.add(mover.gain, (count as f32).recip()));
    }

    /// Ends it.
    pub fn advance(&mut self, span: f32) {
        self.moving().for_each(|mover| mover.advance(span));
    }

    /// Ends a round of `span` seconds, once all the particles have had their turn.
    pub fn end_round(&mut self, span: f32) {
        for mover in self.moving() {
            mover.rewind();
            mover.velocity.add(mover.gain, 1.0);
            mover.advance(span);
            mover.opening = (mover.shift, mover.rotation, mover.velocity);
            mover.kicks.add(std::mem::take(&mut mover.kick), 1.0);
        }
    }

    /// Hands the particles' impulses over to the bodies.
    pub fn commit(&mut self, tables: &Tables) {
        let mut velocities = tables.column_mut::<Velocity>();
        for mover in self.list.iter_mut().filter(|mover| mover.yields()) {
            let (velocity, kick) =
                (&mut velocities[mover.body as usize], std::mem::take(&mut mover.kicks));
            velocity.linear += kick.linear;
            velocity.angular += kick.angular;
        }
    }

    fn moving(&mut self) -> impl Iterator<Item = &mut Mover> {
        self.list.iter_mut().filter(|mover| mover.is_moving)
    }
}
