//! Recording a stage, frame after frame, as an animated glTF file.
//!
//! Each thing on a stage is a [`Subject`](subject::Subject), and all that is kept of one is its [`Take`].
//! Nothing but `gltf` knows the file's format.

mod error;
mod flipbook;
mod gltf;
mod size;
mod subject;
mod take;
mod track;

use std::fmt;
use std::io::Write;

use phalanx::Aabb;
use rustc_hash::FxHashMap;

pub use self::error::RecordError;
use self::size::{Assets, MOST_BYTES};
use self::subject::{Glimpse, Identity};
use self::take::Take;
use crate::{Role, Stage};

/// Something whose look changes is compared with this many of its latest takes.
const TAKES_RECALLED: usize = 8;

/// The frames of a run, which can be written as one animated `.glb` file.
///
/// Things are followed from frame to frame by their [`Origin`](crate::Origin). Markers are left out.
///
/// ```
/// use phalanx::{Batch, Model};
/// use phalanx_stage::{Recording, Stage};
///
/// let xml = r#"<mujoco><worldbody><body><freejoint/><geom size="1"/></body></worldbody></mujoco>"#;
/// let mut batch = Batch::new(&Model::from_xml(xml)?, 4)?;
/// let (mut stage, mut recording) = (Stage::new(), Recording::new());
/// for frame in 0..50 {
///     stage.clear();
///     stage.add_batch(&batch, 4);
///     recording.capture(0.02 * f64::from(frame), &stage)?;
///     batch.step(10);
/// }
/// let mut file = Vec::new();
/// recording.write_glb(&mut file)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Default)]
pub struct Recording {
    times: Vec<f32>,
    /// In the order that they began.
    takes: Vec<Take>,
    /// Each thing's takes. The number tells apart things that have the same identity in one frame.
    histories: FxHashMap<(Identity, usize), Vec<usize>>,
    /// Around all that has been seen but floors.
    bounds: Option<Aabb>,
    /// Those that `bytes` includes.
    assets: Assets,
    /// About how large the file would be, and so how much memory is held.
    bytes: u64,
}

/// What a frame has of one thing, and which take that continues.
struct Entry<'a> {
    key: (Identity, usize),
    glimpse: Glimpse<'a>,
    take: Option<usize>,
}

impl Recording {
    /// One with no frames.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds what is on a stage as the frame at a time.
    ///
    /// # Errors
    ///
    /// If the time, as an `f32`, is negative, not finite or not later than the last frame's, or if the
    /// file would pass 4 GiB. The recording is then as it was.
    pub fn capture(&mut self, seconds: f64, stage: &Stage) -> Result<(), RecordError> {
        let time = self.checked_time(seconds)?;
        let entries = self.entries(stage);
        let (bytes, assets) = self.size_with(&entries);
        if bytes > MOST_BYTES {
            return Err(RecordError::TooLarge { seconds });
        }
        entries.into_iter().for_each(|entry| self.keep(entry));
        self.times.push(time);
        self.bounds = self.bounds.into_iter().chain(reach(stage)).reduce(|a, b| a.union(&b));
        self.assets.extend(assets);
        self.bytes = bytes;
        Ok(())
    }

    /// Writes the frames so far as binary glTF 2.0. It does its own buffering.
    ///
    /// # Errors
    ///
    /// If `out` fails, or the file would pass 4 GiB. In the second case nothing has been written.
    pub fn write_glb(&self, out: impl Write) -> Result<(), RecordError> {
        gltf::write(&self.takes, &self.times, self.bounds, out)
    }

    fn checked_time(&self, seconds: f64) -> Result<f32, RecordError> {
        let (time, previous) = (seconds as f32, self.times.last().copied());
        let is_sound = time.is_finite() && time >= 0.0 && previous.is_none_or(|last| time > last);
        if is_sound { Ok(time) } else { Err(RecordError::Time { seconds, previous }) }
    }

    fn entries<'a>(&self, stage: &'a Stage) -> Vec<Entry<'a>> {
        let mut counts = FxHashMap::<Identity, usize>::default();
        let entries = subject::all_on(stage).filter_map(|subject| {
            let count = counts.entry(subject.identity()).or_default();
            let key = (subject.identity(), std::mem::replace(count, *count + 1));
            let glimpse = subject.glimpse()?;
            let history = self.histories.get(&key).into_iter().flatten().copied();
            let goes_on = |&take: &usize| self.takes[take].can_add(self.times.len(), &glimpse);
            let take = history.rev().take(TAKES_RECALLED).find(goes_on);
            Some(Entry { key, glimpse, take })
        });
        entries.collect()
    }

    /// What `bytes` would be after a frame, and the assets that are new in it.
    fn size_with(&self, entries: &[Entry]) -> (u64, Assets) {
        let (frame, mut fresh) = (self.times.len(), Assets::default());
        let growths = entries.iter().map(|Entry { glimpse, take, .. }| match *take {
            Some(take) => self.takes[take].growth(frame, glimpse),
            None => size::of_new_take(glimpse, &self.assets, &mut fresh) as i64,
        });
        let growth = growths.fold(size_of::<f32>() as i64, i64::saturating_add);
        (self.bytes.saturating_add_signed(growth), fresh)
    }

    fn keep(&mut self, Entry { key, glimpse, take }: Entry) {
        let frame = self.times.len();
        match take {
            Some(take) => self.takes[take].add(frame, glimpse),
            None => {
                self.histories.entry(key).or_default().push(self.takes.len());
                self.takes.push(Take::new(frame, glimpse));
            }
        }
    }
}

/// Boxes around all that should have a floor under it.
fn reach(stage: &Stage) -> impl Iterator<Item = Aabb> {
    stage.boxes(Role::Backdrop).chain(stage.bounds())
}

impl fmt::Debug for Recording {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Recording of {} things in {} frames", self.takes.len(), self.times.len())
    }
}

#[cfg(test)]
mod tests {
    use phalanx::glam::Vec3;
    use phalanx::{Pose, Shape};

    use super::*;
    use crate::{Origin, Particles, Prop};

    fn stage_at(frame: u32) -> Stage {
        let (mut stage, place) = (Stage::new(), Vec3::X * frame as f32);
        let ball = stage.piece(&Shape::sphere(1.0), Default::default()).unwrap();
        let pose = Pose { position: place, ..Pose::IDENTITY };
        stage.props.push(Prop::new(Origin::Other(0), pose, [ball]));
        let drops = Particles::new(Origin::Other(1), vec![place; 50], 0.1, Default::default());
        stage.particles.push(drops);
        stage
    }

    fn file_of(recording: &Recording) -> Vec<u8> {
        let mut file = Vec::new();
        recording.write_glb(&mut file).unwrap();
        file
    }

    #[test]
    fn the_size_that_is_reckoned_is_a_little_over_the_files() {
        let mut recording = Recording::new();
        for frame in 0..300 {
            recording.capture(frame.into(), &stage_at(frame)).unwrap();
        }
        let ratio = recording.bytes as f64 / file_of(&recording).len() as f64;
        assert!((1.0..1.3).contains(&ratio), "{ratio}");
    }

    #[test]
    fn a_frame_that_would_pass_the_limit_is_refused_and_changes_nothing() {
        let mut recording = Recording::new();
        recording.capture(0.0, &stage_at(0)).unwrap();
        let before = file_of(&recording);
        recording.bytes = MOST_BYTES - 100;
        let message = recording.capture(1.0, &stage_at(1)).unwrap_err().to_string();
        assert!(message.contains("4 GiB") && message.contains("fewer frames"), "{message}");
        assert!(file_of(&recording) == before);
    }
}
