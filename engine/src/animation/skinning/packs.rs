//! A mesh's vertices and weights in packs of eight.

use std::ops::Range;

use phalanx_simd::Pack;

use crate::animation::Mesh;

/// A position, a normal, and a tangent with its sign.
pub(super) type VertexPack = [Pack; 10];

/// Where each of those begins.
pub(super) const POSITION: usize = 0;
pub(super) const NORMAL: usize = 3;
pub(super) const TANGENT: usize = 6;

/// Fills `packs` with a mesh's vertices, reshaped by these weights on its morph targets. The last
/// vertex fills the last pack.
pub(super) fn shape(mesh: &Mesh, morph_weights: &[f32], packs: &mut Vec<VertexPack>) {
    let count = mesh.positions.len();
    packs.clear();
    packs.resize(count.div_ceil(Pack::WIDTH), VertexPack::default());
    let mut add = |first: usize, numbers: &[f32], weight: f32| {
        let width = numbers.len() / count;
        for (index, packs) in packs.iter_mut().enumerate().filter(|_| width > 0 && weight != 0.0) {
            for lane in 0..Pack::WIDTH {
                let vertex = (index * Pack::WIDTH + lane).min(count - 1);
                for (pack, number) in
                    packs[first..].iter_mut().zip(&numbers[vertex * width..][..width])
                {
                    pack.0[lane] += number * weight;
                }
            }
        }
    };
    add(POSITION, bytemuck::cast_slice(&mesh.positions), 1.0);
    add(NORMAL, bytemuck::cast_slice(&mesh.normals), 1.0);
    add(TANGENT, bytemuck::cast_slice(&mesh.tangents), 1.0);
    for (target, &weight) in mesh.morph_targets.iter().zip(morph_weights) {
        add(POSITION, bytemuck::cast_slice(&target.positions), weight);
        add(NORMAL, bytemuck::cast_slice(&target.normals), weight);
        add(TANGENT, bytemuck::cast_slice(&target.tangents), weight);
    }
}

#[derive(Clone, Copy)]
pub(super) struct Influence {
    pub joint: u32,
    pub weight: f32,
}

/// The joints that have weight. A pack's vertices are made up to the same number of them, with no
/// weight on one of their own, so that a loop's length changes seldom enough to be predicted.
pub(super) struct Influences {
    /// Vertex by vertex.
    list: Vec<Influence>,
    /// Where each pack's begin, and then where the last one's end.
    starts: Vec<usize>,
}

impl Influences {
    pub fn new(mesh: &Mesh) -> Self {
        let (mut list, mut starts, count) = (Vec::new(), vec![0], mesh.positions.len());
        for first in (0..count).step_by(Pack::WIDTH) {
            let vertices = (first..first + Pack::WIDTH).map(|vertex| vertex.min(count - 1));
            let most = vertices.clone().map(|vertex| mesh.influences(vertex).count()).max();
            for vertex in vertices {
                let own = mesh.influences(vertex);
                let spare = mesh.influences(vertex).map(|(joint, _)| (joint, 0.0)).cycle();
                let filled = own.chain(spare).take(most.unwrap_or(0));
                list.extend(
                    filled.map(|(joint, weight)| Influence { joint: joint.into(), weight }),
                );
            }
            starts.push(list.len());
        }
        Self { list, starts }
    }

    /// One more than the highest joint.
    pub fn joints_used(&self) -> usize {
        self.list.iter().map(|own| own.joint as usize + 1).max().unwrap_or(1)
    }

    /// An eighth of these are each vertex's, and that is at least one.
    #[inline(always)]
    pub fn of_pack(&self, pack: usize) -> &[Influence] {
        &self.list[self.starts[pack]..self.starts[pack + 1]]
    }
}

/// A run of a mesh's packs.
#[derive(Clone)]
pub(super) struct Vertices<'a> {
    pub run: Range<usize>,
    /// These are all the mesh's.
    pub count: usize,
    pub packs: &'a [VertexPack],
    pub influences: &'a Influences,
}

impl Vertices<'_> {
    /// How many of a pack's lanes are vertices of their own.
    #[inline(always)]
    pub fn lanes_in(&self, pack: usize) -> usize {
        Pack::WIDTH.min(self.count - pack * Pack::WIDTH)
    }
}
