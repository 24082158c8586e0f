//! A scene's figures in Phalanx: posed by clips or by ragdolls, and skinned after every step.

use std::sync::Arc;

use glam::Vec3;
use phalanx::World;
use phalanx::animation::{
    AnimationError, BoneMask, BoneMatrix, BonePose, Character, Clip, Layer, Poses, Ragdoll,
    RagdollSpec, RootMotion, Skinner, VertexLayout, Y_UP,
};

use crate::Figure;

type Result<T> = std::result::Result<T, AnimationError>;

/// Copies of the bundled character.
#[derive(Debug)]
pub struct Cast {
    /// What each of them is.
    pub character: Arc<Character>,
    /// What the ragdolls were made from.
    pub spec: RagdollSpec,
    /// One for each figure that is limp, with that figure's index.
    pub ragdolls: Vec<(usize, Ragdoll)>,
    /// Each figure's pose and placement.
    pub poses: Poses,
    /// Each figure's palette.
    pub palettes: Vec<BoneMatrix>,
    /// Each figure's vertices in the world: a position, and a normal.
    pub vertices: Vec<[Vec3; 2]>,
    figures: Vec<Figure>,
    /// By [`Gait`](crate::Gait).
    gaits: [Clip; 2],
    /// Of one figure, and which bones and how much of it each takes.
    wave: Poses,
    arm: BoneMask,
    waving: Vec<f32>,
    skinner: Skinner,
    pose: Vec<BonePose>,
}

impl Cast {
    /// Adds the ragdolls to the world.
    pub(crate) fn new(figures: &[Figure], world: &mut World) -> Result<Self> {
        let character = Character::from_bytes(phalanx_assets::CHARACTER)?;
        let (skeleton, part, count) = (character.skeleton(), &character.parts()[0], figures.len());
        let motion = RootMotion::new(skeleton.bone_named("hips")?, Vec3::Y);
        let gait = |name| character.clip_named(name)?.with_root_motion(motion);
        let backend = world.backend();
        let mut cast = Self {
            spec: RagdollSpec::from_character(&character)?,
            ragdolls: Vec::new(),
            poses: Poses::new(skeleton, count)?.with_backend(backend)?,
            palettes: vec![BoneMatrix::IDENTITY; count * part.skin.joint_count()],
            vertices: vec![[Vec3::ZERO; 2]; count * part.mesh.vertex_count()],
            figures: figures.to_vec(),
            gaits: [gait("walk")?, gait("run")?],
            wave: Poses::new(skeleton, 1)?.with_backend(backend)?,
            arm: BoneMask::branch(skeleton, skeleton.bone_named("right_upper_arm")?)?,
            waving: figures.iter().map(|figure| f32::from(figure.waves)).collect(),
            skinner: Skinner::new(VertexLayout::NORMALS)?.with_backend(backend)?,
            pose: skeleton.rest_pose(),
            character: Arc::new(character),
        };
        cast.animate(0.0)?;
        for (index, figure) in figures.iter().enumerate().filter(|(_, figure)| figure.is_limp) {
            cast.poses.get(index, &mut cast.pose)?;
            let ragdoll = Ragdoll::new(world, &cast.spec, placement(figure), &cast.pose)?;
            cast.ragdolls.push((index, ragdoll));
        }
        cast.update(world).map(|()| cast)
    }

    /// Poses and skins every figure as it is at the world's time.
    pub(crate) fn update(&mut self, world: &World) -> Result<()> {
        self.animate(world.time())?;
        for (index, ragdoll) in &mut self.ragdolls {
            self.poses.get(*index, &mut self.pose)?;
            ragdoll.read(world, 1.0, &mut self.pose)?;
            self.poses.set(*index, &self.pose)?;
            self.poses.place(*index, ragdoll.placement())?;
        }
        let part = &self.character.parts()[0];
        self.poses.palettes(&part.skin, &mut self.palettes)?;
        let vertices = bytemuck::cast_slice_mut(&mut self.vertices);
        self.skinner.skin(&part.mesh, &self.palettes, vertices)
    }

    /// The furthest that any of the ragdolls' joints is beyond a limit, in radians.
    pub(crate) fn limit_excess(&self, world: &World) -> f32 {
        let joints = self.ragdolls.iter().flat_map(|(_, ragdoll)| ragdoll.joints());
        let excesses = joints.filter_map(|(bone, joint)| {
            let [low, high] = self.spec.limbs.iter().find(|limb| limb.bone == bone)?.limits;
            let angles = world.joint(joint).ok()?.angles();
            Some((low - angles).max(angles - high).max_element())
        });
        excesses.fold(0.0, f32::max)
    }

    fn animate(&mut self, time: f64) -> Result<()> {
        let mut playheads = Vec::with_capacity(self.figures.len());
        for (index, figure) in self.figures.iter().enumerate() {
            let (clip, start) = (&self.gaits[figure.gait as usize], f64::from(figure.phase));
            let travel = BoneMatrix::from(clip.travel(start, start + time)?);
            self.poses.place(index, BoneMatrix::from(placement(figure)) * travel)?;
            playheads.push(clip.looped(start + time));
        }
        self.poses.sample(&playheads)?;
        self.wave.sample(&[self.character.clip_named("wave")?.looped(time)])?;
        self.poses.blend(Layer::each(&self.wave, &self.waving).masked(&self.arm))
    }
}

fn placement(figure: &Figure) -> phalanx::Pose {
    phalanx::Pose::new(figure.pose.position, figure.pose.rotation * Y_UP)
}
