//! The device, and moving bytes to it and back.

use std::sync::{Arc, Mutex, PoisonError, mpsc};

use bytemuck::Pod;
use wgpu::util::DeviceExt;
use wgpu::{BufferUsages, TextureUsages};

use crate::error::{RenderError, Result};

pub struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// The first that the driver reported since the last [`check`](Self::check).
    fault: Arc<Mutex<Option<String>>>,
}

impl Gpu {
    /// `WGPU_BACKEND` and wgpu's other variables apply.
    pub fn instance() -> wgpu::Instance {
        let quiet = wgpu::InstanceDescriptor {
            flags: wgpu::InstanceFlags::empty(),
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        };
        wgpu::Instance::new(quiet.with_env())
    }

    pub fn new(instance: &wgpu::Instance, surface: Option<&wgpu::Surface>) -> Result<Self> {
        let wanted = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::from_env()
                .unwrap_or(wgpu::PowerPreference::HighPerformance),
            compatible_surface: surface,
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&wanted));
        let adapter = adapter.map_err(|_| RenderError::NoAdapter)?;
        let needs =
            wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let (device, queue) =
            pollster::block_on(adapter.request_device(&needs)).map_err(RenderError::driver)?;

        let fault = Arc::new(Mutex::new(None));
        let noted = Arc::clone(&fault);
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            noted.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(error.to_string());
        }));
        Ok(Self { adapter, device, queue, fault })
    }

    pub fn check(&self) -> Result<()> {
        let fault = self.fault.lock().unwrap_or_else(PoisonError::into_inner).take();
        fault.map_or(Ok(()), |cause| Err(RenderError::Driver(cause)))
    }

    /// It is never empty, so that it can always be bound.
    pub fn buffer<T: Pod>(&self, usage: BufferUsages, values: &[T]) -> Result<wgpu::Buffer> {
        let (spare, bytes) = ([T::zeroed()], size_of_val(values));
        let most = self.device.limits().max_buffer_size;
        if bytes as u64 > most {
            return Err(RenderError::driver(format_args!(
                "{bytes} bytes are needed in a buffer that holds {most}"
            )));
        }
        let contents = bytemuck::cast_slice(if values.is_empty() { &spare } else { values });
        Ok(self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents,
            usage,
        }))
    }

    pub fn blank_buffer(&self, usage: BufferUsages, size: u64) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    /// Binds each resource at its own index.
    pub fn bind<'a>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
    ) -> wgpu::BindGroup {
        let entries = (0..)
            .zip(resources)
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource });
        let entries = &Vec::from_iter(entries);
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries })
    }

    /// Runs `commands`, and returns what they left in a buffer that can be mapped.
    pub fn finish_and_read(
        &self,
        commands: wgpu::CommandEncoder,
        buffer: &wgpu::Buffer,
    ) -> Result<Vec<u8>> {
        self.queue.submit([commands.finish()]);
        self.check()?;
        let (sender, receiver) = mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |outcome| drop(sender.send(outcome)));
        self.device.poll(wgpu::PollType::wait_indefinitely()).map_err(RenderError::driver)?;
        receiver.recv().map_err(RenderError::driver)?.map_err(RenderError::driver)?;
        Ok(buffer.get_mapped_range(..).map_err(RenderError::driver)?.to_vec())
    }
}

/// An image with one level and one sample.
pub fn plain_texture(
    [width, height]: [u32; 2],
    format: wgpu::TextureFormat,
    usage: TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}
