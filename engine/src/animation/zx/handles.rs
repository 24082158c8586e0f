//! The numbers by which a context's assets are known.

use crate::animation::error::{AnimationError, Result, in_range};

macro_rules! handles {
    ($($(#[$doc:meta])* $Handle:ident),*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $Handle(u32);

        impl $Handle {
            /// The handle with the console's number. It is checked when it is used.
            pub const fn from_bits(bits: u32) -> Self {
                Self(bits)
            }

            /// The console's number. Each kind of asset counts from 1.
            pub const fn to_bits(self) -> u32 {
                self.0
            }
        }
    )*};
}

handles!(
    /// A skeleton in a [`Context`](super::Context).
    SkeletonHandle,
    /// A mesh in a [`Context`](super::Context).
    MeshHandle,
    /// A clip in a [`Context`](super::Context).
    ClipHandle
);

impl SkeletonHandle {
    /// Number 0, which is no skeleton. With it bound, the bones are the palette as they are.
    pub const RAW: Self = Self(0);
}

/// The assets of one kind. None is ever removed, so a handle cannot go stale.
pub(super) struct Table<T> {
    kind: &'static str,
    assets: Vec<T>,
}

impl<T> Table<T> {
    pub fn new(kind: &'static str) -> Self {
        Self { kind, assets: Vec::new() }
    }

    pub fn add(&mut self, asset: T) -> Result<u32> {
        let index = in_range(self.kind, self.assets.len(), u32::MAX as usize)?;
        self.assets.push(asset);
        Ok(index as u32 + 1)
    }

    pub fn get(&self, handle: u32) -> Result<&T> {
        self.index(handle).map(|index| &self.assets[index])
    }

    pub fn get_mut(&mut self, handle: u32) -> Result<&mut T> {
        self.index(handle).map(|index| &mut self.assets[index])
    }

    fn index(&self, handle: u32) -> Result<usize> {
        let index = (handle as usize).checked_sub(1).filter(|&index| index < self.assets.len());
        index.ok_or_else(|| AnimationError::Unknown { what: self.kind, id: handle.to_string() })
    }
}
