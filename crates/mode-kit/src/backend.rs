//! Naming and choosing back ends.

use aead::{Key, KeyInit};
use core::fmt;

/// A set of CPU instructions that a primitive has code for. All give the same bytes.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
#[non_exhaustive]
pub enum Backend {
    /// Any CPU. The `aes`, `polyval` and `ghash` crates may still find hardware by themselves.
    Portable,
    /// x86-64 with AVX2, and with AES-NI or PCLMULQDQ where the primitive uses them.
    Avx2,
    /// x86-64 with those, and with 256-bit VAES and VPCLMULQDQ.
    Vaes,
    /// x86-64 with those, and with AVX-512 F, BW and VL.
    Avx512,
    /// aarch64 with NEON, and with AES or PMULL where the primitive uses them.
    Neon,
    /// WebAssembly, built with `-Ctarget-feature=+simd128`.
    Simd128,
    /// aarch64 with NEON, AES, PMULL and the SHA3 extension, which has XORs of three and with a rotation.
    Sha3,
}

impl Backend {
    /// Every back end, whether or not this CPU has it.
    pub const ALL: &'static [Self] = &[
        Self::Portable,
        Self::Avx2,
        Self::Vaes,
        Self::Avx512,
        Self::Neon,
        Self::Sha3,
        Self::Simd128,
    ];
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Portable => "portable",
            Self::Avx2 => "avx2",
            Self::Vaes => "vaes",
            Self::Avx512 => "avx512",
            Self::Neon => "neon",
            Self::Sha3 => "sha3",
            Self::Simd128 => "simd128",
        })
    }
}

/// A keyed type that runs on one of several back ends. [`KeyInit::new`] takes the fastest.
pub trait WithBackend: KeyInit {
    /// Builds the type on `backend`. Gives `None` if the CPU, the build or the type lacks it.
    fn with_backend(key: &Key<Self>, backend: Backend) -> Option<Self>;

    /// The back end that this value runs on.
    fn backend(&self) -> Backend;
}
