//! Symmetric matrices over the degrees of freedom, and their factorisation `Lᵀ D L`.
//!
//! A column holds its diagonal entry and a run of those below it. In depth-first order a degree of
//! freedom carries a contiguous run, so the mass matrix has that form, and a constraint between two
//! branches only lengthens some columns. Eliminating from the last column to the first fills nothing
//! in, and no loop needs an index list. Zeros at the end of a column change no result.

use std::ops::{Mul, Range, SubAssign};

use phalanx_simd::Lanes;

use super::skeleton::{NO_DOF, Skeleton};

/// A pivot is at least this share of its diagonal entry. Below that it is only round-off, as when
/// two hinges with no armature line up.
const LEAST_PIVOT: f32 = 1e-7;

/// Columns that end in the same row, as those of a limb do, are eliminated together. Each is one long
/// chain of subtractions, and the processor can run several of those side by side.
const MOST_AT_ONCE: usize = 6;

#[derive(Clone)]
pub(crate) struct Skyline<L> {
    columns: Vec<Range<usize>>,
    /// After `solve`, those of `L`, with `D⁻¹` in place of its diagonal of ones.
    entries: Vec<L>,
    /// The columns of `D L` that are being found, by rows.
    unscaled: Vec<[L; MOST_AT_ONCE]>,
    /// The rows of each group of columns that was eliminated together, and how many it has.
    blocks: Vec<(Range<usize>, usize)>,
}

impl<L: Lanes> Skyline<L> {
    /// Zeros in the shape of the mass matrix.
    pub fn of_tree(skeleton: &Skeleton) -> Self {
        let mut lengths = vec![1; skeleton.dofs.len()];
        for (index, dof) in skeleton.dofs.iter().enumerate().rev() {
            if dof.parent != NO_DOF {
                lengths[dof.parent] += lengths[index];
            }
        }
        let mut end = 0;
        let columns = Vec::from_iter(lengths.into_iter().map(|length| {
            end += length;
            end - length..end
        }));
        Self {
            unscaled: vec![Default::default(); columns.len()],
            blocks: Vec::with_capacity(columns.len()),
            columns,
            entries: vec![L::zero(); end],
        }
    }

    /// Makes room for this many entries, so that lengthening columns need not allocate.
    pub fn with_room(mut self, entries: usize) -> Self {
        self.entries.reserve(entries.saturating_sub(self.entries.len()));
        self
    }

    #[inline(always)]
    pub fn column(&self, dof: usize) -> &[L] {
        &self.entries[self.columns[dof].clone()]
    }

    #[inline(always)]
    pub fn column_mut(&mut self, dof: usize) -> &mut [L] {
        &mut self.entries[self.columns[dof].clone()]
    }

    /// Adds to an entry on or below the diagonal, which the column must reach.
    #[inline(always)]
    pub fn add(&mut self, row: usize, column: usize, value: L) {
        self.entries[self.columns[column].start + (row - column)] += value;
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.entries.fill(L::zero());
    }

    /// Adds a matrix of the same shape.
    #[inline(always)]
    pub fn add_all(&mut self, other: &Self) {
        for (entry, &term) in self.entries.iter_mut().zip(&other.entries) {
            *entry += term;
        }
    }

    /// Becomes a copy of `other`.
    #[inline(always)]
    pub fn copy(&mut self, other: &Self) {
        self.columns.clone_from_slice(&other.columns);
        self.entries.clone_from(&other.entries);
    }

    /// Becomes a copy of `other` in which each column stops no sooner than before the row in `ends`.
    #[inline(always)]
    pub fn copy_lengthened(&mut self, other: &Self, ends: &[usize]) {
        self.entries.clear();
        for (dof, column) in self.columns.iter_mut().enumerate() {
            let (start, given) = (self.entries.len(), other.column(dof));
            *column = start..start + given.len().max(ends[dof].saturating_sub(dof));
            self.entries.extend_from_slice(given);
            self.entries.resize(column.end, L::zero());
        }
    }

    /// Adds the matrix times `factor` times `vector` to `sums`.
    #[inline(always)]
    pub fn add_product(&self, factor: L, vector: &[L], sums: &mut [L]) {
        let (columns, vector) = (&self.columns[..sums.len()], &vector[..sums.len()]);
        for j in 0..sums.len() {
            let column = &self.entries[columns[j].clone()];
            let (vector, sums) = (&vector[j..][..column.len()], &mut sums[j..][..column.len()]);
            let (scaled, mut sum) = (vector[0] * factor, column[0] * vector[0]);
            for k in 1..column.len() {
                sums[k] += column[k] * scaled;
                sum += column[k] * vector[k];
            }
            sums[0] += sum * factor;
        }
    }

    /// Multiplies by the matrix's inverse, and leaves its factors in its place. Returns `x · A⁻¹ x`.
    #[inline(always)]
    pub fn solve(&mut self, values: &mut [L]) -> L {
        let (mut left, mut energy) = (self.columns.len(), L::zero());
        self.blocks.clear();
        while left > 0 {
            let end = left - 1 + self.columns[left - 1].len();
            let ends_there =
                |back: usize| left >= back && left - back + self.columns[left - back].len() == end;
            let width = [0, 1, 2, 3, 3, 3, 6]
                [(1..=MOST_AT_ONCE).take_while(|&back| ends_there(back)).count()];
            left -= width;
            self.blocks.push((left..end, width));
            match width {
                6 => self.eliminate::<6>(left, &mut values[left..end], &mut energy),
                3 => self.eliminate::<3>(left, &mut values[left..end], &mut energy),
                2 => self.eliminate::<2>(left, &mut values[left..end], &mut energy),
                _ => self.eliminate::<1>(left, &mut values[left..end], &mut energy),
            }
        }
        for (value, column) in values.iter_mut().zip(&self.columns) {
            *value = *value * self.entries[column.start];
        }
        for (rows, width) in self.blocks.iter().rev() {
            match width {
                6 => self.substitute::<6>(rows.start, &mut values[rows.clone()]),
                3 => self.substitute::<3>(rows.start, &mut values[rows.clone()]),
                2 => self.substitute::<2>(rows.start, &mut values[rows.clone()]),
                _ => self.substitute::<1>(rows.start, &mut values[rows.clone()]),
            }
        }
        energy
    }

    /// Factorises `N` columns from `first` on, which have a row for each of `values`, and takes those
    /// columns' values through `L⁻ᵀ`:
    ///
    /// ```text
    /// tₖ = Aₖⱼ − Σₘ Lₘₖ tₘ          Lₖⱼ = tₖ / Dₖ          Dⱼ = Aⱼⱼ − Σₖ Lₖⱼ tₖ
    /// ```
    #[inline(always)]
    fn eliminate<const N: usize>(&mut self, first: usize, values: &mut [L], energy: &mut L) {
        let (columns, count) = (&self.columns[first..][..values.len()], values.len());
        let (entries, unscaled) = (&mut self.entries[..], &mut self.unscaled[..count]);
        // Where each column's entry in the row `first` would be.
        let tops: [usize; N] = std::array::from_fn(|j| columns[j].start - j);
        let (mut pivots, mut reduced) = ([L::zero(); N], [L::zero(); N]);
        for j in 0..N {
            (pivots[j], reduced[j]) = (entries[tops[j] + j], values[j]);
        }
        macro_rules! row {
            ($k:expr, $width:expr) => {
                let mut rests = [L::zero(); N];
                for j in 0..$width {
                    rests[j] = entries[tops[j] + $k];
                }
                let (column, carried) = (&entries[columns[$k].clone()], &unscaled[$k + 1..]);
                let (inverse, below) = (column[0], &column[1..]);
                for m in (0..below.len().min(carried.len())).rev() {
                    for j in 0..$width {
                        rests[j] -= carried[m][j] * below[m];
                    }
                }
                for j in 0..$width {
                    let scaled = rests[j] * inverse;
                    (unscaled[$k][j], entries[tops[j] + $k]) = (rests[j], scaled);
                    pivots[j] -= scaled * rests[j];
                    reduced[j] -= scaled * values[$k];
                }
            };
        }
        for k in (N..count).rev() {
            row!(k, N);
        }
        for k in (0..N).rev() {
            let diagonal = &mut entries[tops[k] + k];
            *diagonal = L::one() / (*diagonal * LEAST_PIVOT).max(pivots[k]);
            values[k] = reduced[k];
            *energy += reduced[k] * reduced[k] * *diagonal;
            if k > 0 {
                row!(k, k);
            }
        }
    }

    /// The part of `x ← L⁻¹ x` that `N` columns from `first` on have, with `values` as above.
    #[inline(always)]
    fn substitute<const N: usize>(&self, first: usize, values: &mut [L]) {
        let (own, carried) =
            values.split_first_chunk_mut::<N>().expect("a column has its diagonal");
        let mut tails = [&self.entries[..0]; N];
        for j in 0..N {
            let (head, tail) = self.column(first + j).split_at(N - j);
            for k in j + 1..N {
                own[k] -= head[k - j] * own[j];
            }
            tails[j] = &tail[..carried.len()];
        }
        for k in 0..carried.len() {
            for j in 0..N {
                carried[k] -= tails[j][k] * own[j];
            }
        }
    }

    /// `x · A⁻¹ x` from the factors, where `square` is a value's dot product with itself. `values`
    /// starts at the degree of freedom `first`, which must be a root, and is zero after its end.
    #[inline(always)]
    pub fn inverse_square<T>(&self, first: usize, values: &mut [T], square: impl Fn(T) -> L) -> L
    where
        T: Copy + SubAssign + Mul<L, Output = T>,
    {
        let mut sum = L::zero();
        for j in (0..values.len()).rev() {
            let column = self.column(first + j);
            for k in 1..column.len().min(values.len() - j) {
                let term = values[j + k] * column[k];
                values[j] -= term;
            }
            sum += square(values[j]) * column[0];
        }
        sum
    }
}
