//! `phalanx skin`: a glTF character's vertices in one pose.

use std::iter;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use phalanx::animation::{Character, Clip, Surface};

use super::{load_character, some_of};
use crate::output::Destination;

#[derive(Args)]
pub struct Skin {
    /// The .gltf or .glb file
    #[arg(value_name = "FILE")]
    path: PathBuf,
    /// The clip's index, from 0, or its name [default: the rest pose]
    #[arg(long, value_name = "INDEX", allow_negative_numbers = true)]
    clip: Option<String>,
    /// The time in the clip, which holds still before its start and after its end
    #[arg(long, value_name = "SECONDS", default_value_t = 0.0, value_parser = seconds)]
    #[arg(requires = "clip", allow_hyphen_values = true)]
    time: f64,
    /// Repeat the clip, so that the time wraps round
    #[arg(long = "loop", requires = "clip")]
    repeats: bool,
    /// The .npz file to write, with positions (V, 3) and normals (V, 3)
    #[arg(long, value_name = "OUT")]
    output: PathBuf,
}

impl Skin {
    pub fn execute(&self) -> Result<()> {
        let character = load_character(&self.path)?;
        let Surface { positions, normals, .. } =
            self.surface(&character).with_context(|| self.path.display().to_string())?;
        Destination::new(&self.output)?.write(|archive| {
            [("positions", positions), ("normals", normals)].iter().try_for_each(|(name, rows)| {
                archive.add(name, &[rows.len(), 3], iter::once(bytemuck::cast_slice(rows)))
            })
        })
    }

    fn surface(&self, character: &Character) -> Result<Surface> {
        ensure!(
            character.parts().iter().any(|part| part.is_skinned),
            "has no skinned primitive: no node has both a skin and a mesh with joints"
        );
        let clip = self.clip.as_ref().map(|wanted| find_clip(character, wanted)).transpose()?;
        let playhead =
            clip.map(|clip| if self.repeats { clip.looped(self.time) } else { clip.at(self.time) });
        let surface = character.surface(playhead)?;
        let mut vertices = surface.positions.iter().zip(&surface.normals);
        match vertices.position(|(position, normal)| !position.is_finite() || !normal.is_finite()) {
            Some(vertex) => bail!("in this pose, vertex {vertex} is not finite as an f32"),
            None => Ok(surface),
        }
    }
}

/// A whole number is always an index, so that a script can count through any file's clips.
pub(super) fn find_clip<'a>(character: &'a Character, wanted: &str) -> Result<&'a Clip> {
    let clips = character.clips();
    let (found, wanted) = match wanted.parse::<usize>() {
        Ok(index) => (clips.get(index), index.to_string()),
        Err(_) => (character.clip_named(wanted).ok(), format!("{wanted:?}")),
    };
    found.with_context(|| {
        let labels = clips.iter().enumerate().map(|(index, clip)| match clip.name() {
            "" => index.to_string(),
            name => format!("{index} {name:?}"),
        });
        match clips.len() {
            0 => {
                format!("has no clip {wanted}: it has 0 clips; without --clip it is posed at rest")
            }
            1 => format!("has no clip {wanted}: it has 1 clip: {}", some_of(labels)),
            count => format!("has no clip {wanted}: it has {count} clips: {}", some_of(labels)),
        }
    })
}

fn seconds(text: &str) -> Result<f64> {
    let time = text.parse().ok().filter(|time: &f64| time.is_finite());
    time.context("must be a finite number of seconds, such as 0.25")
}
