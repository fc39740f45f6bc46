//! The back ends, and which of them suits which work.

use super::interface::{BLOCK_LEN, Bulk};
use super::scalar::Scalar;
use super::vectors::Vectors;
use mode_kit::{Backend, Backends, Depth, Frames};
use simd_kit::neon::{Neon, Quad, Sha3};
use simd_kit::wasm::V128;
use simd_kit::x86::{Avx2, Avx512, Ymm, Zmm};
use simd_kit::{Absent, Cpu, Vector};

/// A back end that this CPU has.
pub type Engine = mode_kit::Engine<MemBackends>;

/// The tuned ones need only integer vectors. The portable one is scalar code.
#[derive(Clone, Copy)]
pub enum MemBackends {}

impl Backends for MemBackends {
    type Avx512 = Zmm<Avx512>;
    type Vaes = Absent;
    type Avx2 = Ymm<Avx2>;
    type Sha3 = Quad<Sha3>;
    type NeonAes = Absent;
    type Neon = Quad<Neon>;
    type Simd128 = V128<()>;
    type Portable<'a> = Frames<'a>;

    const PORTABLE_DEPTH: Depth = Depth::OWN;
}

/// The engine to use in place of `engine` when the longest input has `len` bytes.
///
/// An input that is far too short for a tile goes a few blocks at a time, and each step waits for the
/// one before. Such steps are quicker in 256 bits than in 512, so AVX2 takes those inputs. On the Arm
/// cores that lack SHA3, they are quicker still in scalar code.
#[inline]
pub fn engine_for_len(engine: Engine, len: usize) -> Engine {
    /// From here on, an input has seven of the eight blocks of a 512-bit tile. Intel's CPUs would
    /// gain from three blocks on, but Zen 4, which runs such a vector as two halves, would lose a fifth.
    const AVX512_LEN: usize = 6 * BLOCK_LEN + 1;
    match engine {
        Engine::Avx512(_) if len < AVX512_LEN => Engine::new(Backend::Avx2).unwrap_or(engine),
        Engine::Neon(_) if len < 2 * BLOCK_LEN => Engine::Portable,
        _ => engine,
    }
}

/// The engine to use in place of `engine` for a sponge: AVX2, or else scalar code.
///
/// In a sponge each instruction waits for the one before. Among the CPUs with AVX-512 is Zen 5,
/// where a vector instruction takes two cycles and a scalar one takes one.
#[inline]
pub fn engine_for_sponge(engine: Engine) -> Engine {
    if matches!(engine, Engine::Avx2(_)) { engine } else { Engine::Portable }
}

/// What `enter!` gives for an [`Engine`].
pub trait MemBackend {
    /// The operations, with a permutation of so many rounds.
    fn bulk(self, rounds: usize) -> impl Bulk;
}

impl<V: Vector> MemBackend for Cpu<'_, V> {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn bulk(self, rounds: usize) -> impl Bulk {
        Vectors::new(self, rounds)
    }
}

impl MemBackend for Frames<'_> {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn bulk(self, rounds: usize) -> impl Bulk {
        Scalar::new(self, rounds)
    }
}
