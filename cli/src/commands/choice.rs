//! The arguments by which `view` and `render` are told what to show.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, value_parser};
use phalanx::{KeyframeId, Model};
use phalanx_render::{Camera, Subject};
use phalanx_scenes::Recipe;
use phalanx_stage::Stage;

use super::skin::find_clip;
use super::{load_character, load_model, some_of};
use crate::format::Format;
use crate::subjects::{Performer, Robots, Running};

/// What to look at, and from where.
#[derive(Args)]
pub struct Choice {
    /// An MJCF file, the name of a built-in scene, or a glTF file
    #[arg(value_name = "MODEL|SCENE|GLTF")]
    subject: PathBuf,
    /// How many copies of a model to show, in a grid [default: 1]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=4096))]
    worlds: Option<u32>,
    /// The keyframe that a model starts from, by its name or its index
    #[arg(long, value_name = "NAME")]
    keyframe: Option<String>,
    /// Drive a model by the random controls that `run` gives it with this seed
    #[arg(long, value_name = "K")]
    seed: Option<u64>,
    /// The clip that a character plays, by its index or its name [default: the first]
    #[arg(long, value_name = "INDEX")]
    clip: Option<String>,
    /// The groups of a model's geoms, sites and tendons to draw, separated by commas
    #[arg(long, value_name = "A,B", value_delimiter = ',', default_value = "0,1,2")]
    #[arg(value_parser = value_parser!(i32).range(0..=5))]
    groups: Vec<i32>,
    /// Where the camera is around the subject, anticlockwise from x
    #[arg(long, value_name = "DEGREES", value_parser = within(-360.0, 360.0), allow_negative_numbers = true)]
    #[arg(default_value_t = Camera::default().azimuth.to_degrees().round().into())]
    azimuth: f64,
    /// How far the camera is above the subject's level
    #[arg(long, value_name = "DEGREES", value_parser = within(-90.0, 90.0), allow_negative_numbers = true)]
    #[arg(default_value_t = Camera::default().elevation.to_degrees().round().into())]
    elevation: f64,
}

impl Choice {
    /// The subject, and after how many seconds it repeats, if it does.
    pub fn load(&self) -> Result<(Box<dyn Subject>, Option<f64>)> {
        let path = &self.subject;
        let recipe = path.to_str().and_then(Recipe::named).filter(|_| !path.is_file());
        let is_character = recipe.is_none() && Format::of(path) == Some(Format::Gltf);
        let has_model_flags =
            self.worlds.is_some() || self.keyframe.is_some() || self.seed.is_some();
        let is_model = recipe.is_none() && !is_character;
        ensure!(
            is_model || !has_model_flags,
            "--worlds, --keyframe and --seed apply only to an MJCF model"
        );
        ensure!(is_character || self.clip.is_none(), "--clip applies only to a glTF file");

        if let Some(recipe) = recipe {
            Ok((Box::new(Running::new(recipe)?), None))
        } else if is_character {
            let character = load_character(path)?;
            let clip = self.clip.as_ref().map(|wanted| find_clip(&character, wanted)).transpose();
            let clip = clip.with_context(|| path.display().to_string())?;
            let index = clip
                .and_then(|clip| character.clips().iter().position(|one| std::ptr::eq(one, clip)))
                .unwrap_or(0);
            let period = character.clips().get(index).map(|clip| clip.duration().into());
            Ok((Box::new(Performer::new(path, character, index)?), period))
        } else if path.extension().is_none() && !path.exists() {
            let scenes = Vec::from_iter(Recipe::ALL.iter().map(|recipe| recipe.name)).join(", ");
            bail!("{} is neither a file nor a scene; the scenes are {scenes}", path.display())
        } else {
            let model = load_model(path)?;
            let keyframe =
                self.keyframe.as_ref().map(|name| find_keyframe(&model, name)).transpose();
            let keyframe = keyframe.with_context(|| path.display().to_string())?;
            Ok((
                Box::new(Robots::new(
                    &model,
                    self.worlds.unwrap_or(1) as usize,
                    keyframe,
                    self.seed,
                )?),
                None,
            ))
        }
    }

    pub fn stage(&self) -> Stage {
        let mut stage = Stage::new();
        (0..=5).for_each(|group| stage.set_group(group, self.groups.contains(&group)));
        stage
    }

    pub fn camera(&self) -> Camera {
        let mut camera = Camera::default();
        camera.azimuth = self.azimuth.to_radians() as f32;
        camera.elevation = self.elevation.to_radians() as f32;
        camera
    }
}

fn find_keyframe(model: &Model, wanted: &str) -> Result<KeyframeId> {
    let found =
        model.keyframe_id(wanted).or_else(|| model.keyframe_ids().nth(wanted.parse().ok()?));
    found.with_context(|| {
        let label = |id: KeyframeId| {
            model[id].name.as_ref().map_or(id.index().to_string(), |name| format!("{name:?}"))
        };
        let known = some_of(model.keyframe_ids().map(label));
        format!(
            "has no keyframe {wanted:?}: it has {}",
            if known.is_empty() { "none" } else { &known }
        )
    })
}

/// Parses a number in a range.
pub fn within(least: f64, most: f64) -> impl Fn(&str) -> Result<f64> + Clone {
    move |text| {
        let number = text.parse().ok().filter(|number| (least..=most).contains(number));
        number.with_context(|| format!("must be a number from {least} to {most}"))
    }
}
