//! The shapes of something whose every vertex moves, thinned evenly as they come.

use phalanx::animation::Mesh;
use phalanx::glam::Vec3;

/// Each becomes a morph target. A web viewer may keep those in the layers of a texture, and WebGL
/// promises no more layers than this.
const MOST_PAGES: usize = 256;

/// In a file, for the JSON that describes a list of vectors.
const LIST_BYTES: usize = 250;

/// One shape. It has at least one vertex, and every number is finite.
#[derive(PartialEq)]
pub struct Page {
    pub positions: Vec<Vec3>,
    /// Of unit length. Points have none.
    pub normals: Vec<Vec3>,
}

impl Page {
    pub fn of_surface(mesh: &Mesh) -> Option<Self> {
        let is_sound = !mesh.triangles.is_empty() && mesh.positions.iter().all(is_near);
        is_sound.then(|| Self {
            positions: mesh.positions.clone(),
            normals: mesh.normals.iter().map(|normal| normal.normalize_or(Vec3::Z)).collect(),
        })
    }

    pub fn of_points(points: &[Vec3]) -> Option<Self> {
        let positions = Vec::from_iter(points.iter().copied().filter(is_near));
        (!positions.is_empty()).then_some(Self { positions, normals: Vec::new() })
    }

    /// In a file.
    pub fn bytes(&self) -> usize {
        let lists = [&self.positions, &self.normals].into_iter().filter(|list| !list.is_empty());
        lists.map(|list| LIST_BYTES + size_of_val(&list[..])).sum()
    }
}

/// Whether it is finite, and so is its offset from any other such point.
fn is_near(point: &Vec3) -> bool {
    (*point * 2.0).is_finite()
}

/// Of a run of frames, keeps every `stride`th and the last.
pub struct Flipbook {
    /// Each with its frame.
    pages: Vec<(usize, Page)>,
    /// The bytes of the largest page that there has been. In a file, all are as large.
    widest: usize,
}

impl Flipbook {
    pub fn new(frame: usize, page: Page) -> Self {
        Self { widest: page.bytes(), pages: vec![(frame, page)] }
    }

    /// How many bytes [`add`](Self::add) would add to the file. Thinning makes it negative.
    pub fn growth(&self, page: &Page) -> i64 {
        let bytes = |pages: usize, each: usize| (pages * (each + pages * size_of::<f32>())) as i64;
        let span = self.next_frame() - self.pages[0].0;
        let pages = span.div_ceil(stride(span)) + 1;
        bytes(pages, self.widest.max(page.bytes())) - bytes(self.pages.len(), self.widest)
    }

    /// Adds the frame after its last.
    pub fn add(&mut self, page: Page) {
        let (first, next) = (self.pages[0].0, self.next_frame());
        self.pages.retain(|(frame, _)| (frame - first).is_multiple_of(stride(next - first)));
        self.widest = self.widest.max(page.bytes());
        self.pages.push((next, page));
    }

    /// Each with its frame. If all are alike, it gives only the first.
    pub fn pages(&self) -> &[(usize, Page)] {
        let is_still = self.pages.iter().all(|(_, page)| *page == self.pages[0].1);
        if is_still { &self.pages[..1] } else { &self.pages }
    }

    fn next_frame(&self) -> usize {
        self.pages[self.pages.len() - 1].0 + 1
    }
}

/// For first and last frames that are `span` apart. As it is a power of two, a longer one needs no page
/// that a shorter one dropped.
fn stride(span: usize) -> usize {
    span.div_ceil(MOST_PAGES - 1).next_power_of_two()
}
