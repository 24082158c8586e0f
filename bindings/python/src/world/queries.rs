//! Casts and overlaps.

use numpy::PyReadwriteArray1;
use phalanx::{BodyHandle, ColliderHandle, QueryFilter, Ray};
use pyo3::prelude::*;

use super::{Shape, World};
use crate::refused;
use crate::values::{Floats, Place, groups, pose, rotation};

/// A `phalanx.QueryFilter`'s fields.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct FilterOptions {
    groups: Option<[u32; 2]>,
    excluding: Option<u64>,
    with_triggers: bool,
}

impl FilterOptions {
    fn filter(&self) -> QueryFilter {
        let mut filter = QueryFilter::default();
        if let Some(bits) = self.groups {
            filter = filter.groups(groups(bits));
        }
        if let Some(body) = self.excluding {
            filter = filter.excluding(BodyHandle::from_bits(body));
        }
        if self.with_triggers { filter.with_triggers() } else { filter }
    }
}

/// Casts rays, or along them a `probe`: a shape and its quaternion. A ray is an origin, a direction and
/// a range. Writes each hit's collider and body, and its distance, point and normal. A miss leaves its
/// rows as they are.
#[pyfunction]
pub fn cast(
    python: Python,
    world: &World,
    probe: Option<(Py<Shape>, [f32; 4])>,
    rays: Floats,
    options: FilterOptions,
    mut handles: PyReadwriteArray1<u64>,
    mut numbers: PyReadwriteArray1<f32>,
) -> PyResult<()> {
    let rays =
        Vec::from_iter(rays.as_slice()?.as_chunks().0.iter().map(|&[x, y, z, i, j, k, range]| {
            Ray::new([x, y, z].into(), [i, j, k].into()).range(range)
        }));
    let (World { world, threads, .. }, filter) = (world, options.filter());
    let hits = threads.run(python, || match &probe {
        None => world.cast_rays(&rays, filter),
        Some((shape, turn)) => rays
            .iter()
            .map(|&path| world.cast_shape(&shape.get().0, rotation(*turn), path, filter))
            .collect(),
    })?;
    let handles = handles.as_slice_mut()?.as_chunks_mut().0.iter_mut();
    let rows = handles.zip(numbers.as_slice_mut()?.as_chunks_mut::<7>().0);
    for (hit, (handles, row)) in hits.map_err(refused)?.into_iter().zip(rows) {
        let Some(hit) = hit else { continue };
        (*handles, row[0]) = ([hit.collider.to_bits(), hit.body.to_bits()], hit.distance);
        hit.point.write_to_slice(&mut row[1..]);
        hit.normal.write_to_slice(&mut row[4..]);
    }
    Ok(())
}

#[pyfunction]
pub fn overlaps(
    world: &World,
    shape: &Shape,
    place: Place,
    options: FilterOptions,
) -> PyResult<Vec<u64>> {
    let found = world.world.overlaps(&shape.0, pose(place), options.filter()).map_err(refused)?;
    Ok(found.into_iter().map(ColliderHandle::to_bits).collect())
}
