//! Choosing an instruction set at run time.

use crate::lanes::{Lanes, Portable, Wide};

/// A computation that is written once for every kind of [`Lanes`].
pub trait Kernel {
    /// What it returns.
    type Output;

    /// Runs it. Mark this and all that it calls `#[inline(always)]`, or see [`Wide::vectorize`].
    fn run<L: Lanes>(self) -> Self::Output;
}

/// A [`Kernel`] that needs only arithmetic and rows of tables, and so can take two packs at once.
pub trait PairedKernel {
    /// What it returns.
    type Output;

    /// As [`Kernel::run`].
    fn run<L: Wide>(self) -> Self::Output;
}

/// The instructions that the work is done in. All give the same bits, and differ only in speed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Backend {
    /// Sixteen of a batch's worlds in one 512-bit register, on x86-64 processors that have AVX-512. All
    /// else is done as in `Avx2`.
    Avx512,
    /// Eight lanes in one 256-bit register, on x86-64 processors that have AVX2.
    Avx2,
    /// Eight lanes in the instructions that the build targets: SSE2, NEON or WebAssembly.
    Portable,
    /// One lane at a time: the baseline for benchmarks.
    Scalar,
}

impl Backend {
    /// Every back end, the fastest first.
    pub const ALL: &[Self] = &[Self::Avx512, Self::Avx2, Self::Portable, Self::Scalar];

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
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => {
                is_x86_feature_detected!("avx512f")
                    && is_x86_feature_detected!("avx512dq")
                    && Self::Avx2.is_available()
            }
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => is_x86_feature_detected!("avx2"),
            _ => matches!(self, Self::Portable | Self::Scalar),
        }
    }

    /// Its name in lower case.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Avx512 => "avx512",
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
    #[doc(hidden)]
    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        // The soundness of `Avx2` rests on this check.
        assert!(self.is_available(), "this processor cannot run the {} back end", self.name());
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 | Self::Avx2 => enter::<crate::lanes::Avx2, K>(kernel),
            Self::Scalar => enter::<f32, K>(kernel),
            _ => enter::<Portable, K>(kernel),
        }
    }

    /// Runs `kernel` on lanes that span two packs, if this back end has those and is available.
    #[doc(hidden)]
    pub fn run_paired<K: PairedKernel>(self, kernel: K) -> Option<K::Output> {
        // The soundness of `Avx512` rests on this check.
        #[cfg(target_arch = "x86_64")]
        if self == Self::Avx512 && self.is_available() {
            use crate::lanes::Avx512;
            return Some(crate::vectorize!(Avx512, kernel.run::<Avx512>()));
        }
        drop(kernel);
        None
    }
}

fn enter<L: Lanes, K: Kernel>(kernel: K) -> K::Output {
    crate::vectorize!(L, kernel.run::<L>())
}
