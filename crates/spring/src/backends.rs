//! The back ends.

use mode_kit::{Backends, Depth};
use simd_kit::neon::{Neon, NeonAes, Quad};
use simd_kit::x86::{Avx2Clmul, Avx512, Vaes, Ymm, Zmm};
use simd_kit::{Absent, Cpu, Soft};

/// A back end that this CPU has.
pub type Engine = mode_kit::Engine<SpringBackends>;

/// The tuned ones need carry-less multiplication, but for NEON, which can do without.
#[derive(Clone, Copy)]
pub enum SpringBackends {}

impl Backends for SpringBackends {
    type Avx512 = Zmm<Avx512>;
    type Vaes = Ymm<Vaes>;
    type Avx2 = Ymm<Avx2Clmul>;
    /// It gains under 1%.
    type Sha3 = Absent;
    type NeonAes = Quad<NeonAes>;
    type Neon = Quad<Neon>;
    type Simd128 = Absent;
    type Portable<'a> = Cpu<'a, Soft>;

    const PORTABLE_DEPTH: Depth = Depth::BLOCK_CIPHER;
}
