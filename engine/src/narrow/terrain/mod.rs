//! Contact between a convex solid and a heightfield or a mesh, in the ground's frame.
//!
//! The solid meets each triangle near it alone. `facet` keeps only the contacts that the whole
//! surface would have, and `groups` gathers them by normal.

mod facet;
mod grid;
mod groups;

use glam::DVec3;

use super::convex::{Contact, Convex, Patch};
use crate::shape::{Aabb, HeightInterpolation, Heightfield, TriangleMesh};
use facet::Trust;
pub(super) use grid::Grid;
use groups::Groups;

/// Triangles that share vertices. Each runs anticlockwise as seen from its front.
pub(super) trait Surface {
    type Vertex: Copy + PartialEq;

    fn position(&self, vertex: Self::Vertex) -> DVec3;

    /// Visits at least the triangles that reach into a region.
    fn triangles_in(&self, region: &Aabb, visit: impl FnMut([Self::Vertex; 3]));

    /// The triangles that have a vertex as a corner.
    fn triangles_at(&self, vertex: Self::Vertex) -> impl Iterator<Item = [Self::Vertex; 3]>;

    fn corners(&self, triangle: [Self::Vertex; 3]) -> [DVec3; 3] {
        triangle.map(|vertex| self.position(vertex))
    }
}

impl Surface for TriangleMesh {
    type Vertex = u32;

    fn position(&self, vertex: u32) -> DVec3 {
        self.vertices()[vertex as usize].as_dvec3()
    }

    fn triangles_in(&self, region: &Aabb, visit: impl FnMut([u32; 3])) {
        self.search(|bounds| bounds.overlaps(region), visit);
    }

    fn triangles_at(&self, vertex: u32) -> impl Iterator<Item = [u32; 3]> {
        self.fan(vertex)
    }
}

pub(super) fn on_mesh(mesh: &TriangleMesh, solid: &Convex, margin: f64) -> Groups {
    gather(mesh, solid, margin, Groups::add_all)
}

pub(super) fn on_heightfield(field: &Heightfield, solid: &Convex, margin: f64) -> Groups {
    if let Some(patch) = buried(field, solid) {
        return Groups::of(patch, solid.size);
    }
    let grid = Grid::new(field, &solid.bounds(margin), solid.size);
    gather(&grid, solid, margin + grid.error, |groups, patch| match field.interpolation() {
        HeightInterpolation::Triangles => groups.add_all(patch),
        HeightInterpolation::Bilinear => {
            for &contact in &patch.contacts {
                let (normal, contact) = smoothed(&grid, patch.normal, contact, solid.radius);
                groups.add(normal, contact);
            }
        }
    })
}

/// If a solid's centre is in the ground, its contacts with the tangent plane above that.
pub(super) fn buried(field: &Heightfield, solid: &Convex) -> Option<Patch> {
    let center = solid.center();
    let at = field.to_grid(center.truncate());
    let above = field.point_at(at);
    let is_buried = field.covers(center.truncate())
        && center.z < above.z
        && solid.extreme(DVec3::Z).z >= f64::from(field.bounds().min.z);
    is_buried.then(|| Patch::over_plane(above, field.normal_at(at), solid))
}

/// Meets each triangle near a solid, and lets `add` put the patch's contacts in their groups.
fn gather(
    surface: &impl Surface,
    solid: &Convex,
    margin: f64,
    add: impl Fn(&mut Groups, &Patch),
) -> Groups {
    let [mut sure, mut doubtful, mut extended, mut ghosts] =
        [(); 4].map(|()| Groups::new(solid.size));
    surface.triangles_in(&solid.bounds(margin.max(0.0)), |triangle| {
        facet::touch(surface, triangle, solid, margin, |trust, mut patch| {
            patch.keep_within(margin);
            let groups = match trust {
                Trust::Sure => &mut sure,
                Trust::Doubtful => &mut doubtful,
                Trust::Extended => &mut extended,
                Trust::Ghost => &mut ghosts,
            };
            add(groups, &patch);
        });
    });

    // Each kind of `Trust` says when it counts.
    let is_pushed = sure.pushes();
    for patch in doubtful.iter() {
        if !is_pushed || sure.pushes_along(patch.normal) {
            sure.add_all(patch);
        }
    }
    if !sure.pushes() {
        ghosts.nearest().into_iter().for_each(|patch| sure.add_all(patch));
    }
    let nearest = sure.nearest().and_then(|patch| Some((patch.deepest()?.point, patch.normal)));
    if let Some((ground, up)) = nearest {
        for patch in extended.iter() {
            let hidden =
                patch.contacts.iter().filter(|hidden| (hidden.point - ground).dot(up) < 0.0);
            hidden.for_each(|&contact| sure.add(patch.normal, contact));
        }
    }
    sure
}

/// Moves a contact from a grid's triangle to the bilinear surface, and gives it the normal there.
/// The solid is a core grown by `radius`.
fn smoothed(grid: &Grid, normal: DVec3, contact: Contact, radius: f64) -> (DVec3, Contact) {
    /// The cosine of 30°. At a cliff or a spike the blended normal is further than this from the
    /// true one, and would let the solid in.
    const LEAST_AGREEMENT: f64 = 0.866;

    let at = grid.field.to_grid(contact.point.truncate());
    let error = (contact.point.z - grid.field.height_at(at)).clamp(-grid.error, grid.error);
    let distance = contact.distance + error * normal.z;
    let blended = grid.field.normal_at(at);
    let new_normal = if blended.dot(normal) >= LEAST_AGREEMENT { blended } else { normal };
    // The push must still pass through the same point of the core, or it would spin a ball.
    let on_core = contact.point + normal * (contact.distance + radius);
    (new_normal, Contact { point: on_core - new_normal * (distance + radius), distance })
}
