//! Handles as plain numbers, for other languages.

use super::slots::{Key, NONE};
use super::{
    BodyHandle, ColliderHandle, FluidHandle, InstanceHandle, JointHandle, SensorHandle,
    SoftBodyHandle,
};

/// The lowest bits tell what kind of handle it is, since a number has no type to do so.
const KIND_BITS: u32 = 3;

macro_rules! as_bits {
    ($($Handle:ident = $kind:literal),*) => {$(
        impl $Handle {
            /// A number that stands for it, and is never zero.
            pub fn to_bits(self) -> u64 {
                u64::from(self.0.generation) << 32 | u64::from(self.0.index << KIND_BITS | $kind)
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

as_bits!(
    BodyHandle = 1,
    ColliderHandle = 2,
    InstanceHandle = 3,
    JointHandle = 4,
    SensorHandle = 5,
    SoftBodyHandle = 6,
    FluidHandle = 7
);
