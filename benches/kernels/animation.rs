//! Each kernel of a frame of animation, alone.

use phalanx::Backend;
use phalanx::animation::{AnimationError, BoneMatrix, Layer, Poses, Skinner, VertexLayout};

use crate::rig::Rig;

/// One call on a [`Troupe`].
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum AnimationKernel {
    Sample,
    Blend,
    Mix,
    Add,
    Compose,
    /// With an instance in each lane.
    SkinCrowd,
    /// With a vertex in each lane.
    SkinOne,
}

impl AnimationKernel {
    /// Every one.
    pub const ALL: &[Self] = &[
        Self::Sample,
        Self::Blend,
        Self::Mix,
        Self::Add,
        Self::Compose,
        Self::SkinCrowd,
        Self::SkinOne,
    ];
}

/// Eight characters of a random rig, and all their buffers.
pub struct Troupe {
    rig: Rig,
    times: Vec<f64>,
    poses: Poses,
    others: [Poses; 2],
    palettes: Vec<BoneMatrix>,
    skinner: Skinner,
    vertices: Vec<f32>,
}

impl Troupe {
    const COUNT: usize = 8;

    /// One on which every kernel has run once, on this thread alone.
    pub fn new(backend: Backend) -> Self {
        crate::stay_on_this_thread();
        let troupe = || {
            let rig = Rig::random();
            let poses = || Poses::new(rig.clip.skeleton(), Self::COUNT)?.with_backend(backend);
            let mut others = [poses()?, poses()?];
            others[0].sample(&[rig.clip.at(0.5); Self::COUNT])?;
            Ok::<_, AnimationError>(Self {
                times: rig.times(Self::COUNT),
                poses: poses()?,
                others,
                palettes: vec![BoneMatrix::IDENTITY; Self::COUNT * rig.skin.joint_count()],
                skinner: Skinner::new(VertexLayout::NORMALS)?.with_backend(backend)?,
                vertices: vec![0.0; Self::COUNT * 6 * rig.mesh.vertex_count()],
                rig,
            })
        };
        let mut troupe = troupe().expect("the back end is available");
        AnimationKernel::ALL.iter().for_each(|&kernel| troupe.run(kernel));
        troupe
    }

    /// Makes one call.
    pub fn run(&mut self, kernel: AnimationKernel) {
        let Self { rig, times, poses, others: [moved, rest], palettes, skinner, vertices } = self;
        match kernel {
            AnimationKernel::Sample => poses
                .sample(&std::array::from_fn::<_, { Self::COUNT }, _>(|at| rig.clip.at(times[at]))),
            AnimationKernel::Blend => poses.blend(Layer::new(moved, 0.3)),
            AnimationKernel::Mix => poses.mix(&[Layer::new(moved, 0.3), Layer::new(rest, 0.7)]),
            // It adds no change, so that repeating it does not grow the scales without end.
            AnimationKernel::Add => poses.add(Layer::new(moved, 0.3), moved),
            AnimationKernel::Compose => poses.palettes(&rig.skin, palettes),
            AnimationKernel::SkinCrowd => skinner.skin(&rig.mesh, palettes, vertices),
            AnimationKernel::SkinOne => {
                skinner.skin(&rig.mesh, &palettes[..rig.skin.joint_count()], vertices)
            }
        }
        .expect("the buffers fit");
    }
}
