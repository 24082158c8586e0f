//! A window on a running simulation.

mod caption;
mod clock;
mod controls;
mod screen;
mod subject;

use phalanx::glam::Vec2;
use phalanx_stage::Stage;
use winit::application::ApplicationHandler;
use winit::event::{ElementState, MouseButton, MouseScrollDelta, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::{Key, ModifiersState, NamedKey};
use winit::window::WindowId;

use crate::Camera;
use crate::error::{RenderError, Result};
use controls::{Controls, Drag};
use screen::{Screen, refusal};
pub use subject::{Overlays, Subject, SubjectError};

/// Shows a subject on a stage until the window is closed. The camera keeps its angles, and frames it.
///
/// A process can call this once, on its main thread.
///
/// # Errors
///
/// If there is no display or no adapter, or the driver or the subject fails.
pub fn view(subject: &mut dyn Subject, stage: Stage, camera: Camera) -> Result<()> {
    let mut viewer =
        Viewer { waiting: Some((subject, stage, camera)), open: None, outcome: Ok(()) };
    EventLoop::new().map_err(refusal)?.run_app(&mut viewer).map_err(refusal)?;
    viewer.outcome
}

struct Viewer<'a> {
    /// Until there is a window.
    waiting: Option<(&'a mut dyn Subject, Stage, Camera)>,
    open: Option<Open<'a>>,
    outcome: Result<()>,
}

struct Open<'a> {
    screen: Screen,
    controls: Controls<'a>,
    modifiers: ModifiersState,
}

impl Viewer<'_> {
    fn note(&mut self, events: &ActiveEventLoop, outcome: Result<()>) {
        if outcome.is_err() && !events.exiting() {
            self.outcome = outcome;
            events.exit();
        }
    }
}

impl ApplicationHandler for Viewer<'_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let Some((subject, stage, camera)) = self.waiting.take() else { return };
        let outcome = Screen::open(events).and_then(|screen| {
            let controls = Controls::new(subject, stage, camera, screen.size())
                .map_err(RenderError::Subject)?;
            screen.window.request_redraw();
            self.open = Some(Open { screen, controls, modifiers: ModifiersState::empty() });
            Ok(())
        });
        self.note(events, outcome);
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = self.open.as_mut().filter(|_| !events.exiting()) else { return };
        let outcome = match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => return events.exit(),
            WindowEvent::KeyboardInput { event, .. } if event.logical_key == NamedKey::Escape => {
                return events.exit();
            }
            WindowEvent::RedrawRequested => open.redraw(),
            other => open.take_input(other).map_err(RenderError::Subject),
        };
        self.note(events, outcome);
    }

    /// The surface must go while the display's connection still stands.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.open = None;
    }
}

impl Open<'_> {
    fn redraw(&mut self) -> Result<()> {
        self.controls.advance().map_err(RenderError::Subject)?;
        if !self.screen.draw(&self.controls)? || self.controls.is_running() {
            self.screen.window.request_redraw();
        }
        Ok(())
    }

    fn take_input(&mut self, event: WindowEvent) -> std::result::Result<(), SubjectError> {
        let Self { controls, modifiers, screen } = self;
        match event {
            WindowEvent::Resized(_) => controls.size = screen.size(),
            WindowEvent::ModifiersChanged(now) => *modifiers = now.state(),
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. }
                if event.state.is_pressed() =>
            {
                let key = match event.logical_key {
                    _ if modifiers.control_key() || modifiers.super_key() => None,
                    Key::Named(NamedKey::Space) => Some(' '),
                    Key::Named(NamedKey::ArrowRight) => Some('.'),
                    Key::Character(text) => text.chars().next(),
                    _ => None,
                };
                // A key that is held would switch something on and off, but it may go on stepping.
                key.filter(|&key| key == '.' || !event.repeat)
                    .map_or(Ok(()), |key| controls.press(key))?;
            }
            WindowEvent::MouseInput { state: ElementState::Released, .. }
            | WindowEvent::Focused(false) => controls.release(),
            WindowEvent::MouseInput { button: MouseButton::Left, .. } if !modifiers.shift_key() => {
                match modifiers.alt_key() {
                    true => controls.start(Drag::Orbit),
                    false => controls.grab(),
                }
            }
            WindowEvent::MouseInput { .. } => controls.start(Drag::Pan),
            WindowEvent::MouseWheel { delta: MouseScrollDelta::LineDelta(_, lines), .. } => {
                controls.zoom(lines)
            }
            WindowEvent::MouseWheel { delta: MouseScrollDelta::PixelDelta(by), .. } => {
                controls.zoom(by.y as f32 / 40.0)
            }
            WindowEvent::CursorMoved { position, .. }
                if controls.move_cursor(Vec2::from(<[f32; 2]>::from(position))) => {}
            _ => return Ok(()),
        }
        screen.window.request_redraw();
        Ok(())
    }
}
