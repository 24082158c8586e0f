//! `phalanx render`: a picture or a film, with no display.

use std::io::{BufWriter, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::Args;
use phalanx::glam::Vec3;
use phalanx::{Aabb, Texture};
use phalanx_render::{Camera, Overlays, Renderer, Subject};
use phalanx_stage::Stage;

use super::choice::{Choice, within};
use super::progress_bar;
use crate::animated_gif::AnimatedGif;
use crate::console;
use crate::output::Destination;

/// A GIF's colours are learnt from about this many small pictures, spread over its length.
const PALETTE_SAMPLES: usize = 12;

#[derive(Args)]
pub struct Render {
    #[command(flatten)]
    choice: Choice,
    /// The .png or .gif file to write
    #[arg(long, value_name = "OUT")]
    output: PathBuf,
    /// When the picture is taken, or the GIF starts
    #[arg(long, value_name = "SECONDS", default_value_t = 0.0, value_parser = within(0.0, 86_400.0))]
    #[arg(allow_negative_numbers = true)]
    time: f64,
    /// How long the GIF lasts [default: 3, or a character's clip once]
    #[arg(long, value_name = "S", value_parser = within(0.0, 600.0), allow_negative_numbers = true)]
    seconds: Option<f64>,
    /// The GIF's frames in a second [default: 20]
    #[arg(long, value_name = "F", value_parser = within(1.0, 50.0), allow_negative_numbers = true)]
    fps: Option<f64>,
    /// The width and the height, in pixels
    #[arg(long, value_name = "WxH", default_value = "800x600", value_parser = parse_size)]
    size: [u32; 2],
    /// How many times nearer the camera is than where it sees everything
    #[arg(long, value_name = "Z", default_value_t = 1.0, value_parser = within(0.01, 100.0))]
    #[arg(allow_negative_numbers = true)]
    zoom: f64,
    /// Mark the contacts
    #[arg(long)]
    contacts: bool,
    /// Mark the joints, or a character's bones
    #[arg(long)]
    joints: bool,
}

impl Render {
    pub fn execute(&self) -> Result<()> {
        let extension = self.output.extension().map(std::ffi::OsStr::to_ascii_lowercase);
        let is_film = match extension.as_ref().and_then(|extension| extension.to_str()) {
            Some("gif") => true,
            Some("png") => false,
            _ => bail!("{}: the output must end in .png or .gif", self.output.display()),
        };
        let is_timed = self.seconds.is_some() || self.fps.is_some();
        ensure!(
            is_film || !is_timed,
            "--seconds and --fps apply only to a GIF; --time sets a picture's moment"
        );
        let destination = Destination::new(&self.output)?;
        let (subject, period) = self.choice.load()?;
        let mut studio = Studio {
            subject,
            steps: 0,
            stage: self.choice.stage(),
            renderer: Renderer::new()?,
            wanted: self,
        };
        match is_film {
            true => studio.film(self.seconds.or(period).unwrap_or(3.0), &destination)?,
            false => studio.still(&destination)?,
        }
        studio.subject.warning().into_iter().for_each(console::warning);
        Ok(())
    }

    fn camera(&self, bounds: Aabb) -> Camera {
        let mut camera = self.choice.camera();
        camera.frame(bounds, self.size[0] as f32 / self.size[1] as f32);
        camera.distance /= self.zoom as f32;
        camera
    }

    /// One camera that sees everything or, if the subject goes far, one that follows it.
    fn cameras(&self, each: &[Aabb], fps: f64) -> Vec<Camera> {
        let (size, middle) = (|of: &Aabb| of.max - of.min, |of: &Aabb| of.min.midpoint(of.max));
        let all = Aabb::around(each.iter().flat_map(|one| [one.min, one.max]));
        if size(&all).length() < 1.6 * each.iter().map(|one| size(one).length()).fold(0.0, f32::max)
        {
            return vec![self.camera(all); each.len()];
        }
        // Its path is the mean over half a second, or it would shake with every limb.
        let half_window = (fps / 4.0) as usize;
        let path = Vec::from_iter((0..each.len()).map(|frame| {
            let reach = half_window.min(frame).min(each.len() - 1 - frame);
            each[frame - reach..=frame + reach].iter().map(middle).sum::<Vec3>()
                / (2 * reach + 1) as f32
        }));
        let carried = each.iter().zip(&path).flat_map(|(one, &at)| [one.min - at, one.max - at]);
        let carried = Aabb::around(carried);
        path.iter().map(|&at| self.camera(carried.translated(at))).collect()
    }
}

struct Studio<'a> {
    subject: Box<dyn Subject>,
    steps: u64,
    stage: Stage,
    renderer: Renderer,
    wanted: &'a Render,
}

impl Studio<'_> {
    fn still(&mut self, destination: &Destination) -> Result<()> {
        let Render { time, size, .. } = *self.wanted;
        let camera = self.wanted.camera(self.bounds_at(time)?);
        let picture = self.shoot(time, &camera, size)?;
        destination.write_file(|mut file| Ok(file.write_all(&picture.encoded())?))
    }

    /// It runs twice: once to see where the subject goes and what colours it shows, and once to be drawn.
    fn film(&mut self, seconds: f64, destination: &Destination) -> Result<()> {
        let fps = self.wanted.fps.unwrap_or(20.0);
        let frames = 0..((seconds * fps).round() as u64).max(1);
        let times = Vec::from_iter(frames.map(|frame| self.wanted.time + frame as f64 / fps));
        let (size, mut bounds, mut samples) = (self.wanted.size, Vec::new(), Vec::new());
        for (frame, &time) in times.iter().enumerate() {
            bounds.push(self.bounds_at(time)?);
            if frame % times.len().div_ceil(PALETTE_SAMPLES) == 0 || frame == times.len() - 1 {
                let small = size.map(|side| side.div_ceil(size[0].max(size[1]).div_ceil(200)));
                samples.push(self.shoot(time, &self.wanted.camera(bounds[frame]), small)?);
            }
        }
        let cameras = self.wanted.cameras(&bounds, fps);
        self.subject.reset().map_err(|error| anyhow!(error))?;
        self.steps = 0;

        destination.write_file(|file| {
            let mut gif = AnimatedGif::new(BufWriter::new(file), size, &samples, fps)?;
            for (&time, camera) in
                progress_bar(times.len() as u64)?.wrap_iter(times.iter().zip(&cameras))
            {
                gif.add(&self.shoot(time, camera, size)?)?;
            }
            gif.finish()
        })
    }

    fn bounds_at(&mut self, time: f64) -> Result<Aabb> {
        self.set_stage(time, Overlays::default())?;
        Ok(self.stage.bounds().unwrap_or(Aabb::new(Vec3::NEG_ONE, Vec3::ONE)))
    }

    fn shoot(&mut self, time: f64, camera: &Camera, size: [u32; 2]) -> Result<Texture> {
        let mut overlays = Overlays::for_camera(camera);
        (overlays.contacts, overlays.joints) = (self.wanted.contacts, self.wanted.joints);
        self.set_stage(time, overlays)?;
        Ok(self.renderer.picture(&self.stage, camera, size)?)
    }

    /// Steps on to the step that is nearest to a time.
    fn set_stage(&mut self, time: f64, overlays: Overlays) -> Result<()> {
        while (self.steps as f64) < (time / self.subject.timestep()).round() {
            self.subject.step().map_err(|error| anyhow!(error))?;
            self.steps += 1;
        }
        self.stage.clear();
        self.subject.show(&mut self.stage, overlays).map_err(|error| anyhow!(error))
    }
}

fn parse_size(text: &str) -> Result<[u32; 2]> {
    let side =
        |text: &str| text.parse().ok().filter(|side| (1..=Texture::LONGEST_SIDE).contains(side));
    let size = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some([side(width)?, side(height)?]));
    size.with_context(|| {
        format!("must be a width and a height from 1 to {}, such as 800x600", Texture::LONGEST_SIDE)
    })
}
