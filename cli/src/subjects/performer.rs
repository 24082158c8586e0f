//! A glTF character that plays its clips.

use std::path::Path;
use std::sync::Arc;

use phalanx::Pose;
use phalanx::animation::{AnimationError, Character, Y_UP};
use phalanx::glam::{Quat, Vec3};
use phalanx_render::{Overlays, Subject};
use phalanx_stage::{Figure, Floor, Origin, Stage};

use super::Outcome;

const TIMESTEP: f64 = 1.0 / 120.0;

pub struct Performer {
    name: String,
    character: Arc<Character>,
    clip: usize,
    steps: u64,
    floor: Option<Floor>,
}

impl Performer {
    pub fn new(path: &Path, character: Character, clip: usize) -> Result<Self, AnimationError> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let mut performer =
            Self { name, character: Arc::new(character), clip, steps: 0, floor: None };
        performer.lay_floor()?;
        Ok(performer)
    }

    /// Under the lowest that the clip goes, with tiles to suit its size: files come in many units.
    fn lay_floor(&mut self) -> Result<(), AnimationError> {
        const SAMPLES: u32 = 24;

        let duration = self.character.clips().get(self.clip).map_or(0.0, |clip| clip.duration());
        let mut stage = Stage::new();
        for sample in 0..SAMPLES {
            stage.figures.push(self.figure(f64::from(duration * sample as f32 / SAMPLES as f32))?);
        }
        self.floor = stage.bounds().map(|bounds| {
            let size = (bounds.max - bounds.min).max_element();
            let mut floor = Floor::checkered(Pose::new(
                Vec3::Z * (bounds.min.z - size / 1000.0),
                Quat::IDENTITY,
            ));
            floor.tile *= (size / 4.0).max(f32::MIN_POSITIVE);
            floor
        });
        Ok(())
    }

    fn figure(&self, time: f64) -> Result<Figure, AnimationError> {
        let (origin, character, upright) =
            (Origin::Other(0), &self.character, Pose::new(Vec3::ZERO, Y_UP));
        match character.clips().get(self.clip) {
            Some(clip) => Figure::playing(origin, character, upright, clip.looped(time)),
            None => Figure::new(origin, character, upright, character.skeleton().rest_pose()),
        }
    }
}

impl Subject for Performer {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn timestep(&self) -> f64 {
        TIMESTEP
    }

    fn step(&mut self) -> Outcome {
        self.steps += 1;
        Ok(())
    }

    fn reset(&mut self) -> Outcome {
        self.steps = 0;
        Ok(())
    }

    fn show(&self, stage: &mut Stage, overlays: Overlays) -> Outcome {
        stage.figures.push(self.figure(self.steps as f64 * TIMESTEP)?);
        stage.floors.extend(self.floor.clone());
        if overlays.joints {
            stage.mark_bones(overlays.size);
        }
        Ok(())
    }

    fn press(&mut self, key: char) -> Outcome {
        if key == 'n' {
            (self.clip, self.steps) = ((self.clip + 1) % self.character.clips().len().max(1), 0);
            self.lay_floor()?;
        }
        Ok(())
    }

    fn warning(&self) -> Option<String> {
        let unseen =
            self.character.parts().iter().filter(|part| part.mesh.mesh().triangles.is_empty());
        Some(unseen.count())
            .filter(|&count| count > 0)
            .map(|count| format!("{count} primitives are points or lines, which are not drawn"))
    }

    fn status(&self) -> String {
        let clip = self.character.clips().get(self.clip);
        clip.map_or_else(String::new, |clip| format!("clip {} {} (N)", self.clip, clip.name()))
    }
}
