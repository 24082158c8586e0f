//! Putting models on a stage: one at a time, or a batch's worlds in a grid.

use std::sync::Arc;

use phalanx::glam::{Vec2, Vec3};
use phalanx::{Aabb, Batch, BodyId, Field, Geom, Model, Pose, Projection, Shape};

use crate::markers::rod;
use crate::meshes::Tessellator;
use crate::{Floor, Origin, Owner, Piece, Prop, Role, Stage};

/// The groups of geoms, sites and tendons that are drawn.
#[derive(Clone, Copy)]
pub(crate) struct Groups([bool; 6]);

impl Groups {
    /// As in MuJoCo, a group beyond either end counts as that end.
    fn index(group: i32) -> usize {
        group.clamp(0, 5) as usize
    }

    fn has(self, group: i32) -> bool {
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
    model: Model,
    /// For each body that has something to draw, a prop at its place in the reference pose.
    bodies: Vec<(BodyId, Prop)>,
    /// Each in its body's frame.
    floors: Vec<(BodyId, Floor)>,
    /// For each tendon that is drawn, a rod.
    tendons: Vec<Option<Arc<[Piece]>>>,
}

impl Costume {
    fn new(model: &Model, groups: Groups, tessellator: &mut Tessellator) -> Self {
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
    fn plots(&self, count: usize) -> impl Iterator<Item = Vec3> + use<> {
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

fn is_level(plane: Pose) -> bool {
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

/// Poses from a world's `xpos` and `xquat`, which stand side by side.
fn poses_of(row: &[f32]) -> impl Iterator<Item = Pose> {
    let (positions, rotations) = row.split_at(row.len() / 7 * 3);
    let pairs = positions.as_chunks().0.iter().zip(rotations.as_chunks().0);
    pairs.map(|(&position, &rotation)| Pose::from_arrays(position, rotation))
}

/// A row of [`Stage::FIELDS`] for each of the first worlds.
pub(crate) fn batch_poses(batch: &Batch, count: usize) -> Vec<f32> {
    let width = Field::total_len(&Stage::FIELDS, batch.model());
    let wanted = Vec::from_iter((0..batch.worlds()).map(|world| world < count));
    let mut rows = vec![0.0; batch.worlds() * width];
    batch.read_where(&wanted, &Stage::FIELDS, &mut rows).expect("the lengths are the batch's");
    rows.truncate(count.saturating_mul(width));
    rows
}

impl Stage {
    /// The fields that [`add_worlds`](Self::add_worlds) takes. It is as unstable as that is.
    #[doc(hidden)]
    pub const FIELDS: [Field; 2] = [Field::Xpos, Field::Xquat];

    /// Whether a model's geoms, sites and tendons in a group are added. At first 0, 1 and 2 are.
    pub fn shows_group(&self, group: i32) -> bool {
        self.groups.has(group)
    }

    /// Shows or hides a group from now on. Those over 5 go with 5.
    pub fn set_group(&mut self, group: i32, is_shown: bool) {
        self.groups.0[Groups::index(group)] = is_shown;
        self.costumes.clear();
    }

    /// Adds a batch's first `count` worlds, or all if it has fewer, in a grid.
    pub fn add_batch(&mut self, batch: &Batch, count: usize) {
        self.add_worlds(batch.model(), &batch_poses(batch, count));
    }

    /// Adds copies of a model in a grid, from a row of [`FIELDS`](Self::FIELDS) for each. They share
    /// any level floor. A body whose pose is not finite is left out.
    ///
    /// This is for the command and the Python package, and no part of the stable API.
    ///
    /// # Panics
    ///
    /// If `rows` is not a whole number of rows.
    #[doc(hidden)]
    pub fn add_worlds(&mut self, model: &Model, rows: &[f32]) {
        let (costume, worlds) = (self.costume(model), self.gridded(model, rows));
        for (world, poses) in worlds.iter().enumerate() {
            self.add_model(&costume, Owner::World(world), poses, worlds.len() > 1);
        }
    }

    /// For each row, its bodies' poses on the stage.
    pub(crate) fn gridded(&mut self, model: &Model, rows: &[f32]) -> Vec<Vec<Pose>> {
        let width = Field::total_len(&Self::FIELDS, model);
        assert!(rows.len().is_multiple_of(width), "a row of xpos and xquat has {width} values");
        let worlds =
            rows.chunks(width).zip(self.plots(model, rows.len() / width)).map(|(row, plot)| {
                // A world that has diverged reads NaN throughout, but its setting stands.
                let poses = [Pose::IDENTITY].into_iter().chain(poses_of(row).skip(1));
                poses.map(|pose| Pose::new(pose.position + plot, pose.rotation)).collect()
            });
        worlds.collect()
    }

    /// Where [`add_worlds`](Self::add_worlds) puts the origin of each of `count` copies.
    pub(crate) fn plots(&mut self, model: &Model, count: usize) -> Vec<Vec3> {
        self.costume(model).plots(count).collect()
    }

    pub(crate) fn costume(&mut self, model: &Model) -> Arc<Costume> {
        let kept = self.costumes.iter().find(|costume| costume.model == *model).cloned();
        kept.unwrap_or_else(|| {
            let costume = Arc::new(Costume::new(model, self.groups, &mut self.tessellator));
            self.costumes.push(Arc::clone(&costume));
            costume
        })
    }

    pub(crate) fn add_model(
        &mut self,
        costume: &Costume,
        owner: Owner,
        poses: &[Pose],
        is_one_of_many: bool,
    ) {
        let is_finite = |pose: Pose| pose.position.is_finite() && pose.rotation.is_finite();
        for &(id, ref prop) in &costume.bodies {
            let (origin, pose) = (Origin::Link(owner, id), poses[id.index()]);
            self.props.extend(is_finite(pose).then(|| Prop { origin, pose, ..prop.clone() }));
        }
        for (body, floor) in &costume.floors {
            let mut floor = Floor { pose: poses[body.index()] * floor.pose, ..floor.clone() };
            let is_shared = is_one_of_many && is_level(floor.pose);
            if is_shared {
                floor.extent = Vec2::INFINITY;
            }
            if is_finite(floor.pose) {
                self.add_floor(floor);
            }
        }
        let model = &costume.model;
        for (id, pieces) in model.tendon_ids().zip(&costume.tendons) {
            let Some(pieces) = pieces else { continue };
            for (index, ends) in model[id].path(model, poses).into_iter().enumerate() {
                let mut prop = rod(Origin::Tendon(owner, id, index), ends, model[id].width, pieces);
                prop.name = model[id].name.as_deref().unwrap_or_default().into();
                self.props.extend(is_finite(prop.pose).then_some(prop));
            }
        }
    }

    /// Unless an endless one lies in the same plane, which it would flicker through.
    pub(crate) fn add_floor(&mut self, floor: Floor) {
        let covers = |other: &Floor| {
            let within = other.pose.inverse() * floor.pose;
            other.extent == Vec2::INFINITY && is_level(within) && within.position.z.abs() < 1e-4
        };
        if !self.floors.iter().any(covers) {
            self.floors.push(floor);
        }
    }
}
