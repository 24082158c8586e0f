//! Files that are refused for their size, or for a count in their header.

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use phalanx::Model;
use phalanx::animation::Character;
use phalanx::animation::zx::Context;

use crate::{ALLOCATOR, MEGABYTE};

const LONG: usize = 600 * MEGABYTE;

/// The peak is the whole process's, so this must come first, and the smaller bounds first within it.
pub fn input_past_a_limit_is_refused_in_little_memory() {
    let folder = Folder::new();
    meshes_and_terrain(&folder);
    textures(&folder);
    zx_files(&folder);
    characters(&folder);
    let body = r#"<body><joint/><geom size="1"/></body>"#;
    let crowd = format!("<worldbody>{}</worldbody>", body.repeat(66_000));
    assert_refused(&folder.load(&crowd), "10000 degrees of freedom", 150);
}

fn meshes_and_terrain(folder: &Folder) {
    let words = |words: &[u32]| Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes()));
    let mesh = |name| format!(r#"<mesh file="{name}"/>"#);
    let terrain = |name| format!(r#"<hfield file="{name}" size="1 1 1 1"/>"#);
    let png = [&b"\x89PNG\r\n\x1a\n\0\0\0\x0dIHDR"[..], &[0, 0, 0x17, 0].repeat(2)].concat();
    let refuse = |assets: String, name, header: Vec<u8>, cause| {
        folder.write(name, &header, LONG);
        assert_refused(&folder.load(&format!("<asset>{assets}</asset>")), cause, 10);
    };
    refuse(mesh("a.obj").repeat(2), "a.obj", Vec::new(), "1024 MiB of meshes");
    refuse(mesh("a.stl"), "a.stl", words(&[u32::MAX; 21]), "cut short");
    refuse(mesh("a.msh"), "a.msh", words(&[(1 << 22) + 1, 0, 0, 0]), "4194304 points");
    refuse(mesh("a.msh"), "a.msh", words(&[3, 0, 0, (1 << 26) + 1]), "67108864 triangles");
    refuse(mesh("a.msh"), "a.msh", words(&[u32::MAX, 0, 0, 1]), "cut short");
    refuse(terrain("a.bin"), "a.bin", words(&[u32::MAX; 2]), "33554432 heights");
    refuse(terrain("a.bin"), "a.bin", words(&[2, 2]), "header is wrong");
    refuse(terrain("a.png"), "a.png", png, "33554432 heights");
}

fn textures(folder: &Folder) {
    let table = [&b"\xff\xd8\xff\xdb\0\x43\0"[..], &[1; 64]].concat();
    let frame = b"\xff\xc0\0\x0b\x08\x20\0\x20\0\x01\x01\x11\0\xff\xda\0\x08\x01\x01\0\0\x3f\0";
    folder.write("a.jpg", &[&table, &frame[..]].concat(), 1000);
    let sections = r#"
        <asset><texture type="2d" file="a.jpg"/><material name="m" texture="a"/></asset>
        <worldbody><geom size="1" material="m"/></worldbody>"#;
    assert_refused(&folder.load(sections), "too short for its size", 10);
}

fn zx_files(folder: &Folder) {
    let mut zx = Context::new().unwrap();
    zx.open_pack(&folder.0).unwrap();
    folder.write("a.nczxmesh", &[], LONG);
    for (error, cause) in [
        (zx.rom_mesh("a").err(), "limit of 33554432"),
        (zx.skeleton_from_bytes(&[255; 8]).err(), "from 1 to 256"),
        (zx.mesh_from_bytes(&[[255; 4], [0; 4], [0; 4]].concat()).err(), "from 1 to 4194304"),
        (zx.mesh_from_bytes(&[[3, 0, 0, 0], [255; 4], [0; 4]].concat()).err(), "at most 16777216"),
        (zx.clip_from_bytes(&[255, 0, 255, 255], 30.0).err(), "length"),
    ] {
        assert_refused(&error.unwrap().to_string(), cause, 10);
    }
}

fn characters(folder: &Folder) {
    let refuse = |key: &str, item: &str, count: usize, cause, megabytes| {
        let items = format!("{item},").repeat(count - 1);
        let json = format!(r#"{{"asset": {{"version": "2.0"}}, "{key}": [{items}{item}]}}"#);
        let path = folder.write("a.gltf", json.as_bytes(), json.len());
        assert_refused(&Character::from_file(path).unwrap_err().to_string(), cause, megabytes);
    };
    folder.write("a.bin", &[], LONG);
    refuse("buffers", r#"{"uri": "a.bin", "byteLength": 4}"#, 2, "limit of 1073741824", 10);
    refuse("nodes", "{}", 500_000, "nodes must be at most 65535", 10);
    refuse("extras", "0", 1 << 23, "JSON must be at most 8388608", 120);
}

#[track_caller]
fn assert_refused(message: &str, cause: &str, megabytes: usize) {
    assert!(message.contains(cause), "no `{cause}` in: {message}");
    let peak = ALLOCATOR.max_allocated() / MEGABYTE;
    assert!(peak < megabytes, "{peak} MB for: {message}");
}

struct Folder(PathBuf);

impl Folder {
    fn new() -> Self {
        let name = format!("refusals-{}", std::process::id());
        let path = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name);
        fs::create_dir_all(&path).unwrap();
        Self(path)
    }

    /// The rest of the file is zeros, which most file systems do not store.
    fn write(&self, name: &str, start: &[u8], length: usize) -> PathBuf {
        let path = self.0.join(name);
        let mut file = File::create(&path).unwrap();
        file.write_all(start).and_then(|()| file.set_len(length as u64)).unwrap();
        path
    }

    /// A model's error, or else its warnings.
    fn load(&self, sections: &str) -> String {
        let xml = format!("<mujoco>{sections}</mujoco>");
        let model = Model::from_file(self.write("model.xml", xml.as_bytes(), xml.len()));
        model.map_or_else(|error| error.to_string(), |model| model.warnings().concat())
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        fs::remove_dir_all(&self.0).ok();
    }
}
