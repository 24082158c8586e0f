//! How a collider's surface behaves, and what it meets.

/// How a surface rubs and bounces.
///
/// Two surfaces have the geometric mean of their friction, and the larger restitution.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ContactMaterial {
    /// Coulomb's coefficient.
    pub friction: f32,
    /// The share of an impact's speed that comes back, from 0 to 1.
    pub restitution: f32,
}

impl ContactMaterial {
    /// A material with this friction and restitution.
    pub const fn new(friction: f32, restitution: f32) -> Self {
        Self { friction, restitution }
    }

    pub(crate) fn against(self, other: Self) -> Self {
        /// Nothing slides at this, and the solver's products of it stay finite.
        const MOST_FRICTION: f32 = 1e9;

        let friction = (self.friction * other.friction).sqrt().min(MOST_FRICTION);
        Self::new(friction, self.restitution.max(other.restitution))
    }
}

impl Default for ContactMaterial {
    /// A friction of 0.5, and no bounce.
    fn default() -> Self {
        Self::new(0.5, 0.0)
    }
}

/// Up to 32 groups, as bits. Two colliders meet if each is in a group that the other accepts.
///
/// It will never have more fields, so it can be written as a literal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CollisionGroups {
    /// The groups that it is in.
    pub member_of: u32,
    /// The groups that it collides with.
    pub accepts: u32,
}

impl CollisionGroups {
    /// In every group, and accepts them all. This is the default.
    pub const ALL: Self = Self { member_of: u32::MAX, accepts: u32::MAX };

    /// Meets nothing.
    pub const NONE: Self = Self { member_of: 0, accepts: 0 };

    /// Whether the two meet.
    pub const fn meets(self, other: Self) -> bool {
        self.member_of & other.accepts != 0 && other.member_of & self.accepts != 0
    }
}

impl Default for CollisionGroups {
    fn default() -> Self {
        Self::ALL
    }
}
