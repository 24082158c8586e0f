//! Where a skinned vertex's values go in a buffer.

use phalanx_simd::{Lanes, Pack, Row, Streams, Vec3};

use crate::animation::error::{Result, require};

/// An interleaved vertex, counted in `f32`s. Whatever else is in it, such as UVs, is left as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct VertexLayout {
    stride: usize,
    position: usize,
    normal: Option<usize>,
    pub(super) tangent: Option<usize>,
}

impl VertexLayout {
    /// Three values: the position.
    pub const POSITIONS: Self = Self::new(3, 0);
    /// Six: the position, and then the normal.
    pub const NORMALS: Self = Self::new(6, 0).normal(3);
    /// Ten: those, and then the tangent with its sign.
    pub const TANGENTS: Self = Self::new(10, 0).normal(3).tangent(6);

    /// Vertices of `stride` values, with the position's three at an offset.
    pub const fn new(stride: usize, position: usize) -> Self {
        Self { stride, position, normal: None, tangent: None }
    }

    /// Adds the normal's three.
    pub const fn normal(self, offset: usize) -> Self {
        Self { normal: Some(offset), ..self }
    }

    /// Adds the tangent's four.
    pub const fn tangent(self, offset: usize) -> Self {
        Self { tangent: Some(offset), ..self }
    }

    /// How many values a vertex has.
    pub const fn stride(self) -> usize {
        self.stride
    }

    pub(super) fn validate(self) -> Result<()> {
        let parts = [(Some(self.position), 3), (self.normal, 3), (self.tangent, 4)];
        let spans = parts.map(|(at, width)| at.map_or(0..0, |at| at..at.saturating_add(width)));
        let is_apart = |one: usize, other: usize| {
            spans[one].end <= spans[other].start || spans[other].end <= spans[one].start
        };
        let fits = spans.iter().all(|span| span.end <= self.stride);
        let holds = fits && is_apart(0, 1) && is_apart(0, 2) && is_apart(1, 2);
        let rule = "of parts that fit its stride and do not overlap";
        require(holds, "a vertex layout", rule, format_args!("{self:?}"))
    }

    /// Writes vertices that follow each other in the streams, from the vertex `index`.
    #[inline(always)]
    pub(super) fn write_run<L: Lanes>(
        &self,
        run: &[Skinned<L>],
        part: usize,
        out: &mut Streams,
        index: usize,
    ) {
        match (*self, run.try_into()) {
            (Self::POSITIONS, Ok(run)) => write_packed::<L, 3>(run, part, out, index),
            (Self::NORMALS, Ok(run)) => write_packed::<L, 6>(run, part, out, index),
            (Self::TANGENTS, Ok(run)) => write_packed::<L, 10>(run, part, out, index),
            _ => {
                for (index, moved) in (index..).zip(run) {
                    self.write(moved, part, out, index);
                }
            }
        }
    }

    /// Normalises one part of eight vertices, and writes each as the vertex `index` of its stream.
    #[inline(always)]
    pub(super) fn write<L: Lanes>(
        &self,
        moved: &Skinned<L>,
        part: usize,
        out: &mut Streams,
        index: usize,
    ) {
        let (position, first) = (moved.position, index * self.stride);
        if self.normal == Some(self.position + 3) {
            // Two rows that overlap take fewer stores than two that are cut short.
            let normal = moved.normal.normalize();
            let rest = Row::new(Vec3::new(position.z, normal.x, normal.y), normal.z);
            out.write::<L, 4>(Row::new(position, normal.x), part, first + self.position);
            out.write::<L, 4>(rest, part, first + self.position + 2);
        } else {
            out.write::<L, 3>(Row::new(position, L::zero()), part, first + self.position);
            if let Some(at) = self.normal {
                out.write::<L, 3>(Row::new(moved.normal.normalize(), L::zero()), part, first + at);
            }
        }
        if let Some(at) = self.tangent {
            let tangent = Row::new(moved.tangent.vector.normalize(), moved.tangent.extra);
            out.write::<L, 4>(tangent, part, first + at);
        }
    }
}

/// Eight vertices of `N` values, with nothing between them, are `N` whole packs.
#[inline(always)]
fn write_packed<L: Lanes, const N: usize>(
    run: &[Skinned<L>; Pack::WIDTH],
    part: usize,
    out: &mut Streams,
    index: usize,
) {
    let mut values = [[L::zero(); N]; Pack::WIDTH];
    for (values, Skinned { position, normal, tangent }) in values.iter_mut().zip(run) {
        let (normal, along) = (normal.normalize(), tangent.vector.normalize());
        let all = [
            position.x,
            position.y,
            position.z,
            normal.x,
            normal.y,
            normal.z,
            along.x,
            along.y,
            along.z,
            tangent.extra,
        ];
        values.copy_from_slice(&all[..N]);
    }
    for (pack, &columns) in values.as_flattened().as_chunks().0.iter().enumerate() {
        out.write_columns(columns, part, index * N + pack * Pack::WIDTH);
    }
}

/// A vertex in each lane.
#[derive(Clone, Copy, Default)]
pub(super) struct Skinned<L> {
    pub position: Vec3<L>,
    pub normal: Vec3<L>,
    pub tangent: Row<L>,
}
