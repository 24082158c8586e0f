//! The bodies' state, in one hecs archetype.
//!
//! Constraints pick bodies at random, so each body has a row, and each column is eight aligned
//! values that a kernel transposes into lanes. Despawning would move another body's row, so rows are
//! pooled instead, and a body's index is its row for life.

use bytemuck::{Pod, Zeroable};
use glam::{Quat, Vec3};
use hecs::{Archetype, ArchetypeColumn, ArchetypeColumnMut, Component, Entity};

/// Where the body was when the step began.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(32))]
pub(crate) struct Placement {
    /// The centre of mass, to which the [`Displacement`] is still to be added.
    pub position: Vec3,
    /// How long it has been at rest, or a negative number if it has just diverged.
    pub rest_time: f32,
    pub rotation: Quat,
}

/// The placement one step earlier, for interpolation.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Previous(pub Placement);

/// How far it has moved from its [`Placement`].
///
/// Constraints see only these small differences. Between steps the translation keeps what the
/// position is too coarse to hold, so motion far from the origin is as smooth as near it.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(32))]
pub(crate) struct Displacement {
    pub translation: Vec3,
    /// One if its motion has stopped being finite in this step.
    pub diverged: f32,
    /// In the world's axes. It is the identity between steps.
    pub rotation: Quat,
}

/// Of the centre of mass, in the world's axes.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(32))]
pub(crate) struct Velocity {
    pub linear: Vec3,
    pub padding: f32,
    pub angular: Vec3,
    pub more_padding: f32,
}

/// How it yields. All zero unless it is dynamic.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(32))]
pub(crate) struct Mobility {
    /// In the body's axes: xx, yy, zz, xy, xz, yz.
    pub inverse_inertia: [f32; 6],
    pub inverse_mass: f32,
    /// How far it reaches from its centre of mass.
    pub radius: f32,
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(32))]
pub(crate) struct Massiveness {
    /// Laid out like its inverse.
    pub inertia: [f32; 6],
    pub mass: f32,
    pub gravity_scale: f32,
}

/// What acts on it in the next step, about its centre of mass. Damping is a rate, in 1/s.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(32))]
pub(crate) struct Load {
    pub force: Vec3,
    pub linear_damping: f32,
    pub torque: Vec3,
    pub angular_damping: f32,
}

type Row = (Placement, Previous, Displacement, Velocity, Mobility, Massiveness, Load);

#[derive(Default)]
pub(crate) struct Tables {
    entities: hecs::World,
    /// The entity in each row.
    rows: Vec<Entity>,
}

impl Tables {
    /// Fills a row with defaults, making it if it is the next one.
    pub fn clear_row(&mut self, row: u32) {
        match self.rows.get(row as usize) {
            Some(&entity) => self.entities.insert(entity, Row::default()).expect("rows last"),
            None => self.rows.push(self.entities.spawn(Row::default())),
        }
    }

    pub fn get<T: Component + Copy>(&self, row: u32) -> T {
        self.column::<T>()[row as usize]
    }

    pub fn get_mut<T: Component>(&mut self, row: u32) -> &mut T {
        self.entities.query_one_mut::<&mut T>(self.rows[row as usize]).expect("rows are whole")
    }

    /// The guard cannot cross threads, but the slice that it lends can.
    pub fn column<T: Component>(&self) -> ArchetypeColumn<'_, T> {
        self.archetype().get::<&T>().expect("rows are whole")
    }

    /// # Panics
    ///
    /// If the column is already borrowed.
    pub fn column_mut<T: Component>(&self) -> ArchetypeColumnMut<'_, T> {
        self.archetype().get::<&mut T>().expect("rows are whole")
    }

    /// Lends the columns that say where bodies are and where they are going.
    pub fn with_motions<R>(&self, read: impl FnOnce(Motions) -> R) -> R {
        let (placements, displacements, velocities) = (self.column(), self.column(), self.column());
        read(Motions {
            placements: &placements,
            displacements: &displacements,
            velocities: &velocities,
        })
    }

    fn archetype(&self) -> &Archetype {
        let mut archetypes = self.entities.archetypes();
        archetypes.find(|archetype| !archetype.is_empty()).expect("the ground has a row")
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Motions<'a> {
    pub placements: &'a [Placement],
    displacements: &'a [Displacement],
    pub velocities: &'a [Velocity],
}

impl Motions<'_> {
    /// From one body's centre of mass to another's, to full precision wherever they are.
    #[inline(always)]
    pub fn offset(&self, bodies: [u32; 2]) -> Vec3 {
        let (from, to) = (bodies[0] as usize, bodies[1] as usize);
        (self.placements[to].position - self.placements[from].position)
            + (self.displacements[to].translation - self.displacements[from].translation)
    }
}
