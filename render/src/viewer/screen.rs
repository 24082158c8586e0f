//! A window, and the surface that is drawn in it.

use std::sync::Arc;

use phalanx::glam::Vec2;
use wgpu::CurrentSurfaceTexture;
use winit::dpi::LogicalSize;
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

use super::caption::caption;
use super::controls::Controls;
use crate::Renderer;
use crate::error::{RenderError, Result};
use crate::gpu::Gpu;

pub struct Screen {
    renderer: Renderer,
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    is_configured: bool,
    title: String,
    pub window: Arc<Window>,
}

pub fn refusal(cause: impl std::fmt::Display) -> RenderError {
    // winit starts some messages with a place in its own source.
    let cause = cause.to_string();
    let plain = cause.strip_prefix("os error at ").and_then(|rest| rest.split_once(": "));
    RenderError::Window(plain.map_or(&*cause, |(_, rest)| rest).to_owned())
}

impl Screen {
    pub fn open(events: &ActiveEventLoop) -> Result<Self> {
        let attributes = Window::default_attributes()
            .with_title("Phalanx")
            .with_inner_size(LogicalSize::new(1024, 640));
        let window = Arc::new(events.create_window(attributes).map_err(refusal)?);
        let instance = Gpu::instance();
        // With no driver at all, there is no surface either.
        let surface = instance.create_surface(Arc::clone(&window));
        let gpu = Gpu::new(&instance, surface.as_ref().ok())?;
        let surface = surface.map_err(refusal)?;

        let unsuited = || refusal("the adapter cannot show sRGB in it");
        let mut configuration =
            surface.get_default_config(&gpu.adapter, 1, 1).ok_or_else(unsuited)?;
        let formats = surface.get_capabilities(&gpu.adapter).formats;
        configuration.format =
            formats.into_iter().find(wgpu::TextureFormat::has_srgb_suffix).ok_or_else(unsuited)?;
        configuration.present_mode = wgpu::PresentMode::AutoVsync;
        let (renderer, title) = (Renderer::on(gpu), String::new());
        Ok(Self { renderer, surface, configuration, is_configured: false, title, window })
    }

    /// In pixels. It is never zero.
    pub fn size(&self) -> Vec2 {
        Vec2::from(<[f32; 2]>::from(self.window.inner_size())).max(Vec2::ONE)
    }

    /// Returns whether the frame was shown. If not, another try may succeed.
    pub fn draw(&mut self, controls: &Controls) -> Result<bool> {
        let size = controls.size.as_uvec2();
        if !self.is_configured
            || [self.configuration.width, self.configuration.height] != size.to_array()
        {
            (self.configuration.width, self.configuration.height) = size.into();
            self.surface.configure(&self.renderer.gpu.device, &self.configuration);
            self.renderer.gpu.check()?;
        }
        let (frame, is_current) = match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(frame) => (Some(frame), true),
            CurrentSurfaceTexture::Suboptimal(frame) => (Some(frame), false),
            _ => (None, false),
        };
        self.is_configured = is_current;
        let Some(frame) = frame else { return self.renderer.gpu.check().map(|()| false) };

        let caption =
            caption(&controls.caption(), self.window.scale_factor().round().max(1.0) as f32);
        let commands = self.renderer.draw(
            &controls.stage,
            &controls.camera,
            Some(&caption),
            &frame.texture,
        )?;
        self.renderer.gpu.queue.submit([commands.finish()]);
        self.window.pre_present_notify();
        self.renderer.gpu.queue.present(frame);
        let title = controls.title();
        if title != self.title {
            self.window.set_title(&title.replace(char::is_control, " "));
            self.title = title;
        }
        self.renderer.gpu.check().map(|()| true)
    }
}
