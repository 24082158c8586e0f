//! Turning a stage into draw calls. Whatever shares a mesh and a material is one call.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use phalanx::animation::{BoneMatrix, Mesh};
use phalanx::glam::Vec3;
use phalanx::{Aabb, Alpha, Material};
use phalanx_stage::{Palette, Particles, Prop, Role, Skinned, Stage};
use rustc_hash::FxHashMap;

use crate::cache::address;
use crate::error::Result;
use crate::globals::Globals;
use crate::gpu::Gpu;
use crate::materials::Materials;
use crate::meshes::{GpuMesh, Meshes, is_morphed};
use crate::pipelines::{Kind, Layouts, Style};
use crate::skinning::Palettes;

pub struct Draw {
    pub style: Style,
    /// With none, each instance is a square.
    pub mesh: Option<GpuMesh>,
    pub material: Option<wgpu::BindGroup>,
    pub casts_shadows: bool,
    pub instance_count: u32,
    /// Where its instances are among the frame's bytes.
    pub place: Range<u64>,
    instances: Vec<u8>,
    /// From the eye, if it blends.
    distance: f32,
}

impl Draw {
    fn push(&mut self, instance: impl Pod) {
        self.instances.extend(bytemuck::bytes_of(&instance));
        self.instance_count += 1;
    }

    /// What is solid comes first, and the sky fills what that leaves. What blends follows, from the back.
    fn order(&self) -> (u8, std::cmp::Reverse<u32>) {
        let layer = match self.style.kind {
            Kind::Caption => 3,
            Kind::Sky => 1,
            _ => 2 * u8::from(self.style.blends),
        };
        (layer, std::cmp::Reverse(self.distance.to_bits()))
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Ball {
    center: Vec3,
    radius: f32,
    foam: f32,
}

/// A frame's draws, in order, with their instances and palettes.
#[derive(Default)]
pub struct Frame {
    pub draws: Vec<Draw>,
    pub instances: Vec<u8>,
    pub palettes: Palettes,
}

pub struct Collector<'a> {
    pub gpu: &'a Gpu,
    pub layouts: &'a Layouts,
    pub meshes: &'a mut Meshes,
    pub materials: &'a mut Materials,
    pub globals: &'a Globals,
    pub frame: Frame,
    /// The draws that can take more instances, by the addresses of their meshes and materials.
    pub open: FxHashMap<(usize, usize, Style), usize>,
}

impl Collector<'_> {
    pub fn collect(mut self, stage: &Stage, caption: Option<&Arc<Material>>) -> Result<Frame> {
        stage.props.iter().try_for_each(|prop| self.add_prop(prop))?;
        stage.all_skinned().try_for_each(|skinned| self.add_skinned(&skinned))?;
        stage.particles.iter().try_for_each(|particles| self.add_particles(particles))?;
        for sheet in &stage.sheets {
            self.add_loose(sheet.mesh(), &sheet.material)?;
        }
        let eye = self.globals.eye.truncate();
        let in_sight = Aabb::new(eye, eye).grown(3.0 * self.globals.haze);
        for floor in &stage.floors {
            if let Some(mesh) = floor.mesh_under(in_sight) {
                let draw = self.add_loose(&mesh, &floor.material)?;
                (draw.casts_shadows, draw.distance) = (false, f32::INFINITY);
            }
        }
        self.start(Style::plain(Kind::Sky), None, None)?.instance_count = 1;
        if caption.is_some() {
            self.start(Style::plain(Kind::Caption), None, caption)?.instance_count = 1;
        }

        let mut frame = self.frame;
        frame.draws.retain(|draw| draw.instance_count > 0);
        frame.draws.sort_by_key(Draw::order);
        for draw in &mut frame.draws {
            let start = frame.instances.len() as u64;
            frame.instances.append(&mut draw.instances);
            draw.place = start..frame.instances.len() as u64;
        }
        Ok(frame)
    }

    fn add_prop(&mut self, prop: &Prop) -> Result<()> {
        for (piece, placement) in prop.placed_pieces() {
            let mut style = match prop.role {
                Role::Marker => Style::plain(Kind::Marker),
                _ => style_of(Kind::Rigid, &piece.material),
            };
            // A mirror turns the triangles over.
            style.hides_backs &= placement.matrix3.determinant() > 0.0;
            let key = (address(&**piece.mesh()), address(&*piece.material), style);
            let make = |this: &mut Self| this.meshes.rigid(this.gpu, piece.mesh());
            let draw =
                self.shared(Some(key), style, make, &piece.material, placement.translation.into())?;
            draw.push(BoneMatrix::from(placement));
        }
        Ok(())
    }

    fn add_skinned(&mut self, skinned: &Skinned) -> Result<()> {
        // Any joint may be a mirror.
        let style = Style { hides_backs: false, ..style_of(Kind::Skinned, &skinned.material) };
        let (mesh, skin) = (skinned.mesh(), self.frame.palettes.add(skinned));
        let key =
            (!is_morphed(mesh)).then(|| (address(mesh.mesh()), address(&*skinned.material), style));
        let (Palette::Raw(joints) | Palette::Bound { joints, .. }) = skinned.palette();
        let make = |this: &mut Self| this.meshes.skinned(this.gpu, &this.layouts.list, mesh);
        self.shared(key, style, make, &skinned.material, joints[0].translation())?.push(skin);
        Ok(())
    }

    fn add_particles(&mut self, particles: &Particles) -> Result<()> {
        let foam = particles.foam.iter().copied().chain(std::iter::repeat(0.0));
        let draw = self.start(Style::plain(Kind::Particles), None, Some(&particles.material))?;
        for (&center, foam) in particles.positions.iter().zip(foam) {
            draw.push(Ball { center, radius: particles.radius, foam });
        }
        Ok(())
    }

    /// A mesh that is given on the stage, and is new in each frame.
    fn add_loose(&mut self, mesh: &Mesh, material: &Arc<Material>) -> Result<&mut Draw> {
        let make = |this: &mut Self| GpuMesh::new(this.gpu, mesh);
        let place = mesh.positions.first().copied().unwrap_or_default();
        let draw = self.shared(None, style_of(Kind::Rigid, material), make, material, place)?;
        draw.push(BoneMatrix::IDENTITY);
        Ok(draw)
    }

    /// The draw for a key, or a new one. Whatever blends has its own, so that it can be sorted.
    fn shared(
        &mut self,
        key: Option<(usize, usize, Style)>,
        style: Style,
        mesh: impl FnOnce(&mut Self) -> Result<GpuMesh>,
        material: &Arc<Material>,
        place: Vec3,
    ) -> Result<&mut Draw> {
        let key = key.filter(|_| !style.blends);
        if let Some(&index) = key.and_then(|key| self.open.get(&key)) {
            return Ok(&mut self.frame.draws[index]);
        }
        self.open.extend(key.map(|key| (key, self.frame.draws.len())));
        let (mesh, eye) = (mesh(self)?, self.globals.eye.truncate());
        let draw = self.start(style, Some(mesh), Some(material))?;
        draw.distance = if style.blends { place.distance(eye) } else { 0.0 };
        Ok(draw)
    }

    fn start(
        &mut self,
        style: Style,
        mesh: Option<GpuMesh>,
        material: Option<&Arc<Material>>,
    ) -> Result<&mut Draw> {
        let is_faint = style.blends && material.is_some_and(|material| material.base_color.w < 0.5);
        let casts_shadows =
            matches!(style.kind, Kind::Rigid | Kind::Skinned | Kind::Particles) && !is_faint;
        let material =
            material.map(|own| self.materials.get(self.gpu, &self.layouts.material, own));
        let (material, instances, index) =
            (material.transpose()?, Vec::new(), self.frame.draws.len());
        let draw = Draw {
            style,
            mesh,
            material,
            casts_shadows,
            instance_count: 0,
            place: 0..0,
            instances,
            distance: 0.0,
        };
        self.frame.draws.push(draw);
        Ok(&mut self.frame.draws[index])
    }
}

fn style_of(kind: Kind, material: &Material) -> Style {
    Style {
        kind,
        blends: material.alpha == Alpha::Blend,
        has_holes: matches!(material.alpha, Alpha::Mask(_)),
        hides_backs: !material.is_double_sided,
        has_color_texture: material.base_color_texture.is_some(),
        has_other_textures: material.textures()[1..].iter().any(Option::is_some),
    }
}
