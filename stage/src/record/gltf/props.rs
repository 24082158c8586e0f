//! Rigid things and floors.

use phalanx::animation::BonePose;
use phalanx::glam::Vec3;
use phalanx::{Aabb, Pose};
use rustc_hash::FxHashMap;

use super::Writer;
use crate::record::subject::stretched;
use crate::record::take::Take;
use crate::{Floor, Origin, Owner, Prop};

/// A floor reaches beyond all else by this share of its longest side,
const MARGIN: f32 = 0.25;
/// and by at least this many metres.
const LEAST_MARGIN: f32 = 0.1;

/// The node of each copy of a model.
pub type Groups = FxHashMap<Owner, usize>;

impl<'a> Writer<'a> {
    pub(super) fn add_prop(&mut self, take: &'a Take, prop: &'a Prop) {
        let parent = match prop.origin {
            Origin::Link(owner, _) | Origin::Tendon(owner, ..) => self.group(owner),
            _ => self.root,
        };
        let name = self.name_of(prop);
        let node = self.add_carrier(parent, &name, take);
        for (index, piece) in prop.pieces.iter().enumerate() {
            let Some(pose) = stretched(piece.pose, piece.scale) else { continue };
            let Some(mesh) = self.shared_mesh(piece.mesh(), &piece.material, false) else {
                continue;
            };
            // Players find nodes by name, and a geom often has its body's.
            let is_named = !piece.name.is_empty() && piece.name != name;
            let own = if is_named { piece.name.clone() } else { format!("{name} shape {index}") };
            let child = self.nodes.add(Some(node), &own, pose);
            self.nodes[child].mesh = Some(mesh);
        }
    }

    /// `bounds` are around all else, over the whole run.
    pub(super) fn add_floor(&mut self, take: &'a Take, floor: &'a Floor, bounds: Option<Aabb>) {
        let bounds = bounds.unwrap_or(Aabb::new(Vec3::NEG_ONE, Vec3::ONE));
        let margin = (MARGIN * (bounds.max - bounds.min).max_element()).max(LEAST_MARGIN);
        // The mesh is made in the floor's own frame, so that its node can move it.
        let BonePose { translation, rotation, .. } = take.first_pose();
        let back = Pose::new(translation, rotation).inverse();
        let within =
            Aabb::around(bounds.grown(margin).corners().map(|at| back.transform_point(at)));
        let level = Floor { pose: Pose::IDENTITY, ..floor.clone() };
        let Some(mesh) = level.mesh_under(within) else { return };

        let name = if floor.name.is_empty() { "floor" } else { &floor.name };
        let node = self.add_carrier(self.root, name, take);
        let primitive = self.primitive(&mesh, &floor.material);
        self.nodes[node].mesh = Some(self.meshes.add(primitive));
    }

    fn group(&mut self, owner: Owner) -> usize {
        *self.groups.entry(owner).or_insert_with(|| {
            let name = match owner {
                Owner::World(index) => format!("world {index}"),
                Owner::Instance(_) => self.nodes.next_name("model"),
            };
            self.nodes.add(Some(self.root), &name, BonePose::IDENTITY)
        })
    }

    fn name_of(&mut self, prop: &Prop) -> String {
        match (prop.origin, &*prop.name) {
            (Origin::Tendon(_, id, part), "") => format!("tendon {} part {part}", id.index()),
            (Origin::Tendon(_, _, part), name) => format!("{name} part {part}"),
            (Origin::Link(_, id), "") => format!("body {}", id.index()),
            (Origin::Body(_), "") => self.nodes.next_name("body"),
            (_, "") => self.nodes.next_name("prop"),
            (_, name) => name.to_owned(),
        }
    }
}
