//! Numbers that may change from frame to frame, and cost nothing until they do.

use std::ops::Range;

use phalanx::animation::BonePose;
use phalanx::glam::{Quat, Vec3};

/// In a file, for the JSON that says what a track moves.
const CHANNEL_BYTES: usize = 300;

/// A key for each frame from the last one before a change. The first and last keys hold beyond them.
pub struct Track {
    /// How many numbers a key has. It may be zero.
    width: usize,
    /// The first key's frame, once there are others.
    start: usize,
    values: Vec<f32>,
}

impl Track {
    pub fn new(key: &[f32]) -> Self {
        Self { width: key.len(), start: 0, values: key.to_vec() }
    }

    /// How many bytes [`add`](Self::add) would add to the file.
    pub fn growth(&self, frame: usize, key: &[f32]) -> usize {
        match self.frames() {
            Some(frames) => (frame + 1 - frames.end) * size_of_val(key),
            None if key == self.values => 0,
            None => CHANNEL_BYTES + 2 * size_of_val(key),
        }
    }

    /// Frames that were missed repeat the key before them.
    pub fn add(&mut self, frame: usize, key: &[f32]) {
        match self.frames() {
            Some(frames) => (frames.end..frame)
                .for_each(|_| self.values.extend_from_within(self.values.len() - self.width..)),
            None if key == self.values => return,
            None => self.start = frame - 1,
        }
        self.values.extend(key);
    }

    /// Those that have keys, or `None` if it has never changed.
    pub fn frames(&self) -> Option<Range<usize>> {
        let has_changed = self.values.len() > self.width;
        has_changed.then(|| self.start..self.start + self.values.len() / self.width)
    }

    /// Key after key.
    pub fn values(&self) -> &[f32] {
        &self.values
    }

    pub fn at(&self, frame: usize) -> &[f32] {
        let first = frame.saturating_sub(self.start).saturating_mul(self.width);
        &self.values[first.min(self.values.len() - self.width)..][..self.width]
    }
}

/// The three tracks of a pose.
pub struct Motion {
    pub translation: Track,
    pub rotation: Track,
    pub scale: Track,
}

impl Motion {
    pub fn new(pose: &BonePose) -> Self {
        Self {
            translation: Track::new(pose.translation.as_ref()),
            rotation: Track::new(pose.rotation.as_ref()),
            scale: Track::new(pose.scale.as_ref()),
        }
    }

    pub fn growth(&self, frame: usize, pose: &BonePose) -> usize {
        self.translation.growth(frame, pose.translation.as_ref())
            + self.rotation.growth(frame, self.nearer(frame, pose.rotation).as_ref())
            + self.scale.growth(frame, pose.scale.as_ref())
    }

    pub fn add(&mut self, frame: usize, pose: &BonePose) {
        self.translation.add(frame, pose.translation.as_ref());
        self.rotation.add(frame, self.nearer(frame, pose.rotation).as_ref());
        self.scale.add(frame, pose.scale.as_ref());
    }

    pub fn first(&self) -> BonePose {
        BonePose::new(
            Vec3::from_slice(self.translation.at(0)),
            Quat::from_slice(self.rotation.at(0)),
            Vec3::from_slice(self.scale.at(0)),
        )
    }

    /// Of a rotation's two quaternions, the one in the last key's hemisphere. A player that blends
    /// them number by number would otherwise go the long way round.
    fn nearer(&self, frame: usize, rotation: Quat) -> Quat {
        let is_opposed = rotation.dot(Quat::from_slice(self.rotation.at(frame))) < 0.0;
        if is_opposed { -rotation } else { rotation }
    }
}
