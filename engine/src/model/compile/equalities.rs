//! Ties equalities to what they name, and finds their frames at the reference positions.

use super::{Compiler, checked_pose, not_negative};
use crate::model::error::Result;
use crate::model::spec::{Ends, EqualityKind, EqualitySpec};
use crate::model::{BodyId, Coupling, Equality, Feature, TendonId};
use crate::pose::{Pose, PrecisePose};

impl Compiler<'_> {
    pub(super) fn add_equalities(&mut self) -> Result<()> {
        let mut poses: Vec<PrecisePose> = Vec::new();
        for body in &self.model.bodies {
            poses.push(
                poses.get(body.parent.index()).copied().unwrap_or_default() * body.pose.precise(),
            );
        }
        for (index, spec) in self.description.equalities.iter().enumerate() {
            let equality = Equality {
                name: spec.label.name.clone(),
                coupling: self.coupling(spec, &poses)?,
                softness: self.checked_softness(&spec.label, &spec.compliance)?,
                is_active: spec.is_active,
            };
            if self.has(Feature::Equalities) {
                self.model.names.equalities.insert(&spec.label, index)?;
                self.model.equalities.push(equality);
            }
        }
        Ok(())
    }

    /// `poses` are the bodies', in the world.
    fn coupling(&self, spec: &EqualitySpec, poses: &[PrecisePose]) -> Result<Coupling> {
        let EqualitySpec { label, first, second, .. } = spec;
        label.require(Some(first) != second.as_ref(), "an equality needs two different ends")?;
        let polynomial = label.finite("the polynomial", spec.polynomial)?;
        Ok(match spec.kind {
            EqualityKind::Connect(ends) => {
                let (bodies, frames) = self.ends(spec, ends, poses)?;
                Coupling::Connect { bodies, anchors: frames.map(|frame| frame.position) }
            }
            EqualityKind::Weld(ends) => {
                let (bodies, frames) = self.ends(spec, ends, poses)?;
                let [torque_scale] = not_negative(label, "the torque scale", [spec.torque_scale])?;
                Coupling::Weld { bodies, frames, torque_scale }
            }
            EqualityKind::Joints => {
                let joint = |name: &String| self.scalar_joint(name, label);
                let (first, second) = (joint(first)?, second.as_ref().map(joint).transpose()?);
                Coupling::Joints { first, second, polynomial }
            }
            EqualityKind::Tendons => {
                let tendons = &self.model.names.tendons;
                let tendon = |name: &String| tendons.resolve("tendon", name, label).map(TendonId);
                let (first, second) = (tendon(first)?, second.as_ref().map(tendon).transpose()?);
                Coupling::Tendons { first, second, polynomial }
            }
        })
    }

    /// The two bodies of a connect or a weld, and its frame in each.
    fn ends(
        &self,
        spec: &EqualitySpec,
        ends: Ends,
        poses: &[PrecisePose],
    ) -> Result<([BodyId; 2], [Pose; 2])> {
        let (label, names) = (&spec.label, &self.model.names);
        let [first, second] = [&spec.first, spec.second.as_deref().unwrap_or("world")];
        if ends == Ends::Sites {
            let site =
                |name| Ok(&self.model.sites[names.sites.resolve("site", name, label)? as usize]);
            let sites = [site(first)?, site(second)?];
            return Ok((sites.map(|site| site.body), sites.map(|site| site.pose)));
        }
        let body = |name| names.bodies.resolve("body", name, label).map(BodyId);
        let bodies = [body(first)?, body(second)?];
        let second_in_first = poses[bodies[0].index()].inverse() * poses[bodies[1].index()];
        let anchor = PrecisePose { position: spec.anchor, ..PrecisePose::default() };
        let frames = match spec.kind {
            EqualityKind::Connect(_) => [anchor, second_in_first.inverse() * anchor],
            _ => [spec.first_frame.unwrap_or(second_in_first * anchor), anchor],
        };
        let [first, second] = frames.map(|frame| checked_pose(label, frame));
        Ok((bodies, [first?.rounded(), second?.rounded()]))
    }
}
