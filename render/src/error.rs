//! What can go wrong.

pub(crate) type Result<T> = std::result::Result<T, RenderError>;

const WHAT_TO_INSTALL: &str = if cfg!(target_os = "linux") {
    "Install your GPU's Vulkan driver or, with no GPU, Mesa's software one: on Debian or Ubuntu, \
     `apt install mesa-vulkan-drivers libvulkan1`; on Fedora, `dnf install mesa-vulkan-drivers vulkan-loader`"
} else {
    "Install your GPU's driver for Vulkan, Metal or Direct3D 12"
};

/// Why nothing could be drawn.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RenderError {
    /// There is no GPU driver, and no software one.
    #[error("no graphics adapter was found. {WHAT_TO_INSTALL}")]
    NoAdapter,
    /// A side of the picture is zero, or too long.
    #[error("a picture's sides must be from 1 to {longest} pixels, not {} by {}", size[0], size[1])]
    #[non_exhaustive]
    Size {
        /// Its width and height.
        size: [u32; 2],
        /// The most that the adapter allows.
        longest: u32,
    },
    /// The camera cannot see anything.
    #[error(
        "the camera must be finite, at a positive distance, with a field of view under half a turn"
    )]
    Camera,
    /// The driver refused something, ran out of memory or was lost.
    #[error("the graphics driver failed: {0}")]
    Driver(String),
    /// No window could be opened.
    #[error("cannot open a window: {0}")]
    Window(String),
    /// What the viewer was showing failed.
    #[error(transparent)]
    Subject(Box<dyn std::error::Error + Send + Sync>),
}

impl RenderError {
    pub(crate) fn driver(cause: impl std::fmt::Display) -> Self {
        Self::Driver(cause.to_string())
    }
}
