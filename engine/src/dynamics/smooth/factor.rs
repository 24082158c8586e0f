//! The sparse factorisation `M = Lᵀ D L`, kept as `U = D^½ L` so that `M = Uᵀ U`.
//!
//! Two degrees of freedom are coupled only if one carries the other, and eliminating from the
//! leaves inward fills nothing in. In depth-first order a degree of freedom carries a contiguous
//! run, so a column of `U` is a plain slice and no loop here needs an index list.

use std::ops::{Mul, Range, SubAssign};

use phalanx_simd::Lanes;

use crate::dynamics::skeleton::{NO_DOF, Skeleton};

/// A pivot is at least this share of its diagonal entry. Below that it is only round-off, as when
/// two hinges with no armature line up.
const LEAST_PIVOT: f32 = 1e-7;

/// Where each column of a lower-triangular tree matrix is stored: the diagonal, then those below.
pub(crate) struct Sparsity {
    columns: Vec<Range<usize>>,
}

impl Sparsity {
    pub fn new(skeleton: &Skeleton) -> Self {
        let mut lengths = vec![1; skeleton.dofs.len()];
        for (index, dof) in skeleton.dofs.iter().enumerate().rev() {
            if dof.parent != NO_DOF {
                lengths[dof.parent] += lengths[index];
            }
        }
        Self::from_lengths(lengths)
    }

    /// The layout of a full matrix, which is that of a single chain.
    pub fn dense(size: usize) -> Self {
        Self::from_lengths((1..=size).rev())
    }

    fn from_lengths(lengths: impl IntoIterator<Item = usize>) -> Self {
        let mut end = 0;
        let columns = lengths.into_iter().map(|length| {
            end += length;
            end - length..end
        });
        Self { columns: columns.collect() }
    }
}

pub(crate) struct Factor<L> {
    /// `U`, with the reciprocal of its diagonal.
    entries: Vec<L>,
}

impl<L: Lanes> Factor<L> {
    pub fn new(sparsity: &Sparsity) -> Self {
        Self { entries: vec![L::zero(); sparsity.columns.last().map_or(0, |column| column.end)] }
    }

    #[inline(always)]
    pub fn column_mut(&mut self, sparsity: &Sparsity, dof: usize) -> &mut [L] {
        &mut self.entries[sparsity.columns[dof].clone()]
    }

    /// Starts a matrix, to be added to and then factorised.
    #[inline(always)]
    pub fn set_identity(&mut self, sparsity: &Sparsity) {
        self.entries.fill(L::zero());
        for column in &sparsity.columns {
            self.entries[column.start] = L::one();
        }
    }

    /// Turns the matrix in the columns into its factor.
    ///
    /// Below the diagonal, column `j` of `U` is column `j` of the matrix, whitened by the columns
    /// after it. What that leaves of the diagonal is the pivot.
    #[inline(always)]
    pub fn factorize(&mut self, sparsity: &Sparsity) {
        for (j, range) in sparsity.columns.iter().enumerate().rev() {
            let (unfinished, finished) = self.entries.split_at_mut(range.end);
            let column = &mut unfinished[range.start..];
            whiten(&sparsity.columns[j + 1..], finished, range.end, &mut column[1..]);
            let mut pivot = column[0];
            for &entry in column[1..].iter().rev() {
                pivot -= entry * entry;
            }
            column[0] = inverse_pivot(pivot, column[0]).sqrt();
        }
    }

    /// `x ← U⁻ᵀ x`, which turns forces into a space where `M⁻¹` is the dot product.
    ///
    /// `values` starts at the degree of freedom `first`, which must be a root, and whatever comes
    /// after it is taken as zero.
    #[inline(always)]
    pub fn whiten<T>(&self, sparsity: &Sparsity, first: usize, values: &mut [T])
    where
        T: Copy + SubAssign + Mul<L, Output = T>,
    {
        whiten(&sparsity.columns[first..], &self.entries, 0, values);
    }

    /// Adds to whitened forces what gives one degree of freedom `acceleration`, and no other any.
    #[inline(always)]
    pub fn add_acceleration(
        &self,
        sparsity: &Sparsity,
        dof: usize,
        acceleration: f32,
        values: &mut [L],
    ) {
        let column = &self.entries[sparsity.columns[dof].clone()];
        values[dof] += L::splat(acceleration) / column[0];
        for (value, &entry) in values[dof + 1..].iter_mut().zip(&column[1..]) {
            *value += entry * acceleration;
        }
    }

    /// `x ← U⁻¹ x`, which turns whitened forces into accelerations.
    #[inline(always)]
    pub fn accelerate(&self, sparsity: &Sparsity, values: &mut [L]) {
        for (j, range) in sparsity.columns.iter().enumerate() {
            let column = &self.entries[range.clone()];
            let values = &mut values[j..][..column.len()];
            let solved = values[0] * column[0];
            values[0] = solved;
            let (below, carried) = (&column[1..], &mut values[1..]);
            for k in 0..carried.len() {
                carried[k] -= below[k] * solved;
            }
        }
    }
}

/// The reciprocal of a pivot that elimination left of `diagonal`.
#[inline(always)]
pub(super) fn inverse_pivot<L: Lanes>(pivot: L, diagonal: L) -> L {
    L::one() / (diagonal * LEAST_PIVOT).max(pivot)
}

/// Back substitution by `columns`, whose ranges index `entries` once `offset` is taken from them.
#[inline(always)]
fn whiten<L: Lanes, T>(columns: &[Range<usize>], entries: &[L], offset: usize, values: &mut [T])
where
    T: Copy + SubAssign + Mul<L, Output = T>,
{
    let columns = &columns[..values.len()];
    for j in (0..values.len()).rev() {
        let column = &entries[columns[j].start - offset..columns[j].end - offset];
        let (below, carried) = (&column[1..], &values[j + 1..]);
        let mut rest = values[j];
        // Farthest first: only the last term then waits for the value that was just found.
        for k in (0..below.len().min(carried.len())).rev() {
            rest -= carried[k] * below[k];
        }
        values[j] = rest * column[0];
    }
}
