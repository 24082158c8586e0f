//! `<mesh>`, from an STL or OBJ file or from its own numbers.

use std::io::Cursor;

use glam::{DQuat, DVec3, Vec3};

use super::Files;
use crate::mjcf::element::Attributes;
use crate::mjcf::unsupported::{Neutral, Refusals};
use crate::model::error::Result;
use crate::model::spec::{MeshAsset, MeshInertia};
use crate::pose::SHORTEST_DIRECTION;

type Geometry = (Vec<Vec3>, Vec<[u32; 3]>);

/// A mesh's attributes, as a class hands them down.
#[derive(Clone)]
pub struct MeshSettings {
    scale: DVec3,
    inertia: MeshInertia,
    most_hull_vertices: i32,
}

impl Default for MeshSettings {
    fn default() -> Self {
        Self { scale: DVec3::ONE, inertia: MeshInertia::Legacy, most_hull_vertices: -1 }
    }
}

impl MeshSettings {
    pub fn update(&mut self, attributes: &mut Attributes) -> Result<()> {
        use MeshInertia::{Convex, Exact, Legacy, Shell};
        let kinds = [("legacy", Legacy), ("exact", Exact), ("convex", Convex), ("shell", Shell)];
        attributes.set("scale", &mut self.scale)?;
        attributes.choose("inertia", kinds, &mut self.inertia)?;
        attributes.set("maxhullvert", &mut self.most_hull_vertices)?;
        let is_valid = matches!(self.most_hull_vertices, -1 | 4..);
        attributes.element.label.require(is_valid, "maxhullvert must be −1, or more than 3")
    }

    /// Reads a mesh that inherits these settings, and says whether its hull is limited.
    pub fn read_asset(
        mut self,
        mut attributes: Attributes,
        files: &mut Files,
    ) -> Result<(MeshAsset, bool)> {
        let label = &attributes.element.label;
        self.update(&mut attributes)?;
        let (file, content_type) = (attributes.text("file"), attributes.text("content_type"));
        let numbers: Option<Vec<f32>> = attributes.get("vertex")?;
        let corners: Vec<u32> = attributes.get("face")?.unwrap_or_default();
        let origin: DVec3 = attributes.get("refpos")?.unwrap_or_default();
        let [w, x, y, z] = attributes.get("refquat")?.unwrap_or([1.0, 0.0, 0.0, 0.0]);
        let mut refusals = Refusals::default();
        refusals.read(&mut attributes, &[("builtin", Neutral::Absent)])?;
        attributes.pass_over("normal texcoord smoothnormal material params");
        attributes.element.check_children("", "plugin")?;
        attributes.finish()?;
        refusals.check()?;

        let ((mut vertices, mut triangles), source) = match (file, numbers) {
            (Some(name), None) => {
                let mut file = files.read(name, label)?;
                let geometry = match &*file.format(content_type) {
                    "stl" => read_stl(&mut file.bytes),
                    "obj" => read_obj(&file.bytes),
                    _ => return Err(label.unsupported("a mesh file that is not STL or OBJ")),
                };
                (
                    geometry.map_err(|cause| file.fault(label, cause))?,
                    format!("{}: ", file.path.display()),
                )
            }
            (None, Some(numbers)) => {
                let is_whole = numbers.len().is_multiple_of(3) && corners.len().is_multiple_of(3);
                label.require(is_whole, "vertex and face need three numbers for each")?;
                ((points(&numbers).collect(), corners.as_chunks().0.to_vec()), String::new())
            }
            _ => return Err(label.invalid("either a file or vertices are needed")),
        };

        let axes = DQuat::from_xyzw(x, y, z, w);
        label.require(axes.length() >= SHORTEST_DIRECTION, "refquat is zero")?;
        let turn = axes.normalize().conjugate();
        for vertex in &mut vertices {
            *vertex = (turn * (vertex.as_dvec3() - origin) * self.scale).as_vec3();
        }
        if self.scale.element_product() < 0.0 {
            triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
        let most = usize::try_from(self.most_hull_vertices).unwrap_or(usize::MAX);
        let is_limited = most < vertices.len();
        Ok((
            MeshAsset::new((vertices, triangles), self.inertia, most, (label.clone(), source))?,
            is_limited,
        ))
    }
}

fn points(numbers: &[f32]) -> impl Iterator<Item = Vec3> {
    numbers.as_chunks().0.iter().map(|&point| Vec3::from_array(point))
}

/// Binary or text. Some exporters start a binary file with "solid" too, so its length decides.
fn read_stl(bytes: &mut [u8]) -> Result<Geometry, String> {
    const HEADER: usize = 80;
    const TRIANGLE: u64 = 50;

    let count = bytes
        .get(HEADER..)
        .and_then(|rest| rest.first_chunk())
        .map(|&count| u32::from_le_bytes(count));
    let length = count.map(|count| HEADER as u64 + 4 + TRIANGLE * u64::from(count));
    if length.is_some_and(|length| length <= bytes.len() as u64) {
        bytes[..HEADER].fill(0);
    } else if !bytes.starts_with(b"solid") || bytes.contains(&0) {
        return Err("the STL file is cut short".to_owned());
    }
    let malformed = |error| format!("the STL file is malformed or cut short: {error}");
    let mut vertices = Vec::new();
    for triangle in stl_io::create_stl_reader(&mut Cursor::new(&*bytes)).map_err(malformed)? {
        vertices
            .extend(triangle.map_err(malformed)?.vertices.map(|vertex| Vec3::from_array(vertex.0)));
    }
    let triangles = (0..vertices.len() as u32).step_by(3).map(|at| [at, at + 1, at + 2]).collect();
    Ok((vertices, triangles))
}

/// All of its objects together.
fn read_obj(bytes: &[u8]) -> Result<Geometry, String> {
    let options = tobj::LoadOptions {
        triangulate: true,
        ignore_points: true,
        ignore_lines: true,
        ..tobj::LoadOptions::default()
    };
    // Comments and names may be in any encoding. They, and normals, textures and materials, which are
    // most of the time that it takes to read a file, are left out.
    let lines = bytes
        .strip_prefix("\u{feff}".as_bytes())
        .unwrap_or(bytes)
        .split(|byte| b"\r\n".contains(byte));
    let kept =
        lines.filter(|line| matches!(line.trim_ascii_start(), [b'v' | b'f', b' ' | b'\t', ..]));
    let text = Vec::from_iter(kept).join(&b'\n');
    let text = String::from_utf8_lossy(&text);
    if text.lines().last().is_some_and(|line| line.split_whitespace().count() < 4) {
        return Err("the OBJ file is cut short".to_owned());
    }
    let mut text = text.as_bytes();
    let (objects, _) = tobj::load_obj_buf(&mut text, &options, |_| Ok(Default::default()))
        .map_err(|error| format!("the OBJ file is malformed or cut short: {error}"))?;
    let (mut vertices, mut triangles) = Geometry::default();
    for tobj::Model { mesh, .. } in objects {
        let first = vertices.len() as u32;
        triangles
            .extend(mesh.indices.as_chunks::<3>().0.iter().map(|all| all.map(|at| first + at)));
        vertices.extend(points(&mesh.positions));
    }
    if triangles.is_empty() {
        return Err("the OBJ file has no faces".to_owned());
    }
    Ok((vertices, triangles))
}
