//! One large scene. Its handles cross as numbers, and its quaternions have w first.

use numpy::{PyReadonlyArray1, PyReadwriteArray1};
use phalanx::glam::{Vec2, Vec3};
use phalanx::{
    BodyHandle, BodyKind, Collider, ContactMaterial, ConvexHull, Event, Heightfield,
    InstanceHandle, Interpolation, JointDrive, JointHandle, Pose, QueryFilter, Ray, RigidBody,
    TriangleMesh, WorldSettings,
};
use pyo3::prelude::*;

use crate::joint::JointOptions;
use crate::snapshot::{Cast, Owned};
use crate::threads::Threads;
use crate::{field, refused};

pub type Floats<'py> = PyReadonlyArray1<'py, f32>;
type Handles<'py> = PyReadonlyArray1<'py, u64>;
pub type Place = ([f32; 3], [f32; 4]);

/// A shape in its own frame, in metres. Round shapes lie along z, and a plane faces that way.
#[pyclass(frozen, module = "phalanx")]
pub struct Shape(phalanx::Shape);

#[pymethods]
impl Shape {
    #[staticmethod]
    fn plane() -> Self {
        Self(phalanx::Shape::Plane)
    }

    #[staticmethod]
    fn sphere(radius: f32) -> PyResult<Self> {
        Self::checked(phalanx::Shape::sphere(radius))
    }

    #[staticmethod]
    fn capsule(radius: f32, half_length: f32) -> PyResult<Self> {
        Self::checked(phalanx::Shape::capsule(radius, half_length))
    }

    #[staticmethod]
    fn cylinder(radius: f32, half_length: f32) -> PyResult<Self> {
        Self::checked(phalanx::Shape::cylinder(radius, half_length))
    }

    #[staticmethod]
    #[pyo3(name = "box")]
    fn cuboid(half_extents: [f32; 3]) -> PyResult<Self> {
        Self::checked(phalanx::Shape::cuboid(half_extents.into()))
    }

    #[staticmethod]
    fn ellipsoid(radii: [f32; 3]) -> PyResult<Self> {
        Self::checked(phalanx::Shape::ellipsoid(radii.into()))
    }

    #[staticmethod]
    fn hull(points: Vec<[f32; 3]>) -> PyResult<Self> {
        Ok(Self(phalanx::Shape::Hull(ConvexHull::new(&vectors(&points)).map_err(refused)?)))
    }

    #[staticmethod]
    fn mesh(vertices: Vec<[f32; 3]>, triangles: Vec<[u32; 3]>) -> PyResult<Self> {
        Ok(Self(phalanx::Shape::Mesh(
            TriangleMesh::new(&vectors(&vertices), &triangles).map_err(refused)?,
        )))
    }

    /// Rows run along y and columns along x, about the origin.
    #[staticmethod]
    fn heightfield(heights: Vec<Vec<f32>>, spacing: [f32; 2]) -> PyResult<Self> {
        let (rows, columns) = (heights.len(), heights.first().map_or(0, Vec::len));
        if heights.iter().any(|row| row.len() != columns) {
            return Err(refused("each row of heights must have the same length"));
        }
        let field = Heightfield::new(
            rows,
            columns,
            Vec2::from(spacing),
            heights.concat(),
            Interpolation::Triangles,
        );
        Ok(Self(phalanx::Shape::Heightfield(field.map_err(refused)?)))
    }
}

impl Shape {
    fn checked(shape: phalanx::Shape) -> PyResult<Self> {
        shape.validate().map_err(refused)?;
        Ok(Self(shape))
    }
}

#[pyclass(module = "phalanx._native")]
pub struct World {
    pub world: phalanx::World,
    threads: Threads,
    cast: Cast,
}

#[pymethods]
impl World {
    #[new]
    fn new(
        preset: &str,
        timestep: Option<f32>,
        substeps: Option<u32>,
        soft: (Option<f32>, Option<u32>),
        gravity: Option<[f32; 3]>,
        sleeping: Option<bool>,
        threads: usize,
    ) -> PyResult<Self> {
        let mut settings = match preset {
            "default" => WorldSettings::default(),
            "fast" => WorldSettings::fast(),
            "accurate" => WorldSettings::accurate(),
            "game" => WorldSettings::game(),
            other => {
                return Err(refused(format_args!(
                    "the preset must be default, fast, accurate or game, not {other:?}"
                )));
            }
        };
        settings.timestep = timestep.unwrap_or(settings.timestep);
        settings.substeps = substeps.unwrap_or(settings.substeps);
        settings.soft_timestep = soft.0.unwrap_or(settings.soft_timestep);
        settings.soft_refinement = soft.1.unwrap_or(settings.soft_refinement);
        settings.gravity = gravity.map_or(settings.gravity, Vec3::from);
        settings.sleeping = sleeping.unwrap_or(settings.sleeping);
        Ok(Self {
            world: phalanx::World::new(settings).map_err(refused)?,
            threads: Threads(threads),
            cast: Cast::default(),
        })
    }

    fn step(&mut self, python: Python, steps: usize) -> PyResult<()> {
        self.threads.run(python, || (0..steps).for_each(|_| self.world.step()))
    }

    fn time(&self) -> f64 {
        self.world.time()
    }

    fn state_hash(&self) -> u64 {
        self.world.state_hash()
    }

    fn threads(&self) -> usize {
        self.threads.0
    }

    fn snapshot(&self, python: Python) -> (Vec<u8>, Vec<Py<PyAny>>) {
        self.cast.save(python, &self.world)
    }

    fn restore(&mut self, bytes: &[u8], models: Vec<Owned>) -> PyResult<()> {
        self.cast.restore(&mut self.world, bytes, models)
    }

    fn bodies(&self) -> Vec<u64> {
        self.world.bodies().map(|body| body.handle().to_bits()).collect()
    }

    fn soft_bodies(&self) -> Vec<u64> {
        self.world.soft_bodies().map(|body| body.handle().to_bits()).collect()
    }

    fn fluids(&self) -> Vec<u64> {
        self.world.fluids().map(|fluid| fluid.handle().to_bits()).collect()
    }

    /// `surface` is a density, a friction and a restitution. A row of `states` is as `states` writes it.
    fn add_bodies(
        &mut self,
        kind: &str,
        shapes: Vec<(PyRef<Shape>, Place)>,
        surface: ([f32; 3], bool),
        states: Floats,
    ) -> PyResult<Vec<u64>> {
        let mut body = RigidBody::new(match kind {
            "dynamic" => BodyKind::Dynamic,
            "kinematic" => BodyKind::Kinematic,
            "static" => BodyKind::Static,
            other => {
                return Err(refused(format_args!(
                    "the kind must be dynamic, kinematic or static, not {other:?}"
                )));
            }
        });
        let ([density, friction, restitution], reports) = surface;
        for (shape, place) in shapes {
            let Pose { position, rotation } = pose(place);
            let collider = Collider::new(shape.0.clone())
                .position(position)
                .rotation(rotation)
                .density(density);
            let collider = collider.material(ContactMaterial::new(friction, restitution));
            body = body.collider(if reports { collider.report_contacts() } else { collider });
        }
        let mut added = Vec::new();
        for &state in states.as_slice()?.as_chunks().0 {
            let (Pose { position, rotation }, linear, angular) = split(state);
            let body = body.clone().position(position).rotation(rotation);
            match self.world.add_body(body.linear_velocity(linear).angular_velocity(angular)) {
                Ok(handle) => added.push(handle),
                Err(error) => {
                    added
                        .into_iter()
                        .rev()
                        .try_for_each(|handle| self.world.remove_body(handle))
                        .map_err(refused)?;
                    return Err(refused(error));
                }
            }
        }
        Ok(added.into_iter().map(BodyHandle::to_bits).collect())
    }

    fn remove_body(&mut self, body: u64) -> PyResult<()> {
        self.world.remove_body(BodyHandle::from_bits(body)).map_err(refused)
    }

    /// Writes each one's position, quaternion, linear velocity and angular velocity.
    fn states(&self, bodies: Handles, mut out: PyReadwriteArray1<f32>) -> PyResult<()> {
        for (&body, row) in
            bodies.as_slice()?.iter().zip(out.as_slice_mut()?.as_chunks_mut::<13>().0)
        {
            let body = self.world.body(BodyHandle::from_bits(body)).map_err(refused)?;
            let Pose { position, rotation } = body.pose();
            position.write_to_slice(row);
            row[3] = rotation.w;
            for (first, vector) in
                [(4, rotation.xyz()), (7, body.linear_velocity()), (10, body.angular_velocity())]
            {
                vector.write_to_slice(&mut row[first..]);
            }
        }
        Ok(())
    }

    fn set_pose(&mut self, body: u64, place: Place) -> PyResult<()> {
        self.body(body)?.set_pose(pose(place)).map_err(refused)
    }

    fn set_velocity(&mut self, body: u64, linear: [f32; 3], angular: [f32; 3]) -> PyResult<()> {
        self.body(body)?.set_velocity(linear.into(), angular.into()).map_err(refused)
    }

    fn push(
        &mut self,
        body: u64,
        amount: [f32; 3],
        point: Option<[f32; 3]>,
        is_impulse: bool,
    ) -> PyResult<()> {
        let mut body = self.body(body)?;
        match (is_impulse, point) {
            (true, None) => body.apply_impulse(amount.into()),
            (true, Some(point)) => body.apply_impulse_at(amount.into(), point.into()),
            (false, None) => body.apply_force(amount.into()),
            (false, Some(point)) => body.apply_force_at(amount.into(), point.into()),
        }
        .map_err(refused)
    }

    fn add_joint(
        &mut self,
        first: Option<u64>,
        second: u64,
        options: JointOptions,
    ) -> PyResult<u64> {
        let (first, second) = (first.map(BodyHandle::from_bits), BodyHandle::from_bits(second));
        Ok(self.world.add_joint(first, second, options.joint()?).map_err(refused)?.to_bits())
    }

    fn remove_joint(&mut self, joint: u64) -> PyResult<()> {
        self.world.remove_joint(JointHandle::from_bits(joint)).map_err(refused)
    }

    fn set_control(&mut self, joint: u64, control: f32) -> PyResult<()> {
        self.joint(joint)?.set_control(control).map_err(refused)
    }

    fn set_controls(&mut self, joint: u64, controls: [f32; 3]) -> PyResult<()> {
        self.joint(joint)?.set_controls(controls.into()).map_err(refused)
    }

    fn set_target(&mut self, joint: u64, quaternion: [f32; 4]) -> PyResult<()> {
        self.joint(joint)?.set_target(pose(([0.0; 3], quaternion)).rotation).map_err(refused)
    }

    fn set_drive(&mut self, joint: u64, gains: [f32; 2]) -> PyResult<()> {
        self.joint(joint)?.set_drive(JointDrive::with_gains(gains[0], gains[1])).map_err(refused)
    }

    fn joint_angles(&self, joint: u64) -> PyResult<[f32; 3]> {
        Ok(self.world.joint(JointHandle::from_bits(joint)).map_err(refused)?.angles().into())
    }

    fn joint_state(&self, joint: u64) -> PyResult<(f32, f32)> {
        let joint = self.world.joint(JointHandle::from_bits(joint)).map_err(refused)?;
        Ok((joint.position(), joint.velocity()))
    }

    /// Writes each hit's body, and its distance, point and normal. A miss leaves its rows as they are.
    fn cast_rays(
        &self,
        python: Python,
        rays: Floats,
        mut bodies: PyReadwriteArray1<u64>,
        mut out: PyReadwriteArray1<f32>,
    ) -> PyResult<()> {
        let rays = rays.as_slice()?.as_chunks().0.iter();
        let rays = Vec::from_iter(
            rays.map(|&[x, y, z, i, j, k]| Ray::new([x, y, z].into(), [i, j, k].into())),
        );
        let hits = self
            .threads
            .run(python, || self.world.cast_rays(&rays, QueryFilter::default()))?
            .map_err(refused)?;
        for ((hit, body), row) in
            hits.iter().zip(bodies.as_slice_mut()?).zip(out.as_slice_mut()?.as_chunks_mut::<7>().0)
        {
            let Some(hit) = hit else { continue };
            (*body, row[0]) = (hit.body.to_bits(), hit.distance);
            hit.point.write_to_slice(&mut row[1..]);
            hit.normal.write_to_slice(&mut row[4..]);
        }
        Ok(())
    }

    /// Each with its bodies. A body that has been removed is zero.
    fn drain_events(&mut self) -> Vec<(&'static str, u64, u64)> {
        let events = Vec::from_iter(self.world.drain_events());
        let body = |collider| {
            self.world.collider(collider).map_or(0, |collider| collider.body().to_bits())
        };
        let described = events.into_iter().filter_map(|event| match event {
            Event::ContactBegan([first, second]) => {
                Some(("contact_began", body(first), body(second)))
            }
            Event::ContactEnded([first, second]) => {
                Some(("contact_ended", body(first), body(second)))
            }
            Event::Diverged(body) => Some(("diverged", body.to_bits(), 0)),
            Event::SoftBodyDiverged(body) => Some(("soft_body_diverged", body.to_bits(), 0)),
            Event::FluidDiverged(fluid) => Some(("fluid_diverged", fluid.to_bits(), 0)),
            _ => None,
        });
        described.collect()
    }

    fn spawn(&mut self, model: Owned, place: Place) -> PyResult<u64> {
        let instance = self.world.spawn(&model.0.model, pose(place)).map_err(refused)?;
        self.cast.add(model);
        Ok(instance.to_bits())
    }

    fn despawn(&mut self, instance: u64) -> PyResult<()> {
        self.world.despawn(InstanceHandle::from_bits(instance)).map_err(refused)?;
        self.cast.prune(&self.world);
        Ok(())
    }

    fn get(&self, instance: u64, name: &str) -> PyResult<Vec<f32>> {
        Ok(self
            .world
            .instance(InstanceHandle::from_bits(instance))
            .map_err(refused)?
            .get(field(name)?))
    }

    fn set(&mut self, instance: u64, name: &str, values: Floats) -> PyResult<()> {
        let mut instance =
            self.world.instance_mut(InstanceHandle::from_bits(instance)).map_err(refused)?;
        instance.set(field(name)?, values.as_slice()?).map_err(refused)
    }
}

impl World {
    fn body(&mut self, body: u64) -> PyResult<phalanx::BodyMut<'_>> {
        self.world.body_mut(BodyHandle::from_bits(body)).map_err(refused)
    }

    fn joint(&mut self, joint: u64) -> PyResult<phalanx::JointMut<'_>> {
        self.world.joint_mut(JointHandle::from_bits(joint)).map_err(refused)
    }
}

pub fn pose((position, quaternion): Place) -> Pose {
    Pose::from_arrays(position, quaternion)
}

fn split([x, y, z, w, i, j, k, rates @ ..]: [f32; 13]) -> (Pose, Vec3, Vec3) {
    (pose(([x, y, z], [w, i, j, k])), Vec3::from_slice(&rates), Vec3::from_slice(&rates[3..]))
}

pub fn vectors(points: &[[f32; 3]]) -> Vec<Vec3> {
    points.iter().copied().map(Vec3::from).collect()
}
