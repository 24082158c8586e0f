//! Short ways to write a model and to judge it.

use std::fs;
use std::path::{Path, PathBuf};

use phalanx::glam::{Quat, Vec3};
use phalanx::{Model, ModelError, ModelErrorKind, ModelFiles, Texture};

pub const BALL: &str = r#"<geom size="0.1"/>"#;

pub fn try_load(sections: &str) -> Result<Model, ModelError> {
    Model::from_xml(&format!("<mujoco>{sections}</mujoco>"))
}

#[track_caller]
pub fn load(sections: &str) -> Model {
    match try_load(sections) {
        Ok(model) => model,
        Err(error) => panic!("{error}"),
    }
}

/// With these files in memory.
#[track_caller]
pub fn load_with(sections: &str, files: &[(&str, &[u8])]) -> Model {
    let mut held = ModelFiles::default();
    files.iter().for_each(|(path, contents)| held.insert(path, contents.to_vec()));
    Model::from_xml_with(&format!("<mujoco>{sections}</mujoco>"), &mut held).unwrap()
}

/// A PNG file of opaque greys.
pub fn grey_png(width: u32, greys: &[u8]) -> Vec<u8> {
    let pixels = greys.iter().map(|&grey| [grey, grey, grey, 255]).collect();
    Texture::new(width, greys.len() as u32 / width, pixels).unwrap().encoded().into_owned()
}

pub fn reds(texture: &Texture) -> Vec<u8> {
    texture.pixels().iter().map(|pixel| pixel[0]).collect()
}

/// There must be one warning for each of `causes`, in that order.
#[track_caller]
pub fn assert_warns(model: &Model, causes: &[&str]) {
    let warnings = model.warnings();
    let each_says = warnings.iter().zip(causes).all(|(warning, cause)| warning.contains(cause));
    assert!(warnings.len() == causes.len() && each_says, "{warnings:?} do not say {causes:?}");
}

/// A world with one body, named "a", that holds `contents`.
pub fn body(contents: &str) -> String {
    format!(r#"<worldbody><body name="a">{contents}</body></worldbody>"#)
}

/// A world with one ball on a joint named "j", which has these attributes.
pub fn jointed(attributes: &str) -> String {
    body(&format!(r#"<joint name="j" {attributes}/>{BALL}"#))
}

#[track_caller]
pub fn assert_fails(result: Result<Model, ModelError>, kind: ModelErrorKind, cause: &str) {
    let Err(error) = result else { panic!("it loads, but should fail with {cause:?}") };
    let message = error.to_string();
    assert!(message.contains(cause), "{message:?} does not say {cause:?}");
    assert_eq!(message.lines().count(), 1, "{message:?}");
    assert_eq!(error.kind(), kind, "{message}");
}

#[track_caller]
pub fn assert_invalid(sections: &str, cause: &str) {
    assert_fails(try_load(sections), ModelErrorKind::Invalid, cause);
}

#[track_caller]
pub fn assert_close<const N: usize>(actual: impl Into<[f32; N]>, expected: [f32; N]) {
    let actual = actual.into();
    let tolerance = 2e-6 * expected.iter().fold(0.0, |most, value| value.abs().max(most));
    let is_close = actual.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance);
    assert!(is_close, "{actual:?} is not {expected:?}");
}

/// Checks where a rotation takes the x and z axes.
#[track_caller]
pub fn assert_axes(rotation: Quat, x: Vec3, z: Vec3) {
    assert_close(rotation * Vec3::X, x.into());
    assert_close(rotation * Vec3::Z, z.into());
}

/// A directory for one test's files.
pub struct Folder(PathBuf);

impl Folder {
    pub fn new(name: &str) -> Self {
        let unique = format!("{name}-{}", std::process::id());
        Self(Path::new(env!("CARGO_TARGET_TMPDIR")).join(unique))
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        path
    }

    pub fn write_model(&self, name: &str, sections: &str) -> PathBuf {
        self.write(name, format!("<mujoco>{sections}</mujoco>"))
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        fs::remove_dir_all(&self.0).ok();
    }
}
