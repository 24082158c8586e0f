//! The keys of one property of one bone, as they are written.

use glam::{DVec4, Quat, Vec3};

use crate::animation::error::{Result, all_finite, has_length, require};
use crate::pose::SHORTEST_DIRECTION;

/// How a track goes from one key to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Interpolation {
    /// It holds each value until the next key.
    Step,
    /// Along a line, or for a rotation the shorter arc.
    Linear,
    /// Along a Hermite spline. Each key has three values: its rate of arrival, its value and its rate
    /// of departure. Rates are per second, and a rotation is normalised afterwards.
    Cubic,
}

/// What a track moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Property {
    /// Three numbers to a value.
    Translation,
    /// Four: x, y, z and w.
    Rotation,
    /// Three.
    Scale,
    /// One for each morph target of the meshes on the bone.
    MorphWeights,
}

/// The keys of one property of one bone. [`Clip::new`](super::Clip::new) checks them.
///
/// Before its first key and after its last, it holds their values.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Track {
    /// Its index in the skeleton.
    pub bone: usize,
    /// What it moves.
    pub property: Property,
    /// How it goes between keys. It starts as linear.
    pub interpolation: Interpolation,
    /// In seconds, and in order. Two keys at one time make a jump.
    pub times: Vec<f32>,
    /// The numbers of each key's value or values, one after another.
    pub values: Vec<f32>,
}

impl Track {
    /// A track of any property, from plain numbers.
    pub fn new(bone: usize, property: Property, times: &[f32], values: &[f32]) -> Self {
        let (times, values) = (times.to_vec(), values.to_vec());
        Self { bone, property, interpolation: Interpolation::Linear, times, values }
    }

    /// One that moves a bone.
    pub fn translation(bone: usize, times: &[f32], values: &[Vec3]) -> Self {
        Self::new(bone, Property::Translation, times, bytemuck::cast_slice(values))
    }

    /// One that turns a bone.
    pub fn rotation(bone: usize, times: &[f32], values: &[Quat]) -> Self {
        Self::new(bone, Property::Rotation, times, bytemuck::cast_slice(values))
    }

    /// One that scales a bone.
    pub fn scale(bone: usize, times: &[f32], values: &[Vec3]) -> Self {
        Self::new(bone, Property::Scale, times, bytemuck::cast_slice(values))
    }

    /// The same keys, with another interpolation.
    #[must_use]
    pub fn interpolation(self, interpolation: Interpolation) -> Self {
        Self { interpolation, ..self }
    }

    /// Checks it, and parts keys that share a time by the least that `f32` can.
    pub(super) fn validate(&mut self, index: usize) -> Result<()> {
        let keys = self.times.len();
        require(keys > 0, format_args!("the number of keys of track {index}"), "positive", keys)?;
        let needed = keys * self.values_of_a_key() * self.width().max(1);
        has_length(format_args!("the values of track {index}"), self.values.len(), needed)?;
        let what = format_args!("in track {index}, the value of key");
        all_finite(what, &self.values, needed / keys)?;
        for (key, pair) in (1..).zip(self.times.windows(2)) {
            let what = format_args!("in track {index}, the time of key {key}");
            let (is_early, rule) = (pair[1] < pair[0], format_args!("at least {}", pair[0]));
            require(!is_early, what, rule, pair[1])?;
        }
        let what = format_args!("in track {index}, the time of key");
        all_finite(what, &self.times, 1)?;
        for key in (1..keys).rev() {
            self.times[key - 1] = self.times[key - 1].min(self.times[key].next_down());
        }
        all_finite(what, &self.times, 1)?;
        for key in (0..keys).filter(|_| self.property == Property::Rotation) {
            let (what, value) = (format_args!("in track {index}, key {key}"), self.key(key, 0));
            require(value.length() > SHORTEST_DIRECTION, what, "a rotation", value)?;
        }
        Ok(())
    }

    /// How many numbers a value has.
    pub(super) fn width(&self) -> usize {
        match self.property {
            Property::Translation | Property::Scale => 3,
            Property::Rotation => 4,
            Property::MorphWeights => self.values.len() / self.times.len() / self.values_of_a_key(),
        }
    }

    pub(super) fn is_constant(&self) -> bool {
        let is_level = |key| self.rates(key, 0) == [DVec4::ZERO; 2];
        let keys = self.times.len();
        keys == 1 || (0..keys).all(|key| self.key(key, 0) == self.key(0, 0) && is_level(key))
    }

    /// Up to four numbers of its value, from the `first`. A cubic rotation is not normalised.
    pub(super) fn value(&self, time: f32, first: usize) -> DVec4 {
        let Some(key) = self.interval(time) else {
            let end = if time < self.times[0] { 0 } else { self.times.len() - 1 };
            return self.unit(self.key(end, first));
        };
        let (from, to) = (self.unit(self.key(key, first)), self.unit(self.key(key + 1, first)));
        let (share, _) = self.share(key, time);
        match self.interpolation {
            Interpolation::Step => from,
            Interpolation::Linear if self.property == Property::Rotation => slerp(from, to, share),
            Interpolation::Linear => from + (to - from) * share,
            Interpolation::Cubic => {
                let [linear, square, cube] = self.spline(key, first);
                from + (linear + (square + cube * share) * share) * share
            }
        }
    }

    /// A cubic track's rates at the two ends of a span that has none of its keys inside, times the
    /// span's length.
    pub(super) fn tangents(&self, start: f32, end: f32) -> [DVec4; 2] {
        let Some(key) = self.interval(start) else { return [DVec4::ZERO; 2] };
        let [linear, square, cube] = self.spline(key, 0);
        [start, end].map(|time| {
            let (share, length) = self.share(key, time);
            let slope = linear + (square * 2.0 + cube * (3.0 * share)) * share;
            slope * ((f64::from(end) - f64::from(start)) / length)
        })
    }

    /// The key that begins the interval which a time is in.
    fn interval(&self, time: f32) -> Option<usize> {
        let next = self.times.partition_point(|&key| key <= time);
        (1..self.times.len()).contains(&next).then(|| next - 1)
    }

    /// How far through an interval a time is, and the interval's length.
    fn share(&self, key: usize, time: f32) -> (f64, f64) {
        let [start, end, time] = [self.times[key], self.times[key + 1], time].map(f64::from);
        ((time - start) / (end - start), end - start)
    }

    /// An interval's coefficients of the share, its square and its cube.
    fn spline(&self, key: usize, first: usize) -> [DVec4; 3] {
        let (_, length) = self.share(key, self.times[key]);
        let rise = self.key(key + 1, first) - self.key(key, first);
        let leaving = self.rates(key, first)[1] * length;
        let arriving = self.rates(key + 1, first)[0] * length;
        [leaving, rise * 3.0 - leaving * 2.0 - arriving, leaving + arriving - rise * 2.0]
    }

    fn key(&self, key: usize, first: usize) -> DVec4 {
        self.numbers(key * self.values_of_a_key() + self.values_of_a_key() / 2, first)
    }

    /// Of arrival and of departure.
    fn rates(&self, key: usize, first: usize) -> [DVec4; 2] {
        match self.interpolation {
            Interpolation::Cubic => {
                [self.numbers(3 * key, first), self.numbers(3 * key + 2, first)]
            }
            _ => [DVec4::ZERO; 2],
        }
    }

    fn numbers(&self, value: usize, first: usize) -> DVec4 {
        let numbers = &self.values[value * self.width()..][first..self.width()];
        std::array::from_fn(|at| numbers.get(at).map_or(0.0, |&number| number.into())).into()
    }

    /// Quantised rotations are only nearly of unit length.
    fn unit(&self, value: DVec4) -> DVec4 {
        let is_cubic = self.interpolation == Interpolation::Cubic;
        if self.property == Property::Rotation && !is_cubic { value.normalize() } else { value }
    }

    fn values_of_a_key(&self) -> usize {
        if self.interpolation == Interpolation::Cubic { 3 } else { 1 }
    }
}

fn slerp(from: DVec4, to: DVec4, share: f64) -> DVec4 {
    let quat = |value: DVec4| phalanx_simd::Quat::from_array(value.as_vec4().to_array());
    quat(from).slerp(quat(to), share as f32).to_array().map(f64::from).into()
}
