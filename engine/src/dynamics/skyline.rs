//! Symmetric matrices over the degrees of freedom, and their factorisation `Lᵀ D L`.
//!
//! A column holds its diagonal entry and a run of those below it. In depth-first order a degree of
//! freedom carries a contiguous run, so the mass matrix has that form, and a constraint between two
//! branches only lengthens some columns. Eliminating from the last column to the first fills nothing
//! in, and no loop needs an index list. Zeros at the end of a column change no result.
//!
//! Columns are kept three abreast, in *panels* of whole 3×3 blocks. One by one they are so short that
//! their loops would cost more than their arithmetic.

use std::ops::{Index, IndexMut, Mul, Range, SubAssign};

use phalanx_simd::{Symmetric3, Vec3, Wide};

use super::skeleton::Skeleton;

/// A pivot is at least this share of its diagonal entry. Below that it is only round-off, as when
/// two hinges with no armature line up.
pub(super) const LEAST_PIVOT: f32 = 1e-7;

/// Three rows. In a block on the diagonal, what is above that means nothing.
type Block<L> = [[L; 3]; 3];

#[derive(Clone)]
pub(crate) struct Skyline<L> {
    panels: Vec<Range<usize>>,
    /// For each column, where among all the entries the one in row zero would be.
    tops: Vec<usize>,
    is_lengthened: bool,
    /// After `solve`, those of `L`, with `D⁻¹` in place of its diagonal of ones.
    blocks: Vec<Block<L>>,
    /// The panel of `D L` that is being found.
    unscaled: Vec<[Vec3<L>; 3]>,
}

/// One column, indexed by the matrix's rows from its diagonal down.
pub(crate) struct Column<'a, L> {
    entries: &'a mut [L],
    top: usize,
}

impl<L: Wide> Skyline<L> {
    /// Zeros in the shape of the mass matrix, with room for so many more entries.
    pub fn of_tree(skeleton: &Skeleton, room: usize) -> Self {
        let mut count = 0;
        let panels = Vec::from_iter(skeleton.dofs.chunks(3).enumerate().map(|(panel, dofs)| {
            let (start, end) = (count, dofs.iter().map(|dof| dof.end).fold(0, usize::max));
            count += end.div_ceil(3) - panel;
            start..count
        }));
        let mut blocks = Vec::with_capacity(count + room / 9);
        blocks.resize(count, Block::default());
        let mut matrix = Self {
            unscaled: vec![Default::default(); panels.len()],
            tops: vec![0; 3 * panels.len()],
            is_lengthened: false,
            panels,
            blocks,
        };
        matrix.find_tops();
        // The last panel's spare columns are those of a unit matrix.
        (skeleton.dofs.len()..3 * matrix.panels.len())
            .for_each(|spare| matrix.add(spare, spare, L::one()));
        matrix
    }

    /// An entry on or below the diagonal.
    #[inline(always)]
    pub fn get(&self, row: usize, column: usize) -> L {
        let rows = self.blocks[self.panels[column / 3].clone()].as_flattened();
        rows.get(row - column / 3 * 3).map_or(L::zero(), |row| row[column % 3])
    }

    #[inline(always)]
    pub fn column(&mut self, dof: usize) -> Column<'_, L> {
        Column { entries: self.blocks.as_flattened_mut().as_flattened_mut(), top: self.tops[dof] }
    }

    #[inline(always)]
    fn find_tops(&mut self) {
        for (panel, (tops, blocks)) in
            self.tops.as_chunks_mut().0.iter_mut().zip(&self.panels).enumerate()
        {
            *tops = [0, 1, 2].map(|place| 9 * (blocks.start - panel) + place);
        }
    }

    /// Adds to an entry on or below the diagonal, which the column must reach.
    #[inline(always)]
    pub fn add(&mut self, row: usize, column: usize, value: L) {
        self.column(column)[row] += value;
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.blocks.fill(Block::default());
    }

    /// Adds a matrix of the same shape.
    #[inline(always)]
    pub fn add_all(&mut self, other: &Self) {
        let terms = other.blocks.as_flattened().as_flattened();
        for (entry, &term) in
            self.blocks.as_flattened_mut().as_flattened_mut().iter_mut().zip(terms)
        {
            *entry += term;
        }
    }

    /// Becomes a copy of `other`, which has the mass matrix's shape.
    #[inline(always)]
    pub fn copy(&mut self, other: &Self) {
        if std::mem::take(&mut self.is_lengthened) {
            self.panels.clone_from_slice(&other.panels);
            self.find_tops();
        }
        self.blocks.clone_from(&other.blocks);
    }

    /// Becomes a copy of `other` in which each column stops no sooner than before the row in `ends`.
    #[inline(always)]
    pub fn copy_lengthened(&mut self, other: &Self, ends: &[usize]) {
        self.blocks.clear();
        for (panel, ends) in ends.chunks(3).enumerate() {
            let (start, given) = (self.blocks.len(), &other.blocks[other.panels[panel].clone()]);
            let end = ends.iter().copied().fold(0, usize::max).div_ceil(3);
            self.panels[panel] = start..start + given.len().max(end.saturating_sub(panel));
            self.blocks.extend_from_slice(given);
            self.blocks.resize(self.panels[panel].end, Block::default());
        }
        self.is_lengthened = true;
        self.find_tops();
    }

    /// Adds the matrix times `factor` times `vector` to `sums`.
    #[inline(always)]
    pub fn add_product(&self, factor: L, vector: &[L], sums: &mut [L]) {
        for (first, panel) in (0..).step_by(3).zip(&self.panels) {
            let (head, tail) = split(&self.blocks[panel.clone()]);
            let (own, tail) = (triple(vector, first), tail.as_flattened());
            let (scaled, mut sum) = (own * factor, symmetric(head) * own);
            if first + 3 < sums.len() {
                let below = sums[first + 3..].iter_mut().zip(&vector[first + 3..]);
                for ((other, &value), &entries) in below.zip(tail) {
                    *other += row(entries).dot(scaled);
                    sum += row(entries) * value;
                }
            }
            set_triple(sums, first, triple(sums, first) + sum * factor);
        }
    }

    /// Multiplies by the matrix's inverse, and leaves its factors in its place. Returns `x · A⁻¹ x`.
    #[inline(always)]
    pub fn solve(&mut self, values: &mut [L]) -> L {
        let mut energy = L::zero();
        for panel in (0..self.panels.len()).rev() {
            energy += self.eliminate(panel, &mut values[3 * panel..]);
        }
        for (first, panel) in (0..).step_by(3).zip(&self.panels) {
            let [[x, ..], [_, y, _], [.., z]] = self.blocks[panel.start];
            set_triple(values, first, triple(values, first).scale(Vec3::new(x, y, z)));
        }
        for (first, panel) in (0..).step_by(3).zip(&self.panels) {
            let ((head, tail), mut own) =
                (split(&self.blocks[panel.clone()]), triple(values, first));
            own.y -= head[1][0] * own.x;
            own.z -= head[2][0] * own.x + head[2][1] * own.y;
            set_triple(values, first, own);
            let below = values.get_mut(first + 3..).unwrap_or_default();
            for (value, &entries) in below.iter_mut().zip(tail.as_flattened()) {
                *value -= row(entries).dot(own);
            }
        }
        energy
    }

    /// Factorises a panel, takes the first three `values` through `L⁻ᵀ`, and returns their energy:
    ///
    /// ```text
    /// tₖ = Aₖⱼ − Σₘ Lₘₖ tₘ          Lₖⱼ = tₖ / Dₖ          Dⱼ = Aⱼⱼ − Σₖ Lₖⱼ tₖ
    /// ```
    #[inline(always)]
    fn eliminate(&mut self, panel: usize, values: &mut [L]) -> L {
        let Range { start, end } = self.panels[panel];
        let (own, finished) = self.blocks[start..].split_at_mut(end - start);
        let (later, unscaled) =
            (&self.panels[panel..][..own.len()], &mut self.unscaled[..own.len()]);
        let (mut head, mut reduced) = (symmetric(&own[0]), triple(values, 0));
        for k in (1..own.len()).rev() {
            let (factor, tail) = split(&finished[later[k].start - end..later[k].end - end]);
            let (tail, carried) = (tail.as_flattened(), unscaled[k + 1..].as_flattened());
            let mut rests = [row(own[k][0]), row(own[k][1]), row(own[k][2])];
            for m in (0..tail.len().min(carried.len())).rev() {
                for i in 0..3 {
                    rests[i] -= carried[m] * tail[m][i];
                }
            }
            let below = triple(values, 3 * k);
            for i in (0..3).rev() {
                for m in i + 1..3 {
                    rests[i] -= rests[m] * factor[m][i];
                }
                let (rest, scaled) = (rests[i], rests[i] * factor[i][i]);
                (unscaled[k][i], own[k][i]) = (rest, scaled.to_array());
                head.diagonal -= scaled.scale(rest);
                head.upper -= Vec3::new(scaled.y * rest.x, scaled.z * rest.x, scaled.z * rest.y);
                reduced -= scaled * below[i];
            }
        }

        let (least, Symmetric3 { diagonal, upper }) =
            (symmetric(&own[0]).diagonal * L::splat(LEAST_PIVOT), head);
        let z = L::one() / least.z.max(diagonal.z);
        let (zx, zy) = (upper.y * z, upper.z * z);
        let (y, rest) = (L::one() / least.y.max(diagonal.y - zy * upper.z), upper.x - zy * upper.y);
        let yx = rest * y;
        let x = L::one() / least.x.max(diagonal.x - zx * upper.y - yx * rest);
        let [first, second, third] = &mut own[0];
        (first[0], second[0], second[1], *third) = (x, yx, y, [zx, zy, z]);
        reduced.y -= zy * reduced.z;
        reduced.x -= zx * reduced.z + yx * reduced.y;
        set_triple(values, 0, reduced);
        reduced.scale(reduced).dot(Vec3::new(x, y, z))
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
            for k in j + 1..values.len().min(j + 3 * self.panels[(first + j) / 3].len()) {
                let term = values[k] * self.get(first + k, first + j);
                values[j] -= term;
            }
            sum += square(values[j]) * self.get(first + j, first + j);
        }
        sum
    }
}

impl<L> Column<'_, L> {
    /// So many entries from a row down, with one check of their bounds.
    #[inline(always)]
    pub fn run(&mut self, row: usize, count: usize) -> impl Iterator<Item = &mut L> {
        let (first, place) = (self.top / 3 + row, self.top % 3);
        self.entries.as_chunks_mut::<3>().0[first..][..count]
            .iter_mut()
            .map(move |row| &mut row[place])
    }
}

impl<L> Index<usize> for Column<'_, L> {
    type Output = L;

    #[inline(always)]
    fn index(&self, row: usize) -> &L {
        &self.entries[self.top + 3 * row]
    }
}

impl<L> IndexMut<usize> for Column<'_, L> {
    #[inline(always)]
    fn index_mut(&mut self, row: usize) -> &mut L {
        &mut self.entries[self.top + 3 * row]
    }
}

/// A panel's block on the diagonal, and those below it.
#[inline(always)]
fn split<L>(panel: &[Block<L>]) -> (&Block<L>, &[Block<L>]) {
    (&panel[0], &panel[1..])
}

#[inline(always)]
fn symmetric<L: Wide>(&[[xx, ..], [xy, yy, _], [xz, yz, zz]]: &Block<L>) -> Symmetric3<L> {
    Symmetric3 { diagonal: Vec3::new(xx, yy, zz), upper: Vec3::new(xy, xz, yz) }
}

#[inline(always)]
fn row<L: Wide>([x, y, z]: [L; 3]) -> Vec3<L> {
    Vec3::new(x, y, z)
}

/// Three values, of which those past the end are zero.
#[inline(always)]
fn triple<L: Wide>(values: &[L], first: usize) -> Vec3<L> {
    match values[first..] {
        [x, y, z, ..] => Vec3::new(x, y, z),
        [x, y] => Vec3::new(x, y, L::zero()),
        _ => Vec3::new(values[first], L::zero(), L::zero()),
    }
}

#[inline(always)]
fn set_triple<L: Wide>(values: &mut [L], first: usize, triple: Vec3<L>) {
    match &mut values[first..] {
        [x, y, z, ..] => (*x, *y, *z) = (triple.x, triple.y, triple.z),
        [x, y] => (*x, *y) = (triple.x, triple.y),
        rest => rest[0] = triple.x,
    }
}
