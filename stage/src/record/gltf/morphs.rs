//! Sheets and particles. The first page of a flipbook is the mesh, and each other is a morph target.

use phalanx::glam::Vec3;
use serde_json::{Value, json};

use super::Writer;
use super::animation::{Keys, Property};
use super::buffer::Element;
use crate::record::flipbook::Page;
use crate::record::take::Take;
use crate::{Origin, Particles, Sheet};

/// OpenGL's code for a primitive of points.
const POINTS: u32 = 0;

impl<'a> Writer<'a> {
    pub(super) fn add_sheet(&mut self, take: &'a Take, sheet: &'a Sheet) {
        let primitive = self.primitive(sheet.mesh(), &sheet.material);
        self.add_flipbook("sheet", take, primitive);
    }

    pub(super) fn add_particles(&mut self, take: &'a Take, particles: &'a Particles) {
        let pages = pages_of(take);
        let points = Vec::from_iter(padded(&pages[0].1.positions, most_vertices(pages)));
        let primitive = json!({
            "mode": POINTS,
            "attributes": {"POSITION": self.buffer.positions(&points)},
            "material": self.materials.index_without_textures(&particles.material),
            "extras": {"radius": particles.radius},
        });
        let is_fluid = matches!(particles.origin, Origin::Fluid(_));
        self.add_flipbook(if is_fluid { "fluid" } else { "particles" }, take, primitive);
    }

    fn add_flipbook(&mut self, kind: &'static str, take: &'a Take, mut primitive: Value) {
        let (name, pages) = (self.nodes.next_name(kind), pages_of(take));
        let node = self.add_carrier(self.root, &name, take);
        if pages.len() > 1 {
            let count = most_vertices(pages);
            let targets = pages[1..].iter().map(|(_, page)| self.target(&pages[0].1, page, count));
            primitive["targets"] = targets.collect();
            self.turn_pages(node, pages);
        }
        self.nodes[node].mesh = Some(self.meshes.add(primitive));
    }

    fn target(&mut self, first: &Page, page: &Page, count: usize) -> Value {
        let offsets = |from: &[Vec3], to: &[Vec3]| {
            Vec::from_iter(padded(from, count).zip(padded(to, count)).map(|(from, to)| to - from))
        };
        let positions = offsets(&first.positions, &page.positions);
        let mut target = json!({"POSITION": self.buffer.positions(&positions)});
        if !page.normals.is_empty() {
            let normals = offsets(&first.normals, &page.normals);
            target["NORMAL"] = self.buffer.attribute(Element::VEC3, &normals).into();
        }
        target
    }

    /// At a page's time its target has a weight of 1, and the others have none.
    fn turn_pages(&mut self, node: usize, pages: &[(usize, Page)]) {
        let frames = Vec::from_iter(pages.iter().map(|&(frame, _)| frame));
        let times = self.animation.times_of(&frames, &mut self.buffer);
        let count = pages.len();
        let values = *self.page_weights.entry(count).or_insert_with(|| {
            let row = |page| (1..count).map(move |target| f32::from(target == page));
            self.buffer.numbers(Element::FLOAT, (0..count).flat_map(row).collect())
        });
        // When particles come or go, a point stands for one and then another, and must not glide.
        let vertices = pages[0].1.positions.len();
        let is_stepped = pages.iter().any(|(_, page)| page.positions.len() != vertices);
        self.animation.add_channel(node, Property::Weights, Keys { times, values, is_stepped });
    }
}

fn pages_of(take: &Take) -> &[(usize, Page)] {
    take.flipbook.as_ref().expect("a sheet's or particles' glimpse has a page").pages()
}

fn most_vertices(pages: &[(usize, Page)]) -> usize {
    pages.iter().map(|(_, page)| page.positions.len()).fold(0, usize::max)
}

/// Spare points hide inside the others.
fn padded(points: &[Vec3], count: usize) -> impl Iterator<Item = Vec3> {
    points.iter().copied().cycle().take(count)
}
