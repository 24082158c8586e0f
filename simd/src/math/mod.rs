//! Vectors, rotations and spatial algebra whose components are [`Wide`](crate::Wide).
//!
//! With `f32` for the lanes, the same types hold constants; `splat` widens those.

mod affine;
mod frame;
mod mat3;
mod quat;
mod spatial;
mod stiffness;
mod symmetric3;
mod trigonometry;
mod vec3;

pub use affine::{Affine, Transform};
pub use frame::Frame;
pub use mat3::Mat3;
pub use quat::Quat;
pub use spatial::{Force, Inertia, Motion};
pub use stiffness::Stiffness;
pub use symmetric3::Symmetric3;
pub use trigonometry::{atan2, sin_cos};
pub use vec3::Vec3;

/// A squared length below which a direction cannot be recovered in `f32`.
const TINY: f32 = 1e-30;

/// Gives a struct the arithmetic of a vector space, field by field, and the masking of `Wide`.
macro_rules! vector_space {
    ($name:ident { $($field:ident: $type:ty),* }) => {
        impl<L: $crate::Wide> $name<L> {
            /// The same value in every lane.
            #[inline(always)]
            pub fn splat(value: $name<f32>) -> Self {
                Self { $($field: <$type>::splat(value.$field)),* }
            }

            /// `chosen` where the mask is set, and `otherwise` elsewhere.
            #[inline(always)]
            pub fn select(mask: L::Mask, chosen: Self, otherwise: Self) -> Self {
                Self { $($field: <$type>::select(mask, chosen.$field, otherwise.$field)),* }
            }

            /// `self` where the mask is set, and zero elsewhere.
            #[inline(always)]
            pub fn only(self, mask: L::Mask) -> Self {
                Self { $($field: self.$field.only(mask)),* }
            }
        }

        $crate::math::vector_space!(@binary $name, Add add, AddAssign add_assign, $($field),*);
        $crate::math::vector_space!(@binary $name, Sub sub, SubAssign sub_assign, $($field),*);

        impl<L: $crate::Wide> std::ops::Neg for $name<L> {
            type Output = Self;

            #[inline(always)]
            fn neg(self) -> Self {
                Self { $($field: -self.$field),* }
            }
        }

        impl<L: $crate::Wide> std::ops::Mul<L> for $name<L> {
            type Output = Self;

            #[inline(always)]
            fn mul(self, factor: L) -> Self {
                Self { $($field: self.$field * factor),* }
            }
        }
    };
    (@binary $name:ident, $operator:ident $method:ident, $assign:ident $assign_method:ident,
        $($field:ident),*) => {
        impl<L: $crate::Wide> std::ops::$operator for $name<L> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self { $($field: std::ops::$operator::$method(self.$field, other.$field)),* }
            }
        }

        impl<L: $crate::Wide> std::ops::$assign for $name<L> {
            #[inline(always)]
            fn $assign_method(&mut self, other: Self) {
                *self = std::ops::$operator::$method(*self, other);
            }
        }
    };
}
use vector_space;
