//! XPBD's update for distances and volumes, once in each substep.
//!
//! With `W = Σ wᵢ |∇ᵢC|²`, `α̃ = compliance / h²` and `γ = damping / h`:
//!
//! ```text
//! Δλ = −(C + γ (C − C_last)) / ((1 + γ) W + α̃)        Δxᵢ = wᵢ ∇ᵢC Δλ
//! ```

use phalanx_simd::{Lanes, Row, Vec3, Wide};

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
    /// `−Δλ`, with what is needed of the gradients.
    type Pull<L: Lanes>: Copy + Default;

    fn tuning(setting: &Setting<N>) -> f32;

    fn measure<L: Lanes>(
        corners: &[Row<L>; N],
        rest: L,
        tuning: L,
        damper: Option<&mut Damper<L>>,
    ) -> Self::Pull<L>;

    fn correct<L: Lanes>(corners: &mut [Row<L>; N], pull: &Self::Pull<L>);
}

/// `C = |x₁ − x₀| − L`. Its `W` is constant, so its tuning is the reciprocal of the whole denominator.
pub(super) struct Distance;

impl Family<2> for Distance {
    /// Over the length.
    type Pull<L: Lanes> = L;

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
    fn measure<L: Lanes>(
        [first, second]: &[Row<L>; 2],
        rest: L,
        gain: L,
        damper: Option<&mut Damper<L>>,
    ) -> Self::Pull<L> {
        let length = (second.vector - first.vector).length();
        let pull = match damper {
            Some(damper) => damper.pull(length - rest, gain, first.extra + second.extra),
            None => (length - rest) * gain,
        };
        pull / length.max(L::splat(COINCIDENT))
    }

    #[inline(always)]
    fn correct<L: Lanes>([first, second]: &mut [Row<L>; 2], &pull: &L) {
        let along = second.vector - first.vector;
        first.vector += along * (pull * first.extra);
        second.vector -= along * (pull * second.extra);
    }
}

/// `C = (x₁ − x₀) · (x₂ − x₀) × (x₃ − x₀) − 6 V₀`. It is signed, so it turns an inverted tetrahedron
/// right side out. Its tuning is its `α̃`.
pub(super) struct Volume;

impl Family<4> for Volume {
    type Pull<L: Lanes> = (L, [Vec3<L>; 4]);

    fn tuning(setting: &Setting<4>) -> f32 {
        let Setting { inverse_masses, rest, .. } = *setting;
        let at_rest = inverse_masses.iter().sum::<f32>() * rest * libm::cbrtf(rest);
        // The energy `(V − V₀)² / (2 α V₀)` is `C² / (2 · 6 α · 6 V₀)`.
        (6.0 * rest * setting.softness).max(LEAST_SOFTNESS * at_rest).max(f32::MIN_POSITIVE.sqrt())
    }

    #[inline(always)]
    fn measure<L: Lanes>(
        corners: &[Row<L>; 4],
        rest: L,
        softness: L,
        damper: Option<&mut Damper<L>>,
    ) -> Self::Pull<L> {
        let [apex, a, b, c] = *corners;
        let (a, b, c) = (a.vector - apex.vector, b.vector - apex.vector, c.vector - apex.vector);
        let (of_a, of_b, of_c) = (b.cross(c), c.cross(a), a.cross(b));
        let gradients = [-(of_a + of_b + of_c), of_a, of_b, of_c];
        let mut mobility = of_a.length_squared() * corners[1].extra;
        for corner in [2, 3, 0] {
            mobility += gradients[corner].length_squared() * corners[corner].extra;
        }
        let error = a.dot(of_a) - rest;
        let pull = match damper {
            Some(damper) => {
                let gain = L::one() / ((L::one() + damper.ratio) * mobility + softness);
                damper.pull(error, gain, mobility)
            }
            None => error / (mobility + softness),
        };
        (pull, gradients)
    }

    #[inline(always)]
    fn correct<L: Lanes>(corners: &mut [Row<L>; 4], (pull, gradients): &Self::Pull<L>) {
        for (corner, &gradient) in corners.iter_mut().zip(gradients) {
            corner.vector -= gradient * (*pull * corner.extra);
        }
    }
}

pub(super) struct Damper<L> {
    /// `γ`.
    pub ratio: L,
    pub last: L,
}

impl<L: Lanes> Damper<L> {
    /// `−Δλ`. Measuring the rate from where the last solve left `C` leaves a steady load undamped.
    #[inline(always)]
    fn pull(&mut self, error: L, gain: L, mobility: L) -> L {
        let pull = (error + (error - self.last) * self.ratio) * gain;
        self.last = error - pull * mobility;
        pull
    }
}
