//! The handles that name what is in a world, and their form as plain numbers.

use super::slots::{Key, NONE};

/// The lowest bits tell what kind of handle it is, since a number has no type to do so. Users store
/// these numbers, so there is room for more kinds.
const KIND_BITS: u32 = 5;

macro_rules! handles {
    ($($(#[$doc:meta])* $Handle:ident = $kind:literal;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $Handle(pub(crate) Key);

        impl $Handle {
            /// A number that stands for it, and is never zero. There are numbers for 2²⁷ − 1 of a kind at once.
            pub fn to_bits(self) -> u64 {
                // An index that does not fit must not wrap round to another's.
                let index = self.0.index.min(NONE >> KIND_BITS);
                u64::from(self.0.generation) << 32 | u64::from(index << KIND_BITS | $kind)
            }

            /// The handle that gave this number. That of another kind of handle gives a stale one.
            pub fn from_bits(bits: u64) -> Self {
                let is_own = bits % (1 << KIND_BITS) == $kind;
                let index = if is_own { bits as u32 >> KIND_BITS } else { NONE };
                Self(Key { index, generation: (bits >> 32) as u32 })
            }
        }
    )*};
}

handles! {
    /// Names a body of the [`World`](crate::World) that made it, until that body is removed.
    BodyHandle = 1;
    /// Names a collider of the [`World`](crate::World) that made it, until that collider is removed.
    ColliderHandle = 2;
    /// Names a spawned model of the [`World`](crate::World) that made it, until that is despawned.
    InstanceHandle = 3;
    /// Names a joint of the [`World`](crate::World) that made it, until it or one of its bodies is removed.
    JointHandle = 4;
    /// Names a sensor of the [`World`](crate::World) that made it, until it or what it measures is removed.
    SensorHandle = 5;
    /// Names a soft body of the [`World`](crate::World) that made it, until that body is removed.
    SoftBodyHandle = 6;
    /// Names a fluid of the [`World`](crate::World) that made it, until that fluid is removed.
    FluidHandle = 7;
}
