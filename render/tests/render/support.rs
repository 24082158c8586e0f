use std::f32::consts::FRAC_PI_2;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use phalanx::glam::{Quat, Vec2, Vec3, Vec4};
use phalanx::{Material, Pose, Shape, Texture};
use phalanx_render::{Camera, Renderer};
use phalanx_stage::{Floor, Origin, Prop, Stage};

pub const SIDE: u32 = 128;
pub const RED: Vec4 = Vec4::new(0.8, 0.0, 0.0, 1.0);
pub const BLUE: Vec4 = Vec4::new(0.0, 0.0, 0.8, 1.0);

/// One for all tests, which also shows that nothing of one picture stays in the next.
pub fn renderer() -> MutexGuard<'static, Renderer> {
    static SHARED: LazyLock<Mutex<Renderer>> =
        LazyLock::new(|| Mutex::new(Renderer::new().unwrap()));
    SHARED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// With x to the right and y up. At z = 0 it sees 2 m each way.
pub fn overhead() -> Camera {
    let mut camera = Camera::default();
    (camera.azimuth, camera.elevation, camera.distance) = (-FRAC_PI_2, FRAC_PI_2, 20.0);
    camera.field_of_view = 2.0 * 0.1_f32.atan();
    camera
}

pub struct Picture(pub Texture);

impl Picture {
    pub fn of(stage: &Stage) -> Self {
        Self::from(stage, &overhead())
    }

    pub fn from(stage: &Stage, camera: &Camera) -> Self {
        Self(renderer().picture(stage, camera, [SIDE; 2]).unwrap())
    }

    /// Red, green and blue over a place in the [`overhead`] view.
    pub fn at(&self, x: f32, y: f32) -> Vec3 {
        let pixel = ((Vec2::new(x, -y) / 4.0 + 0.5) * SIDE as f32).as_uvec2();
        color(self.0.pixels()[(pixel.y * SIDE + pixel.x) as usize])
    }

    /// In square metres of that view.
    pub fn red_area(&self) -> f32 {
        let count = self.0.pixels().iter().filter(|&&pixel| is_red(color(pixel))).count();
        count as f32 * (4.0 / SIDE as f32).powi(2)
    }
}

fn color([red, green, blue, _]: [u8; 4]) -> Vec3 {
    Vec3::new(red.into(), green.into(), blue.into())
}

pub fn is_red(color: Vec3) -> bool {
    color.x > 1.3 * color.y.max(color.z)
}

pub fn is_blue(color: Vec3) -> bool {
    color.z > 1.5 * color.x.max(color.y)
}

pub fn at(x: f32, y: f32, z: f32) -> Pose {
    Pose::new(Vec3::new(x, y, z), Quat::IDENTITY)
}

pub fn add(stage: &mut Stage, shape: &Shape, pose: Pose, material: Material) {
    let piece = stage.piece(shape, Arc::new(material)).unwrap();
    stage.props.push(Prop::new(Origin::Other(0), pose, [piece]));
}

/// One copy of its textures fills the view.
pub fn floor_of(material: Material) -> Stage {
    let (mut stage, mut floor) = (Stage::new(), Floor::checkered(Pose::IDENTITY));
    (floor.material, floor.tile) = (Arc::new(material), Vec2::splat(4.0));
    stage.floors.push(floor);
    stage
}

pub fn grey() -> Material {
    let mut material = Material::colored(Vec4::new(0.5, 0.5, 0.5, 1.0));
    material.roughness = 1.0;
    material
}
