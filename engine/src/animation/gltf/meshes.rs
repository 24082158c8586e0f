//! Primitives, and the parts that nodes make of them.

use bytemuck::cast_slice_mut;
use glam::Vec3;
use gltf::json::mesh::{Mode, Primitive, Semantic, VALID_MODES};
use gltf::json::validation::Checked;
use gltf::json::{Accessor, Index, Node};
use rustc_hash::FxHashMap;

use super::document::{Document, item, known, within};
use super::materials::MaterialReader;
use crate::animation::error::{Result, has_length, in_range, require};
use crate::animation::{BoneMatrix, Mesh, MorphTarget, Part, Skeleton, Skin, SkinnedMesh};

/// What a part costs beside its vertices, in numbers.
const PART_SIZE: usize = size_of::<Part>() / size_of::<f32>();

/// Makes parts, and reads each primitive only once for all the nodes that have it.
pub(super) struct PartReader<'a> {
    pub document: &'a Document<'a>,
    pub skeleton: &'a Skeleton,
    pub skins: &'a [Skin],
    pub materials: MaterialReader<'a>,
    pub warnings: &'a mut Vec<String>,
    /// By mesh, primitive, and whether it is skinned.
    pub known: FxHashMap<(usize, usize, bool), SkinnedMesh>,
}

impl PartReader<'_> {
    pub fn read(&mut self, bone: usize, node: &Node, parts: &mut Vec<Part>) -> Result<()> {
        let Some(index) = node.mesh else { return Ok(()) };
        let source = item("the mesh", &self.document.root.meshes, index)?;
        let skin = node.skin.map(|skin| in_range("the skin", skin.value(), self.skins.len()));
        let skin = skin.transpose()?.map(|skin| &self.skins[skin]);
        let rigid = Skin::new("", self.skeleton, [(bone, BoneMatrix::IDENTITY)])?;
        let weights = node.weights.as_ref().or(source.weights.as_ref());

        for (number, primitive) in source.primitives.iter().enumerate() {
            let place = format_args!("mesh {index}, primitive {number}");
            self.document.spend(PART_SIZE)?;
            let has = |semantic| attribute(primitive, semantic).is_some();
            if !has(Semantic::Positions) {
                self.warnings.push(format!("{place} has no positions, and is left out"));
                continue;
            }
            let is_skinned = skin.is_some() && has(Semantic::Joints(0));
            if skin.is_some() && !is_skinned {
                self.warnings.push(format!("{place} has no joints, so it follows node {bone}"));
            }
            let skin = skin.filter(|_| is_skinned).unwrap_or(&rigid).clone();
            let mesh = within(place, || {
                let key = (index.value(), number, is_skinned);
                self.mesh(key, primitive, &skin, weights.map(Vec::as_slice))
            })?;
            let material = primitive.material.map(|index| index.value());
            let material = self.materials.get(material, self.warnings);
            parts.push(Part { bone, mesh, skin, is_skinned, material });
        }
        Ok(())
    }

    fn mesh(
        &mut self,
        key @ (index, number, is_skinned): (usize, usize, bool),
        primitive: &Primitive,
        skin: &Skin,
        weights: Option<&[f32]>,
    ) -> Result<SkinnedMesh> {
        let mut mesh = match self.known.get(&key) {
            Some(mesh) => mesh.with_joint_count(skin.joint_count())?,
            None => {
                let mut mesh = read(self.document, primitive, is_skinned)?;
                if mend_looks(&mut mesh) {
                    let place = format_args!("mesh {index}, primitive {number}");
                    self.warnings.push(format!("{place} has normals, tangents, UVs or colours that are not finite, which are read as zero"));
                }
                SkinnedMesh::new(mesh, skin.joint_count())?
            }
        };
        self.known.entry(key).or_insert_with(|| mesh.clone());
        let targets = mesh.morph_weights().len();
        // Each instance that is skinned or morphed has vertices of its own.
        let copies = 6 * usize::from(is_skinned) + if targets > 0 { 10 + targets } else { 0 };
        self.document.spend(copies.saturating_mul(mesh.vertex_count()) + skin.joint_count())?;
        if let Some(weights) = weights.filter(|weights| targets > 0 && !weights.is_empty()) {
            mesh.set_morph_weights(weights)?;
        }
        Ok(mesh)
    }
}

fn read(document: &Document, primitive: &Primitive, is_skinned: bool) -> Result<Mesh> {
    let find = |semantic| attribute(primitive, semantic);
    let mut mesh = Mesh {
        positions: optional(document, "POSITION", find(Semantic::Positions))?,
        normals: optional(document, "NORMAL", find(Semantic::Normals))?,
        tangents: optional(document, "TANGENT", find(Semantic::Tangents))?,
        uvs: optional(document, "TEXCOORD_0", find(Semantic::TexCoords(0)))?,
        ..Mesh::default()
    };
    let count = mesh.positions.len();
    // For the normals, weights and triangles that it may be given.
    document.spend(20 * count)?;
    mesh.colors = match find(Semantic::Colors(0)) {
        Some(index) if document.width(index)? == 3 => {
            let opaque = |color: Vec3| color.extend(1.0);
            document.elements("COLOR_0", index)?.into_iter().map(opaque).collect()
        }
        index => optional(document, "COLOR_0", index)?,
    };
    let indices = match primitive.indices {
        Some(index) => document.integers("indices", index, 1)?,
        None => (0..count as u32).collect(),
    };
    mesh.triangles = triangles(known("the mode", VALID_MODES, primitive.mode)?, &indices);
    for target in primitive.targets.iter().flatten() {
        mesh.morph_targets.push(MorphTarget {
            positions: optional(document, "a target's POSITION", target.positions)?,
            normals: optional(document, "a target's NORMAL", target.normals)?,
            tangents: optional(document, "a target's TANGENT", target.tangents)?,
        });
    }
    if is_skinned {
        read_weights(document, primitive, &mut mesh)?;
    }
    Ok(mesh)
}

/// Exporters write NaN for a triangle with no area. That spoils only its looks, so it is made zero.
fn mend_looks(Mesh { normals, tangents, uvs, colors, morph_targets, .. }: &mut Mesh) -> bool {
    let of_targets = morph_targets.iter_mut().flat_map(|own| [&mut own.normals, &mut own.tangents]);
    let lists: [&mut [f32]; 4] = [
        cast_slice_mut(normals),
        cast_slice_mut(tangents),
        cast_slice_mut(uvs),
        cast_slice_mut(colors),
    ];
    let numbers = lists.into_iter().chain(of_targets.map(|list| cast_slice_mut(list))).flatten();
    numbers.filter(|number| !number.is_finite()).map(|number| *number = 0.0).count() > 0
}

fn read_weights(document: &Document, primitive: &Primitive, mesh: &mut Mesh) -> Result<()> {
    let mut sets = Vec::new();
    for (set, joints) in
        (0..).map_while(|set| Some((set, attribute(primitive, Semantic::Joints(set))?)))
    {
        let names = [format!("JOINTS_{set}"), format!("WEIGHTS_{set}")];
        let weights = attribute(primitive, Semantic::Weights(set));
        require(weights.is_some(), &names[1], format_args!("beside {}", names[0]), "missing")?;
        let joints = document.integers(&names[0], joints, 4)?;
        let weights: Vec<[f32; 4]> = optional(document, &names[1], weights)?;
        has_length(&names[0], joints.len() / 4, mesh.positions.len())?;
        has_length(&names[1], weights.len(), mesh.positions.len())?;
        sets.push((joints, weights));
    }
    for vertex in 0..mesh.positions.len() {
        for (joints, weights) in &sets {
            // No skin has a joint as high as the highest `u16`.
            let joints = joints.as_chunks::<4>().0[vertex];
            mesh.joints.push(joints.map(|joint| joint.try_into().unwrap_or(u16::MAX)));
            mesh.weights.push(weights[vertex]);
        }
    }
    Ok(())
}

/// Points and lines have none.
fn triangles(mode: Mode, indices: &[u32]) -> Vec<[u32; 3]> {
    let threes = indices.windows(3);
    match mode {
        Mode::Triangles => indices.as_chunks().0.to_vec(),
        Mode::TriangleStrip => {
            let wound =
                |(at, three): (usize, &[u32])| [three[0], three[1 + at % 2], three[2 - at % 2]];
            threes.enumerate().map(wound).collect()
        }
        Mode::TriangleFan => threes.map(|three| [three[1], three[2], indices[0]]).collect(),
        _ => Vec::new(),
    }
}

fn attribute(primitive: &Primitive, semantic: Semantic) -> Option<Index<Accessor>> {
    primitive.attributes.get(&Checked::Valid(semantic)).copied()
}

fn optional<T: bytemuck::Pod>(
    document: &Document,
    what: &str,
    index: Option<Index<Accessor>>,
) -> Result<Vec<T>> {
    index.map_or_else(|| Ok(Vec::new()), |index| document.elements(what, index))
}
