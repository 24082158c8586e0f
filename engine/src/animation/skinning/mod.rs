//! Moving one mesh by many palettes, on all the threads.

mod kernels;
mod layout;
mod mesh;
mod packs;

use std::fmt;
use std::ops::Range;

pub use layout::VertexLayout;
pub use mesh::SkinnedMesh;
use phalanx_simd::{Backend, Kernel, Pack};
use rayon::prelude::*;

use self::kernels::Task;
use super::BoneMatrix;
use super::error::{Result, require, room};
use super::scratch::Scratch;
use crate::backend::choose_backend;

/// Fewer vertices than this are not worth splitting.
const LEAST_VERTICES: usize = 4096;

/// Nor are fewer than this for each joint, since each task prepares the palettes again.
const LEAST_VERTICES_OF_A_JOINT: usize = 16;

/// Skins meshes into vertex buffers. It allocates only when it first meets a mesh with more joints.
pub struct Skinner {
    layout: VertexLayout,
    backend: Backend,
    scratch: Scratch,
}

impl Skinner {
    /// One that writes vertices in this layout.
    ///
    /// # Errors
    ///
    /// If the layout's parts overlap or pass its stride, or `PHALANX_SIMD` names a back end that
    /// cannot be used.
    pub fn new(layout: VertexLayout) -> Result<Self> {
        layout.validate()?;
        Ok(Self { layout, backend: choose_backend(None)?, scratch: Scratch::default() })
    }

    /// Runs on another back end.
    ///
    /// # Errors
    ///
    /// If this processor cannot run it.
    pub fn with_backend(self, backend: Backend) -> Result<Self> {
        Ok(Self { backend: choose_backend(Some(backend))?, ..self })
    }

    /// Writes the mesh's vertices once for each palette, one instance after another.
    ///
    /// Normals and tangents come out with unit length, and normals stay square to the surface
    /// under any scale.
    ///
    /// # Errors
    ///
    /// If `palettes` is not a whole number of palettes, the buffer is short, or the layout has
    /// tangents and the mesh has none.
    pub fn skin(
        &mut self,
        mesh: &SkinnedMesh,
        palettes: &[BoneMatrix],
        out: &mut [f32],
    ) -> Result<()> {
        let (joints, given) = (mesh.joint_count(), palettes.len());
        let rule = format_args!("a multiple of the mesh's {joints} joints");
        require(given % joints == 0, "the number of matrices", rule, given)?;
        let can_fill = self.layout.tangent.is_none() || !mesh.mesh().tangents.is_empty();
        require(
            can_fill,
            "a mesh for a layout with tangents",
            "one that has them",
            "one with none",
        )?;
        let length = mesh.vertex_count().saturating_mul(self.layout.stride());
        let out = room("the vertex buffer", out, length.saturating_mul(given / joints))?;

        let is_single_task = given <= joints && mesh.vertex_count() < LEAST_VERTICES;
        self.scratch.reserve(2 * mesh.joints_used(), is_single_task);
        let job = Job { skinner: self, mesh };
        let groups = out.par_chunks_mut(length.saturating_mul(Pack::WIDTH));
        groups.zip(palettes.par_chunks(joints * Pack::WIDTH)).for_each(|(out, palettes)| {
            if palettes.len() == joints * Pack::WIDTH {
                job.start::<{ Pack::WIDTH }>(palettes, out);
            } else {
                let instances = out.par_chunks_mut(length).zip(palettes.par_chunks(joints));
                instances.for_each(|(out, palette)| job.start::<1>(palette, out));
            }
        });
        Ok(())
    }
}

impl fmt::Debug for Skinner {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Skinner").field("layout", &self.layout).finish_non_exhaustive()
    }
}

struct Job<'a> {
    skinner: &'a Skinner,
    mesh: &'a SkinnedMesh,
}

impl Job<'_> {
    fn start<const N: usize>(&self, palettes: &[BoneMatrix], out: &mut [f32])
    where
        for<'a> Task<'a, N>: Kernel<Output = ()>,
    {
        let (joints, used) = (self.mesh.joint_count(), self.mesh.joints_used());
        let palettes = std::array::from_fn(|instance| &palettes[instance * joints..][..used]);
        let mut targets = out.chunks_mut(out.len() / N);
        let targets = std::array::from_fn(|_| targets.next().unwrap_or_default());
        self.spread(palettes, targets, 0..self.mesh.vertex_count().div_ceil(Pack::WIDTH));
    }

    /// Halves a run of packs for as long as that pays.
    fn spread<const N: usize>(
        &self,
        palettes: [&[BoneMatrix]; N],
        mut targets: [&mut [f32]; N],
        run: Range<usize>,
    ) where
        for<'a> Task<'a, N>: Kernel<Output = ()>,
    {
        let Skinner { layout, backend, scratch } = self.skinner;
        let least = LEAST_VERTICES.max(LEAST_VERTICES_OF_A_JOINT * palettes[0].len());
        if run.len() * Pack::WIDTH < least || rayon::current_num_threads() == 1 {
            let vertices = self.mesh.vertices(run);
            let layout = *layout;
            return scratch.with(|scratch| {
                let targets = targets.each_mut().map(|target| &mut **target);
                backend.run(Task { layout, vertices, palettes, targets, scratch });
            });
        }
        let half = run.len() / 2;
        let fronts = targets.each_mut().map(|target| {
            target
                .split_off_mut(..half * Pack::WIDTH * layout.stride())
                .expect("a target holds its run")
        });
        rayon::join(
            || self.spread(palettes, fronts, run.start..run.start + half),
            || self.spread(palettes, targets, run.start + half..run.end),
        );
    }
}
