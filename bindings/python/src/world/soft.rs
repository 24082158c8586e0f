//! A world's soft bodies.

use numpy::{PyArray1, PyReadonlyArray1, PyReadwriteArray1};
use phalanx::glam::{Vec2, Vec3};
use phalanx::{
    BodyHandle, Elasticity, Pose, SoftBodyHandle, SoftBodyMut, SoftBodyRef, SoftConstraint,
    WorldError,
};
use pyo3::prelude::*;

use super::World;
use crate::values::{Floats, Place, chosen, groups, pose, vectors};
use crate::{copy_into, refused};

type Indices<'py> = PyReadonlyArray1<'py, u32>;

/// A `phalanx.SoftBody`, apart from its geometry.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Options {
    mass: f32,
    stiffness: f32,
    elasticity: Vec<(String, [f32; 2])>,
    pins: Vec<u32>,
    velocity: [f32; 3],
    thickness: Option<f32>,
    friction: f32,
    groups: [u32; 2],
    self_collision: bool,
    wind: Option<[f32; 3]>,
    linear_damping: f32,
}

impl Options {
    fn shaped(self, kind: &str, numbers: &[f32], indices: &[u32]) -> PyResult<phalanx::SoftBody> {
        use phalanx::SoftBody as Body;
        let (mass, stiffness, points) = (self.mass, self.stiffness, vectors(numbers.as_chunks().0));
        let body = match (kind, numbers, indices) {
            ("cloth", &[_, _, _, width, height], &[across, along]) => {
                Body::cloth(points[0], Vec2::new(width, height), [across, along], mass, stiffness)
            }
            ("cube", &[_, _, _, size], &[side]) => {
                Body::cube(points[0], size, side, mass, stiffness)
            }
            ("rope", _, []) => Body::rope(&points, mass, stiffness),
            ("triangles", ..) => {
                Body::from_triangles(&points, indices.as_chunks().0, mass, stiffness)
            }
            ("tetrahedra", ..) => {
                Body::from_tetrahedra(&points, indices.as_chunks().0, mass, stiffness)
            }
            _ => return Err(refused(format_args!("no soft body is a {kind:?} of those numbers"))),
        };
        let mut body = body
            .pin(self.pins)
            .velocity(self.velocity.into())
            .friction(self.friction)
            .groups(groups(self.groups))
            .linear_damping(self.linear_damping);
        for (kind, [compliance, damping]) in self.elasticity {
            body = body.elasticity(constraint(&kind)?, Elasticity::new(compliance, damping));
        }
        if let Some(thickness) = self.thickness {
            body = body.thickness(thickness);
        }
        if let Some(wind) = self.wind {
            body = body.wind(wind.into());
        }
        Ok(if self.self_collision { body.self_collision() } else { body })
    }
}

fn constraint(kind: &str) -> PyResult<SoftConstraint> {
    use SoftConstraint::{Bend, Shear, Structural, Volume};
    let kinds = [("structural", Structural), ("shear", Shear), ("bend", Bend), ("volume", Volume)];
    chosen("a kind of elasticity", kind, &kinds)
}

/// The calls on many particles stop at the first bad one, so the Python half checks them all first.
#[pyclass(frozen, module = "phalanx._native")]
pub struct SoftBody {
    world: Py<World>,
    handle: SoftBodyHandle,
}

#[pymethods]
impl SoftBody {
    #[new]
    fn new(world: Py<World>, handle: u64) -> Self {
        Self { world, handle: SoftBodyHandle::from_bits(handle) }
    }

    #[staticmethod]
    fn add(
        mut world: PyRefMut<World>,
        shape: (String, Floats, Indices),
        options: Options,
        place: Place,
    ) -> PyResult<u64> {
        let (kind, numbers, indices) = shape;
        let body = options.shaped(&kind, numbers.as_slice()?, indices.as_slice()?)?;
        let Pose { position, rotation } = pose(place);
        let body = body.position(position).rotation(rotation);
        Ok(world.world.add_soft_body(body).map_err(refused)?.to_bits())
    }

    fn remove(&self, python: Python) -> PyResult<()> {
        self.world.try_borrow_mut(python)?.world.remove_soft_body(self.handle).map_err(refused)
    }

    fn particle_count(&self, python: Python) -> PyResult<usize> {
        self.look(python, |body| body.particle_count())
    }

    fn read(&self, python: Python, name: &str, out: PyReadwriteArray1<f32>) -> PyResult<()> {
        let flat = |vectors: Vec<Vec3>| vectors.iter().flat_map(Vec3::to_array).collect();
        let values = self.look(python, |body| match name {
            "positions" => Ok(flat(body.positions())),
            "interpolated_positions" => Ok(flat(body.interpolated_positions())),
            "velocities" => Ok(flat(body.velocities())),
            "normals" => Ok(flat(body.normals())),
            "masses" => Ok(body.masses()),
            other => Err(refused(format_args!("a soft body has no {other:?}"))),
        })??;
        copy_into(out, &values)
    }

    fn triangles<'py>(&self, python: Python<'py>) -> PyResult<Bound<'py, PyArray1<u32>>> {
        self.look(python, |body| PyArray1::from_slice(python, body.triangles().as_flattened()))
    }

    fn volume(&self, python: Python) -> PyResult<f32> {
        self.look(python, |body| body.volume())
    }

    fn pin(&self, python: Python, particles: Indices) -> PyResult<()> {
        let mut particles = particles.as_slice()?.iter();
        self.change(python, |mut body| particles.try_for_each(|&particle| body.pin(particle)))
    }

    fn attach(&self, python: Python, particle: u32, to: u64) -> PyResult<()> {
        self.change(python, |mut body| body.attach(particle, BodyHandle::from_bits(to)))
    }

    fn release(&self, python: Python, particles: Indices) -> PyResult<()> {
        let mut particles = particles.as_slice()?.iter();
        self.change(python, |mut body| particles.try_for_each(|&particle| body.release(particle)))
    }

    fn set(&self, python: Python, name: &str, particles: Indices, values: Floats) -> PyResult<()> {
        let set: fn(&mut SoftBodyMut, u32, Vec3) -> _ = match name {
            "positions" => |body, particle, value| body.set_position(particle, value),
            "velocities" => |body, particle, value| body.set_velocity(particle, value),
            other => return Err(refused(format_args!("a soft body's {other:?} cannot be set"))),
        };
        let mut rows = particles.as_slice()?.iter().zip(values.as_slice()?.as_chunks::<3>().0);
        self.change(python, |mut body| {
            rows.try_for_each(|(&particle, &value)| set(&mut body, particle, value.into()))
        })
    }

    fn set_wind(&self, python: Python, wind: Option<[f32; 3]>) -> PyResult<()> {
        self.change(python, |mut body| body.set_wind(wind.map(Vec3::from)))
    }
}

impl SoftBody {
    fn look<T>(&self, python: Python, read: impl FnOnce(SoftBodyRef) -> T) -> PyResult<T> {
        self.world.try_borrow(python)?.world.soft_body(self.handle).map(read).map_err(refused)
    }

    fn change(
        &self,
        python: Python,
        write: impl FnOnce(SoftBodyMut) -> Result<(), WorldError>,
    ) -> PyResult<()> {
        let world = &mut self.world.try_borrow_mut(python)?.world;
        world.soft_body_mut(self.handle).and_then(write).map_err(refused)
    }
}
