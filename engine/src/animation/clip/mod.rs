//! Clips: tracks that are checked and baked, and places in their time.

mod curve;
mod root_motion;
mod track;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use phalanx_simd::Lanes;
pub use root_motion::RootMotion;
use rustc_hash::FxHashMap;
pub use track::{Interpolation, Property, Track};

use self::curve::{Cursor, Curve, Tracks, numbers, shared_times};
use self::root_motion::Extraction;
use super::error::{AnimationError, Result, has_length, require};
use super::skeleton::PosePack;
use super::{BonePose, Skeleton};

/// An animation of one skeleton. It never changes, and is cheap to clone.
///
/// Whatever no track moves stays in its rest pose.
#[derive(Clone)]
pub struct Clip {
    baked: Arc<Baked>,
    root: Option<Arc<Extraction>>,
}

struct Baked {
    name: String,
    skeleton: Skeleton,
    duration: f32,
    tracks: Vec<Track>,
    track_of: FxHashMap<(usize, Property), usize>,
    /// Each list of times, with the curves that have it. Most clips have one or two.
    timelines: Vec<(Vec<f32>, Vec<Curve>)>,
}

impl Clip {
    /// A clip that runs from time zero to the last key of any track.
    ///
    /// # Errors
    ///
    /// If a track's bone is out of range, its times are out of order, it has the wrong number of
    /// values or one that is not finite, or two tracks move the same thing.
    pub fn new(
        name: &str,
        skeleton: &Skeleton,
        tracks: impl IntoIterator<Item = Track>,
    ) -> Result<Self> {
        let mut tracks: Vec<Track> = tracks.into_iter().collect();
        let mut track_of = FxHashMap::default();
        for (index, track) in tracks.iter_mut().enumerate() {
            skeleton.check_bone(format_args!("the bone of track {index}"), track.bone)?;
            track.validate(index)?;
            if let Some(earlier) = track_of.insert((track.bone, track.property), index) {
                let what = format_args!("what track {index} moves");
                require(false, what, "its own", format_args!("the same as track {earlier}"))?;
            }
        }
        let duration =
            tracks.iter().flat_map(|track| track.times.last()).fold(0.0, |a, &b| b.max(a));
        let (timelines, skeleton) = (bake(skeleton, &tracks), skeleton.clone());
        let baked = Baked { name: name.into(), skeleton, duration, tracks, track_of, timelines };
        Ok(Self { baked: Arc::new(baked), root: None })
    }

    /// The same tracks on the bones of the same names in another skeleton, as for a clip that is
    /// kept in a file of its own. Bones that share a name are matched in order. Tracks of bones that
    /// it lacks are left out, as is root motion.
    ///
    /// # Errors
    ///
    /// If it has none of the bones.
    pub fn for_skeleton(&self, skeleton: &Skeleton) -> Result<Self> {
        let bones: FxHashMap<_, usize> = labels(skeleton).into_iter().zip(0..).collect();
        let own = labels(self.skeleton());
        let name = |track: &Track| own[track.bone].0;
        let moved = |track: &Track| {
            let bone = *bones.get(&own[track.bone]).filter(|_| !name(track).is_empty())?;
            Some(Track { bone, ..track.clone() })
        };
        let tracks: Vec<Track> = self.tracks().iter().filter_map(moved).collect();
        match self.tracks().first().filter(|_| tracks.is_empty()) {
            Some(track) => Err(AnimationError::Unknown { what: "bone", id: name(track).into() }),
            None => Self::new(self.name(), skeleton, tracks),
        }
    }

    /// It may be empty.
    pub fn name(&self) -> &str {
        &self.baked.name
    }

    /// The skeleton that it moves.
    pub fn skeleton(&self) -> &Skeleton {
        &self.baked.skeleton
    }

    /// In seconds.
    pub fn duration(&self) -> f32 {
        self.baked.duration
    }

    /// What it was made from.
    pub fn tracks(&self) -> &[Track] {
        &self.baked.tracks
    }

    /// A time in it. Before its start and after its end, it holds still.
    pub fn at(&self, seconds: f64) -> Playhead<'_> {
        let time =
            if seconds.is_finite() { seconds.clamp(0.0, self.duration().into()) } else { seconds };
        Playhead { clip: self, time: time as f32 }
    }

    /// A time in it as it repeats, in either direction.
    pub fn looped(&self, seconds: f64) -> Playhead<'_> {
        Playhead { clip: self, time: self.cycle(seconds).1 }
    }

    /// How many times it has played through, and the time in the next.
    fn cycle(&self, seconds: f64) -> (f64, f32) {
        let duration = f64::from(self.duration()).max(f64::MIN_POSITIVE);
        let within = seconds.rem_euclid(duration);
        (((seconds - within) / duration).round(), within as f32)
    }

    fn track(&self, bone: usize, property: Property) -> Option<&Track> {
        self.baked.track_of.get(&(bone, property)).map(|&track| &self.tracks()[track])
    }

    /// One bone as its tracks have it, with any root motion still in it.
    fn bone_pose(&self, bone: usize, time: f32) -> BonePose {
        let mut values = self.skeleton().bones()[bone].rest.to_array();
        for property in [Property::Translation, Property::Rotation, Property::Scale] {
            if let Some(track) = self.track(bone, property) {
                let value = track.value(time, 0).as_vec4().to_array();
                values[numbers(property)].copy_from_slice(&value[..track.width()]);
            }
        }
        let pose = BonePose::from_array(values);
        BonePose { rotation: pose.transform().rotation.normalize().into(), ..pose }
    }
}

impl fmt::Debug for Clip {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Clip {:?} of {} s", self.name(), self.duration())
    }
}

/// Each bone's name, and how many bones up to it have that name.
fn labels(skeleton: &Skeleton) -> Vec<(&str, usize)> {
    let mut counts = FxHashMap::<&str, usize>::default();
    let names = skeleton.bones().iter().map(|bone| bone.name.as_str());
    names
        .map(|name| (name, *counts.entry(name).and_modify(|count| *count += 1).or_insert(1)))
        .collect()
}

fn bake(skeleton: &Skeleton, tracks: &[Track]) -> Vec<(Vec<f32>, Vec<Curve>)> {
    let mut packs = BTreeMap::<_, Tracks>::new();
    for track in tracks.iter().filter(|track| track.property != Property::MorphWeights) {
        let (pack, lane) = skeleton.seat(track.bone);
        packs.entry((pack, track.property)).or_default()[lane] = Some(track);
    }
    let mut timelines = BTreeMap::<Vec<u32>, Vec<Curve>>::new();
    for (target, tracks) in packs {
        let times = shared_times(&tracks);
        let curve = Curve::bake(target, &tracks, &times, &skeleton.rest_packs()[target.0]);
        timelines.entry(times.into_iter().map(f32::to_bits).collect()).or_default().push(curve);
    }
    let as_times = |bits: Vec<u32>| bits.into_iter().map(f32::from_bits).collect();
    timelines.into_iter().map(|(bits, curves)| (as_times(bits), curves)).collect()
}

/// A time in a clip, from [`Clip::at`] or [`Clip::looped`].
#[derive(Clone, Copy, Debug)]
pub struct Playhead<'a> {
    clip: &'a Clip,
    time: f32,
}

impl<'a> Playhead<'a> {
    /// Its clip.
    pub fn clip(self) -> &'a Clip {
        self.clip
    }

    /// In seconds, from zero to the clip's duration.
    pub fn time(self) -> f32 {
        self.time
    }

    /// Writes the weights of the morph targets of a bone's meshes, if the clip moves them, and says
    /// whether it does.
    ///
    /// # Errors
    ///
    /// If the time is not finite, or the clip has another number of weights.
    pub fn morph_weights(self, bone: usize, weights: &mut [f32]) -> Result<bool> {
        self.check(self.clip.skeleton())?;
        self.clip.skeleton().check_bone("the bone", bone)?;
        let Some(track) = self.clip.track(bone, Property::MorphWeights) else { return Ok(false) };
        has_length("the morph weights", weights.len(), track.width())?;
        for (first, weights) in (0..).step_by(4).zip(weights.chunks_mut(4)) {
            let values = track.value(self.time, first).as_vec4().to_array();
            weights.copy_from_slice(&values[..weights.len()]);
        }
        Ok(true)
    }

    pub(super) fn check(self, skeleton: &Skeleton) -> Result<()> {
        skeleton.check_fit("clip", self.clip.skeleton())?;
        require(self.time.is_finite(), "the time in a clip", "finite", self.time)
    }

    /// Writes one character's pose.
    #[inline(always)]
    pub(super) fn sample<L: Lanes>(self, pose: &mut [PosePack]) {
        pose.copy_from_slice(self.clip.skeleton().rest_packs());
        for (times, curves) in &self.clip.baked.timelines {
            let cursor = Cursor::seek(times, self.time);
            for curve in curves {
                curve.sample::<L>(cursor, pose);
            }
        }
        if let Some(root) = &self.clip.root {
            root.hold_in_place(self.clip.skeleton(), pose);
        }
    }
}
