//! Putting a `World` on a stage.

use std::sync::Arc;

use phalanx::animation::Mesh;
use phalanx::glam::Vec3;
use phalanx::{
    Aabb, BodyHandle, BodyKind, BodyRef, FluidRef, InstanceRef, Material, Pose, Projection, Shape,
    SoftBodyRef, World,
};
use rustc_hash::FxHashMap;

use crate::markers::rod;
use crate::{Floor, Origin, Owner, Particles, Piece, Prop, Role, Sheet, Stage, paints};

/// How a world's body is shown. Without one, a body that moves is brightly coloured, and a fixed one grey.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Look {
    /// Not at all.
    Hidden,
    /// In this material.
    Actor(Arc<Material>),
    /// The same, but a camera does not frame it.
    Backdrop(Arc<Material>),
}

/// What is kept of a world's bodies from frame to frame.
#[derive(Default)]
pub(crate) struct Wardrobe {
    looks: FxHashMap<BodyHandle, Look>,
    outfits: FxHashMap<BodyHandle, Outfit>,
    /// How many have been given a colour.
    painted: usize,
}

struct Outfit {
    /// What it was made for.
    shapes: Vec<(Shape, Pose)>,
    pieces: Arc<[Piece]>,
}

impl Wardrobe {
    pub fn forget_unworn(&mut self) {
        self.outfits.retain(|_, outfit| Arc::strong_count(&outfit.pieces) > 1);
    }
}

/// The pose of each of a spawned model's bodies. One that is gone is not finite.
pub(crate) fn body_poses(world: &World, instance: InstanceRef) -> Vec<Pose> {
    let poses = instance.model().body_ids().map(|id| {
        let (body, place) = instance.body(id)?;
        Some(world.body(body).ok()?.pose() * place)
    });
    poses.map(|pose| pose.unwrap_or(Pose { position: Vec3::NAN, ..Pose::IDENTITY })).collect()
}

impl Stage {
    /// Sets how [`add_world`](Self::add_world) shows a body, from now on. A spawned model's geoms keep
    /// their own materials.
    pub fn set_look(&mut self, body: BodyHandle, look: Look) {
        self.wardrobe.outfits.remove(&body);
        self.wardrobe.looks.insert(body, look);
    }

    /// Adds a world's bodies, spawned models, soft bodies and fluids. Triggers are left out.
    pub fn add_world(&mut self, world: &World) {
        world.bodies().for_each(|body| self.add_body(world, body));
        for instance in world.instances() {
            let (costume, owner) =
                (self.costume(instance.model()), Owner::Instance(instance.handle()));
            self.add_model(&costume, owner, &body_poses(world, instance), false);
        }
        world.soft_bodies().enumerate().for_each(|(index, body)| self.add_soft_body(body, index));
        world.fluids().for_each(|fluid| self.add_fluid(fluid));
    }

    fn add_body(&mut self, world: &World, body: BodyRef) {
        let (role, material) = match self.wardrobe.looks.get(&body.handle()) {
            Some(Look::Hidden) => return,
            Some(Look::Actor(material)) => (Role::Actor, Some(Arc::clone(material))),
            Some(Look::Backdrop(material)) => (Role::Backdrop, Some(Arc::clone(material))),
            None => (Role::Actor, None),
        };
        let colliders = body.colliders().filter_map(|handle| world.collider(handle).ok());
        let own =
            colliders.filter(|collider| !collider.is_trigger() && collider.instance().is_none());
        let mut shapes = Vec::from_iter(own.map(|own| (own.shape().clone(), own.local_pose())));
        for (_, pose) in shapes.extract_if(.., |(shape, _)| *shape == Shape::Plane) {
            let plain = Floor::checkered(body.pose() * pose);
            let material = material.clone().unwrap_or(plain.material);
            self.add_floor(Floor { material, ..plain });
        }
        if !shapes.is_empty() && body.pose().position.is_finite() {
            let pieces = self.outfit(body, shapes, material);
            let prop = Prop::new(Origin::Body(body.handle()), body.pose(), pieces);
            self.props.push(Prop { role, ..prop });
        }
    }

    fn outfit(
        &mut self,
        body: BodyRef,
        shapes: Vec<(Shape, Pose)>,
        material: Option<Arc<Material>>,
    ) -> Arc<[Piece]> {
        let Wardrobe { outfits, painted, .. } = &mut self.wardrobe;
        let kept = outfits.get(&body.handle());
        if let Some(outfit) = kept.filter(|outfit| outfit.shapes == shapes) {
            return Arc::clone(&outfit.pieces);
        }
        let worn = kept.and_then(|outfit| Some(Arc::clone(&outfit.pieces.first()?.material)));
        let material = material.or(worn).unwrap_or_else(|| match body.kind() {
            BodyKind::Static => paints::fixture(),
            _ => paints::bright(std::mem::replace(painted, *painted + 1)),
        });
        let pieces = shapes.iter().filter_map(|(shape, pose)| {
            let mut piece =
                self.tessellator.piece(shape, Arc::clone(&material), Projection::FlatUniform)?;
            piece.pose = *pose;
            Some(piece)
        });
        let pieces: Arc<[Piece]> = pieces.collect();
        outfits.insert(body.handle(), Outfit { shapes, pieces: Arc::clone(&pieces) });
        pieces
    }

    fn add_soft_body(&mut self, body: SoftBodyRef, index: usize) {
        let (origin, positions) = (Origin::SoftBody(body.handle()), body.positions());
        if body.triangles().is_empty() {
            // Beads that overlap, for a rope whose particles are in order.
            let gaps = positions.windows(2).map(|pair| pair[0].distance(pair[1]));
            let radius = 0.6 * gaps.reduce(f32::min).unwrap_or(0.02);
            self.particles.push(Particles::new(origin, positions, radius, paints::bright(index)));
        } else {
            let mut mesh = Mesh::new(positions, body.triangles().to_vec());
            mesh.normals =
                body.normals().iter().map(|normal| normal.normalize_or(Vec3::Z)).collect();
            self.sheets.push(Sheet::new(origin, mesh, paints::bright(index)));
        }
    }

    fn add_fluid(&mut self, fluid: FluidRef) {
        /// Balls of this many spacings in radius leave no holes in a layer.
        const RADIUS: f32 = 0.72;
        /// Water is white at this many spacings a second.
        const FOAMING_SPEED: f32 = 160.0;

        let (all, spacing) = (fluid.particles(), fluid.spacing());
        let positions = all.iter().map(|particle| particle.position).collect();
        let speeds =
            all.iter().map(|particle| particle.velocity.length() / (FOAMING_SPEED * spacing));
        let origin = Origin::Fluid(fluid.handle());
        let clear = Particles::new(origin, positions, RADIUS * spacing, paints::water());
        self.particles.push(Particles {
            foam: speeds.map(|speed| (speed * speed).min(1.0)).collect(),
            ..clear
        });
        if let Some(tank) = fluid.settings().tank {
            self.add_outline(Origin::Tank(fluid.handle()), tank.grown(spacing / 4.0));
        }
    }

    /// Adds the twelve edges of a box.
    pub fn add_outline(&mut self, origin: Origin, bounds: Aabb) {
        let (corners, radius) = (bounds.corners(), bounds.max.distance(bounds.min) / 600.0);
        let unit: Arc<[Piece]> = [Piece::new(self.tessellator.cylinder(), paints::frame())].into();
        let edges = (0..8).flat_map(|from| [1, 2, 4].map(|axis| (from, from | axis)));
        let pieces = edges.filter(|(from, to)| from != to).map(|(from, to)| {
            let Prop { pose, scale, .. } = rod(origin, [corners[from], corners[to]], radius, &unit);
            let mut piece = unit[0].clone();
            (piece.pose, piece.scale) = (pose, scale);
            piece
        });
        let prop = Prop::new(origin, Pose::IDENTITY, Vec::from_iter(pieces));
        self.props.extend(radius.is_finite().then(|| Prop { name: "outline".into(), ..prop }));
    }
}
