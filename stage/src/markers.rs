//! Overlays that show contacts, joints and pulls. Each takes a `size`, which is a joint's radius.

use std::sync::Arc;

use phalanx::glam::Vec3;
use phalanx::{Batch, BodyKind, JointKind, Material, Model, Pose, World};

use crate::models::batch_poses;
use crate::scenery::rod;
use crate::worlds::body_poses;
use crate::{Origin, Piece, Prop, Role, Stage, paints};

/// Draws markers of one colour.
struct Pen<'a> {
    props: &'a mut Vec<Prop>,
    /// A ball, a shaft and a tip.
    pieces: [Arc<[Piece]>; 3],
    size: f32,
}

impl Pen<'_> {
    fn mark(&mut self, part: usize, ends: [Vec3; 2], radius: f32) {
        let prop = rod(Origin::Other(0), ends, radius, &self.pieces[part]);
        self.props
            .extend(prop.pose.position.is_finite().then_some(Prop { role: Role::Marker, ..prop }));
    }

    fn dot(&mut self, at: Vec3) {
        self.mark(0, [at - Vec3::Z * self.size, at + Vec3::Z * self.size], self.size);
    }

    fn arrow(&mut self, from: Vec3, to: Vec3) {
        let neck = to.move_towards(from, 2.5 * self.size);
        self.dot(from);
        self.mark(1, [from, neck], 0.4 * self.size);
        self.mark(2, [neck, to], self.size);
    }

    fn joint(&mut self, anchor: Vec3, axis: Option<Vec3>) {
        match axis {
            Some(axis) => self.arrow(anchor, anchor + axis * 8.0 * self.size),
            None => self.dot(anchor),
        }
    }

    fn joints_of(&mut self, model: &Model, bodies: &[Pose]) {
        for joint in model.joints().iter().filter(|joint| joint.kind != JointKind::Free) {
            let body = bodies[joint.body.index()];
            let axis = (joint.kind != JointKind::Ball).then(|| body.rotation * joint.axis);
            self.joint(body.transform_point(joint.anchor), axis);
        }
    }

    /// Each is a point and a force. The arrows' lengths go with the root of the force, up to the greatest.
    fn contacts(&mut self, contacts: &[(Vec3, Vec3)]) {
        let greatest = contacts.iter().map(|(_, force)| force.length()).fold(0.0, f32::max);
        for &(point, force) in contacts {
            let length = self.size * (4.0 + 12.0 * (force.length() / greatest).sqrt());
            self.arrow(point, point + force.normalize_or_zero() * length);
        }
    }
}

impl Stage {
    fn pen(&mut self, material: Arc<Material>, size: f32) -> Pen<'_> {
        let meshes =
            [self.tessellator.sphere(), self.tessellator.cylinder(), self.tessellator.cone()];
        let pieces = meshes.map(|mesh| [Piece::new(mesh, Arc::clone(&material))].into());
        Pen { props: &mut self.props, pieces, size }
    }

    /// Marks each contact that pushes in a world, with an arrow along its force.
    pub fn mark_world_contacts(&mut self, world: &World, size: f32) {
        let mut found = Vec::new();
        for body in world.bodies().filter(|body| body.kind() == BodyKind::Dynamic) {
            for contact in body.contacts() {
                // Two dynamic bodies both report it.
                let other =
                    world.collider(contact.other).and_then(|other| world.body(other.body()));
                if other.is_ok_and(|other| {
                    other.kind() == BodyKind::Dynamic && other.handle() > body.handle()
                }) {
                    continue;
                }
                let pushing = contact.points().iter().filter(|point| point.normal_force > 0.0);
                found.extend(
                    pushing.map(|point| (point.position, contact.normal * point.normal_force)),
                );
            }
        }
        self.pen(paints::contact(), size).contacts(&found);
    }

    /// The same for the worlds that [`add_batch`](Self::add_batch) shows.
    pub fn mark_batch_contacts(&mut self, batch: &Batch, count: usize, size: f32) {
        let plots = self.plots(batch.model(), count.min(batch.worlds())).into_iter().enumerate();
        let found = plots.flat_map(|(world, plot)| {
            let contacts = batch.contacts(world).into_iter().flatten();
            contacts.map(move |contact| (contact.position + plot, contact.force))
        });
        let found = Vec::from_iter(found);
        self.pen(paints::contact(), size).contacts(&found);
    }

    /// Marks each joint's anchor in a world, with an arrow along its axis if it has one. A distance
    /// joint has a line between its two.
    pub fn mark_world_joints(&mut self, world: &World, size: f32) {
        let mut pen = self.pen(paints::joint(), size);
        for joint in world.joints() {
            let ends = joint.frames().map(|frame| frame.position);
            pen.joint(ends[1], joint.axis());
            // Only a distance joint has limits and no axis.
            if joint.limits().is_some() && joint.axis().is_none() {
                pen.dot(ends[0]);
                pen.mark(1, ends, 0.4 * size);
            }
        }
        for instance in world.instances() {
            pen.joints_of(instance.model(), &body_poses(world, instance));
        }
    }

    /// The same for the worlds that [`add_batch`](Self::add_batch) shows.
    pub fn mark_batch_joints(&mut self, batch: &Batch, count: usize, size: f32) {
        let worlds = self.gridded(batch.model(), &batch_poses(batch, count));
        let mut pen = self.pen(paints::joint(), size);
        worlds.iter().for_each(|bodies| pen.joints_of(batch.model(), bodies));
    }

    /// Marks the bones of the figures that are on it.
    pub fn mark_bones(&mut self, size: f32) {
        let mut lines = Vec::new();
        for figure in &self.figures {
            let places = Vec::from_iter(figure.bone_matrices().map(|matrix| matrix.translation()));
            let bones = figure.character().skeleton().bones();
            for joints in figure.character().skins().iter().map(|skin| skin.bones()) {
                let parent = |bone: usize| bones[bone].parent.filter(|up| joints.contains(up));
                lines.extend(
                    joints.iter().map(|&bone| [places[bone], places[parent(bone).unwrap_or(bone)]]),
                );
            }
        }
        let mut pen = self.pen(paints::joint(), size);
        for ends in lines {
            pen.dot(ends[0]);
            pen.mark(1, ends, 0.4 * size);
        }
    }

    /// Marks a pull with an arrow.
    pub fn mark_pull(&mut self, from: Vec3, to: Vec3, size: f32) {
        self.pen(paints::pull(), size).arrow(from, to);
    }
}
