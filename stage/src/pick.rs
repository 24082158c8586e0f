//! Finding what is under the mouse.

use phalanx::Aabb;
use phalanx::animation::Mesh;
use phalanx::glam::Vec3;

use crate::{Origin, Role, Stage};

/// Where a ray meets an actor or a sheet.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pick {
    /// What it meets.
    pub origin: Origin,
    /// On the stage.
    pub point: Vec3,
}

impl Stage {
    /// The first actor or sheet along a ray. Backdrops and markers let it through.
    pub fn pick(&self, start: Vec3, direction: Vec3) -> Option<Pick> {
        let actors = self.props.iter().filter(|prop| prop.role == Role::Actor);
        let near = actors.filter(|prop| passes_through(prop.bounds(), start, direction));
        let rigid = near.flat_map(|prop| {
            prop.placed_pieces().filter_map(|(piece, placement)| {
                let back = placement.inverse();
                let (start, direction) =
                    (back.transform_point3(start), back.transform_vector3(direction));
                Some((first_hit(piece.mesh(), start, direction)?, prop.origin))
            })
        });
        let soft =
            self.sheets.iter().filter(|sheet| !sheet.is_backdrop).filter_map(|sheet| {
                Some((first_hit(sheet.mesh(), start, direction)?, sheet.origin))
            });
        let (along, origin) = rigid.chain(soft).min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(Pick { origin, point: start + direction * along })
    }
}

fn passes_through(Aabb { min, max }: Aabb, start: Vec3, direction: Vec3) -> bool {
    let [low, high] = [min, max].map(|side| (side - start) / direction);
    low.min(high).max_element().max(0.0) <= low.max(high).min_element()
}

/// In lengths of `direction`. It solves `start + t direction = a + u (b − a) + v (c − a)` by Cramer's rule.
fn first_hit(mesh: &Mesh, start: Vec3, direction: Vec3) -> Option<f32> {
    let hits = mesh.triangles.iter().filter_map(|triangle| {
        let [a, b, c] = triangle.map(|corner| mesh.positions[corner as usize]);
        let (normal, twist) = ((b - a).cross(c - a), direction.cross(start - a));
        let [t, u, v] = [normal.dot(a - start), twist.dot(c - a), twist.dot(a - b)]
            .map(|determinant| determinant / normal.dot(direction));
        (t > 0.0 && u >= 0.0 && v >= 0.0 && u + v <= 1.0).then_some(t)
    });
    hits.reduce(f32::min)
}
