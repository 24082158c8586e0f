//! NumPy's arrays and the files that hold them.

mod header;
mod npy;
pub mod npz;

use std::fmt::Display;

use anyhow::{Context, Result};

/// The most values that one array may hold: 16 GiB of `f32`.
const MOST_VALUES: u64 = 1 << 32;

/// An array whose last axis varies fastest.
pub struct Array {
    pub shape: Vec<usize>,
    pub values: Vec<f32>,
}

impl Array {
    /// An array of zeros, or an error where `vec!` would abort for want of memory.
    pub fn zeros(shape: &[usize]) -> Result<Self> {
        let values = bytemuck::try_zeroed_vec(allowed_count(shape)?)
            .ok()
            .with_context(|| format!("not enough memory for shape {}", tuple(shape)))?;
        Ok(Self { shape: shape.to_vec(), values })
    }
}

/// How many values a shape holds, unless that is too many for an array.
fn allowed_count(shape: &[usize]) -> Result<usize> {
    value_count(shape).filter(|&count| count as u64 <= MOST_VALUES).with_context(|| {
        format!("shape {} is over the limit of {MOST_VALUES} values", tuple(shape))
    })
}

/// How many values a shape holds, unless that overflows.
fn value_count(shape: &[usize]) -> Option<usize> {
    shape.iter().try_fold(1_usize, |count, &length| count.checked_mul(length))
}

/// A shape as Python prints it.
pub fn tuple(axes: &[impl Display]) -> String {
    match axes {
        [only] => format!("({only},)"),
        _ => format!("({})", axes.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")),
    }
}
