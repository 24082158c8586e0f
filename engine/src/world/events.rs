//! What a world tells its user has happened.

use super::World;
use super::handles::{BodyHandle, ColliderHandle, FluidHandle, SoftBodyHandle};

/// Something that happened in a world. Its handles are stale if their removal is what caused it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// Two colliders started to touch, of which at least one reports its contacts.
    ContactBegan([ColliderHandle; 2]),
    /// They no longer do.
    ContactEnded([ColliderHandle; 2]),
    /// A step ended with a collider newly inside a trigger.
    #[non_exhaustive]
    TriggerEntered {
        /// The trigger.
        trigger: ColliderHandle,
        /// What entered it.
        other: ColliderHandle,
    },
    /// It no longer is inside.
    #[non_exhaustive]
    TriggerLeft {
        /// The trigger.
        trigger: ColliderHandle,
        /// What left it.
        other: ColliderHandle,
    },
    /// A body's motion overflowed. It has been made static where it last was.
    Diverged(BodyHandle),
    /// A soft body's motion overflowed. It has been pinned where it last was.
    SoftBodyDiverged(SoftBodyHandle),
    /// The motion of some of a fluid's particles overflowed. They have been removed.
    FluidDiverged(FluidHandle),
}

impl Event {
    /// The name of its variant in snake case, such as "contact_began".
    pub fn name(self) -> &'static str {
        match self {
            Self::ContactBegan(_) => "contact_began",
            Self::ContactEnded(_) => "contact_ended",
            Self::TriggerEntered { .. } => "trigger_entered",
            Self::TriggerLeft { .. } => "trigger_left",
            Self::Diverged(_) => "diverged",
            Self::SoftBodyDiverged(_) => "soft_body_diverged",
            Self::FluidDiverged(_) => "fluid_diverged",
        }
    }
}

impl World {
    /// Takes all the events that wait, oldest first.
    pub fn drain_events(&mut self) -> impl Iterator<Item = Event> {
        self.events.drain(..)
    }

    /// Takes the oldest event alone.
    pub fn next_event(&mut self) -> Option<Event> {
        self.events.pop_front()
    }
}
