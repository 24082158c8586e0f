//! Joints in a snapshot. A compound joint's coordinates are restored with its instance.

use glam::Vec3;

use super::record::{Effort, FreedomRecord, Mount};
use super::spec::valid_lengths;
use super::{JointDrive, JointInfo, JointRecord, Layout};
use crate::archive::{Checked, PoseRecord, ensure};
use crate::world::World;
use crate::world::colors::claim_color;
use crate::world::error::{not_negative, valid_range};
use crate::world::records::{self, JointKindRecord as Kind, SlotsRecord, WorldRecord};

impl World {
    pub(in crate::world) fn stored_joints(&self) -> SlotsRecord<records::JointRecord> {
        self.joints.infos.stored(|index, info| {
            let record = &self.joints.records[index as usize];
            records::JointRecord {
                kind: kind_of(info.layout),
                bodies: info.bodies,
                frames: info.frames.map(PoseRecord::of),
                compliance: record.mounts[0].give,
                damping: record.mounts[1].give,
                ranges: record.freedoms.map(|freedom| freedom.range),
                drive: info.drive.map(JointDrive::stored),
                controls: info.controls,
                collides: info.collides,
                color: info.color,
                impulses: record.impulses,
                angle: record.coordinate,
                reaction: record.reaction.map(|part| Vec3::from_slice(&part)),
            }
        })
    }

    pub(in crate::world) fn restore_joints(&mut self, record: &WorldRecord) -> Checked<()> {
        self.joints.infos = record.joints.restored(|joint| self.restored_joint(joint))?;
        self.joints.records = vec![JointRecord::default(); record.joints.generations.len()];
        let mut is_listed = vec![[false; 2]; self.joints.records.len()];
        for (body, record) in self.bodies.beside(&record.bodies) {
            for &joint in &record.joints {
                let ends = self.joints.infos.get(joint).map(|info| info.bodies);
                let side = ends.and_then(|ends| ends.iter().position(|&end| end == body));
                let mark =
                    |side: usize| !std::mem::replace(&mut is_listed[joint as usize][side], true);
                ensure(side.is_some_and(mark), LISTED)?;
            }
            self.bodies[body].joints.clone_from(&record.joints);
        }
        for (joint, record) in self.joints.infos.beside(&record.joints) {
            ensure(is_listed[joint as usize] == [true; 2], LISTED)?;
            self.joints.records[joint as usize] = solver_record(record, &self.joints.infos[joint])?;
            self.mount(joint);
        }
        self.joints.changed = true;
        Ok(())
    }

    fn restored_joint(&mut self, record: &records::JointRecord) -> Checked<JointInfo> {
        let &records::JointRecord { bodies, controls, collides, color, .. } = record;
        let are_here = bodies.iter().all(|&body| self.bodies.get(body).is_some());
        ensure(are_here && bodies[0] != bodies[1], "a joint must have two bodies")?;
        let [first, second] = bodies.map(|body| &self.bodies[body]);
        let is_joined =
            !(first.is_dynamic() && second.is_dynamic()) || first.island == second.island;
        ensure(is_joined, "joined bodies must sleep together")?;
        for body in bodies {
            let info = &mut self.bodies[body];
            let is_dynamic = info.is_dynamic();
            claim_color(is_dynamic.then_some(&mut info.joint_colors), color)?;
        }
        let (layout, drive) =
            (layout_of(record.kind), record.drive.as_ref().map(JointDrive::restored));
        drive.map(|drive| drive.validate(layout)).transpose()?;
        ensure(Vec3::from(controls).is_finite(), "a control must be finite")?;
        let frames = [record.frames[0].restored()?, record.frames[1].restored()?];
        Ok(JointInfo { bodies, frames, layout, drive, controls, compound: None, collides, color })
    }
}

const LISTED: &str = "each joint must be listed once by each of its bodies";

/// It is still to be mounted.
fn solver_record(stored: &records::JointRecord, info: &JointInfo) -> Checked<JointRecord> {
    not_negative("a joint's compliance", stored.compliance)?;
    // The damper across a model's connect is NaN once that model has diverged.
    ensure(stored.damping >= 0.0 || stored.damping.is_nan(), "damping must not be negative")?;
    stored.ranges.into_iter().try_for_each(|range| valid_range("a joint's limits", range))?;
    if info.layout == Some(Layout::Distance) {
        valid_lengths(stored.ranges[0])?;
    }
    let mut freedoms =
        stored.ranges.map(|range| FreedomRecord { range, effort: Effort::default() });
    if let Some((drive, layout)) = info.drive.zip(info.layout) {
        for (freedom, control) in
            freedoms.iter_mut().zip(info.controls).take(layout.freedom_count())
        {
            freedom.effort = drive.effort(control);
        }
    }
    Ok(JointRecord {
        mounts: [stored.compliance, stored.damping].map(|give| Mount { give, ..Mount::default() }),
        impulses: stored.impulses,
        coordinate: stored.angle,
        padding: 0.0,
        reaction: stored.reaction.map(|part| part.extend(0.0).into()),
        freedoms,
    })
}

fn kind_of(layout: Option<Layout>) -> Kind {
    match layout {
        None => Kind::Free,
        Some(Layout::Ball) => Kind::Ball,
        Some(Layout::Cone) => Kind::Cone,
        Some(Layout::Socket) => Kind::Socket,
        Some(Layout::Universal) => Kind::Universal,
        Some(Layout::Revolute) => Kind::Revolute,
        Some(Layout::Prismatic) => Kind::Prismatic,
        Some(Layout::Fixed) => Kind::Fixed,
        Some(Layout::Compound) => Kind::Compound,
        Some(Layout::Distance) => Kind::Distance,
    }
}

fn layout_of(kind: Kind) -> Option<Layout> {
    Layout::ALL.iter().copied().find(|&layout| kind_of(Some(layout)) == kind)
}
