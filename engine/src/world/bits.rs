//! Handles as plain numbers, for other languages.

use super::slots::Key;
use super::{BodyHandle, ColliderHandle, InstanceHandle, JointHandle, SensorHandle};

macro_rules! as_bits {
    ($($Handle:ident),*) => {$(
        impl $Handle {
            /// A number that stands for it, and is never zero.
            pub fn to_bits(self) -> u64 {
                u64::from(self.0.generation) << 32 | u64::from(self.0.index.wrapping_add(1))
            }

            /// The handle that gave this number. Any other number gives a stale one, or another's.
            pub fn from_bits(bits: u64) -> Self {
                Self(Key { index: (bits as u32).wrapping_sub(1), generation: (bits >> 32) as u32 })
            }
        }
    )*};
}

as_bits!(BodyHandle, ColliderHandle, InstanceHandle, JointHandle, SensorHandle);
