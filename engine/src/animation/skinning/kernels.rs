//! Linear blend skinning, with a palette of `M` and the weights `w`:
//!
//! ```text
//! B = Σ w M          p′ = B p          t′ ∝ B t          n′ ∝ (Σ w N) n
//! ```
//!
//! `N` is the map of normals, which is `M` itself unless that is skewed. So most palettes need only
//! the one sum. The two kernels do the same arithmetic, and give the same bits.

use phalanx_simd::{Affine, Kernel, Lanes, Mask, Pack, Quad, Row, Vec3};

use super::layout::{Skinned, VertexLayout};
use super::mesh::{Influence, Vertices};
use crate::animation::BoneMatrix;
use crate::animation::scratch::MatrixPack;

/// A run of vertices, for `N` instances.
pub(super) struct Task<'a, const N: usize> {
    pub layout: VertexLayout,
    pub vertices: Vertices<'a>,
    /// As far as the mesh uses them.
    pub palettes: [&'a [BoneMatrix]; N],
    pub targets: [&'a mut [f32]; N],
    /// Two packs for each joint.
    pub scratch: &'a mut [MatrixPack],
}

/// An instance in each lane. All have the same joints and weights, so nothing is gathered.
impl Kernel for Task<'_, { Pack::WIDTH }> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Self { layout, vertices, palettes, mut targets, scratch } = self;
        let (matrices, for_normals) = scratch.split_at_mut(palettes[0].len());
        for part in 0..L::PARTS {
            let mut is_skewed = false;
            for (joint, packs) in matrices.iter_mut().enumerate() {
                let matrix = Affine::<L>::read(part, |lane| &palettes[lane][joint].0);
                matrix.store(packs, part);
                is_skewed |= matrix.is_skewed().any();
            }
            for (packs, out) in matrices.iter().zip(&mut *for_normals).filter(|_| is_skewed) {
                Affine::<L>::load(packs, part).for_normals().store(out, part);
            }

            for vertex in 0..vertices.positions.len() {
                let (influences, first) = (vertices.influences(vertex), vertex * layout.stride());
                let sum = blend_packs::<L>(influences, matrices, part);
                let normals =
                    if is_skewed { blend_packs(influences, for_normals, part) } else { sum };
                let tangent =
                    layout.tangent.map_or(Quad::default(), |_| tangent(&vertices, vertex));
                let bound = Skinned {
                    position: Vec3::splat(vertices.positions[vertex].into()),
                    normal: Vec3::splat(vertices.normals[vertex].into()),
                    tangent: Row::splat(&tangent),
                };
                layout.write(
                    moved(&layout, bound, sum, normals),
                    part,
                    #[inline(always)]
                    |lane, offset, values| put(targets[lane], first + offset, values),
                );
            }
        }
    }
}

/// A vertex in each lane. Each one's matrices are summed as rows, and only the sums are transposed.
impl Kernel for Task<'_, 1> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Self { layout, vertices, palettes: [palette], targets: [target], scratch } = self;
        let is_skewed = palette.iter().any(|matrix| matrix.affine().is_skewed());
        let for_normals: &mut [BoneMatrix] = bytemuck::cast_slice_mut(scratch);
        for (matrix, out) in palette.iter().zip(&mut *for_normals).filter(|_| is_skewed) {
            out.0 = matrix.affine().for_normals().to_array();
        }

        let (mut sums, mut normal_sums) = ([[0.0; 12]; Pack::WIDTH], [[0.0; 12]; Pack::WIDTH]);
        let count = vertices.positions.len();
        for first in (0..count).step_by(Pack::WIDTH) {
            let used = Pack::WIDTH.min(count - first);
            for lane in 0..used {
                sums[lane] = blend_rows(vertices.influences(first + lane), palette);
                if is_skewed {
                    normal_sums[lane] = blend_rows(vertices.influences(first + lane), for_normals);
                }
            }
            let vertex = |lane: usize| first + lane.min(used - 1);
            for part in 0..L::PARTS {
                let sum = Affine::<L>::read(part, |lane| &sums[lane]);
                let normals =
                    if is_skewed { Affine::read(part, |at| &normal_sums[at]) } else { sum };
                let bound = Skinned {
                    position: Row::read(part, |at| Quad::new(vertices.positions[vertex(at)], 0.0))
                        .vector,
                    normal: Row::read(part, |at| Quad::new(vertices.normals[vertex(at)], 0.0))
                        .vector,
                    tangent: match layout.tangent {
                        Some(_) => Row::read(part, |lane| tangent(&vertices, vertex(lane))),
                        None => Row::default(),
                    },
                };
                layout.write(
                    moved(&layout, bound, sum, normals),
                    part,
                    #[inline(always)]
                    |lane, offset, values| {
                        put(target, vertex(lane) * layout.stride() + offset, values)
                    },
                );
            }
        }
    }
}

#[inline(always)]
fn blend_packs<L: Lanes>(
    influences: &[Influence],
    matrices: &[MatrixPack],
    part: usize,
) -> Affine<L> {
    let Influence { joint, weight } = influences[0];
    let mut sum = Affine::load(&matrices[joint as usize], part) * L::splat(weight);
    for &Influence { joint, weight } in &influences[1..] {
        sum += Affine::load(&matrices[joint as usize], part) * L::splat(weight);
    }
    sum
}

#[inline(always)]
fn blend_rows(influences: &[Influence], matrices: &[BoneMatrix]) -> [f32; 12] {
    let thirds = |Influence { joint, weight }| {
        let thirds = matrices[joint as usize].0.as_chunks().0;
        [0, 1, 2].map(|third| glam::Vec4::from_array(thirds[third]) * weight)
    };
    let mut sum = thirds(influences[0]);
    for &influence in &influences[1..] {
        let [a, b, c] = thirds(influence);
        sum = [sum[0] + a, sum[1] + b, sum[2] + c];
    }
    bytemuck::cast(sum)
}

/// A mirror turns the bitangent's sign.
#[inline(always)]
fn moved<L: Lanes>(
    layout: &VertexLayout,
    mut vertex: Skinned<L>,
    sum: Affine<L>,
    for_normals: Affine<L>,
) -> Skinned<L> {
    vertex.position = sum.transform_point(vertex.position);
    if layout.normal.is_some() {
        vertex.normal = (for_normals.linear * vertex.normal).normalize();
    }
    if layout.tangent.is_some() {
        let sign = vertex.tangent.extra * sum.linear.determinant().sign();
        vertex.tangent = Row::new((sum.linear * vertex.tangent.vector).normalize(), sign);
    }
    vertex
}

#[inline(always)]
fn tangent(vertices: &Vertices, vertex: usize) -> Quad {
    Quad(vertices.tangents[vertex].to_array())
}

#[inline(always)]
fn put(target: &mut [f32], at: usize, values: &[f32]) {
    target[at..][..values.len()].copy_from_slice(values);
}
