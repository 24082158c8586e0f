//! What a model looks like, worked out once for all its copies.

use std::sync::Arc;

use phalanx::glam::{Vec2, Vec3};
use phalanx::{Aabb, BodyId, Geom, Model, Pose, Projection, Shape};

use crate::meshes::Tessellator;
use crate::{Floor, Origin, Piece, Prop, Role};

/// The groups of geoms, sites and tendons that are drawn.
#[derive(Clone, Copy)]
pub(crate) struct Groups(pub [bool; 6]);

impl Groups {
    /// As in MuJoCo, a group beyond either end counts as that end.
    pub fn index(group: i32) -> usize {
        group.clamp(0, 5) as usize
    }

    pub fn has(self, group: i32) -> bool {
        self.0[Self::index(group)]
    }
}

impl Default for Groups {
    /// As in MuJoCo, which leaves the rest for collision shapes and the like.
    fn default() -> Self {
        Self([true, true, true, false, false, false])
    }
}

/// What a model looks like.
pub(crate) struct Costume {
    pub model: Model,
    /// For each body that has something to draw, a prop at its place in the reference pose.
    pub bodies: Vec<(BodyId, Prop)>,
    /// Each in its body's frame.
    pub floors: Vec<(BodyId, Floor)>,
    /// For each tendon that is drawn, a rod.
    pub tendons: Vec<Option<Arc<[Piece]>>>,
}

impl Costume {
    pub fn new(model: &Model, groups: Groups, tessellator: &mut Tessellator) -> Self {
        let (mut pieces, mut floors) = (vec![Vec::new(); model.bodies().len()], Vec::new());
        for geom in model.geoms().iter().filter(|geom| geom.is_visible && groups.has(geom.group)) {
            match piece_of(geom, tessellator) {
                Some(piece) => pieces[geom.body.index()].push(named(piece, &geom.name, geom.pose)),
                None => floors.push((geom.body, floor_of(geom))),
            }
        }
        for site in model.sites().iter().filter(|site| groups.has(site.group)) {
            let piece =
                tessellator.piece(&site.shape, Arc::clone(&site.material), Projection::Flat);
            let piece = piece.filter(|piece| piece.material.base_color.w > 0.0);
            pieces[site.body.index()]
                .extend(piece.map(|piece| named(piece, &site.name, site.pose)));
        }

        let (mut places, mut bodies) = (Vec::<Pose>::new(), Vec::new());
        for (id, pieces) in model.body_ids().zip(pieces) {
            let body = &model[id];
            places.push(places.get(body.parent.index()).map_or(body.pose, |&up| up * body.pose));
            if !pieces.is_empty() {
                let mut prop = Prop::new(Origin::Other(0), places[id.index()], pieces);
                prop.name = body.name.as_deref().unwrap_or_default().into();
                // A table or a rail is not what the camera is after, unless nothing else is there.
                let is_setting = id == BodyId::WORLD && model.bodies().len() > 1;
                prop.role = if is_setting { Role::Backdrop } else { Role::Actor };
                bodies.push((id, prop));
            }
        }
        let tendons = model.tendons().iter().map(|tendon| {
            let is_drawn = groups.has(tendon.group) && tendon.material.base_color.w > 0.0;
            is_drawn
                .then(|| [Piece::new(tessellator.cylinder(), Arc::clone(&tendon.material))].into())
        });
        Self { model: model.clone(), bodies, floors, tendons: tendons.collect() }
    }

    pub fn is_on_stage(&self) -> bool {
        self.bodies.iter().any(|(_, prop)| Arc::strong_count(&prop.pieces) > 1)
    }

    /// Where each of so many copies stands: in a square about the origin, with room between them.
    pub fn plots(&self, count: usize) -> impl Iterator<Item = Vec3> + use<> {
        let boxes = self.bodies.iter().map(|(_, prop)| prop.bounds());
        let walls = self.floors.iter().filter(|(_, plane)| !is_level(plane.pose));
        let walls = walls
            .filter(|(_, wall)| wall.extent.is_finite())
            .filter_map(|(_, wall)| wall.mesh_under(Aabb::new(Vec3::ZERO, Vec3::ZERO).grown(1e6)));
        let points =
            boxes.flat_map(|one| [one.min, one.max]).chain(walls.flat_map(|wall| wall.positions));
        let Aabb { min, max } = Aabb::around(points);
        let size = (max - min).max(Vec3::ZERO);
        let spacing = size.truncate().max(Vec2::splat(0.7 * size.max_element())) * 1.4;
        let columns = count.saturating_sub(1).isqrt() + 1;
        let middle = Vec2::new(columns as f32 - 1.0, count.div_ceil(columns) as f32 - 1.0) / 2.0;
        let place = move |at: usize| Vec2::new((at % columns) as f32, (at / columns) as f32);
        (0..count).map(move |at| ((place(at) - middle) * spacing).extend(0.0))
    }
}

pub(crate) fn is_level(plane: Pose) -> bool {
    (plane.rotation * Vec3::Z).z > 0.9999
}

/// `None` for a plane.
fn piece_of(geom: &Geom, tessellator: &mut Tessellator) -> Option<Piece> {
    let material = Arc::clone(&geom.material);
    let is_cubic = matches!(geom.projection, Projection::Cube | Projection::CubeUniform);
    match (&geom.mesh, geom.uvs.as_ref().filter(|_| !is_cubic)) {
        (Some(mesh), Some(uvs)) => Some(Piece::new(tessellator.mapped(mesh, uvs), material)),
        (Some(mesh), None) => {
            tessellator.piece(&Shape::Mesh(mesh.clone()), material, geom.projection)
        }
        (None, _) => tessellator.piece(&geom.shape, material, geom.projection),
    }
}

fn named(mut piece: Piece, name: &Option<String>, pose: Pose) -> Piece {
    (piece.name, piece.pose) = (name.clone().unwrap_or_default(), pose);
    piece
}

fn floor_of(geom: &Geom) -> Floor {
    let is_bounded = geom.extent.cmpgt(Vec2::ZERO);
    let is_uniform = matches!(geom.projection, Projection::FlatUniform | Projection::CubeUniform);
    let tile =
        if is_uniform { Vec2::ONE } else { Vec2::select(is_bounded, geom.extent, Vec2::ONE) };
    Floor {
        name: geom.name.as_deref().unwrap_or_default().into(),
        pose: geom.pose,
        extent: Vec2::select(is_bounded, geom.extent, Vec2::INFINITY),
        tile: 2.0 * tile,
        material: Arc::clone(&geom.material),
    }
}
