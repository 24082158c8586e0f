//! Frames of bones in the model's frame, as an ordinary clip of a skeleton with no hierarchy.

use crate::animation::error::{Result, require};
use crate::animation::{Bone, BoneMatrix, BonePose, Clip, Poses, Skeleton, Track};

/// What follows a clip's last frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Playback {
    /// Nothing: it is held, as the first is before time zero.
    Clamped,
    /// The first, one frame's time later, with a blend between them like that of any two frames. So
    /// 30 frames at 30 a second repeat each second.
    Looped,
}

/// `poses` has each frame's bones in turn, and at least one frame.
pub(super) fn flat_clip(
    poses: &[BonePose],
    bone_count: usize,
    frame_rate: f32,
    playback: Playback,
) -> Result<Clip> {
    let is_sound = (1e-3..=1e5).contains(&frame_rate);
    require(is_sound, "the frame rate", "from 0.001 to 100000", frame_rate)?;
    let frames = poses.len() / bone_count;
    let keys = frames + usize::from(playback == Playback::Looped);
    let times: Vec<f32> = (0..keys).map(|key| key as f32 / frame_rate).collect();

    let tracks = (0..bone_count).flat_map(|bone| {
        let own = || (0..keys).map(|key| poses[key % frames * bone_count + bone]);
        [
            Track::translation(bone, &times, &Vec::from_iter(own().map(|pose| pose.translation))),
            Track::rotation(bone, &times, &Vec::from_iter(own().map(|pose| pose.rotation))),
            Track::scale(bone, &times, &Vec::from_iter(own().map(|pose| pose.scale))),
        ]
    });
    // With the same rest pose in all of them, clips of as many bones can be blended.
    let skeleton = Skeleton::new(vec![Bone::new("", None, BonePose::IDENTITY); bone_count])?;
    Clip::new("", &skeleton, tracks)
}

/// A clip, with what it takes to sample it in either way.
pub(super) struct Player {
    /// Made for [`Playback::Looped`]. Up to its last key but one, it is the clamped clip too.
    clip: Clip,
    pose: Poses,
    matrices: Vec<BoneMatrix>,
}

impl Player {
    pub fn new(clip: Clip) -> Result<Self> {
        let matrices = vec![BoneMatrix::IDENTITY; clip.skeleton().bones().len()];
        Ok(Self { pose: Poses::new(clip.skeleton(), 1)?, clip, matrices })
    }

    pub fn clip(&self) -> &Clip {
        &self.clip
    }

    /// Those of the frames, without the key that closes the loop.
    pub fn times(&self) -> &[f32] {
        let times = &self.clip.tracks()[0].times;
        &times[..times.len() - 1]
    }

    pub fn sample(&mut self, seconds: f64, playback: Playback) -> Result<&[BoneMatrix]> {
        require(seconds.is_finite(), "the time in a clip", "finite", seconds)?;
        let last_frame = self.times()[self.times().len() - 1];
        let playhead = match playback {
            Playback::Clamped => self.clip.at(seconds.min(last_frame.into())),
            Playback::Looped => self.clip.looped(seconds),
        };
        self.pose.sample(&[playhead])?;
        self.pose.model_matrices(&mut self.matrices)?;
        Ok(&self.matrices)
    }
}
