//! The choice of a back end, which is made once for each key.

use crate::backend::Backend;
use simd_kit::{Cpu, Depth, Detected, Soft, Vector};

/// A primitive's list of back ends: the vector that its kernels run on with each, or
/// [`Absent`](simd_kit::Absent). A vector's token says which CPU features it needs.
pub trait Backends: Copy {
    /// For [`Backend::Avx512`].
    type Avx512: Vector;
    /// For [`Backend::Vaes`].
    type Vaes: Vector;
    /// For [`Backend::Avx2`].
    type Avx2: Vector;
    /// For [`Backend::Sha3`].
    type Sha3: Vector;
    /// For [`Backend::Neon`] on a CPU with AES and PMULL.
    type NeonAes: Vector;
    /// For [`Backend::Neon`] otherwise.
    type Neon: Vector;
    /// For [`Backend::Simd128`].
    type Simd128: Vector;
    /// What the portable back end gets: a `Cpu` if it runs the same kernels, and else `Frames`.
    type Portable<'a>: From<Cpu<'a, Soft>>;

    /// The stack that the portable back end needs under the frames that it measures.
    const PORTABLE_DEPTH: Depth;

    /// Whether [`Engine::best`] may choose this tuned back end.
    #[inline(always)]
    fn is_default(_: Backend) -> bool {
        true
    }
}

/// One of the back ends of `P` that this CPU has. The best come first.
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "`Backends` describes each")]
pub enum Engine<P: Backends> {
    Avx512(Detected<P::Avx512>),
    Vaes(Detected<P::Vaes>),
    Avx2(Detected<P::Avx2>),
    Sha3(Detected<P::Sha3>),
    NeonAes(Detected<P::NeonAes>),
    Neon(Detected<P::Neon>),
    Simd128(Detected<P::Simd128>),
    Portable,
}

impl<P: Backends> Engine<P> {
    /// The fastest.
    #[inline]
    pub fn best() -> Self {
        Self::first_tuned(P::is_default).unwrap_or(Self::Portable)
    }

    /// That of `backend`, if the CPU and the primitive have it.
    #[inline]
    pub fn new(backend: Backend) -> Option<Self> {
        match backend {
            Backend::Portable => Some(Self::Portable),
            _ => Self::first_tuned(|each| each == backend),
        }
    }

    #[inline(always)]
    fn first_tuned(accepts: impl Fn(Backend) -> bool) -> Option<Self> {
        let accepted = |engine: Option<Self>| engine.filter(|engine| accepts(engine.backend()));
        accepted(Detected::new().map(Self::Avx512))
            .or_else(|| accepted(Detected::new().map(Self::Vaes)))
            .or_else(|| accepted(Detected::new().map(Self::Avx2)))
            .or_else(|| accepted(Detected::new().map(Self::Sha3)))
            .or_else(|| accepted(Detected::new().map(Self::NeonAes)))
            .or_else(|| accepted(Detected::new().map(Self::Neon)))
            .or_else(|| accepted(Detected::new().map(Self::Simd128)))
    }

    /// The name by which users know it.
    #[inline]
    pub fn backend(self) -> Backend {
        match self {
            Self::Avx512(_) => Backend::Avx512,
            Self::Vaes(_) => Backend::Vaes,
            Self::Avx2(_) => Backend::Avx2,
            Self::Sha3(_) => Backend::Sha3,
            Self::NeonAes(_) | Self::Neon(_) => Backend::Neon,
            Self::Simd128(_) => Backend::Simd128,
            Self::Portable => Backend::Portable,
        }
    }

    /// The lanes of its vector.
    #[inline]
    pub fn lanes(self) -> usize {
        crate::dispatch!(self, |detected| detected.lanes(), else 1)
    }

    /// Makes what the portable back end gets, and covers its stack.
    #[inline(always)]
    pub fn portable(self, cpu: Cpu<'_, Soft>) -> P::Portable<'_> {
        cpu.frames().cover(P::PORTABLE_DEPTH);
        cpu.into()
    }
}

/// The one `match` between an algorithm and its kernels. `dispatch!(engine, |detected| tuned, else
/// portable)` compiles `tuned` once for each tuned back end, with `detected` as its proof.
#[doc(hidden)]
#[macro_export]
macro_rules! dispatch {
    ($engine:expr, |$detected:ident| $tuned:expr, else $portable:expr) => {
        match $engine {
            $crate::Engine::Avx512($detected) => $tuned,
            $crate::Engine::Vaes($detected) => $tuned,
            $crate::Engine::Avx2($detected) => $tuned,
            $crate::Engine::Sha3($detected) => $tuned,
            $crate::Engine::NeonAes($detected) => $tuned,
            $crate::Engine::Neon($detected) => $tuned,
            $crate::Engine::Simd128($detected) => $tuned,
            $crate::Engine::Portable => $portable,
        }
    };
}
