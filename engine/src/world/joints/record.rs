//! What the solver reads of a joint, and what it leaves there.

use bytemuck::{Pod, Zeroable};
use glam::{Quat, Vec3};

/// A socket has this many coordinates, and no joint has more.
pub(crate) const MOST_FREEDOMS: usize = 3;

pub(super) const UNBOUNDED: [f32; 2] = [f32::NEG_INFINITY, f32::INFINITY];

/// Which primitive constraints a joint is made of. The joints in a pack have the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layout {
    Ball,
    Cone,
    Socket,
    Universal,
    Revolute,
    Prismatic,
    Fixed,
    /// A spawned body's joints.
    Compound,
    /// One row, which is solved by itself and not as a block. Its range is the first freedom's.
    Distance,
}

impl Layout {
    /// In the order of their discriminants.
    pub const ALL: &[Self] = &[
        Self::Ball,
        Self::Cone,
        Self::Socket,
        Self::Universal,
        Self::Revolute,
        Self::Prismatic,
        Self::Fixed,
        Self::Compound,
        Self::Distance,
    ];

    /// Whether it has one coordinate that can be read and limited.
    pub fn has_position(self) -> bool {
        matches!(self, Self::Revolute | Self::Prismatic | Self::Distance)
    }

    /// Of its block.
    #[inline(always)]
    pub fn row_count(self) -> usize {
        match self {
            Self::Ball => 3,
            Self::Cone | Self::Universal => 4,
            _ => 6,
        }
    }

    /// How many of its first rows are the point constraint's.
    #[inline(always)]
    pub fn point_count(self) -> usize {
        if self == Self::Prismatic { 0 } else { 3 }
    }

    /// How many of its last rows are coordinates, which are limited or driven but not held at zero.
    #[inline(always)]
    pub fn freedom_count(self) -> usize {
        match self {
            Self::Socket => MOST_FREEDOMS,
            Self::Cone | Self::Revolute | Self::Prismatic => 1,
            _ => 0,
        }
    }

    #[inline(always)]
    pub fn held_count(self) -> usize {
        self.row_count() - self.freedom_count()
    }
}

/// A joint in rows of eight that the solver gathers.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(32))]
pub(crate) struct JointRecord {
    pub mounts: [Mount; 2],
    /// The last substep's, by row.
    pub impulses: [f32; 6],
    /// A hinge's angle, with its whole turns.
    pub coordinate: f32,
    pub padding: f32,
    /// The force on the second body and the torque about its anchor, each with padding.
    pub reaction: [[f32; 4]; 2],
    pub freedoms: [FreedomRecord; MOST_FREEDOMS],
}

/// A coordinate's limits, and its drive.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct FreedomRecord {
    pub range: [f32; 2],
    pub effort: Effort,
}

impl JointRecord {
    /// Where each part stands among a record's rows.
    pub const ROWS: u32 = 7;
    pub const STATE_ROW: usize = 2;
    pub const REACTION_ROW: usize = 3;
    pub const FREEDOM_ROW: usize = 4;
}

/// A joint's frame on one of its bodies.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Mount {
    /// From the centre of mass, in the body's axes.
    pub arm: Vec3,
    /// The joint's compliance on the first body, and its damping on the second.
    pub give: f32,
    pub rotation: Quat,
}

/// A drive at its present control: `force − stiffness · q − damping · q̇`, kept in `range`.
#[derive(Clone, Copy, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Effort {
    pub force: f32,
    pub stiffness: f32,
    pub damping: f32,
    pub range: [f32; 2],
    pub padding: f32,
}
