//! The description of a joint that is to be added.

use std::f32::consts::PI;

use glam::{DMat3, DQuat, DVec3, Vec3};

use super::JointDrive;
use super::record::{Layout, MOST_FREEDOMS, UNBOUNDED};
use crate::pose::{Pose, PrecisePose, SHORTEST_DIRECTION, rotation_from_z};
use crate::world::error::{Result, finite, not_negative, require, valid_pose, valid_range};

/// The most twist, and the most swing, that a socket may allow. Its angles are not defined at half a
/// turn of swing, and nearer to that than this they change so fast that its limits give way.
pub(crate) const WIDEST_ANGLE: f32 = 2.6;

/// A joint for [`World::add_joint`](crate::World::add_joint), which checks its values.
///
/// Anchors and axes are in the world's frame, with the bodies as they stand when it is added. That
/// stance is the joint's zero.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct RigidJoint {
    /// `None` holds nothing.
    pub(super) layout: Option<Layout>,
    /// `None` is the second body's origin.
    anchor: Option<Vec3>,
    /// A distance joint's, on the first body. Any other has one anchor for both.
    first_anchor: Option<Vec3>,
    axis: Vec3,
    second_axis: Vec3,
    local_frames: Option<[Pose; 2]>,
    limits: Option<[f32; 2]>,
    cone: Option<f32>,
    socket: [Vec3; 2],
    pub(super) drive: Option<JointDrive>,
    pub(super) compliance: f32,
    pub(super) damping: f32,
    pub(super) collides: bool,
}

impl RigidJoint {
    /// Holds nothing. It keeps the bodies from colliding, and has them sleep and wake together.
    pub fn free() -> Self {
        Self {
            layout: None,
            anchor: None,
            first_anchor: None,
            axis: Vec3::Z,
            second_axis: Vec3::Y,
            local_frames: None,
            limits: None,
            cone: None,
            socket: [Vec3::ZERO; 2],
            drive: None,
            compliance: 0.0,
            damping: 0.0,
            collides: false,
        }
    }

    /// Allows no motion. Its anchor is the second body's origin.
    pub fn fixed() -> Self {
        Self { layout: Some(Layout::Fixed), ..Self::free() }
    }

    /// Allows turning about `axis` through `anchor`.
    pub fn revolute(anchor: Vec3, axis: Vec3) -> Self {
        Self { layout: Some(Layout::Revolute), axis, ..Self::ball(anchor) }
    }

    /// Allows sliding along `axis`. Its anchor is the second body's origin.
    pub fn prismatic(axis: Vec3) -> Self {
        Self { layout: Some(Layout::Prismatic), axis, ..Self::free() }
    }

    /// Allows any turning about `anchor`.
    pub fn ball(anchor: Vec3) -> Self {
        Self { layout: Some(Layout::Ball), anchor: Some(anchor), ..Self::free() }
    }

    /// A ball joint whose three [angles](crate::JointRef::angles) are each limited, and can be driven,
    /// as a shoulder's are.
    ///
    /// It twists about `axis`, which is its z, and swings about `across`, its x, and about its y. The
    /// angles stay from `low` to `high`, which allow at most 2.6 radians of twist and of swing.
    pub fn socket(anchor: Vec3, axis: Vec3, across: Vec3, [low, high]: [Vec3; 2]) -> Self {
        let (layout, socket) = (Some(Layout::Socket), [low, high]);
        Self { layout, axis, second_axis: across, socket, ..Self::ball(anchor) }
    }

    /// Allows turning about an axis of the first body and, square to that, an axis of the second.
    pub fn universal(anchor: Vec3, first_axis: Vec3, second_axis: Vec3) -> Self {
        Self {
            layout: Some(Layout::Universal),
            axis: first_axis,
            second_axis,
            ..Self::ball(anchor)
        }
    }

    /// Keeps a point of the first body and a point of the second as far apart as they now are, as a
    /// rod with a ball joint at each end would.
    ///
    /// With [`limits`](Self::limits) the length is free between those, so a least length of zero makes
    /// a rope. With [`compliance`](Self::compliance) it is a spring wherever it would have been held.
    ///
    /// ```
    /// use phalanx::RigidJoint;
    /// use phalanx::glam::Vec3;
    ///
    /// let rod = RigidJoint::distance(Vec3::Z, Vec3::X);
    /// let rope = rod.limits(0.0, 2.0);
    /// let spring = rod.limits(1.0, 1.0).compliance(1.0 / 500.0).damping(10.0);
    /// ```
    pub fn distance(first_anchor: Vec3, second_anchor: Vec3) -> Self {
        let (layout, first_anchor) = (Some(Layout::Distance), Some(first_anchor));
        Self { layout, first_anchor, ..Self::ball(second_anchor) }
    }

    /// Its frame in each body's, in place of its anchor and axes, wherever the bodies stand.
    ///
    /// The axis of a hinge, a slider, a cone or a socket is z. A universal joint turns about the first frame's
    /// x and the second's y.
    pub fn local_frames(self, first: Pose, second: Pose) -> Self {
        Self { local_frames: Some([first, second]), ..self }
    }

    /// Bounds on a revolute or prismatic joint's position, or a distance joint's length. Angles may be
    /// beyond half a turn, and one end may be infinite.
    pub fn limits(self, low: f32, high: f32) -> Self {
        Self { limits: Some([low, high]), ..self }
    }

    /// Keeps a ball joint's second body from tipping `axis` by more than `angle` against the first.
    pub fn cone(self, axis: Vec3, angle: f32) -> Self {
        Self { axis, cone: Some(angle), ..self }
    }

    /// Gives a revolute or prismatic joint an actuator, or a socket one for each angle. Controls start
    /// at zero.
    pub fn drive(self, drive: JointDrive) -> Self {
        Self { drive: Some(drive), ..self }
    }

    /// Makes what it holds a spring, which gives so many m/N, and rad/(N·m). Zero is rigid.
    pub fn compliance(self, compliance: f32) -> Self {
        Self { compliance, ..self }
    }

    /// The damper beside that spring, in N·s/m, and N·m·s/rad.
    pub fn damping(self, damping: f32) -> Self {
        Self { damping, ..self }
    }

    /// Whether the two bodies collide with each other. By default they do not.
    pub fn collides(self, collides: bool) -> Self {
        Self { collides, ..self }
    }

    /// The joint with its final layout, and the range of each of its coordinates. Its anchors are now
    /// `length` apart.
    pub(super) fn validated(mut self, length: f32) -> Result<(Self, [[f32; 2]; MOST_FREEDOMS])> {
        not_negative("a joint's compliance", self.compliance)?;
        not_negative("a joint's damping", self.damping)?;
        self.drive.map(|drive| drive.validate(self.layout)).transpose()?;
        let fits = self.limits.is_none() || self.layout.is_some_and(Layout::has_position);
        require(fits, "a joint with limits", "revolute, prismatic or a distance", "another kind")?;
        let mut range = self.limits.unwrap_or(UNBOUNDED);
        if self.layout == Some(Layout::Distance) {
            range = self.limits.unwrap_or([length; 2]);
            valid_lengths(range)?;
        }
        valid_range("a joint's limits", range)?;
        if let Some(angle) = self.cone {
            let is_ball = self.layout == Some(Layout::Ball);
            require(is_ball, "a joint with a cone", "a ball joint", "another kind")?;
            require(angle > 0.0 && angle <= PI, "a cone's angle", "above 0 and at most π", angle)?;
            (self.layout, range[1]) = (Some(Layout::Cone), angle);
        }
        if self.layout != Some(Layout::Socket) {
            return Ok((self, [range, UNBOUNDED, UNBOUNDED]));
        }
        let ([low, high], what) = (self.socket, "a socket's limits");
        let ranges = [0, 1, 2].map(|angle| [low[angle], high[angle]]);
        ranges.into_iter().try_for_each(|range| valid_range(what, range))?;
        let reach = low.abs().max(high.abs());
        let widest = reach.truncate().length().max(reach.z);
        require(widest <= WIDEST_ANGLE, what, "at most 2.6 radians of twist and of swing", widest)?;
        Ok((self, ranges))
    }

    /// Its frame in each of two bodies that stand at `poses`.
    pub(super) fn frames(&self, poses: [Pose; 2]) -> Result<[Pose; 2]> {
        if let Some([first, second]) = self.local_frames {
            let what = "a joint's frame";
            return Ok([valid_pose(what, first)?, valid_pose(what, second)?]);
        }
        let anchor = finite("a joint's anchor", self.anchor.unwrap_or(poses[1].position))?;
        let axis = direction(self.axis)?;
        let rotation = if matches!(self.layout, Some(Layout::Universal | Layout::Socket)) {
            let second = direction(self.second_axis)?;
            let (what, is_square) = ("a joint's second axis", axis.dot(second).abs() < 0.01);
            require(is_square, what, "square to its first", self.second_axis)?;
            let normal = axis.cross(second).normalize();
            DQuat::from_mat3(&match self.layout {
                Some(Layout::Socket) => DMat3::from_cols(normal.cross(axis), normal, axis),
                _ => DMat3::from_cols(axis, normal.cross(axis), normal),
            })
        } else {
            rotation_from_z(axis)
        };
        let anchors = [finite("a joint's anchor", self.first_anchor.unwrap_or(anchor))?, anchor];
        Ok([0, 1].map(|side| {
            let frame = PrecisePose { position: anchors[side].as_dvec3(), rotation };
            (poses[side].precise().inverse() * frame).rounded()
        }))
    }
}

fn direction(axis: Vec3) -> Result<DVec3> {
    let length = finite("a joint's axis", axis)?.as_dvec3().length();
    require(length > SHORTEST_DIRECTION, "a joint's axis", "a direction", axis)?;
    Ok(axis.as_dvec3() / length)
}

/// With no length at all, a distance would have no direction to act in.
pub(super) fn valid_lengths([least, greatest]: [f32; 2]) -> Result<()> {
    let holds = (0.0..f32::INFINITY).contains(&least) && least <= greatest && greatest > 0.0;
    let (what, rule) = ("a distance joint's lengths", "a range from zero or more to above zero");
    require(holds, what, rule, format_args!("{least} to {greatest}"))
}
