//! Adding, reading and changing a world's soft bodies.

use glam::Vec3;

use super::grips::Attachment;
use super::mesh::two_areas;
use super::state::seat;
use super::tables::{Motions, Previous, Rows, flat};
use super::{Soft, SoftBody};
use crate::world::World;
use crate::world::error::{Result, WorldError, finite, require};
use crate::world::handles::{BodyHandle, SoftBodyHandle};

impl World {
    /// Adds a soft body.
    ///
    /// # Errors
    ///
    /// If a value is not valid, an index is out of range, or an element has no size.
    pub fn add_soft_body(&mut self, body: SoftBody) -> Result<SoftBodyHandle> {
        let index = self.particles.soft_bodies.insert(Soft::new(body, self.steps)?);
        Ok(SoftBodyHandle(self.particles.soft_bodies.key(index)))
    }

    /// Removes a soft body.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    pub fn remove_soft_body(&mut self, handle: SoftBodyHandle) -> Result<()> {
        self.particles.soft_bodies.remove(self.find_soft_body(handle)?);
        Ok(())
    }

    /// A soft body, to be read.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    pub fn soft_body(&self, handle: SoftBodyHandle) -> Result<SoftBodyRef<'_>> {
        Ok(SoftBodyRef { world: self, index: self.find_soft_body(handle)? })
    }

    /// A soft body, to be changed.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    pub fn soft_body_mut(&mut self, handle: SoftBodyHandle) -> Result<SoftBodyMut<'_>> {
        Ok(SoftBodyMut { index: self.find_soft_body(handle)?, world: self })
    }

    /// Every soft body. They are in the order that they were added, until one takes a removed one's place.
    pub fn soft_bodies(&self) -> impl Iterator<Item = SoftBodyRef<'_>> {
        self.particles.soft_bodies.iter().map(|(index, _)| SoftBodyRef { world: self, index })
    }

    fn find_soft_body(&self, handle: SoftBodyHandle) -> Result<u32> {
        self.particles.soft_bodies.find(handle.0).ok_or(WorldError::StaleHandle("soft body"))
    }
}

/// A soft body in a world. Each list has an entry for each particle, in the order of its vertices.
#[derive(Clone, Copy)]
pub struct SoftBodyRef<'a> {
    world: &'a World,
    index: u32,
}

impl<'a> SoftBodyRef<'a> {
    /// Its handle.
    pub fn handle(self) -> SoftBodyHandle {
        SoftBodyHandle(self.world.particles.soft_bodies.key(self.index))
    }

    /// How many particles it has.
    pub fn particle_count(self) -> usize {
        self.body().rows_of.len()
    }

    /// Where they are.
    pub fn positions(self) -> Vec<Vec3> {
        let (rows, origin) = (self.body().columns.get::<Rows>(), self.body().obstacles.origin);
        self.each(|row| flat(&rows)[row].vector() + origin)
    }

    /// Where they are between the last two steps, as in
    /// [`interpolated_pose`](crate::BodyRef::interpolated_pose).
    pub fn interpolated_positions(self) -> Vec<Vec3> {
        let (Soft { columns, obstacles, .. }, share) = (self.body(), self.world.step_share());
        let (rows, previous) = (columns.get::<Rows>(), columns.get::<Previous>());
        let (rows, previous) = (flat(&rows), flat(bytemuck::cast_slice(&previous)));
        self.each(|row| previous[row].vector().lerp(rows[row].vector(), share) + obstacles.origin)
    }

    /// Where they lie in the shape that it was made with, before that was turned and placed. They are
    /// measured from a point in or near that shape.
    pub fn rest_positions(self) -> Vec<Vec3> {
        self.each(|row| self.body().particles[row].rest)
    }

    /// Their velocities.
    pub fn velocities(self) -> Vec<Vec3> {
        let motions = self.body().columns.get::<Motions>();
        self.each(|row| motions[seat(row).0].velocity.lane(seat(row).1))
    }

    /// Their masses. Of vertices at one position, the first has all of it.
    pub fn masses(self) -> Vec<f32> {
        let mut masses: Vec<f32> =
            self.body().particles.iter().map(|particle| particle.mass).collect();
        self.each(|row| std::mem::take(&mut masses[row]))
    }

    /// Its surface. A solid's triangles run anticlockwise as seen from outside, and a rope has none.
    pub fn triangles(self) -> &'a [[u32; 3]] {
        &self.body().triangles
    }

    /// Unit normals of that surface, weighted by area, or zero for a particle that is not on it. Where
    /// triangles lie back to back on the same vertices, the first of them decides.
    pub fn normals(self) -> Vec<Vec3> {
        let mut sums = vec![[Vec3::ZERO; 2]; self.particle_count()];
        for (triangle, corners) in self.triangles().iter().zip(self.corners()) {
            let area = two_areas(corners);
            for &corner in triangle {
                let [sum, first] = &mut sums[corner as usize];
                *sum += area;
                *first = if *first == Vec3::ZERO { area } else { *first };
            }
        }
        let normal = |[sum, first]: [Vec3; 2]| {
            if sum.length() > 1e-3 * first.length() { sum } else { first }.normalize_or_zero()
        };
        sums.into_iter().map(normal).collect()
    }

    /// The volume within its surface, if that is closed. It is negative while it is inside out.
    pub fn volume(self) -> f32 {
        let cones = self.corners().into_iter().map(|corners| {
            let [a, b, c] = corners.map(|corner| corner.as_dvec3());
            a.dot(b.cross(c))
        });
        (cones.sum::<f64>() / 6.0) as f32
    }

    /// Of each triangle, in the body's own frame.
    fn corners(self) -> Vec<[Vec3; 3]> {
        let rows = self.body().columns.get::<Rows>();
        let points = self.each(|row| flat(&rows)[row].vector());
        self.triangles()
            .iter()
            .map(|corners| corners.map(|corner| points[corner as usize]))
            .collect()
    }

    fn each<T>(self, mut read: impl FnMut(usize) -> T) -> Vec<T> {
        self.body().rows_of.iter().map(|&row| read(row as usize)).collect()
    }

    fn body(self) -> &'a Soft {
        &self.world.particles.soft_bodies[self.index]
    }
}

/// A soft body in a world, to be changed.
///
/// Each call refuses a particle that is out of range and values that are not finite, and then changes
/// nothing.
pub struct SoftBodyMut<'a> {
    world: &'a mut World,
    index: u32,
}

impl SoftBodyMut<'_> {
    /// The body, to be read.
    pub fn get(&self) -> SoftBodyRef<'_> {
        SoftBodyRef { world: self.world, index: self.index }
    }

    /// Stops a particle where it is. From then on it moves only at the velocity that you give it.
    pub fn pin(&mut self, particle: u32) -> Result<()> {
        let row = self.body().row_of(particle)?;
        self.body().pin(row);
        Ok(())
    }

    /// Ties a particle to the point of a rigid body at which it now is, until either is removed. They
    /// pull on each other, and the particle passes through colliders.
    pub fn attach(&mut self, particle: u32, body: BodyHandle) -> Result<()> {
        let (pose, soft) = (self.world.body(body)?.pose(), self.body());
        let row = soft.row_of(particle)?;
        let (mass, position) =
            (soft.particles[row].mass, flat(&soft.columns.get::<Rows>())[row].vector());
        require(mass > 0.0, "an attached particle", "one that an element uses", particle)?;
        let anchor =
            pose.rotation.conjugate() * (position - (pose.position - soft.obstacles.origin));
        soft.set_hold(row, mass.recip(), false);
        soft.attachments.push(Attachment { row, body: body.0, anchor, mover: 0, arm: Vec3::ZERO });
        Ok(())
    }

    /// Frees a particle that is pinned or attached.
    pub fn release(&mut self, particle: u32) -> Result<()> {
        let row = self.body().row_of(particle)?;
        self.body().release(row);
        Ok(())
    }

    /// Moves a particle at once, through anything that is in the way.
    pub fn set_position(&mut self, particle: u32, position: Vec3) -> Result<()> {
        let body = self.body();
        let row = body.row_of(particle)?;
        body.set_position(row, finite("a position", position)? - body.obstacles.origin);
        Ok(())
    }

    /// Sets a particle's velocity.
    pub fn set_velocity(&mut self, particle: u32, velocity: Vec3) -> Result<()> {
        let row = self.body().row_of(particle)?;
        self.body().set_velocity(row, finite("a velocity", velocity)?);
        Ok(())
    }

    /// Sets the velocity of the air around it, or with `None` takes the air away.
    pub fn set_wind(&mut self, wind: Option<Vec3>) -> Result<()> {
        self.body().traits.wind = wind.map(|wind| finite("the wind", wind)).transpose()?;
        Ok(())
    }

    fn body(&mut self) -> &mut Soft {
        &mut self.world.particles.soft_bodies[self.index]
    }
}
