//! Putting models on a stage: one at a time, or a batch's worlds in a grid.

use std::sync::Arc;

use phalanx::glam::{Vec2, Vec3};
use phalanx::{Batch, Field, Model, Pose};

use crate::costume::{Costume, Groups, is_level};
use crate::scenery::rod;
use crate::{Floor, Origin, Owner, Prop, Stage};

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
