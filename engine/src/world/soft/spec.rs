//! The description of a soft body, before it is added to a world.

use glam::{Quat, Vec2, Vec3};

use crate::pose::Pose;
use crate::world::CollisionGroups;
use crate::world::error::{Result, finite, not_negative, positive, require, valid_pose};

/// The kinds of constraint that hold a soft body together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SoftConstraint {
    /// The length of an edge.
    Structural,
    /// The length of a diagonal of a [`cloth`](SoftBody::cloth)'s square.
    Shear,
    /// The distance across a fold: past one particle of a cloth or a rope, or across an edge that two
    /// triangles share.
    Bend,
    /// The volume of a tetrahedron.
    Volume,
}

/// How a kind of constraint gives.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Elasticity {
    /// For a distance, in m/N. For a volume it is the reciprocal of the bulk modulus, in 1/Pa. Zero is
    /// as stiff as the substeps allow, and infinity leaves the constraints out.
    pub compliance: f32,
    /// In seconds: the force is `(stretch + damping · its rate) / compliance`.
    pub damping: f32,
}

impl Elasticity {
    /// No constraint at all.
    pub const SLACK: Self = Self::new(f32::INFINITY, 0.0);

    /// With this compliance and damping.
    pub const fn new(compliance: f32, damping: f32) -> Self {
        Self { compliance, damping }
    }
}

#[derive(Clone, Debug)]
pub(super) enum Form {
    Cloth { corner: Vec3, size: Vec2, resolution: [u32; 2] },
    Cube { center: Vec3, size: f32, resolution: u32 },
    Rope(Vec<Vec3>),
    Triangles(Vec<Vec3>, Vec<[u32; 3]>),
    Tetrahedra(Vec<Vec3>, Vec<[u32; 4]>),
}

/// Cloth, a rope or a solid that deforms. Its values are checked when it is added to a world.
///
/// Each factory takes the whole `mass`, in kg, and the `stiffness` of one edge, in N/m, which may be
/// infinite. Shear is as stiff, volume is kept, and bending is left free, until
/// [`elasticity`](Self::elasticity) says otherwise.
///
/// ```
/// use phalanx::glam::{Vec2, Vec3};
/// use phalanx::{SoftBody, World, WorldSettings};
///
/// let mut world = World::new(WorldSettings::game())?;
/// let sheet = SoftBody::cloth(Vec3::Z, Vec2::ONE, [16, 16], 0.2, 1e4).pin([0, 15]);
/// let sheet = world.add_soft_body(sheet)?;
/// world.step();
/// let positions = world.soft_body(sheet)?.positions();
/// assert_eq!(positions[0], Vec3::Z);
/// assert!(positions[255].z < 1.0);
/// # Ok::<(), phalanx::WorldError>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct SoftBody {
    pub(super) form: Form,
    pub(super) mass: f32,
    stiffness: f32,
    elasticity: [Option<Elasticity>; 4],
    pub(super) pins: Vec<u32>,
    pub(super) pose: Pose,
    pub(super) velocity: Vec3,
    pub(super) traits: Traits,
    pub(super) thickness: Option<f32>,
}

/// What a soft body keeps of its description.
#[derive(Clone, Copy, Debug)]
pub(super) struct Traits {
    pub friction: f32,
    pub groups: CollisionGroups,
    pub has_self_collision: bool,
    pub wind: Option<Vec3>,
    pub linear_damping: f32,
}

impl SoftBody {
    /// A level sheet that runs along x and y from `corner`, with so many particles each way. They are
    /// numbered along x first, and share the mass evenly.
    pub fn cloth(
        corner: Vec3,
        size: Vec2,
        resolution: [u32; 2],
        mass: f32,
        stiffness: f32,
    ) -> Self {
        Self::new(Form::Cloth { corner, size, resolution }, mass, stiffness)
    }

    /// A solid cube with so many particles along each edge. They are numbered along x, then y, then z,
    /// and share the mass evenly.
    pub fn cube(center: Vec3, size: f32, resolution: u32, mass: f32, stiffness: f32) -> Self {
        Self::new(Form::Cube { center, size, resolution }, mass, stiffness)
    }

    /// A chain of particles, each joined to the next. They share the mass evenly.
    pub fn rope(points: &[Vec3], mass: f32, stiffness: f32) -> Self {
        Self::new(Form::Rope(points.to_vec()), mass, stiffness)
    }

    /// Cloth of any shape, whose mass is spread by area.
    ///
    /// Vertices at one position keep their numbers but move as one, so a mesh does not come apart at
    /// its seams. A triangle that is there twice, either way round, counts once. Vertices that no
    /// triangle uses stay where they are.
    pub fn from_triangles(
        vertices: &[Vec3],
        triangles: &[[u32; 3]],
        mass: f32,
        stiffness: f32,
    ) -> Self {
        Self::new(Form::Triangles(vertices.to_vec(), triangles.to_vec()), mass, stiffness)
    }

    /// A solid of any shape, whose mass is spread by volume. A tetrahedron's corners may come in any
    /// order. Vertices are treated as in [`from_triangles`](Self::from_triangles).
    pub fn from_tetrahedra(
        vertices: &[Vec3],
        tetrahedra: &[[u32; 4]],
        mass: f32,
        stiffness: f32,
    ) -> Self {
        Self::new(Form::Tetrahedra(vertices.to_vec(), tetrahedra.to_vec()), mass, stiffness)
    }

    pub(super) fn new(form: Form, mass: f32, stiffness: f32) -> Self {
        Self {
            form,
            mass,
            stiffness,
            elasticity: [None; 4],
            pins: Vec::new(),
            pose: Pose::IDENTITY,
            velocity: Vec3::ZERO,
            traits: Traits {
                friction: 0.5,
                groups: CollisionGroups::ALL,
                has_self_collision: false,
                wind: None,
                linear_damping: 0.0,
            },
            thickness: None,
        }
    }

    /// How one kind of its constraints gives.
    pub fn elasticity(mut self, kind: SoftConstraint, elasticity: Elasticity) -> Self {
        self.elasticity[kind as usize] = Some(elasticity);
        self
    }

    /// Fixes these particles where they are.
    pub fn pin(mut self, particles: impl IntoIterator<Item = u32>) -> Self {
        self.pins.extend(particles);
        self
    }

    /// Moves it by this, after its [`rotation`](Self::rotation).
    pub fn position(self, position: Vec3) -> Self {
        Self { pose: Pose { position, ..self.pose }, ..self }
    }

    /// Turns it about the origin of the points that it was given.
    pub fn rotation(self, rotation: Quat) -> Self {
        Self { pose: Pose { rotation, ..self.pose }, ..self }
    }

    /// The velocity at which all but its pinned particles start.
    pub fn velocity(self, velocity: Vec3) -> Self {
        Self { velocity, ..self }
    }

    /// How far its particles keep from colliders, in metres. The default is half the mean length of
    /// its edges, or for a solid a twentieth.
    pub fn thickness(self, thickness: f32) -> Self {
        Self { thickness: Some(thickness), ..self }
    }

    /// Coulomb's coefficient, which is mixed as a collider's is. The default is 0.5.
    pub fn friction(self, friction: f32) -> Self {
        Self { traits: Traits { friction, ..self.traits }, ..self }
    }

    /// What it collides with.
    pub fn groups(self, groups: CollisionGroups) -> Self {
        Self { traits: Traits { groups, ..self.traits }, ..self }
    }

    /// Has it collide with itself, as it always does with other soft bodies.
    pub fn self_collision(self) -> Self {
        Self { traits: Traits { has_self_collision: true, ..self.traits }, ..self }
    }

    /// Puts it in air that moves at this velocity, which may be zero. Otherwise it is in a vacuum.
    pub fn wind(self, wind: Vec3) -> Self {
        Self { traits: Traits { wind: Some(wind), ..self.traits }, ..self }
    }

    /// The rate at which its particles' velocities decay, in 1/s.
    pub fn linear_damping(self, linear_damping: f32) -> Self {
        Self { traits: Traits { linear_damping, ..self.traits }, ..self }
    }

    pub(super) fn elasticity_of(&self, kind: SoftConstraint) -> Elasticity {
        self.elasticity[kind as usize].unwrap_or(match kind {
            SoftConstraint::Bend => Elasticity::SLACK,
            SoftConstraint::Volume => Elasticity::default(),
            _ => Elasticity::new(self.stiffness.recip(), 0.0),
        })
    }

    pub(super) fn validated(self) -> Result<Self> {
        positive("a soft body's mass", self.mass)?;
        require(self.stiffness > 0.0, "a soft body's stiffness", "positive", self.stiffness)?;
        for Elasticity { compliance, damping } in self.elasticity.into_iter().flatten() {
            require(compliance >= 0.0, "a compliance", "zero or more", compliance)?;
            not_negative("a constraint's damping", damping)?;
        }
        finite("a velocity", self.velocity)?;
        self.thickness
            .map(|thickness| positive("a soft body's thickness", thickness))
            .transpose()?;
        not_negative("friction", self.traits.friction)?;
        self.traits.wind.map(|wind| finite("the wind", wind)).transpose()?;
        not_negative("linear damping", self.traits.linear_damping)?;
        Ok(Self { pose: valid_pose("a soft body's pose", self.pose)?, ..self })
    }
}
