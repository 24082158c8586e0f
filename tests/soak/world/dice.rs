//! Random values, and random handles.

use std::collections::VecDeque;

use phalanx::glam::{Quat, Vec3};
use phalanx::{Aabb, CollisionGroups, Pose};

pub struct Dice(fastrand::Rng);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    /// Drawn as a `u32`, so that a seed gives the same run whatever the width of a `usize`.
    pub fn below(&mut self, count: usize) -> usize {
        self.0.u32(..count as u32) as usize
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn choose<T: Copy, const N: usize>(&mut self, options: [T; N]) -> T {
        options[self.below(N)]
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.0.f32()
    }

    pub fn vector(&mut self, size: f32) -> Vec3 {
        Vec3::from([(); 3].map(|()| self.between(-size, size)))
    }

    pub fn direction(&mut self) -> Vec3 {
        self.vector(1.0).normalize_or(Vec3::Z)
    }

    pub fn rotation(&mut self) -> Quat {
        Quat::from_scaled_axis(self.vector(2.0))
    }

    /// Somewhere in the pen, whatever is there already.
    pub fn place(&mut self) -> Vec3 {
        self.vector(1.0) * Vec3::new(1.6, 1.6, 0.7) + Vec3::Z * 1.1
    }

    pub fn pose(&mut self) -> Pose {
        Pose::new(self.place(), self.rotation())
    }

    pub fn region(&mut self, size: f32) -> Aabb {
        let center = self.place();
        Aabb::new(center - size / 2.0, center + size / 2.0)
    }

    /// Mostly, groups that meet everything.
    pub fn groups(&mut self) -> CollisionGroups {
        let [member_of, accepts] = [(); 2].map(|()| self.choose([1, 2, !0, !0, !0, !0]));
        CollisionGroups { member_of, accepts }
    }
}

/// The handles of one kind: a bounded number of live ones, and the last few that went stale.
pub struct Roster<H> {
    most: usize,
    live: Vec<H>,
    stale: VecDeque<H>,
}

impl<H: Copy + std::fmt::Debug> Roster<H> {
    const STALE: usize = 8;

    pub fn new(most: usize) -> Self {
        Self { most, live: Vec::new(), stale: VecDeque::new() }
    }

    pub fn is_full(&self) -> bool {
        self.live.len() == self.most
    }

    pub fn admit(&mut self, handle: H) -> bool {
        self.live.push(handle);
        true
    }

    pub fn live(&self) -> impl Iterator<Item = H> {
        self.live.iter().copied()
    }

    /// Any handle, and now and then a stale one.
    pub fn pick(&self, dice: &mut Dice) -> Option<H> {
        if dice.one_in(10) {
            self.stale.get(dice.below(Self::STALE)).copied()
        } else {
            self.live.get(dice.below(self.live.len().max(1))).copied()
        }
    }

    /// Notes which handles have gone stale, and asserts that none has come back with its reused place.
    pub fn sift(&mut self, is_live: impl Fn(H) -> bool) {
        self.stale.iter().for_each(|&handle| assert!(!is_live(handle), "{handle:?} is back"));
        self.stale.extend(self.live.extract_if(.., |handle| !is_live(*handle)));
        self.stale.drain(..self.stale.len().saturating_sub(Self::STALE));
    }
}
