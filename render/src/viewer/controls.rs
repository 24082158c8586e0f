//! What the keys and the mouse do, with no window in sight.

use std::fmt::Write;

use phalanx::glam::{Vec2, Vec3};
use phalanx_stage::Stage;

use super::clock::Clock;
use super::{Overlays, Subject, SubjectError};
use crate::{Camera, Follower};

type Result<T> = std::result::Result<T, SubjectError>;

const HELP: &str = "\
drag a body  pull it      space  pause      C  contacts
drag         orbit        .      one step   J  joints
right drag   pan          R      reset      F  frame all
wheel        zoom         - +    speed      T  follow
H            this help    Esc    quit       0-5  groups";

#[derive(Clone, Copy)]
pub enum Drag {
    Orbit,
    Pan,
    /// What is held stays this far ahead of the eye.
    Pull(f32),
}

pub struct Controls<'a> {
    pub stage: Stage,
    pub camera: Camera,
    /// The window's, in pixels.
    pub size: Vec2,
    subject: &'a mut dyn Subject,
    clock: Clock,
    overlays: Overlays,
    shows_help: bool,
    /// If the camera follows, with the middle of the last box that it gave.
    followed: Option<(Follower, Option<Vec3>)>,
    cursor: Vec2,
    drag: Option<Drag>,
}

impl<'a> Controls<'a> {
    pub fn new(
        subject: &'a mut dyn Subject,
        stage: Stage,
        camera: Camera,
        size: Vec2,
    ) -> Result<Self> {
        let (clock, overlays) = (Clock::new(), Overlays::default());
        let mut controls = Self {
            stage,
            camera,
            size,
            subject,
            clock,
            overlays,
            shows_help: true,
            followed: None,
            cursor: Vec2::ZERO,
            drag: None,
        };
        controls.show()?;
        controls.frame_all();
        Ok(controls)
    }

    pub fn is_running(&self) -> bool {
        !self.clock.is_paused
    }

    /// Steps up to the present, and sets the stage.
    pub fn advance(&mut self) -> Result<()> {
        self.clock.catch_up(self.subject)?;
        self.show()?;
        // A pull would run away with the camera.
        if let (Some((follower, last)), None | Some(Drag::Orbit | Drag::Pan)) =
            (&mut self.followed, self.drag)
        {
            let view = follower.follow(self.stage.bounds());
            let middle = view.min.midpoint(view.max);
            self.camera.target += middle - last.replace(middle).unwrap_or(middle);
        }
        Ok(())
    }

    pub fn press(&mut self, key: char) -> Result<()> {
        match key.to_ascii_lowercase() {
            ' ' => self.clock.is_paused ^= true,
            '.' => {
                self.clock.is_paused = true;
                self.clock.step(self.subject)?;
            }
            'r' => {
                self.release();
                self.subject.reset()?;
                self.clock.steps = 0;
            }
            '-' => self.clock.speed = (self.clock.speed / 2.0).max(1.0 / 64.0),
            '+' | '=' => self.clock.speed = (self.clock.speed * 2.0).min(16.0),
            'c' => self.overlays.contacts ^= true,
            'j' => self.overlays.joints ^= true,
            'h' => self.shows_help ^= true,
            'f' => self.frame_all(),
            't' => self.followed = self.followed.is_none().then(Default::default),
            digit @ '0'..='5' => {
                let group = digit as i32 - '0' as i32;
                self.stage.set_group(group, !self.stage.shows_group(group));
            }
            other => self.subject.press(other)?,
        }
        Ok(())
    }

    /// Takes hold of what is under the cursor, or else of the camera.
    pub fn grab(&mut self) {
        let (eye, ray) = (self.camera.eye(), self.camera.ray(self.cursor, self.size));
        self.release();
        let held = self.subject.grab(&self.stage, eye, ray);
        self.drag =
            Some(held.map_or(Drag::Orbit, |at| Drag::Pull(at.distance(eye) / ray.length())));
    }

    pub fn start(&mut self, drag: Drag) {
        self.release();
        self.drag = Some(drag);
    }

    pub fn release(&mut self) {
        if let Some(Drag::Pull(_)) = self.drag.take() {
            self.subject.release();
        }
    }

    /// Returns whether that changes the picture.
    pub fn move_cursor(&mut self, to: Vec2) -> bool {
        let shift = (to - std::mem::replace(&mut self.cursor, to)) / self.size.y;
        match self.drag {
            Some(Drag::Orbit) => self.camera.orbit(-4.0 * shift.x, 4.0 * shift.y),
            Some(Drag::Pan) => self.camera.pan(shift * Vec2::new(-1.0, 1.0)),
            Some(Drag::Pull(depth)) => {
                self.subject.pull(self.camera.eye() + self.camera.ray(to, self.size) * depth)
            }
            None => {}
        }
        self.drag.is_some()
    }

    pub fn zoom(&mut self, notches: f32) {
        self.camera.distance = (self.camera.distance * 0.88_f32.powf(notches)).clamp(1e-4, 1e7);
    }

    pub fn title(&self) -> String {
        let paused = if self.clock.is_paused {
            format!(", paused at step {}", self.clock.steps)
        } else {
            String::new()
        };
        format!("{}{paused} - Phalanx", self.subject.name())
    }

    pub fn caption(&self) -> String {
        let Clock { steps, speed, step_time, is_paused, .. } = self.clock;
        let mut text = format!("time {:.3} s   ", steps as f64 * self.subject.timestep());
        // Writing to a string cannot fail.
        let _ = step_time.map(|seconds| write!(text, "step {:.3} ms   ", seconds * 1e3));
        text += &if is_paused { "paused".to_owned() } else { format!("speed {speed}") };
        let lines = [
            text,
            self.subject.status(),
            self.subject.warning().unwrap_or_default(),
            if self.shows_help { format!("\n{HELP}") } else { String::new() },
        ];
        Vec::from_iter(lines.into_iter().filter(|line| !line.is_empty())).join("\n")
    }

    fn show(&mut self) -> Result<()> {
        self.stage.clear();
        let size = Overlays::for_camera(&self.camera).size;
        self.subject.show(&mut self.stage, Overlays { size, ..self.overlays })
    }

    /// With room to move.
    fn frame_all(&mut self) {
        if let Some(bounds) = self.stage.bounds() {
            self.camera.frame(bounds, self.size.x / self.size.y);
            self.camera.distance *= 1.4;
            self.followed = self.followed.and(Some(Default::default()));
        }
    }
}
