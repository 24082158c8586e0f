//! What the viewer needs of the thing that it shows.

use phalanx::glam::Vec3;
use phalanx_stage::Stage;

/// Any error of a [`Subject`]'s own. It closes the viewer.
pub type SubjectError = Box<dyn std::error::Error + Send + Sync>;

/// Which markers are to be shown.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Overlays {
    /// Where bodies touch.
    pub contacts: bool,
    /// Joints, and characters' bones.
    pub joints: bool,
    /// A size at which markers look right from the camera.
    pub size: f32,
}

impl Overlays {
    /// None yet, at the size for a camera.
    pub fn for_camera(camera: &crate::Camera) -> Self {
        Self { size: camera.distance * camera.slopes(1.0).y / 70.0, ..Self::default() }
    }
}

/// Something that runs, and can be looked at.
pub trait Subject {
    /// What the window is called.
    fn name(&self) -> String;

    /// The length of a step, in seconds.
    fn timestep(&self) -> f64;

    /// Takes one step.
    fn step(&mut self) -> Result<(), SubjectError>;

    /// Goes back to the start.
    fn reset(&mut self) -> Result<(), SubjectError>;

    /// Adds itself to an empty stage.
    fn show(&self, stage: &mut Stage, overlays: Overlays) -> Result<(), SubjectError>;

    /// The mouse is pressed on a ray through the stage that was last shown. Returns the point that it
    /// takes hold of, if anything there can be pulled.
    fn grab(&mut self, _stage: &Stage, _eye: Vec3, _direction: Vec3) -> Option<Vec3> {
        None
    }

    /// The mouse pulls what it holds towards a point on the stage.
    fn pull(&mut self, _target: Vec3) {}

    /// The mouse lets go.
    fn release(&mut self) {}

    /// A key was pressed that the viewer has no use for.
    fn press(&mut self, _key: char) -> Result<(), SubjectError> {
        Ok(())
    }

    /// What has gone wrong without stopping it, such as that something has diverged.
    fn warning(&self) -> Option<String> {
        None
    }

    /// A line for the caption, such as what its own keys do.
    fn status(&self) -> String {
        String::new()
    }
}
