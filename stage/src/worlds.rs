//! Putting a `World` on a stage.

use std::sync::Arc;

use phalanx::animation::Mesh;
use phalanx::glam::{Vec2, Vec3};
use phalanx::{
    Aabb, BodyKind, BodyRef, FluidRef, InstanceRef, Pose, Projection, Shape, SoftBodyRef, World,
};

use crate::looks::{Dress, Look, Wearer};
use crate::scenery::rod;
use crate::wardrobe::{Garment, Outfit, Wardrobe};
use crate::{Floor, Origin, Owner, Particles, Piece, Prop, Role, Sheet, Stage, paints};

/// Texture coordinates from 0 to 1 along the two axes on which some points spread furthest.
fn spread_over(points: &[Vec3]) -> Vec<Vec2> {
    let Aabb { min, max } = Aabb::around(points.iter().copied());
    let size = (max - min).max(Vec3::splat(f32::MIN_POSITIVE));
    let [across, up] =
        if size.z <= size.min_element() { [0, 1] } else { [usize::from(size.x < size.y), 2] };
    let shares = points.iter().map(|&point| (point - min) / size);
    shares.map(|share| Vec2::new(share[across], 1.0 - share[up])).collect()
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
    /// Sets how [`add_world`](Self::add_world) shows a body, a collider, a soft body or a fluid, from now
    /// on. A spawned model's geoms keep their own materials.
    ///
    /// A texture is spread once over a soft body's shape at rest. Cloth needs a material that
    /// [is double-sided](phalanx::Material::is_double_sided) to be seen from behind.
    pub fn set_look(&mut self, wearer: impl Into<Wearer>, look: Look) {
        self.wardrobe.looks.0.insert(wearer.into(), look);
    }

    /// Takes back a look. Until then it is kept, even if its wearer has left the world.
    pub fn remove_look(&mut self, wearer: impl Into<Wearer>) -> Option<Look> {
        self.wardrobe.looks.0.remove(&wearer.into())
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
        // Those of its actor, and of its backdrop.
        let mut garments = [Vec::new(), Vec::new()];
        for handle in body.colliders() {
            let collider = world.collider(handle).ok();
            let own = collider.filter(|own| !own.is_trigger() && own.instance().is_none());
            let dress = self.wardrobe.looks.dress(&[handle.into(), body.handle().into()]);
            let Some((own, Dress { material, is_backdrop })) = own.zip(dress) else { continue };
            if *own.shape() == Shape::Plane {
                let plain = Floor::checkered(own.pose());
                let material = material.unwrap_or(plain.material);
                self.add_floor(Floor { material, ..plain });
            } else {
                let garment = (own.shape().clone(), own.local_pose(), material);
                garments[usize::from(is_backdrop)].push(garment);
            }
        }
        for (garments, role) in garments.into_iter().zip([Role::Actor, Role::Backdrop]) {
            if !garments.is_empty() && body.pose().position.is_finite() {
                let pieces = self.outfit(body, role, garments);
                let prop = Prop::new(Origin::Body(body.handle()), body.pose(), pieces);
                self.props.push(Prop { role, ..prop });
            }
        }
    }

    fn outfit(&mut self, body: BodyRef, role: Role, garments: Vec<Garment>) -> Arc<[Piece]> {
        let Wardrobe { outfits, painted, .. } = &mut self.wardrobe;
        let key = (body.handle(), role == Role::Backdrop);
        let kept = outfits.get(&key);
        if let Some(outfit) = kept.filter(|outfit| outfit.is_made_of(&garments)) {
            return Arc::clone(&outfit.pieces);
        }
        let mut paint = kept.and_then(|outfit| outfit.paint.clone());
        let mut fresh_paint = || match body.kind() {
            BodyKind::Static => paints::fixture(),
            _ => paints::bright(std::mem::replace(painted, *painted + 1)),
        };
        let pieces = garments.iter().filter_map(|(shape, pose, material)| {
            let material = material.clone();
            let material =
                material.unwrap_or_else(|| Arc::clone(paint.get_or_insert_with(&mut fresh_paint)));
            let mut piece = self.tessellator.piece(shape, material, Projection::FlatUniform)?;
            piece.pose = *pose;
            Some(piece)
        });
        let pieces: Arc<[Piece]> = pieces.collect();
        outfits.insert(key, Outfit { garments, paint, pieces: Arc::clone(&pieces) });
        pieces
    }

    fn add_soft_body(&mut self, body: SoftBodyRef, index: usize) {
        let dress = self.wardrobe.looks.dress(&[body.handle().into()]);
        let Some(Dress { material: chosen, is_backdrop }) = dress else { return };
        let (origin, positions) = (Origin::SoftBody(body.handle()), body.positions());
        let material = chosen.clone().unwrap_or_else(|| paints::bright(index));
        if body.triangles().is_empty() {
            // Beads that overlap, for a rope whose particles are in order.
            let gaps = positions.windows(2).map(|pair| pair[0].distance(pair[1]));
            let radius = 0.6 * gaps.reduce(f32::min).unwrap_or(0.02);
            let beads = Particles::new(origin, positions, radius, material);
            self.particles.push(Particles { is_backdrop, ..beads });
        } else {
            let mut mesh = Mesh::new(positions, body.triangles().to_vec());
            mesh.normals =
                body.normals().iter().map(|normal| normal.normalize_or(Vec3::Z)).collect();
            if chosen.is_some() {
                mesh.uvs = spread_over(&body.rest_positions());
            }
            let mut sheet = Sheet::new(origin, mesh, material);
            sheet.is_backdrop = is_backdrop;
            self.sheets.push(sheet);
        }
    }

    fn add_fluid(&mut self, fluid: FluidRef) {
        /// Balls of this many spacings in radius leave no holes in a layer.
        const RADIUS: f32 = 0.72;
        /// Water is white at this many spacings a second.
        const FOAMING_SPEED: f32 = 160.0;

        let dress = self.wardrobe.looks.dress(&[fluid.handle().into()]);
        let Some(Dress { material, is_backdrop }) = dress else { return };
        let (all, spacing) = (fluid.particles(), fluid.spacing());
        let positions = all.iter().map(|particle| particle.position).collect();
        let speeds =
            all.iter().map(|particle| particle.velocity.length() / (FOAMING_SPEED * spacing));
        let origin = Origin::Fluid(fluid.handle());
        // Only water foams: a chosen material is shown as it is.
        let foam = speeds.filter(|_| material.is_none()).map(|speed| (speed * speed).min(1.0));
        let (foam, material) = (foam.collect(), material.unwrap_or_else(paints::water));
        let clear = Particles::new(origin, positions, RADIUS * spacing, material);
        self.particles.push(Particles { foam, is_backdrop, ..clear });
        if let Some(tank) = fluid.settings().tank {
            let (first, role) =
                (self.props.len(), if is_backdrop { Role::Backdrop } else { Role::Actor });
            self.add_outline(Origin::Tank(fluid.handle()), tank.grown(spacing / 4.0));
            self.props[first..].iter_mut().for_each(|outline| outline.role = role);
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
