//! Choosing an instruction set at run time.

use crate::lanes::{Lanes, Portable};

/// A computation that is written once for every kind of [`Lanes`].
pub trait Kernel {
    /// What it returns.
    type Output;

    /// Runs it. Mark this and all that it calls `#[inline(always)]`, or see [`Lanes::vectorize`].
    fn run<L: Lanes>(self) -> Self::Output;
}

/// An implementation of [`Lanes`]. All give the same bits, and differ only in speed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Backend {
    /// Eight lanes in one 256-bit register, on x86-64 processors that have AVX2.
    Avx2,
    /// Eight lanes in the instructions that the build targets: SSE2, NEON or WebAssembly.
    Portable,
    /// One lane at a time: the baseline for benchmarks.
    Scalar,
}

impl Backend {
    /// Every back end, the fastest first.
    pub const ALL: &[Self] = &[Self::Avx2, Self::Portable, Self::Scalar];

    /// The back ends that this processor can run, the fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(|backend| backend.is_available())
    }

    /// The fastest back end that this processor can run.
    pub fn fastest() -> Self {
        Self::available().next().unwrap_or(Self::Portable)
    }

    /// Whether this processor can run it.
    pub fn is_available(self) -> bool {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            return true;
        }
        self != Self::Avx2
    }

    /// Its name in lower case.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Avx2 => "avx2",
            Self::Portable => "portable",
            Self::Scalar => "scalar",
        }
    }

    /// Runs `kernel` on this back end's lanes.
    ///
    /// # Panics
    ///
    /// If the back end is not [available](Self::is_available).
    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        // The soundness of `Avx2` rests on this check.
        assert!(self.is_available(), "this processor cannot run the {} back end", self.name());
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => enter::<crate::lanes::Avx2, K>(kernel),
            Self::Scalar => enter::<f32, K>(kernel),
            _ => enter::<Portable, K>(kernel),
        }
    }
}

fn enter<L: Lanes, K: Kernel>(kernel: K) -> K::Output {
    crate::vectorize!(L, kernel.run::<L>())
}
