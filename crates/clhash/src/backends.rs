//! The back ends.

use mode_kit::{Backends, Depth};
use simd_kit::neon::{NeonAes, Quad, Sha3};
use simd_kit::x86::{Avx2Clmul, Avx512, Vaes, Xmm, Ymm, Zmm};
use simd_kit::{Absent, Cpu, Soft};

/// A back end that this CPU has.
pub(crate) type Engine = mode_kit::Engine<ClhashBackends>;

/// The tuned ones need carry-less multiplication.
#[derive(Clone, Copy)]
pub(crate) enum ClhashBackends {}

impl Backends for ClhashBackends {
    type Avx512 = Zmm<Avx512>;
    type Vaes = Ymm<Vaes>;
    type Avx2 = Xmm<Avx2Clmul>;
    type Sha3 = Quad<Sha3>;
    type NeonAes = Quad<NeonAes>;
    type Neon = Absent;
    type Simd128 = Absent;
    type Portable<'a> = Cpu<'a, Soft>;

    const PORTABLE_DEPTH: Depth = Depth::BLOCK_CIPHER;
}
