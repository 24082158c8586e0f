//! `<mesh>`, from a file or from its own numbers.

use glam::{DQuat, DVec3};

use super::Files;
use super::mesh_files::{pairs, points, read_msh, read_obj, read_stl};
use crate::mjcf::cosmetic::Warnings;
use crate::mjcf::element::Attributes;
use crate::mjcf::unsupported::{Neutral, Refusals};
use crate::model::error::Result;
use crate::model::spec::{MeshAsset, MeshGeometry, MeshInertia, Uvs};
use crate::pose::SHORTEST_DIRECTION;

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
        warnings: &mut Vec<String>,
    ) -> Result<(MeshAsset, bool)> {
        let label = &attributes.element.label;
        self.update(&mut attributes)?;
        let (file, content_type) = (attributes.text("file"), attributes.text("content_type"));
        let numbers: Option<Vec<f32>> = attributes.get("vertex")?;
        let corners: Vec<u32> = attributes.get("face")?.unwrap_or_default();
        let uvs: Option<Vec<f32>> = warnings.excuse(attributes.get("texcoord")).flatten();
        let origin: DVec3 = attributes.get("refpos")?.unwrap_or_default();
        let [w, x, y, z] = attributes.get("refquat")?.unwrap_or([1.0, 0.0, 0.0, 0.0]);
        let mut refusals = Refusals::default();
        refusals.read(&mut attributes, &[("builtin", Neutral::Absent)])?;
        attributes.pass_over("normal smoothnormal params");
        attributes.element.check_children("", "plugin")?;
        attributes.finish()?;
        refusals.check()?;

        let mut uv_fault = None;
        let (mut geometry, source) = match (file, numbers) {
            (Some(name), None) => {
                let mut file = files.read(name, label)?;
                let geometry = match &*file.format(content_type) {
                    "stl" => read_stl(&mut file.bytes),
                    "obj" => read_obj(&file.bytes, &mut uv_fault),
                    "msh" => read_msh(&file.bytes),
                    _ => return Err(label.unsupported("a mesh file that is not STL, OBJ or MSH")),
                };
                (
                    geometry.map_err(|cause| file.fault(label, cause))?,
                    format!("{}: ", file.path.display()),
                )
            }
            (None, Some(numbers)) => {
                let is_whole = numbers.len().is_multiple_of(3) && corners.len().is_multiple_of(3);
                label.require(is_whole, "vertex and face need three numbers for each")?;
                let (vertices, triangles) = (points(&numbers), corners.as_chunks().0.to_vec());
                let uvs = uvs.map(|numbers| Uvs::OfVertices(pairs(&numbers)));
                (MeshGeometry { vertices, triangles, uvs }, String::new())
            }
            _ => return Err(label.invalid("either a file or vertices are needed")),
        };
        if let Some(cause) = uv_fault.or(geometry.drop_faulty_uvs().map(str::to_owned)) {
            let cause = format_args!("{source}its texture coordinates are left out: {cause}");
            warnings.push(label.warning(cause));
        }

        let axes = DQuat::from_xyzw(x, y, z, w);
        label.require(axes.length() >= SHORTEST_DIRECTION, "refquat is zero")?;
        let turn = axes.normalize().conjugate();
        for vertex in &mut geometry.vertices {
            *vertex = (turn * (vertex.as_dvec3() - origin) * self.scale).as_vec3();
        }
        if self.scale.element_product() < 0.0 {
            geometry.turn_inside_out();
        }
        let most = usize::try_from(self.most_hull_vertices).unwrap_or(usize::MAX);
        let is_limited = most < geometry.vertices.len();
        Ok((MeshAsset::new(geometry, self.inertia, most, (label.clone(), source))?, is_limited))
    }
}
