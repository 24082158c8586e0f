//! Making way for a body that has been added where there is fluid.
//!
//! Its particles there are removed, as a block would have left them out. Pushing them out would count
//! that room twice, as fluid and as wall, and the pressure would throw up a geyser.

use glam::{Mat3, Vec3};
use phalanx_simd::{Lanes, Quad};

use super::Fluid;
use super::lattice::find_cut_cells;
use crate::shape::Aabb;
use crate::world::particles::{Room, encloses};

impl Fluid {
    /// `rooms` are those of the new soft bodies. Its obstacles must be those of this step.
    pub fn make_way<L: Lanes>(&mut self, rooms: &[Room]) {
        if self.count == 0 || (rooms.is_empty() && !self.obstacles.list.iter().any(|it| it.is_new))
        {
            return;
        }
        let points: Vec<Vec3> = self.read(|places, _| places.iter().map(Quad::vector).collect());
        let mut is_free = vec![true; points.len()];
        let cells = (Mat3::IDENTITY, self.laws.spacing, &self.region);
        find_cut_cells::<L>(
            &self.obstacles,
            |it| it.is_new,
            cells,
            |index| points[index],
            &mut is_free,
        );
        for Room { surface, balls } in rooms {
            let bounds =
                balls.iter().map(|&(center, reach)| Aabb::new(center, center).grown(reach));
            let bounds = bounds.fold(Aabb::around([]), |all, own| all.union(&own));
            for (&point, is_free) in points.iter().zip(&mut is_free) {
                *is_free &= !(bounds.contains(&Aabb::new(point, point))
                    && (surface.as_ref().is_some_and(|surface| encloses(surface, point))
                        || balls
                            .iter()
                            .any(|&(center, reach)| point.distance(center) < 0.98 * reach)));
            }
        }
        let mut is_free = is_free.into_iter();
        self.retain(|_, _| is_free.next() == Some(true));
    }
}
