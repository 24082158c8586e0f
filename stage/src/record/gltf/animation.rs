//! The file's one animation: nodes that move, and nodes that come and go.

use std::ops::Range;

use phalanx::glam::Vec3;
use rustc_hash::FxHashMap;
use serde_json::json;

use super::Writer;
use super::buffer::{Buffer, Element};
use super::document::{Document, List};
use crate::record::take::Take;
use crate::record::track::{Motion, Track};

#[derive(Clone, Copy)]
pub enum Property {
    Translation,
    Rotation,
    Scale,
    Weights,
}

impl Property {
    fn path(self) -> &'static str {
        match self {
            Self::Translation => "translation",
            Self::Rotation => "rotation",
            Self::Scale => "scale",
            Self::Weights => "weights",
        }
    }

    fn element(self) -> Element {
        match self {
            Self::Translation | Self::Scale => Element::VEC3,
            Self::Rotation => Element::VEC4,
            Self::Weights => Element::FLOAT,
        }
    }
}

/// The accessors of a channel's times and values.
#[derive(Clone, Copy)]
pub struct Keys {
    pub times: usize,
    pub values: usize,
    /// Whether each holds until the next, or else is blended into it.
    pub is_stepped: bool,
}

pub struct Animation<'a> {
    /// Each frame's.
    times: &'a [f32],
    /// The accessors of the times of runs of frames.
    runs: FxHashMap<Range<usize>, usize>,
    samplers: List,
    channels: List,
}

impl<'a> Animation<'a> {
    pub fn new(times: &'a [f32]) -> Self {
        let (samplers, channels) = Default::default();
        Self { times, runs: FxHashMap::default(), samplers, channels }
    }

    pub fn add_channel(&mut self, node: usize, property: Property, keys: Keys) {
        let interpolation = if keys.is_stepped { "STEP" } else { "LINEAR" };
        let sampler =
            json!({"input": keys.times, "output": keys.values, "interpolation": interpolation});
        let sampler = self.samplers.push(sampler);
        let target = json!({"node": node, "path": property.path()});
        self.channels.push(json!({"sampler": sampler, "target": target}));
    }

    /// An accessor of the times of some frames, which are in order and distinct.
    pub fn times_of(&mut self, frames: &[usize], buffer: &mut Buffer) -> usize {
        let run = frames[0]..frames[frames.len() - 1] + 1;
        if run.len() == frames.len() {
            return self.times_in(run, buffer);
        }
        buffer.times(&Vec::from_iter(frames.iter().map(|&frame| self.times[frame])))
    }

    fn times_in(&mut self, run: Range<usize>, buffer: &mut Buffer) -> usize {
        *self.runs.entry(run.clone()).or_insert_with(|| buffer.times(&self.times[run]))
    }

    pub fn describe(&self, document: &mut Document) {
        let Self { samplers, channels, .. } = self;
        if !channels.is_empty() {
            let all =
                format_args!(r#"[{{"name":"run","samplers":{samplers},"channels":{channels}}}]"#);
            document.set("animations", all);
        }
    }
}

impl<'a> Writer<'a> {
    /// Adds the node that carries a take, and shrinks to nothing in the frames that it is not in.
    pub(super) fn add_carrier(&mut self, parent: usize, name: &str, take: &'a Take) -> usize {
        let (motion, frames) = (&take.motions[0], self.animation.times.len());
        if take.shown[0] == (0..frames) {
            return self.add_moving(parent, name, motion);
        }
        let node = self.nodes.add(Some(parent), name, motion.first());
        self.play(node, Property::Translation, &motion.translation);
        self.play(node, Property::Rotation, &motion.rotation);
        self.play_presence(node, take);
        node
    }

    pub(super) fn add_moving(&mut self, parent: usize, name: &str, motion: &'a Motion) -> usize {
        let node = self.nodes.add(Some(parent), name, motion.first());
        self.play(node, Property::Translation, &motion.translation);
        self.play(node, Property::Rotation, &motion.rotation);
        self.play(node, Property::Scale, &motion.scale);
        node
    }

    /// A track that never changes gets no channel.
    pub(super) fn play(&mut self, node: usize, property: Property, track: &'a Track) {
        let Some(frames) = track.frames() else { return };
        let times = self.animation.times_in(frames, &mut self.buffer);
        let values = self.buffer.numbers(property.element(), track.values().into());
        self.animation.add_channel(node, property, Keys { times, values, is_stepped: false });
    }

    /// The scale is stepped, so a thing is never seen on its way from where it vanished to where it
    /// comes back.
    fn play_presence(&mut self, node: usize, take: &Take) {
        let (scale, last) = (&take.motions[0].scale, self.animation.times.len() - 1);
        let changes = take.shown.iter().flat_map(|run| [run.start, run.end.min(last)]);
        let mut frames =
            Vec::from_iter(changes.chain(scale.frames().unwrap_or(0..0)).chain([0, last]));
        frames.sort_unstable();
        frames.dedup();
        let scale_in = |&frame: &usize| match take.is_shown_in(frame) {
            true => Vec3::from_slice(scale.at(frame)),
            false => Vec3::ZERO,
        };
        self.nodes[node].pose.scale = scale_in(&0);
        let scales = Vec::from_iter(frames.iter().flat_map(|frame| scale_in(frame).to_array()));
        let times = self.animation.times_of(&frames, &mut self.buffer);
        let values = self.buffer.numbers(Element::VEC3, scales.into());
        self.animation.add_channel(node, Property::Scale, Keys { times, values, is_stepped: true });
    }
}
