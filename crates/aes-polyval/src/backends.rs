//! The back ends, and the form that a key takes on each.

use mode_kit::{Backend, Backends, Depth, Frames};
use simd_kit::Absent;
use simd_kit::neon::{NeonAes, Quad, Sha3};
use simd_kit::x86::{Avx2Aes, Avx512, Vaes, Xmm, Ymm, Zmm};

/// A back end that this CPU has.
pub type Engine = mode_kit::Engine<AesBackends>;

/// The tuned ones need AES and carry-less multiplication. The portable one is the `aes`, `polyval`
/// and `ghash` crates.
#[derive(Clone, Copy)]
pub enum AesBackends {}

impl Backends for AesBackends {
    type Avx512 = Zmm<Avx512>;
    type Vaes = Ymm<Vaes>;
    type Avx2 = Xmm<Avx2Aes>;
    type Sha3 = Quad<Sha3>;
    type NeonAes = Quad<NeonAes>;
    type Neon = Absent;
    type Simd128 = Absent;
    type Portable<'a> = Frames<'a>;

    const PORTABLE_DEPTH: Depth = Depth::LIBRARY;

    /// Whoever holds those crates to software means that for our kernels too.
    #[inline(always)]
    fn is_default(_: Backend) -> bool {
        !cfg!(any(aes_backend = "soft", polyval_backend = "soft"))
    }
}

/// Whether wide vectors would take longer to set up than they save, for strings of up to `longest`
/// bytes. The two measured level just over 128 on Zen 4. A build for size has only the wide code.
#[inline(always)]
pub fn is_short(longest: usize) -> bool {
    !cfg!(for_size) && longest <= 128
}

/// [`is_short`] for GHASH, whose key has its powers ready, so that wide vectors pay sooner. On Zen 3
/// they are behind at 80 bytes, and ahead at 96. NEON has one width, and there the short copy saves
/// frames that would have to be scrubbed.
#[inline(always)]
pub fn is_short_for_ghash(longest: usize) -> bool {
    !cfg!(for_size) && longest <= if cfg!(target_arch = "aarch64") { 256 } else { 80 }
}

/// A key in the form that its back end needs.
#[derive(Clone)]
pub(crate) enum OnBackend<P, T> {
    /// As the `aes` or the `ghash` crate holds it.
    Portable(P),
    /// As the kernels of this crate hold it.
    Tuned(Engine, T),
}

impl<P, T> OnBackend<P, T> {
    #[inline(always)]
    pub(crate) fn engine(&self) -> Engine {
        match self {
            Self::Portable(_) => Engine::Portable,
            Self::Tuned(engine, _) => *engine,
        }
    }

    #[inline(always)]
    pub(crate) fn portable(&self) -> &P {
        let Self::Portable(key) = self else { panic!("the key is for another back end") };
        key
    }

    #[inline(always)]
    pub(crate) fn tuned(&self) -> &T {
        let Self::Tuned(_, key) = self else { panic!("the key is for another back end") };
        key
    }
}
