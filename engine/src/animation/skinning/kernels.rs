//! Linear blend skinning, with a palette of `M` and the weights `w`:
//!
//! ```text
//! B = Σ w M          p′ = B p          t′ ∝ B t          n′ ∝ (Σ w N) n
//! ```
//!
//! `N` is the map of normals, which is `M` itself unless that is skewed. So most palettes need only
//! the one sum. The two kernels do the same arithmetic, and give the same bits.
//!
//! Each moves a block of vertices before it normalises and writes any. A root and a division take
//! forty cycles, and only short loops let the processor get on with the next vertex meanwhile.

use phalanx_simd::{Affine, Kernel, Lanes, Mask, Mat3, Pack, Row, Streams, Vec3};

use super::layout::{Skinned, VertexLayout};
use super::packs::{Influence, NORMAL, POSITION, TANGENT, Vertices};
use crate::animation::BoneMatrix;
use crate::animation::scratch::MatrixPack;

/// A crowd's vertices seldom fit the cache, so their lines are fetched this many vertices early: one
/// instance's with each vertex of a block.
const LOOKAHEAD: usize = 12;

/// Runs `$body` with `$each` as the number of influences on each vertex of a pack. The usual counts are
/// constants there, so that their loops unroll.
macro_rules! with_count {
    ($influences:expr, |$each:ident| $body:expr) => {
        with_count!($influences, $each, $body, 1 2 3 4)
    };
    ($influences:expr, $each:ident, $body:expr, $($count:literal)*) => {
        match $influences.len() / Pack::WIDTH {
            $($count => { let $each = $count; $body })*
            $each => $body,
        }
    };
}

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
        let Self { layout, vertices, palettes, targets, scratch } = self;
        let (matrices, for_normals) = scratch.split_at_mut(palettes[0].len());
        let (mut streams, mut block) =
            (Streams::new(targets), [Skinned::<L>::default(); Pack::WIDTH]);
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

            for (first, pack) in (0..).step_by(Pack::WIDTH).zip(vertices.run.clone()) {
                let (influences, numbers) =
                    (vertices.influences.of_pack(pack), &vertices.packs[pack]);
                let ahead = (first + LOOKAHEAD) * layout.stride();
                with_count!(influences, |each| {
                    let all = influences[..each * Pack::WIDTH].chunks_exact(each);
                    for (vertex, (own, out)) in all.zip(&mut block).enumerate() {
                        streams.prefetch(vertex, ahead);
                        let sum = Affine::from_array(blend(own, matrices, part));
                        carry(&layout, sum, |number| L::splat(numbers[number].0[vertex]), out);
                    }
                });
                for (vertex, out) in block.iter_mut().enumerate().filter(|_| is_skewed) {
                    let each = influences.len() / Pack::WIDTH;
                    let own = &influences[vertex * each..][..each];
                    let sum = Affine::from_array(blend(own, for_normals, part));
                    let bound = |number: usize| L::splat(numbers[number].0[vertex]);
                    out.normal = sum.linear * vector(bound, NORMAL);
                }
                layout.write_run(&block[..vertices.lanes_in(pack)], part, &mut streams, first);
            }
        }
    }
}

/// One matrix across two packs.
type MatrixRow = [Pack; 2];

/// A vertex in each lane. Each one's matrices are summed as rows, and only the sums are transposed.
impl Kernel for Task<'_, 1> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Self { layout, vertices, palettes: [palette], targets: [target], scratch } = self;
        let rows: &mut [MatrixRow] = bytemuck::cast_slice_mut(scratch);
        let (matrices, for_normals) = rows.split_at_mut(palette.len());
        let is_skewed = palette.iter().any(|matrix| matrix.affine().is_skewed());
        for ((matrix, row), for_normals) in
            palette.iter().zip(&mut *matrices).zip(&mut *for_normals)
        {
            *row = padded(matrix.affine());
            if is_skewed {
                *for_normals = padded(matrix.affine().for_normals());
            }
        }

        let mut block = [Skinned::<L>::default(); Pack::WIDTH];
        let mut sums = [MatrixRow::default(); Pack::WIDTH];
        for first in vertices.run.clone().step_by(block.len()) {
            let packs = first..vertices.run.end.min(first + block.len());
            for part in 0..L::PARTS {
                for (pack, out) in packs.clone().zip(&mut block) {
                    let (influences, numbers) =
                        (vertices.influences.of_pack(pack), &vertices.packs[pack]);
                    let bound = |number: usize| L::load(&numbers[number], part);
                    carry(&layout, blend_rows(influences, matrices, part, &mut sums), bound, out);
                    if is_skewed {
                        let sum = blend_rows(influences, for_normals, part, &mut sums);
                        out.normal = sum.linear * vector(bound, NORMAL);
                    }
                }
                for (pack, moved) in packs.clone().zip(&block) {
                    let mut streams =
                        Streams::within(target, layout.stride(), vertices.lanes_in(pack) - 1);
                    layout.write(
                        moved,
                        part,
                        &mut streams,
                        (pack - vertices.run.start) * Pack::WIDTH,
                    );
                }
            }
        }
    }
}

/// `Σ w M`, for matrices of `N` packs.
#[inline(always)]
fn blend<L: Lanes, const N: usize>(
    influences: &[Influence],
    matrices: &[[Pack; N]],
    part: usize,
) -> [L; N] {
    let Influence { joint, weight } = influences[0];
    let mut sum = L::load_each(&matrices[joint as usize], part);
    for value in &mut sum {
        *value = *value * weight;
    }
    for &Influence { joint, weight } in &influences[1..] {
        let matrix = &matrices[joint as usize];
        for index in 0..N {
            sum[index] += L::load(&matrix[index], part) * weight;
        }
    }
    sum
}

/// The same for one part of a pack's vertices.
#[inline(always)]
fn blend_rows<L: Lanes>(
    influences: &[Influence],
    matrices: &[MatrixRow],
    part: usize,
    sums: &mut [MatrixRow; Pack::WIDTH],
) -> Affine<L> {
    with_count!(influences, |each| sum_rows::<L>(influences, each, matrices, part, sums));
    Affine::read(part, |lane| &bytemuck::cast_ref::<_, [f32; 16]>(&sums[lane]).as_chunks().0[0])
}

#[inline(always)]
fn sum_rows<L: Lanes>(
    influences: &[Influence],
    each: usize,
    matrices: &[MatrixRow],
    part: usize,
    sums: &mut [MatrixRow; Pack::WIDTH],
) {
    let influences = &influences[..each * Pack::WIDTH];
    for vertex in part * L::WIDTH..(part + 1) * L::WIDTH {
        for piece in 0..L::PARTS {
            let sum = blend::<L, 2>(&influences[vertex * each..][..each], matrices, piece);
            L::store_each(sum, &mut sums[vertex], piece);
        }
    }
}

/// Moves a vertex whose ten numbers `bound` gives. A mirror turns the bitangent's sign.
#[inline(always)]
fn carry<L: Lanes>(
    layout: &VertexLayout,
    sum: Affine<L>,
    bound: impl Fn(usize) -> L + Copy,
    out: &mut Skinned<L>,
) {
    // Summed onto the translation, this fits the four registers that the matrix leaves.
    let Mat3 { x, y, z } = sum.linear;
    out.position =
        sum.translation + x * bound(POSITION) + y * bound(POSITION + 1) + z * bound(POSITION + 2);
    out.normal = sum.linear * vector(bound, NORMAL);
    if layout.tangent.is_some() {
        out.tangent = Row::new(
            sum.linear * vector(bound, TANGENT),
            bound(TANGENT + 3) * sum.linear.determinant().sign(),
        );
    }
}

#[inline(always)]
fn vector<L: Lanes>(numbers: impl Fn(usize) -> L, first: usize) -> Vec3<L> {
    Vec3::new(numbers(first), numbers(first + 1), numbers(first + 2))
}

#[inline(always)]
fn padded(matrix: Affine<f32>) -> MatrixRow {
    let mut row = [0.0; 16];
    row[..12].copy_from_slice(&matrix.to_array());
    bytemuck::cast(row)
}
