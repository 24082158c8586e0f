//! A folder to run the command in, and `.npz` files made without the command's own code.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

/// A 2 kg puck on two level slides, x and y, with a motor of gear 4 on each. A control of 1 gives
/// it 2 m/s².
pub const PUCK: &str = r#"
<mujoco model="puck">
  <option timestep="0.01"/>
  <worldbody>
    <body name="puck" pos="0 0 1">
      <joint name="x" type="slide" axis="1 0 0" ref="0.25"/>
      <joint name="y" type="slide" axis="0 1 0"/>
      <geom size="0.1" mass="2"/>
    </body>
  </worldbody>
  <actuator>
    <motor joint="x" gear="4"/>
    <motor joint="y" gear="4"/>
  </actuator>
</mujoco>"#;

/// A ball that falls at 10 m/s², with no actuators.
pub const BALL: &str = r#"
<mujoco>
  <option timestep="0.01" gravity="0 0 -10"/>
  <worldbody><body pos="0 0 5"><freejoint/><geom size="0.1"/></body></worldbody>
</mujoco>"#;

/// The start of a command line that reads and writes the files of a [`Folder`].
pub const FORWARD: &str = "forward model.xml --input in.npz --output out.npz";
pub const ROLLOUT: &str = "rollout model.xml --input in.npz --output out.npz";

/// A temporary working directory that holds `model.xml`.
pub struct Folder(TempDir);

impl Folder {
    pub fn with_model(mjcf: &str) -> Self {
        let folder = Self(TempDir::new().unwrap());
        fs::write(folder.path("model.xml"), mjcf).unwrap();
        folder
    }

    pub fn with_asset(name: &str) -> Self {
        let path = format!("{}/../assets/{name}.xml", env!("CARGO_MANIFEST_DIR"));
        Self::with_model(&fs::read_to_string(path).unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes `in.npz`, from each array's name and `.npy` bytes.
    pub fn give(&self, arrays: &[(&str, Vec<u8>)]) {
        self.give_compressed(arrays, CompressionMethod::Stored);
    }

    pub fn give_compressed(&self, arrays: &[(&str, Vec<u8>)], method: CompressionMethod) {
        let mut archive = ZipWriter::new(File::create(self.path("in.npz")).unwrap());
        let options = SimpleFileOptions::default().compression_method(method);
        for (name, bytes) in arrays {
            archive.start_file(format!("{name}.npy"), options).unwrap();
            archive.write_all(bytes).unwrap();
        }
        archive.finish().unwrap();
    }

    pub fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_phalanx"));
        command.args(words.split_whitespace()).current_dir(&self.0).env_remove("PHALANX_SIMD");
        command
    }

    /// The standard output of a command that succeeds.
    #[track_caller]
    pub fn text(&self, words: &str) -> String {
        quiet_success(&mut self.command(words))
    }

    #[track_caller]
    pub fn json(&self, words: &str) -> Value {
        serde_json::from_str(&self.text(words)).unwrap()
    }

    /// The arrays written by a command that succeeds and prints nothing.
    #[track_caller]
    pub fn arrays(&self, words: &str) -> BTreeMap<String, Array> {
        assert_eq!(self.text(words), "");
        self.output()
    }

    /// The arrays in `out.npz`.
    pub fn output(&self) -> BTreeMap<String, Array> {
        let mut archive = ZipArchive::new(File::open(self.path("out.npz")).unwrap()).unwrap();
        let indices = 0..archive.len();
        let read = |index| {
            let mut entry = archive.by_index(index).unwrap();
            let name = entry.name().unwrap().strip_suffix(".npy").unwrap().to_owned();
            let mut bytes = Vec::new();
            entry.read_to_end(&mut bytes).unwrap();
            (name, Array::from_npy(&bytes))
        };
        indices.map(read).collect()
    }

    /// Asserts that the command fails with one line that holds each of `mentions`, and leaves every
    /// file as it was.
    #[track_caller]
    pub fn assert_refused(&self, words: &str, mentions: &[&str]) {
        let before = self.contents();
        assert_one_error(&self.command(words).output().unwrap(), mentions);
        assert!(self.contents() == before, "the files changed");
    }

    fn contents(&self) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
        let paths = fs::read_dir(&self.0).unwrap().map(|entry| entry.unwrap().path());
        paths.map(|path| (path.clone(), fs::read(path).ok())).collect()
    }
}

#[derive(Debug, PartialEq)]
pub struct Array {
    pub shape: Vec<u64>,
    pub values: Vec<f32>,
}

impl Array {
    fn from_npy(bytes: &[u8]) -> Self {
        let length = u16::from_le_bytes([bytes[8], bytes[9]]);
        let (header, data) = bytes[10..].split_at(length.into());
        let axes = str::from_utf8(header).unwrap().split(['(', ')']).nth(1).unwrap();
        Self {
            shape: axes.split(", ").map(|length| length.parse().unwrap()).collect(),
            values: data.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect(),
        }
    }

    #[track_caller]
    pub fn assert_near(&self, shape: &[u64], values: &[f32]) {
        assert_eq!(self.shape, shape);
        let near = self.values.iter().zip(values).all(|(ours, due)| (ours - due).abs() < 1e-5);
        assert!(near && self.values.len() == values.len(), "{:?} is not {values:?}", self.values);
    }
}

/// A `.npy` file of little-endian `f32`. The shape is a Python tuple.
pub fn floats(shape: &str, values: &[f32]) -> Vec<u8> {
    npy("<f4", "False", shape, values.iter().flat_map(|value| value.to_le_bytes()))
}

pub fn npy(dtype: &str, fortran: &str, shape: &str, data: impl IntoIterator<Item = u8>) -> Vec<u8> {
    let header = format!("{{'descr': '{dtype}', 'fortran_order': {fortran}, 'shape': {shape}}}\n");
    let length = u16::try_from(header.len()).unwrap().to_le_bytes();
    let mut bytes = [b"\x93NUMPY\x01\x00", &length[..], header.as_bytes()].concat();
    bytes.extend(data);
    bytes
}

/// The standard output of a command that succeeds with nothing on standard error.
#[track_caller]
pub fn quiet_success(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[track_caller]
pub fn assert_one_error(output: &Output, mentions: &[&str]) {
    // A panic exits with 101, and a signal with no code at all.
    assert!(matches!(output.status.code(), Some(1 | 2)) && output.stdout.is_empty(), "{output:?}");
    assert_one_line(output, "error: ", mentions);
}

#[track_caller]
pub fn assert_one_line(output: &Output, start: &str, mentions: &[&str]) {
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(message.starts_with(start) && message.lines().count() == 1, "{message}");
    for mention in mentions {
        assert!(message.contains(mention), "no `{mention}` in: {message}");
    }
}
