//! XPBD's update for distances and volumes, once in each substep.
//!
//! With `W = Σ wᵢ |∇ᵢC|²`, `α̃ = compliance / h²` and `γ = damping / h`:
//!
//! ```text
//! Δλ = −(C + γ (C − C_last)) / ((1 + γ) W + α̃)        Δxᵢ = wᵢ ∇ᵢC Δλ
//! ```

use phalanx_simd::{Lanes, Quad, Row};

use super::tables::{Constraints, Dampers};

/// Ends that are nearer than this have no direction between them.
const COINCIDENT: f32 = 1e-18;

/// A tetrahedron yields as if its `α̃` were at least this share of its `W` at rest. That bounds the
/// correction of one that is crushed to a line, whose gradients vanish.
const LEAST_SOFTNESS: f32 = 0.01;

/// One constraint's part in its pack's tuning.
pub(super) struct Setting<const N: usize> {
    pub inverse_masses: [f32; N],
    /// Whether other distances pull on each particle too.
    pub is_shared: [bool; N],
    pub rest: f32,
    pub softness: f32,
    pub damping_ratio: f32,
}

/// A kind of constraint on `N` particles.
pub(super) trait Family<const N: usize> {
    fn tuning(setting: &Setting<N>) -> f32;

    fn solve<L: Lanes>(
        rows: &mut [Quad],
        pack: &Constraints<N>,
        dampers: Option<&mut Dampers<N>>,
        part: usize,
    );
}

/// `C = |x₁ − x₀| − L`. Its `W` is constant, so its tuning is the reciprocal of the whole denominator.
pub(super) struct Distance;

impl Family<2> for Distance {
    /// Under a steady load, the constraints that are solved after this one stretch it again: on
    /// average by what a compliance of `w h² / 2` would, for each particle that it shares with them.
    /// Taking that off `α̃` makes a body as stiff as its compliance says, whatever the substep.
    fn tuning(setting: &Setting<2>) -> f32 {
        let Setting { inverse_masses: [first, second], is_shared, .. } = *setting;
        let slack = (first.only(is_shared[0]) + second.only(is_shared[1])) / 2.0;
        let softness = (setting.softness - slack).max(0.0);
        let gain = ((1.0 + setting.damping_ratio) * (first + second) + softness).recip();
        gain.only(first + second > 0.0)
    }

    #[inline(always)]
    fn solve<L: Lanes>(
        rows: &mut [Quad],
        pack: &Constraints<2>,
        dampers: Option<&mut Dampers<2>>,
        part: usize,
    ) {
        let mut first = Row::<L>::gather(rows, &pack.corners[0], part);
        let mut second = Row::<L>::gather(rows, &pack.corners[1], part);
        let along = second.vector - first.vector;
        let (length, gain) = (along.length(), L::load(&pack.tuning, part));
        let error = length - L::load(&pack.rest, part);
        let pull = match dampers {
            Some(dampers) => dampers.pull(part, error, gain, first.extra + second.extra),
            None => error * gain,
        };
        let pull = pull / length.max(L::splat(COINCIDENT));
        first.vector += along * (pull * first.extra);
        second.vector -= along * (pull * second.extra);
        first.scatter(rows, &pack.corners[0], part);
        second.scatter(rows, &pack.corners[1], part);
    }
}

/// `C = (x₁ − x₀) · (x₂ − x₀) × (x₃ − x₀) − 6 V₀`. It is signed, so it turns an inverted tetrahedron
/// right side out. Its tuning is its `α̃`.
pub(super) struct Volume;

impl Family<4> for Volume {
    fn tuning(setting: &Setting<4>) -> f32 {
        let Setting { inverse_masses, rest, .. } = *setting;
        let at_rest = inverse_masses.iter().sum::<f32>() * rest * libm::cbrtf(rest);
        // The energy `(V − V₀)² / (2 α V₀)` is `C² / (2 · 6 α · 6 V₀)`.
        (6.0 * rest * setting.softness).max(LEAST_SOFTNESS * at_rest).max(f32::MIN_POSITIVE.sqrt())
    }

    #[inline(always)]
    fn solve<L: Lanes>(
        rows: &mut [Quad],
        pack: &Constraints<4>,
        dampers: Option<&mut Dampers<4>>,
        part: usize,
    ) {
        let mut corners = [Row::<L>::default(); 4];
        for (corner, indices) in corners.iter_mut().zip(&pack.corners) {
            *corner = Row::gather(rows, indices, part);
        }
        let [apex, a, b, c] = corners;
        let (a, b, c) = (a.vector - apex.vector, b.vector - apex.vector, c.vector - apex.vector);
        let (of_a, of_b, of_c) = (b.cross(c), c.cross(a), a.cross(b));
        let gradients = [-(of_a + of_b + of_c), of_a, of_b, of_c];
        let mut mobility = L::zero();
        for (corner, gradient) in corners.iter().zip(&gradients) {
            mobility += gradient.length_squared() * corner.extra;
        }
        let (error, softness) =
            (a.dot(of_a) - L::load(&pack.rest, part), L::load(&pack.tuning, part));
        let pull = match dampers {
            Some(dampers) => {
                let damped = (L::one() + L::load(&dampers.ratio, part)) * mobility;
                dampers.pull(part, error, L::one() / (damped + softness), mobility)
            }
            None => error / (mobility + softness),
        };
        for ((corner, gradient), indices) in corners.iter_mut().zip(gradients).zip(&pack.corners) {
            corner.vector -= gradient * (pull * corner.extra);
            corner.scatter(rows, indices, part);
        }
    }
}

impl<const N: usize> Dampers<N> {
    /// `−Δλ`. Measuring the rate from where the last solve left `C` leaves a steady load undamped.
    #[inline(always)]
    fn pull<L: Lanes>(&mut self, part: usize, error: L, gain: L, mobility: L) -> L {
        let pull =
            (error + (error - L::load(&self.last, part)) * L::load(&self.ratio, part)) * gain;
        (error - pull * mobility).store(&mut self.last, part);
        pull
    }
}

/// A window's packs of one family.
pub(super) struct Run<'a, const N: usize> {
    pub packs: &'a [Constraints<N>],
    /// `None` if none of the body's constraints of this family has damping.
    pub dampers: Option<&'a mut [Dampers<N>]>,
}

impl<const N: usize> Run<'_, N> {
    #[inline(always)]
    pub fn solve<L: Lanes, F: Family<N>>(self, rows: &mut [Quad]) {
        if let Some(dampers) = self.dampers {
            for (pack, dampers) in self.packs.iter().zip(dampers) {
                for part in 0..L::PARTS {
                    F::solve::<L>(rows, pack, Some(dampers), part);
                }
            }
        } else {
            for pack in self.packs {
                for part in 0..L::PARTS {
                    F::solve::<L>(rows, pack, None, part);
                }
            }
        }
    }
}
